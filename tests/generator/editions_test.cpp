// The generator resolves features itself, so each is checked by what it does on the wire.
#include <array>
#include <cstdint>
#include <string_view>

#include "edition_2023.wirespan.hpp"
#include "edition_2024.wirespan.hpp"
#include "round_trip.hpp"

namespace {

using namespace std::string_view_literals;
namespace pb = hostile::edition2023::wire;

constexpr std::array<std::int32_t, 2> numbers{1, 2};

TEST_CASE("a field's presence and encoding override those of its file") {
  const pb::Child child{.id = 1};
  check_round_trip(pb::Features{.implicit = 0, .present = 0}, "\x10\x00"sv);
  check_round_trip(pb::Features{.expanded = numbers, .packed = numbers},
                   "\x18\x01\x18\x02\x22\x02\x01\x02");
  check_round_trip(pb::Features{.delimited = &child, .prefixed = &child},
                   "\x3b\x08\x01\x3c\x42\x02\x08\x01");
  CHECK_FALSE(wirespan::decode<pb::Need>(""sv));
}

TEST_CASE("a map is never delimited") {
  wirespan::Arena arena;
  pb::Features features;
  features.children.edit(arena, "k", [](auto& child) { child.id = 1; });
  check_round_trip(features, "\x62\x07\x0a\x01k\x12\x02\x08\x01");
}

TEST_CASE("only verified strings are checked, in maps too") {
  CHECK(wirespan::decode<pb::Features>("\x2a\x01\xff"sv));
  CHECK_FALSE(wirespan::decode<pb::Features>("\x32\x01\xff"sv));
  CHECK(wirespan::decode<pb::Features>("\x62\x03\x0a\x01\xff"sv));
  CHECK_FALSE(wirespan::decode<pb::Features>("\x6a\x03\x0a\x01\xff"sv));
  CHECK_FALSE(wirespan::decode<pb::Features>("\x6a\x03\x12\x01\xff"sv));
}

TEST_CASE("an enum is closed by its own feature, or by that of its field") {
  const auto features = wirespan::decode<pb::Features>("\x48\x07\x50\x07\x58\x07"sv);
  REQUIRE(features);
  CHECK_FALSE(features->closed.has_value());
  CHECK(features->open == pb::Open{7});
  CHECK_FALSE(features->legacy.has_value());
}

TEST_CASE("edition 2024 has its defaults") {
  using hostile::edition2024::wire::Defaults;
  CHECK(Defaults{}.present() == 7);
  check_round_trip(Defaults{.present = 0, .packed = numbers, .open = Defaults::Open{7}},
                   "\x08\x00\x12\x02\x01\x02\x20\x07"sv);
  CHECK_FALSE(wirespan::decode<Defaults>("\x1a\x01\xff"sv));
}

}  // namespace
