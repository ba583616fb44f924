// Floats and doubles as their bits. A program's flags, such as -ffast-math, let a compiler assume
// that there is no NaN, infinity or negative zero, and make the processor drop subnormal numbers.
#pragma once

#include "../schema/rule.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

constexpr bool is_real(FieldType type) {
  return type == FieldType::float32 || type == FieldType::float64;
}

/// A `Datum::bits` of the type `float32` or `float64`.
class Real {
 public:
  /// The double 0.
  constexpr Real() = default;
  constexpr Real(FieldType type, std::uint64_t bits)
      : bits_(bits), is_float_(type == FieldType::float32) {}

  static constexpr Real infinite() { return {FieldType::float64, std::uint64_t{0x7ff} << 52}; }
  static constexpr Real not_a_number() { return {FieldType::float64, std::uint64_t{0xfff} << 51}; }

  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }
  [[nodiscard]] constexpr bool is_float() const { return is_float_; }
  [[nodiscard]] constexpr bool is_negative() const { return (bits_ & sign()) != 0; }
  [[nodiscard]] constexpr bool is_zero() const { return magnitude() == 0; }
  [[nodiscard]] constexpr bool is_subnormal() const {
    return !is_zero() && (bits_ & exponent()) == 0;
  }
  [[nodiscard]] constexpr bool is_finite() const { return magnitude() < exponent(); }
  [[nodiscard]] constexpr bool is_nan() const { return magnitude() > exponent(); }

  [[nodiscard]] constexpr Real negated(bool negate) const {
    Real result = *this;
    result.bits_ ^= negate ? sign() : 0;
    return result;
  }

  /// A double as the nearest value of `type`. Too large for a float is infinite.
  [[nodiscard]] constexpr Real as(FieldType type) const {
    return type == FieldType::float64 ? *this
                                      : Real(type, float_magnitude()).negated(is_negative());
  }

 private:
  [[nodiscard]] constexpr std::uint64_t sign() const {
    return std::uint64_t{1} << (is_float_ ? 31 : 63);
  }
  [[nodiscard]] constexpr std::uint64_t exponent() const {
    return is_float_ ? 0x7f800000 : infinite().bits_;
  }
  [[nodiscard]] constexpr std::uint64_t magnitude() const { return bits_ & (sign() - 1); }

  /// Rounds to even. A carry out of the digits rightly raises the exponent.
  [[nodiscard]] constexpr std::uint64_t float_magnitude() const {
    if (is_nan()) return 0x7fc00000;
    const int power = static_cast<int>(magnitude() >> 52) - 1023;
    if (power > 127) return 0x7f800000;
    if (power < -150) return 0;
    const int dropped = power < -126 ? 29 - 126 - power : 29;
    const std::uint64_t one = std::uint64_t{1} << 52;
    const std::uint64_t digits = (bits_ & (one - 1)) | one;
    const std::uint64_t rounded =
        (digits + (std::uint64_t{1} << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
    return rounded + (power < -126 ? 0 : static_cast<std::uint64_t>(power + 126) << 23);
  }

  std::uint64_t bits_ = 0;
  bool is_float_ = false;
};

}
