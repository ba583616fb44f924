// The message types under test.
#pragma once

#include <functional>
#include <vector>

#include "dice.hpp"
#include "oracle.hpp"

namespace differential {

enum class Verdict : std::uint8_t { accepted, incomplete, rejected, past_a_limit };

/// Each function throws `Mismatch` where wirespan and libprotobuf differ.
struct Subject {
  std::string_view name;
  Verdict (*judge)(std::string_view bytes);
  Verdict (*read)(std::string_view bytes);
  void (*build)(const Oracle& oracle);
  void (*edit)(std::string_view bytes, Dice& dice, std::size_t count);
  void (*reflect)(std::string_view bytes, Dice& dice, std::size_t count);
  void (*write)(const Oracle& oracle, Dice& dice);
  /// These take any bytes, and return whether they were good.
  bool (*rebuild)(std::string_view bytes, Dice& dice);
  bool (*peek)(std::string_view bytes, Dice& dice);
  bool (*pieces)(std::string_view bytes, Dice& dice);
  std::string (*forward)(std::string_view bytes);  ///< Decodes and encodes.
};

/// `expect_survives` for tangle.Knot.
void expect_knot_survives(std::string_view bytes, const std::function<void()>& change);

std::vector<Subject> tangle_subjects();
std::vector<Subject> wire_case_subjects();
std::vector<Subject> tensorflow_subjects();
/// Those that this program was built with.
std::vector<Subject> all_subjects();

}  // namespace differential
