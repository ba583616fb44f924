#pragma once

#include <array>
#include <variant>

#include "harness/suite.hpp"

namespace bench::tasks {

inline constexpr std::string_view graph_type = "tensorflow.GraphDef";
inline constexpr std::string_view example_type = "tensorflow.Example";

inline constexpr Row rename_row{"rename", same_message};
inline constexpr Row features_row{"features"};
inline constexpr Row spans_row{"spans"};

/// The rename row gives this name to the node in the middle of the graph.
inline constexpr std::string_view new_name = "model/renamed/MatMul";

/// The features row adds up the values of each of these, in each Example.
inline constexpr std::array<std::string_view, 5> feature_names{"company", "fare", "payment_type",
                                                               "trip_miles", "trip_seconds"};

/// The one message of `file` is a whole TFRecord file, with its lengths and checksums.
struct Examples {
  const Input& file;
};

// Spans as a tracing library would hold them: plain values, in no protobuf library's types.
struct Attribute {
  std::string key;
  std::variant<std::string, std::int64_t> value;
};

struct Event {
  std::uint64_t time;
  std::string name;
  std::vector<Attribute> attributes;
};

struct Span {
  std::string trace_id;
  std::string span_id;
  std::string parent_id;
  std::string name;
  std::int32_t kind;
  std::uint64_t start;
  std::uint64_t end;
  std::vector<Attribute> attributes;
  std::vector<Event> events;
  std::uint32_t dropped_events;
  std::int32_t status;
  std::uint32_t flags;
};

/// Each batch is written as one ScopeSpans message.
struct Batches {
  std::vector<std::vector<Span>> values;
  const Input* encoded = nullptr;
};

/// Takes the spans out of trace requests, and fails if `Span` cannot hold all that they contain.
Batches extract_spans(Suite& suite, const Input& traces);

void add_protobuf(Suite& suite, const Input& graph);
void add_upb(Suite& suite, const Input& graph);
void add_protozero(Suite& suite, const Input& graph);

void add_protobuf(Suite& suite, const Examples& examples);

void add_protobuf(Suite& suite, const Batches& batches);
void add_protozero(Suite& suite, const Batches& batches);

}
