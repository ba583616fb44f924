// What errors keep and what they show, and what must not pass in silence.
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/unknown_field_set.h>

#include <sstream>
#include <wirespan/json.hpp>
#include <wirespan/schema_pool.hpp>
#include <wirespan/struct.hpp>

#include "helpers.hpp"
#include "support/heap.hpp"

namespace formats {
namespace {

using wirespan::Error;
using wirespan::ErrorCode;
using wirespan::detail::ErrorDetails;

static_assert(sizeof(wirespan::Result<std::size_t>) <= 176);
static_assert(std::is_trivially_copyable_v<wirespan::Result<void>>);
static_assert(std::is_constructible_v<bool, wirespan::Result<int>>);
static_assert(!std::is_constructible_v<bool, wirespan::Result<bool>>);
static_assert(!std::is_constructible_v<bool, const wirespan::Maybe<bool>&>);

TEST_CASE("an error keeps every constant name, however long, and the largest numbers") {
  const std::string name = repeat("Long_9", 50);
  ErrorDetails details{.offset = 1ULL << 40};
  std::string path;
  for (std::uint32_t i = 0; i < ErrorDetails::kept_steps; ++i) {
    details.append({name.c_str(), 10'000'000 + i});
    path += (i == 0 ? "" : ".") + name + "[" + std::to_string(10'000'000 + i) + "]";
    details.add_missing(name.c_str());
  }
  CHECK(Error(ErrorCode::missing_required, details).message() ==
        "missing required fields " + repeat(name + ", ", 5) + name +
            " and 2 more at byte 1099511627776, in " + path);
  const Error extreme(ErrorCode::too_large, {.offset = ~1ULL, .size_needed = SIZE_MAX});
  CHECK(extreme.offset() == ~1ULL);
  CHECK(extreme.size_needed() == SIZE_MAX);
}

TEST_CASE("an error copies fleeting names with no allocation, and cuts only what does not fit") {
  const auto path_through = [](std::string name) {
    ErrorDetails details{.offset = 100'000, .subject = "string"};
    for (std::uint32_t i = 0; i < ErrorDetails::kept_steps; ++i)
      details.append({name.c_str(), 3, true});
    const std::size_t before = support::heap.allocations;
    const Error error = Error(ErrorCode::truncated, details).shifted(5);
    CHECK(support::heap.allocations == before);
    CHECK(error.offset() == 100'005);
    name.assign(name.size(), '?');
    return error.path() + '.';
  };
  for (const std::string name : {"instrumentation_scope", "x.Y9_é"})
    CHECK(path_through(name) == repeat(name + "[3].", 8));
  CHECK(path_through(repeat("a", 999)) == repeat(repeat("a", 21) + "~[3].", 8));

  std::string type = "pkg.Outer.Inner";
  const Error error(ErrorCode::no_such_field,
                    {.subject = "in", .type_name = {type.data(), 9}, .fleeting = true});
  type.assign(type.size(), '?');
  CHECK(error.shifted(1).message() == "no such field in pkg.Outer at byte 1");
}

TEST_CASE("control characters are escaped in every error that quotes its input") {
  const std::string hostile = "\x1b[\xc2\x9b\x7f\xc2\xa0é";
  const std::string shown = "\\033[\\302\\233\\177\xc2\xa0é";
  const std::string in_json = R"(\u001b[\u009b\u007f\u00a0é)";
  const std::string url = hostile + "/x";
  const known::Struct empty;
  google::protobuf::FileDescriptorSet set;
  set.add_file()->set_name("a.proto");
  set.mutable_file(0)->add_dependency(hostile);
  std::ostringstream streamed;
  streamed << wirespan::value_at<int>(empty, hostile).error();
  for (const std::string& message :
       {outcome(wirespan::from_json<Kinds>("{\"" + in_json + "\": 1}")),
        outcome(wirespan::from_json<Kinds>(R"({"span": ")" + in_json + "\"}")),
        outcome(wirespan::from_json<Kinds>("{}", {.hex_fields = hostile})),
        wirespan::to_json(known::Any{.type_url = url}).error().message(),
        wirespan::SchemaPool::load(set.SerializeAsString()).error().message(), streamed.str()})
    CHECK_THAT(message, Catch::Contains(shown));
  CHECK_THAT(outcome(wirespan::from_text<Kinds>("renamed: \xc2\x9b")),
             Catch::Contains("\\302\\233"));
  CHECK(wirespan::detail::printable("\n\xc0\x80\xed\xa0\x80\\\xe2\x82") ==
        R"(\n\300\200\355\240\200\\342\202)");
}

TEST_CASE("text that keeps UTF-8 escapes its control characters, wherever they stand") {
  for (const std::size_t before : {0U, 7U, 8U, 1022U, 1023U, 1024U}) {
    const std::string start = repeat("a", before);
    const std::string text = start + "\xc2\x80\xc2\x9f\xc2\xa0 and more";
    const std::string printed = wirespan::to_text(p3::All{.str = text}, {.keep_utf8 = true});
    CHECK(printed == "str: \"" + start + "\\302\\200\\302\\237\xc2\xa0 and more\"\n");
    const auto parsed = wirespan::from_text<p3::All>(printed).value();
    CHECK(parsed->str == text);
  }
}

TEST_CASE("an Any is expanded by a type of a pool") {
  google::protobuf::FileDescriptorSet set;
  set.add_file()->add_message_type()->set_name("Loaded");
  set.mutable_file(0)->set_name("loaded.proto");
  const auto pool = wirespan::SchemaPool::load(set.SerializeAsString()).value();
  CHECK(wirespan::to_text(known::Any{.type_url = "t.co/Loaded"},
                          {.one_line = true, .types = pool}) == "[t.co/Loaded] { }");
}

TEST_CASE("JSON refuses an item of a MessageSet that is not listed") {
  const auto message = wirespan::from_text<Kinds>("set { [kinds.Item] { id: 1 } }", listed).value();
  CHECK(wirespan::to_json(message).error().message() ==
        "the extension 9 of kinds.Set is not in .extensions: list it, or set "
        ".drop_unlisted_extensions, in set");
  CHECK(wirespan::to_json(message, {.drop_unlisted_extensions = true}).value() == R"({"set":{}})");
  CHECK(wirespan::to_json(message, {.extensions = extensions}).value() ==
        R"({"set":{"[kinds.Item.item]":{"id":1}}})");
}

TEST_CASE("JSON drops an unknown field, but refuses one in an extension range") {
  google::protobuf::FileDescriptorSet set;
  set.add_file()->set_name("loaded.proto");
  google::protobuf::DescriptorProto& declared = *set.mutable_file(0)->add_message_type();
  declared.set_name("Loaded");
  for (const auto& [start, end] : {std::pair{300, 1 << 29}, {100, 200}, {250, 251}}) {
    auto& range = *declared.add_extension_range();
    range.set_start(start);
    range.set_end(end);
  }
  const auto pool = wirespan::SchemaPool::load(set.SerializeAsString()).value();

  for (const auto& [number, is_extension] : {std::pair{99, false},
                                             {100, true},
                                             {199, true},
                                             {200, false},
                                             {249, false},
                                             {250, true},
                                             {251, false},
                                             {300, true},
                                             {(1 << 29) - 1, true}}) {
    INFO(number);
    google::protobuf::UnknownFieldSet fields;
    fields.AddVarint(50, 1);
    fields.AddVarint(number, 1);
    std::string bytes;
    REQUIRE(fields.SerializeToString(&bytes));
    const ErrorCode expected = is_extension ? ErrorCode::no_such_field : ErrorCode::ok;
    const auto compiled = wirespan::decode<Kinds>(bytes).value();
    CHECK(wirespan::to_json(compiled).error().code() == expected);
    CHECK(wirespan::to_json(compiled, {.drop_unlisted_extensions = true}).value() == "{}");
    const known::Any any{.type_url = "t.co/Loaded", .value = bytes};
    const auto packed = wirespan::to_json(Kinds{.any = &any}, {.types = pool});
    CHECK(packed.error().code() == expected);
    CHECK(packed.error().path() == (is_extension ? "any" : ""));
  }
}

TEST_CASE("an empty path of a FieldMask does not vanish in JSON") {
  for (const std::string paths : {"''", "['', 'a']", "['a', '']", "['', '']"}) {
    const auto message = wirespan::from_text<Kinds>("mask { paths: " + paths + " }").value();
    CHECK(wirespan::to_json(message).error().message() ==
          "a FieldMask with an empty path, in mask");
  }
  for (const std::string paths : {",", "a,", ",a", "a,,b"}) {
    CHECK_THAT(outcome(wirespan::from_json<Kinds>(R"({"mask":")" + paths + "\"}")),
               Catch::StartsWith("a FieldMask with an empty path"));
  }
  CHECK(outcome(wirespan::from_json<Kinds>(R"({"mask":""})")) == "mask { }");
}

TEST_CASE("an integer that a Value may have rounded is not read as an integer") {
  const auto read = [](std::string_view json) {
    const auto value = wirespan::from_json<known::Value>(json).value();
    return std::pair(wirespan::value_at<std::int64_t>(value),
                     wirespan::value_at<std::uint64_t>(value));
  };
  CHECK(read("-9007199254740991").first.value() == -9007199254740991);
  CHECK(read("9007199254740991").second.value() == 9007199254740991);
  for (const char* const json :
       {"9007199254740993", "-9007199254740993", "-9223372036854775809", "12345678901234567891"}) {
    CHECK(read(json).first.error().code() == ErrorCode::wrong_type);
    CHECK(read(json).second.error().code() == ErrorCode::wrong_type);
  }
}

TEST_CASE("hex fields that are resolved cost no search of the schema") {
  const auto allocations = [](wirespan::HexFields fields) {
    const std::size_t before = support::heap.allocations;
    const auto json = wirespan::to_json(p3::All{.blob = "a"}, {.hex_fields = fields});
    const std::size_t count = support::heap.allocations - before;
    CHECK(json.value() == (fields.empty() ? R"({"blob":"YQ=="})" : R"({"blob":"61"})"));
    return count;
  };
  const wirespan::MessageDescriptor& type = wirespan::descriptor<p3::All>();
  const wirespan::HexFields resolved = wirespan::resolve_hex_fields(type, "blob").value();
  CHECK(allocations("blob") > allocations({}));
  CHECK(allocations(resolved) == allocations({}));
  CHECK(wirespan::resolve_hex_fields(type, "str").error().code() == ErrorCode::no_such_field);
  CHECK_FALSE(wirespan::to_json(known::Duration{}, {.hex_fields = resolved}));
}

TEST_CASE("whichever allocation fails, the formats throw bad_alloc or give the right result") {
  const std::string json =
      R"({"any":{"@type":"t.co/wirecases.p3.All","blob":"00ff","mI32":{"1":2}},"mask":"a.bC",)"
      R"("value":{"a":[1,"some text that is long"]},"times":["1972-01-01T10:00:20Z"]})";
  const auto round_trip = [&] {
    wirespan::ParseOptions options = listed;
    options.hex_fields = "wirecases.p3.All.blob";
    options.lenient = true;
    const auto first = wirespan::from_json<Kinds>(json, options).value();
    const auto second = wirespan::from_text<Kinds>(wirespan::to_text(first), listed).value();
    return wirespan::to_json(second, {.types = types, .hex_fields = options.hex_fields}).value();
  };
  const std::size_t before = support::heap.allocations;
  const std::string expected = round_trip();
  const std::size_t count = support::heap.allocations - before;
  std::size_t thrown = 0;
  for (std::size_t which = 0; which < count; ++which) {
    std::string result = expected;
    support::heap.failing_allocation = support::heap.allocations + which;
    try {
      result = round_trip();
    } catch (const std::bad_alloc&) {
      ++thrown;
    }
    support::heap.failing_allocation = SIZE_MAX;
    CHECK(result == expected);
  }
  CHECK(thrown > 20);
}

}
}
