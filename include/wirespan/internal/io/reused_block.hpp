// Memory for records, which frames share and a reader reuses.
#pragma once

#include <array>
#include <bit>

#include "../../owned.hpp"
#include "growing_bytes.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Bytes that others may hold on to. Two blocks take turns, so that a loop which still holds one
/// record as it reads the next allocates nothing either.
class ReusedBlock {
 public:
  ReusedBlock() = default;
  ReusedBlock(const ReusedBlock& other)
      : current_(other.current_ ? std::make_shared<Block>(*other.current_) : nullptr) {}
  ReusedBlock& operator=(const ReusedBlock& other) {
    if (this != &other) *this = ReusedBlock(other);
    return *this;
  }
  ReusedBlock(ReusedBlock&&) = default;
  ReusedBlock& operator=(ReusedBlock&&) = default;
  ~ReusedBlock() = default;

  [[nodiscard]] Bytes view() const { return current_ ? Bytes(*current_) : Bytes(); }
  [[nodiscard]] std::size_t capacity() const { return current_ ? current_->capacity() : 0; }

  /// For writing. After `pin`, that needs a `reclaim` first.
  std::vector<char>& bytes() {
    if (current_ == nullptr) current_ = std::make_shared<Block>();
    return *current_;
  }

  [[nodiscard]] Pin pin(Bytes part) const { return {current_, part}; }

  /// Goes on to a block that no one holds, with any contents. The old bytes last until the next
  /// call.
  std::vector<char>& reclaim() {
    if (is_held(current_)) {
      current_.swap(spare_);
      if (is_held(current_)) current_.reset();
    }
    return bytes();
  }

 private:
  using Block = std::vector<char>;

  /// `use_count` alone does not wait for the reads of a thread that has just let go. Dropping a
  /// copy of the pointer does, and so it is taken by value.
  // NOLINTNEXTLINE(performance-unnecessary-value-param)
  static bool is_held(std::shared_ptr<Block> block) { return block.use_count() > 2; }

  std::shared_ptr<Block> current_;
  std::shared_ptr<Block> spare_;
};

/// Pins payloads so that a small one that is kept does not keep a large block alive.
class PayloadKeeper {
 public:
  /// Shares the block in which the payload lies, unless it fills too little of that.
  Pin share(Bytes payload, const ReusedBlock& block) {
    const bool fills_enough = block.capacity() / 4 <= payload.size() + small_size;
    return fills_enough ? block.pin(payload) : copy(payload);
  }

  /// Copies into a block for payloads of about this size.
  Pin copy(Bytes payload) {
    const std::size_t room = std::bit_ceil(payload.size() | small_size);
    ReusedBlock& block = by_size_[static_cast<std::size_t>(std::countr_zero(room)) / 2];
    std::vector<char>& bytes = block.reclaim();
    if (bytes.size() < payload.size()) {
      bytes.reserve(room);
      bytes.resize(payload.size());
    }
    const std::size_t size = std::string_view(payload).copy(bytes.data(), payload.size());
    return block.pin(Bytes(bytes.data(), size));
  }

 private:
  static constexpr std::size_t small_size = 255;

  /// One for each power of four below 2^32.
  std::array<ReusedBlock, 16> by_size_;
};

}
