// Reading what is left of a damaged TFRecord file.
#pragma once

#include <optional>
#include <string>

#include "internal/io/framing.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// Bytes of a stream that belong to no good record.
struct Damage {
  std::uint64_t offset;
  std::uint64_t size;
  Error cause;  ///< What was wrong at its start.
};

/// Takes a TFRecord stream in chunks of any sizes, and goes on past damage. Every record that it
/// gives has both checksums right, and every other byte is reported. It takes linear time, and
/// holds a small multiple of the largest record that a good header declares.
///
/// After a bad header it looks for a good one at each byte. After a bad payload it believes the
/// length if a header follows there, and otherwise looks inside, as a writer may have died there
/// and another appended. A record that itself holds TFRecords can then be taken apart.
class RecordSalvager {
 public:
  /// A record that declares more than `max_size` counts as damage.
  explicit RecordSalvager(std::size_t max_size = max_message_size)
      : scanner_(Framing::tfrecord, max_size) {}

  /// Calls `on_record` and `on_damage` in the order of the stream. A frame lasts for its call.
  void feed(detail::BytesArgument chunk, std::invocable<const FrameView&> auto&& on_record,
            std::invocable<const Damage&> auto&& on_damage) {
    if (used_ >= held_.size() / 2) held_.erase(0, std::exchange(used_, 0));
    held_ += std::string_view(chunk);
    scan(false, on_record, on_damage);
  }

  /// Ends the stream, and gives the records and the damage that were waiting for more bytes.
  void finish(std::invocable<const FrameView&> auto&& on_record,
              std::invocable<const Damage&> auto&& on_damage) {
    scan(true, on_record, on_damage);
    end_damage(scanner_.offset(), on_damage);
  }

 private:
  static constexpr std::size_t header_size = detail::tfrecord_header_size;
  static constexpr std::uint64_t most_searches_per_byte = 16;

  void scan(bool ended, auto& on_record, auto& on_damage) {
    while (used_ != held_.size()) {
      const std::string_view rest = std::string_view(held_).substr(used_);
      if (!ended && rest.size() < awaited_) return;
      const std::uint64_t start = scanner_.offset();
      if (FrameView frame; scanner_.scan(rest, frame)) {
        used_ += scanner_.wanted();
        awaited_ = 0;
        end_damage(start, on_damage);
        on_record(frame);
        continue;
      }
      const bool is_whole =
          scanner_.code() == ErrorCode::checksum_mismatch && starts_with_header(rest);
      // What follows a record with a bad payload says how far to go.
      awaited_ = is_whole             ? scanner_.wanted() + header_size
                 : scanner_.corrupt() ? 0
                                      : scanner_.wanted();
      if (!ended && rest.size() < awaited_) return;
      awaited_ = 0;
      if (!damage_) damage_ = {start, 0, scanner_.error()};
      const std::size_t passed = is_whole ? length_to_pass(rest) : 1;
      scanner_.pass(passed);
      used_ += passed;
    }
  }

  /// For a record with a good header and a bad payload. Such records may lie inside each other, and
  /// each has cost a checksum. So that time stays linear, the searched ones have a budget.
  std::size_t length_to_pass(std::string_view rest) {
    const std::size_t size = scanner_.wanted();
    if (rest.size() == size || starts_with_header(rest.substr(size)) ||
        searched_ > most_searches_per_byte * (scanner_.offset() + size)) {
      return size;
    }
    searched_ += size;
    return header_size;
  }

  static bool starts_with_header(std::string_view bytes) {
    return bytes.size() >= header_size &&
           detail::checksum_holds(detail::first_byte(bytes), detail::tfrecord_length_size);
  }

  void end_damage(std::uint64_t end, auto& on_damage) {
    if (!damage_) return;
    const Damage whole{damage_->offset, end - damage_->offset, damage_->cause};
    damage_.reset();
    on_damage(whole);
  }

  detail::FrameScanner scanner_;
  std::string held_;
  std::size_t used_ = 0;        ///< The bytes at the start of `held_` that are dealt with.
  std::size_t awaited_ = 0;     ///< How many must follow those for another scan to tell more.
  std::uint64_t searched_ = 0;  ///< The sizes of the records that it has looked into.
  std::optional<Damage> damage_;
};

}
