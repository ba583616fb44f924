// Headers that wirespan 1.0.0 generated, between shipped and fresh ones.
#include <report.wirespan.hpp>
#include <string>
#include <string_view>
#include <wirespan/text.hpp>
#include <wirespan/wirespan.hpp>

#include "support/catch.hpp"

using namespace std::string_view_literals;
using compat::wire::Job;
using compat::wire::Report;

TEST_CASE("a frozen header reads and writes every kind of member") {
  constexpr auto bytes =
      "\x12\x02\x08\x07"                 // started
      "\x1a\x02\x08\x03"                 // limits
      "\x22\x05\x0a\x01s\x10\x02"        // steps
      "\x2d\xff\xff\xff\xff"             // code
      "\x3b\x42\x01k\x3c"                // owner
      "\x4a\x02\x50\x51"                 // ports
      "\xa1\x06\0\0\0\0\0\0\xe0\x3f"sv;  // weight
  const auto job = wirespan::decode<Job>(bytes);
  REQUIRE(job);
  CHECK(job->name() == "unnamed"sv);
  CHECK(job->started().seconds == 7);
  CHECK((*job->limits.begin()).count() == -2);
  CHECK((*job->limits.begin()).unit() == compat::wire::Unit::BYTES);
  CHECK((*job->steps.begin()).value == Job::State::DONE);
  CHECK(job->outcome.code() == -1);
  CHECK(std::string_view(job->owner().key()) == "k"sv);
  CHECK(job->ports.size() == 2);
  const std::string text =
      wirespan::to_text(*job, {.extensions = wirespan::extensions<compat::wire::weight>});
  CHECK(text.ends_with("[compat.weight]: 0.5\n"));
  const auto encoded = wirespan::encode_to<std::string>(*job);
  REQUIRE(encoded);
  CHECK(*encoded == bytes);
}

TEST_CASE("a required field is missed through a frozen header") {
  const auto report = wirespan::decode<Report>("\x0a\x02\x1a\x00"sv);
  REQUIRE(!report);
  CHECK(report.error().code() == wirespan::ErrorCode::missing_required);
}

TEST_CASE("a fresh message holds frozen ones, which hold shipped ones") {
  const tensorflow::wire::TensorProto weights{.dtype = tensorflow::wire::DataType::DT_FLOAT};
  const compat::wire::Model model{.version = 3, .weights = &weights};
  const Job job{.name = "j"};
  const auto bytes = wirespan::encode_to<std::string>(Report{.job = &job, .model = &model});
  REQUIRE(bytes);
  CHECK(*bytes == "\x0a\x03\x0a\x01j\x12\x06\x08\x03\x12\x02\x08\x01"sv);
  const auto report = wirespan::decode<Report>(*bytes);
  REQUIRE(report);
  CHECK(report->model().weights().dtype == tensorflow::wire::DataType::DT_FLOAT);
}
