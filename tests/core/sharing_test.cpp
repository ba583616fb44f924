// Parts that share memory, a name or a type with something else.
#include <ranges>
#include <wirespan/pieces.hpp>
#include <wirespan/reflection.hpp>
#include <wirespan/writer.hpp>

#include "helpers.hpp"
#include "safety/spelling.hpp"

namespace sharing {

/// Types of one name. The first two are alike, as the copies of two shared libraries are.
template <int Version>
struct Part {
  std::conditional_t<Version == 2, std::int64_t, std::int32_t> id{};
  wirespan::UnknownFields<Part> unknown_fields{};
};

template <int Version>
struct Whole {
  wirespan::Lazy<Whole> next{};
  wirespan::Lazy<Part<Version>> part{};
  wirespan::UnknownFields<Whole> unknown_fields{};
};

/// Two more types of one name, of which only the inner has a required field.
struct Inner {
  wirespan::Optional<std::int32_t> id{};
  wirespan::UnknownFields<Inner> unknown_fields{};
};

struct Outer {
  wirespan::Lazy<Inner> inner{};
  wirespan::UnknownFields<Outer> unknown_fields{};
};

/// Large enough for the wide stores with which a struct is cleared.
struct Initialised {
  std::int32_t retries = 3;
  wirespan::Optional<std::int32_t> limit = 4;
  wirespan::Lazy<Initialised> child{};
  std::array<std::int64_t, 8> not_a_field{5};
  wirespan::UnknownFields<Initialised> unknown_fields{};
};

}

template <int Version>
struct wirespan::Schema<sharing::Part<Version>> {
  static constexpr std::string_view name = "Part";
  using Fields = Table<Field<1, "id", &sharing::Part<Version>::id>>;
};

template <int Version>
struct wirespan::Schema<sharing::Whole<Version>> {
  using M = sharing::Whole<Version>;
  static constexpr std::string_view name = "Whole";
  using Fields = Table<Field<1, "next", &M::next>, Field<2, "part", &M::part>>;
};

template <>
struct wirespan::Schema<sharing::Inner> {
  static constexpr std::string_view name = "Twin";
  using Fields = Table<Field<1, "id", &sharing::Inner::id, Rule::required>>;
};

template <>
struct wirespan::Schema<sharing::Outer> {
  static constexpr std::string_view name = "Twin";
  using Fields = Table<Field<1, "inner", &sharing::Outer::inner>>;
};

template <>
struct wirespan::Schema<sharing::Initialised> {
  using M = sharing::Initialised;
  static constexpr std::string_view name = "Initialised";
  using Fields = Table<Field<1, "retries", &M::retries>, Field<2, "limit", &M::limit>,
                       Field<3, "child", &M::child>>;
};

