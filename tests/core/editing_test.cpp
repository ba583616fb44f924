// Edits, encoding, arenas, owning, merging, comparing and reflection.
#include <map>
#include <memory_resource>
#include <sstream>
#include <unordered_set>

#include <wirespan/any.hpp>
#include <wirespan/reflection.hpp>

#include "helpers.hpp"

using wirespan::Arena;
using wirespan::Owned;

TEST_CASE("pass-through copies a field's own records, not what lies between them") {
  const auto decoded = parse_hex<p3::All>("ba0301617203736563ba030162");
  p3::All message = *decoded;
  message.str = {};
  CHECK(hex_of(message) == "ba030161ba030162");
}

TEST_CASE("a view that is assigned to another field takes that field's tag and packing") {
  const auto source = parse_hex<p3::All>("aa01020102d203020801");
  CHECK(hex_of(p3::All{.r_i32 = source->p_i32}) == "c80201c80202");
  CHECK(hex_of(p3::All::Leaf{.r = source->p_i32}) == "22020102");

  const auto with_child = parse_hex<p3::All>("9201020801");
  p3::All moved{.pick = {.o_child = with_child->child}};
  CHECK(hex_of(moved) == "9204020801");
  moved.child = moved.pick.o_child;
  moved.pick = {};
  CHECK(hex_of(moved) == "9201020801");
}

TEST_CASE("encoding refuses what a reader would") {
  const p3::All::Leaf leaves[] = {{}, {.s = "\xff"}};
  CHECK(hex_of(p3::All{.r_leaf = leaves}) == "invalid UTF-8, in r_leaf[1].s");

  const p2::Need need{.id = 1};
  CHECK(hex_of(p2::NeedBox{.one = &need}) == "missing required field hue, in one");
  CHECK(hex_of(p2::NeedBox{.one = &need}, {.partial = true}) == "0a020801");
  const auto partial = parse_hex<p2::NeedBox>("0a0208011200", {.partial = true});
  CHECK(hex_of(*partial) == "missing required field hue, in one");
  CHECK(*wirespan::missing_required(*partial) ==
        std::vector<std::string>{"one.hue", "many[0].id", "many[0].hue"});

  std::array<std::byte, 2> small{};
  CHECK(wirespan::encode(p3::All{.i32 = 300}, small).error().size_needed() == 3);
}

TEST_CASE("append_to keeps what the container held, even if the message refers to it") {
  std::string text(40, 'a');
  text.shrink_to_fit();
  const std::string expected = text + record(14, text);
  CHECK(*wirespan::append_to(text, p3::All{.str = text}) == 42);
  CHECK(text == expected);
  CHECK_FALSE(wirespan::append_to(text, p3::All{.str = "\xff"}));
  CHECK(text == expected);
}

TEST_CASE("an edit leaves copies of the struct alone") {
  Arena arena;
  p3::All original;
  original.leaf.edit(arena, [](auto& leaf) { leaf.a = 1; });
  for (int i = 0; i < 4; ++i) original.p_i32.push_back(arena, i);
  original.m_i32.edit(arena, 1, [](auto& value) { value = 10; });
  const std::string before = hex_of(original);

  p3::All copy = original;
  copy.leaf.edit(arena, [](auto& leaf) { leaf.a = 2; });
  copy.p_i32.push_back(arena, 7);
  copy.m_i32.edit(arena, 1, [](auto& value) { value = 11; });
  CHECK(hex_of(original) == before);

  original.p_i32.push_back(arena, 8);
  CHECK(to_vector(copy.p_i32) == std::vector<std::int32_t>{0, 1, 2, 3, 7});
  copy.p_i32.edit(arena, [](auto& values) { values[0] = 9; });
  CHECK(copy.p_i32.erase(arena, 1));
  CHECK_FALSE(copy.p_i32.erase(arena, 4));
  CHECK(to_vector(copy.p_i32) == std::vector<std::int32_t>{9, 2, 3, 7});
  CHECK(to_vector(original.p_i32) == std::vector<std::int32_t>{0, 1, 2, 3, 8});
}

