// The messages of an input, one by one, whatever its format and framing.
#pragma once

#include <wirespan/records.hpp>

#include "failure.hpp"
#include "input.hpp"
#include "translator.hpp"

namespace wirespan::cli {

/// The comment that stands before each record of a file in the text format, and before its number.
inline constexpr std::string_view record_mark = "# record ";

/// One message, in binary and not yet validated. It lasts for the call that it is given to.
struct Item {
  Bytes bytes;
  std::uint64_t offset = 0;  ///< In a binary file, once that is decompressed.
  std::uint64_t record = 0;  ///< From 1; 0 if the file is one message.

  /// The message of an error in `bytes`, with its place in the file.
  [[nodiscard]] std::string describe(const Error& error) const {
    return (offset == 0 ? error : error.shifted(offset)).message();
  }
  [[noreturn]] void refuse(const Error& error) const { throw BadInput(describe(error)); }
};

/// Such as "train.tfrecord, record 7".
std::string place_of(const Input& input, std::uint64_t record);

/// The records that `--skip` and `--limit` leave. Inputs that share one count as one stream.
class Window {
 public:
  explicit Window(const Options& options) : to_skip_(options.skip), left_(options.limit) {}

  /// Counts a record, and says whether it is wanted.
  bool admit() {
    if (to_skip_ != 0) return --to_skip_, false;
    if (left_) --*left_;
    return true;
  }
  [[nodiscard]] bool is_closed() const { return left_ == 0U; }

 private:
  std::uint64_t to_skip_;
  std::optional<std::uint64_t> left_;
};

/// What reading an input has shown.
struct Reading {
  bool has_records = false;  ///< It is not just one message.
  bool has_damage = false;   ///< `--skip-corrupt` has passed over some bytes, and said so.
};

/// Holds one message at a time, and reads no further than the window. A `BadInput` from `use` gains
/// the file's name and the record.
Reading for_each_message(Input& input, Translator& translator, const Options& options,
                         Window& window, const std::function<void(const Item&)>& use);

}
