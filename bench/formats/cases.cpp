// Text format and JSON, in and out.
#include "formats/sides.hpp"

void bench::add_cases(Suite& suite) {
  const std::size_t files = suite.inputs().size();
  for (std::size_t index = 0; index < files; ++index) {
    add_wirespan(suite, formats::add_protobuf(suite, suite.inputs()[index]));
  }
}
