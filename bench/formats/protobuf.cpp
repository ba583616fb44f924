#include "sides/protobuf.hpp"

#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include "formats/sides.hpp"
#include "opentelemetry/proto/collector/trace/v1/trace_service.pb.h"
#include "tensorflow/core/framework/graph.pb.h"

namespace bench::formats {
namespace {

namespace side = protobuf_side;
namespace pb = google::protobuf;

struct Format {
  const char* name;
  Row printing;
  Row parsing;
  bool (*print)(const pb::Message&, std::string&);
  bool (*parse)(const std::string&, pb::Message&);
};

constexpr Format text{"text", to_text_row, from_text_row,
                      [](const pb::Message& from, std::string& to) {
                        return pb::TextFormat::PrintToString(from, &to);
                      },
                      [](const std::string& from, pb::Message& to) {
                        return pb::TextFormat::ParseFromString(from, &to);
                      }};

constexpr Format json{"JSON", to_json_row, from_json_row,
                      [](const pb::Message& from, std::string& to) {
                        to.clear();
                        return pb::util::MessageToJsonString(from, &to).ok();
                      },
                      [](const std::string& from, pb::Message& to) {
                        return pb::util::JsonStringToMessage(from, &to).ok();
                      }};

template <class M>
const Input* add_format(Suite& suite, const Input& binary, const Format& format) {
  side::add_encoding<M>(
      suite, format.printing, binary,
      [&format, &out = suite.make<std::string>()](const M& message, Tally& tally) {
        require(format.print(message, out));
        tally.add_output(out.data(), out.size());
      });

  auto& documents = suite.make<std::vector<std::string>>();
  for (const std::string_view bytes : binary.messages) {
    M message;
    require(format.print(side::parse(message, bytes), documents.emplace_back()));
  }
  const Input& input = suite.add_input(binary.name + " as " + format.name, binary.type, documents);
  side::add<M>(suite, format.parsing, input, documents,
               [&format, buffer = suite.output_buffer(binary)](const std::string& document,
                                                               M& message, Tally& tally) {
                 require(format.parse(document, message));
                 if (tally.is_checked()) side::serialize(message, buffer, tally);
               });
  return &input;
}

template <class M>
Documents add_formats(Suite& suite, const Input& binary) {
  return {&binary, add_format<M>(suite, binary, text), add_format<M>(suite, binary, json)};
}

}

Documents add_protobuf(Suite& suite, const Input& binary) {
  using Traces = opentelemetry::proto::collector::trace::v1::ExportTraceServiceRequest;
  return binary.type == "tensorflow.GraphDef" ? add_formats<tensorflow::GraphDef>(suite, binary)
                                              : add_formats<Traces>(suite, binary);
}

}
