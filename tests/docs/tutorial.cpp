// The examples of docs/tutorial.md, docs/types.md and docs/lifetimes.md.
#include <wirespan/tensorflow/core/example/example.wirespan.hpp>
#include <wirespan/tensorflow/core/framework/device_attributes.wirespan.hpp>
#include <wirespan/tensorflow/core/framework/graph.wirespan.mutable.hpp>
#include <wirespan/tensorflow/core/protobuf/saved_model.wirespan.hpp>
#include <wirespan/text.hpp>
#include <wirespan/wirespan.hpp>

#include "support/catch.hpp"

namespace tf = tensorflow::wire;

// [table]
struct Reading {
  wirespan::String sensor{};
  std::int32_t offset{};
  wirespan::Optional<double> limit{};
  wirespan::Repeated<float> samples{};
  wirespan::Lazy<Reading> previous{};
  wirespan::UnknownFields<Reading> unknown_fields{};
};

template <>
struct wirespan::Schema<Reading> {
  static constexpr std::string_view name = "plant.Reading";
  using Fields = Table<Field<1, "sensor", &Reading::sensor>,                //
                       Field<2, "offset", &Reading::offset, Rule::zigzag>,  // sint32
                       Field<3, "limit", &Reading::limit>,                  //
                       Field<4, "samples", &Reading::samples>,              //
                       Field<5, "previous", &Reading::previous>>;
};
// [/table]

namespace {

// [signatures]
wirespan::Result<std::string> list_signatures(wirespan::Bytes file) {
  const auto model = wirespan::decode<tf::SavedModel>(file);
  if (!model) return model.error();

  std::string list;
  for (const auto& graph : model->meta_graphs) {
    for (const auto& [name, signature] : graph.signature_def) {
      for (const auto& [input, tensor] : signature.inputs) {
        list.append(name).append(": ").append(input).append(" ");
        list.append(wirespan::enum_name(tensor.dtype)) += '\n';
      }
    }
  }
  return list;
}
// [/signatures]

// [device]
wirespan::Owned<tf::DeviceAttributes> make_device(const std::string& job, int peers) {
  wirespan::Arena arena;
  tf::LocalLinks links;
  for (int id = 1; id <= peers; ++id) {
    links.link.push_back(arena, {.device_id = id, .type = "NVLink"});
  }
  const tf::DeviceLocality locality{.links = &links};
  const std::string name = job + "/device:GPU:0";
  return wirespan::Owned(tf::DeviceAttributes{.name = name, .locality = &locality});
}
// [/device]

std::string small_graph() {
  wirespan::Arena arena;
  tf::GraphDef graph;
  tf::NodeDef placeholder{.name = "x", .op = "Placeholder"};
  placeholder.attr.edit(arena, "dtype",
                        [](auto& attr) { attr.value.type = tf::DataType::DT_FLOAT; });
  graph.node.push_back(arena, placeholder);
  graph.node.push_back(arena,
                       {.name = "y", .op = "Relu", .input = arena.array<wirespan::String>({"x"})});
  return *wirespan::encode_to<std::string>(graph);
}

// [peek]
wirespan::Result<int> count_ops(wirespan::Bytes file, std::string_view wanted) {
  const auto nodes = wirespan::peek<tf::GraphDef>(file).get<&tf::GraphDef::node>();
  if (!nodes) return nodes.error();
  int count = 0;
  for (const auto node : *nodes) {
    const auto op = node.get<&tf::NodeDef::op>();
    if (!op) return op.error();
    count += *op == wanted ? 1 : 0;
  }
  return count;
}
// [/peek]

}

TEST_CASE("tutorial: reading") {
  wirespan::Arena arena;
  tf::SavedModel model;
  tf::MetaGraphDef meta;
  meta.signature_def.edit(arena, "serve", [&](auto& signature) {
    signature.inputs.push_back(arena, {"x", {.dtype = tf::DataType::DT_FLOAT}});
  });
  model.meta_graphs.push_back(arena, meta);
  const std::string file = *wirespan::encode_to<std::string>(model);
  CHECK(*list_signatures(file) == "serve: x DT_FLOAT\n");
}

TEST_CASE("tutorial: maps, oneofs and edits") {
  const std::string file = small_graph();
  auto graph = wirespan::decode<tf::GraphDef>(file);
  const tf::NodeDef node = *graph->node.nth(0);
  std::string_view found;
  // [oneof]
  if (const auto attr = node.attr.find("dtype")) {
    using Case = tf::AttrValue::Value::Case;
    switch (attr->value.which()) {
      case Case::type: found = wirespan::enum_name(attr->value.type()); break;
      case Case::tensor: found = wirespan::enum_name(attr->value.tensor().dtype); break;
      default: break;
    }
  }
  // [/oneof]
  CHECK(found == "DT_FLOAT");

  // [edit]
  wirespan::Arena arena;
  graph->versions.edit(arena, [](auto& versions) { versions.producer = 27; });
  graph->node.edit(arena, [](auto& nodes) {
    for (tf::NodeDef& each : nodes) each.device = "/cpu:0";
  });
  const auto saved = wirespan::encode_to<std::string>(*graph);
  // [/edit]
  const auto again = wirespan::decode<tf::GraphDef>(*saved);
  CHECK(again->versions().producer == 27);
  CHECK((*again->node.nth(1)).device == "/cpu:0");
}

