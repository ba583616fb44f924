// The consumer of the optional components: links only if each brought its libraries along.
#include <wirespan/absl.hpp>
#include <wirespan/grpc.hpp>
#include <wirespan/json.hpp>
#include <wirespan/tensorflow/core/framework/versions.wirespan.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/wirespan.hpp>

#include <iostream>

int main() {
  wirespan::Arena arena;
  const auto versions = wirespan::parse_text<tensorflow::wire::VersionDef>("producer: 7", arena);
  if (!versions) return 1;
  std::cout << *wirespan::to_json(*versions) << " 2\n";
}
