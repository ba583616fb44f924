// The examples of docs/recipes.md and docs/streams.md that need no Abseil and no gRPC.
#include <sys/uio.h>

#include <deque>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <telemetry.wirespan.hpp>
#include <wirespan/iostream.hpp>
#include <wirespan/json.hpp>
#include <wirespan/tensorflow/core/framework/graph.wirespan.hpp>
#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>
#include <wirespan/writer.hpp>

#include "support/corpus.hpp"

namespace {

namespace tf = tensorflow::wire;

// [model reader]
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
// [/model reader]

// [proxy]
wirespan::Result<std::string> forward_request(wirespan::Bytes received, std::int32_t numa_node) {
  auto request = wirespan::decode<tf::RecvTensorRequest>(received);
  if (!request) return request.error();

  wirespan::Arena arena;
  request->server_locality.edit(arena, [&](auto& locality) { locality.numa_node = numa_node; });
  request->client_locality.edit(arena, [](auto& locality) { locality.links = {}; });
  return wirespan::encode_to<std::string>(*request);
}
// [/proxy]

// [exporter]
struct FinishedSpan {
  std::string name;
  std::uint64_t start;
  std::uint64_t end;
  std::map<std::string, std::string> tags;
};

using telemetry::wire::AnyValue, telemetry::wire::KeyValue;
using telemetry::wire::ScopeSpans, telemetry::wire::Span;
using wirespan::Writer;

void write_span(Writer<Span>& to, const FinishedSpan& span) {
  to.set<&Span::name>(span.name);
  to.set<&Span::start_time_unix_nano>(span.start);
  to.set<&Span::end_time_unix_nano>(span.end);
  for (const auto& tag : span.tags) {
    to.open<&Span::attributes>([&](Writer<KeyValue>& pair) {
      pair.set<&KeyValue::key>(tag.first);
      pair.open<&KeyValue::value>([&](Writer<AnyValue>& value) {
        value.set<AnyValue::Value::Case::string_value>(tag.second);
      });
    });
  }
}

// Moves as many spans from the queue into the packet as fit.
auto fill_packet(std::deque<FinishedSpan>& queue, std::span<std::byte> packet, int& dropped) {
  return wirespan::write<ScopeSpans>(packet, [&](Writer<ScopeSpans>& batch) {
    for (int written = 0; !queue.empty(); queue.pop_front()) {
      batch.checkpoint();
      batch.open<&ScopeSpans::spans>([&](Writer<Span>& to) { write_span(to, queue.front()); });
      const auto status = batch.status();
      if (status) {
        ++written;
        continue;
      }
      batch.roll_back();
      if (status.error().code() == wirespan::ErrorCode::buffer_too_small && written != 0) break;
      ++dropped;  // It is not UTF-8, or larger than a whole packet.
    }
  });
}
// [/exporter]

struct TemporaryFile {
  std::string path = std::filesystem::temp_directory_path() /
                     ("wirespan-recipes-" + std::to_string(std::random_device()()));
  ~TemporaryFile() { std::filesystem::remove(path); }
};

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

}

TEST_CASE("the model reader finds a constant's floats in either form") {
  const std::string content = support::from_hex("0000803f00000040");
  for (const char* name : {"w", "w/", "w/1", "w/12"}) {
    const std::string graph = graph_with(name, {.tensor_content = content}, 1);
    CHECK(read_constant(graph, name) == std::vector<float>{1, 2});
    CHECK_THROWS_WITH(read_constant(graph, "b"), "no such constant");
  }
  const std::array<float, 2> given{1, 2};
  const auto read = [](const std::string& graph) { return read_constant(graph, "w"); };
  CHECK(read(graph_with("w", {.float_val = given}, 2)) == std::vector<float>{1, 2, 2, 2});
  CHECK(read(graph_with("w", {}, 1)) == std::vector<float>{0, 0});
  CHECK_THROWS_WITH(read(graph_with("w", {.tensor_content = content}, 2)),
                    "content does not fit the shape");
  CHECK_THROWS_WITH(read(graph_with("w", {.float_val = given}, 1 << 29)), "unusable shape");
}

TEST_CASE("the proxy changes one nested field, and leaves no byte of the one it removes") {
  wirespan::Arena arena;
  tf::RecvTensorRequest request{.step_id = 7};
  request.client_locality.edit(arena, [&](auto& locality) {
    locality.links.edit(arena,
                        [&](auto& links) { links.link.push_back(arena, {.type = "secret"}); });
    locality.bus_id = 1;
  });
  request.server_locality.edit(arena, [](auto& locality) { locality.bus_id = 2; });
  const std::string once = *wirespan::encode_to<std::string>(request);
  const std::string unknown = support::from_hex("a03801");
  const std::string received = once + unknown + once;  // Each sub-message comes in two pieces.

  const tf::DeviceLocality client{.bus_id = 1};
  const tf::DeviceLocality server{.bus_id = 2, .numa_node = 3};
  const tf::RecvTensorRequest expected{
      .step_id = 7, .client_locality = &client, .server_locality = &server};
  CHECK(*forward_request(received, 3) == *wirespan::encode_to<std::string>(expected) + unknown);
  CHECK(!forward_request(std::string_view(once).substr(0, 5), 3));
}

