// What ordinary code does to the members of a lazy struct: edits within edits, text that is given
// with an arena, oneofs, and the habits of other libraries.
#include <optional>

#include <wirespan/reflection.hpp>
#include <wirespan/tensorflow/core/framework/attr_value.wirespan.hpp>

#include "helpers.hpp"

using wirespan::Arena;
using wirespan::String;

TEST_CASE("an edit of a message that is open reaches the same object") {
  Arena arena;
  p3::All m;
  m.leaf.edit(arena, [&](auto& leaf) {
    m.leaf.edit(arena, [](auto& again) { again.b = 2; });
    const auto by_name = [](auto& again) { return again.set("s", "x"); };
    CHECK(wirespan::MessageRef(m).edit("leaf", arena, by_name));
    p3::All copy = m;
    copy.leaf.edit(arena, [](auto& other) { other.b = 9; });
    leaf.a = 1;
  });
  CHECK(hex_of(m.leaf()) == "080110021a0178");

  m.pick.o_leaf.edit(arena, [&](auto&& leaf) {
    m.pick.o_leaf.edit(arena, [](p3::All::Leaf& again) { again.b = 2; });
    leaf.a = 1;
  });
  CHECK(hex_of(m.pick.o_leaf()) == "08011002");
}

TEST_CASE("an edit that throws is closed") {
  Arena arena;
  p3::All m;
  CHECK_THROWS(m.leaf.edit(arena, [](auto&) { throw std::range_error("stop"); }));
  const p3::All copy = m;
  m.leaf.edit(arena, [](auto& leaf) { leaf.a = 1; });
  CHECK(copy.leaf().a == 0);
}

TEST_CASE("edits of a list that is open copy nothing, and its span follows it") {
  const std::vector<std::int32_t> zeros(1000);
  std::vector<std::byte> memory(16000);
  Arena arena(memory);
  arena.on_exhaustion([](std::size_t) { throw std::bad_alloc(); });
  p3::All m{.p_i32 = zeros};
  m.p_i32.edit(arena, [&](auto& values) {
    for (std::size_t i = 0; i < zeros.size(); ++i)
      m.p_i32.edit(arena, [i](auto again) { again[i] = 1; });
    m.p_i32.push_back(arena, 1);
    m.p_i32.push_back(arena, 1);
    for (std::int32_t& value : values) ++value;
  });
  CHECK(to_vector(m.p_i32) == std::vector<std::int32_t>(1002, 2));
  CHECK(zeros[0] == 0);
}

TEST_CASE("a map's value stays open while other keys come and go") {
  Arena arena;
  p3::All m;
  m.m_i32.edit(arena, 0, [&](auto& first) {
    for (int key = 1; key < 100; ++key) m.m_i32.edit(arena, key, [](auto& value) { value = 1; });
    m.m_i32.edit(arena, 0, [](auto& again) { again += 10; });
    m.m_i32.erase(arena, 5);
    first += 1;
  });
  CHECK(m.m_i32.size() == 99);
  CHECK(*m.m_i32.find(0) == 11);

  m.m_i32.edit(arena, 7, [&](auto& erased) {
    m.m_i32.erase(arena, 7);
    m.m_i32.edit(arena, 7, [](auto& fresh) { fresh += 3; });
    erased = 9;
  });
  CHECK(*m.m_i32.find(7) == 3);

  m.m_i32.edit_all(arena, [&](auto& entries) {
    m.m_i32.edit(arena, 1, [](auto& value) { value = 20; });
    entries[1].value += 2;
  });
  CHECK(*m.m_i32.find(1) == 22);
}