TEST_CASE("tutorial: building") {
  // [build]
  const std::vector<tf::InterconnectLink> peers{{.device_id = 1, .type = "NVLink"}};
  const tf::LocalLinks links{.link = peers};
  const tf::DeviceLocality locality{.links = &links};
  const tf::DeviceAttributes device{.name = "/job:a/device:GPU:0", .locality = &locality};

  std::array<std::byte, 128> buffer;
  const auto bytes = wirespan::encode(device, buffer);  // a Result<std::span<std::byte>>
  // [/build]
  const auto owned = make_device("/job:a", 1);
  CHECK(*wirespan::decode<tf::DeviceAttributes>(*bytes) == *owned);
}

TEST_CASE("tutorial: many messages") {
  struct Trip {
    std::int64_t label;
    float fare;
    std::string company;
  };
  const std::vector<Trip> trips{{1, 7.5F, "Blue"}, {0, 3.25F, "Flash"}};
  std::string last;
  const auto send = [&](const auto& bytes) { last = std::string_view(wirespan::Bytes(*bytes)); };
  std::array<std::byte, 128> buffer;
  // [examples]
  wirespan::Arena arena;
  for (const Trip& trip : trips) {
    arena.reset();
    tf::Example example;
    tf::Int64List labels;
    tf::FloatList fares;
    tf::BytesList companies;
    labels.value.push_back(arena, trip.label);
    fares.value.push_back(arena, trip.fare);
    companies.value.push_back(arena, trip.company);
    example.features.edit(arena, [&](tf::Features& features) {
      features.feature.push_back(arena, {"label", {.kind = {.int64_list = &labels}}});
      features.feature.push_back(arena, {"fare", {.kind = {.float_list = &fares}}});
      features.feature.push_back(arena, {"company", {.kind = {.bytes_list = &companies}}});
    });
    send(wirespan::encode(example, buffer));
  }
  // [/examples]
  const auto fare = (*wirespan::decode<tf::Example>(last)).features().feature.find("fare");
  CHECK(*fare->kind.float_list().value.nth(0) == 3.25F);
}

TEST_CASE("tutorial: peeking") {
  const std::string file = small_graph();
  CHECK(*count_ops(file, "Relu") == 1);

  std::size_t edges = 0;
  // [each]
  using wirespan::each;
  const auto scanned = wirespan::peek<tf::GraphDef>(file).get(
      each<&tf::GraphDef::node>([&](wirespan::Peek<tf::NodeDef> node) {
        return node.get(each<&tf::NodeDef::input>([&](wirespan::String) { ++edges; }));
      }));
  // [/each]
  CHECK(scanned);
  CHECK(edges == 1);
}

TEST_CASE("types: a table by hand") {
  const float samples[] = {1};
  const Reading reading{.sensor = "t", .offset = -1, .samples = samples};
  CHECK(*wirespan::encode_to<std::string>(reading) ==
        wirespan::Bytes("\x0a\x01t\x10\x01\x22\x04\x00\x00\x80\x3f"));
}

TEST_CASE("lifetimes: arenas") {
  // [arena]
  std::array<std::byte, 1024> memory;
  wirespan::Arena arena(memory);  // Or Arena() for the heap, or Arena(&pmr_resource).
  arena.on_exhaustion([](std::size_t) { throw std::bad_alloc(); });

  const tf::Int64List* labels =
      arena.make(tf::Int64List{.value = arena.array<std::int64_t>({3, 5})});
  const tf::Features features{
      .feature = arena.map<wirespan::String, tf::Feature>(
          {{arena.copy("label_" + std::to_string(1)), {.kind = {.int64_list = labels}}}})};
  // [/arena]
  CHECK(wirespan::to_text(features, {.one_line = true}) ==
        R"(feature { key: "label_1" value { int64_list { value: 3 value: 5 } } })");
}

TEST_CASE("tutorial: a message that owns its contents") {
  const tf::NodeDef nodes[] = {{.name = "a", .op = "NoOp"}, {.name = "b", .op = "Const"}};
  const std::string file = wirespan::encode_to<std::string>(tf::GraphDef{.node = nodes}).value();
  const std::string prefix = "tail";
  // [mutable]
  auto graph = wirespan::decode<wirespan::Mutable<tf::GraphDef>>(file).value();
  erase_if(graph.node, [](const auto& node) { return node.op == "NoOp"; });
  graph.node.push_back({.name = prefix + "/relu", .op = "Relu", .input = {graph.node.back().name}});
  graph.node.back().attr["T"].value.type = tf::DataType::DT_FLOAT;
  graph.versions.edit().producer = 27;
  const auto saved = wirespan::encode_to<std::string>(graph);
  // [/mutable]
  const auto back = wirespan::decode<tf::GraphDef>(*saved).value();
  CHECK(back.node.size() == 2);
  CHECK(*back.node.nth(1).value_or({}).input.begin() == "b");
}
