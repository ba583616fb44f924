// The options that change how text and JSON spell a value.
#include <cases3.pb.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include <wirespan/json.hpp>

#include "helpers.hpp"

namespace formats {
namespace {

TEST_CASE("UTF-8 and short lists are printed as libprotobuf prints them") {
  const std::string text =
      R"(str: "é\n\"世" blob: "é" p_i32: [1, 2] p_hue: [HUE_RED] r_str: ["a", "b"]
                              r_leaf { r: [3] } m_str { key: "ü" value: "\177" })";
  wirecases::p3::All theirs;
  REQUIRE(google::protobuf::TextFormat::ParseFromString(text, &theirs));
  const auto ours = wirespan::from_text<p3::All>(text).value();
  for (int choice = 0; choice < 8; ++choice) {
    const wirespan::TextOptions options{.one_line = (choice & 1) != 0,
                                        .keep_utf8 = (choice & 2) != 0,
                                        .short_lists = (choice & 4) != 0};
    google::protobuf::TextFormat::Printer printer;
    printer.SetSingleLineMode(options.one_line);
    printer.SetUseUtf8StringEscaping(options.keep_utf8);
    printer.SetUseShortRepeatedPrimitives(options.short_lists);
    std::string expected;
    REQUIRE(printer.PrintToString(theirs, &expected));
    CHECK(wirespan::to_text(ours, options) + (options.one_line ? " " : "") == expected);
  }
  CHECK(wirespan::to_text(Kinds{.loose = "é\xff"}, {.keep_utf8 = true}) ==
        "loose: \"\\303\\251\\377\"\n");
}

TEST_CASE("a long string is cut between characters, and the cut is marked") {
  const p3::All message{.str = "aé!", .blob = "ab"};
  CHECK(wirespan::to_text(message, {.one_line = true, .keep_utf8 = true, .max_string_size = 2}) ==
        R"(str: "a...<truncated>..." blob: "ab")");
}

TEST_CASE("the named bytes fields are in hex, and no others") {
  constexpr std::string_view hex = "rBlob, wirecases.p3.All.m_flag";
  const std::string json = R"({"blob":"AP8=","rBlob":["00ff",""],"mFlag":{"true":"0a"}})";
  const auto message = wirespan::from_json<p3::All>(json, {.hex_fields = hex});
  CHECK(outcome(message) ==
        R"(blob: "\000\377" r_blob: "\000\377" r_blob: "" m_flag { key: true value: "\n" })");
  CHECK(wirespan::to_json(**message, {.hex_fields = hex}).value() == json);
  CHECK(outcome(wirespan::from_json<p3::All>(R"({"rBlob":["0A"]})", {.hex_fields = hex})) ==
        R"(r_blob: "\n")");
  for (const std::string bad : {"0", "0g", "AP8="}) {
    CHECK(outcome(
              wirespan::from_json<p3::All>(R"({"rBlob":[")" + bad + R"("]})", {.hex_fields = hex}))
              .starts_with("expected a string of pairs of hex digits"));
  }
}

TEST_CASE("a hex field that the message cannot hold is an error, as its digits would be base64") {
  for (const char* const name : {"rblob", "str", "wirecases.p2.All.blob", "All.blob", ""}) {
    const std::string list = std::string("blob,") + name;
    const std::string cause =
        "wirecases.p3.All holds no bytes field \"" + std::string(name) + "\" to spell in hex";
    CHECK(wirespan::to_json(p3::All{}, {.hex_fields = list}).error().message() == cause);
    CHECK(outcome(wirespan::from_json<p3::All>("{}", {.hex_fields = list})).starts_with(cause));
  }
  CHECK(wirespan::to_json(
      p3::All{}, {.types = wirespan::types<p2::All>, .hex_fields = "wirecases.p2.All.blob"}));
}

TEST_CASE("a map's value of a closed enum must be declared, and an entry's parts come once") {
  const auto text = [](std::string_view source, bool ignoring = false) {
    return outcome(wirespan::from_text<p2::All>(source, {.ignore_unknown_fields = ignoring}));
  };
  const auto json = [](std::string_view source, bool ignoring = false) {
    return outcome(wirespan::from_json<p2::All>(source, {.ignore_unknown_fields = ignoring}));
  };
  CHECK(text("m_hue { key: 1 value: 77 }").find("has no value \"77\"") != std::string::npos);
  CHECK(json(R"({"mHue":{"1":77}})").find("has no value \"77\"") != std::string::npos);
  CHECK(text("m_hue { key: 1 value: 77 }", true).empty());
  CHECK(json(R"({"mHue":{"1":77}})", true).empty());
  CHECK(text("m_hue { key: 1 value: 1 }") == json(R"({"mHue":{"1":1}})"));
  CHECK(text("m_hue { key: 0 key: 1 }").find("twice") != std::string::npos);
  CHECK(text("m_hue { value: 0 value: 1 }").find("twice") != std::string::npos);
}

TEST_CASE("lenient JSON reads what only libprotobuf would, as it does") {
  for (const std::string json :
       {R"({"flag":"true"})", R"({"pI32":7})", R"({"rLeaf":{"a":1}})", R"({"pI32":[[1],[2,[3]]]})",
        R"({"i32":1,"i32":2})", R"({"leaf":{"a":1},"leaf":{"b":2}})", R"({'str':'a"b\''})",
        R"({i32: 1, m_i32: {"1": 2}})", R"({"pI32":[1,],})", R"({"i32":"+5"})",
        "{\"str\":\"a\tb\"}"}) {
    INFO(json);
    wirecases::p3::All theirs;
    REQUIRE(google::protobuf::util::JsonStringToMessage(json, &theirs).ok());
    CHECK_FALSE(wirespan::from_json<p3::All>(json));
    CHECK(outcome(wirespan::from_json<p3::All>(json, {.lenient = true})) ==
          theirs.ShortDebugString());
  }
}

TEST_CASE(
    "lenient JSON follows libprotobuf 35 where releases differ, and keeps its errors' places") {
  const auto read = [](std::string_view json) {
    return outcome(wirespan::from_json<p3::All>(json, {.lenient = true}));
  };
  CHECK(read(R"({"pI32":[null,1],"rLeaf":[null]})") == "p_i32: 0 p_i32: 1 r_leaf { }");
  CHECK(outcome(wirespan::from_json<Kinds>(R"({"span":{"seconds":1},"mask":"a_b"})",
                                           {.lenient = true})) ==
        R"(span { seconds: 1 } mask { paths: "a_b" })");
  CHECK(read(R"({"child":{"i32":1,"pI32":[1]},"child":{"pI32":[2],"pI32":[3]}})") ==
        "child { i32: 1 p_i32: 2 p_i32: 3 }");
  CHECK(read("{i32: 1,\n 'str': 'x', nope: 2}").ends_with("at line 2, column 14"));
  CHECK(read(R"({"flag":"maybe"})").starts_with("expected"));
  CHECK(read(R"({"mFlag":{"f":""}})").starts_with("expected true or false"));
  CHECK(read(R"({"blob":"+-_/"})") == R"(blob: "\373\357\377")");
  CHECK(read("{\"pI32\":" + repeat("[", 100'000)).find("line 1") != std::string::npos);
}

}
}
