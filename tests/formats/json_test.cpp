#include <wirespan/json.hpp>

#include "helpers.hpp"

namespace formats {
namespace {

template <class M>
std::string read(std::string_view json, const wirespan::ParseOptions& options = listed) {
  return outcome(wirespan::from_json<M>(json, options));
}

template <class M>
void check(std::initializer_list<Case> cases, const wirespan::ParseOptions& options = listed) {
  for (const auto& [input, expected] : cases) {
    INFO(input);
    CHECK(read<M>(input, options) == expected);
  }
}

/// The JSON of a message that is given in the text format, or the error.
template <class M>
std::string written(std::string_view text, const wirespan::JsonOptions& options = {
                                               .extensions = extensions, .types = types}) {
  const auto message = wirespan::from_text<M>(text, listed);
  REQUIRE(message);
  const auto json = wirespan::to_json(**message, options);
  return json ? *json : json.error().message();
}

TEST_CASE("the known fields of the wire cases survive JSON") {
  for_each_wire_case([]<class M>(const M& message, const support::WireCase& row) {
    const auto json =
        wirespan::to_json(message, {.extensions = extensions, .drop_unlisted_extensions = true});
    if (json) {
      // Only that case has a number in an extension range that no extension has.
      CHECK(wirespan::to_json(message, {.extensions = extensions}).has_value() ==
            (row.name != "p2_extensions"));
      CHECK(read<M>(*json) == row.text);
    } else {
      CHECK(row.message == "wirecases.p2.All");
      CHECK(json.error().message().starts_with("invalid UTF-8"));
    }
  });
}

TEST_CASE("the options of to_json") {
  constexpr std::string_view text = "hue: HUE_RED leaf {} p_i64: [1, 2] m_i32 { key: 1 value: 2 }";
  CHECK(written<p3::All>(text) == R"({"hue":"HUE_RED","leaf":{},"pI64":["1","2"],"mI32":{"1":2}})");
  CHECK(written<p3::All>(text, {.indent = 2, .schema_names = true, .enums_as_numbers = true}) ==
        R"({
  "hue": 1,
  "leaf": {},
  "p_i64": [
    "1",
    "2"
  ],
  "m_i32": {
    "1": 2
  }
})");
  CHECK(written<p3::All::Leaf>("b: 1", {.print_defaults = true}) ==
        R"({"a":0,"b":1,"s":"","r":[]})");
  CHECK(written<p2::All::Leaf>("b: 0", {.print_defaults = true}) == R"({"b":0,"r":[]})");
}

TEST_CASE("text stays text in JSON") {
  CHECK(written<Kinds>(R"(renamed: 1 loose: "eight...\"\\\n\000\037é")") ==
        R"({"a \"b\"":1,"loose":"eight...\"\\\n\u0000\u001fé"})");
  check<Kinds>({{R"({"a \"b\"": 1})", "renamed: 1"}});
  CHECK(written<p3::All>("flt: 0.1 dbl: -0 p_dbl: [1e21, -inf]") ==
        R"({"flt":0.1,"dbl":-0.0,"pDbl":[1e+21,"-Infinity"]})");
}

TEST_CASE("what JSON cannot hold is an error with a path") {
  CHECK(written<Kinds>(R"(loose: "\377")") == "invalid UTF-8, in loose");
  CHECK(written<Kinds>("times {} times { nanos: -1 }") == "a Timestamp out of range, in times[1]");
  CHECK(written<Kinds>("span { seconds: 1 nanos: -1 }") == "a Duration out of range, in span");
  CHECK(written<Kinds>("value {}") == "a Value with no kind, in value");
  CHECK(written<Kinds>("value { number_value: inf }") ==
        "a Value that is infinite or NaN, in value");
  CHECK(written<Kinds>("mask { paths: 'a,b' }") ==
        R"(the path "a,b" has no camel case that gives it back, in mask)");
  CHECK(written<Kinds>("any { type_url: 'x/a.B' }") ==
        R"(the type "x/a.B" is not in .types, in any)");
  CHECK(written<Kinds>(R"(any { type_url: 'x/wirecases.p3.All' value: '\10' })")
            .starts_with("an Any with an invalid wirecases.p3.All (truncated"));

  p3::All loop;
  loop.child = &loop;
  const auto endless = wirespan::to_json(loop, {.max_depth = 1 << 30});
  REQUIRE(!endless);
  CHECK(endless.error().message().starts_with("nesting past the depth limit, in child.child"));
}

TEST_CASE("a well-known type can be the root") {
  check<known::Duration>({{R"( "-0.5s" )", "nanos: -500000000"}});
  check<known::Timestamp>({{R"("1970-01-01T01:00:01.25+01:00")", "seconds: 1 nanos: 250000000"}});
  CHECK(!wirespan::from_json<known::Timestamp>(R"("2023-02-29T00:00:00Z")"));
  CHECK(!wirespan::from_json<known::Timestamp>(R"("2023-02-28T24:00:00Z")"));
  check<known::Value>({
      {"1.5\n", "number_value: 1.5"},
      {"null", "null_value: NULL_VALUE"},
      {"[true]", "list_value { values { bool_value: true } }"},
      {"1 2", R"(expected the end of the text but found "2" at line 1, column 3)"},
      {"[1", R"(expected "]" but the text ends at line 1, column 3)"},
      {"1]", R"(expected the end of the text but found "]" at line 1, column 2)"},
  });
  CHECK(written<known::Timestamp>("seconds: -62135596800 nanos: 1000") ==
        R"("0001-01-01T00:00:00.000001Z")");
}

