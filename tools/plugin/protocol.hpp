// What protoc sends and expects: the parts of plugin.proto that the generator uses, written by hand
// so that building it needs no generator.
#pragma once

#include <cstdint>
#include <string_view>
#include <wirespan/internal/pool/descriptor_proto.hpp>

namespace wirespan::plugin {

namespace proto = detail::proto;

namespace protocol {

struct Request {
  Repeated<Bytes> file_to_generate{};
  Bytes parameter{};
  Repeated<proto::File> proto_file{};
  /// The files to generate again, with the options of source retention that `proto_file` lacks.
  Repeated<proto::File> source_file_descriptors{};
};

struct OutputFile {
  Bytes name{};
  Bytes content{};
};

struct Response {
  Bytes error{};
  std::uint64_t supported_features{};
  std::int32_t minimum_edition{};
  std::int32_t maximum_edition{};
  Repeated<OutputFile> file{};
};

}  // namespace protocol
}  // namespace wirespan::plugin

namespace wirespan::inline WIRESPAN_ABI {

template <>
struct Schema<plugin::protocol::Request> : detail::proto::Part<plugin::protocol::Request> {
  static constexpr std::string_view name = "google.protobuf.compiler.CodeGeneratorRequest";
  using Fields =
      Table<Field<1, "file_to_generate", &M::file_to_generate>,
            Field<2, "parameter", &M::parameter>, Field<15, "proto_file", &M::proto_file>,
            Field<17, "source_file_descriptors", &M::source_file_descriptors>>;
};

template <>
struct Schema<plugin::protocol::OutputFile> : detail::proto::Part<plugin::protocol::OutputFile> {
  static constexpr std::string_view name = "google.protobuf.compiler.CodeGeneratorResponse.File";
  using Fields = Table<Field<1, "name", &M::name>, Field<15, "content", &M::content>>;
};

template <>
struct Schema<plugin::protocol::Response> : detail::proto::Part<plugin::protocol::Response> {
  static constexpr std::string_view name = "google.protobuf.compiler.CodeGeneratorResponse";
  using Fields =
      Table<Field<1, "error", &M::error>, Field<2, "supported_features", &M::supported_features>,
            Field<3, "minimum_edition", &M::minimum_edition>,
            Field<4, "maximum_edition", &M::maximum_edition>, Field<15, "file", &M::file>>;
};

}  // namespace wirespan::inline WIRESPAN_ABI
