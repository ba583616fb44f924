// How the cost of hard shapes grows with their size, as a ratio of counted steps.
#include <tangle2.wirespan.mutable.hpp>
#include <wirespan/diff.hpp>
#include <wirespan/field_mask.hpp>
#include <wirespan/schema_pool.hpp>
#include <wirespan/text.hpp>

#include "differential/agreement.hpp"
#include "differential/tangle.hpp"
#include "safety/spelling.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/steps.hpp"

// Compiled here, so that their steps are counted. clang-tidy may have seen tangle_subjects.cpp's.
#if !defined(__clang_analyzer__)
template struct wirespan::Codec<tangle::wire::Knot>;
template struct wirespan::Codec<tangle::wire::Plain>;
#endif

namespace growth {
namespace {

using namespace differential;
using namespace safety;
using Spelling = std::function<std::string(std::size_t size)>;

// Fields of tangle.Knot.
constexpr int left = 1, list = 2, count = 3, picked = 4, by_key = 8, shades = 11, shade_of = 12;
constexpr int need = 13, steps = 15, extra = 20, unknown = 900;

constexpr std::size_t few = 500;
constexpr wirespan::Extensions known = known_to<Knot>;

Knot decode_whole(const std::string& bytes) {
  return must(wirespan::decode<Knot>(bytes, {.extensions = known}), "decode");
}

const wirespan::SchemaPool pool =
    wirespan::SchemaPool::load(support::read_built("tests/growth/tangle.binpb")).value();

/// Each is judged alone, so that a costly linear one cannot hide a cheap quadratic one.
struct Operation {
  const char* name;
  void (*run)(const std::string& bytes, const Knot& knot);
};
constexpr Operation operations[] = {
    {"decode", [](const std::string& bytes, const Knot&) { decode_whole(bytes); }},
    {"a full walk", [](const std::string&, const Knot& knot) { differential::list(knot); }},
    {"==",
     [](const std::string& bytes, const Knot& knot) {
       const std::string elsewhere = bytes + number(count, 1);
       const std::string again = number(count, 2) + elsewhere;
       expect(decode_whole(elsewhere) == decode_whole(again) && !(knot == decode_whole(again)),
              "== compares the values");
     }},
    {"hash", [](const std::string&, const Knot& knot) { static_cast<void>(wirespan::hash(knot)); }},
    {"clone",
     [](const std::string&, const Knot& knot) {
       wirespan::Arena arena;
       must(wirespan::clone(knot, arena), "clone");
     }},
    {"to_text",
     [](const std::string&, const Knot& knot) {
       expect(!wirespan::to_text(knot, {.extensions = known}).empty(), "it prints");
     }},
    {"encode", [](const std::string&, const Knot& knot) { encoded(knot); }},
    {"canonical encode", [](const std::string&, const Knot& knot) { encoded(knot, true); }},
    {"a Mutable",
     [](const std::string& bytes, const Knot&) {
       auto owning = must(wirespan::decode<wirespan::Mutable<Knot>>(bytes), "decode");
       must(wirespan::decode_into(owning, bytes), "decode_into");
       must(wirespan::merge(owning, owning), "merge");
       must(wirespan::encode_to<std::string>(owning), "encode_to");
     }},
    {"a loaded type",
     [](const std::string& bytes, const Knot&) {
       wirespan::Arena arena;
       const auto message =
           wirespan::decode(*pool.find_message("tangle.Knot"), bytes, arena, {.extensions = pool});
       must(wirespan::encode_to<std::string>(must(message, "decode")), "encode_to");
     }},
    {"diff",
     [](const std::string& bytes, const Knot& knot) {
       const std::string twice = bytes + bytes;
       expect(wirespan::diff(knot, decode_whole(twice), {.extensions = known}).has_value(), "diff");
     }},
    {"a mask",
     [](const std::string&, const Knot& knot) {
       wirespan::Arena arena;
       Knot target = knot;
       must(
           wirespan::merge_masked(target, knot, {"left.steps", "list", "shade_of", "steps"}, arena),
           "merge_masked");
     }},
};

double growth_of(const Operation& operation, const Spelling& spell, std::size_t smaller = few) {
  return support::growth(smaller, [&](std::size_t size) {
    const std::string bytes = spell(size);
    const Knot knot = decode_whole(bytes);
    return support::steps_of([&] { operation.run(bytes, knot); });
  });
}

void check_growth(const char* shape, double bound, const Spelling& spell,
                  std::size_t smaller = few) {
  for (const Operation& operation : operations) {
    INFO(operation.name << ", on " << shape);
    CHECK(growth_of(operation, spell, smaller) < bound);
  }
}

Spelling copies_of(const std::string& bytes) {
  return [bytes](std::size_t size) { return repeated(size, bytes); };
}

std::string lacking(std::size_t key) {
  return nested(by_key, number(1, key) + nested(2, nested(need, "")));
}

std::string complete(std::size_t key) { return nested(by_key, number(1, key)); }

/// The growth of the steps to a `too_fragmented`, scaled to an input four times as long.
double growth_of_refusal(const std::string& shorter, const std::string& longer) {
  const auto steps_a_byte = [](const std::string& bytes) {
    const std::uint64_t taken = support::steps_of([&] {
      CHECK(wirespan::decode<Knot>(bytes).error().code() == wirespan::ErrorCode::too_fragmented);
    });
    return static_cast<double>(taken) / static_cast<double>(bytes.size());
  };
  REQUIRE(longer.size() >= 3 * shorter.size());
  return 4 * steps_a_byte(longer) / steps_a_byte(shorter);
}

TEST_CASE("counted steps tell linear work from quadratic") {
  const Operation once{"", [](const std::string&, const Knot& knot) { CHECK(knot.list.size()); }};
  const Operation each{"", [](const std::string&, const Knot& knot) {
                         for (std::size_t i = 0; knot.list.nth(i * 20);) ++i;
                       }};
  CHECK(growth_of(once, copies_of(nested(list, ""))) > 3);
  CHECK(growth_of(each, copies_of(nested(list, ""))) > 2 * support::linear);
}

TEST_CASE("work is linear in fragments and elements") {
  constexpr double linear = support::linear;
  const std::string step = number(steps, 1);
  check_growth("fragments", linear, copies_of(nested(left, step)));
  check_growth("a oneof that changes", linear, copies_of(nested(picked, step) + number(6, 1)));
  check_growth("elements", linear, copies_of(nested(list, step)));
  check_growth("interleaved numbers", linear, copies_of(step + number(shades, 1)));
  check_growth("16 split levels", linear, [&](std::size_t size) {
    return repeated(size / 5, deep(wirespan::max_split_levels, left, step, nested));
  });
}

TEST_CASE("work is n log n in map entries and unknown fields") {
  constexpr double n_log_n = support::n_log_n;
  const auto entries = [](std::size_t size, std::size_t keys) {
    return series(size, [keys](std::size_t i) {
      return nested(shade_of,
                    nested(1, std::to_string(10'000 + i * 7919 % keys)) + number(2, i % 2));
    });
  };
  // A smaller map whose keys repeat takes no heap, and for that up to sixteen passes over them.
  constexpr std::size_t large = wirespan::detail::most_keys_on_stack + 1;
  check_growth(
      "distinct keys", n_log_n, [&](std::size_t size) { return entries(size, size); }, large);
  check_growth("repeated keys", n_log_n, [&](std::size_t size) { return entries(size, 3); }, large);
  check_growth(
      "superseded entries", n_log_n,
      [](std::size_t size) { return repeated(size, lacking(1)) + complete(1); }, large);
  check_growth("undeclared enum values", n_log_n,
               copies_of(number(shades, 1) + number(shades, 77)));
  // To `==` and `hash`, an extension is an unknown field.
  check_growth("an extension's fragments", n_log_n, copies_of(nested(extra, number(steps, 1))));
  check_growth("unknown fields", n_log_n, [](std::size_t size) {
    return series(size, [](std::size_t i) { return number(unknown + 10'000 - i, 1); });
  });
}

TEST_CASE("comparing a list as a set takes n log n steps") {
  const Operation unordered{
      "", [](const std::string&, const Knot& knot) {
        wirespan::Arena arena;
        Knot reversed = knot;
        reversed.list.edit(arena, [](auto& all) { std::ranges::reverse(all); });
        CHECK(wirespan::diff(knot, reversed, {.unordered = {"list"}}).value().empty());
      }};
  CHECK(growth_of(unordered, [](std::size_t size) {
          return series(size, [](std::size_t i) { return nested(list, number(count, i)); });
        }) < support::n_log_n);
}

TEST_CASE("loading a pool is linear in each kind of declaration") {
  const auto name = [](std::size_t i) { return "n" + std::to_string(10'000 + i); };
  const auto field = [&](std::size_t i) {
    return nested(1, name(i)) + number(3, 1 + 7 * i) + number(5, 5);
  };
  const auto file = [](const std::string& contents) {
    return nested(1, nested(1, "a") + contents);
  };
  const Spelling shapes[] = {
      [&](std::size_t size) {
        return series(size, [&](std::size_t i) {
          const std::string link =
              nested(1, "f") + number(3, 1) + nested(6, "." + name((i + 1) % size));
          return nested(1, nested(1, name(i)) + nested(3, name((i + 1) % size)) +
                               nested(4, nested(1, name(i)) + nested(2, link)));
        });
      },
      [&](std::size_t size) {
        return file(nested(
            4, nested(1, "M") + series(size, [&](std::size_t i) { return nested(2, field(i)); })));
      },
      [&](std::size_t size) {
        return file(nested(5, nested(1, "E") + series(size, [&](std::size_t i) {
                                return nested(2, nested(1, name(i)) + number(2, 7 * i));
                              })));
      },
      [&](std::size_t size) {
        return file(
            nested(4, nested(1, "M") + nested(5, number(1, 1) + number(2, 19'000))) +
            series(size, [&](std::size_t i) { return nested(7, field(i) + nested(2, ".M")); }));
      }};
  for (const Spelling& spell : shapes) {
    INFO("shape " << &spell - shapes);
    CHECK(support::growth(few, [&](std::size_t size) {
            const std::string set = spell(size);
            return support::steps_of([&] { must(wirespan::SchemaPool::load(set), "load"); });
          }) < support::linear);
  }
}

TEST_CASE("what would be quadratic is refused after linear work") {
  const auto two_trees = [](int levels, std::size_t between) {
    std::string tree = number(count, 1);
    for (; levels != 0; --levels) tree = nested(left, tree).append(nested(picked, tree));
    return tree + repeated(between, number(count, 2)) + tree;
  };
  CHECK(growth_of_refusal(two_trees(10, 5'000), two_trees(12, 20'000)) < support::linear);
  const auto superseded = [](std::size_t size) {
    return series(size, lacking) + series(size, complete);
  };
  CHECK(growth_of_refusal(superseded(2'000), superseded(8'000)) < support::linear);
}

}  // namespace
}  // namespace growth
