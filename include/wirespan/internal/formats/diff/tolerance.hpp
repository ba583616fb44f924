// How far apart two floats may be.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "../real.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

inline double to_double(Real number) {
  return number.is_float() ? std::bit_cast<float>(static_cast<std::uint32_t>(number.bits()))
                           : std::bit_cast<double>(number.bits());
}

/// The finite floats of a message, in an order that its structure gives.
using Point = std::span<const double>;

/// What is near a number is an interval, whose ends rise with the number. Pairing relies on that.
struct Tolerance {
  double margin = 0;
  double fraction = 0;

  [[nodiscard]] bool applies_to(FieldType type) const {
    return is_real(type) && (margin > 0 || fraction > 0);
  }

  /// How far apart these two may be. Here and in `is_near`, numbers are finite.
  [[nodiscard]] double between(double x, double y) const {
    return (std::max)(margin, fraction * (std::max)(std::abs(x), std::abs(y)));
  }

  [[nodiscard]] bool is_near(double x, double y) const { return std::abs(x - y) <= between(x, y); }

  [[nodiscard]] bool is_near(Point a, Point b) const {
    return std::ranges::equal(a, b, [this](double x, double y) { return is_near(x, y); });
  }

  [[nodiscard]] bool match(Real x, Real y) const {
    if (x.is_finite() && y.is_finite()) return is_near(to_double(x), to_double(y));
    return x.bits() == y.bits() || (x.is_nan() && y.is_nan());
  }
};

}
