// The framings of fixed width, envelopes, damaged files and JSON that holds many messages.
#include <wirespan/envelopes.hpp>
#include <wirespan/json_records.hpp>
#include <wirespan/records.hpp>
#include <wirespan/salvage.hpp>

#include "support/catch.hpp"

namespace {

using namespace std::string_literals;
using wirespan::ErrorCode;
using wirespan::Framing;

std::string record_of(std::string_view payload, Framing framing = Framing::tfrecord) {
  std::vector<char> buffer(payload.size() + 16);
  return std::string(wirespan::Bytes(wirespan::encode_record(payload, framing, buffer).value()));
}

/// Each record, and each damage as its size, when the file comes byte by byte.
std::vector<std::string> salvaged(std::string_view file) {
  std::vector<std::string> parts;
  const auto take = [&](const wirespan::FrameView& frame) { parts.emplace_back(frame.payload); };
  const auto note = [&](const wirespan::Damage& damage) {
    parts.push_back(std::to_string(damage.size));
  };
  wirespan::RecordSalvager salvager;
  for (std::size_t i = 0; i < file.size(); ++i) salvager.feed(file.substr(i, 1), take, note);
  salvager.finish(take, note);
  return parts;
}

}  // namespace

TEST_CASE("lengths of fixed width have their byte order, and their limit") {
  const std::string payload(0x102, 'x');
  const auto [framing, head] =
      GENERATE(std::pair(Framing::grpc, "\0\0\0\1\2"s), std::pair(Framing::be16, "\1\2"s),
               std::pair(Framing::be32, "\0\0\1\2"s), std::pair(Framing::le16, "\2\1"s),
               std::pair(Framing::le32, "\2\1\0\0"s));
  const std::string record = record_of(payload, framing);
  CHECK(record == head + payload);
  CHECK(wirespan::RecordReader(record, framing).next().value().offset == head.size());
  CHECK(wirespan::RecordReader(record, framing, 0x101).next().error().code() ==
        ErrorCode::too_large);
  std::vector<char> buffer(0x10010);
  CHECK(wirespan::encode_record(std::string(0xffff, 'x'), framing, buffer));
  CHECK(wirespan::encode_record(std::string(0x10000, 'x'), framing, buffer).error().code() ==
        (head.size() == 2 ? ErrorCode::too_large : ErrorCode::ok));
}

TEST_CASE("a compressed frame of gRPC is refused by name, unless it is asked for") {
  const std::string stream = "\1\0\0\0\1z\0\0\0\0\1p"s;
  CHECK_THAT(wirespan::RecordReader(stream, Framing::grpc).next().error().message(),
             Catch::Contains("gRPC frame is compressed"));
  wirespan::RecordFeeder feeder(Framing::grpc);
  feeder.accept_compressed();
  std::string seen;
  CHECK(feeder.feed(stream, [&](const wirespan::Frame& frame) {
    seen.append(frame.payload).append(feeder.is_compressed() ? "1" : "0");
  }));
  CHECK(seen == "z1p0");
}

TEST_CASE("envelopes say what they hold") {
  const std::string object = "k8s\0\x0a\x09\x0a\2v1\x12\3Pod\x12\2\x08\1"s;
  const auto pod = wirespan::open_kubernetes_envelope(object).value();
  CHECK(pod.api_version == "v1");
  CHECK(pod.kind == "Pod");
  CHECK(pod.payload.offset == 17);
  const std::string as_json = object + "\x22\4json";
  CHECK(wirespan::open_kubernetes_envelope(as_json).error().code() == ErrorCode::wrong_type);

  const std::string value = "\0\1\2\3\4\4\6\2\x08\1"s;
  const auto order = wirespan::open_confluent_envelope(value).value();
  CHECK(order.schema_id == 0x01020304);
  CHECK(order.message_index == 3);
  CHECK(order.payload.payload == "\x08\1");
  CHECK(wirespan::open_confluent_envelope(std::string_view(value).substr(0, 7)).error().code() ==
        ErrorCode::truncated);
}

TEST_CASE("a salvager finds what a dead writer's successor appended, and invents nothing") {
  using Parts = std::vector<std::string>;
  const std::string cut = record_of(std::string(40, 'x')).substr(0, 20);
  const std::string two = record_of("a") + record_of("b");
  CHECK(salvaged(cut + two) == Parts{"20", "a", "b"});
  CHECK(salvaged(cut + two + two + cut) == Parts{"20", "a", "b", "a", "b", "20"});
  const std::string cut_long = record_of(std::string(1000, 'x')).substr(0, 22);
  const Parts after_two_deaths =
      salvaged(cut_long + cut_long + two + record_of(std::string(999, 'y')));
  CHECK(after_two_deaths == Parts{"44", "a", "b", std::string(999, 'y')});

  std::string outer = record_of(two + "!");
  outer[outer.size() - 5] = '?';
  CHECK(salvaged(outer + record_of("c")) == Parts{"51", "c"});
  CHECK(salvaged(outer) == Parts{"51"});
}

TEST_CASE("a splitter gives each object of JSON with its place") {
  std::string seen;
  const auto take = [&](const wirespan::JsonRecord& record) {
    seen += std::to_string(record.line) + ":" + std::to_string(record.column) +
            std::string(record.text);
  };
  wirespan::JsonSplitter splitter(9);
  CHECK(splitter.feed("\xef\xbb\xbf[{\"é\":1}, {},\r\n {", take));
  CHECK(splitter.feed("}]", take));
  CHECK(splitter.finish(take));
  CHECK(seen == "1:2{\"é\":1}1:11{}2:2{}");
  CHECK(splitter.feed(R"({"long":12})", take).error().code() == ErrorCode::too_large);
}
