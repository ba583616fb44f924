// Forward output through a buffer, for the encoders that are written once for all messages.
#pragma once

#include "../base/scratch.hpp"
#include "record.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Whether `size` bytes at `data` reach into `memory`. Neither may be empty.
WIRESPAN_INLINE bool overlaps(const void* data, std::size_t size, std::span<const Byte> memory) {
  const std::uintptr_t last = reinterpret_cast<std::uintptr_t>(data) + size - 1;
  return last - reinterpret_cast<std::uintptr_t>(memory.data()) < memory.size() + size - 1;
}

/// Writes what fits into a buffer and counts all of it, so with no buffer it measures. With a
/// drain, the buffer is only a stage on the way there.
class Output {
 public:
  /// Takes the bytes in order. `staged` ones lie in the buffer, which is reused after the call;
  /// the others are the message's own.
  struct Drain {
    bool (*take)(void* context, Range bytes, bool staged);
    void* context;
    std::size_t direct_size;  ///< Payloads of this size or more bypass the buffer.
  };

  Output() = default;
  explicit Output(std::span<Byte> buffer, const Drain* drain = nullptr)
      : buffer_(buffer), guarded_(buffer), drain_(drain) {}

  /// Names the memory that the message must not refer to, where that is more than the buffer.
  void guard(std::span<const Byte> memory) { guarded_ = memory; }

  /// Names memory that a drain must never be left to refer to.
  void copy_from(const Scratch& scratch) { fleeting_ = &scratch; }

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// `buffer_too_small`, `buffer_in_use` or `io_failure` once nothing more is being written.
  [[nodiscard]] ErrorCode fault() const { return fault_; }

  /// Counts bytes without writing them. Only for an output that measures.
  void count(std::uint64_t bytes) { size_ += bytes; }

  /// Call before reading memory of the message: false if it may have been overwritten.
  bool may_read(const void* data, std::size_t bytes) {
    if (bytes == 0 || guarded_.empty() || !overlaps(data, bytes, guarded_)) return true;
    fault_ = ErrorCode::buffer_in_use;
    return false;
  }

  /// Bytes that stay valid as long as the message does.
  WIRESPAN_NOINLINE void payload(Range bytes) {
    if (!may_read(bytes.begin, bytes.size())) return;
    if (drain_ == nullptr || bytes.size() < drain_->direct_size ||
        (fleeting_ != nullptr && fleeting_->holds(bytes.begin)))
      return copy(bytes);
    flush();
    size_ += bytes.size();
    hand_over(bytes, false);
  }

  /// Bytes that need not outlive the call.
  WIRESPAN_NOINLINE void copy(Range bytes) {
    size_ += bytes.size();
    while (fault_ == ErrorCode::ok && bytes.begin != bytes.end) {
      const std::size_t room = buffer_.size() - used_;
      const std::size_t part = bytes.size() < room ? bytes.size() : room;
      if (part != 0) std::memcpy(buffer_.data() + used_, bytes.begin, part);
      used_ += part;
      bytes.begin += part;
      if (bytes.begin == bytes.end) break;
      if (drain_ == nullptr || buffer_.empty()) fault_ = ErrorCode::buffer_too_small;
      flush();
    }
  }

  WIRESPAN_NOINLINE void varint(std::uint64_t value) {
    Byte bytes[max_varint_size];
    copy({bytes, write_varint(bytes, value)});
  }

  /// A varint or fixed-width value, without its tag.
  WIRESPAN_NOINLINE void number(WireType type, std::uint64_t bits) {
    if (type == WireType::varint) return varint(bits);
    Byte bytes[8];
    store_little(bytes, bits);
    copy({bytes, bytes + (type == WireType::fixed32 ? 4 : 8)});
  }

  /// What precedes a payload of `bytes` bytes: the tag, and the length unless it is a group's.
  void open(std::uint32_t tag, std::uint64_t bytes) {
    varint(tag);
    if (wire_type_of(tag) != WireType::group) varint(bytes);
  }

  /// What follows a payload: the end tag, if it is a group's.
  void close(std::uint32_t tag) {
    if (wire_type_of(tag) == WireType::group) varint(end_tag_of(tag));
  }

  WIRESPAN_NOINLINE void flush() {
    if (drain_ == nullptr || used_ == 0) return;
    hand_over({buffer_.data(), buffer_.data() + used_}, true);
    used_ = 0;
  }

 private:
  void hand_over(Range bytes, bool staged) {
    if (fault_ == ErrorCode::ok && !drain_->take(drain_->context, bytes, staged)) {
      fault_ = ErrorCode::io_failure;
    }
  }

  std::span<Byte> buffer_;
  std::span<const Byte> guarded_;
  const Drain* drain_ = nullptr;
  const Scratch* fleeting_ = nullptr;
  std::size_t used_ = 0;
  std::uint64_t size_ = 0;
  ErrorCode fault_ = ErrorCode::ok;
};

inline Range range_of(std::string_view text) {
  return {first_byte(text), first_byte(text) + text.size()};
}

}
