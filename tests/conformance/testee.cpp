// Answers Google's conformance runner, on standard input and output.
//
// Binary output is canonical, so every value is read and written again and nothing is echoed. With
// PASS_THROUGH set in the environment it is plain, and copies what was not touched.

#include <conformance/conformance.wirespan.hpp>
#include <google/protobuf/test_messages_edition2023.wirespan.hpp>
#include <google/protobuf/test_messages_proto2.wirespan.hpp>
#include <google/protobuf/test_messages_proto2_editions.wirespan.hpp>
#include <google/protobuf/test_messages_proto3.wirespan.hpp>
#include <google/protobuf/test_messages_proto3_editions.wirespan.hpp>
#include <test_messages_edition_unstable.wirespan.hpp>
#include <wirespan/json.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/wirespan.hpp>

#include <cstdlib>
#include <iostream>

namespace {

namespace known = google::protobuf::wire;
namespace proto2 = protobuf_test_messages::proto2::wire;
namespace proto3 = protobuf_test_messages::proto3::wire;
namespace editions = protobuf_test_messages::editions::wire;
namespace editions2 = protobuf_test_messages::editions::proto2::wire;
namespace editions3 = protobuf_test_messages::editions::proto3::wire;
namespace unstable = protobuf_test_messages::edition_unstable::wire;

using Request = conformance::wire::ConformanceRequest;
using Answer = conformance::wire::ConformanceResponse::Result;
using conformance::wire::TestCategory;
using conformance::wire::WireFormat;

constexpr wirespan::Types types =
    wirespan::types<proto2::TestAllTypesProto2, proto3::TestAllTypesProto3,
                    editions2::TestAllTypesProto2, editions3::TestAllTypesProto3, known::Any,
                    known::Duration, known::Empty, known::FieldMask, known::Int32Value,
                    known::Struct, known::Timestamp, known::Value>;

constexpr wirespan::Extensions extensions = wirespan::extensions<
    proto2::extension_int32, proto2::extension_string, proto2::extension_bytes, proto2::groupfield,
    proto2::TestAllTypesProto2::MessageSetCorrectExtension1::message_set_extension,
    proto2::TestAllTypesProto2::MessageSetCorrectExtension2::message_set_extension,
    proto2::TestAllTypesProto2::ExtensionWithOneof::extension_with_oneof,
    editions2::extension_int32, editions2::extension_string, editions2::extension_bytes,
    editions2::groupfield,
    editions2::TestAllTypesProto2::MessageSetCorrectExtension1::message_set_extension,
    editions2::TestAllTypesProto2::MessageSetCorrectExtension2::message_set_extension,
    editions2::TestAllTypesProto2::ExtensionWithOneof::extension_with_oneof,
    editions::extension_int32, editions::extension_string, editions::extension_bytes,
    editions::groupliketype, editions::delimited_ext>;

template <class M>
Answer write(const M& message, const Request& request, wirespan::Arena& arena) {
  const auto refusal = [&](const auto& result) {
    return Answer{.serialize_error = arena.copy(result.error().message())};
  };
  if (request.requested_output_format == WireFormat::TEXT_FORMAT) {
    const wirespan::TextOptions options{
        .unknown_fields = request.print_unknown_fields, .extensions = extensions, .types = types};
    return {.text_payload = arena.copy(wirespan::to_text(message, options))};
  }
  if (request.requested_output_format == WireFormat::JSON) {
    const auto json = wirespan::to_json(message, {.extensions = extensions, .types = types});
    return json ? Answer{.json_payload = arena.copy(*json)} : refusal(json);
  }
  const bool canonical = std::getenv("PASS_THROUGH") == nullptr;
  const auto bytes =
      wirespan::encode_to<std::string>(message, {.canonical = canonical, .extensions = extensions});
  return bytes ? Answer{.protobuf_payload = wirespan::Bytes(arena.copy(*bytes))} : refusal(bytes);
}

template <class M>
Answer answer_as(const Request& request, wirespan::Arena& arena) {
  const auto then_write = [&](const auto& read) {
    if (read) return write(*read, request, arena);
    return Answer{.parse_error = arena.copy(read.error().message())};
  };
  wirespan::ParseOptions options{.extensions = extensions, .types = types};
  if (request.payload.json_payload.has_value()) {
    options.ignore_unknown_fields =
        request.test_category == TestCategory::JSON_IGNORE_UNKNOWN_PARSING_TEST;
    return then_write(wirespan::from_json<M>(request.payload.json_payload(), arena, options));
  }
  if (request.payload.text_payload.has_value()) {
    // The performance tests give a sub-message many times over.
    options.merge = std::getenv("MERGE_TEXT") != nullptr;
    return then_write(wirespan::from_text<M>(request.payload.text_payload(), arena, options));
  }
  return then_write(
      wirespan::decode<M>(request.payload.protobuf_payload(), {.extensions = extensions}));
}

template <class M, class... Others>
Answer answer(const Request& request, wirespan::Arena& arena) {
  if (request.message_type == wirespan::Schema<M>::name) return answer_as<M>(request, arena);
  if constexpr (sizeof...(Others) != 0) {
    return answer<Others...>(request, arena);
  } else {
    return {.runtime_error = wirespan::String("unknown message type")};
  }
}

/// Each message has its length before it, in four bytes of this machine's order.
bool receive(std::string& bytes) {
  std::uint32_t size = 0;
  std::cin.read(reinterpret_cast<char*>(&size), sizeof size);
  bytes.resize(size);
  return static_cast<bool>(std::cin.read(bytes.data(), size));
}

void send(const std::string& bytes) {
  const auto size = static_cast<std::uint32_t>(bytes.size());
  std::cout.write(reinterpret_cast<const char*>(&size), sizeof size) << bytes << std::flush;
}

}

int main() {
  wirespan::Arena arena;
  for (std::string bytes; receive(bytes); arena.reset()) {
    const Request request = *wirespan::decode<Request>(bytes);
    const conformance::wire::ConformanceResponse response{
        .result = answer<proto2::TestAllTypesProto2, proto3::TestAllTypesProto3,
                         editions::TestAllTypesEdition2023, editions2::TestAllTypesProto2,
                         editions3::TestAllTypesProto3, unstable::TestAllTypesEditionUnstable>(
            request, arena)};
    send(*wirespan::encode_to<std::string>(response));
  }
}