TEST_CASE("the exporter sends every good span once, in packets of a fixed size") {
  std::deque<FinishedSpan> queue;
  for (std::uint64_t i = 1; i <= 50; ++i) queue.push_back({"GET /", i, i + 1, {{"host", "a"}}});
  queue[10].name = "\xff";
  queue[20].name.assign(300, 'x');

  std::array<std::byte, 200> packet{};
  std::uint64_t sum = 0;
  int dropped = 0;
  while (!queue.empty()) {
    for (const Span span :
         checked(wirespan::decode<ScopeSpans>(checked(fill_packet(queue, packet, dropped))))
             .spans) {
      sum += span.start_time_unix_nano;
      REQUIRE((*span.attributes.begin()).value().value.string_value() == "a");
    }
  }
  CHECK(dropped == 2);
  CHECK(sum == 50 * 51 / 2 - 11 - 21);
}

TEST_CASE("OTLP's JSON has its ids in hex") {
  const std::string id = support::from_hex("5b8efff798038103d269b633813fc60c");
  const Span span{.trace_id = id, .name = "GET /"};
  // [otlp json]
  constexpr std::string_view ids = "trace_id,span_id,parent_span_id";
  const auto json = wirespan::to_json(span, {.enums_as_numbers = true, .hex_fields = ids});
  const auto back =
      wirespan::from_json<Span>(*json, {.ignore_unknown_fields = true, .hex_fields = ids});
  // [/otlp json]
  CHECK(*json == R"({"traceId":"5b8efff798038103d269b633813fc60c","name":"GET /"})");
  CHECK(*back.value() == span);
}

TEST_CASE("the writer's example") {
  // [writer]
  using Shape = tf::TensorShapeProto;
  std::array<std::byte, 256> buffer;
  const std::deque<float> samples{0.5F, 1.5F};

  const auto bytes = wirespan::write<tf::TensorProto>(buffer, [&](Writer<tf::TensorProto>& tensor) {
    tensor.set<&tf::TensorProto::dtype>(tf::DataType::DT_FLOAT);
    tensor.open<&tf::TensorProto::tensor_shape>(
        [&](Writer<Shape>& shape) { shape.add<&Shape::dim>({.size = std::ssize(samples)}); });
    tensor.add_all<&tf::TensorProto::float_val>(samples);
  });
  // [/writer]
  CHECK(floats_of(checked(wirespan::decode<tf::TensorProto>(*bytes))) == std::vector{0.5F, 1.5F});
}

TEST_CASE("a 64 MiB response is gathered without a copy of its payload") {
  const std::string content(64 << 20, 't');
  // [gather]
  const tf::TensorProto tensor{.tensor_content = content};
  wirespan::Arena arena;
  const auto pieces = wirespan::encode_to_pieces(tf::RecvTensorResponse{.tensor = &tensor}, arena);
  REQUIRE(pieces);

  std::vector<iovec> list;  // For writev or sendmsg.
  for (const wirespan::Bytes piece : *pieces) {
    list.push_back({const_cast<std::byte*>(piece.data()), piece.size()});
  }
  // [/gather]
  REQUIRE(list.size() == 2);
  CHECK(support::to_hex(pieces->front()) == "0a858080202280808020");
  CHECK(list[1].iov_base == content.data());
  CHECK(list[1].iov_len == content.size());
}

TEST_CASE("the record examples") {
  const TemporaryFile file;
  const std::string& path = file.path;
  std::vector<std::int64_t> steps;
  // [records]
  std::ofstream out(path, std::ios::binary | std::ios::app);
  wirespan::StreamRecordWriter writer(out, wirespan::Framing::tfrecord);
  REQUIRE(writer.write(tf::RecvTensorRequest{.step_id = 7}));
  REQUIRE(writer.flush());

  std::ifstream in(path, std::ios::binary);
  wirespan::StreamRecordReader reader(in, wirespan::Framing::tfrecord);
  while (!reader.done()) {
    const auto frame = reader.next();
    if (!frame) FAIL(frame.error().message());
    const auto request = frame->decode<tf::RecvTensorRequest>();
    if (!request) FAIL(request.error().message());
    steps.push_back(request->step_id);
  }
  // [/records]
  CHECK(steps == std::vector<std::int64_t>{7});
}