namespace sharing {
namespace {

using safety::nested;

TEST_CASE("reflection knows a type by its structure, not by its name") {
  const Part<0> part{.id = 7};
  const Whole<0> whole{.part = &part};
  const wirespan::MessageView view(whole);
  CHECK((*view.as<Whole<1>>()).part().id == 7);
  CHECK_FALSE(view.as<Whole<2>>());
  Whole<1> alike;
  Whole<2> other;
  CHECK(wirespan::MessageRef(alike).set("next", view));
  CHECK(wirespan::MessageRef(other).set("next", view).error().code() == ErrorCode::wrong_type);
  CHECK(view.is_set("part"));
  CHECK(!view.is_set("next"));
  CHECK(!view.is_set("nothing"));
}

TEST_CASE("a required field is missed in a type that has the name of its parent") {
  const std::string wire = nested(1, "");
  const auto partial = wirespan::decode<Outer>(wire, {.partial = true}).value();
  CHECK(wirespan::encode_to<std::string>(partial).error().code() == ErrorCode::missing_required);
}

TEST_CASE("an absent field is absent whatever its member's initialiser") {
  const auto check_blank = [](const Initialised& message) {
    CHECK(message.retries == 0);
    CHECK(!message.limit.has_value());
    CHECK(message.not_a_field[0] == 5);
  };
  const Initialised root = *wirespan::decode<Initialised>("\x1a\0");
  check_blank(root);
  check_blank(root.child());
  check_blank(root.child().child());
  check_blank((*wirespan::decode<Initialised>("\x1a\0\x1a\0")).child());
  CHECK(*wirespan::peek<Initialised>("").get<&Initialised::retries>() == 0);
  CHECK(hex_of(root, {.canonical = true}) == "1a00");
}

TEST_CASE("canonical pieces never refer to scratch memory") {
  // The entry has an undeclared value, so it is written anew among the unknown fields.
  const std::string input =
      safety::repeated(3, nested(74, safety::number(1, 1) + safety::number(2, 7))) +
      nested(900, std::string(2000, 'x'));
  const auto message = wirespan::decode<p2::All>(input);
  wirespan::Arena arena;
  std::string joined;
  char stage[2];
  const auto sink = [&](wirespan::Bytes piece) {
    const bool borrowed = !std::less<const void*>()(piece.data(), input.data()) &&
                          std::less<const void*>()(piece.data(), &input.back() + 1);
    CHECK((borrowed || piece.size() <= sizeof stage));
    return joined += piece, true;
  };
  REQUIRE(wirespan::encode_to_sink(*message, stage, sink, {.canonical = true}));
  CHECK(support::to_hex(joined) == hex_of(*message, {.canonical = true}));
}

TEST_CASE("a writer refuses a range that lies in its own buffer") {
  using M = p3::All;
  alignas(8) std::array<std::byte, 256> buffer{};
  const std::array<std::int64_t, 3> values{10, 20, 30};
  const std::array<wirespan::Entry<std::int32_t, std::int32_t>, 1> entries{{{1, 2}}};
  const M input = *wirespan::decode<M>(
      *wirespan::encode(M{.blob = "12345678", .p_i64 = values, .m_i32 = entries}, buffer));
  const auto refused = [&](auto fill) {
    CHECK(wirespan::write<M>(buffer, fill).error().code() == ErrorCode::buffer_in_use);
  };
  refused([&](auto& out) { out.template add_all<&M::p_i64>(input.p_i64); });
  refused([&](auto& out) { out.template add_all<&M::r_i64>(input.p_i64); });
  refused([&](auto& out) { out.template add_all<&M::m_i32>(input.m_i32); });
  refused([&](auto& out) { out.template add_all<&M::p_i64>(*input.blob.as<std::int64_t>()); });
  refused([&](auto& out) {
    out.template add_all<&M::p_i64>(input.p_i64 | std::views::transform(std::negate{}));
  });
  refused([&](auto& out) {
    out.template add_all<&M::r_i64>(
        std::span(reinterpret_cast<const std::int64_t*>(buffer.data()), 2));
  });
}

TEST_CASE("structs that share their children are measured once each") {
  constexpr std::size_t payload = 100;
  const std::string text(payload, 'x');
  std::vector<p3::All> levels(41, p3::All{.blob = text});
  for (std::size_t i = 1; i < levels.size(); ++i)
    levels[i] = {.child = &levels[i - 1], .pick = {.o_child = &levels[i - 1]}};
  char buffer[64];
  wirespan::Arena arena;
  for (const bool canonical : {false, true}) {
    const wirespan::EncodeOptions options{.canonical = canonical};
    CHECK(wirespan::encoded_size(levels[40], options).error().code() == ErrorCode::too_large);
    CHECK(wirespan::encode(levels[40], buffer, options).error().code() == ErrorCode::too_large);
    CHECK(wirespan::encode_to_pieces(levels[40], arena, options).error().code() ==
          ErrorCode::too_large);
  }
  // Past the size from which sizes are remembered, and within the limit.
  const std::string large(1 << 20, 'x');
  levels[0].blob = large;
  std::string expected = nested(15, large);
  for (int level = 0; level < 4; ++level)
    expected = nested(18, expected).append(nested(66, expected));
  CHECK(*wirespan::encoded_size(levels[4]) == expected.size());
  CHECK((*wirespan::encode_to<std::string>(levels[4], {.canonical = true}) == expected));
}

TEST_CASE("an option of Peek::decode leaves the depth of the peek as it is") {
  const std::string bytes = safety::deep(150, 18, "", nested);
  const auto message = wirespan::peek<p3::All>(bytes, 200);
  CHECK(message.decode({.partial = true}));
  CHECK(message.decode({.max_depth = 100}).error().code() == ErrorCode::too_deep);
  CHECK(message.decode({.max_depth = 149}).error().code() == ErrorCode::too_deep);
}

TEST_CASE("large payloads of every kind come out whole, in a buffer of any size") {
  const std::string text(700, 't');
  const std::vector<double> numbers(90, 0.5);
  const std::string wire = nested(18, nested(14, text));
  const p3::All leaf{.str = text, .p_dbl = numbers};
  p3::All middle{.str = "short", .child = &leaf};
  const p3::All children[] = {middle, wirespan::decode<p3::All>(wire).value(), leaf};
  middle.r_child = children;
  const p3::All whole{.str = text, .child = &middle, .r_child = children};
  const auto expected = wirespan::encode_to<std::string>(whole, {.canonical = true}).value();
  for (const std::size_t spare : {0U, 1U, 23U, 699U, 5000U, 20000U}) {
    std::string buffer(expected.size() + spare, '\0');
    CHECK(wirespan::Bytes(wirespan::encode(whole, buffer).value()) == wirespan::Bytes(expected));
  }
}

TEST_CASE("no address of a large payload stays in the buffer, whether it fits or not") {
  const std::string text(700, 't');
  const p3::All leaf{.str = text};
  const p3::All children[] = {leaf, leaf};
  const p3::All whole{.r_child = children};
  const auto address = std::bit_cast<std::array<char, sizeof(void*)>>(text.data());
  for (const std::size_t size : {1000U, 5000U}) {
    std::string buffer(size, '\0');
    CHECK(wirespan::encode(whole, buffer).has_value() == (size == 5000));
    CHECK(buffer.find(address.data(), 0, address.size()) == std::string::npos);
  }
}

}
}
