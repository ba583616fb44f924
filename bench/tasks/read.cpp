#include <algorithm>
#include <wirespan/reader.hpp>
#include <wirespan/records.hpp>

#include "harness/part.hpp"
#include "harness/second_rows.hpp"
#include "sides/wirespan_check.hpp"
#include "tasks/sides.hpp"
#include "tensorflow/core/example/example.wirespan.hpp"
#include "tensorflow/core/framework/graph.wirespan.hpp"

namespace bench::tasks {
namespace {

namespace tf = tensorflow::wire;
using wirespan::on;
using wirespan::Reader;
using wirespan_side::check;

void list_ops(std::string_view bytes, Tally& tally) {
  const auto add_op = [&tally](const Reader<tf::NodeDef>& node) {
    tally.add(weigh(node.get<&tf::NodeDef::op>()));
  };
  check(
      wirespan::read<tf::GraphDef>(bytes, {.skip_unread = true}, on<&tf::GraphDef::node>(add_op)));
}

std::uint64_t sum_of(const Reader<tf::Feature>& feature) {
  using Case = tf::Feature::Kind::Case;
  std::uint64_t sum = 0;
  const auto add_list = [&sum]<class List>(const Reader<List>& list) {
    list.read(on<&List::value>([&sum](const auto& value) { sum += weigh(value); }));
  };
  feature.read(on<Case::bytes_list>(add_list), on<Case::float_list>(add_list),
               on<Case::int64_list>(add_list));
  return sum;
}

/// The features that are not wanted are checked too, as libprotobuf checks them.
void pick_features(const wirespan::FrameView& frame, Tally& tally) {
  std::array<std::uint64_t, feature_names.size()> sums{};
  const auto pick = [&sums](wirespan::String key, const Reader<tf::Feature>& feature) {
    const auto* const name = std::ranges::find(feature_names, std::string_view(key));
    if (name == feature_names.end()) return;
    sums[static_cast<std::size_t>(name - feature_names.begin())] = sum_of(feature);
  };
  check(wirespan::read<tf::Example>(
      frame, on<&tf::Example::features>([&pick](const Reader<tf::Features>& features) {
        features.read(on<&tf::Features::feature>(pick));
      })));
  for (const std::uint64_t sum : sums) tally.add(sum);
}

void read_examples(std::string_view file, Tally& tally) {
  for (wirespan::RecordReader records(file, wirespan::Framing::tfrecord); !records.done();) {
    const auto frame = records.next();
    check(frame);
    pick_features(*frame, tally);
  }
}

const Part<Input> graph_part([](Suite& suite, const Input& graph) {
  suite.add(rows::skip, graph, "wirespan", list_ops);
});

const Part<Examples> examples_part([](Suite& suite, const Examples& examples) {
  suite.add(features_row, examples.file, "wirespan", read_examples);
});

}
}
