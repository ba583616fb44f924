// Serving and making gRPC calls of every kind, synchronously and through the callback API. Link
// wirespan::grpc.
//
// A message is sent in any form: a lazy struct, an `Owned`, a `Mutable`, or a `std::shared_ptr` to
// a `Mutable`. It is encoded before the function that takes it returns. It is received as an
// `Owned` or a `Mutable`, which gRPC's own templates also take as their message types.
//
// A message that cannot be decoded or encoded fails only its call, with `INTERNAL`, or with
// `RESOURCE_EXHAUSTED` if memory runs out. An exception from a handler or a reaction fails its call
// with `UNKNOWN`, and its text is not sent.
#pragma once

#include "internal/adapters/grpc_client_link.hpp"
#include "internal/adapters/grpc_handlers.hpp"
#include "internal/adapters/grpc_server_link.hpp"
#include "pieces.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// Which sides of a call send a stream of messages. The others send exactly one.
enum class GrpcKind : std::uint8_t { unary, server_streaming, client_streaming, bidirectional };

/// A method, for both its server and its clients. The plugin's option `grpc` writes one for each.
template <Message RequestType, Message ResponseType, GrpcKind Kind = GrpcKind::unary>
struct GrpcMethod {
  using Request = RequestType;
  using Response = ResponseType;
  static constexpr GrpcKind kind = Kind;
  static constexpr bool streams_requests =
      Kind == GrpcKind::client_streaming || Kind == GrpcKind::bidirectional;
  static constexpr bool streams_responses =
      Kind == GrpcKind::server_streaming || Kind == GrpcKind::bidirectional;

  /// Such as "/package.Service/Method". It must last as long as a call. A channel keeps a copy of
  /// each path that it has called.
  const char* path;
  /// For the messages that either side receives.
  DecodeOptions decode_options{};
  /// For the messages that either side sends.
  EncodeOptions encode_options{};
  /// A reactor's `start_write` fails its call with `RESOURCE_EXHAUSTED` if more than this already
  /// waits to be sent. Each message counts as its size and 256 bytes.
  std::size_t max_queued_bytes = std::size_t{64} << 20;
};

/// The requests that a synchronous handler receives. It lasts until the handler returns.
template <Message Request>
class GrpcReader {
 public:
  explicit GrpcReader(detail::MessageStream& messages) : messages_(messages) {}
  GrpcReader(const GrpcReader&) = delete;
  GrpcReader& operator=(const GrpcReader&) = delete;
  ~GrpcReader() = default;

  /// Waits for the next request. False when there are no more: the client has sent them all, the
  /// call is cancelled, or `status()` has an error.
  template <detail::Receivable<Request> T>
  [[nodiscard]] bool read(T& request) {
    return messages_.read(request);
  }

  /// OK, unless a message of this call could not be decoded or encoded. The call then ends with
  /// this status, whatever the handler returns.
  [[nodiscard]] grpc::Status status() const { return messages_.fault.or_else({}); }

  /// Sends the context's initial metadata now, unless it has gone with a response or before.
  void send_initial_metadata() { messages_.send_initial_metadata(); }

 private:
  detail::MessageStream& messages_;
};

/// The responses that a synchronous handler sends. It lasts until the handler returns.
template <Message Response>
class GrpcWriter {
 public:
  explicit GrpcWriter(detail::MessageStream& messages) : messages_(messages) {}
  GrpcWriter(const GrpcWriter&) = delete;
  GrpcWriter& operator=(const GrpcWriter&) = delete;
  ~GrpcWriter() = default;

  /// Encodes a response, and waits while the client is behind. False when no more can be sent: the
  /// call is over, or `status()` has an error. Threads that write at once take turns.
  template <detail::Sendable<Response> T = Response>
  bool write(T&& response, grpc::WriteOptions options = {}) {
    return messages_.write(std::forward<T>(response), options);
  }

  /// These are as in `GrpcReader`.
  [[nodiscard]] grpc::Status status() const { return messages_.fault.or_else({}); }
  void send_initial_metadata() { messages_.send_initial_metadata(); }

 private:
  detail::MessageStream& messages_;
};

