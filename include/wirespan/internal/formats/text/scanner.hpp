// The words, marks and strings of the text format.
#pragma once

#include "../buffer.hpp"
#include "../parse_error.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Always stands at the start of a token, or at the end.
class TextScanner {
 public:
  explicit TextScanner(Source& source)
      : source_(source), p_(source.text.data()), end_(p_ + source.text.size()) {
    skip_space();
  }

  [[nodiscard]] std::size_t place() const { return place_of(p_); }
  [[nodiscard]] bool done() const { return p_ == end_; }
  /// NUL at the end.
  [[nodiscard]] char peek() const { return p_ != end_ ? *p_ : '\0'; }
  [[nodiscard]] bool at_string() const { return peek() == '"' || peek() == '\''; }

  bool expected(std::string_view what) { return source_.expected(place(), what); }

  WIRESPAN_INLINE bool take(char mark) {
    if (peek() != mark) return false;
    ++p_;
    skip_space();
    return true;
  }

  /// Letters, digits and underscores. Empty if none come next.
  WIRESPAN_INLINE std::string_view word() {
    const char* p = p_;
    while (p != end_ && word_characters[static_cast<Byte>(*p)]) ++p;
    return take_until(p);
  }

  /// A word that may also have points, and a sign in its exponent.
  std::string_view number() {
    const char* p = p_;
    while (p != end_ && (word_characters[static_cast<Byte>(*p)] || *p == '.' ||
                         ((*p == '-' || *p == '+') && p != p_ && to_lower(p[-1]) == 'e'))) {
      ++p;
    }
    return take_until(p);
  }

  /// The name of an extension or the URL of a type, after its "[". Space inside it is dropped.
  bool bracketed(std::string& name) {
    while (is_url_character(peek())) {
      if (starts_with_broken_escape({p_, end_})) {
        return expected("two hexadecimal digits after \"%\"");
      }
      name += take_until(p_ + 1);
    }
    if (name.empty()) return expected("the name of an extension or the URL of a type");
    return take(']') || expected("\"]\"");
  }

  /// Adjacent strings, joined and unescaped. The value lasts until the next call.
  bool string(std::string_view& value) {
    if (!at_string()) return expected("a string");
    unescaped_.clear();
    for (bool first = true; at_string(); first = false) {
      const char* const opening = p_++;
      for (;;) {
        const char* const run = p_;
        p_ = end_of_plain_run(*opening);
        value = {run, static_cast<std::size_t>(p_ - run)};
        if (p_ == end_ || *p_ == '\n') {
          return source_.fail(place_of(opening), {"a string that does not end on its line"});
        }
        if (*p_ == *opening) break;
        unescaped_ += value;
        while (peek() == '\\') {
          if (!escape()) return false;
        }
      }
      take(*opening);
      if (first && unescaped_.empty() && !at_string()) return true;
      unescaped_ += value;
    }
    value = unescaped_;
    return true;
  }

 private:
  static constexpr std::array<bool, 256> word_characters = [] {
    std::array<bool, 256> table{};
    for (char c = '0'; c <= 'z'; ++c) table[static_cast<Byte>(c)] = is_letter(c) || is_digit(c);
    return table;
  }();

  /// 16 for what is no digit.
  static constexpr unsigned digit_value(char c) {
    if (is_digit(c)) return static_cast<unsigned>(c - '0');
    const char lower = to_lower(c);
    return lower >= 'a' && lower <= 'f' ? static_cast<unsigned>(lower - 'a' + 10) : 16;
  }

  std::size_t place_of(const char* p) const {
    return static_cast<std::size_t>(p - source_.text.data());
  }

  WIRESPAN_INLINE std::string_view take_until(const char* end) {
    const std::string_view token(p_, static_cast<std::size_t>(end - p_));
    p_ = end;
    skip_space();
    return token;
  }

  WIRESPAN_INLINE void skip_space() {
    if (p_ != end_ && *p_ == ' ') ++p_;
    if (p_ != end_ && *p_ <= '#' && *p_ != '"') skip_lines();
  }

  WIRESPAN_NOINLINE void skip_lines() {
    const char* p = p_;
    while (p != end_) {
      if (*p == '#') {
        while (p != end_ && *p != '\n' && *p != '\r') ++p;
      } else if (*p == ' ' || (*p >= '\t' && *p <= '\r')) {
        ++p;
        for (int spaces = 8; spaces == 8 && end_ - p >= 8; p += spaces) {
          const auto eight = load_little<std::uint64_t>(reinterpret_cast<const Byte*>(p));
          spaces = std::countr_zero(eight ^ low_bits * ' ') / 8;
        }
      } else {
        break;
      }
    }
    p_ = p;
  }

  [[nodiscard]] const char* end_of_plain_run(char quote) const {
    const char* p = p_;
    for (; end_ - p >= 8; p += 8) {
      const auto eight = load_little<std::uint64_t>(reinterpret_cast<const Byte*>(p));
      const std::uint64_t stops = high_bits & (any_equal(eight, static_cast<Byte>(quote)) |
                                               any_equal(eight, '\\') | any_equal(eight, '\n'));
      if (stops != 0) return p + std::countr_zero(stops) / 8;
    }
    while (p != end_ && *p != quote && *p != '\\' && *p != '\n') ++p;
    return p;
  }

  /// Takes up to `most` digits, and says how many there were.
  int digits(unsigned base, int most, std::uint32_t& value) {
    int count = 0;
    for (; count != most && digit_value(peek()) < base; ++count) {
      value = value * base + digit_value(*p_++);
    }
    return count;
  }

  /// These are not quite C's, which Abseil reads: `\x` ends after two digits.
  bool escape() {
    const char* const first = p_++;
    std::uint32_t value = 0;
    bool good = digits(8, 3, value) != 0;
    if (!good && p_ != end_) {
      const char letter = *p_++;
      if (to_lower(letter) == 'u') return code_point(first, letter == 'u' ? 4 : 8);
      constexpr std::string_view letters = "abfnrtv\\?'\"";
      const std::size_t index = letters.find(letter);
      good = index != std::string_view::npos;
      if (good) value = static_cast<Byte>("\a\b\f\n\r\t\v\\?'\""[index]);
      if (to_lower(letter) == 'x') good = digits(16, 2, value) != 0;
    }
    unescaped_ += static_cast<char>(value);
    return (good && value <= 0xff) || invalid_escape(first);
  }

  WIRESPAN_NOINLINE bool code_point(const char* first, int count) {
    std::uint32_t value = 0;
    std::string utf8;
    if (digits(16, count, value) != count || (value >= 0xd800 && value <= 0xdfff) ||
        !absl::CUnescape({first, static_cast<std::size_t>(p_ - first)}, &utf8)) {
      return invalid_escape(first);
    }
    unescaped_ += utf8;
    return true;
  }

  WIRESPAN_COLD bool invalid_escape(const char* first) {
    return source_.fail(place_of(first), {"invalid escape ", source_.excerpt({first, p_})});
  }

  Source& source_;
  const char* p_;
  const char* end_;
  std::string unescaped_;
};

}
