#include "sides/protobuf.hpp"

#include "opentelemetry/proto/collector/trace/v1/trace_service.pb.h"
#include "tasks/sides.hpp"
#include "tensorflow/core/framework/graph.pb.h"

namespace bench::tasks {
namespace {

namespace side = protobuf_side;
namespace trace = opentelemetry::proto::trace::v1;
using KeyValues = google::protobuf::RepeatedPtrField<opentelemetry::proto::common::v1::KeyValue>;
using tensorflow::GraphDef;

void build(const std::vector<Attribute>& from, KeyValues& to) {
  to.Reserve(static_cast<int>(from.size()));
  for (const Attribute& attribute : from) {
    auto& added = *to.Add();
    added.set_key(attribute.key);
    if (const auto* text = std::get_if<std::string>(&attribute.value)) {
      added.mutable_value()->set_string_value(*text);
    } else {
      added.mutable_value()->set_int_value(std::get<std::int64_t>(attribute.value));
    }
  }
}

void build(const Span& from, trace::Span& to) {
  to.set_trace_id(from.trace_id);
  to.set_span_id(from.span_id);
  to.set_parent_span_id(from.parent_id);
  to.set_name(from.name);
  to.set_kind(static_cast<trace::Span::SpanKind>(from.kind));
  to.set_start_time_unix_nano(from.start);
  to.set_end_time_unix_nano(from.end);
  build(from.attributes, *to.mutable_attributes());
  for (const Event& event : from.events) {
    auto& added = *to.add_events();
    added.set_time_unix_nano(event.time);
    added.set_name(event.name);
    build(event.attributes, *added.mutable_attributes());
  }
  to.set_dropped_events_count(from.dropped_events);
  to.mutable_status()->set_code(static_cast<trace::Status::StatusCode>(from.status));
  to.set_flags(from.flags);
}

std::vector<Attribute> extract(const KeyValues& from) {
  std::vector<Attribute> attributes;
  for (const auto& each : from) {
    attributes.push_back({each.key(), each.value().string_value()});
    if (each.value().has_int_value()) attributes.back().value = each.value().int_value();
  }
  return attributes;
}

Span extract(const trace::Span& from) {
  std::vector<Event> events;
  for (const auto& each : from.events()) {
    events.push_back({each.time_unix_nano(), each.name(), extract(each.attributes())});
  }
  return {from.trace_id(),
          from.span_id(),
          from.parent_span_id(),
          from.name(),
          from.kind(),
          from.start_time_unix_nano(),
          from.end_time_unix_nano(),
          extract(from.attributes()),
          events,
          from.dropped_events_count(),
          from.status().code(),
          from.flags()};
}

}

Batches extract_spans(Suite& suite, const Input& traces) {
  Batches batches;
  std::vector<std::string> encoded;
  for (const std::string_view bytes : traces.messages) {
    opentelemetry::proto::collector::trace::v1::ExportTraceServiceRequest request;
    trace::ScopeSpans original;
    for (const auto& resource : side::parse(request, bytes).resource_spans()) {
      for (const auto& scope : resource.scope_spans()) {
        original.mutable_spans()->MergeFrom(scope.spans());
      }
    }
    trace::ScopeSpans rebuilt;
    auto& batch = batches.values.emplace_back();
    for (const auto& span : original.spans()) {
      build(batch.emplace_back(extract(span)), *rebuilt.add_spans());
    }
    encoded.push_back(original.SerializeAsString());
    if (rebuilt.SerializeAsString() != encoded.back()) fail("the plain spans lose a field");
  }
  batches.encoded =
      &suite.add_input("spans of " + traces.name,
                       std::string(trace::ScopeSpans::descriptor()->full_name()), encoded);
  return batches;
}

void add_protobuf(Suite& suite, const Input& graph) {
  side::add_decoding<GraphDef>(
      suite, rename_row, graph,
      [buffer = suite.output_buffer(graph)](GraphDef& message, Tally& tally) {
        message.mutable_node(message.node_size() / 2)->mutable_name()->assign(new_name);
        side::serialize(message, buffer, tally);
      });
}

void add_protobuf(Suite& suite, const Batches& batches) {
  side::add<trace::ScopeSpans>(
      suite, spans_row, *batches.encoded, batches.values,
      [buffer = suite.output_buffer(*batches.encoded)](const std::vector<Span>& batch,
                                                       trace::ScopeSpans& message, Tally& tally) {
        for (const Span& span : batch) build(span, *message.add_spans());
        side::serialize(message, buffer, tally);
      });
}

}
