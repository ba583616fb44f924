// Nothing is read or written outside the memory that an operation was given.
#include "differential/building.hpp"
#include "differential/random_wire.hpp"
#include "differential/tangle.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/guarded_buffer.hpp"

namespace safety {
namespace {

using namespace differential;
using wirespan::ErrorCode;
using Room = std::span<std::uint8_t>;

constexpr std::size_t largest_input = 1 << 16;

/// Calls `use(bytes, dice)` with random messages that lie against one guard page or the other.
void for_each_guarded_input(std::uint64_t count, const std::function<void(Room, Dice&)>& use) {
  const support::GuardedBuffer memory(largest_input);
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    Dice dice(seed);
    const std::string bytes = random_wire(oracle_for<Knot>(), dice, 16);
    INFO("seed " << seed << ", input " << support::to_hex(bytes));
    const Room room = seed % 4 == 0 ? memory.first(bytes.size()) : memory.last(bytes.size());
    std::ranges::copy(bytes, room.begin());
    REQUIRE_NOTHROW(use(room, dice));
  }
}

Knot built_from(wirespan::Bytes bytes, wirespan::Arena& arena) {
  const Oracle oracle = oracle_for<Knot>();
  expect(oracle.merge(bytes), "random bytes are well-formed");
  return Builder(arena).message<Knot>(oracle);
}

wirespan::EncodeOptions options_for(bool canonical) {
  return {.canonical = canonical, .partial = true, .extensions = known_to<Knot>};
}

TEST_CASE("input needs no padding, whole or cut") {
  const support::GuardedBuffer memory(largest_input);
  for_each_guarded_input(100, [&](Room bytes, Dice&) {
    for (std::size_t size = 0; size <= bytes.size(); ++size) {
      const Room cut = memory.last(size);
      std::copy_n(bytes.begin(), size, cut.begin());
      const auto knot =
          wirespan::decode<Knot>(cut, {.partial = true, .extensions = known_to<Knot>});
      expect(knot.has_value() || size != bytes.size(), "the whole input is accepted");
      if (knot) expect_same(list(*knot, Way::copying).text, list(*knot).text, "the values");
    }
  });
}

TEST_CASE("read and peek need no padding, whole or cut") {
  std::size_t trials = 0;
  for (const Subject& subject : tangle_subjects()) {
    for (std::uint64_t seed = 0; seed < 25; ++seed) {
      Dice dice(seed);
      std::string bytes = random_wire(Oracle::generated(subject.name), dice, 12);
      for (; !bytes.empty(); bytes.pop_back()) {
        INFO(subject.name << ' ' << support::to_hex(bytes));
        // Both read against guard pages.
        REQUIRE_NOTHROW(subject.rebuild(bytes, dice));
        REQUIRE_NOTHROW(subject.peek(bytes, dice));
        ++trials;
      }
    }
  }
  CHECK(trials >= 100);
}

TEST_CASE("encoding into a buffer of every size writes nothing outside it") {
  const support::GuardedBuffer memory(largest_input);
  const auto try_every_size = [&](const Knot& knot, bool canonical) {
    const std::string expected = encoded(knot, canonical);
    for (std::size_t size = 0; size <= expected.size() + 20; ++size) {
      for (const Room buffer : {memory.first(size), memory.last(size)}) {
        const auto written = wirespan::encode(knot, buffer, options_for(canonical));
        if (size >= expected.size()) {
          expect_same(wirespan::Bytes(must(written, "encode")), expected, "the bytes");
        } else {
          expect(written.error().code() == ErrorCode::buffer_too_small &&
                     written.error().size_needed() == expected.size(),
                 "a short buffer gives the size needed");
        }
      }
    }
  };
  for_each_guarded_input(40, [&](Room bytes, Dice& dice) {
    wirespan::Arena arena;
    try_every_size(decoded<Knot>(bytes), dice.one_in(4));
    try_every_size(built_from(bytes, arena), false);
  });
}

TEST_CASE("encoding over what the message refers to gives an error or the right bytes") {
  std::size_t refused = 0;
  std::size_t written = 0;
  std::vector<std::uint8_t> memory(largest_input * 4);
  for_each_guarded_input(600, [&](Room bytes, Dice& dice) {
    // The input, or the structs, arrays and text of a built message, and the root after them.
    wirespan::Arena arena(memory);
    const Knot& knot =
        *arena.make(dice.one_in(2) ? built_from(bytes, arena) : decoded<Knot>(arena.copy(bytes)));
    const bool canonical = dice.one_in(3);
    const std::string expected = encoded(knot, canonical);
    const auto root =
        static_cast<std::size_t>(reinterpret_cast<const std::uint8_t*>(&knot) - memory.data());
    const std::size_t start = 16 + dice.below(root - 16 + sizeof knot);
    const Room buffer = Room(memory).subspan(start, expected.size() + dice.below(20));
#if defined(WIRESPAN_ASAN)
    wirespan::detail::mark_for_asan(memory.data(), memory.size(), true);
#endif
    const auto result = wirespan::encode(knot, buffer, options_for(canonical));
    if (result) expect_same(wirespan::Bytes(*result), expected, "the bytes");
    expect(result || result.error().code() == ErrorCode::buffer_in_use, "the error is the overlap");
    ++(result ? written : refused);
  });
  CHECK(refused > 200);
  CHECK(written > 5);
}

TEST_CASE("setting an extension keeps the undeclared values that were packed with it") {
  const std::string bytes = support::from_hex("b20102014d");
  Knot knot = decoded<Knot>(bytes);
  wirespan::Arena arena;
  REQUIRE(wirespan::set_extension(knot, tangle::wire::extra_shades, {}, arena));
  CHECK(support::to_hex(encoded(knot)) == "b0014d");
}

TEST_CASE("bytes that change under a message are never left") {
  for_each_guarded_input(300, [](Room bytes, Dice& dice) {
    // Tags, lengths and continuation bytes do the most harm.
    constexpr std::uint8_t harmful[] = {0, 0x0a, 0x12, 0x4b, 0x4c, 0x7f, 0x80, 0xff};
    expect_knot_survives(wirespan::Bytes(bytes), [&] {
      const std::size_t odds = std::size_t{1} << dice.below(6);
      const std::uint8_t fixed = harmful[dice.below(std::size(harmful))];
      const bool random = dice.one_in(2);
      for (std::uint8_t& byte : bytes) {
        if (dice.one_in(odds)) byte = random ? static_cast<std::uint8_t>(dice.bits()) : fixed;
      }
    });
  });
}

}  // namespace
}  // namespace safety
