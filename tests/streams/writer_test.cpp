// The streaming writer, and output in pieces.
#include <list>
#include <map>
#include <ranges>
#include <sstream>
#include <wirespan/pieces.hpp>
#include <wirespan/writer.hpp>

#include "support/cases.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/guarded_buffer.hpp"

namespace {

namespace p2 = wirecases::p2::wire;
using All = wirecases::p3::wire::All;
using Leaf = All::Leaf;
using Pick = All::Pick::Case;
using support::from_hex;
using support::to_hex;
using wirespan::Bytes;
using wirespan::ErrorCode;
using wirespan::Writer;

std::string text_of(Bytes bytes) { return std::string(std::string_view(bytes)); }

/// The bytes in hex, or the error's message.
template <class M>
std::string written(const std::function<void(Writer<M>&)>& fill,
                    const wirespan::WriteOptions& options = {}) {
  std::vector<std::byte> buffer(4096);
  const auto result = wirespan::write<M>(buffer, fill, options);
  return result ? to_hex(Bytes(*result)) : result.error().message();
}

template <class M>
std::string encoded(const M& message) {
  return *wirespan::encode_to<std::string>(message);
}

/// Every buffer that is too short is refused and not overrun, and any other gives `expected`.
template <class M>
void check_every_size(const std::function<void(Writer<M>&)>& fill, const std::string& expected) {
  const support::GuardedBuffer memory(expected.size() + 20);
  for (std::size_t size = 0; size < expected.size() + 20; ++size) {
    CAPTURE(size);
    const auto result = wirespan::write<M>(memory.last(size), fill);
    if (size < expected.size()) {
      REQUIRE(result.error().code() == ErrorCode::buffer_too_small);
    } else {
      REQUIRE(result);
      REQUIRE(to_hex(Bytes(*result)) == to_hex(expected));
    }
  }
}

template <auto Name, class T>
concept CanSet = requires(Writer<All>& writer, T value) { writer.template set<Name>(value); };
template <auto Name, class T>
concept CanAdd = requires(Writer<All>& writer, T value) { writer.template add<Name>(value); };

static_assert(CanSet<&All::i32, int> && CanAdd<&All::p_i32, int>);
static_assert(!CanSet<&All::p_i32, int> && !CanAdd<&All::i32, int>);
static_assert(!CanSet<&All::i32, const char*> && !CanSet<&All::hue, int>);
static_assert(!CanSet<&All::leaf, Leaf>, "it would merge, not replace");
static_assert(!std::is_copy_constructible_v<Writer<All>>);

}

