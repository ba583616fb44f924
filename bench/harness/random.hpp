#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <span>
#include <string>
#include <string_view>

namespace bench {

/// The same sequence on every platform, which the standard's distributions do not give.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  bool percent(int chance) { return between(0, 99) < chance; }

  int between(int low, int high) {
    return low + static_cast<int>(bits() % static_cast<std::uint64_t>(high - low + 1));
  }

  /// A positive number whose width in bits, at most 63, is uniform in the range.
  std::int64_t of_width(int low, int high) {
    const std::uint64_t top = std::uint64_t{1} << static_cast<unsigned>(between(low, high) - 1);
    return static_cast<std::int64_t>(top | (bits() & (top - 1)));
  }

  std::string one_of(std::initializer_list<std::string_view> choices) {
    return std::string(std::span(choices)[bits() % choices.size()]);
  }

  std::string number(int low, int high) { return std::to_string(between(low, high)); }

 private:
  std::mt19937_64 engine_;
};

}
