// The small calls and operators of results and members.
#include <map>
#include <sstream>
#include <wirespan/text.hpp>

#include "helpers.hpp"

namespace {

std::string streamed(const auto& object) { return (std::ostringstream() << object).str(); }

TEST_CASE("value gives what a Result holds, from a temporary by value") {
  const std::string bytes = from_hex("0805");
  CHECK(wirespan::decode<p3::All>(bytes).value().i32 == 5);
  STATIC_REQUIRE(std::is_same_v<decltype(wirespan::decode<p3::All>(bytes).value()), p3::All>);
  auto named = wirespan::decode<p3::All>(bytes);
  named.value().i32 = 6;
  CHECK(named->i32 == 6);
}

TEST_CASE("errors, members and an Owned are streamed") {
  const auto m = parse_hex<p2::All>("08057202220ac80201c80202ca03020801");
  const std::string cut = from_hex("0a");
  const wirespan::Error error = wirespan::decode<p2::All>(cut).error();
  CHECK(streamed(error) == error.message());
  CHECK(streamed(m) == streamed(*m));
  CHECK(streamed(m->i32) == "5");
  CHECK(streamed(m->i64) == "absent");
  CHECK(streamed(m->str) == R"("\"\012")");
  CHECK(streamed(m->r_i32) == "[1, 2]");
  CHECK(streamed(m->r_leaf) == "[{a: 1}]");
  CHECK(Catch::Detail::stringify(m->r_i32) == "[1, 2]");

  std::ostringstream for_google_test;
  PrintTo(m->str(), &for_google_test);
  CHECK(for_google_test.str() == streamed(m->str));
}

TEST_CASE("an Owned is printed and encoded as its struct") {
  const auto m = parse_hex<p3::All>("0805");
  std::array<char, 2> buffer{};
  CHECK(wirespan::to_text(m) == "i32: 5\n");
  CHECK(wirespan::encode_to<std::string>(m).value() == "\x08\x05");
  CHECK(wirespan::encode(m, buffer, {.canonical = true}).value().size() == 2);
  CHECK(wirespan::encoded_size(m).value() == 2);
}

TEST_CASE("members with presence have value_or, and members compare with their like") {
  const auto m = parse_hex<p2::All>("0805aa01020102c80201c80202e80305");
  CHECK(m->i32.value_or(1) == 5);
  CHECK(m->d_i32.value_or(1) == 1);
  CHECK(m->pick.o_u64.value_or(2) == 2);
  CHECK(m->i32 == m->pick.o_i32);
  CHECK(m->i32 != m->d_i32);
  CHECK(m->s32 == m->d_i32);
  CHECK(m->s32 != wirespan::Optional<std::int32_t>(0));
  CHECK(m->p_i32 == m->r_i32);
  CHECK(m->p_i32 != m->r_s32);
}

TEST_CASE("a repeated field is cleared, reserved, inserted into and popped") {
  const auto original = parse_hex<p2::All>("c80201c80203");
  wirespan::Arena arena;
  p2::All m = *original;
  m.r_i32.insert(arena, 1, 2);
  m.r_i32.insert(arena, 9, 4);
  const p2::All copy = m;
  CHECK(m.r_i32.pop_back(arena));
  m.r_i32.push_back(arena, 5);
  CHECK(to_vector(m.r_i32) == std::vector{1, 2, 3, 5});
  CHECK(to_vector(copy.r_i32) == std::vector{1, 2, 3, 4});
  CHECK(to_vector(original->r_i32) == std::vector{1, 3});

  m.r_i32.clear();
  CHECK_FALSE(m.r_i32.pop_back(arena));
  m.r_i32.reserve(arena, 100);
  const std::int32_t* const first = m.r_i32.index(arena).data();
  for (int i = 0; i < 100; ++i) m.r_i32.push_back(arena, i);
  CHECK(m.r_i32.index(arena).data() == first);
}

TEST_CASE("a map has contains and edit_all, and its entries become pairs") {
  const auto decoded = parse_hex<p2::All>("ba040408011002ba040408031004ba040408011005");
  p2::All m = *decoded;
  wirespan::Arena arena;
  CHECK(m.m_i32.contains(3));
  CHECK_FALSE(m.m_i32.contains(2));
  m.m_i32.edit_all(arena, [](auto& entries) {
    for (auto& entry : entries) entry.value *= 10;
  });
  using Pairs = std::map<std::int64_t, std::int32_t>;
  CHECK(Pairs(m.m_i32.begin(), m.m_i32.end()) == Pairs{{1, 50}, {3, 40}});
  STATIC_REQUIRE(!std::is_convertible_v<wirespan::Entry<std::int64_t, bool>, std::pair<int, bool>>);
}

TEST_CASE("encode says that it does not resize a string") {
  std::string empty;
  CHECK_THAT(wirespan::encode(p3::All{.i32 = 1}, empty).error().message(),
             Catch::Contains("encode does not resize its buffer: use encode_to or append_to"));
}

}

namespace user {

struct Own {};
inline Own operator<<(std::ostream& /*stream*/, const wirespan::Error& /*error*/) { return {}; }
inline Own operator==(const wirespan::Optional<float>& /*a*/,
                      const wirespan::Optional<float>& /*b*/) {
  return {};
}
static_assert(std::is_same_v<decltype(std::declval<std::ostream&>() << wirespan::Error()), Own>);
static_assert(std::is_same_v<decltype(p2::All{}.flt == p2::All{}.flt), Own>);

}
