// The fuzz targets without a fuzzer: on their seeds, on damaged seeds, and on what they once found.
#include <algorithm>
#include <sstream>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "targets.hpp"

TEST_CASE("every fuzz target holds on its seeds, whole and damaged") {
  constexpr std::uint64_t seeds = 100;
  REQUIRE(!fuzz::binary_targets().empty());
  REQUIRE(!fuzz::format_targets().empty());
  REQUIRE(!fuzz::input_targets().empty());
  REQUIRE(!fuzz::pool_targets().empty());
  for (const fuzz::Target& target : fuzz::all_targets()) {
    std::uint64_t good = 0;
    for (std::uint64_t i = 0; i < seeds; ++i) {
      fuzz::Dice dice(i);
      const std::string seed = target.seed(dice);
      for (const std::string& input : {seed, differential::damaged(seed, dice)}) {
        INFO(target.name << ' ' << support::to_hex(input));
        REQUIRE_NOTHROW(good += target.run(input) ? 1U : 0U);
      }
    }
    INFO(target.name);
    CHECK(good > seeds / 2);
    CHECK(good < seeds * 2);
  }
}

TEST_CASE("text and JSON need no padding, whole or cut") {
  constexpr std::uint64_t seeds = 40;
  REQUIRE(!fuzz::format_targets().empty());
  for (const fuzz::Target& target : fuzz::format_targets()) {  // They read against guard pages.
    INFO(target.name);
    std::uint64_t trials = 0;
    for (std::uint64_t i = 0; i < seeds; ++i) {
      fuzz::Dice dice(i);
      for (std::string input = target.seed(dice).substr(0, 300); !input.empty(); input.pop_back()) {
        INFO(support::to_hex(input));
        REQUIRE_NOTHROW(target.run(input));
        ++trials;
      }
    }
    CHECK(trials >= seeds);
  }
}

TEST_CASE("what the fuzzers found stays fixed") {
  const std::vector<fuzz::Target> targets = fuzz::all_targets();
  const std::string findings = support::read_file(support::source_path("tests/fuzz/findings.tsv"));
  std::istringstream rows(findings);
  std::ptrdiff_t trials = 0;
  std::string name;
  std::string hex;
  for (std::string note; rows >> name >> hex && std::getline(rows, note);) {
    INFO(note);
    const auto target = std::ranges::find(targets, name, &fuzz::Target::name);
    REQUIRE(target != targets.end());
    CHECK_NOTHROW(target->run(support::from_hex(hex)));
    ++trials;
  }
  CHECK(trials >= 3);
  CHECK(trials == std::ranges::count(findings, '\n'));
}
