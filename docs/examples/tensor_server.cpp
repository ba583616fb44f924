// Serving a tensor over gRPC without a copy: docs/recipes.md. Generate worker_service.proto with
// `OPTIONS grpc SHIPPED tensorflow/core/protobuf/worker.proto`.
#include <grpcpp/grpcpp.h>

#include <iostream>

#include "worker_service.wirespan.grpc.hpp"

namespace tf = tensorflow::wire;
using wirespan::Owned;

// Stands for the program's own table of tensors.
std::shared_ptr<const std::string> take_tensor(std::string_view key) {
  return key == "edge_1" ? std::make_shared<const std::string>(1 << 20, 't') : nullptr;
}

namespace worker = tensorflow::grpc::wire::WorkerService;

grpc::Status serve_tensor(grpc::ServerContext&, const Owned<tf::RecvTensorRequest>& request,
                          Owned<tf::RecvTensorResponse>& response) {
  const std::shared_ptr<const std::string> data = take_tensor(request->rendezvous_key);
  if (data == nullptr) return {grpc::StatusCode::NOT_FOUND, "no such tensor"};

  const tf::TensorProto tensor{.dtype = tf::DataType::DT_UINT8, .tensor_content = *data};
  // The pinned bytes are sent without a copy, and then released. The rest is copied here.
  response = Owned(tf::RecvTensorResponse{.tensor = &tensor}, wirespan::Pin{data, *data});
  return grpc::Status::OK;
}

void fetch_tensor(const wirespan::GrpcStub& stub, std::string_view key) {
  grpc::ClientContext context;
  Owned<tf::RecvTensorResponse> response;
  const grpc::Status status =
      stub.call(worker::RecvTensor, context, {.step_id = 7, .rendezvous_key = key}, response);
  if (status.ok()) {
    std::cout << key << " has " << response->tensor().tensor_content.size() << " bytes\n";
  } else {
    std::cout << key << ": " << status.error_message() << '\n';
  }
}

int main() {
  wirespan::GrpcService service;
  service.add(worker::RecvTensor, serve_tensor);
  // To serve other processes, call AddListeningPort on the builder too, and then server->Wait().
  const auto server = grpc::ServerBuilder().RegisterService(&service).BuildAndStart();

  const wirespan::GrpcStub stub(server->InProcessChannel({}));
  fetch_tensor(stub, "edge_1");
  fetch_tensor(stub, "edge_2");
  server->Shutdown();
}

// Output:
// edge_1 has 1048576 bytes
// edge_2: no such tensor
