// Real gRPC calls on the loopback interface, and delimited streams, with libprotobuf at the other
// end.
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <tensorflow/core/example/example.pb.h>
#include <tensorflow/core/protobuf/worker.pb.h>
#include <tensorflow/core/util/event.pb.h>

#include <wirespan/grpc.hpp>
#include <wirespan/iostream.hpp>
#include <wirespan/tensorflow/core/example/example.wirespan.hpp>
#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>
#include <wirespan/tensorflow/core/util/event.wirespan.hpp>
#include <worker_service.wirespan.grpc.hpp>

#include "support/corpus.hpp"

namespace {

namespace tf = tensorflow::wire;
using PbRequest = tensorflow::RecvTensorRequest;
using PbResponse = tensorflow::RecvTensorResponse;
using wirespan::Owned;

/// Stands for a rendezvous table: the caller gets the only reference.
std::shared_ptr<const std::string> take_tensor(std::string_view key) {
  return key == "absent" ? nullptr : std::make_shared<const std::string>(1 << 20, 't');
}

/// As a program without a generated constant names the method.
constexpr wirespan::GrpcMethod<tf::RecvTensorRequest, tf::RecvTensorResponse> recv_tensor{
    "/tensorflow.grpc.WorkerService/RecvTensor"};

namespace worker = tensorflow::grpc::wire::WorkerService;

grpc::Status serve_tensor(grpc::ServerContext&, const Owned<tf::RecvTensorRequest>& request,
                          Owned<tf::RecvTensorResponse>& response) {
  const std::shared_ptr<const std::string> data = take_tensor(request->rendezvous_key);
  if (data == nullptr) return {grpc::StatusCode::NOT_FOUND, "no such tensor"};

  const tf::TensorProto tensor{.dtype = tf::DataType::DT_UINT8, .tensor_content = *data};
  const google::protobuf::wire::Any options{.value = request->rendezvous_key};
  // The pinned tensor is sent without a copy, and then released. The rest is copied here.
  response = Owned(tf::RecvTensorResponse{.tensor = &tensor, .transport_options = &options},
                   wirespan::Pin{data, *data});
  return grpc::Status::OK;
}

std::unique_ptr<grpc::Server> start_server(wirespan::GrpcService& service, int& port) {
  service.add(worker::RecvTensor, serve_tensor);
  return grpc::ServerBuilder()
      .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
      .RegisterService(&service)
      .BuildAndStart();
}

std::shared_ptr<grpc::Channel> connect(int port) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel("ipv4:127.0.0.1:" + std::to_string(port),
                                   grpc::InsecureChannelCredentials(), arguments);
}

/// What a generated stub does.
template <class Request, class Response>
grpc::Status stock_call(grpc::Channel& channel, const char* path, const Request& request,
                        Response& response) {
  grpc::ClientContext context;
  const grpc::internal::RpcMethod method(path, grpc::internal::RpcMethod::NORMAL_RPC);
  return grpc::internal::BlockingUnaryCall(&channel, method, &context, request, &response);
}

/// What a generated service does, with a server around it.
template <class Request, class Response>
class StockServer : grpc::Service {
 public:
  explicit StockServer(const std::function<void(const Request&, Response&)>& handler) {
    using namespace grpc::internal;
    const auto run = [handler](StockServer*, grpc::ServerContext*, const Request* in,
                               Response* out) { return handler(*in, *out), grpc::Status::OK; };
    AddMethod(
        new RpcServiceMethod(recv_tensor.path, RpcMethod::NORMAL_RPC,
                             new RpcMethodHandler<StockServer, Request, Response>(run, this)));
    int port = 0;
    server_ = grpc::ServerBuilder()
                  .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
                  .RegisterService(this)
                  .BuildAndStart();
    channel = connect(port);
  }

  std::shared_ptr<grpc::Channel> channel;

 private:
  std::unique_ptr<grpc::Server> server_;
};