TEST_CASE("editing a map's key leaves no trace of its old values") {
  const auto decoded = parse_hex<p3::All>("c204060a016b120161c204060a016b120162");
  p3::All message = *decoded;
  wirespan::Arena arena;
  message.m_str.edit(arena, "k", [](auto& value) {
    CHECK(value == "b");
    value = "c";
  });
  CHECK(hex_of(message) == "c204060a016b120163");
  CHECK(message.m_str.erase(arena, "k"));
  CHECK(message.m_str.empty());
}

TEST_CASE("a map keeps the keys and the text that it is given with an arena") {
  Arena arena;
  p3::All message;
  {
    std::map<std::string, std::string> source{{"a", "1"}};
    message.m_str = arena.map<wirespan::String, wirespan::String>(source);
    source["a"][0] = '9';
  }
  for (std::string key = "b"; key != "d"; ++key[0])
    message.m_str.edit(arena, key, [](auto& value) { value = "2"; });
  CHECK(hex_of(message) == "c204060a0161120131c204060a0162120132c204060a0163120132");
}

TEST_CASE("clearing a member of a oneof leaves another member alone") {
  p3::All message{.pick = {.o_i32 = 1}};
  message.pick.o_str = {};
  message.pick.o_u64 = {};
  message.pick.o_leaf = {};
  CHECK(hex_of(message) == "e80301");
  message.pick.o_i32 = {};
  CHECK(hex_of(message).empty());
}

TEST_CASE("an enum prints as its name, or else its number") {
  std::ostringstream out;
  out << p3::Hue{} << ' ' << p3::Hue{-77};
  CHECK(out.str() == "HUE_NONE -77");
}

TEST_CASE("assigning or editing a member switches its oneof") {
  Arena arena;
  p3::All message{.pick = {.o_str = "text"}};
  message.pick.o_leaf.edit(arena, [](auto& leaf) { leaf.a = 1; });
  message.pick.o_leaf.edit(arena, [](auto& leaf) { leaf.b = 2; });
  CHECK(message.pick.o_str().empty());
  CHECK(hex_of(message) == "8a040408011002");
  message.pick.o_i32 = 0;
  CHECK(message.pick.which() == p3::All::Pick::Case::o_i32);
  CHECK(hex_of(message) == "e80300");
}

TEST_CASE("an arena keeps its blocks when it is reset, and calls its handler when it is full") {
  std::array<std::byte, 4096> memory{};
  std::pmr::monotonic_buffer_resource resource(memory.data(), memory.size(),
                                               std::pmr::null_memory_resource());
  std::array<std::byte, 2048> fixed{};
  Arena arena = GENERATE(true, false) ? Arena(&resource) : Arena(fixed);
  arena.on_exhaustion([](std::size_t size) { throw std::length_error(std::to_string(size)); });
  for (int turn = 0; turn < 100; ++turn) {
    const wirespan::String text = arena.copy(std::string(1500, 'x'));
    REQUIRE(text == std::string(1500, 'x'));
    arena.reset();
#if defined(WIRESPAN_ASAN)
    REQUIRE(__asan_address_is_poisoned(text.data()) != 0);
#endif
  }
  CHECK_THROWS_WITH(arena.copy(std::string(8000, 'x')), "8000");
}

TEST_CASE("an Owned message outlives its sources, and survives moves and copies") {
  std::vector<Owned<p3::All>> kept;
  for (int i = 0; i < 20; ++i) {
    const std::vector<std::string> words{std::string(30, 'w'), std::to_string(i)};
    const auto decoded = parse_hex<p3::All>("8a01031a0161a038058a01020801");
    Arena scratch;
    p3::All source = *decoded;
    source.r_str = scratch.array(words);
    source.m_leaf = scratch.map<wirespan::String, p3::All::Leaf>({{words[1], {.s = words[0]}}});
    kept.emplace_back(source);
  }
  const Owned<p3::All> copy = kept[7];
  CHECK(copy == kept[7]);
  CHECK(copy != kept[8]);
  kept.clear();
  CHECK(*copy->r_str.nth(1) == "7");
  CHECK((*copy->m_leaf.find("7")).s == std::string(30, 'w'));
  CHECK(hex_of(copy->leaf()) == "08011a0161");
  CHECK((*copy->unknown_fields.begin()).value == 5);
}

