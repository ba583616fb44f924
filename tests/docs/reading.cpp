// The examples of `read` in docs/tutorial.md, docs/reading.md and docs/recipes.md.
#include <future>
#include <map>
#include <sstream>
#include <wirespan/reader.hpp>
#include <wirespan/tensorflow/core/example/example.wirespan.hpp>
#include <wirespan/tensorflow/core/framework/graph.wirespan.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/zlib.hpp>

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
  CHECK(summary->edges == 2);
  CHECK(summary->ops.size() == 2);
  CHECK(summary->ops.at("Add") == 1);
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
  CHECK(done);
  CHECK(counts.size() == 6);
  CHECK(counts["input"] == 2);
  CHECK(counts["type"] == 1);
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
  CHECK(done);
  CHECK(found == "b");
}

// [shards]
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

// For each feature that is wanted, a list of values for each row.
using Batch = std::map<std::string, std::vector<std::vector<float>>, std::less<>>;
using Shard = wirespan::Result<std::vector<Batch>>;

Shard read_shard(std::istream* gzip_file, const Batch& empty, std::size_t batch_size) {
  std::vector<Batch> batches;
  const auto pick = on<&tf::Features::feature>([&](wirespan::String key, const auto& feature) {
    const auto column = batches.back().find(key);
    if (column != batches.back().end()) read_floats(feature, column->second.back());
  });
  wirespan::CompressedRecordReader records(*gzip_file, wirespan::Framing::tfrecord);
  for (std::size_t row = 0; !records.done(); ++row) {
    const auto frame = records.next();
    if (!frame) return frame.error();
    if (row % batch_size == 0) batches.push_back(empty);
    for (auto& [name, column] : batches.back()) column.emplace_back();
    const auto done = wirespan::read<tf::Example>(
        *frame, on<&tf::Example::features>([&](const auto& features) { features.read(pick); }));
    if (!done) return done.error();
  }
  return batches;
}

std::vector<std::future<Shard>> read_shards(std::span<std::istream* const> files) {
  const Batch wanted{{"fare", {}}, {"tip", {}}};
  std::vector<std::future<Shard>> shards;
  for (std::istream* file : files)
    shards.push_back(std::async(std::launch::async, read_shard, file, wanted, 256));
  return shards;
}
// [/shards]

TEST_CASE("features are read from compressed shards into batches") {
  const auto fare = [](const std::string& kind) {
    return encoding_of<tf::Example>(
        "features { feature { key: 'fare' value { " + kind +
        " } } feature { key: 'tip' value { float_list { value: 9 } } } }");
  };
  std::stringstream file;
  wirespan::CompressedRecordWriter writer(file, wirespan::Framing::tfrecord,
                                          wirespan::Compression::gzip);
  for (int turn = 0; turn < 86; ++turn) {
    REQUIRE(writer.write(fare("float_list { value: [1, 2] }")));
    REQUIRE(writer.write(std::string()));
    REQUIRE(writer.write(fare("float_list { value: 3 }") + fare("float_list { value: 4 }")));
  }
  REQUIRE(writer.finish());
  std::istringstream cut(file.str().substr(0, 30));
  auto shards = read_shards(std::array<std::istream*, 2>{&file, &cut});
  const std::vector<Batch> batches = shards[0].get().value();
  REQUIRE(batches.size() == 2);
  CHECK(batches[0].at("fare").back() == std::vector<float>{1, 2});
  CHECK(batches[1] == Batch{{"fare", {{}, {4}}}, {"tip", {{}, {9}}}});
  CHECK(shards[1].get().error().code() == wirespan::ErrorCode::truncated);
}

}
}
