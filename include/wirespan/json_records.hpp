// Finding the messages in JSON that holds several: an array of objects, or objects one after
// another, on any number of lines each. It needs only the standard library.
#pragma once

#include <string>

#include "internal/base/bytes.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// The text of one object, for `from_json`. It lasts for the call that it is given to.
struct JsonRecord {
  std::string_view text;
  std::uint64_t line;    ///< Of its opening brace, from 1.
  std::uint64_t column;  ///< From 1, in characters.
  bool in_array;
};

/// Takes JSON in chunks of any sizes, and holds one object at a time. It checks only what stands
/// between the objects, where it allows white space and byte order marks. Takes linear time.
class JsonSplitter {
 public:
  /// An object whose text is longer than `max_size` is `too_large`.
  explicit JsonSplitter(std::size_t max_size = max_message_size) : max_size_(max_size) {}

  /// Calls `handle` for each object that the chunk completes. An error ends the stream, and `line`
  /// and `column` then say where.
  Result<void> feed(std::string_view chunk, std::invocable<const JsonRecord&> auto&& handle) {
    for (const char* p = chunk.data(); status_ && p != chunk.data() + chunk.size(); ++p) {
      const bool completes = open_ != 0 ? inside(*p) : (between(*p), false);
      if (!status_) break;
      count(*p);
      if (completes) handle(record());
    }
    return status_;
  }

  /// Ends the stream. An object that is cut short is given to `handle` too, as `from_json` can say
  /// best what it lacks; then the result is `truncated`.
  Result<void> finish(std::invocable<const JsonRecord&> auto&& handle) {
    if (!status_) return status_;
    if (open_ != 0) handle(record());
    if (open_ != 0 || place_ != Place::outside || mark_bytes_ != 0)
      status_ =
          Error(ErrorCode::truncated, {.subject = place_ != Place::outside ? "array" : "JSON"});
    return status_;
  }

  /// Whether an array has begun, even an empty one.
  [[nodiscard]] bool has_array() const { return has_array_; }
  /// The place of the next character, each from 1.
  [[nodiscard]] std::uint64_t line() const { return line_; }
  [[nodiscard]] std::uint64_t column() const { return column_; }

 private:
  enum class Place : std::uint8_t { outside, after_bracket, after_object, after_comma };
  static constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

  [[nodiscard]] JsonRecord record() const {
    return {text_, first_line_, first_column_, place_ != Place::outside};
  }

  /// Takes a character of an object, and says whether that has ended it. Single quotes count too,
  /// for `ParseOptions::lenient`.
  bool inside(char c) {
    if (text_.size() == max_size_) {
      status_ = Error(ErrorCode::too_large, {.subject = "for an object"});
      return false;
    }
    text_ += c;
    if (quote_ != 0) {
      if (!escaped_ && c == quote_) quote_ = 0;
      escaped_ = !escaped_ && c == '\\';
    } else if (c == '"' || c == '\'') {
      quote_ = c;
    } else if (c == '{' || c == '}') {
      open_ = c == '{' ? open_ + 1 : open_ - 1;
    }
    return open_ == 0;
  }

  void between(char c) {
    if (place_ == Place::outside && c == byte_order_mark[mark_bytes_]) {
      mark_bytes_ = (mark_bytes_ + 1) % byte_order_mark.size();
      if (mark_bytes_ == 0) --column_;  // It takes no room.
    } else if (mark_bytes_ != 0 || !takes(c)) {
      const bool is_wide = c == '\0' || c == '\xff' || c == '\xfe';
      const char* const hint = is_wide ? "expected UTF-8 but found UTF-16, UTF-32 or binary data"
                               : place_ == Place::outside
                                   ? "expected an object, or an array of objects"
                               : place_ == Place::after_object ? "expected , or ] after an object"
                                                               : "expected an object";
      status_ = Error(ErrorCode::wrong_type, {.subject = "of JSON", .hint = hint});
    }
  }

  /// False for a character that may not stand here.
  bool takes(char c) {
    if (c == '{' && place_ != Place::after_object) {
      if (place_ != Place::outside) place_ = Place::after_object;
      text_.assign(1, c);
      open_ = 1;
      first_line_ = line_;
      first_column_ = column_;
    } else if (c == '[' && place_ == Place::outside) {
      place_ = Place::after_bracket;
      has_array_ = true;
    } else if (c == ',' && place_ == Place::after_object) {
      place_ = Place::after_comma;
    } else if (c == ']' && (place_ == Place::after_object || place_ == Place::after_bracket)) {
      place_ = Place::outside;
    } else {
      return c == ' ' || c == '\t' || c == '\n' || c == '\r';
    }
    return true;
  }

  void count(char c) {
    const bool continues_character = (static_cast<unsigned char>(c) & 0xc0U) == 0x80;
    if (c == '\n' || c == '\r') {
      if (c == '\r' || !after_cr_) ++line_;
      column_ = 1;
    } else if (!continues_character) {
      ++column_;
    }
    after_cr_ = c == '\r';
  }

  std::size_t max_size_;
  Result<void> status_;
  Place place_ = Place::outside;
  bool has_array_ = false;
  std::size_t mark_bytes_ = 0;  ///< How much of a byte order mark has come.

  std::string text_;
  std::size_t open_ = 0;  ///< The braces that are open.
  char quote_ = 0;        ///< The mark that ends the open string, if there is one.
  bool escaped_ = false;

  std::uint64_t line_ = 1;
  std::uint64_t column_ = 1;
  std::uint64_t first_line_ = 1;
  std::uint64_t first_column_ = 1;
  bool after_cr_ = false;
};

}
