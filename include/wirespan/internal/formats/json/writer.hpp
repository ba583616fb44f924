// The punctuation and the strings of JSON output.
#pragma once

#include "../buffer.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

struct JsonEscapes {
  static constexpr std::size_t longest = 6;

  static constexpr std::uint64_t suspects(std::uint64_t word) {
    return any_below(word, ' ') | any_equal(word, '"') | any_equal(word, '\\');
  }

  static constexpr bool needed(Byte c) { return c < ' ' || c == '"' || c == '\\'; }

  static char* write(char* to, Byte c) {
    *to++ = '\\';
    const std::size_t brief = std::string_view("\"\\\b\f\n\r\t").find(static_cast<char>(c));
    if (brief != std::string_view::npos) return *to = "\"\\bfnrt"[brief], to + 1;
    for (const char part : {'u', '0', '0', c < 16 ? '0' : '1', "0123456789abcdef"[c & 15]}) {
      *to++ = part;
    }
    return to;
  }
};

class JsonWriter {
 public:
  explicit JsonWriter(std::size_t indent) : indent_(indent) {}

  WIRESPAN_INLINE void open(char mark) {
    out.write(mark);
    ++level_;
    empty_ = true;
  }

  /// Comes before each element and each key.
  WIRESPAN_INLINE void next() {
    if (!std::exchange(empty_, false)) out.write(',');
    if (indent_ != 0) new_line();
  }

  /// Comes after each key.
  WIRESPAN_INLINE void colon() {
    out.write(':');
    if (indent_ != 0) out.write(' ');
  }

  WIRESPAN_INLINE void close(char mark) {
    --level_;
    if (!std::exchange(empty_, false) && indent_ != 0) new_line();
    out.write(mark);
  }

  void string(std::string_view text) { write_quoted<JsonEscapes>(out, text); }

  void key(std::string_view text) {
    next();
    string(text);
    colon();
  }

  [[nodiscard]] std::size_t level() const { return level_; }

  TextBuffer out;

 private:
  WIRESPAN_NOINLINE void new_line() {
    out.write('\n');
    out.write_spaces(level_ * indent_);
  }

  std::size_t indent_;
  std::size_t level_ = 0;
  bool empty_ = true;
};

}
