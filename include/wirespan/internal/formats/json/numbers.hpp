// JSON's numbers. ProtoJSON also has them inside strings, and takes 1.5e3 for an exact integer.
#pragma once

#include "../numbers.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

class JsonNumber {
 public:
  /// False unless all of the text is a number.
  bool split(std::string_view text) {
    negative = take(text, '-');
    whole_ = take_digits(text);
    if (whole_.empty() || (whole_.size() > 1 && whole_[0] == '0')) return false;
    if (take(text, '.')) {
      fraction_ = take_digits(text);
      if (fraction_.empty()) return false;
    }
    if (!take(text, 'e') && !take(text, 'E')) return text.empty();
    const std::int64_t sign = !take(text, '+') && take(text, '-') ? -1 : 1;
    const std::string_view digits = take_digits(text);
    for (const char digit : digits) exponent_ = (std::min)(exponent_ * 10 + (digit - '0'), distant);
    exponent_ *= sign;
    return !digits.empty() && text.empty();
  }

  /// False if the number has a fraction, or is past 64 bits.
  bool to_magnitude(std::uint64_t& value) const {
    value = 0;
    std::int64_t places = static_cast<std::int64_t>(whole_.size()) + exponent_;
    for (const std::string_view digits : {whole_, fraction_}) {
      for (const char digit : digits) {
        if (!(places-- > 0 ? append_digit(value, digit) : digit == '0')) return false;
      }
    }
    for (; places > 0 && value != 0; --places) {
      if (!append_digit(value, '0')) return false;
    }
    return true;
  }

  bool negative = false;

 private:
  /// An exponent that moves the point past all the digits that a text can have.
  static constexpr std::int64_t distant = std::int64_t{1} << 40;

  static bool take(std::string_view& text, char mark) {
    const bool found = text.starts_with(mark);
    text.remove_prefix(found ? 1 : 0);
    return found;
  }

  static std::string_view take_digits(std::string_view& text) {
    std::size_t count = 0;
    while (count != text.size() && is_digit(text[count])) ++count;
    const std::string_view digits(text.data(), count);
    text.remove_prefix(count);
    return digits;
  }

  static bool append_digit(std::uint64_t& value, char digit) {
    if (value > ~std::uint64_t{0} / 10) return false;
    const auto units = static_cast<std::uint64_t>(digit - '0');
    value = value * 10 + units;
    return value >= units;
  }

  std::string_view whole_;
  std::string_view fraction_;
  std::int64_t exponent_ = 0;
};

}