TEST_CASE("bytes merge as their concatenation would, and a message by its set fields") {
  const std::string zero_and_switch = "0800e803058a04021002";
  const auto decoded = parse_hex<p3::All>("08018a04020801");
  p3::All from_bytes = *decoded;
  p3::All from_message = *decoded;
  Arena arena;
  const std::string bytes = from_hex(zero_and_switch);
  REQUIRE(merge(from_bytes, bytes, arena));
  CHECK(hex_of(from_bytes) == "8a04021002");
  {
    const auto source = parse_hex<p3::All>(zero_and_switch);
    REQUIRE(merge(from_message, *source, arena));
  }
  CHECK(hex_of(from_message) == "08018a040408011002");

  p2::Need need{.id = 1};
  CHECK(merge(need, "\x08\x02", arena).error().code() == ErrorCode::missing_required);
  CHECK(need.id() == 1);
  CHECK(merge(need, "\x10\x01", arena));
}

TEST_CASE("equality and the hash go by value") {
  const std::unordered_set<Owned<p3::All>> distinct{
      parse_hex<p3::All>("aa01020102a03801a83802"),
      parse_hex<p3::All>("a83802a80101a0388100a80102"),
      parse_hex<p3::All>("6500000080"),
      parse_hex<p3::All>(""),
      parse_hex<p3::All>("0800"),
      parse_hex<p3::All>("8a0100"),
      parse_hex<p3::All>("653412c07f"),
      parse_hex<p3::All>("653412c07f")};
  CHECK(distinct.size() == 5);
}

TEST_CASE("the schema is known at compile time") {
  STATIC_REQUIRE(wirespan::field_number<&p3::All::leaf> == 17);
  STATIC_REQUIRE(wirespan::field_name<&p3::All::n_max> == "n_max");
  STATIC_REQUIRE(wirespan::enum_name(p3::Hue::HUE_FAR) == "HUE_FAR");
  STATIC_REQUIRE(*wirespan::enum_from_name<p3::Hue>("HUE_BELOW") == p3::Hue::HUE_BELOW);
  const p3::All::Leaf leaf;
  std::string names;
  wirespan::for_each_field(leaf, [&](auto field, const auto&) { names += field.name; });
  CHECK(names == "absr");
}

TEST_CASE("reflection gets and sets fields by name or number") {
  const auto decoded = parse_hex<p2::All>("8a01020801");
  p2::All message = *decoded;
  wirespan::Arena arena;
  const wirespan::MessageRef ref(message);
  CHECK(std::get<std::int32_t>(*ref.get("d_i32")) == -7);
  CHECK(std::get<std::int32_t>(*std::get<wirespan::MessageView>(*ref.get(17)).get("a")) == 1);
  CHECK(ref.set("u64", 5));
  CHECK(ref.set("o_str", "x"));
  CHECK(ref.edit("leaf", arena, [&](auto& leaf) { return leaf.push_back("r", arena, 3); }));
  CHECK(ref.push_back("m_hue", arena, 1, 2));
  CHECK(hex_of(message) == "20058a010408012003fa030178d2040408011002");
  CHECK(std::get<std::int32_t>((*ref.entries("m_hue", arena))[0].value) == 2);

  CHECK(ref.set("nothing", 1).error().message() == "no such field in wirecases.p2.All");
  CHECK(ref.set("u64", -1).error().message() == "wrong type or range of value, in u64");
  CHECK_FALSE(ref.set("hue", 77));
  CHECK_FALSE(ref.push_back("m_hue", arena, 1, 77));
  CHECK_FALSE(ref.get("r_i32"));
  CHECK(ref.clear("leaf"));
  CHECK_FALSE(*ref.has("leaf"));
}

TEST_CASE("an Any is unpacked in place, and only as its own type") {
  Arena arena;
  const auto any = *wirespan::pack_any(p3::All::Leaf{.s = "text"}, arena);
  CHECK(any.type_url == "type.googleapis.com/wirecases.p3.All.Leaf");
  const auto leaf = *wirespan::unpack_any<p3::All::Leaf>(any);
  CHECK(leaf.s == "text");
  CHECK(static_cast<const void*>(leaf.s.data()) == any.value.data() + 2);
  CHECK(wirespan::unpack_any<p3::All>(any).error().message() ==
        "wrong type in an Any: expected wirecases.p3.All");
}
