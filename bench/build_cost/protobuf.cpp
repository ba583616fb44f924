#include "tensorflow/core/protobuf/saved_model.pb.h"
#include "yardstick.hpp"

namespace {

bool list_and_edit(const std::string& bytes, std::string& operations, std::string& output) {
  google::protobuf::Arena arena;
#if GOOGLE_PROTOBUF_VERSION < 4022000
  auto* const model = google::protobuf::Arena::CreateMessage<tensorflow::SavedModel>(&arena);
#else
  auto* const model = google::protobuf::Arena::Create<tensorflow::SavedModel>(&arena);
#endif
  if (!model->ParseFromString(bytes)) return false;
  for (const auto& meta_graph : model->meta_graphs()) {
    for (const auto& node : meta_graph.graph_def().node()) operations.append(node.op()) += '\n';
  }
  model->set_saved_model_schema_version(2);
  return model->SerializeToString(&output);
}

}

int main(int argc, char** argv) { return bench::run_yardstick(argc, argv, list_and_edit); }
