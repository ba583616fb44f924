// wirespan beside libprotobuf. WIRESPAN_ROUNDS multiplies the number of random inputs,
// WIRESPAN_SEED gives other ones, and WIRESPAN_SUBJECT names the one type to try.
#include <array>
#include <cstdlib>
#include <functional>
#include <optional>

#include "loaded.hpp"
#include "message_set.hpp"
#include "random_wire.hpp"
#include "subjects.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace differential {
namespace {

/// Its items are judged one by one, and libprotobuf hoists stray fields out of them.
constexpr std::string_view message_set = "tangle.Bag";

std::uint64_t setting(const char* name, std::uint64_t fallback) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : fallback;
}

struct Trial {
  const Subject& subject;
  Oracle oracle;
  Dice dice;
  std::uint64_t index;
  std::string input{};  ///< Shown on failure.
};

/// Runs `count` trials for each subject, and reports the shortest input that fails. It fails too
/// if the settings leave nothing to try.
void for_each_trial(std::uint64_t count, const std::function<void(Trial&)>& run) {
  const std::uint64_t first = setting("WIRESPAN_SEED", 0) << 32;
  const char* const only = std::getenv("WIRESPAN_SUBJECT");
  std::uint64_t trials = 0;
  for (const Subject& subject : all_subjects()) {
    if (only != nullptr && subject.name != only) continue;
    std::string report;
    std::uint64_t failures = 0;
    std::size_t shortest = std::string::npos;
    for (std::uint64_t i = 0; i < count * setting("WIRESPAN_ROUNDS", 1); ++i) {
      Trial trial{subject, Oracle::generated(subject.name), Dice(first + i), i};
      ++trials;
      try {
        run(trial);
      } catch (const Mismatch& mismatch) {
        ++failures;
        if (trial.input.size() >= shortest) continue;
        shortest = trial.input.size();
        report = "trial " + std::to_string(i) + ", input " + support::to_hex(trial.input) + ": " +
                 mismatch.what();
      }
    }
    INFO(subject.name << ", " << report);
    CHECK(failures == 0);
  }
  INFO("WIRESPAN_SUBJECT must name a subject, and WIRESPAN_ROUNDS be at least 1");
  REQUIRE(count > 0);
  REQUIRE(trials >= count);
}

/// How often each verdict was given, to show that the inputs reach them all.
class Tally {
 public:
  void add(Verdict verdict) { ++counts_.at(static_cast<std::size_t>(verdict)), ++total_; }
  [[nodiscard]] double share(Verdict verdict) const {
    return counts_.at(static_cast<std::size_t>(verdict)) / total_;
  }

 private:
  std::array<double, 4> counts_{};
  double total_ = 0;
};

TEST_CASE("random messages agree in both directions") {
  for_each_trial(40, [](Trial& trial) {
    const Oracle oracle = settled(trial.oracle, random_wire(trial.oracle, trial.dice));
    trial.input = oracle.canonical();
    trial.subject.read(trial.input);
    trial.subject.build(oracle);
  });
}

TEST_CASE("every truncation gets libprotobuf's verdict") {
  Tally tally;
  for_each_trial(20, [&](Trial& trial) {
    for (trial.input = random_wire(trial.oracle, trial.dice, 20); !trial.input.empty();) {
      trial.input.pop_back();
      tally.add(trial.subject.judge(trial.input));
    }
  });
  CHECK(tally.share(Verdict::accepted) > 0.01);
  CHECK(tally.share(Verdict::rejected) > 0.5);
}

TEST_CASE("any spelling reads as libprotobuf reads it") {
  Tally tally;
  for_each_trial(100, [&](Trial& trial) {
    trial.input = random_wire(trial.oracle, trial.dice);
    if (trial.dice.one_in(3))
      trial.input += trial.dice.one_in(2) ? trial.input : random_wire(trial.oracle, trial.dice);
    const Verdict verdict = trial.subject.read(trial.input);
    expect(verdict != Verdict::past_a_limit || trial.subject.name == message_set,
           "no limit is near");
    tally.add(verdict);
  });
  CHECK(tally.share(Verdict::accepted) > 0.5);
  CHECK(tally.share(Verdict::incomplete) > 0.02);
  CHECK(tally.share(Verdict::rejected) == 0);
}

