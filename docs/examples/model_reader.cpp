// Fetching one constant from a TensorFlow graph: docs/recipes.md.
#include <algorithm>
#include <iostream>
#include <stdexcept>
#include <vector>
#include <wirespan/tensorflow/core/framework/graph.wirespan.hpp>
#include <wirespan/wirespan.hpp>

namespace tf = tensorflow::wire;

template <class T>
T checked(wirespan::Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message());
  return *std::move(result);
}

std::vector<float> floats_of(const tf::TensorProto& tensor) {
  if (tensor.dtype != tf::DataType::DT_FLOAT) throw std::runtime_error("not a tensor of floats");
  std::int64_t count = 1;
  for (const auto dim : tensor.tensor_shape().dim) {
    constexpr std::int64_t most = 1 << 29;  // The file chooses the shape, so bound it.
    if (dim.size < 0 || dim.size > most || count * dim.size > most) {
      throw std::runtime_error("unusable shape");
    }
    count *= dim.size;
  }
  std::vector<float> values(static_cast<std::size_t>(count));
  if (!tensor.tensor_content.empty()) {
    const auto content = checked(tensor.tensor_content.as<float>());  // At any alignment.
    if (content.size() != values.size()) throw std::runtime_error("content does not fit the shape");
    content.copy_to(values);
  } else if (const std::size_t given = tensor.float_val.copy_to(values); given != 0) {
    std::ranges::fill(std::span(values).subspan(given), values[given - 1]);
  }
  return values;
}

std::vector<float> read_constant(wirespan::Bytes graph, std::string_view wanted) {
  for (const auto node : checked(wirespan::peek<tf::GraphDef>(graph).get<&tf::GraphDef::node>())) {
    const auto [name, op] = checked(node.get<&tf::NodeDef::name, &tf::NodeDef::op>());
    if (name != wanted || op != "Const") continue;
    const auto value = checked(node.decode()).attr.find("value");
    if (value) return floats_of(value->value.tensor());
  }
  throw std::runtime_error("no such constant");
}

// Stands for a model's file. Its constant has two columns.
std::string graph_with(std::string_view name, tf::TensorProto tensor, std::int64_t rows) {
  wirespan::Arena arena;
  tensor.dtype = tf::DataType::DT_FLOAT;
  tensor.tensor_shape.edit(arena, [&](auto& shape) {
    shape.dim = arena.array<tf::TensorShapeProto::Dim>({{.size = rows}, {.size = 2}});
  });
  tf::GraphDef graph;
  graph.node.push_back(arena, {.name = name, .op = "Identity"});
  tf::NodeDef constant{.name = name, .op = "Const"};
  constant.attr.push_back(arena, {"value", {.value = {.tensor = &tensor}}});
  graph.node.push_back(arena, constant);
  return *wirespan::encode_to<std::string>(graph);
}

void show(const std::string& graph, std::string_view name) {
  std::cout << name << ':';
  try {
    for (const float value : read_constant(graph, name)) std::cout << ' ' << value;
  } catch (const std::runtime_error& error) {
    std::cout << ' ' << error.what();
  }
  std::cout << '\n';
}

int main() {
  const std::string content("\0\0\x80\x3f\0\0\0\x40", 8);  // The floats 1 and 2.
  // Names of four lengths put the content at each alignment.
  for (const char* name : {"w", "w1", "w12", "w123"}) {
    show(graph_with(name, {.tensor_content = content}, 1), name);
  }
  const std::array<float, 2> given{1, 2};
  show(graph_with("repeats", {.float_val = given}, 2), "repeats");
  show(graph_with("zeros", {}, 1), "zeros");
  show(graph_with("short", {.tensor_content = content}, 2), "short");
  show(graph_with("huge", {.float_val = given}, 1 << 29), "huge");
  show(graph_with("w", {}, 1), "b");
}

// Output:
// w: 1 2
// w1: 1 2
// w12: 1 2
// w123: 1 2
// repeats: 1 2 2 2
// zeros: 0 0
// short: content does not fit the shape
// huge: unusable shape
// b: no such constant
