// The punctuation and the strings of JSON output.
#pragma once

#include "../buffer.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Those of libprotobuf: beside what JSON requires, what is unsafe in a page or a script, or
/// invisible.
struct JsonEscapes {
  static constexpr std::size_t longest = 6;

  static constexpr std::uint64_t suspects(std::uint64_t word) {
    // "<" and ">" differ in one bit.
    return word | any_below(word, ' ') | any_equal(word, '"') | any_equal(word, '\\') |
           any_equal(word | low_bits * 2, '>') | any_equal(word, 0x7f);
  }

  /// Also true for the first byte of each character that may be hidden.
  static constexpr std::array<bool, 256> table = [] {
    std::array<bool, 256> needs{};
    for (std::size_t c = 0; c < ' '; ++c) needs[c] = true;
    for (const char c : std::string_view("\"\\<>\x7f\xc2\xd8\xdb\xdc\xe1\xe2\xef\xf0\xf3"))
      needs[static_cast<Byte>(c)] = true;
    return needs;
  }();

  static constexpr bool needed(Byte c) { return table[c]; }

  static char* write(char* to, const Byte*& from, const Byte* end) {
    std::uint32_t point = *from;
    if (point >= 0x80) {
      const std::size_t size = utf8_sequence_length(from, distance(from, end));
      point &= 0x7fU >> size;
      for (std::size_t i = 1; i < size; ++i) point = point << 6 | (from[i] & 0x3fU);
      if (size == 0 || !is_hidden(point)) return *to = static_cast<char>(*from++), to + 1;
      from += size;
      if (point <= 0xffff) return write_unit(to, point);
      return write_unit(write_unit(to, 0xd7c0 + (point >> 10)), 0xdc00 | (point & 0x3ff));
    }
    const std::size_t brief = std::string_view("\"\\\b\f\n\r\t").find(static_cast<char>(*from++));
    if (brief == std::string_view::npos) return write_unit(to, point);
    to[0] = '\\';
    to[1] = "\"\\bfnrt"[brief];
    return to + 2;
  }

 private:
  /// Control and format characters, and the separators that end a line of JavaScript.
  static bool is_hidden(std::uint32_t point) {
    static constexpr std::pair<std::uint32_t, std::uint32_t> ranges[] = {
        {0x80, 0x9f},       {0xad, 0xad},       {0x600, 0x603},    {0x6dd, 0x6dd},
        {0x70f, 0x70f},     {0x17b4, 0x17b5},   {0x200b, 0x200f},  {0x2028, 0x202e},
        {0x2060, 0x2064},   {0x206a, 0x206f},   {0xfeff, 0xfeff},  {0xfff9, 0xfffb},
        {0x1d173, 0x1d17a}, {0xe0001, 0xe0001}, {0xe0020, 0xe007f}};
    for (const auto& [first, last] : ranges) {
      if (point <= last) return point >= first;
    }
    return false;
  }

  static char* write_unit(char* to, std::uint32_t unit) {
    *to++ = '\\';
    *to++ = 'u';
    for (int shift = 12; shift >= 0; shift -= 4) *to++ = "0123456789abcdef"[unit >> shift & 15];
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