TEST_CASE("frames and messages that are kept have libprotobuf's values") {
  const Oracle oracle = Oracle::generated("tangle.Knot");
  for (std::uint64_t trial = 0; trial < 12 * setting("WIRESPAN_ROUNDS", 1); ++trial) {
    Dice dice((setting("WIRESPAN_SEED", 0) << 32) + trial);
    std::vector<std::string> records(20);
    for (std::string& record : records) record = random_wire(oracle, dice);
    INFO("trial " << trial);
    CHECK_NOTHROW(expect_kept_knots_agree(records, dice));
  }
}

TEST_CASE("damaged input reads as libprotobuf reads it") {
  Tally tally;
  std::size_t message_sets = 0;
  for_each_trial(300, [&](Trial& trial) {
    trial.input = damaged(random_wire(trial.oracle, trial.dice, 12), trial.dice);
    if (trial.subject.name == message_set) {
      trial.subject.pieces(trial.input, trial.dice);
      const Oddity oddity = oddity_of_message_set(trial.input);
      if (oddity == Oddity::field_between_items) trial.subject.judge(trial.input);
      if (oddity != Oddity::none) return;
      ++message_sets;
    }
    tally.add(trial.subject.read(trial.input));
  });
  CHECK(tally.share(Verdict::accepted) > 0.1);
  CHECK(tally.share(Verdict::rejected) > 0.3);
  CHECK(tally.share(Verdict::past_a_limit) < 0.01);
  CHECK(message_sets > 150);
}

TEST_CASE("the handlers of read rebuild libprotobuf's message, or it gives validate's error") {
  std::size_t good = 0;
  std::size_t bad = 0;
  for_each_trial(300, [&](Trial& trial) {
    trial.input = random_wire(trial.oracle, trial.dice, trial.index % 2 == 0 ? 12 : 40);
    if (trial.dice.one_in(4)) trial.input += random_wire(trial.oracle, trial.dice, 12);
    if (trial.index % 2 == 0) trial.input = damaged(trial.input, trial.dice);
    if (trial.subject.name == message_set && oddity_of_message_set(trial.input) != Oddity::none)
      return;
    ++(trial.subject.rebuild(trial.input, trial.dice) ? good : bad);
  });
  CHECK(good > bad / 2);
  CHECK(bad > good / 4);
}

TEST_CASE("peek agrees with decode") {
  std::size_t good = 0;
  std::size_t bad = 0;
  for_each_trial(200, [&](Trial& trial) {
    trial.input = random_wire(trial.oracle, trial.dice);
    if (trial.dice.one_in(3)) trial.input = damaged(trial.input, trial.dice);
    ++(trial.subject.peek(trial.input, trial.dice) ? good : bad);
  });
  CHECK(good > bad);
  CHECK(bad > good / 20);
}

TEST_CASE("edits and merges give libprotobuf's message") {
  for_each_trial(60, [](Trial& trial) {
    for (std::size_t n = trial.dice.below(3); n != 0; --n) {
      trial.input += random_wire(trial.oracle, trial.dice, 20);
    }
    trial.subject.edit(trial.input, trial.dice, 1 + trial.dice.below(16));
  });
}

