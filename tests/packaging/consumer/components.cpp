// The consumer of the optional components: links only if they brought their libraries along.
#include <wirespan/absl.hpp>
#include <wirespan/grpc.hpp>
#include <wirespan/json.hpp>
#include <wirespan/tensorflow/core/framework/versions.wirespan.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/zlib.hpp>
#include <wirespan/zstd.hpp>

#include <iostream>
#include <sstream>

int main() {
  using tensorflow::wire::VersionDef;
  wirespan::Arena arena;
  const auto from_text = wirespan::from_text<VersionDef>("producer: 7", arena);
  if (!from_text) return 1;
  const auto json = wirespan::to_json(*from_text);
  if (!json) return 1;
  const auto from_json = wirespan::from_json<VersionDef>(*json, arena);
  if (!from_json) return 1;
  const auto cord = wirespan::to_status_or(wirespan::encode_to_cord(*from_json));
  if (!cord.ok()) return 1;
  std::stringstream file;
  constexpr auto framing = wirespan::Framing::tfrecord;
  wirespan::CompressedRecordWriter writer(file, framing, wirespan::Compression::gzip);
  if (!writer.write(*from_json) || !writer.finish()) return 1;
  std::stringstream other;
  if (!wirespan::ZstdRecordWriter(other, framing).finish()) return 1;
  wirespan::CompressedRecordReader reader(file, framing);
  std::cout << *json << ' ' << grpc::Slice(std::string(*cord)).size() << ' '
            << reader.next().value().decode<VersionDef>().value()->producer << '\n';
}
