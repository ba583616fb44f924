// The message types under test.
#pragma once

#include <functional>
#include <vector>

#include "dice.hpp"
#include "oracle.hpp"

namespace differential {

enum class Verdict : std::uint8_t { accepted, incomplete, rejected, past_a_limit };

class Witness;

/// Each function throws `Mismatch` where wirespan and libprotobuf differ, and is null for a subject
/// that is not tried in that way.
struct Subject {
  std::string_view name{};
  Verdict (*judge)(std::string_view bytes) = nullptr;
  Verdict (*read)(std::string_view bytes) = nullptr;
  void (*build)(const Oracle& oracle) = nullptr;
  void (*edit)(std::string_view bytes, Dice& dice, std::size_t count) = nullptr;
  void (*reflect)(std::string_view bytes, Dice& dice, std::size_t count) = nullptr;
  void (*write)(const Oracle& oracle, Dice& dice) = nullptr;
  /// These take any bytes, and return whether they were good.
  bool (*rebuild)(std::string_view bytes, Dice& dice) = nullptr;
  bool (*peek)(std::string_view bytes, Dice& dice) = nullptr;
  bool (*pieces)(std::string_view bytes, Dice& dice) = nullptr;
  std::string (*forward)(std::string_view bytes) = nullptr;  ///< Decodes and encodes.
  /// These need a `Mutable`.
  bool (*read_owned)(std::string_view bytes, Dice& dice) = nullptr;
  void (*edit_owned)(std::string_view bytes, Dice& dice, std::size_t count) = nullptr;
  void (*glance)(Witness& witness) = nullptr;
};

/// `expect_survives` for tangle.Knot.
void expect_knot_survives(std::string_view bytes, const std::function<void()>& change);
/// `expect_kept_frames_agree` for tangle.Knot.
void expect_kept_knots_agree(const std::vector<std::string>& records, Dice& dice);

std::vector<Subject> tangle_subjects();
std::vector<Subject> wire_case_subjects();
std::vector<Subject> tensorflow_subjects();
/// Those that this program was built with.
std::vector<Subject> all_subjects();

}  // namespace differential
