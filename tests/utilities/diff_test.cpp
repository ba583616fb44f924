// `diff` and its matcher, beside `==` and libprotobuf's MessageDifferencer.
#include <cases2.pb.h>
#include <cases3.pb.h>
#include <gmock/gmock-matchers.h>
#include <google/protobuf/util/message_differencer.h>

#include <numeric>
#include <wirespan/any.hpp>
#include <wirespan/matchers.hpp>

#include "helpers.hpp"

namespace utilities {

struct Login {
  wirespan::String user{}, password{};
  wirespan::Map<wirespan::String, std::int32_t> codes{};
  wirespan::Lazy<p3::All::Leaf> vault{};
  wirespan::Repeated<Login> former{};
  wirespan::Lazy<known::Any> any{};
  wirespan::UnknownFields<Login> unknown_fields{};
};

}

template <>
struct wirespan::Schema<utilities::Login> {
  using M = utilities::Login;
  static constexpr std::string_view name = "Login";
  using Fields =
      Table<Field<1, "user", &M::user>, Field<2, "password", &M::password, Rule::debug_redact>,
            Field<3, "codes", &M::codes, Rule::debug_redact>,
            Field<4, "vault", &M::vault, Rule::debug_redact>, Field<5, "former", &M::former>,
            Field<6, "any", &M::any>>;
};

