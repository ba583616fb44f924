#include "sides/wirespan.hpp"

#include <wirespan/writer.hpp>

#include "harness/part.hpp"
#include "opentelemetry/proto/trace/v1/trace.wirespan.hpp"
#include "tasks/sides.hpp"
#include "tensorflow/core/framework/graph.wirespan.hpp"

namespace bench::tasks {
namespace {

namespace side = wirespan_side;
namespace trace = opentelemetry::proto::trace::v1::wire;
using opentelemetry::proto::common::v1::wire::AnyValue;
using opentelemetry::proto::common::v1::wire::KeyValue;
using tensorflow::wire::GraphDef;
using tensorflow::wire::NodeDef;
using wirespan::Writer;

template <class M>
void write(const std::vector<Attribute>& attributes, Writer<M>& parent) {
  for (const Attribute& attribute : attributes) {
    parent.template open<&M::attributes>([&](Writer<KeyValue>& pair) {
      pair.set<&KeyValue::key>(attribute.key);
      pair.open<&KeyValue::value>([&](Writer<AnyValue>& value) {
        using Case = AnyValue::Value::Case;
        if (const auto* text = std::get_if<std::string>(&attribute.value)) {
          value.set<Case::string_value>(*text);
        } else {
          value.set<Case::int_value>(std::get<std::int64_t>(attribute.value));
        }
      });
    });
  }
}

void write(const Span& from, Writer<trace::Span>& to) {
  using M = trace::Span;
  to.set<&M::trace_id>(from.trace_id);
  to.set<&M::span_id>(from.span_id);
  to.set<&M::parent_span_id>(from.parent_id);
  to.set<&M::name>(from.name);
  to.set<&M::kind>(static_cast<M::SpanKind>(from.kind));
  to.set<&M::start_time_unix_nano>(from.start);
  to.set<&M::end_time_unix_nano>(from.end);
  write(from.attributes, to);
  for (const Event& event : from.events) {
    to.open<&M::events>([&](Writer<M::Event>& added) {
      added.set<&M::Event::time_unix_nano>(event.time);
      added.set<&M::Event::name>(event.name);
      write(event.attributes, added);
    });
  }
  to.set<&M::dropped_events_count>(from.dropped_events);
  to.open<&M::status>([&](Writer<trace::Status>& status) {
    status.set<&trace::Status::code>(static_cast<trace::Status::StatusCode>(from.status));
  });
  to.set<&M::flags>(from.flags);
}

void write(const std::vector<Span>& batch, Writer<trace::ScopeSpans>& to) {
  for (const Span& span : batch) {
    to.open<&trace::ScopeSpans::spans>([&](Writer<trace::Span>& added) { write(span, added); });
  }
}

void add_rename_row(Suite& suite, const Input& graph) {
  auto& arena = suite.make<wirespan::Arena>(suite.arena_block(graph));
  side::add_decoding<GraphDef>(
      suite, rename_row, graph,
      [&arena, buffer = suite.output_buffer(graph)](GraphDef& message, Tally& tally) {
        arena.reset();
        message.node.edit(arena, [](auto& nodes) { nodes[nodes.size() / 2].name = new_name; });
        side::serialize(message, buffer, tally);
      });
}

void add_spans_row(Suite& suite, const Batches& batches) {
  suite.add(spans_row, *batches.encoded, "wirespan", batches.values,
            [buffer = suite.output_buffer(*batches.encoded)](const auto& batch, Tally& tally) {
              const auto written = wirespan::write<trace::ScopeSpans>(
                  buffer, [&](Writer<trace::ScopeSpans>& to) { write(batch, to); });
              side::check(written);
              tally.add_output(written->data(), written->size());
            });
}

const Part<Input> graph_part(add_rename_row);
const Part<Batches> batches_part(add_spans_row);

}
}
