#include <wirespan/wirespan.hpp>

#include "harness/part.hpp"
#include "harness/second_rows.hpp"
#include "sides/wirespan_check.hpp"
#include "tensorflow/core/framework/graph.wirespan.hpp"

namespace bench::tasks {
namespace {

using tensorflow::wire::GraphDef;
using tensorflow::wire::NodeDef;
using wirespan_side::check;

void list_ops(std::string_view bytes, Tally& tally) {
  const auto add_op = [&tally](const wirespan::Peek<NodeDef>& node) {
    const auto op = node.get<&NodeDef::op>();
    check(op);
    tally.add(weigh(*op));
  };
  check(wirespan::peek<GraphDef>(bytes).get(wirespan::each<&GraphDef::node>(add_op)));
}

const Part<Input> graph_part([](Suite& suite, const Input& graph) {
  suite.add(rows::ops, graph, "wirespan", list_ops);
});

}
}