TEST_CASE("the writer gives encode's bytes for every kind of field, in any buffer that fits") {
  using wirecases::p3::wire::Hue;
  wirespan::Arena arena;
  const std::string text = "gr\xc3\xbc\xc3\x9f" + std::string(130, 'x');
  const Leaf leaf{.a = 1, .s = text};
  const Leaf empty{};
  const std::vector<std::int32_t> numbers{0, -1, 300};
  const std::vector<double> doubles{1.5, -0.0};
  const All all{.i32 = -1,
                .i64 = -2,
                .u32 = 3,
                .u64 = ~std::uint64_t{0},
                .s32 = -5,
                .s64 = -6,
                .flag = true,
                .f32 = 8,
                .f64 = 9,
                .sf32 = -10,
                .sf64 = -11,
                .flt = -0.0F,
                .dbl = 13,
                .str = "short",
                .blob = "a\0\xff",
                .hue = Hue::HUE_BELOW,
                .leaf = &leaf,
                .child = arena.make(All{.leaf = &empty}),
                .p_i32 = numbers,
                .p_s64 = arena.array<std::int64_t>(std::views::iota(-100, 100)),
                .p_flag = arena.array({true, false}),
                .p_f32 = arena.array({7U}),
                .p_dbl = doubles,
                .r_i32 = numbers,
                .r_str = arena.array<wirespan::String>({"", "b"}),
                .r_leaf = arena.array({leaf, empty}),
                .pick = {.o_i32 = 0},
                .m_i32 = arena.map<std::int32_t, std::int32_t>({{0, 0}, {1, -1}}),
                .m_leaf = arena.map<wirespan::String, Leaf>({{"k", leaf}, {"", Leaf{.b = 2}}}),
                .opt_str = "",
                .n2048 = 1,
                .n_max = 2};

  check_every_size<All>(
      [&](Writer<All>& to) {
        to.set<&All::i32>(-1);
        to.set<&All::i64>(-2);
        to.set<&All::u32>(3);
        to.set<&All::u64>(~std::uint64_t{0});
        to.set<&All::s32>(-5);
        to.set<&All::s64>(-6);
        to.set<&All::flag>(true);
        to.set<&All::f32>(8);
        to.set<&All::f64>(9);
        to.set<&All::sf32>(-10);
        to.set<&All::sf64>(-11);
        to.set<&All::flt>(-0.0F);
        to.set<&All::dbl>(13);
        to.set<&All::str>(std::string("short"));
        to.set<&All::blob>("a\0\xff");
        to.set<&All::hue>(Hue::HUE_BELOW);
        to.open<&All::leaf>([&](Writer<Leaf>& inner) {
          inner.set<&Leaf::a>(1);
          inner.set<&Leaf::b>(0);
          inner.set<&Leaf::s>(text);
        });
        to.open<&All::child>([](Writer<All>& inner) { inner.open<&All::leaf>([](auto&) {}); });
        to.add_all<&All::p_i32>(numbers);
        to.add_all<&All::p_i64>(std::vector<std::int64_t>{});
        to.add_all<&All::p_u32>(std::list<std::uint32_t>{});
        to.add_all<&All::p_s64>(std::views::iota(-100, 100));
        to.add_all<&All::p_flag>(std::vector<bool>{true, false});
        to.add<&All::p_f32>(7);
        to.add_all<&All::p_dbl>(doubles);
        std::istringstream once("0 -1 300");
        to.add_all<&All::r_i32>(std::views::istream<std::int32_t>(once));
        to.add_all<&All::r_str>(std::list<std::string>{"", "b"});
        to.add<&All::r_leaf>(leaf);
        to.open<&All::r_leaf>([](auto&) {});
        to.set<Pick::o_i32>(0);
        to.add_all<&All::m_i32>(std::map<std::int32_t, std::int32_t>{{0, 0}, {1, -1}});
        to.add<&All::m_leaf>("k", leaf);
        to.open<&All::m_leaf>("", [](Writer<Leaf>& inner) { inner.set<&Leaf::b>(2); });
        to.set<&All::opt_str>("");
        to.set<&All::n2048>(1);
        to.splice(encoded(All{.n_max = 2}));
      },
      encoded(all));
}

TEST_CASE("the writer writes a long array of fixed-width numbers") {
  const std::vector<double> numbers(200, 0.25);
  CHECK(written<All>([&](Writer<All>& to) { to.add_all<&All::p_dbl>(numbers); }) ==
        to_hex(encoded(All{.p_dbl = numbers})));
}

TEST_CASE("the writer writes groups and extensions") {
  check_every_size<p2::All>(
      [](Writer<p2::All>& to) {
        to.set<&p2::All::str>("\xff");
        to.open<&p2::All::grp>([](Writer<p2::All::Grp>& group) { group.set<&p2::All::Grp::x>(0); });
        to.add<&p2::All::row>({.x = 1});
        to.open<&p2::All::row>([](auto&) {});
        to.set<p2::x_i32>(5);
        to.open<p2::x_leaf>([](auto&) {});
        to.add_all<p2::x_packed>(std::array{-1, 1});
      },
      from_hex("7201ff"
               "db050800dc05"
               "e3050801e405e305e405"
               "a00605"
               "aa0600"
               "b206020102"));
}

