// What protoc sends and expects: the parts of descriptor.proto and plugin.proto that the generator
// uses, written by hand so that building it needs no generator. Their strings are unchecked
// proto2 ones, and so are read as bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <wirespan/schema.hpp>

namespace wirespan::plugin::protocol {

struct CppFeatures {
  Optional<bool> legacy_closed_enum{};
};

// An enum feature is 0 where it is inherited.
struct FeatureSet {
  std::int32_t field_presence{};
  std::int32_t enum_type{};
  std::int32_t repeated_field_encoding{};
  std::int32_t utf8_validation{};
  std::int32_t message_encoding{};
  Lazy<CppFeatures> cpp{};
};

struct FieldOptions {
  Optional<bool> packed{};
  bool deprecated{};
  bool debug_redact{};
  Lazy<FeatureSet> features{};
};

struct FieldDescriptor {
  Bytes name{};
  Bytes extendee{};
  std::int32_t number{};
  std::int32_t label{};
  std::int32_t type{};
  Bytes type_name{};
  Optional<Bytes> default_value{};
  Bytes options{};  // a FieldOptions, with custom options that only the request describes
  Optional<std::int32_t> oneof_index{};
  Optional<Bytes> json_name{};
  bool proto3_optional{};
};

struct OneofDescriptor {
  Bytes name{};
};

struct EnumValueOptions {
  bool deprecated{};
  bool debug_redact{};
};

struct EnumValueDescriptor {
  Bytes name{};
  std::int32_t number{};
  Lazy<EnumValueOptions> options{};
};

struct EnumOptions {
  bool deprecated{};
  Lazy<FeatureSet> features{};
};

struct EnumDescriptor {
  Bytes name{};
  Repeated<EnumValueDescriptor> value{};
  Lazy<EnumOptions> options{};
};

struct MessageOptions {
  bool message_set_wire_format{};
  bool deprecated{};
  bool map_entry{};
};

struct MessageDescriptor {
  Bytes name{};
  Repeated<FieldDescriptor> field{};
  Repeated<MessageDescriptor> nested_type{};
  Repeated<EnumDescriptor> enum_type{};
  Repeated<FieldDescriptor> extension{};
  Lazy<MessageOptions> options{};
  Repeated<OneofDescriptor> oneof_decl{};
  Repeated<Bytes> reserved_name{};
};

struct Location {
  Repeated<std::int32_t> path{};
  Bytes leading_comments{};
  Bytes trailing_comments{};
  Repeated<Bytes> leading_detached_comments{};
};

struct SourceCodeInfo {
  Repeated<Location> location{};
};

struct FileOptions {
  Lazy<FeatureSet> features{};
};

struct FileDescriptor {
  Bytes name{};
  Bytes package{};
  Repeated<Bytes> dependency{};
  Repeated<MessageDescriptor> message_type{};
  Repeated<EnumDescriptor> enum_type{};
  Repeated<FieldDescriptor> extension{};
  Lazy<FileOptions> options{};
  Lazy<SourceCodeInfo> source_code_info{};
  Repeated<std::int32_t> public_dependency{};
  Bytes syntax{};
  std::int32_t edition{};
};

struct Request {
  Repeated<Bytes> file_to_generate{};
  Bytes parameter{};
  Repeated<FileDescriptor> proto_file{};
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

// The base of every table below: each leaves out the fields that the generator ignores.
struct Subset {
  static constexpr bool discards_unknown_fields = true;
};

}  // namespace wirespan::plugin::protocol

namespace wirespan::inline WIRESPAN_ABI {

template <>
struct Schema<plugin::protocol::CppFeatures> : plugin::protocol::Subset {
  using M = plugin::protocol::CppFeatures;
  static constexpr std::string_view name = "pb.CppFeatures";
  using Fields = Table<Field<1, "legacy_closed_enum", &M::legacy_closed_enum>>;
};

template <>
struct Schema<plugin::protocol::FeatureSet> : plugin::protocol::Subset {
  using M = plugin::protocol::FeatureSet;
  static constexpr std::string_view name = "google.protobuf.FeatureSet";
  using Fields =
      Table<Field<1, "field_presence", &M::field_presence>, Field<2, "enum_type", &M::enum_type>,
            Field<3, "repeated_field_encoding", &M::repeated_field_encoding>,
            Field<4, "utf8_validation", &M::utf8_validation>,
            Field<5, "message_encoding", &M::message_encoding>, Field<1000, "cpp", &M::cpp>>;
};

template <>
struct Schema<plugin::protocol::FieldOptions> : plugin::protocol::Subset {
  using M = plugin::protocol::FieldOptions;
  static constexpr std::string_view name = "google.protobuf.FieldOptions";
  using Fields =
      Table<Field<2, "packed", &M::packed>, Field<3, "deprecated", &M::deprecated>,
            Field<16, "debug_redact", &M::debug_redact>, Field<21, "features", &M::features>>;
};

template <>
struct Schema<plugin::protocol::FieldDescriptor> : plugin::protocol::Subset {
  using M = plugin::protocol::FieldDescriptor;
  static constexpr std::string_view name = "google.protobuf.FieldDescriptorProto";
  using Fields =
      Table<Field<1, "name", &M::name>, Field<2, "extendee", &M::extendee>,
            Field<3, "number", &M::number>, Field<4, "label", &M::label>,
            Field<5, "type", &M::type>, Field<6, "type_name", &M::type_name>,
            Field<7, "default_value", &M::default_value>, Field<8, "options", &M::options>,
            Field<9, "oneof_index", &M::oneof_index>, Field<10, "json_name", &M::json_name>,
            Field<17, "proto3_optional", &M::proto3_optional>>;
};

template <>
struct Schema<plugin::protocol::OneofDescriptor> : plugin::protocol::Subset {
  using M = plugin::protocol::OneofDescriptor;
  static constexpr std::string_view name = "google.protobuf.OneofDescriptorProto";
  using Fields = Table<Field<1, "name", &M::name>>;
};

template <>
struct Schema<plugin::protocol::EnumValueOptions> : plugin::protocol::Subset {
  using M = plugin::protocol::EnumValueOptions;
  static constexpr std::string_view name = "google.protobuf.EnumValueOptions";
  using Fields =
      Table<Field<1, "deprecated", &M::deprecated>, Field<3, "debug_redact", &M::debug_redact>>;
};

template <>
struct Schema<plugin::protocol::EnumValueDescriptor> : plugin::protocol::Subset {
  using M = plugin::protocol::EnumValueDescriptor;
  static constexpr std::string_view name = "google.protobuf.EnumValueDescriptorProto";
  using Fields = Table<Field<1, "name", &M::name>, Field<2, "number", &M::number>,
                       Field<3, "options", &M::options>>;
};

template <>
struct Schema<plugin::protocol::EnumOptions> : plugin::protocol::Subset {
  using M = plugin::protocol::EnumOptions;
  static constexpr std::string_view name = "google.protobuf.EnumOptions";
  using Fields = Table<Field<3, "deprecated", &M::deprecated>, Field<7, "features", &M::features>>;
};

template <>
struct Schema<plugin::protocol::EnumDescriptor> : plugin::protocol::Subset {
  using M = plugin::protocol::EnumDescriptor;
  static constexpr std::string_view name = "google.protobuf.EnumDescriptorProto";
  using Fields = Table<Field<1, "name", &M::name>, Field<2, "value", &M::value>,
                       Field<3, "options", &M::options>>;
};

template <>
struct Schema<plugin::protocol::MessageOptions> : plugin::protocol::Subset {
  using M = plugin::protocol::MessageOptions;
  static constexpr std::string_view name = "google.protobuf.MessageOptions";
  using Fields =
      Table<Field<1, "message_set_wire_format", &M::message_set_wire_format>,
            Field<3, "deprecated", &M::deprecated>, Field<7, "map_entry", &M::map_entry>>;
};

template <>
struct Schema<plugin::protocol::MessageDescriptor> : plugin::protocol::Subset {
  using M = plugin::protocol::MessageDescriptor;
  static constexpr std::string_view name = "google.protobuf.DescriptorProto";
  using Fields =
      Table<Field<1, "name", &M::name>, Field<2, "field", &M::field>,
            Field<3, "nested_type", &M::nested_type>, Field<4, "enum_type", &M::enum_type>,
            Field<6, "extension", &M::extension>, Field<7, "options", &M::options>,
            Field<8, "oneof_decl", &M::oneof_decl>, Field<10, "reserved_name", &M::reserved_name>>;
};

template <>
struct Schema<plugin::protocol::Location> : plugin::protocol::Subset {
  using M = plugin::protocol::Location;
  static constexpr std::string_view name = "google.protobuf.SourceCodeInfo.Location";
  using Fields =
      Table<Field<1, "path", &M::path>, Field<3, "leading_comments", &M::leading_comments>,
            Field<4, "trailing_comments", &M::trailing_comments>,
            Field<6, "leading_detached_comments", &M::leading_detached_comments>>;
};

template <>
struct Schema<plugin::protocol::SourceCodeInfo> : plugin::protocol::Subset {
  using M = plugin::protocol::SourceCodeInfo;
  static constexpr std::string_view name = "google.protobuf.SourceCodeInfo";
  using Fields = Table<Field<1, "location", &M::location>>;
};

template <>
struct Schema<plugin::protocol::FileOptions> : plugin::protocol::Subset {
  using M = plugin::protocol::FileOptions;
  static constexpr std::string_view name = "google.protobuf.FileOptions";
  using Fields = Table<Field<50, "features", &M::features>>;
};

template <>
struct Schema<plugin::protocol::FileDescriptor> : plugin::protocol::Subset {
  using M = plugin::protocol::FileDescriptor;
  static constexpr std::string_view name = "google.protobuf.FileDescriptorProto";
  using Fields =
      Table<Field<1, "name", &M::name>, Field<2, "package", &M::package>,
            Field<3, "dependency", &M::dependency>, Field<4, "message_type", &M::message_type>,
            Field<5, "enum_type", &M::enum_type>, Field<7, "extension", &M::extension>,
            Field<8, "options", &M::options>, Field<9, "source_code_info", &M::source_code_info>,
            Field<10, "public_dependency", &M::public_dependency>, Field<12, "syntax", &M::syntax>,
            Field<14, "edition", &M::edition>>;
};

template <>
struct Schema<plugin::protocol::Request> : plugin::protocol::Subset {
  using M = plugin::protocol::Request;
  static constexpr std::string_view name = "google.protobuf.compiler.CodeGeneratorRequest";
  using Fields =
      Table<Field<1, "file_to_generate", &M::file_to_generate>,
            Field<2, "parameter", &M::parameter>, Field<15, "proto_file", &M::proto_file>>;
};

template <>
struct Schema<plugin::protocol::OutputFile> : plugin::protocol::Subset {
  using M = plugin::protocol::OutputFile;
  static constexpr std::string_view name = "google.protobuf.compiler.CodeGeneratorResponse.File";
  using Fields = Table<Field<1, "name", &M::name>, Field<15, "content", &M::content>>;
};

template <>
struct Schema<plugin::protocol::Response> : plugin::protocol::Subset {
  using M = plugin::protocol::Response;
  static constexpr std::string_view name = "google.protobuf.compiler.CodeGeneratorResponse";
  using Fields =
      Table<Field<1, "error", &M::error>, Field<2, "supported_features", &M::supported_features>,
            Field<3, "minimum_edition", &M::minimum_edition>,
            Field<4, "maximum_edition", &M::maximum_edition>, Field<15, "file", &M::file>>;
};

}  // namespace wirespan::inline WIRESPAN_ABI
