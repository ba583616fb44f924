// Bytes that are spelled in hex or base64, as people paste them from logs and debuggers.
#pragma once

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include "failure.hpp"
#include "options.hpp"

namespace wirespan::cli {

/// Takes the text in chunks of any sizes. It sorts the digits from what stands around them, and
/// Abseil decodes those. Its calls throw `BadInput`, with the line and the column.
class ArmorDecoder {
 public:
  /// Padded pieces of base64 may follow one another only if they are `framed`. Otherwise they would
  /// be several messages that merge.
  ArmorDecoder(Armor armor, bool framed) : is_hex_(armor == Armor::hex), framed_(framed) {}

  /// The bytes that this chunk completes. Those before a fault are given, and the next call throws.
  std::string feed(std::string_view chunk) {
    if (!fault_.empty()) throw BadInput(fault_);
    for (const char c : chunk) {
      if (!take(c)) break;
      advance(c);
    }
    decode(digits_.size() - in_group());
    return std::exchange(bytes_, {});
  }

  /// The last bytes, as base64 may lack its padding.
  std::string finish() {
    if (fault_.empty() && (in_group() == 1 || mark_bytes_ != 0 || after_backslash_))
      fail("it ends inside a byte");
    if (!fault_.empty()) throw BadInput(fault_);
    decode(digits_.size());
    return std::exchange(bytes_, {});
  }

 private:
  static constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

  /// How many digits of an incomplete group there are.
  [[nodiscard]] std::size_t in_group() const { return digits_.size() % (is_hex_ ? 2 : 4); }

  bool take(char c) {
    if (c == byte_order_mark[mark_bytes_]) {
      mark_bytes_ = (mark_bytes_ + 1) % byte_order_mark.size();
      return true;
    }
    if (mark_bytes_ != 0) return fail("found a character that is not ASCII");
    if (c == '\0' || c == '\xff' || c == '\xfe') return fail("found UTF-16 or binary data");
    return is_hex_ ? take_hex(c) : take_base64(c);
  }

  /// Only the end of a line may part the two digits of a byte: "a 3" could mean 0a 03.
  bool take_hex(char c) {
    const bool is_half = in_group() != 0;
    const bool follows_backslash = std::exchange(after_backslash_, c == '\\');
    const bool follows_zero = is_half && word_size_ == 1 && digits_.back() == '0';
    if ((c == 'x' || c == 'X') && (follows_backslash || follows_zero)) {
      if (follows_zero) digits_.pop_back();
      word_size_ = 0;
      return !is_half || follows_zero || lacks_digit();
    }
    if (follows_backslash) return unexpected(c);
    if (absl::ascii_isxdigit(static_cast<unsigned char>(c))) {
      if (is_half && word_size_ == 0 && !after_line_end_) return lacks_digit();
      digits_ += c;
      ++word_size_;
      after_line_end_ = false;
      return true;
    }
    // A colon after more than one byte ends the offset of a dump.
    const bool parts_bytes = c == ',' || c == '\\' || ((c == ':' || c == '-') && word_size_ == 2);
    if (!parts_bytes && !absl::ascii_isspace(static_cast<unsigned char>(c))) return unexpected(c);
    word_size_ = 0;
    after_line_end_ = after_line_end_ || c == '\n' || c == '\r';
    return !(parts_bytes && is_half) || lacks_digit();
  }

  bool take_base64(char c) {
    if (absl::ascii_isspace(static_cast<unsigned char>(c))) return true;
    if (c == '=') {
      if (in_group() < 2 && !is_padded_) return unexpected(c);
      is_padded_ = true;
      decode(digits_.size());
      return true;
    }
    const char digit = c == '-' ? '+' : c == '_' ? '/' : c;
    if (!absl::ascii_isalnum(static_cast<unsigned char>(digit)) && digit != '+' && digit != '/')
      return unexpected(c);
    if (std::exchange(is_padded_, false) && !framed_)
      return fail(
          "it goes on after its padding, so it may be several messages: give one at a time");
    digits_ += digit;
    return true;
  }

  void decode(std::size_t count) {
    const absl::string_view whole(digits_.data(), count);
    std::string part;
    if (is_hex_) {
      part = absl::HexStringToBytes(whole);
    } else if (!absl::Base64Unescape(whole, &part)) {
      fail("its last digits are no whole bytes");
    }
    bytes_ += part;
    digits_.erase(0, count);
  }

  void advance(char c) {
    if (c == '\r' || (c == '\n' && last_ != '\r')) ++line_;
    if (c == '\r' || c == '\n') {
      column_ = 1;
    } else if (absl::ascii_isascii(static_cast<unsigned char>(c))) {
      ++column_;
    }
    last_ = c;
  }

  // These are always false.
  bool lacks_digit() { return fail("a byte has only one digit"); }
  bool unexpected(char c) { return fail("found \"" + detail::printable({&c, 1}) + "\""); }
  bool fail(const std::string& cause) {
    fault_ = std::string("invalid ") + (is_hex_ ? "hex" : "base64") + " at line " +
             std::to_string(line_) + ", column " + std::to_string(column_) + ": " + cause;
    return false;
  }

  bool is_hex_;
  bool framed_;
  std::string digits_;
  std::string bytes_;
  std::string fault_;

  std::size_t mark_bytes_ = 0;  ///< How much of a byte order mark has come.
  std::size_t word_size_ = 0;   ///< The hex digits since the last other character.
  bool after_line_end_ = false;
  bool after_backslash_ = false;
  bool is_padded_ = false;

  std::uint64_t line_ = 1;
  std::uint64_t column_ = 1;
  char last_ = 0;
};

}
