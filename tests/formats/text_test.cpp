#include <cases2.pb.h>
#include <google/protobuf/text_format.h>

#include <random>
#include <sstream>

#include "helpers.hpp"

namespace formats {
namespace {

template <class M>
std::string read(std::string_view text, const wirespan::ParseOptions& options = listed) {
  return outcome(wirespan::from_text<M>(text, options));
}

template <class M>
void check(std::initializer_list<Case> cases, const wirespan::ParseOptions& options = listed) {
  for (const auto& [input, expected] : cases) {
    INFO(input);
    CHECK(read<M>(input, options) == expected);
  }
}

void check_against_libprotobuf(const wirecases::p2::All& theirs) {
  const std::string bytes = theirs.SerializeAsString();
  std::string expected;
  REQUIRE(google::protobuf::TextFormat::PrintToString(theirs, &expected));
  REQUIRE(wirespan::to_text(*wirespan::decode<p2::All>(bytes)) == expected);
}

TEST_CASE("the wire cases print as libprotobuf prints them, and their text reads back") {
  for_each_wire_case([]<class M>(const M& message, const support::WireCase& row) {
    CHECK(wirespan::to_text(
              message, {.one_line = true, .unknown_fields = false, .extensions = extensions}) ==
          row.text);
    CHECK(read<M>(row.text) == row.text);
  });
}

TEST_CASE("floats and doubles print as in libprotobuf, and read back to the same bits") {
  std::mt19937_64 random(1);
  wirecases::p2::All theirs;
  const auto add = [&](float narrow, double wide) {
    if (!std::isnan(narrow)) theirs.add_p_flt(narrow);
    if (!std::isnan(wide)) theirs.add_p_dbl(wide);
  };
  for (int power = -1074; power < 1024; ++power)
    add(std::ldexp(1.0F, power), std::ldexp(1.0, power));
  for (int i = 0; i < 10000; ++i) {
    add(std::bit_cast<float>(static_cast<std::uint32_t>(random())),
        std::bit_cast<double>(random()));
    const double brief = static_cast<double>(random() % 2000000) * std::pow(10.0, i % 40 - 20);
    add(static_cast<float>(brief), -brief);
  }
  add(-0.0F, -0.0);
  check_against_libprotobuf(theirs);
  const std::string bytes = theirs.SerializeAsString();
  const p2::All ours = *wirespan::decode<p2::All>(bytes);
  const auto back = wirespan::from_text<p2::All>(wirespan::to_text(ours));
  REQUIRE(back);
  CHECK((**back == ours));
}

TEST_CASE("strings and unknown fields print as in libprotobuf") {
  std::mt19937 random(2);
  constexpr std::string_view likely = "\x08\x0a\x0b\x0c\x0d\x09\x01\x02\x04\x80\xff\"'\\abcdefgh";
  wirecases::p2::All theirs;
  for (int i = 0; i < 20000; ++i) {
    std::string bytes(random() % (i % 10 == 0 ? 40 : 7), '\0');
    for (char& c : bytes) {
      c = i % 3 == 0 ? static_cast<char>(random()) : likely[random() % likely.size()];
    }
    theirs.add_r_blob(bytes);
    theirs.mutable_unknown_fields()->AddLengthDelimited(900, bytes);
  }
  for (const std::size_t groups : {8U, 9U, 10U, 11U}) {
    theirs.mutable_unknown_fields()->AddLengthDelimited(
        901, repeat("\x0b", groups) + "\x12\x02\x08\x01" + repeat("\x0c", groups));
  }
  std::string nested = "\x08\x01";
  while (nested.size() < 30) nested.insert(0, {'\x0a', static_cast<char>(nested.size())});
  theirs.mutable_unknown_fields()->AddLengthDelimited(902, nested);
  theirs.mutable_unknown_fields()->AddGroup(903)->AddLengthDelimited(1, nested);
  check_against_libprotobuf(theirs);
}

TEST_CASE("a cycle and a chain past the ceiling print as dots") {
  p3::All loop{.i32 = 1};
  loop.child = &loop;
  loop.r_child = std::span(&loop, 1);
  std::ostringstream stream;
  stream << loop;
  CHECK(stream.str() == "i32: 1 child { ... } r_child { ... }");

  const p3::All::Leaf shared{.a = 1};
  const p3::All twice{.leaf = &shared, .pick = {.o_leaf = &shared}};
  CHECK(wirespan::to_text(twice) == "leaf {\n  a: 1\n}\no_leaf {\n  a: 1\n}\n");

  std::vector<p3::All> chain(wirespan::depth_ceiling + 50);
  for (std::size_t i = 1; i < chain.size(); ++i) chain[i - 1].child = &chain[i];
  constexpr std::size_t shown = wirespan::depth_ceiling + 1;
  CHECK(wirespan::to_text(chain[0], {.one_line = true}) ==
        repeat("child { ", shown) + "..." + repeat(" }", shown));
}

TEST_CASE("an Any is expanded only where that reads back") {
  const auto printed = [](std::string_view url, std::string_view bytes) {
    const known::Any any{.type_url = url, .value = bytes};
    return wirespan::to_text(any, {.one_line = true, .types = types});
  };
  CHECK(printed("x/wirecases.p3.All", "\x08\x05") == "[x/wirecases.p3.All] { i32: 5 }");
  CHECK(printed("x/wirecases.p3.All", "\x08") == R"(type_url: "x/wirecases.p3.All" value: "\010")");
  CHECK(printed("x/other.Type", "") == R"(type_url: "x/other.Type")");
  CHECK(printed("x] {} [/wirecases.p3.All", "") == R"(type_url: "x] {} [/wirecases.p3.All")");
  CHECK(printed("x%2f/wirecases.p3.All", "\x08\x05") == "[x%2f/wirecases.p3.All] { i32: 5 }");
  CHECK(printed("x%2/wirecases.p3.All", "") == R"(type_url: "x%2/wirecases.p3.All")");
  CHECK(printed("x%o1/wirecases.p3.All", "") == R"(type_url: "x%o1/wirecases.p3.All")");
}

TEST_CASE("text as people save it gives the same message") {
  constexpr std::string_view clean = R"(i32: 1 str: "Zo\303\253" leaf { a: -2 })";
  check<p3::All>({
      {"i32: 1\r\nstr: \"Zoë\"\r\nleaf {\r\n\ta: -2\r\n}", clean},
      {"\xef\xbb\xbfi32: 1\nstr: 'Zo\\u00eb'\nleaf: < a: -0x2 >\n\n\n", clean},
      {"# é\ri32: 1 # one\rstr: \"Z\" 'oë'; leaf { a: - 2, } # end", clean},
      {"", ""},
      {R"(str: "\x41B\0018")", R"(str: "AB\0018")"},
      {{"\xff\xfei\0", 4},
       "expected UTF-8 but found UTF-16, UTF-32 or binary data at line 1, column 1"},
      {"str: \"Zo\xeb\"", "invalid UTF-8 at line 1, column 6, in str"},
  });
}

TEST_CASE("an error in text names its cause and place") {
  const auto parsed = wirespan::from_text<p3::All>("r_leaf {}\r\nr_leaf { s: 'é' r: [1, x] }");
  REQUIRE(!parsed);
  CHECK(parsed.error().line() == 2);
  CHECK(parsed.error().column() == 24);
  CHECK(parsed.error().path() == "r_leaf[1].r[1]");

  check<p2::All>({
      {"leaf { c: 1 }", R"(wirecases.p2.All.Leaf has no field "c" at line 1, column 8, in leaf)"},
      {"900: 1", R"(wirecases.p2.All has no field "900" at line 1, column 1)"},
      {"[a.b]: 1", R"(wirecases.p2.All has no extension "a.b" in .extensions at line 1, column 1)"},
      {"i32 = 1", R"(expected ":" but found "=" at line 1, column 5, in i32)"},
      {"i32: 2147483648",
       R"(expected a 32-bit integer but found "2147483648" at line 1, column 6, in i32)"},
      {"u64: -1",
       R"(expected an unsigned 64-bit integer but found "-1" at line 1, column 6, in u64)"},
      {"flag: yes", R"(expected true or false but found "yes" at line 1, column 7, in flag)"},
      {"dbl: '1'", R"(expected a number but found "\'1\'" at line 1, column 6, in dbl)"},
      {"hue: RED", R"(wirecases.p2.Hue has no value "RED" at line 1, column 6, in hue)"},
      {"hue: 7", R"(wirecases.p2.Hue has no value "7" at line 1, column 6, in hue)"},
      {"str: 'a\nb'", "a string that does not end on its line at line 1, column 6, in str"},
      {R"(str: "C:\dir")", R"(invalid escape "\\d" at line 1, column 9, in str)"},
      {R"(blob: "\400")", R"(invalid escape "\\400" at line 1, column 8, in blob)"},
      {"leaf {\n", R"(expected "}" but the text ends at line 2, column 1, in leaf)"},
      {"// note", R"(expected a field name but found "//" at line 1, column 1)"},
      {"i32: 1 i32: 2", R"(the field "i32" is given twice at line 1, column 8)"},
      {"o_i32: 1 o_str: ''",
       R"(the oneof "pick" is given both "o_i32" and "o_str" at line 1, column 10)"},
      {"[wirecases.p2.x_i32]: 1 [wirecases.p2.x_i32]: 1",
       R"(the field "wirecases.p2.x_i32" is given twice at line 1, column 25)"},
  });
  check<p2::NeedBox>({
      {"many { id: 1 }", "missing required field hue at line 1, column 6, in many[0]"},
      {"by_key { key: 1 }",
       "missing required fields id, hue at line 1, column 8, in by_key[0].value"},
  });
  check<Kinds>(
      {{"any { [x/a.B] {} }", R"(the type "x/a.B" is not in .types at line 1, column 7, in any)"}});
}

TEST_CASE("the options of from_text") {
  check<p2::NeedBox>({{"one { id: 1 }", "one { id: 1 }"}}, {.partial = true});
  check<p2::NeedBox>({{"one { id: 1 } one { hue: 1 }", "one { id: 1 hue: HUE_RED }"},
                      {"one { id: 1 }", "missing required field hue, in one at line 1, column 14"}},
                     {.merge = true});
  check<p2::All>(
      {{"i32: 1 i32: 2 o_leaf { a: 1 } o_i32: 3 o_leaf { b: 4 }", "i32: 2 o_leaf { b: 4 }"},
       {"child { [wirecases.p2.x_leaf] { a: 1 } } child { [wirecases.p2.x_i32]: 3 }"
        "child { [wirecases.p2.x_leaf] { b: 2 } }",
        "child { [wirecases.p2.x_i32]: 3 [wirecases.p2.x_leaf] { a: 1 b: 2 } }"}},
      {.merge = true, .extensions = extensions});
  check<p2::All>(
      {{"a: [1, -inf, 'x'] b { c: D, [e.f] < 9: 0x1 > } [g]: [{}] hue: X i32: 1", "i32: 1"},
       {"m_hue { key: 1 value: X } m_hue { key: 2 value: 1 }", "m_hue { key: 2 value: HUE_RED }"},
       {"a: 1x", R"(expected a value but found "1x" at line 1, column 4)"}},
      {.ignore_unknown_fields = true});
  check<Kinds>(
      {{"gone { a: 1 } renamed: 1", "renamed: 1"},
       {"set { [kinds.Item.item] { id: 1 } }", "set { [kinds.Item] { id: 1 } }"},
       {"any { [x/wirecases.p3.All] { i32: 1 } }", "any { [x/wirecases.p3.All] { i32: 1 } }"}});
}

TEST_CASE("text nests as deep as decode allows") {
  const auto nested = [](std::string_view opening, std::size_t count, std::string_view closing) {
    return repeat(opening, count) + repeat(closing, count);
  };
  for (const std::string& text :
       {nested("child {", 100, "}"), nested("m_child { value {", 50, "}}")}) {
    const auto deepest = wirespan::from_text<p3::All>(text);
    REQUIRE(deepest);
    CHECK(wirespan::validate<p3::All>(*wirespan::encode_to<std::string>(**deepest)));
    CHECK(read<p3::All>("child {" + text + "}").starts_with("nesting past the depth limit"));
  }
  for (const char* opening : {"child {", "unknown {"}) {
    CHECK(read<p3::All>(repeat(opening, 100000),
                        {.ignore_unknown_fields = true, .max_depth = 1 << 30})
              .starts_with("nesting past the depth limit"));
  }
}

TEST_CASE("the result borrows nothing from the text, and no cut makes the parser read past it") {
  const std::string whole = R"(str: "plain text" r_str: ['a\x41\101\u0041', "b"] dbl: -1.5e+3f
      m_leaf { key: "k" value { s: "v" } }          [wirecases.p2.x_i32]: 0x1 Grp { x: 1 } # c)";
  std::string text = whole;
  wirespan::Arena arena;
  const auto message = wirespan::from_text<p2::All>(text, arena, listed);
  REQUIRE(message);
  text.assign(text.size(), '?');
  CHECK(wirespan::to_text(*message, {.one_line = true, .extensions = extensions}) ==
        read<p2::All>(whole));

  for (std::size_t size = 0; size < whole.size(); ++size) {
    const std::vector<char> cut(whole.data(), whole.data() + size);
    const auto parsed = wirespan::from_text<p2::All>({cut.data(), size}, arena, listed);
    CHECK((parsed || parsed.error().column() <= size + 1));
  }
}

}
}