/// Serves one call of `Method` without blocking: derive from it, and give the class to
/// `GrpcService::add_reactor`. Requests come as `Request`, an `Owned` or a `Mutable`.
///
/// Any thread may call the public members, in any order. Reactions come on gRPC's threads, and
/// never inside a call of yours. Those to reads come one at a time and in order, as do those to
/// writes, but the two kinds and `on_cancel` may run at once.
///
/// Every call must `finish`, also one that is cancelled. An exception from a reaction finishes it
/// too, and so does the default `on_reads_done`. The reactor is deleted some time after that, so
/// another thread that uses it needs a hold, or a destructor that waits for it.
template <const auto& Method,
          detail::Receivable<detail::RequestOf<Method>> Request = Owned<detail::RequestOf<Method>>>
class GrpcServerReactor : public detail::WriteReaction<Method.streams_responses> {
  using Response = detail::ResponseOf<Method>;

 public:
  GrpcServerReactor() = default;
  GrpcServerReactor(const GrpcServerReactor&) = delete;
  GrpcServerReactor& operator=(const GrpcServerReactor&) = delete;
  ~GrpcServerReactor() override = default;

  /// Not yet in the constructor.
  [[nodiscard]] grpc::CallbackServerContext& context() const {
    WIRESPAN_ASSERT(link_.context() != nullptr, "a reactor has no context until on_start");
    return *link_.context();
  }

  /// OK, unless a message could not cross, too many were queued, or a reaction has thrown. The call
  /// then ends with this status, whatever `finish` is given.
  [[nodiscard]] grpc::Status status() const { return link_.fault(); }

  /// Sends the context's initial metadata now, unless it has gone with a response or before.
  void send_initial_metadata() { link_.send_initial_metadata(); }

  /// Asks for one more request. `on_read` follows, or `on_reads_done`, which answers all that have
  /// been asked for.
  void start_read()
    requires(Method.streams_requests)
  {
    link_.read();
  }

  /// Encodes a response, and queues it behind the earlier ones, up to the method's
  /// `max_queued_bytes`. One `on_write_done` follows for each.
  template <detail::Sendable<Response> T = Response>
    requires(Method.streams_responses)
  void start_write(T&& response, grpc::WriteOptions options = {}) {
    link_.write(link_.coder(), std::forward<T>(response), options);
  }

  /// False once no further response can be sent, so that a thread that makes them can stop.
  [[nodiscard]] bool can_write() const
    requires(Method.streams_responses)
  {
    return link_.can_write();
  }

  /// Ends the call after the queued responses. Whatever is started or finished later is ignored.
  /// Outside a reaction and without a hold, the reactor may be gone at once.
  void finish(const grpc::Status& outcome) {
    link_.finish([&](grpc::ByteBuffer&) { return outcome.ok() ? link_.good_end() : outcome; });
  }

  /// Ends the call with its one response.
  template <detail::Sendable<Response> T = Response>
    requires(!Method.streams_responses)
  void finish(T&& response) {
    link_.finish([&](grpc::ByteBuffer& payload) {
      return link_.coder().pack(std::forward<T>(response), payload);
    });
  }

  /// Keeps the reactor and its context until as many `remove_hold`s. Take it in a reaction, for a
  /// thread that will use them. The client gets the status only after the last has been removed.
  void add_hold() { link_.add_hold(); }
  void remove_hold() { link_.remove_hold(); }

 protected:
  /// The call has come. Unless overridden, it asks for the first request of a stream.
  virtual void on_start() {
    if constexpr (Method.streams_requests) start_read();
  }
  /// A request has come. The only one of a call comes unasked, right after `on_start`; the next of
  /// a stream needs a `start_read`.
  virtual void on_read(Request request) = 0;
  /// A stream has no more requests: the client has sent them all, the call is cancelled or
  /// finished, or `status()` has an error. Unless overridden, it finishes the call as soon as you
  /// have no hold.
  virtual void on_reads_done() { link_.finish_after_holds(); }
  /// `on_write_done(bool ok)`: a response has left, or if `ok` is false, it and all later ones
  /// cannot. A reactor of streamed responses must override it, and there goes on or finishes.
  using detail::WriteReaction<Method.streams_responses>::on_write_done;
  /// The client has gone, the deadline has passed, the server is shutting down, or `status()` has
  /// an error before you have finished. It comes at most once.
  virtual void on_cancel() {}

 private:
  using Link = detail::ServerLink<GrpcServerReactor, Method, Request>;
  friend Link;
  friend class GrpcService;

  Link link_{*this};
};

