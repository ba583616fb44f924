// The program of README.md. It uses a shipped schema, so it needs no protoc.
#include <iostream>
#include <wirespan/tensorflow/core/framework/node_def.wirespan.hpp>
#include <wirespan/wirespan.hpp>

int main() {
  using tensorflow::wire::NodeDef;  // Each message is a plain struct.
  const auto bytes = wirespan::encode_to<std::string>(NodeDef{.name = "y", .op = "Relu"}).value();

  const auto node = wirespan::decode<NodeDef>(bytes);  // It checks every byte, and copies none.
  if (node) std::cout << node->name << " is a " << node->op << '\n';
}

// Output:
// y is a Relu
