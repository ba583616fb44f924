// Every operation on what `decode` accepts by default fits a thread of 128 KiB.
#include <pthread.h>

#include <functional>
#include <limits.wirespan.mutable.hpp>
#include <sstream>
#include <wirespan/diff.hpp>
#include <wirespan/field_mask.hpp>
#include <wirespan/json.hpp>
#include <wirespan/pieces.hpp>
#include <wirespan/reader.hpp>
#include <wirespan/schema_pool.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/zlib.hpp>

#include "safety/spelling.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace {

using limits::wire::Deep;
using safety::deep;
using safety::group;
using safety::nested;

constexpr std::size_t small_stack = 128 << 10;
constexpr wirespan::Extensions known = wirespan::extensions<limits::wire::extra>;
constexpr wirespan::Types types = wirespan::types<Deep, google::protobuf::wire::Any>;

/// How much of a thread's stack a job has written to. It must return true.
std::size_t stack_used_by(const std::function<bool()>& job) {
  std::vector<char> stack(2 << 20, 'x');
  struct Run {
    const std::function<bool()>& job;
    bool good;
  } run{job, false};
  const auto start = [](void* context) -> void* {
    Run& given = *static_cast<Run*>(context);
    given.good = given.job();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread{};
  REQUIRE(pthread_attr_init(&attributes) == 0);
  REQUIRE(pthread_attr_setstack(&attributes, stack.data(), stack.size()) == 0);
  REQUIRE(pthread_create(&thread, &attributes, start, &run) == 0);
  REQUIRE(pthread_join(thread, nullptr) == 0);
  CHECK(run.good);
  return static_cast<std::size_t>(
      stack.end() - std::ranges::find_if(stack, [](char byte) { return byte != 'x'; }));
}

struct Descend {
  void operator()(auto, const auto&... parts) const { (take(parts), ...); }
  void take(const auto& part) const {
    if constexpr (requires { part.read(); }) part.read(wirespan::on_any(*this));
  }
};

void use_in_every_way(const std::string& bytes) {
  const auto decoded = wirespan::decode<Deep>(bytes, {.partial = true, .extensions = known});
  REQUIRE(decoded);
  const Deep& message = *decoded;
  const std::string text =
      wirespan::to_text(message, {.unknown_fields = false, .extensions = known, .types = types});
  const auto json = wirespan::to_json(message, {.extensions = known, .types = types});
  const wirespan::ParseOptions parsing{.partial = true, .extensions = known, .types = types};
  const auto built = wirespan::from_text<Deep>(text, parsing);
  REQUIRE(json);
  REQUIRE(built);
  const bool complete = wirespan::validate<Deep>(bytes, {.extensions = known}).has_value();
  const wirespan::EncodeOptions plain{.extensions = known};
  const wirespan::EncodeOptions canonical{.canonical = true, .partial = true, .extensions = known};
  wirespan::Arena arena;

  const auto fits = [](const char* name, const std::function<bool()>& job) {
    INFO(name);
    CHECK(stack_used_by(job) < small_stack);
  };
  fits("validate", [&] {
    return wirespan::validate<Deep>(bytes, {.extensions = known}).has_value() == complete;
  });
  fits("a fault", [&] { return !wirespan::validate<Deep>(bytes + "\x08", {.extensions = known}); });
  fits("read", [&] {
    return wirespan::read<Deep>(bytes, {.extensions = known}, wirespan::on_any(Descend{}))
               .has_value() == complete;
  });
  fits("from_text", [&] { return wirespan::from_text<Deep>(text, parsing).has_value(); });
  fits("from_json", [&] { return wirespan::from_json<Deep>(*json, parsing).has_value(); });
  fits("a Mutable", [&] {
    auto owning = wirespan::decode<wirespan::Mutable<Deep>>(bytes, {.partial = true}).value();
    auto copy = owning;
    return decode_into(copy, bytes, {.partial = true}) && copy == owning && merge(copy, owning) &&
           wirespan::encode_to<std::string>(owning, {.partial = true}) && !to_text(owning).empty();
  });
  fits("conversion and masks", [&] {
    auto owning = wirespan::to_mutable(message).value();
    Deep lazy = to_lazy(owning, arena).value();
    const std::string path = safety::repeated(99, "child.") + "list";
    return wirespan::merge_masked(owning, message, {path, "list"}) &&
           wirespan::merge_masked(lazy, message, {path, "list"}, arena) &&
           wirespan::trim_to_mask(owning, {path}) && wirespan::trim_to_mask(lazy, {path}, arena);
  });
  fits("lenient JSON", [&] {
    wirespan::ParseOptions lenient = parsing;
    lenient.lenient = true;
    return wirespan::from_json<Deep>(*json, lenient).has_value();
  });
  static const auto pool =
      wirespan::SchemaPool::load(support::read_built("tests/limits/limits.binpb")).value();
  fits("a loaded type", [&] {
    const wirespan::MessageDescriptor& type = *pool.find_message("limits.Deep");
    const auto loaded = decode(type, bytes, arena, {.partial = true, .extensions = pool}).value();
    return validate(type, bytes, {.extensions = pool}).has_value() == complete &&
           wirespan::encode_to<std::string>(loaded, {.partial = true}) &&
           to_json(loaded, {.extensions = pool, .types = pool}).value() == *json;
  });
  fits("diff", [&] {
    const wirespan::DiffOptions options{.unordered = {"limits.Deep.list"},
                                        .unknown_fields = false,
                                        .extensions = known,
                                        .types = types};
    return wirespan::diff(message, *built, options).value().empty();
  });
  for (const Deep* const form : {&message, &**built}) {
    const Deep& m = *form;
    fits("equal", [&] { return wirespan::equal(m, m, known); });
    fits("hash", [&, expected = wirespan::hash(m)] { return wirespan::hash(m) == expected; });
    fits("encode",
         [&] { return wirespan::encode_to<std::string>(m, plain).has_value() == complete; });
    fits("pieces",
         [&] { return wirespan::encode_to_pieces(m, arena, plain).has_value() == complete; });
    fits("canonical", [&] { return wirespan::encode_to<std::string>(m, canonical).has_value(); });
    fits("missing_required",
         [&] { return (*wirespan::missing_required(m, known)).empty() == complete; });
    fits("to_text",
         [&] { return !wirespan::to_text(m, {.extensions = known, .types = types}).empty(); });
    fits("to_json",
         [&] { return wirespan::to_json(m, {.extensions = known, .types = types}).has_value(); });
    fits("merge", [&] {
      Deep target = m;
      return wirespan::merge(target, m, arena).has_value();
    });
  }
}

TEST_CASE("every operation fits a small stack at the default depth") {
  STATIC_REQUIRE(sizeof(Deep) == 512);
  const auto entered = [](std::uint64_t, const std::string& inner) {
    return nested(3, nested(2, inner));
  };
  const auto grouped = [](std::uint64_t, const std::string& inner) {
    return group(4, nested(1, inner));
  };
  const auto packed = [](std::uint64_t, const std::string& inner) {
    return nested(5, nested(1, "t/limits.Deep") + nested(2, inner));
  };
  // A missing field at the bottom makes every level a suspect.
  for (const std::string& bottom : {nested(1, ""), nested(6, "")}) {
    const std::string shapes[] = {deep(99, 1, bottom, nested),
                                  deep(99, 2, bottom, nested),
                                  deep(99, 100, bottom, nested),
                                  deep(49, 0, bottom, entered),
                                  deep(49, 0, bottom, grouped),
                                  deep(49, 0, bottom, packed),
                                  nested(1, "") + deep(100, 900, "", group)};
    for (const std::string& shape : shapes) {
      INFO("shape " << &shape - shapes);
      use_in_every_way(shape);
    }
  }
}

TEST_CASE("loading the most deeply nested types, and compressed records, fit a small stack") {
  const auto within = [](std::uint64_t, const std::string& inner) {
    return nested(1, "M") + nested(3, inner);
  };
  const std::string set =
      nested(1, nested(1, "a") + nested(4, deep(97, 0, nested(1, "M"), within)));
  CHECK(stack_used_by([&] { return wirespan::SchemaPool::load(set).has_value(); }) < small_stack);
  CHECK(stack_used_by([&] {
          std::stringstream file;
          constexpr auto framing = wirespan::Framing::tfrecord;
          wirespan::CompressedRecordWriter writer(file, framing, wirespan::Compression::gzip);
          return writer.write(set) && writer.finish() &&
                 wirespan::CompressedRecordReader(file, framing).next();
        }) < small_stack);
}

TEST_CASE("a cycle is followed to the depth ceiling within 1 MiB of stack") {
  Deep cycle;
  cycle.list = std::span(&cycle, 1);
  const Deep& same = cycle;
  const std::size_t expected = wirespan::hash(cycle);
  CHECK(stack_used_by([&] { return !(cycle == same); }) < 1 << 20);
  CHECK(stack_used_by([&] { return wirespan::hash(cycle) == expected; }) < 1 << 20);
  CHECK(stack_used_by([&] { return !wirespan::missing_required(cycle); }) < 1 << 20);
}

TEST_CASE("a chain of Anys is expanded only to the default depth") {
  const std::string chain = deep(1000, 0, "", [](std::uint64_t, const std::string& inner) {
    return nested(1, "t/google.protobuf.Any") + nested(2, inner);
  });
  const auto any = wirespan::decode<google::protobuf::wire::Any>(chain);
  std::string text;
  CHECK(stack_used_by([&] { return !(text = wirespan::to_text(*any, {.types = types})).empty(); }) <
        small_stack);
  CHECK(std::ranges::count(text, '[') - std::ranges::count(chain, '[') <=
        wirespan::default_max_depth);
  const auto back = wirespan::from_text<google::protobuf::wire::Any>(text, {.types = types});
  REQUIRE(back);
  CHECK(**back == *any);
}

}
