// The messages of an input, one by one, whatever its format and framing.
#pragma once

#include <wirespan/records.hpp>

#include "failure.hpp"
#include "input.hpp"
#include "translator.hpp"

namespace wirespan::cli {

/// The comment that stands before each record of a file in the text format, and before its number.
inline constexpr std::string_view record_mark = "# record ";

/// Requires a layout of records.
constexpr Framing framing_of(Layout layout) {
  return layout == Layout::tfrecord ? Framing::tfrecord : Framing::delimited;
}

/// One message, in binary and not yet validated. It lasts for the call that it is given to.
struct Item {
  Bytes bytes;
  std::uint64_t offset = 0;  ///< In a binary file, once that is inflated.
  std::uint64_t record = 0;  ///< From 1; 0 if the file is one message.

  /// The message of an error in `bytes`, with its place in the file.
  [[nodiscard]] std::string describe(const Error& error) const {
    return (offset == 0 ? error : error.shifted(offset)).message();
  }
  [[noreturn]] void refuse(const Error& error) const { throw BadInput(describe(error)); }
};

/// Such as "train.tfrecord, record 7".
std::string place_of(const Input& input, std::uint64_t record);

/// Holds one message at a time. A `BadInput` from `use` gains the file's name and the record.
void for_each_message(Input& input, Translator& translator, const Options& options,
                      const std::function<void(const Item&)>& use);

}