grpc::ByteBuffer raw(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

/// Feeds a corpus file in small chunks, and counts the records that have libprotobuf's values.
template <class Ours, class Theirs>
int count_equal_records(std::string_view file, wirespan::Framing framing) {
  int equal = 0;
  const auto compare = [&](const wirespan::Frame& frame) {
    Theirs theirs;
    REQUIRE(theirs.ParseFromString(std::string(frame.payload)));
    std::string expected;
    {
      google::protobuf::io::StringOutputStream stream(&expected);
      google::protobuf::io::CodedOutputStream coded(&stream);
      coded.SetSerializationDeterministic(true);
      REQUIRE(theirs.SerializeToCodedStream(&coded));
    }
    if (*wirespan::encode_to<std::string>(*frame.decode<Ours>(), {.canonical = true}) == expected)
      ++equal;
  };
  const std::string bytes = support::read_corpus(file);
  wirespan::RecordFeeder feeder(framing);
  for (std::size_t at = 0; at < bytes.size(); at += 61)
    REQUIRE(feeder.feed(bytes.substr(at, 61), compare));
  REQUIRE(feeder.finish());
  return equal;
}

template <class Response>
concept Receives = requires(wirespan::GrpcStub stub, grpc::ClientContext& context,
                            Response response) { stub.call(recv_tensor, context, {}, response); };
static_assert(Receives<Owned<tf::RecvTensorResponse>>);
static_assert(!Receives<tf::RecvTensorResponse>);

}

TEST_CASE("a stock client calls a wirespan server, which survives bad calls") {
  wirespan::GrpcService service;
  auto unencodable = recv_tensor;
  unencodable.path = "/test.Service/Unencodable";
  service.add(unencodable, [](auto&, const auto&, Owned<tf::RecvTensorResponse>& response) {
    const google::protobuf::wire::Any options{.type_url = "\xff"};
    response = {.transport_options = &options};
    return grpc::Status::OK;
  });
  int port = 0;
  const auto server = start_server(service, port);
  REQUIRE(server != nullptr);
  const auto channel = connect(port);

  PbRequest request;
  PbResponse response;
  grpc::Status status = stock_call(*channel, recv_tensor.path, raw("\x08\x01\x12\x05ok"), response);
  CHECK(status.error_code() == grpc::StatusCode::INTERNAL);
  CHECK(status.error_message() ==
        "cannot decode the request: truncated string at byte 2, in rendezvous_key");
  status = stock_call(*channel, unencodable.path, request, response);
  CHECK(status.error_message() ==
        "cannot encode the response: invalid UTF-8, in transport_options.type_url");
  request.set_rendezvous_key("absent");
  CHECK(stock_call(*channel, recv_tensor.path, request, response).error_code() ==
        grpc::StatusCode::NOT_FOUND);

  // No bytes at all, bytes inside the slice object, one slice, and many.
  for (const std::size_t size : {0U, 3U, 2000U, 1000000U}) {
    request.set_rendezvous_key(std::string(size, 'k'));
    REQUIRE(stock_call(*channel, recv_tensor.path, request, response).ok());
    CHECK(response.tensor().dtype() == tensorflow::DT_UINT8);
    CHECK((response.tensor().tensor_content() == *take_tensor("")));
    CHECK((response.transport_options().value() == request.rendezvous_key()));
  }
}

TEST_CASE("a wirespan client calls a stock server") {
  const StockServer<PbRequest, PbResponse> server(
      [](const PbRequest& request, PbResponse& response) {
        response.mutable_tensor()->set_tensor_content(request.rendezvous_key() + *take_tensor(""));
        response.set_send_start_micros(request.step_id());
      });
  const auto& channel = server.channel;
  tf::RecvTensorRequest request{.step_id = 7, .rendezvous_key = "edge_1"};

  grpc::ClientContext context;
  Owned<tf::RecvTensorResponse> response;
  const grpc::Status status =
      wirespan::GrpcStub(channel).call(worker::RecvTensor, context, request, response);
  REQUIRE(status.ok());
  CHECK(response->send_start_micros == 7);
  CHECK((response->tensor().tensor_content == "edge_1" + *take_tensor("")));

  const wirespan::GrpcStub stub(channel);
  grpc::ClientContext compressed;
  compressed.set_compression_algorithm(GRPC_COMPRESS_GZIP);
  request.step_id = 8;
  REQUIRE(stub.call(recv_tensor, compressed, request, response).ok());
  CHECK(response->send_start_micros == 8);

  grpc::ClientContext unused;
  request.rendezvous_key = "\xff";
  CHECK(stub.call(recv_tensor, unused, request, response).error_message() ==
        "cannot encode the request: invalid UTF-8, in rendezvous_key");
}

