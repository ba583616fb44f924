// editing MODEL: the most heap that two jobs hold at once, with `Mutable` and with libprotobuf, as
// JSON. Both sides must write the same message.
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "onnx/onnx.pb.h"
#include "onnx/onnx.wirespan.mutable.hpp"
#include "tensorflow/core/example/feature.pb.h"
#include "tensorflow/core/example/feature.wirespan.mutable.hpp"

namespace {

std::size_t held = 0;
std::size_t most_held = 0;

}

void* operator new(std::size_t size) {
  void* const memory = std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  most_held = std::max(most_held, held += malloc_usable_size(memory));
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  held -= malloc_usable_size(memory);
  std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }

namespace {

using wirespan::Mutable;
using Model = Mutable<onnx::wire::ModelProto>;
using Features = Mutable<tensorflow::wire::Features>;

constexpr int key_count = 5000;

bool is_removed(std::string_view op) { return op == "Unsqueeze" || op == "Relu"; }
std::string key_of(int index) { return "feature_" + std::to_string(index); }

std::string prune_with_wirespan(const std::string& file) {
  Model model = wirespan::decode<Model>(file).value();
  auto& nodes = model.graph.edit().node;
  for (const auto& node : nodes) {
    if (!is_removed(node.op_type())) continue;
    for (auto& user : nodes) std::ranges::replace(user.input, node.output[0], node.input[0]);
  }
  erase_if(nodes, [](const auto& node) { return is_removed(node.op_type()); });
  return wirespan::encode_to<std::string>(model).value();
}

std::string prune_with_protobuf(const std::string& file) {
  onnx::ModelProto model;
  if (!model.ParseFromString(file)) throw std::runtime_error("libprotobuf refuses the model");
  auto& nodes = *model.mutable_graph()->mutable_node();
  for (const auto& node : nodes) {
    if (!is_removed(node.op_type())) continue;
    for (auto& user : nodes) {
      auto& inputs = *user.mutable_input();
      std::replace(inputs.begin(), inputs.end(), node.output(0), node.input(0));
    }
  }
  nodes.erase(std::remove_if(nodes.begin(), nodes.end(),
                             [](const auto& node) { return is_removed(node.op_type()); }),
              nodes.end());
  return model.SerializeAsString();
}

std::string update_with_wirespan(const std::string& bytes) {
  Features features = wirespan::decode<Features>(bytes).value();
  for (int index = 0; index < key_count; ++index)
    features.feature[key_of(index)].kind.int64_list.edit().value.push_back(index);
  return wirespan::encode_to<std::string>(features).value();
}

std::string update_with_protobuf(const std::string& bytes) {
  tensorflow::Features features;
  if (!features.ParseFromString(bytes)) throw std::runtime_error("libprotobuf refuses the map");
  for (int index = 0; index < key_count; ++index)
    (*features.mutable_feature())[key_of(index)].mutable_int64_list()->add_value(index);
  return features.SerializeAsString();
}

using Job = std::string (*)(const std::string&);

template <class M>
void compare(const char* name, const std::string& input, Job ours, Job theirs) {
  std::vector<M> results;
  std::cout << '"' << name << "\": [";
  for (const Job job : {ours, theirs}) {
    job(input);  // What a library sets up once is not the job's.
    const std::size_t before = most_held = held;
    const std::string output = job(input);
    std::cout << most_held - before << (job == ours ? ", " : "]");
    results.push_back(wirespan::decode<M>(output).value());
  }
  if (results[0] != results[1] || results[0] == wirespan::decode<M>(input).value())
    throw std::runtime_error("the two sides do not make the same change");
}

}

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::runtime_error("start this through bench/run");
    const std::string model = (std::ostringstream() << std::ifstream(argv[1]).rdbuf()).str();
    std::cout << '{';
    compare<Model>("model", model, prune_with_wirespan, prune_with_protobuf);
    std::cout << ", ";
    compare<Features>("map", update_with_protobuf(""), update_with_wirespan, update_with_protobuf);
    std::cout << "}\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
