#include <wirespan/wirespan.hpp>

#include "tensorflow/core/protobuf/saved_model.wirespan.hpp"
#include "yardstick.hpp"

namespace {

bool list_and_edit(const std::string& bytes, std::string& operations, std::string& output) {
  auto model = wirespan::decode<tensorflow::wire::SavedModel>(bytes);
  if (!model) return false;
  for (const auto& meta_graph : model->meta_graphs) {
    for (const auto& node : meta_graph.graph_def().node) operations.append(node.op) += '\n';
  }
  model->saved_model_schema_version = 2;
  output.clear();
  return static_cast<bool>(wirespan::append_to(output, *model));
}

}

int main(int argc, char** argv) { return bench::run_yardstick(argc, argv, list_and_edit); }
