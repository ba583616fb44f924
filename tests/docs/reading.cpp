// The examples of `read` in docs/tutorial.md, docs/reading.md and docs/recipes.md.
#include <map>
#include <wirespan/reader.hpp>
#include <wirespan/records.hpp>
#include <wirespan/tensorflow/core/example/example.wirespan.hpp>
#include <wirespan/tensorflow/core/framework/graph.wirespan.hpp>
#include <wirespan/text_parser.hpp>

#include "support/catch.hpp"

namespace reading {
namespace {

namespace tf = tensorflow::wire;
using wirespan::on, wirespan::Reader;

template <class M>
std::string encoding_of(std::string_view text) {
  const auto message = wirespan::from_text<M>(text);
  return *wirespan::encode_to<std::string>(**message);
}

std::string sample_graph() {
  return encoding_of<tf::GraphDef>(R"(
    node { name: "a" op: "Const" attr { key: "dtype" value { type: DT_FLOAT } } }
    node { name: "b" op: "Add" input: "a" input: "a" })");
}

struct Summary {
  std::map<std::string_view, int> ops;
  int edges = 0;
};

wirespan::Result<Summary> summarise(wirespan::Bytes file) {
  Summary summary;
  const auto done = wirespan::read<tf::GraphDef>(
      file, on<&tf::GraphDef::node>([&](const Reader<tf::NodeDef>& node) {
        node.read(on<&tf::NodeDef::op>([&](wirespan::String op) { ++summary.ops[op]; }),
                  on<&tf::NodeDef::input>([&](wirespan::String) { ++summary.edges; }));
      }));
  if (!done) return done.error();
  return summary;
}

TEST_CASE("a graph is summarised in one pass") {
  const std::string file = sample_graph();
  const auto summary = summarise(file);
  CHECK((summary->edges == 2 && summary->ops.size() == 2 && summary->ops.at("Add") == 1));
  CHECK(summarise("\x0a\x01\x12").error().path() == "node[0].op");
}

struct CountValues {
  std::map<std::string_view, int>& counts;

  void operator()(auto field, const auto& value) const {
    ++counts[field.name];
    if constexpr (requires { value.read(); }) value.read(wirespan::on_any(*this));
  }
  void operator()(auto map, const auto& /*key*/, const auto& value) const { (*this)(map, value); }
};

TEST_CASE("one handler takes every field at every level") {
  const std::string file = sample_graph();
  std::map<std::string_view, int> counts;
  const auto done = wirespan::read<tf::GraphDef>(file, wirespan::on_any(CountValues{counts}));
  CHECK((done && counts.size() == 6 && counts["input"] == 2 && counts["type"] == 1));
}

TEST_CASE("a search stops at what it has found") {
  const std::string file = sample_graph() + "\xff";
  std::string_view found;
  const auto done = wirespan::read<tf::GraphDef>(
      file, {.skip_unread = true}, on<&tf::GraphDef::node>([&](const Reader<tf::NodeDef>& node) {
        const auto [name, op] = node.get<&tf::NodeDef::name, &tf::NodeDef::op>();
        if (op != "Add") return wirespan::Flow::proceed;
        found = name;
        return wirespan::Flow::stop;
      }));
  CHECK((done && found == "b"));
}

void read_floats(const Reader<tf::Feature>& feature, std::vector<float>& values) {
  using Case = tf::Feature::Kind::Case;
  values.clear();  // A later entry for a key replaces an earlier one,
  feature.read(
      on<&tf::Feature::kind>([&](Case kind) {
        if (kind != Case::float_list) values.clear();  // and a later kind does too.
      }),
      on<Case::float_list>([&](const Reader<tf::FloatList>& list) {
        list.read(on<&tf::FloatList::value>([&](float value) { values.push_back(value); }));
      }));
}

wirespan::Result<std::vector<std::vector<float>>> read_column(wirespan::Bytes file,
                                                              std::string_view name) {
  std::vector<std::vector<float>> column;
  const auto pick = on<&tf::Features::feature>([&](wirespan::String key, const auto& feature) {
    if (key == name) read_floats(feature, column.back());
  });
  for (wirespan::RecordReader records(file, wirespan::Framing::tfrecord); !records.done();) {
    const auto frame = records.next();
    if (!frame) return frame.error();
    column.emplace_back();
    const auto done = wirespan::read<tf::Example>(
        *frame, on<&tf::Example::features>([&](const auto& features) { features.read(pick); }));
    if (!done) return done.error();
  }
  return column;
}

TEST_CASE("a feature is read from each Example of a file") {
  const auto fare = [](const std::string& kind) {
    return encoding_of<tf::Example>(
        "features { feature { key: 'fare' value { " + kind +
        " } } feature { key: 'tip' value { float_list { value: 9 } } } }");
  };
  std::string file;
  for (const std::string& example :
       {fare("float_list { value: [1, 2] }"), std::string(),
        fare("float_list { value: 3 }") + fare("float_list { value: 4 }")}) {
    std::array<char, 256> buffer{};
    file += wirespan::Bytes(*wirespan::encode_record(example, wirespan::Framing::tfrecord, buffer));
  }
  CHECK(*read_column(file, "fare") == std::vector<std::vector<float>>{{1, 2}, {}, {4}});
}

}
}