TEST_CASE("a malformed response is an error that names its cause") {
  const StockServer<grpc::ByteBuffer, grpc::ByteBuffer> server(
      [](const auto&, grpc::ByteBuffer& response) { response = raw("\x10\x01\x0a\x05"); });
  grpc::ClientContext context;
  Owned<tf::RecvTensorResponse> response;
  const wirespan::GrpcStub stub(server.channel);
  CHECK(stub.call(recv_tensor, context, {}, response).error_message() ==
        "cannot decode the response: truncated message at byte 2, in tensor");
  CHECK(!response->is_dead);
}

TEST_CASE("gRPC's own templates carry Owned messages") {
  // Here gRPC destroys the request before it encodes the response.
  const StockServer<Owned<tf::RecvTensorRequest>, Owned<tf::RecvTensorResponse>> server(
      [](const auto& request, auto& response) {
        const tf::TensorProto tensor{.tensor_content = request->rendezvous_key};
        response = Owned(tf::RecvTensorResponse{.tensor = &tensor}, request);
      });
  Owned<tf::RecvTensorResponse> response;
  CHECK(stock_call(*server.channel, recv_tensor.path, raw("\x07"), response).error_message() ==
        "invalid tag at byte 0");
  for (const std::size_t size : {3U, 100000U}) {
    const std::string key(size, 'k');
    const Owned request(tf::RecvTensorRequest{.rendezvous_key = key});
    REQUIRE(stock_call(*server.channel, recv_tensor.path, request, response).ok());
    CHECK((response->tensor().tensor_content == std::string(size, 'k')));
  }
}

TEST_CASE("a pinned payload is a slice that keeps its owner alive, and any other is copied") {
  grpc_init();
  auto data = take_tensor("");
  const std::weak_ptr<const std::string> watch = data;
  std::vector<grpc::Slice> slices;
  const auto shares = [&](const void* bytes) {
    return std::ranges::any_of(slices,
                               [&](const grpc::Slice& slice) { return slice.begin() == bytes; });
  };
  {
    const std::string borrowed(5000, 'b');
    const tf::TensorProto tensor{.tensor_content = *data};
    const google::protobuf::wire::Any options{.value = borrowed};
    const Owned response(tf::RecvTensorResponse{.tensor = &tensor, .transport_options = &options},
                         wirespan::Pin{data, *data});
    REQUIRE((*wirespan::encode_to_byte_buffer(response)).Dump(&slices).ok());
    CHECK(shares(data->data()));
    CHECK(!shares(borrowed.data()));
  }
  data.reset();
  CHECK(!watch.expired());
  slices.clear();
  CHECK(watch.expired());
  grpc_shutdown();
}

TEST_CASE("libprotobuf reads the same values from a delimited stream, and writes the same bytes",
          "[corpus]") {
  if (support::skipped_without_corpus()) return;
  namespace pb = google::protobuf;
  const std::string bytes = support::read_corpus("tensorflow/recv_tensor_requests.delimited");
  std::istringstream ours(bytes);
  std::istringstream theirs(bytes);
  pb::io::IstreamInputStream their_input(&theirs);
  std::ostringstream our_output;
  std::ostringstream their_output;
  wirespan::StreamRecordWriter writer(our_output, wirespan::Framing::delimited);
  int count = 0;
  for (wirespan::StreamRecordReader reader(ours, wirespan::Framing::delimited); !reader.done();
       ++count) {
    PbRequest expected;
    REQUIRE(pb::util::ParseDelimitedFromZeroCopyStream(&expected, &their_input, nullptr));
    REQUIRE(pb::util::SerializeDelimitedToOstream(expected, &their_output));
    REQUIRE(writer.write(*(*reader.next()).decode<tf::RecvTensorRequest>(), {.canonical = true}));
  }
  CHECK(count == 281);
  CHECK((our_output.str() == their_output.str()));
}

TEST_CASE("TensorFlow's record files have libprotobuf's values", "[corpus]") {
  if (support::skipped_without_corpus()) return;
  using enum wirespan::Framing;
  CHECK(count_equal_records<tf::Event, tensorflow::Event>("tensorflow/events_taxi.tfevents",
                                                          tfrecord) == 7);
  CHECK(count_equal_records<tf::Example, tensorflow::Example>("tensorflow/examples_taxi.tfrecord",
                                                              tfrecord) == 826);
  CHECK(count_equal_records<tf::SequenceExample, tensorflow::SequenceExample>(
            "tensorflow/sequence_examples.tfrecord", tfrecord) == 4500);
  CHECK(count_equal_records<tf::RecvTensorResponse, PbResponse>(
            "tensorflow/recv_tensor_responses.delimited", delimited) == 16);
}
