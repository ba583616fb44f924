// Schemas that have broken other generators.
#include <cmath>
#include <cstdint>
#include <limits>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>
#include <wirespan/text.hpp>

#include "round_trip.hpp"

// As a build or a system header would define them.
// NOLINTBEGIN(readability-identifier-naming)
#undef linux
#define linux 1
#define DEBUG 1
#define ERROR 0
#define major(device) 0
#define min(a, b) 0
// NOLINTEND(readability-identifier-naming)

#include "legacy.wirespan.mutable.hpp"
#include "names.wirespan.mutable.hpp"
#include "shapes.wirespan.mutable.hpp"

#undef min

namespace {

using namespace std::string_view_literals;
namespace names = hostile::namespace_::linux_::wire;
namespace shapes = hostile::shapes::wire;
namespace legacy = hostile::legacy::wire;

TEST_CASE("keywords and macros are escaped, and other names are left alone") {
  const names::Words words{.class_ = 1,
                           .errno_ = 2,
                           .stdin_ = "x",
                           .linux_ = 4,
                           .major = 5,
                           .min = 0,
                           .default_ = names::enum_::DEBUG_,
                           .unknown_fields_ = 8,
                           .Words_ = 9,
                           .M = 10,
                           .Fields = 11,
                           .pb_Reserved = 14,
                           .old = 15,
                           .Aliased = names::Aliased::ALSO_SECOND};
  check_both_forms(words,
                   "\x08\x01\x10\x02\x1a\x01x\x20\x04\x28\x05\x30\x00\x38\x02\x40\x08\x48\x09"
                   "\x50\x0a\x58\x0b\x70\x0e\x78\x0f\x80\x01\x01"sv);
  STATIC_REQUIRE(static_cast<int>(names::enum_::NULL_) == 0);
  STATIC_REQUIRE(static_cast<int>(names::enum_::UPPER_CASE) == 5);
  STATIC_REQUIRE(static_cast<int>(names::enum_::pb__LINE__) == 6);
  check_both_forms(legacy::Twins{.class__ = 1, .class_ = 2}, "\x08\x01\x10\x02");
}

TEST_CASE("tables keep the schema's spelling") {
  std::vector<std::string_view> fields;
  const legacy::Twins twins;
  wirespan::for_each_field(twins, [&](auto field, const auto&) { fields.push_back(field.name); });
  CHECK(fields == std::vector{"class"sv, "class_"sv});
  CHECK(wirespan::Schema<names::errno_>::name == "hostile.namespace.linux.errno");
  CHECK(wirespan::Schema<names::enum_>::values[1].name == "ERROR");
  CHECK(wirespan::Schema<names::Aliased>::values[2].name == "ALSO_SECOND");
  CHECK(wirespan::Schema<names::Words>::reserved_names[0] == "gone");
}

TEST_CASE("types that would hide others are told apart") {
  const names::std_ outer{.int32_t = 1};
  const names::wirespan_::std_ inner;
  check_both_forms(names::wirespan_{.outer = &outer, .inner = &inner, .wirespan = "w"},
                   "\x0a\x02\x08\x01\x12\x00\x1a\x01w"sv);

  const names::A_B flat{.outer = "x"};
  const names::A::B nested{.inner = 1, .beside = &flat};
  const names::A::A_ twin;
  check_both_forms(names::A{.nested = &nested, .flat = &flat, .twin = &twin},
                   "\x0a\x07\x08\x01\x12\x03\x0a\x01x\x12\x03\x0a\x01x\x1a\x00"sv);
}

TEST_CASE("a oneof's own names give way to the schema's, and the other way round") {
  const names::Kind kind{.id = 3};
  const names::Choice choice{
      .value = {.none_ = true}, .kind = {.other = &kind}, .union_ = {.Union = 8}, ._1 = {.one = 9}};
  check_both_forms(choice, "\x18\x01\x32\x02\x08\x03\x40\x08\x48\x09");
  CHECK(choice.value.which() == names::Choice::Value_::Case::none_);
  CHECK(choice.kind.which() == names::Choice::Kind::Case::other);
  CHECK(choice.union_.which() == names::Choice::Union_::Case::Union);
  CHECK(choice._1.which() == names::Choice::Oneof1::Case::one);
  check_both_forms(names::Choice{.value = {.which_ = 1}}, "\x08\x01");
  check_both_forms(names::Choice{.value = {.Case_ = "c"}}, "\x12\x01\x63");

  const names::Court::Case heard;
  const names::Court lower{.matter = {.heard = &heard}};
  check_both_forms(names::Court{.matter = {.Court = &lower}}, "\x12\x02\x0a\x00"sv);
}

TEST_CASE("nested types can be used in any order") {
  const std::vector<shapes::Info> components{{.encoding = {.name = "n"}}};
  const shapes::Info::Composite composite{.components = components,
                                          .side = shapes::Later::Part::Side::RIGHT};
  const shapes::Later::Part part{.level = shapes::Info::Level::HIGH};
  check_both_forms(shapes::Info{.encoding = {.composite = &composite}, .part = &part},
                   "\x12\x07\x0a\x03\x0a\x01n\x10\x01\x1a\x02\x10\x01");
  check_both_forms(shapes::Empty{}, "");
}

TEST_CASE("printing is found by argument-dependent lookup, for nested types too") {
  std::ostringstream stream;
  stream << names::Kind{.id = 1} << ", " << names::A::B{.inner = 2};
  CHECK(stream.str() == "id: 1, inner: 2");

  struct Sink {
    std::string text;
    void Append(std::string_view more) { text += more; }  // NOLINT(readability-identifier-naming)
  } sink;
  AbslStringify(sink, names::Kind{.id = 1});
  AbslStringify(sink, names::A::B{.inner = 2});
  CHECK(sink.text == "id: 1inner: 2");
}

TEST_CASE("a message can hold itself through a map") {
  wirespan::Arena arena;
  shapes::Attribute attribute;
  attribute.value.list.edit(arena, [&](auto& list) {
    list.by_name.edit(arena, "k", [](auto& named) { named.value.number = -1; });
  });
  check_both_forms(attribute, "\x0a\x09\x0a\x07\x0a\x01k\x12\x02\x10\x01");
}

TEST_CASE("types come through public imports, without a package, and from the shipped headers") {
  wirespan::Arena arena;
  const wire::Bare bare{.id = 1};
  const google::protobuf::wire::Timestamp time{.seconds = 2};
  shapes::Imports imports{.bare = &bare, .time = &time};
  imports.modes.edit(arena, -1, [](auto& mode) { mode = wire::Bare::Mode::ON; });
  check_both_forms(imports, "\x0a\x05\x0d\x01\0\0\0\x12\x04\x08\x01\x10\x01\x1a\x02\x08\x02"sv);
}

TEST_CASE("defaults are exact") {
  const legacy::Defaults defaults;
  CHECK(defaults.infinite() == std::numeric_limits<double>::infinity());
  CHECK(defaults.below_all() == -std::numeric_limits<float>::infinity());
  CHECK(std::isnan(defaults.not_a_number()));
  CHECK(defaults.minus_zero() == 0);
  CHECK(std::signbit(defaults.minus_zero()));
  CHECK(defaults.tenth() == 0.1F);
  CHECK(defaults.whole() == 3);
  CHECK(defaults.tiny() == std::numeric_limits<double>::denorm_min());
  CHECK(defaults.lowest64() == std::numeric_limits<std::int64_t>::min());
  CHECK(defaults.lowest32() == std::numeric_limits<std::int32_t>::min());
  CHECK(defaults.highest64() == std::numeric_limits<std::uint64_t>::max());
  CHECK(std::string_view(defaults.binary()) == "\0001\377\"\\"sv);
  CHECK(std::string_view(defaults.text()) == "?\?/ */ \\n \303\251\n");
  CHECK(defaults.first() == legacy::Rank::FIVE);
  CHECK(defaults.keyword() == legacy::Rank::delete_);
  CHECK(defaults.zero() == legacy::Rank::ZERO);
  CHECK(defaults.pick.picked_rank() == legacy::Rank::FIVE);
  CHECK(std::string_view(defaults.pick.picked_text()) == "seven");
  check_both_forms(defaults, "");

  const wirespan::Mutable<legacy::Defaults> owned;
  CHECK(owned.binary() == "\0001\377\"\\"sv);
  CHECK(owned.lowest64() == defaults.lowest64());
  CHECK(owned.pick.picked_rank() == legacy::Rank::FIVE);
  CHECK(owned.pick.picked_text() == "seven");
}

TEST_CASE("proto2 has groups, required fields, closed enums and unchecked strings") {
  const legacy::Host::Part part{.id = 1};
  check_both_forms(legacy::Host{.part = &part}, "\x0b\x10\x01\x0c");
  CHECK_FALSE(wirespan::decode<legacy::Host>("\x0b\x0c"sv));
  const auto odd = wirespan::decode<legacy::Defaults>("\x62\x01\xff\x68\x07"sv);
  REQUIRE(odd);
  CHECK(odd->text.has_value());
  CHECK_FALSE(odd->first.has_value());
}

TEST_CASE("extensions are declared in their scope, with their types and rules") {
  // Each input is sound as an unknown field, and damaged for the extension that it names.
  const wirespan::DecodeOptions known{
      .extensions = wirespan::extensions<legacy::Guest::guest, legacy::Guest::mood, legacy::new_,
                                         legacy::Guest::item>};
  for (const auto damaged : {"\xa2\x06\x01\x08"sv, "\xb2\x06\x01\x80"sv}) {
    CHECK(wirespan::decode<legacy::Host>(damaged));
    CHECK_FALSE(wirespan::decode<legacy::Host>(damaged, known));
  }
  const auto item = "\x0b\x10\xff\xff\xff\xff\x01\x1a\x01\x08\x0c"sv;
  CHECK_FALSE(wirespan::decode<legacy::Set>(item, known));
  STATIC_REQUIRE(wirespan::Schema<legacy::Set>::message_set);
}

}  // namespace
