#include "calls.wirespan.grpc.hpp"
#include "calls/sides.hpp"
#include "tensorflow/core/framework/graph.wirespan.mutable.hpp"

namespace bench::calls {
namespace {

namespace tf = tensorflow::wire;
namespace source = ::calls::wire::Source;
using ::calls::wire::Note;
using wirespan::GrpcStub;
using wirespan::Mutable;
using wirespan::Owned;

template <class M>
auto repeating(const M& message) {
  return [&message](auto&, const Owned<Note>& note, auto& out) {
    for (int i = 0; i < note->count; ++i) out.write(message);
    return grpc::Status::OK;
  };
}

/// The graph is a whole tree of objects, as libprotobuf's is: it has no wire bytes to copy.
wirespan::GrpcService& make_service(Suite& suite, const Work& work) {
  using Graph = Mutable<tf::GraphDef>;
  const auto& graph = suite.make<Graph>(wirespan::decode<Graph>(work.graph->bytes).value());
  const auto content = std::make_shared<const std::string>(work.tensor_content->bytes);
  const auto& tensor = suite.make<Owned<tf::TensorProto>>(
      tf::TensorProto{.tensor_content = *content}, wirespan::Pin{content, *content});

  auto& service = suite.make<wirespan::GrpcService>();
  service.add(source::Echo, [](auto&, const Owned<Note>& note, Owned<Note>& reply) {
    reply = {.count = note->count + 1, .text = note->text};
    return grpc::Status::OK;
  });
  service.add(source::Graphs, repeating(graph));
  service.add(source::Tensors, repeating(tensor));
  return service;
}

template <class Method, class Use>
void add_stream(Suite& suite, Row row, const Input& input, const GrpcStub& stub,
                const Method& method, Use use) {
  suite.add(row, input, "wirespan", [&stub, &method, use](std::string_view, Tally& tally) {
    grpc::ClientContext context;
    auto stream = stub.open(method, context, Note{.count = stream_length});
    for (Owned<typename Method::Response> message; stream.read(message);) use(*message, tally);
    require(stream.finish().ok());
  });
}

}

void add_wirespan(Suite& suite, const Work& work) {
  const auto& stub = suite.make<GrpcStub>(suite.make<Loopback>(&make_service(suite, work)).channel);
  suite.add(unary_row, *work.texts, "wirespan", [&stub](std::string_view text, Tally& tally) {
    grpc::ClientContext context;
    Owned<Note> reply;
    require(stub.call(source::Echo, context, Note{.text = text}, reply).ok());
    tally.add(static_cast<std::uint64_t>(reply->count) + weigh(std::string_view(reply->text)));
  });
  add_stream(suite, graphs_row, *work.graph, stub, source::Graphs,
             [](const tf::GraphDef& graph, Tally& tally) {
               for (const tf::NodeDef node : graph.node)
                 tally.add(weigh(std::string_view(node.op)));
             });
  add_stream(suite, tensors_row, *work.tensor_content, stub, source::Tensors,
             [](const tf::TensorProto& tensor, Tally& tally) {
               tally.add(weigh(std::string_view(tensor.tensor_content)));
             });
}

}
