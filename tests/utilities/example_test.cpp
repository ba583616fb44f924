// The features of a tf.Example.
#include <wirespan/example.hpp>
#include <wirespan/tensorflow/core/example/example.wirespan.mutable.hpp>

#include "helpers.hpp"

namespace utilities {
namespace {

namespace tf = tensorflow::wire;

void check_features(const auto& example) {
  CHECK(wirespan::feature<float>(example, "fare").value() == 7.5F);
  CHECK(wirespan::feature_values<std::int64_t>(example, "stops").value().size() == 2);
  CHECK(wirespan::feature<float>(example, "stops").error().message() ==
        "expected a float_list but found an int64_list, in stops");
  CHECK(wirespan::feature<wirespan::Bytes>(example, "firm").value() == "Yellow");
  CHECK(wirespan::feature<float>(example, "stops").error().code() == ErrorCode::wrong_type);
  CHECK(wirespan::feature<float>(example, "tip").error().code() == ErrorCode::no_such_field);
  CHECK(wirespan::feature<std::int64_t>(example, "stops").error().message() ==
        "expected one value but found 2, in stops");
  CHECK(wirespan::feature<float>(example, "none").error().code() == ErrorCode::wrong_type);
  CHECK(wirespan::feature<float>(example, "tip", 1.5F).value() == 1.5F);
  CHECK(wirespan::feature<float>(example, "fare", 1.5F).value() == 7.5F);
  CHECK(wirespan::feature<float>(example, "stops", 1.5F).error().code() == ErrorCode::wrong_type);
}

TEST_CASE("a feature is found by name, in either form") {
  const auto example = parsed<tf::Example>(R"(features {
      feature { key: "fare" value { float_list { value: 1 } } }
      feature { key: "fare" value { float_list { value: 7.5 } } }
      feature { key: "stops" value { int64_list { value: [1, 2] } } }
      feature { key: "none" value { float_list {} } }
      feature { key: "firm" value { bytes_list { value: "Yellow" } } } })");
  check_features(example);
  check_features(wirespan::to_mutable(*example).value());
}

}
}
