// The examples of docs/text-and-json.md.

// [includes]
#include <wirespan/json.hpp>         // to_json, from_json
#include <wirespan/text.hpp>         // to_text, operator<<
#include <wirespan/text_parser.hpp>  // from_text
// [/includes]

#include <wirespan/google/protobuf/any.wirespan.hpp>
#include <wirespan/tensorflow/core/framework/device_attributes.wirespan.hpp>

#include "support/catch.hpp"

namespace tf = tensorflow::wire;

TEST_CASE("text-and-json: from one format to the other") {
  // [convert]
  auto device = wirespan::from_text<tf::DeviceAttributes>(R"(
    name: "/device:GPU:0"  # comments are allowed
    locality { bus_id: 1 }
  )");
  REQUIRE(device);  // a Result<Owned<tf::DeviceAttributes>, ParseError>

  auto json = wirespan::to_json(**device);
  REQUIRE(json);
  CHECK(*json == R"({"name":"/device:GPU:0","locality":{"busId":1}})");

  wirespan::Arena arena;
  auto again = wirespan::from_json<tf::DeviceAttributes>(*json, arena);
  REQUIRE(again);  // a Result<tf::DeviceAttributes, ParseError>, which borrows from the arena
  CHECK(wirespan::to_text(again->locality()) == "bus_id: 1\n");
  // [/convert]
}

TEST_CASE("text-and-json: errors") {
  // [error]
  auto device = wirespan::from_text<tf::DeviceAttributes>("locality {\n  bus: 1\n}");
  CHECK(device.error().message() ==
        "tensorflow.DeviceLocality has no field \"bus\" at line 2, column 3, in locality");
  // [/error]
}

TEST_CASE("text-and-json: Any") {
  // [any]
  constexpr wirespan::Types types = wirespan::types<tf::DeviceLocality, tf::DeviceAttributes>;
  auto any = wirespan::from_json<google::protobuf::wire::Any>(
      R"({"@type": "type.googleapis.com/tensorflow.DeviceLocality", "busId": 1})",
      {.types = types});
  REQUIRE(any);
  CHECK(wirespan::to_text(**any, {.one_line = true, .types = types}) ==
        "[type.googleapis.com/tensorflow.DeviceLocality] { bus_id: 1 }");
  // [/any]
}
