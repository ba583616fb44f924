// Times and Structs, beside libprotobuf's TimeUtil and its JSON.
#include <google/protobuf/util/time_util.h>

#include <wirespan/absl_time.hpp>
#include <wirespan/google/protobuf/timestamp.wirespan.mutable.hpp>
#include <wirespan/json.hpp>
#include <wirespan/struct.hpp>

#include "helpers.hpp"

namespace utilities {
namespace {

using namespace std::chrono_literals;
using pb::util::TimeUtil;
using std::chrono::microseconds;
using std::chrono::nanoseconds;
using std::chrono::sys_time;

bool same_time(const auto& ours, const auto& theirs) {
  return ours && ours->seconds == theirs.seconds() && ours->nanos == theirs.nanos();
}

TEST_CASE("times and lengths convert as TimeUtil's do, and back") {
  Dice dice(1);
  for (int turn = 0; turn < 2000; ++turn) {
    const auto count = static_cast<std::int64_t>(dice.bits()) >> dice.below(64);
    INFO(count);
    const nanoseconds length(count);
    const auto stamp = wirespan::to_timestamp(sys_time<nanoseconds>(length));
    const auto duration = wirespan::to_duration(length);
    REQUIRE(same_time(stamp, TimeUtil::NanosecondsToTimestamp(count)));
    REQUIRE(same_time(duration, TimeUtil::NanosecondsToDuration(count)));
    REQUIRE(wirespan::to_sys_time(*stamp).value().time_since_epoch() == length);
    REQUIRE(*wirespan::to_chrono_duration(*duration) == length);
    REQUIRE(wirespan::to_sys_time<microseconds>(*stamp).value().time_since_epoch() ==
            std::chrono::floor<microseconds>(length));
    REQUIRE(wirespan::to_chrono_duration<microseconds>(*duration).value().count() == count / 1000);

    REQUIRE(*wirespan::to_timestamp(absl::FromUnixNanos(count)) == *stamp);
    REQUIRE(*wirespan::to_duration(absl::Nanoseconds(count)) == *duration);
    REQUIRE(*wirespan::to_absl_time(*stamp) == absl::FromUnixNanos(count));
    REQUIRE(*wirespan::to_absl_duration(*duration) == absl::Nanoseconds(count));
  }
}

TEST_CASE("a time out of range is an error") {
  using std::chrono::seconds;
  const auto at = [](std::int64_t count) {
    return wirespan::to_timestamp(sys_time<seconds>(seconds(count)));
  };
  const std::int64_t last = TimeUtil::kTimestampMaxSeconds;
  const std::int64_t first = TimeUtil::kTimestampMinSeconds;
  CHECK((at(last) && at(first) && !at(last + 1) && !at(first - 1)));
  CHECK(wirespan::to_sys_time(*at(last)).error().message() ==
        "253402300799 seconds are out of this std::chrono type's range");
  CHECK(wirespan::to_sys_time<microseconds>(*at(last)));
  CHECK(wirespan::to_sys_time(known::Timestamp{.nanos = -1}).error().code() ==
        ErrorCode::too_large);
  CHECK_FALSE(wirespan::to_chrono_duration(known::Duration{.seconds = 1, .nanos = -1}));
  CHECK_FALSE(wirespan::to_duration(std::chrono::hours::max()));
  CHECK_FALSE(wirespan::to_duration(std::chrono::duration<double>(std::nan(""))));
  CHECK_FALSE(wirespan::to_duration(absl::InfiniteDuration()));
  CHECK_FALSE(wirespan::to_timestamp(absl::InfinitePast()));
  CHECK(wirespan::to_timestamp<wirespan::Mutable<known::Timestamp>>(sys_time<seconds>(5s))
            .value()
            .seconds == 5);
}

TEST_CASE("the manual's times and Structs") {
  const auto stamp = wirespan::to_timestamp(std::chrono::system_clock::now());
  const auto timeout = wirespan::to_duration(1500ms);
  CHECK(wirespan::to_chrono_duration<std::chrono::seconds>(*timeout).value() == 1s);
  CHECK(stamp->seconds > 1'700'000'000);

  wirespan::Arena arena;
  const auto person =
      wirespan::make_struct(arena, {{"name", "Ada"},
                                    {"born", 1815},
                                    {"tags", wirespan::make_list(arena, {true, nullptr, 0.5})}});
  CHECK(wirespan::value_at<int>(person, "born").value() == 1815);
  CHECK(wirespan::value_at<bool>(person, "tags", 2).error().message() ==
        "expected a bool but found a number, in tags[2]");
  CHECK(wirespan::to_json(person).value() ==
        R"({"born":1815,"name":"Ada","tags":[true,null,0.5]})");
  CHECK(wirespan::value_at<std::string_view>(person, "name").value() == "Ada");
  CHECK(wirespan::value_at<std::nullptr_t>(person, "tags", 1));
  CHECK(wirespan::value_at<double>(person, "tags", -1).error().code() == ErrorCode::no_such_field);
  CHECK(wirespan::value_at<double>(person, "died").error().message() == "no such key, in died");
  CHECK(wirespan::value_at<std::uint8_t>(person, "born").error().code() == ErrorCode::wrong_type);
  CHECK_FALSE(wirespan::value_at<int>(person, "tags", 2));
  static_assert(!std::convertible_to<std::int64_t, wirespan::StructItem>);
}

}
}
