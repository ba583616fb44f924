// What joins a `GrpcClientReactor`, or the callback of a unary call, to gRPC.
#pragma once

#include "grpc_internals.hpp"
#include "grpc_reacting_call.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Runs the last reaction of a call. An exception from it has no call left to fail, and on some of
/// gRPC's threads it would end the process.
void react_last(std::invocable auto reaction) {
  static_cast<void>(unless_thrown([&] {
    reaction();
    return grpc::Status();
  }));
}

/// Starts a unary call, which ends in `done(status, Response)`.
template <class Response, class Method, class Sent, class Done>
void start_unary(const SharedChannel& channel, const Method& method, grpc::ClientContext& context,
                 Sent&& request, Done done) {
  struct Pending {
    CallCoder coder;
    Done finish;
    grpc::ByteBuffer out{};
    grpc::ByteBuffer in{};
  };
  const auto pending =
      std::make_shared<Pending>(Pending{coder_for(method, CallCoder::client), std::move(done)});
  const auto end = [pending](grpc::Status status) {
    Response response;
    if (status.ok()) status = pending->coder.unpack(pending->in, response);
    react_last([&] { pending->finish(std::move(status), std::move(response)); });
  };
  const grpc::Status packed = pending->coder.pack(std::forward<Sent>(request), pending->out);
  if (!packed.ok()) return react_later([end, packed] { end(packed); });
  call_back(channel, method, context, pending->out, pending->in, end);
}

/// A member of `Reactor`. Responses come as `Response`.
template <class Reactor, const auto& Method, class Response>
class ClientLink final : public ReactingCall,
                         private grpc::ClientBidiReactor<grpc::ByteBuffer, Incoming> {
 public:
  explicit ClientLink(Reactor& owner) : ReactingCall(Method.max_queued_bytes), owner_(owner) {}

  static CallCoder coder() { return coder_for(Method, CallCoder::client); }

  /// The call is made also if its request cannot be encoded, and is cancelled before it starts.
  /// Then the reactor and the interceptors see what they see of any call that fails.
  template <class... Only>
  void begin(const SharedChannel& channel, grpc::ClientContext& context, Only&&... request) {
    Lock lock(mutex_);
    if (state_.is_ended) {
      state_ = {};
      side_ = {};
    }
    WIRESPAN_ASSERT(side_.context == nullptr, "a reactor makes one call at a time");
    side_.context = &context;
    lock.unlock();

    bind_reactor<std::remove_cvref_t<decltype(Method)>, grpc::ByteBuffer>(channel, Method, context,
                                                                          *this);
    (write(coder(), std::forward<Only>(request), grpc::WriteOptions().set_last_message()), ...);
    if constexpr (!Method.streams_responses) read();

    lock.lock();
    react(lock, [this] { owner_.on_start(); });
    state_.is_started = true;
    advance();
    StartCall();
  }

  void end_writes() {
    const Lock lock(mutex_);
    side_.wants_half_close = true;
    state_.admits_writes = false;
    advance();
  }

 private:
  struct Side {
    grpc::ClientContext* context = nullptr;
    grpc::Status reported;
    OnlyResponse only_response;
    bool wants_half_close = false;
    bool is_half_closed = false;
    bool is_cancelled = false;
    bool holds_stream = false;
  };

  void OnReadInitialMetadataDone(bool ok) override {
    Lock lock(mutex_);
    react(lock, [&] { owner_.on_initial_metadata(ok); });
    advance();
  }
  void OnReadDone(bool ok) override {
    // An interceptor that answers a read with nothing has no more of a stream.
    read_done(ok && (!Method.streams_responses || incoming_.payload.Valid()));
  }
  void OnWriteDone(bool ok) override { write_done(ok); }
  void OnDone(const grpc::Status& status) override {
    Lock lock(mutex_);
    side_.reported = status;
    done(std::move(lock));
  }

  void begin_read() override { StartRead(&incoming_); }

  void begin_write(const grpc::ByteBuffer& payload, grpc::WriteOptions options) override {
    side_.is_half_closed = options.is_last_message();
    StartWrite(&payload, options);
  }

  void advance_side() override {
    // The server must not take the part that it has for the whole.
    if (!state_.fault.ok() && !std::exchange(side_.is_cancelled, true)) side_.context->TryCancel();
    if (state_.is_closed) return;

    if (side_.wants_half_close && !has_writes() && state_.fault.ok() &&
        !std::exchange(side_.is_half_closed, true)) {
      StartWritesDone();
    }
    if (is_held() != side_.holds_stream) {
      side_.holds_stream = is_held();
      side_.holds_stream ? AddHold() : RemoveHold();
    }
    // Nothing keeps gRPC's stream now, and it may be gone before `OnDone` says so.
    const bool is_over = state_.are_reads_over || !state_.fault.ok();
    if (is_over && !is_held() && !has_writes()) state_.is_closed = true;
  }

  grpc::Status deliver_message() override {
    if constexpr (Method.streams_responses) {
      Response response;
      grpc::Status decoded = coder().unpack(incoming_.payload, response);
      incoming_.payload.Clear();
      if (decoded.ok()) owner_.on_read(std::move(response));
      return decoded;
    } else {
      if (side_.only_response.take(incoming_)) read();
      return {};
    }
  }

  void deliver_reads_done() override {
    if constexpr (Method.streams_responses) owner_.on_reads_done();
  }

  void deliver_write_done([[maybe_unused]] bool ok) override {
    if constexpr (Method.streams_requests) owner_.on_write_done(ok);
  }

  void deliver_end() override {
    grpc::Status status = state_.fault.ok() ? side_.reported : state_.fault;
    if constexpr (!Method.streams_responses) {
      status = unless_thrown([&] {
        Response response;
        grpc::Status outcome =
            std::exchange(side_.only_response, {}).unpack(status, coder(), response);
        if (outcome.ok()) owner_.on_read(std::move(response));
        return outcome;
      });
    }
    react_last([&] { owner_.on_done(status); });
  }

  Reactor& owner_;
  Side side_;
};

}
