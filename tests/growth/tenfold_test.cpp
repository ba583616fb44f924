// The operations of the opt-in headers: their steps and their heap on ten times the input, and what
// is left when the heap says no.
#include <sstream>
#include <tangle2.wirespan.mutable.hpp>
#include <wirespan/diff.hpp>
#include <wirespan/example.hpp>
#include <wirespan/field_mask.hpp>
#include <wirespan/grpc.hpp>
#include <wirespan/json.hpp>
#include <wirespan/reader.hpp>
#include <wirespan/schema_pool.hpp>
#include <wirespan/struct.hpp>
#include <wirespan/text.hpp>
#include <wirespan/zlib.hpp>

#include "differential/tangle.hpp"
#include "safety/spelling.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/heap.hpp"
#include "support/steps.hpp"

namespace tenfold {
namespace {

using differential::Plain;
using safety::nested;
using safety::number;
using safety::series;
using support::heap;
using Owning = wirespan::Mutable<Plain>;

std::string name_of(std::size_t i) {
  return "a_name_too_long_for_a_short_string_" + std::to_string(10'000 + i);
}

/// One message of `count` elements, entries and strings, in every form, and other inputs as long.
/// Its names and numbers all have one length, so that each costs the same.
struct Inputs {
  explicit Inputs(std::size_t size) : count(size) {
    for (std::size_t i = 0; i < count; ++i) {
      paths.push_back(name_of(i * 7919 % count));
      text += R"({blob: "00ff", 'text': 'é'},)";
    }
    text = "{parts: [" + text + "]}";
  }

  std::size_t count;
  const std::string bytes = nested(1, number(3, 1)) + series(count, [](std::size_t i) {
                              return nested(6, name_of(i)) + nested(11, number(3, 10'000 + i)) +
                                     nested(7, nested(1, name_of(i)) + nested(2, number(3, 1)));
                            });
  const std::string example =
      nested(1, series(count, [](std::size_t i) {
               return nested(1, nested(1, name_of(i)) + nested(2, nested(3, number(1, i))));
             }));
  const std::string set = nested(1, nested(1, "a") + series(count, [](std::size_t i) {
                                      return nested(4, nested(1, name_of(i)));
                                    }));
  const Plain lazy = wirespan::decode<Plain>(bytes).value();
  const Owning owning = wirespan::to_mutable(lazy).value();
  static inline const wirespan::SchemaPool pool =
      wirespan::SchemaPool::load(support::read_built("tests/growth/tangle.binpb")).value();
  const wirespan::MessageDescriptor& type = *pool.find_message("tangle.Plain");
  std::vector<std::string> paths;
  std::string text;

  /// Each starts as the message, and no job changes its values.
  Owning target = owning;
  Plain lazy_target = lazy;
  wirespan::Arena arena;
  wirespan::MessageRef loaded_target = decode(type, bytes, arena).value();

  [[nodiscard]] bool are_whole() const {
    return target == lazy && lazy_target == lazy && loaded_target == wirespan::MessageView(lazy);
  }
};

/// `run` returns whether it gave the right result.
struct Job {
  const char* name;
  bool (*run)(Inputs& in);
  bool uses_heap = true;
  bool sorts = false;
  /// After a failure the target is only valid, and holds what was read until then.
  bool overwrites = false;
  /// It does not check its own allocations.
  bool uses_simdjson = false;
};

constexpr wirespan::MaskedMergeOptions replacing{.replace_repeated = true};

bool survives_compression(const Inputs& in) {
  std::stringstream file;
  wirespan::CompressedRecordWriter writer(file, wirespan::Framing::tfrecord,
                                          wirespan::Compression::gzip);
  for (const std::string& path : in.paths) {
    if (!writer.write(path)) return false;
  }
  if (!writer.finish()) return false;
  wirespan::CompressedRecordReader reader(file, wirespan::Framing::tfrecord);
  for (const std::string& path : in.paths) {
    const auto frame = reader.next();
    if (!frame || frame->payload != std::string_view(path)) return false;
  }
  return reader.done();
}

constexpr Job jobs[] = {
    {.name = "read",
     .run =
         [](Inputs& in) {
           std::size_t seen = 0;
           const auto count = [&seen](const auto&...) { ++seen; };
           return wirespan::read<Plain>(in.bytes, wirespan::on<&Plain::parts>(count),
                                        wirespan::on<&Plain::named>(count)) &&
                  seen == 2 * in.count;
         },
     .uses_heap = false},
    {.name = "decoding a Mutable",
     .run =
         [](Inputs& in) {
           return wirespan::decode<Owning>(in.bytes).value().parts.size() == in.count;
         },
     .sorts = true},
    {.name = "decode_into",
     .run =
         [](Inputs& in) { return decode_into(in.target, "") && decode_into(in.target, in.bytes); },
     .sorts = true,
     .overwrites = true},
    {.name = "merging a Mutable",
     .run =
         [](Inputs& in) {
           Owning twice = in.owning;
           return merge(twice, in.owning) && twice.parts.size() == 2 * in.count;
         },
     .sorts = true},
    {.name = "encoding a Mutable",
     .run =
         [](Inputs& in) {
           return wirespan::encode_to<std::string>(in.owning).value().size() > in.count;
         }},
    {.name = "== and hash of a Mutable",
     .run =
         [](Inputs& in) {
           return in.owning == in.target && hash(in.owning) == wirespan::hash(in.lazy);
         },
     .sorts = true},
    {.name = "assigning between the forms",
     .run =
         [](Inputs& in) {
           return assign(in.target, in.lazy) && assign(in.lazy_target, in.owning, in.arena);
         },
     .sorts = true},
    {.name = "loading a pool",
     .run =
         [](Inputs& in) {
           const auto pool = wirespan::SchemaPool::load(in.set);
           return pool && pool->messages().size() == in.count;
         }},
    {.name = "validating a loaded type",
     .run = [](Inputs& in) { return validate(in.type, in.bytes).has_value(); },
     .uses_heap = false},
    {.name = "cloning, merging and encoding a loaded type",
     .run =
         [](Inputs& in) {
           wirespan::Arena arena;
           const wirespan::MessageRef copy = clone(in.loaded_target, arena).value();
           return merge(copy, in.bytes, arena) && wirespan::encode_to<std::string>(copy);
         },
     .sorts = true},
    {.name = "diff",
     .run =
         [](Inputs& in) {
           return wirespan::diff(in.owning, in.lazy, {.unordered = {"parts"}}).value().empty() &&
                  wirespan::diff(in.lazy, Plain{}).value().size() > in.count;
         },
     .sorts = true},
    {.name = "masks on a lazy struct",
     .run =
         [](Inputs& in) {
           return wirespan::merge_masked(in.lazy_target, in.owning, {"parts", "inner.count"},
                                         in.arena, replacing) &&
                  wirespan::trim_to_mask(in.lazy_target, {"inner.count", "names", "named", "parts"},
                                         in.arena);
         }},
    {.name = "masks on a Mutable",
     .run =
         [](Inputs& in) {
           return wirespan::merge_masked(in.target, in.lazy, {"named", "inner.count"}) &&
                  wirespan::trim_to_mask(in.target, {"inner.count", "names", "named", "parts"});
         },
     .sorts = true},
    {.name = "the union and intersection of masks",
     .run =
         [](Inputs& in) {
           const auto both = wirespan::mask_union(in.paths, in.paths);
           const auto shared = wirespan::mask_intersection(both, in.paths);
           return shared->paths.size() == in.count;
         },
     .sorts = true},
    {.name = "a feature",
     .run =
         [](Inputs& in) {
           const auto example = wirespan::decode<tensorflow::wire::Example>(in.example).value();
           return wirespan::feature<std::int64_t>(example, in.paths[0]).value() == 0;
         },
     .uses_heap = false},
    {.name = "a Struct",
     .run =
         [](Inputs& in) {
           wirespan::Arena arena;
           const auto list = wirespan::make_list(arena, in.paths);
           return wirespan::value_at<std::string>(list, in.count - 1).value() == in.paths.back();
         }},
    {.name = "lenient JSON",
     .run =
         [](Inputs& in) {
           return wirespan::from_json<Plain>(in.text, {.hex_fields = "blob", .lenient = true})
               .has_value();
         },
     .uses_simdjson = true},
    {.name = "printing with options",
     .run =
         [](Inputs& in) {
           return wirespan::to_json(in.owning, {.hex_fields = "blob"}) &&
                  to_text(in.loaded_target, {.keep_utf8 = true, .short_lists = true}).size() >
                      in.count;
         },
     .sorts = true},
    {.name = "compressed records", .run = [](Inputs& in) { return survives_compression(in); }}};

struct Cost {
  double steps;
  double bytes;
};

Cost cost_of(const Job& job, std::size_t count) {
  Inputs inputs(count);
  bool right = false;
  std::size_t bytes = 0;
  const std::uint64_t steps = support::steps_of([&] {
    const std::size_t before = heap.bytes;
    right = job.run(inputs);
    bytes = heap.bytes - before;
  });
  CHECK(right);
  CHECK(inputs.are_whole());
  return {static_cast<double>(steps), static_cast<double>(bytes)};
}

TEST_CASE("ten times the input costs about ten times the steps and the bytes") {
  for (const Job& job : jobs) {
    INFO(job.name);
    const Cost few = cost_of(job, 200);
    const Cost many = cost_of(job, 2000);
    CHECK(many.steps / few.steps > 5);
    // From 200 to 2,000, n log n grows 14.3 times, and a sort that has a cheap start a little more.
    CHECK(many.steps / few.steps < (job.sorts ? 16 : 10.5));
    // Memory that doubles as it grows may be half empty.
    CHECK(many.bytes <= 20 * few.bytes);
    CHECK((many.bytes != 0) == job.uses_heap);
  }
}

/// Fails one allocation, then tries again. Returns whether the job came to that allocation.
bool recovers_from_failure(const Job& job, std::size_t allocation) {
  Inputs inputs(12);
  const std::size_t failing = heap.failing_allocation = heap.allocations + allocation;
  try {
    static_cast<void>(job.run(inputs));
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the state is what counts.
  }
  const bool reached = heap.allocations > failing;
  heap.failing_allocation = SIZE_MAX;
  const bool kept = job.overwrites || inputs.are_whole();
  if (!kept || !job.run(inputs) || !inputs.are_whole()) FAIL("lost at allocation " << allocation);
  return reached;
}

TEST_CASE("running out of memory midway loses nothing, and leaks nothing") {
  for (const Job& job : jobs) {
    if (job.uses_simdjson) continue;
    INFO(job.name);
    recovers_from_failure(job, SIZE_MAX / 2);  // It makes the statics.
    const std::size_t live = heap.live;
    std::size_t allocations = 0;
    while (recovers_from_failure(job, allocations)) ++allocations;
    const std::size_t leaked = heap.live - live;
    CHECK(leaked == 0);
    CHECK((allocations != 0) == job.uses_heap);
  }
}

TEST_CASE("a gRPC message that does not fit in memory fails its call") {
  Inputs inputs(12);
  const wirespan::detail::CallCoder coder{};
  grpc::ByteBuffer payload;
  REQUIRE(coder.pack(inputs.owning, payload).ok());
  heap.failing_allocation = heap.allocations + 5;
  const grpc::Status status = coder.unpack(payload, inputs.target);
  heap.failing_allocation = SIZE_MAX;
  CHECK(status.error_code() == grpc::StatusCode::RESOURCE_EXHAUSTED);
  CHECK(inputs.are_whole());
}

}  // namespace
}  // namespace tenfold
