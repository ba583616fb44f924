// All use of grpc::internal: the calls that gRPC's generated code makes, here with payloads for
// messages. They are templates so that a program compiles only the kinds of call that it uses.
// `Method` is a `GrpcMethod` throughout the adapters.
#pragma once

#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/client_unary_call.h>
#include <grpcpp/impl/codegen/server_callback_handlers.h>
#include <grpcpp/impl/rpc_method.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/support/client_callback.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/server_callback.h>
#include <grpcpp/support/sync_stream.h>

#include <forward_list>

#include "grpc_payloads.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

using BufferReader = grpc::internal::ReaderInterface<Incoming>;
using BufferWriter = grpc::internal::WriterInterface<grpc::ByteBuffer>;
using ServerStream = grpc::internal::ServerStreamingInterface;
using SharedChannel = std::shared_ptr<grpc::ChannelInterface>;

template <const auto& Method>
using RequestOf = typename std::remove_cvref_t<decltype(Method)>::Request;
template <const auto& Method>
using ResponseOf = typename std::remove_cvref_t<decltype(Method)>::Response;

template <class Method>
CallCoder coder_for(const Method& method, CallCoder::Side side) {
  return {side, method.decode_options, method.encode_options};
}

/// The one of four types, in the order of `GrpcKind`, that serves a method.
template <class Method, class... Types>
using ForKind = std::tuple_element_t<static_cast<std::size_t>(Method::kind), std::tuple<Types...>>;

template <class Method, class P = grpc::ByteBuffer>
using ServerPayloadReactor =
    ForKind<Method, grpc::ServerUnaryReactor, grpc::ServerWriteReactor<P>,
            grpc::ServerReadReactor<Incoming>, grpc::ServerBidiReactor<Incoming, P>>;

template <class Method>
constexpr grpc::internal::RpcMethod::RpcType rpc_type() {
  using Rpc = grpc::internal::RpcMethod;
  if (!Method::streams_requests)
    return Method::streams_responses ? Rpc::SERVER_STREAMING : Rpc::NORMAL_RPC;
  return Method::streams_responses ? Rpc::BIDI_STREAMING : Rpc::CLIENT_STREAMING;
}

/// A service whose handlers take what those of generated code take, with payloads for messages.
class PayloadService : public grpc::Service {
 protected:
  template <class Method, class Handler>
  void add_blocking(const Method& method, Handler handler) {
    using namespace grpc::internal;
    using P = grpc::ByteBuffer;
    using S = PayloadService;
    using Runner =
        ForKind<Method, RpcMethodHandler<S, P, P>, ServerStreamingHandler<S, P, P>,
                ClientStreamingHandler<S, Incoming, P>, BidiStreamingHandler<S, Incoming, P>>;
    auto run = [handle = std::move(handler)](S*, auto*... parts) { return handle(*parts...); };
    AddMethod(new RpcServiceMethod(keep(method.path), rpc_type<Method>(),
                                   new Runner(std::move(run), this)));
  }

  template <class Method, class MakeReactor>
  void add_reacting(const Method& method, MakeReactor make) {
    using namespace grpc::internal;
    using P = grpc::ByteBuffer;
    using Runner =
        ForKind<Method, CallbackUnaryHandler<P, P>, CallbackServerStreamingHandler<P, P>,
                CallbackClientStreamingHandler<Incoming, P>, CallbackBidiHandler<Incoming, P>>;
    auto* const served =
        new RpcServiceMethod(keep(method.path), rpc_type<Method>(), new Runner(std::move(make)));
    served->SetServerApiType(RpcServiceMethod::ApiType::CALL_BACK);
    AddMethod(served);
  }

 private:
  const char* keep(const char* path) { return paths_.emplace_front(path).c_str(); }

  std::forward_list<std::string> paths_;
};

/// gRPC's metrics name only the methods that are registered with their channel. The channel keeps
/// one entry for each path, so registering again is a look-up.
template <class Method>
grpc::internal::RpcMethod registered(const SharedChannel& channel, const Method& method) {
  return {method.path, rpc_type<Method>(), channel};
}

template <class Method, std::same_as<grpc::ByteBuffer> P>
grpc::Status call_blocking(const SharedChannel& channel, const Method& method,
                           grpc::ClientContext& context, const P& request, P& response) {
  return grpc::internal::BlockingUnaryCall(channel.get(), registered(channel, method), &context,
                                           request, &response);
}

template <class Method, std::same_as<grpc::ByteBuffer> P>
void call_back(const SharedChannel& channel, const Method& method, grpc::ClientContext& context,
               const P& request, P& response, std::function<void(grpc::Status)> done) {
  grpc::internal::CallbackUnaryCall(channel.get(), registered(channel, method), &context, &request,
                                    &response, std::move(done));
}

/// On the wire every kind of call is a bidirectional one, so a client needs only that.
template <std::same_as<grpc::ByteBuffer> P, class Method>
grpc::ClientReaderWriter<P, Incoming>* open_stream(const SharedChannel& channel,
                                                   const Method& method,
                                                   grpc::ClientContext& context) {
  return grpc::internal::ClientReaderWriterFactory<P, Incoming>::Create(
      channel.get(), registered(channel, method), &context);
}

template <class Method, std::same_as<grpc::ByteBuffer> P>
void bind_reactor(const SharedChannel& channel, const Method& method, grpc::ClientContext& context,
                  grpc::ClientBidiReactor<P, Incoming>& reactor) {
  grpc::internal::ClientCallbackReaderWriterFactory<P, Incoming>::Create(
      channel.get(), registered(channel, method), &context, &reactor);
}

}
