#include "sides/wirespan.hpp"

#include <wirespan/json.hpp>
#include <wirespan/text.hpp>
#include <wirespan/text_parser.hpp>

#include "formats/sides.hpp"
#include "opentelemetry/proto/collector/trace/v1/trace_service.wirespan.hpp"
#include "tensorflow/core/framework/graph.wirespan.hpp"

namespace bench::formats {
namespace {

namespace side = wirespan_side;
using wirespan::Arena;

template <class Parse>
void add_parsing(Suite& suite, Row row, const Input& input, Parse parse) {
  auto& arena = suite.make<Arena>(suite.arena_block(input));
  suite.add(row, input, "wirespan",
            [&arena, parse, buffer = suite.output_buffer(input)](std::string_view document,
                                                                 Tally& tally) {
              arena.reset();
              const auto message = parse(document, arena);
              side::check(message);
              keep(*message);
              if (tally.is_checked()) side::serialize(*message, buffer, tally);
            });
}

template <class M>
void add_rows(Suite& suite, const Documents& documents) {
  const Input& binary = *documents.binary;
  const std::vector<M>& messages = side::decode_all<M>(suite, binary);
  suite.add(to_text_row, binary, "wirespan", messages, [](const M& message, Tally& tally) {
    const std::string text = wirespan::to_text(message);
    tally.add_output(text.data(), text.size());
  });
  suite.add(to_json_row, binary, "wirespan", messages, [](const M& message, Tally& tally) {
    const auto json = wirespan::to_json(message);
    side::check(json);
    tally.add_output(json->data(), json->size());
  });
  add_parsing(suite, from_text_row, *documents.text, [](std::string_view text, Arena& arena) {
    return wirespan::from_text<M>(text, arena);
  });
  add_parsing(suite, from_json_row, *documents.json, [](std::string_view json, Arena& arena) {
    return wirespan::from_json<M>(json, arena);
  });
}

}

void add_wirespan(Suite& suite, const Documents& documents) {
  using Traces = opentelemetry::proto::collector::trace::v1::wire::ExportTraceServiceRequest;
  if (documents.binary->type == "tensorflow.GraphDef") {
    add_rows<tensorflow::wire::GraphDef>(suite, documents);
  } else {
    add_rows<Traces>(suite, documents);
  }
}

}
