#include "sides/protozero.hpp"

#include "harness/second_rows.hpp"
#include "tasks/sides.hpp"

namespace bench::tasks {
namespace {

template <class Writer>
[[gnu::flatten]] void write(const std::vector<Attribute>& attributes, Writer& parent,
                            protozero::pbf_tag_type number) {
  for (const Attribute& attribute : attributes) {
    Writer pair(parent, number);
    pair.add_string(1, attribute.key);
    Writer value(pair, 2);
    if (const auto* text = std::get_if<std::string>(&attribute.value)) {
      value.add_string(1, *text);
    } else {
      value.add_int64(3, std::get<std::int64_t>(attribute.value));
    }
  }
}

template <class Writer>
[[gnu::flatten]] void write(const Span& from, Writer& parent) {
  Writer to(parent, 2);
  to.add_bytes(1, from.trace_id);
  to.add_bytes(2, from.span_id);
  if (!from.parent_id.empty()) to.add_bytes(4, from.parent_id);
  to.add_string(5, from.name);
  to.add_enum(6, from.kind);
  to.add_fixed64(7, from.start);
  to.add_fixed64(8, from.end);
  write(from.attributes, to, 9);
  for (const Event& event : from.events) {
    Writer added(to, 11);
    added.add_fixed64(1, event.time);
    added.add_string(2, event.name);
    write(event.attributes, added, 3);
  }
  if (from.dropped_events != 0) to.add_uint32(12, from.dropped_events);
  if (from.status != 0) {
    Writer(to, 15).add_enum(3, from.status);
  } else {
    to.add_message(15, "", 0);  // A nested writer that stays empty takes its field back.
  }
  if (from.flags != 0) to.add_fixed32(16, from.flags);
}

[[gnu::flatten]] void list_ops(std::string_view bytes, Tally& tally) {
  constexpr auto delimited = protozero::pbf_wire_type::length_delimited;
  for (protozero::pbf_reader graph(bytes.data(), bytes.size()); graph.next(1, delimited);) {
    // To the node's end, because the last occurrence of a field is the one that counts.
    protozero::data_view op;
    for (auto node = graph.get_message(); node.next(2, delimited);) op = node.get_view();
    tally.add(weigh(op));
  }
}

}

void add_protozero(Suite& suite, const Input& graph) {
  suite.add(rows::ops, graph, "protozero", list_ops);
}

void add_protozero(Suite& suite, const Batches& batches) {
  protozero_side::add_writing(suite, spans_row, *batches.encoded, batches.values,
                              [](const std::vector<Span>& batch, auto& writer) {
                                for (const Span& span : batch) write(span, writer);
                              });
}

}
