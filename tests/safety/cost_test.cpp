// Hard shapes give libprotobuf's values or a clear refusal, under caps on time, memory and stack.
// How their cost grows is judged in tests/growth.
#include <sys/mman.h>

#include <wirespan/text.hpp>

#include "capped.hpp"
#include "differential/agreement.hpp"
#include "differential/tangle.hpp"
#include "spelling.hpp"
#include "support/catch.hpp"

namespace safety {
namespace {

using namespace differential;
using wirespan::ErrorCode;

// Fields of tangle.Knot.
constexpr int left = 1, list = 2, count = 3, picked = 4, by_key = 8, loop = 9, shades = 11;
constexpr int shade_of = 12, need = 13, steps = 15, extra = 20, unknown = 900;

constexpr std::size_t many = 60'000;
constexpr wirespan::Extensions known = known_to<Knot>;
constexpr Caps at_the_ceiling{.stack = std::size_t{8} << 20};

/// Decodes, walks, compares, hashes, prints, copies and encodes in both ways.
bool reads_right(const std::string& bytes) {
  return finishes([&] {
    const Oracle oracle = oracle_for<Knot>();
    expect(oracle.merge(bytes) && oracle.complete(), "libprotobuf accepts the shape");
    const Knot knot = must(wirespan::decode<Knot>(bytes, {.extensions = known}), "decode");
    expect_same(differential::list(knot).text, oracle.list().text, "the values");
    expect_same(encoded(knot, true), oracle.canonical(), "the canonical bytes");
    const std::string passed = must(wirespan::encode_to<std::string>(knot), "encode");
    wirespan::Arena arena;
    const Knot copy = must(wirespan::clone(decoded<Knot>(passed), arena), "clone");
    expect(copy == knot && wirespan::hash(copy) == wirespan::hash(knot), "a copy is equal");
    expect(!wirespan::to_text(knot).empty(), "it prints");
  });
}

template <class M = Knot>
bool is_refused(const std::string& bytes, ErrorCode code, int max_depth = 100, Caps caps = {}) {
  return finishes(
      [&] {
        const wirespan::DecodeOptions options{.max_depth = max_depth, .extensions = known_to<M>};
        const wirespan::Error error = wirespan::decode<M>(bytes, options).error();
        expect(error.code() == code, ("the error is another than: " + error.message()).c_str());
        expect(wirespan::peek<M>(bytes, max_depth)
                       .decode({.extensions = known_to<M>})
                       .error()
                       .code() == code,
               "peek gives the same error");
      },
      caps);
}

TEST_CASE("the caps stop a job that passes them") {
  CHECK(finishes([] {}));
  CHECK_FALSE(finishes(
      [] {
        for (volatile bool busy = true; busy;) busy = true;
      },
      {.cpu_seconds = 1}));
}

TEST_CASE("many fragments, elements, entries and unknown fields are read right") {
  const auto entry = [](std::size_t key) {
    return nested(shade_of, nested(1, std::to_string(key * 7919 % many)) + number(2, key % 2));
  };
  CHECK(reads_right(repeated(many, nested(left, number(steps, 1)))));
  CHECK(reads_right(repeated(many, nested(extra, number(steps, 1)))));
  CHECK(reads_right(repeated(many, nested(picked, number(steps, 1)) + number(6, 1))));
  CHECK(reads_right(repeated(many, number(steps, 2) + number(shades, 1) + number(shades, 77))));
  CHECK(reads_right(series(many, entry)));
  CHECK(reads_right(series(many, [&](std::size_t i) { return entry(i % 3); })));
  CHECK(reads_right(series(many, [](std::size_t i) { return number(many + unknown - i, i); })));
}

TEST_CASE("sub-messages may be split at 16 levels and no more") {
  constexpr int limit = wirespan::max_split_levels;
  STATIC_REQUIRE(limit == 16);
  CHECK(reads_right(repeated(many / 100, deep(limit, left, number(steps, 1), nested))));
  CHECK(is_refused(repeated(2, deep(limit + 1, left, "", nested)), ErrorCode::too_fragmented));
  // The count starts again inside a message that is not split.
  const std::string split = repeated(2, deep(limit, left, number(steps, 1), nested));
  CHECK(reads_right(repeated(2, deep(limit, left, nested(list, split), nested))));
}

TEST_CASE("a tree that is split at every level is refused before it costs much") {
  const auto two_trees = [](int levels, const std::string& between) {
    std::string tree = number(count, 1);
    for (int level = 0; level < levels; ++level)
      tree = nested(left, tree).append(nested(picked, tree));
    return tree + between + tree;
  };
  CHECK(reads_right(two_trees(4, repeated(many / 10, number(count, 2)))));
  CHECK(is_refused(two_trees(10, repeated(many, number(count, 2))), ErrorCode::too_fragmented));
}

TEST_CASE("a part of a message that was accepted can be encoded alone") {
  // Its fragments lie far apart, in bytes that its own size says nothing of.
  const std::string fragment = nested(left, nested(list, nested(need, number(1, 1))));
  const std::string bytes = fragment + repeated(many * 2, number(count, 2)) + fragment;
  const Knot whole = decoded<Knot>(bytes);
  CHECK(wirespan::encode_to<std::string>(Knot{.left = whole.left}).error().message() == "no error");
  CHECK(wirespan::encode_to<std::string>(whole.left()).error().message() == "no error");
}

TEST_CASE("incomplete map entries may be superseded, within the limit on visits") {
  const auto lacking = [](std::size_t key) {
    return nested(by_key, number(1, key) + nested(2, nested(need, "")));
  };
  const auto whole = [](std::size_t key) { return nested(by_key, number(1, key)); };
  CHECK(reads_right(repeated(many / 4, lacking(1)) + whole(1)));
  CHECK(reads_right(series(64, lacking) + series(64, whole)));
  CHECK(is_refused(series(64, lacking) + series(63, whole), ErrorCode::missing_required));
  constexpr ErrorCode refusal = ErrorCode::too_fragmented;
  CHECK(is_refused(series(many / 10, lacking) + series(many / 10, whole), refusal));
  // The search also pays for the records between the entries, and for those inside them.
  const std::string filling = repeated(many / 4, number(count, 2));
  CHECK(is_refused(series(200, lacking) + filling + series(200, whole), refusal));
  CHECK(is_refused(series(200, lacking) + nested(by_key, filling) + series(200, whole), refusal));
}

TEST_CASE("items of a MessageSet are judged one by one") {
  const auto item = [](const std::string& payload) {
    return group(1, number(2, 1000) + nested(3, payload));
  };
  CHECK(is_refused<Bag>(item(number(1, 1)) + item(number(1, 2)), ErrorCode::ok));
  CHECK(is_refused<Bag>(item(""), ErrorCode::missing_required));
  CHECK(is_refused<Bag>(item("") + item(number(1, 2)), ErrorCode::too_fragmented));
}

TEST_CASE("messages and groups may nest 100 deep and no more") {
  const std::string filling = repeated(200, number(steps, 1));
  const auto looped = [](std::uint64_t, const std::string& knot) {
    return group(loop, nested(1, knot));
  };
  const auto entered = [](std::uint64_t, const std::string& knot) {
    return nested(by_key, nested(2, knot));
  };
  const std::string shapes[] = {
      deep(100, left, filling, nested),  deep(100, list, filling, nested),
      deep(100, extra, filling, nested), deep(100, unknown, filling, group),
      deep(50, 0, filling, looped),      deep(50, 0, filling, entered)};
  for (const std::string& shape : shapes) {
    INFO("shape " << &shape - shapes);
    CHECK(reads_right(shape));
    CHECK(is_refused(nested(left, shape), ErrorCode::too_deep));
  }
  CHECK(is_refused(repeated(many * 10, varint(unknown << 3 | 3)), ErrorCode::too_deep));
}

TEST_CASE("no option takes an operation past the depth ceiling") {
  constexpr int ceiling = wirespan::depth_ceiling;
  constexpr int any_depth = std::numeric_limits<int>::max();
  for (const std::string& shape : {deep(ceiling, left, "", nested), deep(ceiling, list, "", nested),
                                   deep(ceiling, unknown, "", group)}) {
    CHECK(is_refused(nested(left, shape), ErrorCode::too_deep, any_depth, at_the_ceiling));
    const auto use = [&] {
      const Knot knot = must(wirespan::decode<Knot>(shape, {.max_depth = any_depth}), "decode");
      const wirespan::EncodeOptions options{.canonical = true, .max_depth = any_depth};
      expect(must(wirespan::encode_to<std::string>(knot, options), "encode") == shape,
             "it encodes");
      wirespan::Arena arena;
      Knot merged = must(wirespan::clone(knot, arena), "clone");
      expect(merged == knot && wirespan::hash(merged) == wirespan::hash(knot), "a copy is equal");
      must(wirespan::merge(merged, knot, arena), "merge");
      expect(wirespan::to_text(knot).find("...") == std::string::npos, "all of it prints");
    };
    CHECK(finishes(use, at_the_ceiling));
  }
}

TEST_CASE("a cycle is an error, never an overflow") {
  Knot through_lazy;
  through_lazy.left = &through_lazy;
  through_lazy.pick.picked = &through_lazy;  // Two ways round: a walk must stop at the first.
  Knot through_list[2];
  through_list[0].list = through_list[1].list = through_list;
  wirespan::Entry<std::int32_t, Knot> through_map[2] = {{1}, {2}};
  through_map[0].value.by_key = through_map[1].value.by_key = through_map;

  for (const Knot* cycle : {&through_lazy, &through_list[0], &through_map[0].value}) {
    const auto use = [cycle] {
      const auto refused = [](const auto& result) {
        expect(result.error().code() == ErrorCode::too_deep, "the cycle is too deep");
      };
      std::vector<char> buffer(1 << 16);
      for (const bool canonical : {false, true}) {
        const wirespan::EncodeOptions options{.canonical = canonical, .max_depth = 1 << 30};
        refused(wirespan::encode(*cycle, buffer, options));
        refused(wirespan::encode_to<std::string>(*cycle, options));
        refused(wirespan::encoded_size(*cycle, options));
      }
      wirespan::Arena arena;
      Knot target;
      refused(wirespan::clone(*cycle, arena));
      refused(wirespan::merge(target, *cycle, arena));
      refused(wirespan::set_extension(target, tangle::wire::extra, cycle, arena));
      refused(wirespan::missing_required(*cycle));
      const Knot& itself = *cycle;
      expect(target == Knot{} && !(*cycle == itself), "a cycle equals nothing");
      expect(wirespan::hash(*cycle) == wirespan::hash(itself), "hashing ends");
      expect(wirespan::to_text(*cycle).find("...") != std::string::npos, "text shows the cycle");
    };
    CHECK(finishes(use, at_the_ceiling));
  }
}

TEST_CASE("2 GiB is refused without a byte being read") {
  constexpr std::size_t size = wirespan::max_message_size + 1;
  void* const unreadable = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(unreadable != MAP_FAILED);
  const wirespan::Bytes huge(unreadable, size);
  CHECK(wirespan::decode<Plain>(huge).error().code() == ErrorCode::too_large);
  CHECK(wirespan::validate<Plain>(huge).error().code() == ErrorCode::too_large);
  CHECK(wirespan::Owned<Plain>::decode(huge).error().code() == ErrorCode::too_large);
  CHECK(wirespan::peek<Plain>(huge).get<&Plain::count>().error().code() == ErrorCode::too_large);

  // Each half is within the limit.
  const Plain half{.pick = {.blob = wirespan::Bytes(unreadable, size / 2)}};
  const Plain both{.inner = &half, .pick = half.pick};
  char buffer[64];
  for (const bool canonical : {false, true}) {
    const wirespan::EncodeOptions options{.canonical = canonical};
    CHECK(wirespan::encoded_size(both, options).error().code() == ErrorCode::too_large);
    CHECK(wirespan::encode(both, buffer, options).error().code() == ErrorCode::too_large);
    CHECK(wirespan::encode_to<std::string>(both, options).error().code() == ErrorCode::too_large);
  }
  munmap(unreadable, size);
}

}  // namespace
}  // namespace safety
