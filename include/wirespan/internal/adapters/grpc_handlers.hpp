// Checking and running the handler of a synchronous call.
#pragma once

#include "grpc_streams.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A handler of `Method`, which gets a `Reader` and a `Writer` for the sides that stream.
template <class Handler, class Method, class Reader, class Writer>
struct BlockingHandler {
  using Input = std::conditional_t<Method::streams_requests, Reader,
                                   FormFor<typename Method::Request, Handler, 1>>;
  using Output = std::conditional_t<Method::streams_responses, Writer,
                                    FormFor<typename Method::Response, Handler, 2>>;
  using PassedInput = std::conditional_t<Method::streams_requests, Input&, const Input&>;

  /// Whether a generic handler can have just these parameters.
  template <class In>
  static constexpr bool can_take_copies = requires {
    static_cast<grpc::Status (Handler::*)(grpc::ServerContext&, In, Output) const>(
        &Handler::operator());
  };

  /// What a handler writes to a copy of the response would be lost.
  static consteval bool copies_response() {
    if constexpr (std::same_as<typename Parameter<Handler, 2>::Type, Output>) {
      return true;
    } else if constexpr (Method::streams_requests) {
      return can_take_copies<PassedInput>;
    } else {
      return can_take_copies<PassedInput> || can_take_copies<Input>;
    }
  }

  static consteval bool fits() {
    constexpr bool is_callable = std::is_invocable_r_v<grpc::Status, const Handler&,
                                                       grpc::ServerContext&, PassedInput, Output&>;
    if constexpr (is_callable && !Method::streams_responses) {
      return !copies_response();
    } else {
      return is_callable;
    }
  }

  static consteval bool explain() {
    constexpr bool reads = Method::streams_requests;
    constexpr bool writes = Method::streams_responses;
    static_assert(fits() || reads || !writes,
                  "wirespan: the handler of a server-streaming method is grpc::Status("
                  "grpc::ServerContext&, const Owned<Request>&, GrpcWriter<Response>&), with the "
                  "method's types, and is not mutable; one without auto parameters may take "
                  "Mutable for Owned");
    static_assert(fits() || !reads || writes,
                  "wirespan: the handler of a client-streaming method is grpc::Status("
                  "grpc::ServerContext&, GrpcReader<Request>&, Owned<Response>&), with the "
                  "method's types, and is not mutable; one without auto parameters may take "
                  "Mutable for Owned");
    static_assert(fits() || !reads || !writes,
                  "wirespan: the handler of a bidirectional method is grpc::Status("
                  "grpc::ServerContext&, GrpcReader<Request>&, GrpcWriter<Response>&), with the "
                  "method's types, and is not mutable");
    return fits();
  }

  using Payload = grpc::ByteBuffer;

  grpc::Status operator()(grpc::ServerContext& context, const Payload& in, Payload& out) const
    requires(!Method::streams_requests && !Method::streams_responses)
  {
    Input request;
    Output response;
    grpc::Status status = coder.unpack(in, request);
    if (status.ok()) status = run(context, request, response);
    return status.ok() ? coder.pack(std::move(response), out) : status;
  }

  template <std::derived_from<BufferWriter> Stream>
  grpc::Status operator()(grpc::ServerContext& context, const Payload& in, Stream& out) const {
    Input request;
    if (grpc::Status status = coder.unpack(in, request); !status.ok()) return status;
    MessageStream messages(out, coder);
    Writer writer(messages);
    return messages.fault.or_else(run(context, request, writer));
  }

  template <std::derived_from<BufferReader> Stream>
  grpc::Status operator()(grpc::ServerContext& context, Stream& in, Payload& out) const {
    MessageStream messages(in, coder);
    Reader reader(messages);
    Output response;
    const grpc::Status status = messages.fault.or_else(run(context, reader, response));
    return status.ok() ? coder.pack(std::move(response), out) : status;
  }

  template <std::derived_from<BufferReader> Stream>
  grpc::Status operator()(grpc::ServerContext& context, Stream& stream) const {
    MessageStream messages(stream, coder);
    Reader reader(messages);
    Writer writer(messages);
    return messages.fault.or_else(run(context, reader, writer));
  }

  grpc::Status run(grpc::ServerContext& context, PassedInput input, Output& output) const {
    return unless_thrown([&]() -> grpc::Status { return handler(context, input, output); });
  }

  CallCoder coder;
  Handler handler;
};

}
