// Writing a program's own types into packets of a fixed size: docs/recipes.md.
#include <array>
#include <deque>
#include <iostream>
#include <map>
#include <wirespan/json.hpp>
#include <wirespan/writer.hpp>

#include "telemetry.wirespan.hpp"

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

void print_as_otlp_json(const Span& span) {
  constexpr std::string_view ids = "trace_id,span_id,parent_span_id";
  const auto json = wirespan::to_json(span, {.enums_as_numbers = true, .hex_fields = ids});
  const auto back =
      wirespan::from_json<Span>(*json, {.ignore_unknown_fields = true, .hex_fields = ids});
  std::cout << *json << '\n';
  if (*back.value() == span) std::cout << "it reads back the same\n";
}

int main() {
  std::deque<FinishedSpan> queue;
  for (std::uint64_t i = 1; i <= 12; ++i) queue.push_back({"GET /", i, i + 1, {{"host", "a"}}});
  queue[2].name = "\xff";
  queue[7].name.assign(300, 'x');

  std::array<std::byte, 200> packet{};
  int dropped = 0;
  while (!queue.empty()) {
    const auto bytes = fill_packet(queue, packet, dropped).value();
    const ScopeSpans received = wirespan::decode<ScopeSpans>(bytes).value();
    std::cout << "a packet:";
    for (const Span span : received.spans) {
      std::cout << ' ' << span.start_time_unix_nano;
      for (const KeyValue tag : span.attributes) std::cout << tag.value().value.string_value();
    }
    std::cout << '\n';
  }
  std::cout << dropped << " dropped\n";
  print_as_otlp_json({.span_id = "\x5b\x8e\xff\xf7\x98\x03\x81\x03", .name = "GET /"});
}

// Output:
// a packet: 1a 2a 4a 5a 6a
// a packet: 7a
// a packet: 9a 10a 11a 12a
// 2 dropped
// {"spanId":"5b8efff798038103","name":"GET /"}
// it reads back the same
