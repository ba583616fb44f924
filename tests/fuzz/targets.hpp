// The fuzz targets. Each takes any bytes, and throws `Mismatch` if wirespan breaks a promise.
#pragma once

#include <vector>

#include "differential/random_wire.hpp"

namespace fuzz {

using differential::Dice;

struct Target {
  std::string_view name;
  /// Returns whether the input was good, and so reached the checks of values.
  bool (*run)(std::string_view input);
  /// A good input to start from.
  std::string (*seed)(Dice& dice);
};

std::vector<Target> binary_targets();
std::vector<Target> format_targets();
std::vector<Target> input_targets();
std::vector<Target> pool_targets();

inline std::vector<Target> all_targets() {
  std::vector<Target> all = binary_targets();
  for (const Target& target : format_targets()) all.push_back(target);
  for (const Target& target : input_targets()) all.push_back(target);
  for (const Target& target : pool_targets()) all.push_back(target);
  return all;
}

/// Takes the first byte off an input, as a choice among `count`.
inline std::size_t take_choice(std::string_view& input, std::size_t count) {
  if (input.empty()) return 0;
  const auto byte = static_cast<unsigned char>(input.front());
  input.remove_prefix(1);
  return byte % count;
}

}  // namespace fuzz
