// The bytes of the member types, as wirespan 1.0.0 has them. Copies of different releases in one
// program pass generated structs to each other, so none of this may change.
#include <cstdint>
#include <cstring>
#include <job.wirespan.hpp>
#include <string_view>
#include <type_traits>
#include <wirespan/wirespan.hpp>

#include "support/catch.hpp"

using namespace std::string_view_literals;
using compat::wire::Amount;
using compat::wire::Job;

namespace {

template <class T>
struct OptionalBytes {
  T value;
  bool present;
};

struct OneofBytes {
  std::uint64_t value[2];
  std::uint64_t number;
};

// Of a sub-message, a repeated field, a map and the unknown fields.
struct ViewBytes {
  const void* data;
  std::uint32_t size;
  std::uint32_t meta;  // A form, under the bytes that may be loaded past the end; or an odd anchor.

  bool operator==(const ViewBytes&) const = default;
};
constexpr std::uint32_t objects = 0;
constexpr std::uint32_t growable = 2;
constexpr std::uint32_t adjacent = 4;
constexpr std::uint32_t scattered = 6;

template <class A, class B>
constexpr bool alike = sizeof(A) == sizeof(B) && alignof(A) == alignof(B) &&
                       std::is_trivially_copyable_v<A> && std::is_trivially_copyable_v<B>;

template <class... T>
constexpr bool optionals_alike = (alike<wirespan::Optional<T>, OptionalBytes<T>> && ...);

static_assert(alike<wirespan::String, std::string_view>);
static_assert(alike<wirespan::Bytes, std::string_view>);
static_assert(optionals_alike<bool, std::int32_t, std::uint64_t, float, double, Job::State,
                              wirespan::String, wirespan::Bytes>);
static_assert(alike<wirespan::Lazy<Job>, ViewBytes>);
static_assert(alike<wirespan::Repeated<Job>, ViewBytes>);
static_assert(alike<wirespan::Repeated<std::int32_t>, ViewBytes>);
static_assert(alike<wirespan::Map<wirespan::String, Job>, ViewBytes>);
static_assert(alike<wirespan::UnknownFields<Job>, ViewBytes>);
static_assert(alike<Job::Outcome, OneofBytes>);

template <class To, class From>
  requires alike<To, From>
To as(const From& from) {
  To to{};
  std::memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

// A decoded member has this form over `count` bytes from `first`, and loads nothing past the input.
template <class Member>
bool lies_in(std::string_view input, const Member& member, std::size_t first, std::size_t count,
             std::uint32_t form) {
  const auto view = as<ViewBytes>(member);
  return view.data == &input[first] && view.size == count && view.meta % 8 == form &&
         view.meta / 8 <= input.size() - first - count;
}

}  // namespace

TEST_CASE("text and optional values keep their layout") {
  constexpr auto text = "text"sv;
  CHECK(as<std::string_view>(wirespan::String(text)) == text);
  CHECK(as<std::string_view>(wirespan::Bytes(text)) == text);
  using Number = wirespan::Optional<std::int32_t, 9>;
  CHECK(as<OptionalBytes<std::int32_t>>(Number(5)).value == 5);
  CHECK(as<OptionalBytes<std::int32_t>>(Number(0)).present);
  CHECK(!as<OptionalBytes<std::int32_t>>(Number()).present);
  CHECK(as<Number>(OptionalBytes<std::int32_t>{0, false})() == 9);
}

TEST_CASE("a oneof keeps its layout") {
  CHECK(as<OneofBytes>(Job::Outcome{}).number == 0);
  const auto bytes = as<OneofBytes>(Job::Outcome{.code = 7});
  std::int32_t code = 0;
  std::memcpy(&code, bytes.value, sizeof(code));
  CHECK(code == 7);
  CHECK(bytes.number == 5);
}

TEST_CASE("views of objects keep their layout") {
  CHECK(as<ViewBytes>(wirespan::Lazy<Job>()) == ViewBytes{});
  const Job job;
  CHECK(as<ViewBytes>(wirespan::Lazy<Job>(&job)) == ViewBytes{&job, 0, objects});
  const std::int32_t numbers[] = {1, 2, 3};
  wirespan::Repeated<std::int32_t> repeated = numbers;
  CHECK(as<ViewBytes>(repeated) == ViewBytes{numbers, 3, objects});
  wirespan::Arena arena;
  const std::int32_t* const last = &repeated.push_back(arena, 4);
  CHECK(as<ViewBytes>(repeated) == ViewBytes{last - 3, 4, growable});

  const struct {
    std::int32_t key;
    double value;
  } entries[] = {{1, 0.5}, {2, 1.5}};
  const auto map = as<wirespan::Map<std::int32_t, double>>(ViewBytes{entries, 2, objects});
  CHECK((*++map.begin()).key == 2);
  CHECK((*++map.begin()).value == 1.5);
}

TEST_CASE("views of an input keep their layout") {
  constexpr auto input =
      "\x1a\x02\x08\x02"  // limits
      "\x12\x02\x08\x07"  // started
      "\x1a\x02\x08\x04"  // limits
      "\x4a\x01\x50"      // ports
      "\x50\x01"sv;       // unknown
  const auto job = wirespan::decode<Job>(input);
  REQUIRE(job);
  CHECK(lies_in(input, job->limits, 0, 12, scattered));
  CHECK(lies_in(input, job->started, 6, 2, adjacent));
  CHECK(lies_in(input, job->ports, 12, 3, adjacent));
  CHECK(as<ViewBytes>(job->unknown_fields).meta % 8 >= adjacent);

  const auto limits =
      as<wirespan::Repeated<Amount>>(ViewBytes{input.data(), 12, 5 * 8 + scattered});
  CHECK(limits.size() == 2);
  CHECK((*++limits.begin()).count() == 2);
  const auto unknown = as<wirespan::UnknownFields<Job>>(ViewBytes{&input[15], 2, adjacent});
  CHECK((*unknown.begin()).number == 10);
}

TEST_CASE("a split sub-message keeps its layout") {
  constexpr auto input = "\x12\x02\x08\x07\x50\x01\x12\x02\x10\x09"sv;
  const ViewBytes split{input.data(), 10, 2 * 2 + 1};
  const auto job = wirespan::decode<Job>(input);
  REQUIRE(job);
  CHECK(as<ViewBytes>(job->started) == split);
  const auto started = as<decltype(Job::started)>(split)();
  CHECK(started.seconds == 7);
  CHECK(started.nanos == 9);
}