namespace utilities {
namespace {

using pb::util::MessageDifferencer;
using wirespan::DiffOptions;

template <class M = p3::All>
std::string report(std::string_view a, std::string_view b, const DiffOptions& options = {}) {
  const wirespan::ParseOptions listed{.extensions = options.extensions, .types = options.types};
  const auto found = wirespan::diff(parsed<M>(a, listed), parsed<M>(b, listed), options);
  return found.has_value() ? found->report() : found.error().message();
}

TEST_CASE("diff names each path with both values") {
  CHECK(report("i32: 1 str: 'é' leaf { r: [1, 2] } o_i32: 0",
               "str: 'e\\n' hue: HUE_RED leaf { r: [1, 3, 4] } child {} o_leaf { r: [5, 6] }") ==
        "modified: i32: 1 -> 0\n"
        "modified: str: \"é\" -> \"e\\n\"\n"
        "modified: hue: HUE_NONE -> HUE_RED\n"
        "modified: leaf.r[1]: 2 -> 3\n"
        "added: leaf.r[2]: 4\n"
        "added: child: { }\n"
        "deleted: o_i32: 0\n"
        "added: o_leaf: { r: [5, 6] }\n");
  CHECK(report("m_i32 { key: -1 } m_i32 { key: 2 } m_leaf { key: 'k' value { a: 1 } }",
               "m_i32 { key: 2 } m_i32 { key: 3 value: 4 } m_leaf { key: 'k' }") ==
        "deleted: m_i32[-1]: 0\nadded: m_i32[3]: 4\nmodified: m_leaf[\"k\"].a: 1 -> 0\n");
  CHECK(report("dbl: 0 flt: nan", "dbl: -0 flt: nan") == "modified: dbl: 0 -> -0\n");
  CHECK(report("p_i32: [1, 2, 3]", "", {.max_differences = 1}) == "deleted: p_i32[0]: 1\n");
}

TEST_CASE("diff of unknown fields, extensions and Any") {
  const auto a = our_message<p2::All>(support::from_hex("a03801a03802ab3810010802ac38"));
  const auto b = our_message<p2::All>(support::from_hex("ab3808021001ac38a03801b23801ff"));
  CHECK(wirespan::diff(a, b, {.show_secrets = true}).value().report() ==
        "deleted: 900[1]: 2\nadded: 902: \"\\377\"\n");
  CHECK(wirespan::diff(a, b).value().report() ==
        "deleted: 900[1]: [REDACTED]\nadded: 902: [REDACTED]\n");
  CHECK(wirespan::diff(our_message<p2::All>(support::from_hex("ab3810010802ac38")), p2::All{},
                       {.show_secrets = true})
            .value()
            .report() == "deleted: 901: { 2: 1 1: 2 }\n");
  CHECK(wirespan::diff(a, b, {.unknown_fields = false}).value().empty());

  DiffOptions options{.extensions = wirespan::extensions<p2::x_i32, p2::x_leaf>};
  const char* const first = "[wirecases.p2.x_leaf] { a: 1 } [wirecases.p2.x_i32]: 3";
  const char* const second = "[wirecases.p2.x_leaf] { a: 2 }";
  CHECK(report<p2::All>(first, second, options) ==
        "deleted: (wirecases.p2.x_i32): 3\nmodified: (wirecases.p2.x_leaf).a: 1 -> 2\n");
  options.ignore = {"wirecases.p2.x_i32", "wirecases.p2.All.Leaf.a"};
  CHECK(report<p2::All>(first, second, options).empty());

  options = {.types = wirespan::types<p3::All>, .show_secrets = true};
  const auto any = [](const char* fields) {
    return std::string("[x/wirecases.p3.All] { ") + fields + " }";
  };
  CHECK(report<known::Any>(any("i32: 1"), any("i32: 2"), options) == "modified: i32: 1 -> 2\n");
  CHECK(report<known::Any>(any("i32: 1"), "type_url: 'x/wirecases.p3.All' value: '\\010'",
                           options) == "modified: value: \"\\010\\001\" -> \"\\010\"\n");
}

TEST_CASE("diff ignores fields by path or by full name") {
  const char* const a = "i32: 1 child { i32: 1 } r_leaf { a: 1 } m_leaf { value { a: 1 } }";
  const char* const b = "child {} r_leaf {} m_leaf {}";
  CHECK(report(a, b, {.ignore = {"i32", "r_leaf.a", "m_leaf.a"}}) ==
        "modified: child.i32: 1 -> 0\n");
  CHECK(report(a, b, {.ignore = {"wirecases.p3.All.i32", "wirecases.p3.All.Leaf.a"}}).empty());
  CHECK(report(a, b, {.ignore = {"leaf.c"}}) ==
        "wirecases.p3.All.Leaf has no field \"c\", in leaf.c");
  CHECK(report(a, b, {.unordered = {"i32.a"}}) == "\"i32\" is not a message, in i32.a");
}

TEST_CASE("a secret differs as a whole, and shows no value, key or inner path") {
  const char* const a = "password: 'one' codes { key: 'k' value: 1 } vault { a: 1 }";
  const char* const b = "codes { key: 'l' value: 1 } former { user: 'u' password: 'two' }";
  CHECK(report<Login>(a, b) ==
        "modified: password: [REDACTED] -> [REDACTED]\n"
        "modified: codes: [REDACTED] -> [REDACTED]\n"
        "deleted: vault: [REDACTED]\n"
        "added: former[0]: { user: \"u\" password: [REDACTED] }\n");
  CHECK(report<Login>(a, a).empty());
  CHECK(report<Login>("vault { a: 1 }", "vault { a: 2 }", {.ignore = {"vault.a"}}).empty());
  CHECK(
      report<Login>("former { password: 'x' }", "former { password: 'y' }",
                    {.unordered = {"former"}}) ==
      "deleted: former[0]: { password: [REDACTED] }\nadded: former[0]: { password: [REDACTED] }\n");
  CHECK(report<Login>(a, "password: 'two' vault { a: 2 }", {.show_secrets = true}) ==
        "modified: password: \"one\" -> \"two\"\ndeleted: codes[\"k\"]: 1\nmodified: vault.a: 1 -> "
        "2\n");

  const char* const packed = R"(any { type_url: 'x/Login' value: '\022\001p' })";
  const char* const repacked = R"(any { type_url: 'x/Login' value: '\022\001q' })";
  CHECK(report<Login>(packed, repacked) == "modified: any.value: [REDACTED] -> [REDACTED]\n");
  CHECK(report<Login>(packed, repacked, {.types = wirespan::types<Login>}) ==
        "modified: any.password: [REDACTED] -> [REDACTED]\n");

  const auto hiding = wirespan::equals_message(Login{.password = "one"});
  CHECK(!hiding.match(Login{.password = "two"}));
  CHECK(hiding.toString() ==
        "equals { password: [REDACTED] }\nwith these changes to what was expected:\n"
        "modified: password: [REDACTED] -> [REDACTED]\n");
  CHECK(wirespan::equals_message(Login{.password = "one"}, {.show_secrets = true}).toString() ==
        "equals { password: \"one\" }\n");
}

TEST_CASE("a report has no control characters, and only a window of a long value") {
  CHECK(report("", R"(str: '\033\302\233é' m_str { key: '\302\205' } child { str: '\302\233' })") ==
        R"(modified: str: "" -> "\033\302\233é")"
        "\n"
        R"(added: child: { str: "\302\233" })"
        "\n"
        R"(added: m_str["\302\205"]: "")"
        "\n");

  const std::string before(5000, 'a');
  const std::string after = before.substr(0, 3000) + "b" + before.substr(3001);
  const auto window = [](const std::string& text) {
    return "...\"" + text.substr(2984, 48) + "\"... (5000 bytes, differing from byte 3000)";
  };
  CHECK(wirespan::diff(p3::All{.blob = before}, p3::All{.blob = after}).value().report() ==
        "modified: blob: " + window(before) + " -> " + window(after) + "\n");

  const std::vector<std::int32_t> numbers(200'000, 7);
  const p3::All large{.p_i32 = numbers};
  const std::string added = wirespan::diff(p3::All{}, p3::All{.child = &large}).value().report();
  CHECK(added.starts_with("added: child: { p_i32: [7, 7, "));
  CHECK(added.ends_with(" ... }\n"));
  CHECK(added.size() < 1100);
  CHECK(wirespan::equals_message(large).toString().size() < 1100);

  const std::string entry = "m_str { key: '" + before + "' }";
  const auto keyed = wirespan::diff(parsed<p3::All>(entry), p3::All{}).value();
  CHECK(keyed.at(0).path == "m_str[\"" + before.substr(0, 256) + "\"~]");
  CHECK(report(entry, "", {.ignore = {keyed.at(0).path}}).empty());
}

TEST_CASE("each path of a difference ignores that difference alone") {
  using namespace tangle::wire;
  const pb::LogSilencer quiet;
  Dice dice(3);
  std::size_t tried = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const std::string first = random_bytes<tangle::Knot>(dice);
    const auto a = our_message<Knot>(first);
    const auto b = our_message<Knot>(first + random_bytes<tangle::Knot>(dice, 10));
    DiffOptions options{.extensions = wirespan::extensions<extra, extra_needs, extra_shades>};
    const wirespan::Differences all = wirespan::diff(a, b, options).value();
    for (std::size_t i = 0; i < all.size(); ++i) {
      INFO(all[i].path << " of\n" << all.report());
      options.ignore = {all[i].path};
      const wirespan::Differences rest = wirespan::diff(a, b, options).value();
      REQUIRE(std::ranges::find(rest, all[i]) == rest.end());
      // A number names the declared field too, so only a name is sure to leave all others.
      const bool is_named = !wirespan::detail::is_digit(all[i].path[all[i].path.rfind('.') + 1]);
      if (is_named) REQUIRE(rest.size() == all.size() - 1);
      ++tried;
    }
  }
  CHECK(tried > 200);
}

TEST_CASE("the paths of errors name what the errors mean") {
  const auto is_all = [](const char* path, const char* a, const char* b) {
    return report(a, b, {.ignore = {path}}).empty();
  };
  const char* const texts = "m_leaf { key: 'z' value { a: 1 } } m_leaf { key: '0' }";
  const char* const other_texts = "m_leaf { key: 'z' } m_leaf { key: '0' }";
  CHECK(is_all("m_leaf[0].value.a", texts, other_texts));
  CHECK(is_all("m_leaf[0].key", texts, other_texts));
  CHECK(!is_all("m_leaf[1].value.a", texts, other_texts));
  CHECK(!is_all("m_leaf[0].a", texts, other_texts));
  CHECK(is_all("m_leaf['\\x7a'].a", texts, other_texts));
  CHECK(is_all("m_i32[0].value", "m_i32 { key: 7 value: 1 }", "m_i32 { key: 7 }"));
  CHECK(!is_all("m_i32[0]", "m_i32 { key: 7 value: 1 }", "m_i32 { key: 7 }"));
  CHECK(is_all("m_flag[0]", "m_flag { key: true value: 'x' }", "m_flag { key: true }"));
  CHECK(is_all("r_ch~[0].lea~.a", "r_child { leaf { a: 1 } }", "r_child { leaf {} }"));

  // Errors leave out the middle of a long path, which may end at any step of a map's.
  for (int levels = 0; levels < 8; ++levels) {
    for (const char* const inner : {"", "child {", "child { child {"}) {
      const auto nest = [&](const std::string& value) {
        std::string text = "child { m_child { key: 5 value { " + std::string(inner) + value;
        for (int i = 0; i < levels; ++i)
          text.insert(0, i % 2 == 0 ? "m_child { value {" : "r_child {");
        return text + std::string(static_cast<std::size_t>(std::ranges::count(text, '{')), '}');
      };
      const std::string path = wirespan::from_text<p3::All>(nest("i32: 'x'")).error().path();
      INFO(path);
      CHECK(report(nest("i32: 1"), nest("i32: 2"), {.ignore = {path}}).empty());
      CHECK(!report(nest("i64: 1"), nest("i64: 2"), {.ignore = {path}}).empty());
    }
  }
}

TEST_CASE("a path that can select nothing is an error") {
  for (const char* const path : {"",
                                 "leaf.",
                                 ".leaf",
                                 "leaf..a",
                                 "leaf[0]",
                                 "r_leaf[-1]",
                                 "r_leaf[x]",
                                 "r_leaf[\"0\"]",
                                 "r_leaf[2147483648]",
                                 "r_leaf[0",
                                 "r_leaf[0]a",
                                 "r_leaf[0][0]",
                                 "m_i32[x]",
                                 "m_i32[2147483648]",
                                 "m_child[-1]",
                                 "m_flag[yes]",
                                 "m_str[\"a]",
                                 "m_str[\"\\q\"]",
                                 "m_str[\"a\"~]",
                                 "m_str.key",
                                 "m_str[a].b",
                                 "0",
                                 "536870912",
                                 "900.name",
                                 "leaf...i32",
                                 "(wirecases.p2.x_i32)",
                                 "wirecases.p2.x_i32",
                                 "wirecases.p2.All.i32"}) {
    INFO(path);
    const auto differ = wirespan::Differ::create(wirespan::descriptor<p3::All>(),
                                                 {.ignore = {path},
                                                  .extensions = wirespan::extensions<p2::x_i32>,
                                                  .types = wirespan::types<p2::All>});
    REQUIRE(!differ.has_value());
    CHECK(differ.error().path() == path);
  }
  CHECK(report<Login>("", "", {.ignore = {"any.user"}}) ==
        "no known type that an Any may hold has a field \"user\", in any.user");
  CHECK(report("", "", {.unordered = {"r_leaf[0]"}}).starts_with("only a list can be unordered"));
  CHECK(report("r_leaf {}", "", {.ignore = {"r_leaf[0].a"}, .unordered = {"r_leaf"}})
            .starts_with("no path can go on through an index of an unordered list"));
}

TEST_CASE("a Differ resolves once, and hands out each difference as it is found") {
  const p3::All before{.i32 = 1, .i64 = 1, .str = "old"};
  const p3::All after{.i32 = 2, .i64 = 2, .str = "new"};
  std::string lines;
  const auto differ =
      wirespan::Differ::create(wirespan::descriptor<p3::All>(), {.ignore = {"str"}});
  REQUIRE(differ);
  const auto count = differ->for_each(
      before, after, [&](const wirespan::Difference& one) { lines += one.report(); });
  CHECK(count.value() == 2);
  CHECK(lines == "modified: i32: 1 -> 2\nmodified: i64: 1 -> 2\n");
  CHECK(differ->compare(before, after).value().report() == lines);
  CHECK(!wirespan::Differ().compare(before, after).has_value());
}

TEST_CASE("diff with a tolerance") {
  CHECK(report("dbl: 1e-9 flt: 1", "flt: 1.05", {.margin = 0.1}).empty());
  CHECK(report("p_dbl: [100, 1, inf, nan, inf]", "p_dbl: [101, 2, inf, -nan, 1e308]",
               {.fraction = 0.01}) ==
        "modified: p_dbl[1]: 1 -> 2\nmodified: p_dbl[4]: inf -> 1e+308\n");
  CHECK(report("", "", {.fraction = 1}).starts_with("a margin is at least 0"));
}

TEST_CASE("diff of unordered lists") {
  CHECK(report("p_i32: [3, 1, 1, 2]", "p_i32: [4, 2, 1, 3]", {.unordered = {"p_i32"}}) ==
        "deleted: p_i32[2]: 1\nadded: p_i32[0]: 4\n");
  CHECK(report("r_leaf { r: [1, 2] a: 1 } r_leaf { s: 'x' }",
               "r_leaf { s: 'x' } r_leaf { r: [2, 1] }",
               {.ignore = {"r_leaf.a"}, .unordered = {"r_leaf", "r_leaf.r"}})
            .empty());
  CHECK(report("r_child { dbl: 0.01 }", "r_child {}", {.unordered = {"r_child"}, .margin = 1})
            .empty());
}

TEST_CASE("unordered strings, and floats of every kind") {
  CHECK(report("r_str: ['b', 'a', 'a', '']", "r_str: ['', 'a', 'c', 'b']",
               {.unordered = {"r_str"}}) == "deleted: r_str[2]: \"a\"\nadded: r_str[2]: \"c\"\n");
  CHECK(report("p_flt: [nan, -1, inf, 0.05, -inf, 5]", "p_flt: [-0.04, inf, -nan, -1.05, inf, 5]",
               {.unordered = {"p_flt"}, .margin = 0.1}) ==
        "deleted: p_flt[4]: -inf\nadded: p_flt[4]: inf\n");
  CHECK(report("p_i32: [1, 2]", "p_i32: [2]", {.ignore = {"p_i32[0]"}, .unordered = {"p_i32"}})
            .empty());
}

/// The most pairs that `near` allows, by the plainest search for augmenting paths.
std::size_t most_pairs(std::size_t count,
                       const std::function<bool(std::size_t, std::size_t)>& near) {
  std::vector<std::size_t> partner(count, count);
  std::vector<bool> seen;
  const std::function<bool(std::size_t)> place = [&](std::size_t i) {
    for (std::size_t j = 0; j < count; ++j) {
      if (seen[j] || !near(i, j)) continue;
      seen[j] = true;
      if (partner[j] != count && !place(partner[j])) continue;
      partner[j] = i;
      return true;
    }
    return false;
  };
  std::size_t pairs = 0;
  for (std::size_t i = 0; i < count; ++i) {
    seen.assign(count, false);
    pairs += place(i) ? 1U : 0U;
  }
  return pairs;
}

TEST_CASE("in crowded clouds of points too, as many are paired as can be") {
  Dice dice(4);
  for (int trial = 0; trial < 20; ++trial) {
    std::array<std::vector<p3::All>, 2> clouds;
    for (std::size_t i = 0; i < 300; ++i) {
      clouds[i % 2].push_back({.flt = static_cast<float>(dice.below(30)) - 9,
                               .dbl = static_cast<double>(dice.below(30)) - 9});
    }
    const double fraction = trial % 2 == 0 ? 0 : 0.25;
    const auto near = [&](double x, double y) {
      return std::abs(x - y) <= std::max(2.0, fraction * std::max(std::abs(x), std::abs(y)));
    };
    const std::size_t pairs = most_pairs(150, [&](std::size_t i, std::size_t j) {
      return near(clouds[0][i].flt, clouds[1][j].flt) && near(clouds[0][i].dbl, clouds[1][j].dbl);
    });
    const auto found =
        wirespan::diff(p3::All{.r_child = clouds[0]}, p3::All{.r_child = clouds[1]},
                       {.unordered = {"r_child"}, .margin = 2, .fraction = fraction});
    REQUIRE(found.value().size() == 300 - 2 * pairs);
  }
}

TEST_CASE("within a tolerance, as many elements are paired as can be") {
  Dice dice(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::array<std::array<p3::All, 5>, 2> points{};
    std::array<std::array<double, 5>, 2> numbers{};
    for (std::size_t i = 0; i < 10; ++i) {
      points[i / 5][i % 5] = {.flt = static_cast<float>(dice.below(4)),
                              .dbl = static_cast<double>(dice.below(5))};
      numbers[i / 5][i % 5] = static_cast<double>(dice.below(9));
    }
    const auto fewest_left = [](auto near) {
      std::array<std::size_t, 5> order{0, 1, 2, 3, 4};
      std::size_t fewest = 10;
      do {
        std::size_t left = 0;
        for (std::size_t i = 0; i < 5; ++i) left += near(i, order[i]) ? 0U : 2U;
        fewest = std::min(fewest, left);
      } while (std::ranges::next_permutation(order).found);
      return fewest;
    };
    const std::size_t expected = fewest_left([&](std::size_t i, std::size_t j) {
                                   return std::abs(points[0][i].flt - points[1][j].flt) <= 1 &&
                                          std::abs(points[0][i].dbl - points[1][j].dbl) <= 1;
                                 }) +
                                 fewest_left([&](std::size_t i, std::size_t j) {
                                   return std::abs(numbers[0][i] - numbers[1][j]) <= 1;
                                 });
    const auto found = wirespan::diff(p3::All{.p_dbl = numbers[0], .r_child = points[0]},
                                      p3::All{.p_dbl = numbers[1], .r_child = points[1]},
                                      {.unordered = {"p_dbl", "r_child"}, .margin = 1});
    REQUIRE(found.value().size() == expected);
  }
}

TEST_CASE("diff of long unordered lists") {
  std::vector<double> a(20'000);
  std::iota(a.begin(), a.end(), 0);
  std::vector<double> b(a.rbegin(), a.rend());
  b[7] = -5;
  for (const double margin : {0.0, 0.25}) {
    CHECK(wirespan::diff(p3::All{.p_dbl = a}, p3::All{.p_dbl = b},
                         {.unordered = {"p_dbl"}, .margin = margin})
              .value()
              .report() == "deleted: p_dbl[19992]: 19992\nadded: p_dbl[7]: -5\n");
  }
}

TEST_CASE("the result of diff is no condition, and only a list can be unordered") {
  static_assert(!std::is_constructible_v<bool, decltype(wirespan::diff(p3::All{}, p3::All{}))>);
  CHECK(report("", "", {.unordered = {"leaf.a"}}) == "only a list can be unordered, in leaf.a");
}

TEST_CASE("diff of views, of two types and of a cycle") {
  const p3::All one{.i32 = 1};
  const p2::All other;
  const auto box = our_message<p3::All>("\x92\x01\x02\x08\x02");
  const auto child = wirespan::MessageView(*box).get("child").value();
  CHECK(wirespan::diff(one, std::get<wirespan::MessageView>(child)).value().report() ==
        "modified: i32: 1 -> 2\n");
  CHECK(wirespan::diff(wirespan::MessageView(one), other).error().message() ==
        "two types: wirecases.p3.All and wirecases.p2.All");

  std::array<p3::All, 2> twins;
  for (p3::All& twin : twins) twin.r_child = twins;
  CHECK(wirespan::diff(twins[0], twins[1]).error().code() == ErrorCode::too_deep);
  CHECK(wirespan::diff(twins[0], twins[1], {.unordered = {"wirecases.p3.All.r_child"}})
            .error()
            .code() == ErrorCode::too_deep);
}

/// The paths that libprotobuf reports, cut before the key of a map, which it spells in another way.
class PathReporter : public MessageDifferencer::Reporter {
 public:
  using Path = std::vector<MessageDifferencer::SpecificField>;
  void ReportAdded(const pb::Message&, const pb::Message&, const Path& path) override { add(path); }
  void ReportDeleted(const pb::Message&, const pb::Message&, const Path& path) override {
    add(path);
  }
  void ReportModified(const pb::Message&, const pb::Message&, const Path& path) override {
    if (path.back().field->message_type() == nullptr) add(path);
  }

  std::set<std::string> paths;

 private:
  void add(const Path& path) {
    std::string text;
    for (const auto& step : path) {
      if (!text.empty()) text += '.';
      text += step.field->is_extension() ? "(" + step.field->full_name() + ")" : step.field->name();
      if (step.field->is_map()) break;
      if (step.field->is_repeated()) text += "[" + std::to_string(step.index) + "]";
    }
    paths.insert(text);
  }
};

std::string before_any_key(const std::string& path) {
  std::size_t end = path.size();
  for (const std::string_view map :
       {"by_key[", "by_other_key[", "shade_of[", "by_id[", "named[", "labels["}) {
    if (const std::size_t at = path.find(map); at != std::string::npos)
      end = std::min(end, at + map.size() - 1);
  }
  return path.substr(0, end);
}

TEST_CASE("diff agrees with == and with MessageDifferencer on random messages") {
  namespace wire = tangle::wire;
  const pb::LogSilencer quiet;
  const wirespan::Extensions extensions =
      wirespan::extensions<wire::extra, wire::extra_needs, wire::extra_shades, wire::extra_bytes>;
  Dice dice(2);
  int equal = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const std::string first = random_bytes<tangle::Knot>(dice);
    const std::string second = first + random_bytes<tangle::Knot>(dice, dice.below(6));
    auto x = their_message<tangle::Knot>(first);
    auto y = their_message<tangle::Knot>(second);
    const auto a = our_message<wire::Knot>(first);
    const auto b = our_message<wire::Knot>(trial % 2 == 0 ? second : y.SerializePartialAsString());
    INFO(support::to_hex(first) << " " << support::to_hex(second));
    REQUIRE(wirespan::diff(a, b).value().empty() == (a == b));
    equal += a == b ? 1 : 0;

    // There, floats are compared as numbers, and here by their bits.
    DiffOptions options{.unknown_fields = false, .extensions = extensions};
    MessageDifferencer differencer;
    for (const char* name : {"real", "ratio", "floats"}) {
      options.ignore.push_back(std::string("tangle.Plain.") + name);
      differencer.IgnoreField(tangle::Plain::descriptor()->FindFieldByName(name));
    }
    x.DiscardUnknownFields();
    y.DiscardUnknownFields();
    PathReporter theirs;
    differencer.ReportDifferencesTo(&theirs);
    differencer.Compare(x, y);
    std::set<std::string> ours;
    for (const auto& one : wirespan::diff(a, b, options).value())
      ours.insert(before_any_key(one.path));
    REQUIRE(ours == theirs.paths);

    y = x;
    std::reverse(y.mutable_list()->pointer_begin(), y.mutable_list()->pointer_end());
    if (y.list_size() != 0 && dice.one_in(2)) y.mutable_list(0)->set_number(dice.one_in(2) ? 1 : 0);
    options.unordered = {"tangle.Knot.list"};
    differencer.TreatAsSet(tangle::Knot::descriptor()->FindFieldByName("list"));
    const auto reversed = our_message<wire::Knot>(y.SerializePartialAsString());
    REQUIRE(wirespan::diff(a, reversed, options).value().empty() == differencer.Compare(x, y));
  }
  CHECK(equal > 20);
  CHECK(equal < 500);
}

TEST_CASE("the matcher in Catch2") {
  const p3::All actual{.i32 = 1, .dbl = 2.01};
  const auto matcher = wirespan::equals_message(parsed<p3::All>("i32: 2 dbl: 2"), {.margin = 0.1});
  CHECK_THAT((p3::All{.i32 = 2, .dbl = 2.01}), matcher);
  CHECK_THAT(actual, !matcher);
  CHECK(!matcher.match(actual));
  CHECK(matcher.toString() ==
        "equals { i32: 2 dbl: 2 }\nwith these changes to what was expected:\n"
        "modified: i32: 2 -> 1\n");

  const auto misspelt = wirespan::equals_message(actual, {.ignore = {"i33"}});
  CHECK(!misspelt.match(actual));
  CHECK(!(!misspelt).match(actual));
  CHECK(misspelt.toString().ends_with("has no field \"i33\", in i33"));
}

TEST_CASE("the matcher in GoogleTest") {
  const std::vector<p3::All> actual{{.i32 = 1}, {.str = "x"}};
  const testing::Matcher<const p3::All&> matcher = wirespan::equals_message(p3::All{.i32 = 1});
  CHECK(testing::Value(actual, testing::ElementsAre(matcher, testing::Not(matcher))));
  testing::StringMatchResultListener listener;
  CHECK(!testing::ExplainMatchResult(matcher, p3::All{.i32 = 3}, &listener));
  CHECK(listener.str() == "with these changes to what was expected:\nmodified: i32: 1 -> 3\n");
  CHECK(testing::DescribeMatcher<const p3::All&>(matcher, true) == "differs from { i32: 1 }");
}

}
}