TEST_CASE("an Any may have its type last") {
  check<Kinds>({
      {R"({"any": {"value": {"str": "a\nb", "\u0040type": "x/wirecases.p3.All"},
                   "@type": "x/google.protobuf.Any"}, "loose": "z"})",
       R"(any { [x/google.protobuf.Any] { [x/wirecases.p3.All] { str: "a\nb" } } } loose: "z")"},
      {R"({"any": {"i32": 1}})", R"(an Any without "@type" at line 1, column 9, in any)"},
      {R"({"any": {"@type": "x/wirecases.p2.Need", "id": 1}})",
       "missing required field hue at line 1, column 9, in any"},
  });
}

TEST_CASE("integers in JSON are exact however they are written") {
  check<p3::All>({
      {R"({"u64": 18446744073709551615, "i64": "-9223372036854775808"})",
       "i64: -9223372036854775808 u64: 18446744073709551615"},
      {R"({"pI64": [9007199254740993.0, 9.007199254740993e15, 1200e-2, -0, 0e999999999999]})",
       "p_i64: 9007199254740993 p_i64: 9007199254740993 p_i64: 12 p_i64: 0 p_i64: 0"},
      {R"({"dbl": 100000000000000000000000})", "dbl: 1e+23"},
  });
  for (const char* number :
       {"18446744073709551616", "2e19", "1e999999999999", "1.0000000000000000001", "-1"}) {
    CHECK(read<p3::All>(std::string("{\"u64\": ") + number + "}")
              .starts_with("expected an unsigned 64-bit integer but found"));
  }
}

TEST_CASE("JSON as people save it gives the same message, or the cause") {
  constexpr std::string_view clean = R"(i32: 1 str: "Zo\303\253")";
  check<p3::All>({
      {"{\r\n\t\"i32\": 1 ,\r\n\t\"str\": \"Zoë\"\r\n}\r\n\r\n", clean},
      {"\xef\xbb\xbf{\"str\":\"Zo\\u00eb\",\"i32\":\"1\",\"leaf\":null}", clean},
      {{"{\0}\0", 4}, "expected UTF-8 but found UTF-16, UTF-32 or binary data at line 1, column 1"},
      {"{\n\"str\": \"é\xeb\"}", "invalid UTF-8 at line 2, column 10"},
      {"{\n  // note\n}", "JSON allows no comment at line 2, column 3"},
      {R"({"i32": 1 /* " */})", "JSON allows no comment at line 1, column 11"},
      {"{'i32': 1}", "JSON allows no single quotes at line 1, column 2"},
      {R"({"i32": 1,})", "JSON allows no comma after the last item at line 1, column 11"},
      {R"({"pI32": [1,]})",
       "JSON allows no comma after the last item at line 1, column 13, in p_i32"},
      {"{\"str\": \"a\tb\"}", "a control character without an escape at line 1, column 11"},
      {"{\"str\": \"a\n}", "a string that does not end on its line at line 1, column 9"},
      {R"({"str": "C:\dir"})",
       "a string with an invalid escape or half a surrogate pair at line 1, column 9"},
  });
}