TEST_CASE("lengths are the shortest at each boundary, and fit a buffer exactly") {
  for (const std::size_t boundary : {128U, 16384U, 2097152U}) {
    for (std::size_t size = boundary - 12; size <= boundary; ++size) {
      CAPTURE(size);
      const std::string blob(size, 'b');
      const All inner{.blob = blob};
      const All middle{.child = &inner};
      const std::string expected = encoded(All{.child = &middle});
      const auto fill = [&](Writer<All>& to) {
        to.open<&All::child>([&](Writer<All>& child) {
          child.open<&All::child>([&](Writer<All>& last) { last.set<&All::blob>(blob); });
        });
      };
      std::string buffer(expected.size(), '\0');
      REQUIRE(wirespan::write<All>(buffer, fill));
      REQUIRE((buffer == expected));
      REQUIRE(!wirespan::write<All>(std::span(buffer).subspan(1), fill));
    }
  }
}

TEST_CASE("a zero overwrites an earlier value") {
  CHECK(written<All>([](Writer<All>& to) { to.set<&All::i32>(0); }).empty());
  CHECK(written<All>([](Writer<All>& to) {
          to.set<&All::str>("a");
          to.set<&All::i32>(0);
          to.set<&All::str>("");
        }) == "7201617200");
  CHECK(written<All>([](Writer<All>& to) {
          to.open<&All::leaf>([](Writer<Leaf>& leaf) { leaf.set<&Leaf::a>(5); });
          to.open<&All::leaf>([](Writer<Leaf>& leaf) { leaf.set<&Leaf::a>(0); });
        }) == "8a010208058a01020800");
  CHECK(written<All>([](Writer<All>& to) {
          to.splice("\x08\x05");
          to.set<&All::i32>(0);
        }) == "08050800");
  CHECK(written<All>([](Writer<All>& to) {
          to.merge({.i32 = 5});
          to.set<&All::i32>(0);
        }) == "08050800");
}

TEST_CASE("the writer's errors name the cause and the field") {
  CHECK(written<All>([](Writer<All>& to) {
          to.open<&All::child>([](Writer<All>& child) {
            child.open<&All::m_leaf>("k", [](Writer<Leaf>& leaf) { leaf.set<&Leaf::s>("\xff"); });
            child.open<&All::leaf>([](Writer<Leaf>& leaf) { leaf.set<&Leaf::s>("\xfe"); });
          });
          to.open<&All::leaf>([](auto&) {});
        }) == "invalid UTF-8, in child.m_leaf.value.s");
  CHECK(written<All>([](Writer<All>& to) { to.add<&All::r_leaf>({.s = "\xff"}); }) ==
        "invalid UTF-8, in r_leaf.s");
  CHECK(written<All>([](Writer<All>& to) {
          to.open<&All::child>([](Writer<All>& child) { child.splice("\x08\x01\x72\x05ok"); });
        }) == "truncated string at byte 2, in child.str");
}

TEST_CASE("a parent cannot be used while its sub-message is open") {
  const std::vector<std::function<void(Writer<All>&)>> uses{
      [](Writer<All>& to) { to.set<&All::i32>(1); },
      [](Writer<All>& to) { to.set<&All::opt_str>(""); },
      [](Writer<All>& to) { to.set<&All::str>("a"); },
      [](Writer<All>& to) { to.add_all<&All::p_i32>(std::array{1}); },
      [](Writer<All>& to) { to.open<&All::leaf>([](auto&) {}); },
      [](Writer<All>& to) { to.splice("\x08\x01"); },
      [](Writer<All>& to) { to.merge({.i32 = 1}); },
      [](Writer<All>& to) { to.checkpoint(); },
      [](Writer<All>& to) { to.roll_back(); }};
  for (const auto& use : uses) {
    CHECK_THAT(
        written<All>([&](Writer<All>& to) { to.open<&All::child>([&](auto&) { use(to); }); }),
        Catch::Matchers::StartsWith("a writer was used while its sub-message was open"));
  }
}

