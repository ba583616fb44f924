// A user's structs of standard types, with tables by hand.
#include <unordered_map>
#include <wirespan/json.hpp>

#include "helpers.hpp"

struct Part {
  std::string name;
  std::optional<double> weight;
  std::vector<Part> parts;
  std::map<std::string, std::int64_t> stock;
};

template <>
struct wirespan::Schema<Part> {
  static constexpr std::string_view name = "plant.Part";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<1, "name", &Part::name>,      //
                       Field<2, "weight", &Part::weight>,  //
                       Field<3, "parts", &Part::parts>,    //
                       Field<4, "stock", &Part::stock, Rule::zigzag>>;
};

/// Some of the fields of wirecases.p2.All, in every kind of standard member.
struct Subset {
  struct Numbers {
    std::int32_t a = 0;
    std::int32_t b = 0;
  };
  std::int32_t i32 = 5;
  std::optional<std::string> str{};
  std::vector<std::byte> blob{};
  std::optional<Numbers> leaf{};
  std::unique_ptr<Subset> child{};
  std::vector<std::int32_t> p_s32{};
  std::vector<bool> p_flag{};
  std::vector<Leaf> r_leaf{};
  std::unordered_map<std::int32_t, std::int32_t> m_i32{};
  wirespan::MutableUnknownFields<Subset> unknown_fields{};
};

template <>
struct wirespan::Schema<Subset::Numbers> {
  static constexpr std::string_view name = "wirecases.p2.All.Leaf";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<1, "a", &Subset::Numbers::a>, Field<2, "b", &Subset::Numbers::b>>;
};

template <>
struct wirespan::Schema<Subset> {
  static constexpr std::string_view name = "wirecases.p2.All";
  using Fields =
      Table<Field<1, "i32", &Subset::i32>, Field<14, "str", &Subset::str>,
            Field<15, "blob", &Subset::blob>, Field<17, "leaf", &Subset::leaf>,
            Field<18, "child", &Subset::child>, Field<25, "p_s32", &Subset::p_s32, Rule::zigzag>,
            Field<27, "p_flag", &Subset::p_flag>, Field<57, "r_leaf", &Subset::r_leaf>,
            Field<71, "m_i32", &Subset::m_i32>>;
};

namespace {

TEST_CASE("a struct of standard types goes on the wire and comes back") {
  const Part cart{"cart", 2.5, {{"wheel", {}, {}, {{"a", -1}}}}, {}};
  const std::string bytes = bytes_of(cart);
  CHECK(support::to_hex(bytes) == "0a04636172741100000000000004401a0e0a05776865656c22050a01611001");
  const Part back = wirespan::decode<Part>(bytes + "\x78\x01").value();
  CHECK(back.weight == 2.5);
  CHECK(back.parts.at(0).stock.at("a") == -1);
  CHECK(wirespan::equal(back, cart, {}));

  const std::string json = wirespan::to_json(cart).value();
  CHECK(json == R"({"name":"cart","weight":2.5,"parts":[{"name":"wheel","stock":{"a":"-1"}}]})");
  CHECK(bytes_of(wirespan::from_json<Part>(json).value()) == bytes);
}

TEST_CASE("every kind of standard member holds its field, and other fields are kept") {
  const All all{.u32 = 9,
                .str = "",
                .blob = "xy",
                .leaf = {{.a = 1}},
                .child = {{.i32 = 2}},
                .p_s32 = {-1, 1},
                .p_flag = {true, false},
                .r_leaf = {{.s = "s"}},
                .m_i32 = {{1, 2}, {3, 4}}};
  Subset subset = wirespan::decode<Subset>(bytes_of(all)).value();
  CHECK(subset.i32 == 0);  // An absent field is zero, whatever its initialiser.
  CHECK(subset.str == "");
  CHECK(subset.child->i32 == 2);
  CHECK(subset.p_s32 == std::vector{-1, 1});
  CHECK(subset.m_i32.at(3) == 4);
  CHECK(wirespan::decode<All>(bytes_of(subset)).value() == all);

  const All more{.leaf = {{.b = 2}}, .child = {{.str = "c"}}, .m_i32 = {{1, 7}}};
  All merged = all;
  REQUIRE(merge(merged, more));
  REQUIRE(wirespan::merge(subset, wirespan::decode<Subset>(bytes_of(more)).value()));
  CHECK(wirespan::decode<All>(bytes_of(subset)).value() == merged);

  REQUIRE(wirespan::decode_into(subset, bytes_of(more)));
  CHECK(wirespan::decode<All>(bytes_of(subset)).value() == more);
}

}

namespace {

struct Bounds {
  std::int32_t id = 0;
  std::optional<double> high{};
};

struct Guest {
  std::string name{};
  std::vector<Guest> guests{};
  Bounds bounds{};
  bool is_verified = false;  // Not in the table.
};

}

template <>
struct wirespan::Schema<Bounds> {
  static constexpr std::string_view name = "door.Bounds";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<1, "id", &Bounds::id>, Field<2, "high", &Bounds::high>>;
};

template <>
struct wirespan::Schema<Guest> {
  static constexpr std::string_view name = "door.Guest";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<1, "name", &Guest::name>, Field<2, "guests", &Guest::guests>,
                       Field<3, "bounds", &Guest::bounds>>;
};

TEST_CASE("a struct of numbers and optionals owns its contents") {
  static_assert(wirespan::OwningMessage<Bounds>);
  CHECK(line_of(Bounds{.high = 0}) == "high: 0");
  Bounds reused{.high = 1.5};
  REQUIRE(wirespan::decode_into(reused, bytes_of(Bounds{.id = 7})));
  CHECK(reused.id == 7);
  CHECK_FALSE(reused.high.has_value());
}

TEST_CASE("decode_into gives a struct what decode does, also from its own bytes") {
  const Guest sent{.name = std::string(40, 'n'), .guests = {{.name = "new"}}};
  Guest reused{.guests = {{.name = bytes_of(sent), .bounds = {.high = 2}, .is_verified = true}},
               .is_verified = true};
  REQUIRE(wirespan::decode_into(reused, reused.guests[0].name));
  CHECK(line_of(reused) == line_of(sent));
  CHECK_FALSE(reused.is_verified);
  CHECK_FALSE(reused.guests.at(0).is_verified);
}