/// A service for `grpc::ServerBuilder::RegisterService`. Add its methods before that, and let it
/// outlive the server.
class GrpcService : public detail::PayloadService {
  template <class Handler, class Request, class Response, GrpcKind Kind>
  using Blocking = detail::BlockingHandler<Handler, GrpcMethod<Request, Response, Kind>,
                                           GrpcReader<Request>, GrpcWriter<Response>>;

 public:
  /// Serves a method with `handler(context, input, output)`, which returns a `grpc::Status` and
  /// which gRPC may call on several threads at once.
  ///
  /// The input is the request, or a `GrpcReader` of a stream. The output is a reference to the
  /// response, or a `GrpcWriter`. A single message is an `Owned`, or the `Mutable` that the handler
  /// names if it has no `auto` parameter. An `Owned` response is read-only: assign it a struct,
  /// which it copies while the handler's locals live, or an `Owned` with pins.
  template <Message Request, Message Response, std::copy_constructible Handler,
            GrpcKind Kind = GrpcKind::unary>
  void add(const GrpcMethod<Request, Response, Kind>& method, Handler handler) {
    using Runner = Blocking<Handler, Request, Response, Kind>;
    if constexpr (Runner::explain()) {
      add_blocking(
          method, Runner{detail::coder_for(method, detail::CallCoder::server), std::move(handler)});
    }
  }

  template <Message Request, Message Response, std::copy_constructible Handler,
            GrpcKind Kind = GrpcKind::unary>
    requires(Kind == GrpcKind::unary && !Blocking<Handler, Request, Response, Kind>::fits())
  void add(  // A unary handler is Status(ServerContext&, const Owned<In>&, Owned<Out>&) const.
      const GrpcMethod<Request, Response, Kind>& method, Handler handler) = delete;

  /// Serves the method of a `GrpcServerReactor` with a new `Reactor(arguments...)` for each call.
  /// The arguments are copied once: pass a pointer or a `std::ref` for what the calls share.
  template <class Reactor, std::copy_constructible... Arguments>
  void add_reactor(Arguments... arguments) {
    constexpr bool is_reactor = requires(Reactor* reactor) { link_of(reactor); };
    constexpr bool can_be_made = std::constructible_from<Reactor, const Arguments&...>;
    static_assert(is_reactor,
                  "wirespan: add_reactor takes a class that derives publicly from "
                  "GrpcServerReactor<method>");
    static_assert(can_be_made,
                  "wirespan: a reactor must override on_read with the method's request type, and "
                  "on_write_done if it streams responses, and have a public constructor for the "
                  "arguments of add_reactor");
    if constexpr (is_reactor && can_be_made) {
      const auto make = [... kept = std::move(arguments)] {
        return &link_of(new Reactor(kept...));  // The link deletes it after the call.
      };
      using Link = std::remove_pointer_t<decltype(make())>;
      add_reacting(Link::method, [make](auto*... parts) { return Link::serve(make, parts...); });
    }
  }

 private:
  template <const auto& Method, class Request>
  static auto& link_of(GrpcServerReactor<Method, Request>* reactor) {
    return reactor->link_;
  }
};

/// A client's synchronous streaming call. Its context must outlive it. Threads may share it: one
/// reads while another writes, and the rest take turns. A message that cannot cross cancels the
/// call, and so does the destructor of one that is not finished.
template <Message Request, Message Response, GrpcKind Kind>
class [[nodiscard]] GrpcStream {
  using Method = GrpcMethod<Request, Response, Kind>;

 public:
  /// Waits for the next response. False when there are no more: `finish` says why.
  template <detail::Receivable<Response> T>
    requires(Method::streams_responses)
  [[nodiscard]] bool read(T& response) {
    return call_->read(response);
  }

  /// Encodes a request, and waits while the server is behind. False when no more can be sent.
  template <detail::Sendable<Request> T = Request>
    requires(Method::streams_requests)
  bool write(T&& request, grpc::WriteOptions options = {}) {
    return call_->write(std::forward<T>(request), options);
  }

  /// Tells the server that all requests are sent.
  void writes_done()
    requires(Method::streams_requests)
  {
    call_->end_writes();
  }

  /// Waits until the context has the server's initial metadata.
  void wait_for_initial_metadata() { call_->wait_for_initial_metadata(); }

  /// Ends the requests, drops the responses that are not read, and waits for the status. To end an
  /// endless stream, cancel its context first.
  [[nodiscard]] grpc::Status finish()
    requires(Method::streams_responses)
  {
    return call_->finish();
  }

