// Unary gRPC calls, served and made by method path. Link wirespan::grpc.
#pragma once

#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/client_unary_call.h>
#include <grpcpp/impl/rpc_method.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/support/method_handler.h>

#include <forward_list>

#include "internal/adapters/byte_buffer.hpp"
#include "pieces.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// A unary method, for both its server and its clients.
template <Message Request, Message Response>
struct GrpcMethod {
  const char* path;  ///< Such as "/package.Service/Method".
  /// For the message that either side receives.
  DecodeOptions decode_options{};
  /// For the message that either side sends.
  EncodeOptions encode_options{};
};

namespace detail {

/// `INTERNAL` is what gRPC prescribes for a message that cannot be parsed or serialised.
inline grpc::Status grpc_failure(const char* what, const Error& error) {
  return {grpc::StatusCode::INTERNAL, what + error.message()};
}

}

/// A synchronous service for `grpc::ServerBuilder::RegisterService`. Add its methods before that,
/// and let it outlive the server.
class GrpcService : public grpc::Service {
 public:
  /// Serves a method with `handler(context, request, response)`, which gRPC may call on several
  /// threads at once. The response is encoded after the handler returns, so it may refer to its
  /// own arena, to what it pins and to the request, but not to the handler's locals. A request
  /// that cannot be decoded, or a response that cannot be encoded, fails only that call.
  template <Message Request, Message Response, std::copy_constructible Handler>
    requires std::is_invocable_r_v<grpc::Status, const Handler&, grpc::ServerContext&,
                                   const Owned<Request>&, Owned<Response>&>
  void add(const GrpcMethod<Request, Response>& method, Handler handler) {
    add_raw(method.path,
            [method, handle = std::move(handler)](GrpcService*, grpc::ServerContext* context,
                                                  const grpc::ByteBuffer* in,
                                                  grpc::ByteBuffer* out) -> grpc::Status {
              const auto request = decode_byte_buffer<Request>(*in, method.decode_options);
              if (!request)
                return detail::grpc_failure("cannot decode the request: ", request.error());
              Owned<Response> response;
              if (grpc::Status status = handle(*context, *request, response); !status.ok())
                return status;
              auto encoded = encode_to_byte_buffer(response, method.encode_options);
              if (!encoded)
                return detail::grpc_failure("cannot encode the response: ", encoded.error());
              out->Swap(&*encoded);
              return {};
            });
  }

 private:
  using RawHandler = std::function<grpc::Status(GrpcService*, grpc::ServerContext*,
                                                const grpc::ByteBuffer*, grpc::ByteBuffer*)>;

  // These are the calls that gRPC's generated services make.
  void add_raw(const char* path, RawHandler handler) {
    using namespace grpc::internal;
    AddMethod(
        new RpcServiceMethod(paths_.emplace_front(path).c_str(), RpcMethod::NORMAL_RPC,
                             new RpcMethodHandler<GrpcService, grpc::ByteBuffer, grpc::ByteBuffer>(
                                 std::move(handler), this)));
  }

  std::forward_list<std::string> paths_;
};

/// Calls a method and waits for it. `response` changes only on success, and then pins its bytes.
template <Message Request, Message Response>
grpc::Status grpc_call(grpc::ChannelInterface& channel, const GrpcMethod<Request, Response>& method,
                       grpc::ClientContext& context, const Owned<Request>& request,
                       Owned<Response>& response) {
  const auto encoded = encode_to_byte_buffer(request, method.encode_options);
  if (!encoded) return detail::grpc_failure("cannot encode the request: ", encoded.error());
  const grpc::internal::RpcMethod unary(method.path, grpc::internal::RpcMethod::NORMAL_RPC);
  grpc::ByteBuffer reply;
  grpc::Status status =
      grpc::internal::BlockingUnaryCall(&channel, unary, &context, *encoded, &reply);
  if (!status.ok()) return status;
  auto decoded = decode_byte_buffer<Response>(reply, method.decode_options);
  if (!decoded) return detail::grpc_failure("cannot decode the response: ", decoded.error());
  response = *std::move(decoded);
  return status;
}

}
