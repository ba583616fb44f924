// Reading features from compressed TFRecord shards: docs/recipes.md and docs/utilities.md.
#include <future>
#include <iostream>
#include <map>
#include <sstream>
#include <wirespan/example.hpp>
#include <wirespan/zlib.hpp>

namespace tf = tensorflow::wire;
using wirespan::on, wirespan::Reader;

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

// An encoded Example with these fares and a tip.
std::string trip(const std::vector<float>& fares) {
  const float tips[] = {9};
  const tf::FloatList fare{.value = fares};
  const tf::FloatList tip{.value = tips};
  const wirespan::Entry<wirespan::String, tf::Feature> entries[] = {
      {"fare", {.kind = {.float_list = &fare}}}, {"tip", {.kind = {.float_list = &tip}}}};
  const tf::Features features{.feature = entries};
  return wirespan::encode_to<std::string>(tf::Example{.features = &features}).value();
}

void show(const Batch& batch) {
  for (const auto& [name, rows] : batch) {
    std::cout << name << ':';
    for (const std::vector<float>& row : rows) {
      std::cout << " [";
      for (const float value : row) std::cout << ' ' << value;
      std::cout << " ]";
    }
    std::cout << '\n';
  }
}

int main() {
  std::stringstream whole;
  wirespan::CompressedRecordWriter writer(whole, wirespan::Framing::tfrecord,
                                          wirespan::Compression::gzip);
  for (int turn = 0; turn < 86; ++turn) {
    writer.write(trip({1, 2})).value();
    writer.write(tf::Example{}).value();
    writer.write(trip({3}) + trip({4})).value();  // Joined messages merge, so the fare is 4.
  }
  writer.finish().value();
  std::istringstream cut(whole.str().substr(0, 30));

  auto shards = read_shards(std::array<std::istream*, 2>{&whole, &cut});
  const std::vector<Batch> batches = shards[0].get().value();
  std::cout << batches.size() << " batches, the first ends with "
            << batches[0].at("fare").back().size() << " fares\n";
  show(batches.back());
  if (shards[1].get().error().code() == wirespan::ErrorCode::truncated) std::cout << "one is cut\n";

  const std::string bytes = trip({7.5F, 2});
  const tf::Example example = wirespan::decode<tf::Example>(bytes).value();
  std::cout << wirespan::feature<float>(example, "tip").value() << '\n';
  for (const float fare : wirespan::feature_values<float>(example, "fare").value()) {
    std::cout << fare << '\n';
  }
  // expected an int64_list but found a float_list, in tip
  std::cout << wirespan::feature<std::int64_t>(example, "tip").error().message() << '\n';
}

// Output:
// 2 batches, the first ends with 2 fares
// fare: [ ] [ 4 ]
// tip: [ ] [ 9 ]
// one is cut
// 9
// 7.5
// 2
// expected an int64_list but found a float_list, in tip
