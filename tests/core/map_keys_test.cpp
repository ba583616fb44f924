// A map gives each key once: which entries, and with how much memory and work.
#include <map>
#include <random>

#include "helpers.hpp"
#include "support/heap.hpp"
#include "support/steps.hpp"

namespace {

using Pairs = std::vector<std::pair<std::int32_t, std::int32_t>>;

/// Each of `distinct` keys, of both signs, and then `repeats` of them again. A value is a position.
Pairs entries_of(std::size_t distinct, std::size_t repeats, bool shuffled) {
  std::mt19937 random(static_cast<std::uint32_t>(distinct));
  Pairs entries;
  for (std::size_t i = 0; i < distinct + repeats; ++i)
    entries.emplace_back(static_cast<std::int32_t>(i < distinct ? i : random() % distinct) - 9, 0);
  if (shuffled) std::ranges::shuffle(entries, random);
  for (std::int32_t position = 0; auto& entry : entries) entry.second = position++;
  return entries;
}

Pairs last_of_each(Pairs entries) {
  std::map<std::int32_t, std::int32_t> last;
  for (const auto& [key, value] : entries) last[key] = value;
  std::erase_if(entries, [&](const auto& entry) { return last[entry.first] != entry.second; });
  return entries;
}

/// The entries in `m_i32`, and with their keys as text in `m_leaf`.
std::string bytes_of(const Pairs& entries) {
  wirespan::Arena arena;
  p2::All message;
  for (const auto& [key, value] : entries) {
    message.m_i32.push_back(arena, {key, value});
    message.m_leaf.push_back(arena, {arena.copy(std::to_string(key)), {.a = value}});
  }
  return wirespan::encode_to<std::string>(message).value();
}

std::size_t allocations_of(const auto& job) {
  const std::size_t before = support::heap.allocations;
  job();
  return support::heap.allocations - before;
}

}

TEST_CASE("a map gives the last entry for each key, in the order written") {
  const std::size_t distinct = GENERATE(1U, 2U, 64U, 65U, 257U, 4000U, 9000U);
  const std::size_t repeats = GENERATE(0U, 1U, 700U);
  const Pairs written = entries_of(distinct, repeats, GENERATE(false, true));
  const Pairs expected = last_of_each(written);
  const std::string bytes = bytes_of(written);
  const p2::All message = wirespan::decode<p2::All>(bytes).value();
  CHECK(Pairs(message.m_i32.begin(), message.m_i32.end()) == expected);
  CHECK(message.m_leaf.size() == distinct);
  const auto all = message.m_i32.as_written();
  CHECK(Pairs(all.begin(), all.end()) == written);

  wirespan::Arena arena;
  const p2::All built{.m_i32 = arena.map<std::int32_t, std::int32_t>(written)};
  CHECK(Pairs(built.m_i32.begin(), built.m_i32.end()) == expected);

  const auto peeked = wirespan::peek<p2::All>(bytes).get<&p2::All::m_leaf>().value();
  Pairs seen;
  for (const auto& [key, leaf] : peeked)
    seen.emplace_back(std::stoi(std::string(key)), leaf.get<&p2::All::Leaf::a>().value()());
  CHECK(seen == expected);
  CHECK(peeked.as_written().size() == written.size());
}

TEST_CASE("keys are the same by value, however they are spelled") {
  const auto message_of = [](const std::string& bytes) {
    return wirespan::decode<p2::All>(bytes).value();
  };
  const std::string numbers = record(71, from_hex("1001")) +
                              record(71, from_hex("10020880808080100800")) +
                              record(71, from_hex("0880808080101003"));
  CHECK(message_of(numbers).m_i32.size() == 1);
  const std::string flags = record(75, from_hex("0801")) + record(75, from_hex("0802"));
  CHECK(message_of(flags).m_flag.size() == 1);
  const std::string key_again = record(72, record(1, "a") + record(2, "") + record(1, "b")) +
                                record(72, record(1, "b") + record(2, ""));
  CHECK(message_of(key_again).m_str.size() == 1);
  const std::string undeclared =
      record(74, from_hex("08011001")) + record(74, from_hex("0801104d"));
  CHECK(to_vector(message_of(undeclared).m_hue).at(0).value == p2::Hue::HUE_RED);
}

TEST_CASE("only many keys out of order take memory, and without it the result is the same") {
  const auto allocations = [](std::size_t distinct, std::size_t repeats, bool shuffled) {
    const std::string bytes = bytes_of(entries_of(distinct, repeats, shuffled));
    const p2::All message = wirespan::decode<p2::All>(bytes).value();
    std::size_t size = 0;
    const std::size_t live = support::heap.live;
    const std::size_t count = allocations_of([&] { size = message.m_i32.size(); });
    const bool leaks = support::heap.live != live;
    CHECK_FALSE(leaks);
    CHECK(size == distinct);
    return count;
  };
  CHECK(allocations(20000, 0, false) == 0);
  CHECK(allocations(4096, 0, true) == 0);
  CHECK(allocations(3000, 1096, true) == 0);
  CHECK(allocations(5000, 100, true) == 2);

  const std::string bytes = bytes_of(entries_of(5000, 100, true));
  const p2::All message = wirespan::decode<p2::All>(bytes).value();
  support::heap.failing_allocation = support::heap.allocations + GENERATE(0U, 1U);
  const std::size_t size = message.m_i32.size();
  support::heap.failing_allocation = SIZE_MAX;
  CHECK(size == 5000);
}

TEST_CASE("a large map is iterated in n log n steps") {
  const bool repeats = GENERATE(false, true);
  CHECK(support::growth(5000, [&](std::size_t n) {
          const std::string bytes = bytes_of(entries_of(n, repeats ? n : 0, true));
          const p2::All message = wirespan::decode<p2::All>(bytes).value();
          return support::steps_of([&] { CHECK(message.m_leaf.size() == n); });
        }) < support::n_log_n);
}

TEST_CASE("a loop that adds new keys by edits or merges is linear") {
  CHECK(support::growth(1000, [](std::size_t n) {
          wirespan::Arena arena;
          p2::All message;
          const std::uint64_t steps = support::steps_of([&] {
            for (const auto& entry : entries_of(n, 0, true)) {
              const wirespan::Entry<std::int32_t, std::int32_t> one[] = {{entry.first * 2, 1}};
              wirespan::merge(message, p2::All{.m_i32 = one}, arena).value();
              message.m_i32.edit(arena, entry.first * 2 + 1, [](auto& value) { value = 1; });
            }
          });
          CHECK(message.m_i32.as_written().size() == 2 * n);
          return steps;
        }) < support::n_log_n);
}

TEST_CASE("merge and edit leave no entry that they replace") {
  const Pairs written = entries_of(GENERATE(3U, 100U), 20, true);
  wirespan::Arena arena;
  p2::All by_entry;
  p2::All edited;
  for (const auto& entry : written) {
    REQUIRE(wirespan::merge(by_entry, arena.copy(bytes_of({entry})), arena));
    edited.m_i32.edit(arena, entry.first, [&](auto& value) { value = entry.second; });
  }
  p2::All at_once;
  REQUIRE(wirespan::merge(at_once, arena.copy(bytes_of(written)), arena));
  const std::string expected = support::to_hex(bytes_of(last_of_each(written)));
  CHECK(hex_of(by_entry) == expected);
  CHECK(hex_of(at_once) == expected);
  CHECK(edited.m_i32.as_written().size() == at_once.m_i32.size());
  CHECK(edited == p2::All{.m_i32 = at_once.m_i32});
}