/// Gives `read` good, damaged and long inputs. It says whether each was well-formed.
void read_any_bytes(const std::function<std::optional<bool>(Trial&)>& read) {
  std::size_t good = 0;
  std::size_t bad = 0;
  for_each_trial(300, [&](Trial& trial) {
    trial.input = random_wire(trial.oracle, trial.dice, trial.index % 2 == 0 ? 12 : 40);
    if (trial.dice.one_in(4)) trial.input += random_wire(trial.oracle, trial.dice, 12);
    if (trial.dice.one_in(8))
      trial.input += sized_wire(trial.oracle, trial.dice, size_near_a_threshold(trial.dice));
    if (trial.index % 2 == 0) trial.input = damaged(trial.input, trial.dice);
    if (trial.subject.name == message_set && oddity_of_message_set(trial.input) != Oddity::none)
      return;
    if (const auto well_formed = read(trial)) ++(*well_formed ? good : bad);
  });
  CHECK(good > bad / 2);
  CHECK(bad > good / 4);
}

TEST_CASE("a Mutable reads any bytes as libprotobuf reads them") {
  read_any_bytes([](Trial& trial) -> std::optional<bool> {
    if (trial.subject.read_owned == nullptr) return std::nullopt;
    return trial.subject.read_owned(trial.input, trial.dice);
  });
}

TEST_CASE("a loaded type reads, edits and merges as libprotobuf does") {
  read_any_bytes(
      [](Trial& trial) { return expect_same_when_loaded(trial.oracle, trial.input, trial.dice); });
}

TEST_CASE("so do the types of random schemas") {
  const std::uint64_t count = 40 * setting("WIRESPAN_ROUNDS", 1);
  REQUIRE(count > 0);
  std::uint64_t good = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    INFO("trial " << i);
    Dice dice((setting("WIRESPAN_SEED", 0) << 32) + i);
    CHECK_NOTHROW(good += expect_same_on_a_random_schema(dice));
  }
  CHECK(good >= 9 * count);
}

TEST_CASE("edits and merges of a Mutable give libprotobuf's message") {
  constexpr std::uint64_t count = 150;
  std::uint64_t edited = 0;
  for_each_trial(count, [&](Trial& trial) {
    if (trial.subject.edit_owned == nullptr) return;
    trial.input = random_wire(trial.oracle, trial.dice, 20);
    trial.subject.edit_owned(trial.input, trial.dice, 1 + trial.dice.below(16));
    ++edited;
  });
  CHECK(edited >= count);
}

TEST_CASE("Writer writes what libprotobuf would") {
  for_each_trial(60, [](Trial& trial) {
    trial.input = random_wire(trial.oracle, trial.dice);
    trial.subject.write(settled(trial.oracle, trial.input), trial.dice);
  });
}

TEST_CASE("output in pieces is the encoding, and borrows only what lasts") {
  for_each_trial(60, [](Trial& trial) {
    trial.input = random_wire(trial.oracle, trial.dice);
    expect(trial.subject.pieces(trial.input, trial.dice), "random bytes are well-formed");
  });
}

TEST_CASE("reflection reads and edits as libprotobuf's does") {
  for_each_trial(40, [](Trial& trial) {
    trial.input = random_wire(trial.oracle, trial.dice);
    trial.subject.reflect(trial.input, trial.dice, 1 + trial.dice.below(16));
  });
}

TEST_CASE("every reader and writer agrees on both sides of each size threshold") {
  const std::vector<std::size_t>& sizes = sizes_near_thresholds();
  for_each_trial(sizes.size(), [&](Trial& trial) {
    trial.input = sized_wire(trial.oracle, trial.dice, sizes[trial.index % sizes.size()]);
    if (trial.dice.one_in(3)) trial.input += random_wire(trial.oracle, trial.dice, 6);
    const Oracle oracle = settled(trial.oracle, trial.input);
    trial.subject.write(oracle, trial.dice);
    expect(trial.subject.pieces(trial.input, trial.dice), "sized bytes are well-formed");
    // These list every value many times over, so they take turns.
    switch (trial.dice.below(5)) {
      case 0: return trial.subject.build(oracle);
      case 1: return trial.subject.reflect(trial.input, trial.dice, 2);
      case 2: return void(trial.subject.peek(trial.input, trial.dice));
      case 3: return void(trial.subject.rebuild(trial.input, trial.dice));
      default: return void(trial.subject.read(trial.input));
    }
  });
}

}  // namespace
}  // namespace differential
