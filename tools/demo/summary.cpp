// What a graph holds: its operations by count, and its largest tensors.
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <map>
#include <vector>

#include <wirespan/wirespan.hpp>

#include "demo.hpp"

namespace demo {
namespace {

constexpr std::size_t rows_shown = 10;

struct Row {
  std::size_t amount;
  std::string text;
};

void print_largest(std::string_view title, std::vector<Row> rows) {
  if (rows.empty()) return;
  std::ranges::sort(rows, [](const Row& a, const Row& b) {
    return a.amount != b.amount ? a.amount > b.amount : a.text < b.text;
  });
  std::cout << '\n' << title << '\n';
  for (const Row& row : std::span(rows).first(std::min(rows.size(), rows_shown))) {
    std::cout << std::setw(10) << row.amount << "  " << row.text << '\n';
  }
  if (rows.size() > rows_shown)
    std::cout << "            and " << rows.size() - rows_shown << " more\n";
}

Row describe(const tf::NodeDef& node, const tf::TensorProto& tensor) {
  std::string shape;
  for (const auto dimension : tensor.tensor_shape().dim) {
    shape.append(shape.empty() ? "" : ", ").append(std::to_string(dimension.size));
  }
  std::string text(node.name);
  text.append("  ").append(wirespan::enum_name(tensor.dtype)).append(" [").append(shape) += ']';
  return {*wirespan::encoded_size(tensor), text};
}

}

void summarise(const tf::GraphDef& graph) {
  std::map<std::string_view, std::size_t> counts;
  std::vector<Row> tensors;
  std::size_t nodes = 0;
  const auto add = [&](const tf::NodeDef& node) {
    ++nodes;
    ++counts[node.op];
    if (const auto value = node.attr.find("value"); value && value->value.tensor.has_value()) {
      tensors.push_back(describe(node, value->value.tensor()));
    }
  };
  for (const auto& node : graph.node) add(node);
  for (const auto& function : graph.library().function) {
    for (const auto& node : function.node_def) add(node);
  }

  std::cout << nodes << " nodes, in the graph and " << graph.library().function.size()
            << " functions\n";
  std::vector<Row> operations;
  operations.reserve(counts.size());
  for (const auto& [op, count] : counts) operations.push_back({count, std::string(op)});
  print_largest("Operations by count", std::move(operations));
  print_largest("Largest tensors, in encoded bytes", std::move(tensors));
}

void summarise(const tf::SavedModel& model) {
  if (model.meta_graphs.empty()) std::cout << "No meta graph: is this a SavedModel?\n";
  for (const auto& meta_graph : model.meta_graphs) {
    std::cout << "Meta graph with tags:";
    for (const auto tag : meta_graph.meta_info_def().tags) std::cout << ' ' << tag;
    std::cout << '\n';
    summarise(meta_graph.graph_def());
  }
}

}
