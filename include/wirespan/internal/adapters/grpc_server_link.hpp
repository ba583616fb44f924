// What joins a `GrpcServerReactor` to gRPC's own reactor.
#pragma once

#include "grpc_internals.hpp"
#include "grpc_reacting_call.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Ends a call whose reactor could not be made. gRPC would say that there is no such method.
template <class Method>
class FailedReactor final : public ServerPayloadReactor<Method> {
 public:
  explicit FailedReactor(const grpc::Status& status) { this->Finish(status); }
  void OnDone() override { delete this; }
};

/// A member of `Reactor`, which it deletes after the call. Requests come as `Request`.
template <class Reactor, const auto& Method, class Request>
class ServerLink final : public ReactingCall {
 public:
  using MethodType = std::remove_cvref_t<decltype(Method)>;
  using StockReactor = ServerPayloadReactor<MethodType>;
  static constexpr const MethodType& method = Method;

  explicit ServerLink(Reactor& owner) : ReactingCall(Method.max_queued_bytes), owner_(owner) {}

  static CallCoder coder() { return coder_for(Method, CallCoder::server); }

  [[nodiscard]] grpc::CallbackServerContext* context() const { return context_; }

  /// Serves a call with the link of a new reactor, which `make` gives.
  template <class Make, class... Parts>
  static StockReactor* serve(const Make& make, Parts*... parts) {
    ServerLink* link = nullptr;
    const grpc::Status made = unless_thrown([&] {
      link = make();
      return grpc::Status();
    });
    if (!made.ok()) return new FailedReactor<MethodType>(made);
    return link->begin(parts...);
  }

  void send_initial_metadata() {
    const Lock lock(mutex_);
    if (!state_.is_finished && !std::exchange(has_sent_metadata_, true))
      stock_.StartSendInitialMetadata();
  }

  /// The status of a call that is finished well, and is given no response with that.
  static grpc::Status good_end() {
    if (Method.streams_responses) return {};
    return grpc_failure("the handler finished without a response");
  }

  /// A thread with a hold may still have responses to give.
  void finish_after_holds() {
    const Lock lock(mutex_);
    finishes_after_holds_ = true;
    advance();
  }

  /// `conclude(payload)` gives the status, and may encode the only response.
  template <std::invocable<grpc::ByteBuffer&> Conclude>
  void finish(Conclude conclude) {
    Lock lock(mutex_);
    if (std::exchange(state_.is_finished, true)) return;
    react(lock, [&] { outcome_ = unless_thrown([&] { return conclude(only_response_); }); });
    advance();
  }

 private:
  /// Each kind of gRPC's reactor has only some of these reactions.
  class Listener final : public StockReactor {
   public:
    explicit Listener(ServerLink& link) : link_(link) {}
    // NOLINTBEGIN(readability-identifier-naming, modernize-use-override)
    void OnReadDone(bool ok) { link_.read_done(ok); }
    void OnWriteDone(bool ok) { link_.write_done(ok); }
    void OnCancel() { link_.cancelled(); }
    void OnDone() { link_.done(Lock(link_.mutex_)); }
    // NOLINTEND(readability-identifier-naming, modernize-use-override)

   private:
    ServerLink& link_;
  };

  /// `parts` are what gRPC has for this kind of call: the only request, the only response.
  template <class... Parts>
  StockReactor* begin(grpc::CallbackServerContext* call_context, Parts*... parts) {
    context_ = call_context;
    [[maybe_unused]] const std::tuple<Parts*...> payloads(parts...);
    if constexpr (!Method.streams_responses) response_ = std::get<grpc::ByteBuffer*>(payloads);
    Request request;
    grpc::Status decoded;
    if constexpr (!Method.streams_requests)
      decoded = coder().unpack(*std::get<0>(payloads), request);

    Lock lock(mutex_);
    note(decoded);
    if (decoded.ok()) {
      react(lock, [this] { owner_.on_start(); });
    } else {
      state_.is_finished = true;
    }
    if (!Method.streams_requests && !state_.is_finished)
      react(lock, [&] { owner_.on_read(std::move(request)); });
    state_.is_started = true;
    advance();
    return &stock_;
  }

  void cancelled() {
    Lock lock(mutex_);
    if (!std::exchange(has_told_of_cancel_, true)) deliver_cancel(lock);
    advance();
  }

  void begin_read() override {
    if constexpr (Method.streams_requests) stock_.StartRead(&incoming_);
  }

  void begin_write([[maybe_unused]] const grpc::ByteBuffer& payload,
                   grpc::WriteOptions options) override {
    // With these hints gRPC may keep a write until the status comes, and that waits for the write.
    options.clear_last_message();
    if (!std::exchange(has_sent_metadata_, true)) options.clear_buffer_hint();
    if constexpr (Method.streams_responses) stock_.StartWrite(&payload, options);
  }

  void advance_side() override {
    if (finishes_after_holds_ && user_holds_ == 0 && !std::exchange(state_.is_finished, true))
      outcome_ = good_end();

    // A failure on this side looks like a cancellation, so a reactor needs no other code to end.
    const bool is_owed_cancel = !state_.fault.ok() && (!state_.is_finished || has_thrown_);
    if (is_owed_cancel && state_.holds == 0 && !std::exchange(has_told_of_cancel_, true))
      defer([this](Lock& lock) { deliver_cancel(lock); });

    if (!state_.is_finished || is_held() || has_writes()) return;
    if (std::exchange(state_.is_closed, true)) return;
    if (response_ != nullptr) response_->Swap(&only_response_);
    stock_.Finish(state_.fault.ok() ? outcome_ : state_.fault);
  }

  void note_exception() override {
    has_thrown_ = true;
    state_.is_finished = true;
  }

  grpc::Status deliver_message() override {
    Request request;
    grpc::Status decoded = coder().unpack(incoming_.payload, request);
    incoming_.payload.Clear();
    if (decoded.ok()) owner_.on_read(std::move(request));
    return decoded;
  }

  void deliver_reads_done() override { owner_.on_reads_done(); }
  void deliver_write_done(bool ok) override { owner_.on_write_done(ok); }
  void deliver_end() override { delete &owner_; }

  void deliver_cancel(Lock& lock) {
    state_.admits_writes = false;
    react(lock, [this] { owner_.on_cancel(); });
  }

  Reactor& owner_;
  Listener stock_{*this};
  grpc::CallbackServerContext* context_ = nullptr;
  grpc::ByteBuffer* response_ = nullptr;
  grpc::ByteBuffer only_response_;
  grpc::Status outcome_;
  bool has_sent_metadata_ = false;
  bool has_told_of_cancel_ = false;
  bool has_thrown_ = false;
  bool finishes_after_holds_ = false;
};

}