TEST_CASE("the writer refuses values that lie in its buffer") {
  std::array<std::int32_t, 16> memory{1, 1};
  const std::span<std::byte> buffer = std::as_writable_bytes(std::span(memory));
  const Bytes start(buffer.data(), 2);
  const auto code = [&](const std::function<void(Writer<All>&)>& use) {
    const auto fill = [&](Writer<All>& to) {
      to.set<&All::i32>(1);
      use(to);
    };
    return wirespan::write<All>(buffer, fill).error().code();
  };
  CHECK(code([&](Writer<All>& to) { to.set<&All::blob>(start); }) == ErrorCode::buffer_in_use);
  CHECK(code([&](Writer<All>& to) { to.splice(start); }) == ErrorCode::buffer_in_use);
  CHECK(code([&](Writer<All>& to) { to.merge({.blob = start}); }) == ErrorCode::buffer_in_use);
  CHECK(code([&](Writer<All>& to) { to.add_all<&All::p_i32>(memory); }) ==
        ErrorCode::buffer_in_use);
}

TEST_CASE("the writer nests as deep as decode reads, and stops endless recursion") {
  int levels = 0;
  std::function<void(Writer<All>&)> descend = [&](Writer<All>& to) {
    if (levels-- != 0) to.open<&All::child>(descend);
  };
  levels = wirespan::default_max_depth;
  CHECK(wirespan::validate<All>(from_hex(written<All>(descend))));
  levels = -1;
  CHECK_THAT(written<All>(descend), Catch::Matchers::StartsWith("nesting past the depth limit"));
  const auto spliced = [](Writer<All>& to) {
    to.open<&All::child>([](Writer<All>& child) { child.splice("\x8a\x01\0"); });
  };
  CHECK(written<All>(spliced, {.max_depth = 2}) == "9201038a0100");
  CHECK_THAT(written<All>(spliced, {.max_depth = 1}), Catch::Matchers::StartsWith("nesting past"));
  CHECK(written<All>([](Writer<All>& to) { to.add<&All::p_i32>(1); }, {.max_depth = 0}) ==
        "aa010101");
}

TEST_CASE("required fields are judged on the merged whole") {
  using p2::Need;
  using p2::NeedBox;
  const auto half = [](Writer<NeedBox>& to) {
    to.open<&NeedBox::one>([](Writer<Need>& need) { need.set<&Need::id>(1); });
  };
  CHECK(written<NeedBox>(half) == "missing required field hue at byte 2, in one");
  CHECK(written<NeedBox>(half, {.partial = true}) == "0a020801");
  CHECK(written<NeedBox>([&](Writer<NeedBox>& to) {
          half(to);
          to.open<&NeedBox::one>([](Writer<Need>& need) { need.merge({.hue = p2::Hue::HUE_RED}); });
        }) == "0a0208010a021001");
}

TEST_CASE("rolling back inside open sub-messages keeps as many elements as fit") {
  const std::vector<Leaf> leaves(40, Leaf{.a = 1, .s = "element"});
  const auto with = [&](std::size_t count) {
    const All inner{.r_leaf = std::span(leaves).first(count)};
    const All middle{.child = &inner};
    return encoded(All{.child = &middle});
  };
  const auto fill_up = [](Writer<All>& list) {
    while (list.status()) {
      list.checkpoint();
      list.open<&All::r_leaf>([](Writer<Leaf>& leaf) {
        leaf.set<&Leaf::a>(1);
        leaf.set<&Leaf::s>("element");
      });
    }
    list.roll_back();
  };
  const support::GuardedBuffer memory;
  std::size_t count = 0;
  for (std::size_t size = with(0).size(); size < 400; ++size) {
    CAPTURE(size);
    if (with(count + 1).size() <= size) ++count;
    const auto result = wirespan::write<All>(memory.last(size), [&](Writer<All>& to) {
      to.open<&All::child>([&](Writer<All>& child) { child.open<&All::child>(fill_up); });
    });
    REQUIRE(result);
    REQUIRE(text_of(*result) == with(count));
  }
}

TEST_CASE("rolling back keeps an error from before the checkpoint") {
  CHECK(written<All>([](Writer<All>& to) {
          to.set<&All::str>("\xff");
          to.open<&All::leaf>([](Writer<Leaf>& leaf) { leaf.roll_back(); });
          to.checkpoint();
          to.roll_back();
        }) == "invalid UTF-8, in str");
  CHECK(written<All>([](Writer<All>& to) {
          to.set<&All::i32>(1);
          to.set<&All::str>("\xff");
          to.roll_back();
          to.set<&All::i32>(0);
          to.set<&All::flag>(true);
        }) == "3801");
}

