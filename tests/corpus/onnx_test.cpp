// The manual's editor of ONNX models, beside the same edit in libprotobuf.
#include "support/corpus.hpp"

#if defined(WITH_CORPUS_SCHEMAS)

#include <map>
#include <onnx/onnx.wirespan.mutable.hpp>

#include "differential/oracle.hpp"

namespace {

using Model = wirespan::Mutable<onnx::wire::ModelProto>;

// Removes the nodes that pass their first input on, such as "Identity", and joins the ends.
wirespan::Result<std::string> without_op(wirespan::Bytes file, std::string_view op) {
  auto model = wirespan::decode<Model>(file);
  if (!model) return model.error();
  auto& graph = model->graph.edit();

  std::map<std::string, std::string> source_of;
  for (auto& node : graph.node) {  // ONNX keeps them in order of use.
    for (std::string& input : node.input) {
      if (source_of.contains(input)) input = source_of[input];
    }
    if (node.op_type() == op) source_of[node.output.at(0)] = node.input.at(0);
  }
  erase_if(graph.node, [&](const auto& node) { return node.op_type() == op; });
  for (auto& output : graph.output) {
    if (source_of.contains(output.name())) output.name = source_of[output.name()];
  }

  model->metadata_props.push_back({.key = "removed", .value = std::string(op)});
  return wirespan::encode_to<std::string>(*model);
}

/// The plain way, through libprotobuf's reflection: for each node, replace all its uses.
std::string their_without_op(const std::string& file, std::string_view op) {
  using differential::Atom;
  const auto model =
      differential::Oracle::dynamic("onnx.ModelProto", support::read_corpus("schemas.binpb"));
  REQUIRE(model.merge(file));
  const auto graph = model.edit(7);
  std::vector<Atom> nodes = graph.values(1);
  for (Atom& node : nodes) node.message = node.message.copy();
  const auto goes = [&](const Atom& node) { return node.message.get(4).text == op; };
  for (const Atom& gone : nodes) {
    if (!goes(gone)) continue;
    const std::string output = gone.message.values(2)[0].text;
    const Atom source = gone.message.values(1)[0];
    for (const Atom& user : nodes) {
      std::vector<Atom> inputs = user.message.values(1);
      std::ranges::replace_if(
          inputs, [&](const Atom& input) { return input.text == output; }, source);
      user.message.replace(1, inputs);
    }
  }
  erase_if(nodes, goes);
  graph.replace(1, nodes);
  const auto note = model.open(14);
  note.put(1, {.text = "removed"});
  note.put(2, {.text = std::string(op)});
  return model.canonical();
}

}

TEST_CASE("the manual's editor removes nodes as libprotobuf does", "[corpus]") {
  if (support::skipped_without_corpus()) return;
  const std::string file = support::read_corpus("onnx/densenet121.onnx");
  const std::string edited = without_op(file, "Relu").value();
  CHECK(edited.size() < file.size() - 1000);
  CHECK((edited == their_without_op(file, "Relu")));
}

#endif