TEST_CASE("an error in JSON names its cause and place") {
  check<p3::All>({
      {"", "expected a value but the text ends at line 1, column 1"},
      {"[]", R"(expected an object but found "[" at line 1, column 1)"},
      {"{} {}", R"(expected the end of the text but found "{" at line 1, column 4)"},
      {"{i32: 1}", R"(expected a field name in double quotes but found "i32" at line 1, column 2)"},
      {R"({"i32" 1})", R"(expected ":" but found "1" at line 1, column 8)"},
      {R"({"str": "a" "i32": 1})",
       R"(expected "," or "}" but found a string at line 1, column 13)"},
      {R"({"str": "a": 1})", R"(expected "," or "}" but found ":" at line 1, column 12)"},
      {R"({"pI32": [1 2]})", R"(expected "," or "]" but found "2" at line 1, column 13, in p_i32)"},
      {R"({"leaf": {})", R"(expected "," or "}" but the text ends at line 1, column 12)"},
      {R"({"leaf": {"c": 1}})",
       R"(wirecases.p3.All.Leaf has no field "c" at line 1, column 11, in leaf)"},
      {R"({"mLeaf": {"k": {"r": [1, "x"]}}})",
       R"(expected a 32-bit integer but found the string "x" at line 1, column 27, in m_leaf[0].value.r[1])"},
      {R"({"hue": "RED"})", R"(wirecases.p3.Hue has no value "RED" at line 1, column 9, in hue)"},
      {R"({"flt": 1e39})",
       R"(expected a number that fits a float but found "1e39" at line 1, column 9, in flt)"},
      {R"({"blob": "a"})",
       R"(expected a string in base64 but found the string "a" at line 1, column 10, in blob)"},
      {R"({"pI32": [], "p_i32": []})", R"(the field "p_i32" is given twice at line 1, column 14)"},
      {R"({"mI32": {"1": 1, "2": 1, "1": 1}})",
       "a map's key is given twice at line 1, column 27, in m_i32"},
  });
}

TEST_CASE("the options of from_json") {
  check<p2::All>(
      {{R"({"x": [{"y": null}, "z"], "[a.b]": 1, "rHue": ["X", 7, 1]})", "r_hue: HUE_RED"},
       {R"({"x": {"y": tru}})", R"(expected a value but found "tru" at line 1, column 13)"}},
      {.ignore_unknown_fields = true});
  check<p2::All>({{R"({"leaf": {"a": 1}, "leaf": {"b": 2}, "mI32": {"1": 1, "1": 2}})",
                   "leaf { a: 1 b: 2 } m_i32 { key: 1 value: 2 }"}},
                 {.merge = true});
  check<p2::NeedBox>({{R"({"one": {}})", "one { }"}}, {.partial = true});
  check<Kinds>(
      {{R"({"set": {"[kinds.Item.item]": {"id": 1}}})", "set { [kinds.Item] { id: 1 } }"}});
}

TEST_CASE("JSON nests as deep as decode allows") {
  const std::string lists = repeat(R"({"rChild":[)", 100) + "{}" + repeat("]}", 100);
  const std::string maps = repeat(R"({"mChild":{"1":)", 50) + "{}" + repeat("}}", 50);
  for (const std::string& json : {lists, maps}) {
    const auto deepest = wirespan::from_json<p3::All>(json);
    REQUIRE(deepest);
    CHECK(wirespan::validate<p3::All>(*wirespan::encode_to<std::string>(**deepest)));
    CHECK(*wirespan::to_json(**deepest) == json);
    CHECK(!wirespan::to_json(**deepest, {.max_depth = 99}));
    CHECK(read<p3::All>("{\"child\":" + json + "}").starts_with("nesting past the depth limit"));
  }
  const wirespan::ParseOptions lax{
      .ignore_unknown_fields = true, .max_depth = 1 << 30, .types = types};
  for (const char* opening : {R"({"value":)", R"({"unknown":)", R"({"any":{"a":)"}) {
    CHECK(read<Kinds>(opening + repeat("[", 100000), lax)
              .starts_with("nesting past the depth limit"));
  }
}

TEST_CASE("JSON that is cut short anywhere is refused") {
  const std::string whole =
      R"({"any":{"str":"a\"b","@type":"x/wirecases.p3.All"},"value":[1,{"k":[2]}],"x":[[]]})";
  const wirespan::ParseOptions options{.ignore_unknown_fields = true, .types = types};
  REQUIRE(wirespan::from_json<Kinds>(whole, options));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const auto parsed = wirespan::from_json<Kinds>(whole.substr(0, size), options);
    REQUIRE(!parsed);
    INFO(parsed.error().message());
    CHECK(parsed.error().message().find(" end") != std::string::npos);
  }
}

}
}
