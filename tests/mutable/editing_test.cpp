// Code that is ordinary with libprotobuf, written with both, side by side.
#include <cases2.pb.h>

#include <sstream>
#include <wirespan/iostream.hpp>
#include <wirespan/protobuf.hpp>

#include "helpers.hpp"

namespace {

using Theirs = wirecases::p2::All;

void check_same(const All& ours, const Theirs& theirs) {
  CHECK(line_of(ours) == theirs.ShortDebugString());
  CHECK(ours == wirespan::from_proto<All>(theirs).value());
}

TEST_CASE("fields with presence compare, add and convert as they do in a lazy struct") {
  All ours{.str = std::optional<std::string>("a")};
  Theirs theirs;
  ours.str += "b";
  theirs.set_str("ab");
  ours.d_str += '!';
  theirs.mutable_d_str()->push_back('!');
  ours.pick.o_i32 = std::optional(4);
  ours.pick.o_i32 *= 2;
  ours.pick.o_str = std::optional<std::string>();
  theirs.set_o_i32(8);
  check_same(ours, theirs);
  CHECK(ours.str == "ab");
  CHECK(ours.pick.o_i32 > 7);

  const std::optional<std::int64_t> number = ours.pick.o_i32;
  CHECK(number.value_or(0) == 8);
  std::optional<std::string> text = ours.str;
  CHECK(text.value_or("") == "ab");
  ours.pick.o_str = text;
  ours.pick.o_str += "c";
  CHECK(ours.pick.o_str == "abc");
  ours.str = std::nullopt;
  text = ours.str;
  CHECK_FALSE(text.has_value());
}

TEST_CASE("elements are swapped and sorted in place") {
  All ours{.r_i32 = {1, 2, 3}, .r_leaf = {{.a = 2}, {.a = 3}, {.a = 1}}};
  Theirs theirs;
  REQUIRE(wirespan::to_proto(ours, theirs));

  std::swap(ours.r_i32[0], ours.r_i32[2]);
  std::ranges::sort(ours.r_leaf, {}, [](const Leaf& leaf) { return leaf.a(); });
  theirs.mutable_r_i32()->SwapElements(0, 2);
  std::sort(theirs.mutable_r_leaf()->begin(), theirs.mutable_r_leaf()->end(),
            [](const auto& a, const auto& b) { return a.a() < b.a(); });
  check_same(ours, theirs);
  CHECK(ours.r_i32 == std::vector{3, 2, 1});
}

TEST_CASE("a reference outlasts another edit of its sub-message, and other entries of its map") {
  All ours;
  Leaf& leaf = ours.leaf.edit();
  Leaf& label = ours.m_leaf["label"];
  ours.leaf.edit().b = 2;
  for (int i = 0; i < 100; ++i) ours.m_leaf[std::to_string(i)].a = i;
  leaf.a = 1;
  label.s = "cat";

  Theirs theirs;
  auto& their_leaf = *theirs.mutable_leaf();
  auto& their_label = (*theirs.mutable_m_leaf())["label"];
  theirs.mutable_leaf()->set_b(2);
  for (int i = 0; i < 100; ++i) (*theirs.mutable_m_leaf())[std::to_string(i)].set_a(i);
  their_leaf.set_a(1);
  their_label.set_s("cat");
  check_same(ours, theirs);
}

All named(const std::string& name) {
  All message;
  message.str = name;
  return message;
}

TEST_CASE("text is copied from parameters and from a reused string") {
  const std::string long_name(100, 'n');
  All ours = named(long_name + "!");
  Theirs theirs;
  theirs.set_str(long_name + "!");
  std::istringstream lines("aa\nbb\ncc\n");
  for (std::string line; std::getline(lines, line); theirs.add_r_str(line))
    ours.r_str.push_back(line);
  check_same(ours, theirs);
  CHECK(ours.r_str == std::vector<std::string>{"aa", "bb", "cc"});
}

TEST_CASE("a batch that is kept from a stream reader stays as it was read") {
  std::stringstream file;
  std::vector<Theirs> theirs(3);
  wirespan::StreamRecordWriter writer(file, wirespan::Framing::tfrecord);
  for (std::size_t i = 0; i < theirs.size(); ++i) {
    theirs[i].set_str("example " + std::to_string(i));
    REQUIRE(writer.write(named(theirs[i].str())));
  }
  std::vector<All> batch;
  for (wirespan::StreamRecordReader reader(file, wirespan::Framing::tfrecord); !reader.done();)
    batch.push_back(reader.next().value().decode<All>().value());
  REQUIRE(batch.size() == theirs.size());
  for (std::size_t i = 0; i < batch.size(); ++i) check_same(batch[i], theirs[i]);
}

TEST_CASE("a merge replaces a map's value") {
  const All prod{.m_str = {{"env", "prod"}}};
  All from_message{.m_str = {{"env", "dev"}, {"zone", "a"}}};
  All from_bytes = from_message;
  Theirs theirs;
  REQUIRE(wirespan::to_proto(from_message, theirs));

  REQUIRE(merge(from_message, prod));
  REQUIRE(merge(from_bytes, bytes_of(prod)));
  REQUIRE(theirs.MergeFromString(bytes_of(prod)));
  check_same(from_message, theirs);
  check_same(from_bytes, theirs);
  const std::map<std::string, std::string> copy(from_bytes.m_str.begin(), from_bytes.m_str.end());
  CHECK(copy == std::map<std::string, std::string>{{"env", "prod"}, {"zone", "a"}});
}

TEST_CASE("a message is assigned from a part of itself, and to one") {
  const All tree{.i32 = 1,
                 .child = {{.str = std::string(40, 's'), .child = {{.i32 = 3}}, .r_i32 = {2}}},
                 .r_child = {{.i32 = 4, .r_child = {{.i32 = 5}}}},
                 .pick = {{.o_child = {{.i32 = 6, .pick = {{.o_str = "seven"}}}}}},
                 .m_child = {{8, {.i32 = 8, .m_child = {{9, {}}}}}}};
  const auto after = [&](auto change) {
    All message = tree;
    change(message);
    return message;
  };
  CHECK(after([](All& m) { m = m.child(); }) == tree.child());
  CHECK(after([](All& m) { m = std::move(m.child.edit()); }) == tree.child());
  CHECK(after([](All& m) { m = m.child().child(); }) == tree.child().child());
  CHECK(after([](All& m) { m = m.r_child[0]; }) == tree.r_child[0]);
  CHECK(after([](All& m) { m = m.pick.o_child(); }) == tree.pick.o_child());
  CHECK(after([](All& m) { m = std::move(m.m_child[8]); }) == tree.m_child.at(8));
  CHECK(after([](All& m) { m.child = m; }).child() == tree);
  CHECK(after([](All& m) { m.r_child[0] = m; }).r_child[0] == tree);
  CHECK(after([](All& m) { m.child = m.child().child; }).child().i32() == 3);
  CHECK(after([](All& m) { m.r_child = m.r_child[0].r_child; }).r_child[0].i32() == 5);
  CHECK(after([](All& m) { m.m_child = m.m_child[8].m_child; }).m_child.contains(9));
  CHECK(after([](All& m) { m.pick = m.pick.o_child().pick; }).pick.o_str() == "seven");
  CHECK(after([](All& m) { m.pick.o_str = m.pick.o_child().pick.o_str(); }).pick.o_str() ==
        "seven");
}

TEST_CASE("presence, defaults and oneofs read as in the lazy struct") {
  const auto summary = [](const auto& m) {
    return std::string(m.d_str()) + std::to_string(m.d_i32() + m.leaf().a() + m.pick.o_i32()) +
           (m.str.has_value() ? "+" : "-");
  };
  CHECK(summary(All{}) == "seven-7-");
  CHECK(summary(p2::All{}) == "seven-7-");

  All m;
  m.d_str.edit() += " up";
  m.str = "";
  m.pick.o_leaf.edit().a = 1;
  m.pick.o_i32 = 10;
  m.pick.o_str = {};
  CHECK(summary(m) == "seven up3+");
  CHECK(m.pick.which() == p2::All::Pick::Case::o_i32);
  m.pick = {};
  m.d_str = {};
  m.leaf = {{}};
  CHECK(line_of(m) == R"(str: "" leaf { })");
}

TEST_CASE("a map is searched by any kind of text") {
  All m{.m_str = {{"a", "1"}}};
  const std::string_view key = "b";
  m.m_str[key] = "2";
  CHECK(m.m_str.at(wirespan::String("b")) == "2");
  CHECK(m.m_str.contains(key));
  CHECK(m.m_str.erase(key) == 1);
  CHECK(m.m_str.erase("b") == 0);
  CHECK_THROWS_AS(m.m_str.at(key), std::out_of_range);
}

}
