// What the handlers of `read` see, and how a read ends. tests/differential compares the values.
#include <wirespan/google/protobuf/struct.wirespan.hpp>
#include <wirespan/reader.hpp>
#include <wirespan/records.hpp>

#include "core/helpers.hpp"
#include "safety/spelling.hpp"

namespace {

using safety::group;
using safety::nested;
using safety::number;
using safety::varint;
using wirespan::Flow;
using wirespan::on;
using wirespan::Reader;
using All = p2::All;
using Leaf = p3::All::Leaf;
using List = google::protobuf::wire::ListValue;
using Value = google::protobuf::wire::Value;
using Case = Value::Kind::Case;
using Numbers = std::vector<std::int64_t>;

/// A handler that keeps the numbers that it gets.
auto into(Numbers& numbers) {
  return [&numbers](auto value) { numbers.push_back(static_cast<std::int64_t>(value)); };
}

TEST_CASE("handlers get every occurrence in wire order, and each element") {
  const std::string bytes = number(2, 5) + number(4, 1) + nested(4, "\x02\x03") + number(1, 7) +
                            number(2, 6) + from_hex("a0800004") + nested(3, "text") +
                            number(900, 9);
  Numbers seen;
  std::string names;
  Numbers unknown;
  REQUIRE(wirespan::read<Leaf>(
      bytes, wirespan::on_any([&](auto field, const auto&) { names += field.name; }),
      on<&Leaf::b>(into(seen)), on<&Leaf::r>(into(seen)),
      wirespan::on_unknown(
          [&](const wirespan::RawField& field) { unknown.push_back(field.number); })));
  CHECK(seen == Numbers{5, 1, 2, 3, 6, 4});
  CHECK(names == "as");
  CHECK(unknown == Numbers{900});
}

TEST_CASE("a oneof's handler hears of each case before its value") {
  const std::string bytes = nested(3, "a") + number(4, 1) + nested(6, "") + nested(3, "b");
  std::string story;
  REQUIRE(wirespan::read<Value>(
      bytes, on<Case::string_value>([&](wirespan::String text) { story += text; }),
      on<&Value::kind>([&](Case which) { story += std::to_string(static_cast<int>(which)); })));
  CHECK(story == "3a463b");
}

TEST_CASE("groups, closed enums, extensions and long tags reach their handlers") {
  const std::string bytes = group(92, number(1, 1)) + group(92, number(1, 2) + group(900, "")) +
                            nested(34, varint(1000) + "\x07\x01") + number(100, 3) +
                            nested(101, number(1, 4)) + number(103, 8) +
                            nested(74, number(1, 1) + number(2, 9)) + number(2048, 5) +
                            number(536870911, 6) + from_hex("808081800007");
  Numbers seen;
  Numbers unknown;
  REQUIRE(wirespan::read<All>(bytes, on<&All::row>([&](const Reader<All::Row>& row) {
                                seen.push_back(row.get<&All::Row::x>()());
                              }),
                              on<&All::p_hue>(into(seen)), on<p2::x_i32>(into(seen)),
                              on<p2::x_hue>(into(seen)),
                              on<p2::x_leaf>([&](const Reader<All::Leaf>& leaf) {
                                leaf.read(on<&All::Leaf::a>(into(seen)));
                              }),
                              on<&All::n2048>(into(seen)), on<&All::n_max>(into(seen)),
                              wirespan::on_unknown([&](const wirespan::RawField& field) {
                                unknown.push_back(field.number);
                              }))
              .error()
              .message() == "no error");
  CHECK(seen == Numbers{1, 2, 1000, 1, 3, 4, 5, 6, 7});
  CHECK(unknown == Numbers{34, 103, 74});
}

TEST_CASE("an extension that has a handler is checked, listed or not") {
  const std::string bytes = number(1, 1) + nested(101, "\x08");
  REQUIRE(wirespan::validate<All>(bytes));
  CHECK(wirespan::read<All>(bytes, on<p2::x_leaf>([](const auto&) {})).error().message() ==
        "truncated field at byte 5, in 101.1");
}

TEST_CASE("the value of a map entry is whole, and comes with the last key") {
  const std::string bytes =
      nested(73, nested(2, number(1, 1) + number(4, 8)) + nested(1, "old") +
                     nested(2, number(2, 2) + number(4, 9)) + nested(1, "new")) +
      nested(73, "");
  Numbers seen;
  std::string keys;
  REQUIRE(wirespan::read<All>(
      bytes, on<&All::m_leaf>([&](wirespan::String key, const Reader<All::Leaf>& leaf) {
        keys.append(key) += ',';
        const auto [a, b] = leaf.get<&All::Leaf::a, &All::Leaf::b>();
        seen.insert(seen.end(), {a(), b()});
        leaf.read(on<&All::Leaf::r>(into(seen)));
      })));
  CHECK(keys == "new,,");
  CHECK(seen == Numbers{1, 2, 8, 9, 0, 0});
}

TEST_CASE("what no handler opens is checked, unless it is to be skipped") {
  const std::string bytes = nested(1, number(4, 1)) + nested(1, nested(3, "\xff"));
  const auto look = on<&List::values>(
      [](const Reader<Value>& value) { static_cast<void>(value.get<Case::bool_value>()); });
  const std::string error = "invalid UTF-8 at byte 6, in values[1].string_value";
  CHECK(wirespan::read<List>(bytes).error().message() == error);
  CHECK(wirespan::read<List>(bytes, look).error().message() == error);
  CHECK(wirespan::read<List>(bytes, {.skip_unread = true}, on<&List::values>([](const auto&) {})));
  // As in `peek`, a member of a oneof is read with the members that could replace it.
  CHECK(wirespan::read<List>(bytes, {.skip_unread = true}, look).error().message() == error);
  const auto open = on<&List::values>(
      [](const Reader<Value>& value) { static_cast<void>(value.get<&Value::kind>()); });
  CHECK(wirespan::read<List>(bytes, {.skip_unread = true}, open).error().message() == error);
  const std::string deeper = nested(1, nested(6, bytes));
  CHECK(!wirespan::read<List>(deeper, look));
  CHECK(wirespan::read<List>(deeper, {.skip_unread = true}, look));
  CHECK(wirespan::read<p2::Need>("").error().code() == ErrorCode::missing_required);
  CHECK(wirespan::read<p2::Need>("", {.skip_unread = true}));
}

TEST_CASE("no handler runs after a stop, an error or a fault") {
  const std::string two = nested(1, number(4, 1) + number(4, 0));
  int calls = 0;
  const auto read_with = [&](const std::string& bytes, auto verdict) {
    calls = 0;
    return wirespan::read<List>(bytes, on<&List::values>([&](const Reader<Value>& value) {
                                  const auto count =
                                      on<Case::bool_value>([&](bool) { return ++calls, verdict; });
                                  CHECK(value.read(count) == Flow::stop);
                                  CHECK(value.read(count) == Flow::stop);
                                }));
  };
  CHECK(read_with(two + two + "\xff", Flow::stop));
  CHECK(calls == 1);
  CHECK(read_with(two + two, wirespan::Result<void>(wirespan::Error(ErrorCode::wrong_type)))
            .error()
            .message() == "wrong type");
  CHECK(calls == 1);
  CHECK(read_with(nested(1, number(4, 1) + "\x20") + two, Flow::proceed).error().code() ==
        ErrorCode::truncated);
  CHECK(calls == 1);
}

TEST_CASE("a handler of numbers may read its own message again") {
  const std::string run = safety::series(600, [](std::size_t i) { return varint(i * i); });
  const std::string bytes = nested(17, nested(4, run) + nested(4, std::string(300, '\1')));
  Numbers outer;
  Numbers inner;
  REQUIRE(wirespan::read<All>(bytes, on<&All::leaf>([&](const Reader<All::Leaf>& leaf) {
                                leaf.read(on<&All::Leaf::r>([&](std::int32_t value) {
                                  if (outer.empty()) leaf.read(on<&All::Leaf::r>(into(inner)));
                                  outer.push_back(value);
                                }));
                              })));
  REQUIRE(outer.size() == 900);
  CHECK(outer[599] == 599 * 599);
  CHECK(outer == inner);
}

TEST_CASE("a handler may read the group that it is in again") {
  const std::string bytes = group(92, number(1, 1)) + group(92, number(1, 2));
  Numbers seen;
  const auto twice = on<&All::row>([&](const Reader<All::Row>& row) {
    row.read(on<&All::Row::x>([&](std::int32_t) { row.read(on<&All::Row::x>(into(seen))); }));
  });
  CHECK(wirespan::read<All>(bytes, twice).error().message() == "no error");
  CHECK(seen == Numbers{1, 2});
}

TEST_CASE("a handler keeps its own copy of a function") {
  const auto total = std::make_shared<int>(0);
  const auto make = [&total] {
    const auto add = [total](auto... values) { *total += sizeof...(values); };
    return std::tuple(on<&Leaf::r>(add), wirespan::on_any(add), wirespan::on_unknown(add),
                      wirespan::each<&Leaf::r>(add));
  };
  const auto [own, any, unknown, each] = make();
  CHECK(total.use_count() == 5);
  const std::string bytes = number(4, 1) + number(1, 1) + number(900, 1);
  REQUIRE(wirespan::read<Leaf>(bytes, own, any, unknown));
  REQUIRE(wirespan::peek<Leaf>(bytes).get(each));
  CHECK(*total == 5);
}

TEST_CASE("get refuses a later fragment of a singular sub-message") {
  Numbers seen;
  const auto get = [&](const Reader<All::Leaf>& leaf) {
    seen.push_back(leaf.get<&All::Leaf::a>()());
  };
  const auto in_leaf = on<&All::leaf>(get);
  const std::string first = nested(17, number(1, 5));
  const std::string second = nested(17, number(2, 6));
  REQUIRE(wirespan::read<All>(first, in_leaf));
  CHECK(seen == Numbers{5});

  const std::string both = first + second;
  const wirespan::Error error = wirespan::read<All>(both, in_leaf).error();
  CHECK(error.message() ==
        "too many split or superseded sub-messages at byte 7, in leaf (Reader::get cannot merge "
        "fragments: use handlers, or peek)");
  CHECK(error.code() == wirespan::ErrorCode::too_fragmented);
  CHECK(wirespan::read<All>(both, {.skip_unread = true}, in_leaf).error().code() == error.code());

  // The fragments may lie in those of a parent.
  const auto in_child = on<&All::child>([&](const Reader<All>& child) { child.read(in_leaf); });
  const std::string split_parent = nested(18, first) + nested(18, second);
  CHECK(wirespan::read<All>(split_parent, in_child).error().code() == error.code());
  const std::string whole_parent = nested(18, first) + second;
  CHECK(wirespan::read<All>(whole_parent, in_child, in_leaf));
}

TEST_CASE("a function that is given as std::ref keeps its state") {
  struct Counter {
    int count = 0;
    void operator()(std::int32_t) { ++count; }
  } counter;
  REQUIRE(wirespan::read<Leaf>("\x22\3abc", on<&Leaf::r>(std::ref(counter))));
  CHECK(counter.count == 3);
  REQUIRE(wirespan::peek<Leaf>("\x22\3abc").get(wirespan::each<&Leaf::r>(std::ref(counter))));
  CHECK(counter.count == 6);
}

TEST_CASE("a frame is read with offsets in its stream") {
  wirespan::RecordReader records("\2\x08\5\1\x08", wirespan::Framing::delimited);
  Numbers seen;
  CHECK(wirespan::read<Leaf>(*records.next(), on<&Leaf::a>(into(seen))));
  CHECK(wirespan::read<Leaf>(*records.next(), on<&Leaf::a>(into(seen))).error().offset() == 4);
  CHECK(seen == Numbers{5});
}

}