TEST_CASE("a sub-message whose callback throws is left out") {
  CHECK(written<All>([](Writer<All>& to) {
          const auto fail = [](Writer<Leaf>& leaf) {
            leaf.set<&Leaf::a>(1);
            throw std::runtime_error("no more data");
          };
          CHECK_THROWS(to.open<&All::leaf>(fail));
          to.set<&All::i32>(2);
        }) == "0802");
}

TEST_CASE("a sink and a gather list give encode's bytes for every wire case") {
  std::size_t tried = 0;
  const auto check = [&]<class M>(const wirespan::Result<M>& message) {
    for (const bool canonical : {false, true}) {
      const std::string expected =
          *wirespan::encode_to<std::string>(*message, {.canonical = canonical});
      std::string received;
      const auto sink = [&](Bytes piece) {
        return received += std::string_view(piece), !piece.empty();
      };
      for (const std::size_t size : {1U, 2U, 7U, 64U}) {
        std::vector<char> buffer(size);
        received.clear();
        REQUIRE(*wirespan::encode_to_sink(*message, buffer, sink, {.canonical = canonical}) ==
                expected.size());
        REQUIRE(to_hex(received) == to_hex(expected));
      }
      wirespan::Arena arena;
      received.clear();
      REQUIRE(std::ranges::all_of(
          *wirespan::encode_to_pieces(*message, arena, {.canonical = canonical}), sink));
      REQUIRE(to_hex(received) == to_hex(expected));
    }
    ++tried;
  };
  for (const support::WireCase& row : support::wire_cases()) {
    CAPTURE(row.name);
    if (row.verdict != "ok") continue;
    if (row.message == "wirecases.p3.All") check(wirespan::decode<All>(row.input));
    if (row.message == "wirecases.p2.All") check(wirespan::decode<p2::All>(row.input));
  }
  CHECK(tried > 50);
}

TEST_CASE("a sink sees nothing of a bad message, and nothing after it has failed") {
  std::array<char, 8> buffer{};
  int calls = 0;
  const auto refuse = [&](Bytes) { return ++calls, false; };
  const std::string blob(100, 'b');
  const auto code = [&](const auto& message) {
    return wirespan::encode_to_sink(message, buffer, refuse).error().code();
  };
  CHECK(code(All{.blob = blob, .opt_str = "\xff"}) == ErrorCode::invalid_utf8);
  CHECK(code(p2::Need{.id = 1}) == ErrorCode::missing_required);
  CHECK(code(All{.blob = buffer}) == ErrorCode::buffer_in_use);
  CHECK(calls == 0);
  CHECK(code(All{.i32 = 1}) == ErrorCode::io_failure);
  CHECK(code(All{.blob = blob, .opt_str = blob}) == ErrorCode::io_failure);
  CHECK(calls == 2);
  CHECK(wirespan::encode_to_sink(All{.i32 = 1}, std::span<char>(), refuse).error().code() ==
        ErrorCode::buffer_too_small);
}

TEST_CASE("a gather list refers to large payloads and copies the rest") {
  const std::string large(wirespan::large_payload_size, 'l');
  const std::string small(wirespan::large_payload_size - 1, 's');
  const std::string child = encoded(All{.blob = large});
  const std::string input = from_hex("92018308") + child;
  const std::vector<Bytes> blobs(20, small);
  All message = *wirespan::decode<All>(input);
  message.blob = large;
  message.r_blob = blobs;

  std::vector<std::byte> memory(1 << 16);
  wirespan::Arena arena(memory);
  const std::span<const Bytes> pieces = *wirespan::encode_to_pieces(message, arena);
  REQUIRE(pieces.size() == 5);
  CHECK(pieces[1].data() == Bytes(large).data());
  CHECK(pieces[3].data() == Bytes(input).data() + 4);
  std::string joined;
  for (const Bytes piece : pieces) joined += std::string_view(piece);
  CHECK((joined == encoded(message)));
}
