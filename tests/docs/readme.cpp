#include <iostream>
#include <wirespan/reader.hpp>
#include <wirespan/tensorflow/core/framework/graph.wirespan.hpp>
#include <wirespan/wirespan.hpp>

namespace tf = tensorflow::wire;
using wirespan::on;

int main() {
  // Write plain structs into your buffer.
  std::array<std::byte, 256> buffer;
  const tf::NodeDef nodes[] = {{.name = "x", .op = "Const"}, {.name = "y", .op = "Relu"}};
  const auto bytes = wirespan::encode(tf::GraphDef{.node = nodes}, buffer);
  if (!bytes) return 1;

  // Read them in place, in one checked pass.
  const auto done = wirespan::read<tf::GraphDef>(
      *bytes, on<&tf::GraphDef::node>([](const wirespan::Reader<tf::NodeDef>& node) {
        node.read(on<&tf::NodeDef::op>([](wirespan::String op) { std::cout << op << '\n'; }));
      }));
  if (!done) std::cerr << done.error().message();  // "invalid UTF-8 at byte 5, in node[0].op"

  // Or decode to a struct of views, to look at parts of it, edit it and pass it on.
  const auto graph = wirespan::decode<tf::GraphDef>(*bytes);
  if (graph) std::cout << graph->node.size() << " nodes\n";
}
