// The source of every random choice.
#pragma once

#include <cstdint>
#include <string_view>

namespace differential {

/// Gives the same choices on every platform: from a seed, or as a fuzzer's bytes dictate.
class Dice {
 public:
  explicit Dice(std::uint64_t seed, std::string_view script = {}) : state_(seed), script_(script) {}

  /// SplitMix64.
  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  /// Requires `limit != 0`.
  std::size_t below(std::size_t limit) {
    if (script_.empty()) return static_cast<std::size_t>(bits() % limit);
    const auto byte = static_cast<unsigned char>(script_.front());
    script_.remove_prefix(1);
    return byte % limit;
  }

  bool one_in(std::size_t count) { return below(count) == 0; }

 private:
  std::uint64_t state_;
  std::string_view script_;
};

}  // namespace differential