  /// Ends the requests, and waits for the response, which changes only on success.
  template <detail::Receivable<Response> T>
    requires(!Method::streams_responses)
  [[nodiscard]] grpc::Status finish(T& response) {
    return call_->finish(response);
  }

 private:
  using Call = detail::ClientCall<grpc::ByteBuffer>;
  friend class GrpcStub;

  GrpcStream(const detail::SharedChannel& channel, const Method& method,
             grpc::ClientContext& context)
      : call_(std::make_unique<Call>(channel, method, context)) {}

  std::unique_ptr<Call> call_;
};

/// Makes a call of `Method` without blocking: derive from it, and give an object to
/// `GrpcStub::start`. It and the context must last until `on_done`, from which on it can be started
/// again. Responses come as `Response`, an `Owned` or a `Mutable`.
///
/// Any thread may call the public members, in any order. Outside a reaction, once the call has
/// started, that needs a hold or a read under way. Reactions but `on_start` come on gRPC's threads,
/// and never inside a call of yours. Those to reads come one at a time and in order, as do those to
/// writes. A message that cannot cross, a full queue or an exception cancels the call, and
/// `on_done` gets the cause.
template <const auto& Method, detail::Receivable<detail::ResponseOf<Method>> Response =
                                  Owned<detail::ResponseOf<Method>>>
class GrpcClientReactor : public detail::WriteReaction<Method.streams_requests> {
  using Request = detail::RequestOf<Method>;

 public:
  GrpcClientReactor() = default;
  GrpcClientReactor(const GrpcClientReactor&) = delete;
  GrpcClientReactor& operator=(const GrpcClientReactor&) = delete;
  ~GrpcClientReactor() override = default;

  /// Asks for one more response. `on_read` follows, or `on_reads_done`, which answers all that have
  /// been asked for. A call cannot end while it has responses that nobody asks for, unless it is
  /// cancelled.
  void start_read()
    requires(Method.streams_responses)
  {
    link_.read();
  }

  /// Encodes a request, and queues it behind the earlier ones, up to the method's
  /// `max_queued_bytes`. One `on_write_done` follows for each.
  template <detail::Sendable<Request> T = Request>
    requires(Method.streams_requests)
  void start_write(T&& request, grpc::WriteOptions options = {}) {
    link_.write(link_.coder(), std::forward<T>(request), options);
  }

  /// False once no further request can be sent, so that a thread that makes them can stop.
  [[nodiscard]] bool can_write() const
    requires(Method.streams_requests)
  {
    return link_.can_write();
  }

  /// Tells the server, after the queued requests, that there are no more. Later writes fail.
  void writes_done()
    requires(Method.streams_requests)
  {
    link_.end_writes();
  }

  /// Keeps `on_done` back until as many `remove_hold`s, so that another thread can read or write.
  /// Take it before the call starts or in a reaction.
  void add_hold() { link_.add_hold(); }
  void remove_hold() { link_.remove_hold(); }

 protected:
  /// Called by `GrpcStub::start`. Unless overridden, it asks for the first response of a stream.
  virtual void on_start() {
    if constexpr (Method.streams_responses) start_read();
  }
  /// The context has the server's initial metadata, unless `ok` is false.
  virtual void on_initial_metadata(bool /*ok*/) {}
  /// A response has come. The only one of a call comes unasked, right before `on_done`; the next of
  /// a stream needs a `start_read`.
  virtual void on_read(Response response) = 0;
  /// A stream has no more responses: `on_done` will say why.
  virtual void on_reads_done() {}
  /// `on_write_done(bool ok)`: a request has left, or if `ok` is false, it and all later ones
  /// cannot. A reactor of streamed requests must override it.
  using detail::WriteReaction<Method.streams_requests>::on_write_done;
  /// The last reaction. It may destroy the reactor. An exception from it is dropped.
  virtual void on_done(const grpc::Status& status) = 0;

 private:
  using Link = detail::ClientLink<GrpcClientReactor, Method, Response>;
  friend Link;
  friend class GrpcStub;

  Link link_{*this};
};

/// Calls any method over a channel. Threads may share it. Each call needs a context of its own.
/// Methods are registered with the channel, as by a generated stub, so gRPC's metrics name them.
class GrpcStub {
 public:
  explicit GrpcStub(std::shared_ptr<grpc::ChannelInterface> channel)
      : channel_(std::move(channel)) {}