TEST_CASE("a call that takes an arena copies its text") {
  Arena arena;
  p3::All m;
  const wirespan::MessageRef ref(m);
  std::string text = "a";
  m.r_str.push_back(arena, text);
  m.r_str.push_back(arena, text + "b");
  m.r_str.insert(arena, 0, text);
  m.r_blob.push_back(arena, text);
  m.r_blob.insert(arena, 0, std::vector<std::uint8_t>{'c'});
  m.r_blob.push_back(arena, "d\0e");
  m.m_str.push_back(arena, {text, text});
  CHECK(ref.push_back("r_str", arena, String(text)));
  CHECK(ref.push_back("m_flag", arena, true, String(text)));
  CHECK(ref.set("str", arena, String(text)));
  const auto array = arena.array<String>({text});
  const auto entries = arena.map<String, String>({{text, text}});
  text[0] = '!';

  CHECK(to_vector(m.r_str) == std::vector<String>{"a", "a", "ab", "a"});
  CHECK(to_vector(m.r_blob) == std::vector<wirespan::Bytes>{"c", "a", "d\0e"});
  CHECK(m.m_str.find("a").value_or("none") == "a");
  CHECK(m.m_flag.find(true).value_or("none") == "a");
  CHECK(m.str == "a");
  CHECK(array[0] == "a");
  CHECK(entries[0].key == "a");
  CHECK(entries[0].value == "a");
}

TEST_CASE("a member of a oneof takes only the value that is spelled") {
  const auto other = [] { return p3::All{.pick = {.o_i32 = 1}}; };
  p3::All m{.pick = {.o_str = "text"}};
  m.pick.o_str = other().pick.o_str;
  CHECK(m.pick.which() == p3::All::Pick::Case::none);

  m.pick.o_u64 = 5;
  m.pick.o_leaf = other().leaf;
  CHECK(m.pick.o_u64() == 5);
  m.pick.o_i32 = other().pick.o_i32;
  CHECK(hex_of(m) == "e80301");
}

TEST_CASE("a literal keeps its NULs in every member that holds bytes") {
  p2::All m{.blob = "a\0"};
  CHECK(m.blob().size() == 2);
  m.blob = "a\0b";
  CHECK(m.blob == "a\0b");  // NOLINT(bugprone-string-literal-with-embedded-nul): it is kept.
  CHECK(m.blob != "a");
  tensorflow::wire::AttrValue attr{.value = {.s = "a\0"}};
  CHECK(attr.value.s().size() == 2);
  attr.value.s = "a\0b";
  CHECK(hex_of(attr) == "1203610062");
}

TEST_CASE("a field with presence compares and computes as what it reads as") {
  p2::All m{.u32 = 5, .str = "b", .hue = p2::Hue::HUE_RED};
  CHECK(m.u32 == 5);
  CHECK(6 > m.u32);
  CHECK(m.u32 > -1);
  CHECK(m.u32 != 5.5);
  CHECK(m.str == std::string("b"));
  CHECK(m.str < "c");
  CHECK(m.hue == p2::Hue::HUE_RED);
  CHECK(m.d_i32 == -7);
  CHECK(m.d_str == "seven");

  m.d_i32 += 10;
  CHECK(m.d_i32.value_or(0) == 3);
  m.u32 <<= 2;
  m.u32 %= 7;
  CHECK(m.u32++ == 6);
  CHECK(--m.u32 == 6);
  m.flt -= 1;
  CHECK(m.flt() == -1.0F);
  m.pick.o_u64 = 9;
  m.pick.o_i32 += 2;
  CHECK(m.pick.o_i32 == 2);
  CHECK_FALSE(m.pick.o_u64.has_value());
}

TEST_CASE("a field with presence converts from and to std::optional") {
  const std::optional<std::string> name = "name";
  const std::optional<int> none;
  p2::All m{.i64 = std::optional(5), .flag = std::optional(false), .str = name};
  m.d_i32 = none;
  m.pick.o_str = name;
  m.pick.o_i32 = none;
  CHECK(hex_of(m) == "1005380072046e616d65fa03046e616d65");

  std::optional<std::int64_t> number = m.i64;
  CHECK(number.value_or(0) == 5);
  number = m.d_i32;
  CHECK_FALSE(number.has_value());
  const std::optional<bool> flag = m.flag;
  CHECK_FALSE(flag.value_or(true));
  const std::optional<std::string> text = m.pick.o_str;
  CHECK(text.value_or("") == "name");

  m.pick.o_str = std::nullopt;
  CHECK((m.pick.o_str == std::nullopt));
}