  /// Makes a unary call and waits for it. `response` changes only on success.
  template <Message Request, Message Response, detail::Sendable<Request> Sent = Request,
            detail::Receivable<Response> Received>
  [[nodiscard]] grpc::Status call(const GrpcMethod<Request, Response>& method,
                                  grpc::ClientContext& context, Sent&& request,
                                  Received& response) const {
    const detail::CallCoder coder = detail::coder_for(method, detail::CallCoder::client);
    grpc::ByteBuffer out;
    grpc::ByteBuffer in;
    grpc::Status status = coder.pack(std::forward<Sent>(request), out);
    if (status.ok()) status = detail::call_blocking(channel_, method, context, out, in);
    return status.ok() ? coder.unpack(detail::or_empty(in), response) : status;
  }

  /// Opens a synchronous call whose client streams.
  template <Message Request, Message Response, GrpcKind Kind>
    requires(GrpcMethod<Request, Response, Kind>::streams_requests)
  GrpcStream<Request, Response, Kind> open(const GrpcMethod<Request, Response, Kind>& method,
                                           grpc::ClientContext& context) const {
    return {channel_, method, context};
  }

  /// Opens a synchronous server-streaming call.
  template <Message Request, Message Response, GrpcKind Kind,
            detail::Sendable<Request> Sent = Request>
    requires(Kind == GrpcKind::server_streaming)
  GrpcStream<Request, Response, Kind> open(const GrpcMethod<Request, Response, Kind>& method,
                                           grpc::ClientContext& context, Sent&& request) const {
    context.set_initial_metadata_corked(true);
    GrpcStream<Request, Response, Kind> stream(channel_, method, context);
    stream.call_->write_only(std::forward<Sent>(request));
    return stream;
  }

  /// Starts a unary call. One of gRPC's threads then calls `done(status, response)`, until when the
  /// context must last. The response is an `Owned`, or the `Mutable` that `done` names if it has no
  /// `auto` parameter. After a failure it is empty. An exception from `done` is dropped.
  template <Message Request, Message Response, detail::Sendable<Request> Sent = Request,
            std::move_constructible Done>
  void start(const GrpcMethod<Request, Response>& method, grpc::ClientContext& context,
             Sent&& request, Done done) const {
    using Received = detail::FormFor<Response, Done, 1>;
    constexpr bool fits = std::invocable<Done&, grpc::Status, Received>;
    static_assert(fits,
                  "wirespan: the callback of a unary call is void(grpc::Status, Owned<Response>), "
                  "with the method's type; one without auto parameters may take Mutable for Owned");
    if constexpr (fits) {
      detail::start_unary<Received>(channel_, method, context, std::forward<Sent>(request),
                                    std::move(done));
    }
  }

  /// Starts the call of a reactor whose client streams.
  template <const auto& Method, class Response>
    requires(Method.streams_requests)
  void start(GrpcClientReactor<Method, Response>& reactor, grpc::ClientContext& context) const {
    reactor.link_.begin(channel_, context);
  }

  /// Starts the call of a reactor with its only request.
  template <const auto& Method, class Response,
            detail::Sendable<detail::RequestOf<Method>> Sent = detail::RequestOf<Method>>
    requires(!Method.streams_requests)
  void start(GrpcClientReactor<Method, Response>& reactor, grpc::ClientContext& context,
             Sent&& request) const {
    reactor.link_.begin(channel_, context, std::forward<Sent>(request));
  }

 private:
  detail::SharedChannel channel_;
};

/// Decodes a payload of gRPC's generic service or stub, or of an interceptor: in place if it is one
/// slice of 32 KiB or more, and otherwise from one copy. A lazy struct comes in an `Owned`, which
/// holds its own reference to the bytes and pins them. It fails as `decode` does.
template <detail::Decodable M>
Result<detail::Kept<M>> decode_byte_buffer(const grpc::ByteBuffer& buffer,
                                           const DecodeOptions& options = {}) {
  return detail::from_payload<M>(buffer, options);
}

/// Encodes a message as a payload that may outlive it, and fails as `encode` does. Two things are
/// not copied, but kept alive by the payload: the payloads, from `large_payload_size` bytes on, of
/// an `Owned` that was decoded or has pins; and a `Mutable` that is mostly large payloads, if it is
/// moved in or given as a `std::shared_ptr` to const.
template <detail::SendableMessage T>
Result<grpc::ByteBuffer> encode_to_byte_buffer(T&& message, const EncodeOptions& options = {}) {
  return detail::to_payload(std::forward<T>(message), options);
}

}
