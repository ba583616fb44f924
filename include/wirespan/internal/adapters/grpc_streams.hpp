// The streams of a synchronous call.
#pragma once

#include <optional>

#include "grpc_internals.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Messages over gRPC's stream of payloads. gRPC aborts at a second read or write while one is
/// under way, and at initial metadata that is asked for twice, so each direction has a lock.
class MessageStream {
 public:
  template <class Stream>
  MessageStream(Stream& stream, const CallCoder& coder) : coder_(coder) {
    if constexpr (std::derived_from<Stream, BufferReader>) reader_ = &stream;
    if constexpr (std::derived_from<Stream, BufferWriter>) writer_ = &stream;
    if constexpr (std::derived_from<Stream, ServerStream>) owes_metadata_ = &stream;
  }

  template <AnyForm T>
  bool read(T& message) {
    Incoming incoming;
    {
      const std::lock_guard lock(reading_);
      if (!read_payload(incoming) || !incoming.payload.Valid()) return false;
    }
    message = T();  // So that the next can have its memory: fresh pages cost more than the copy.
    return fault.note(coder_.unpack(incoming.payload, message));
  }

  template <class T>
  bool write(T&& message, grpc::WriteOptions options) {
    const std::lock_guard lock(writing_);
    grpc::ByteBuffer payload;
    return writer_ != nullptr && fault.note(coder_.pack(std::forward<T>(message), payload)) &&
           write_payload(payload, options);
  }

  /// Does nothing if a server has sent it, alone or with a response.
  void send_initial_metadata() {
    const std::lock_guard lock(writing_);
    if (owes_metadata_ != nullptr) std::exchange(owes_metadata_, nullptr)->SendInitialMetadata();
  }

  StreamFault fault;

 private:
  template <std::same_as<grpc::ByteBuffer> P>
  friend class ClientCall;

  bool read_payload(Incoming& incoming) {
    if (!fault.ok() || reader_ == nullptr) return false;
    has_metadata_ = true;
    if (!reader_->Read(&incoming)) reader_ = nullptr;
    return reader_ != nullptr;
  }

  bool write_payload(const grpc::ByteBuffer& payload, grpc::WriteOptions options) {
    owes_metadata_ = nullptr;
    const bool written = writer_->Write(payload, options);
    if (!written || options.is_last_message()) writer_ = nullptr;
    return written;
  }

  CallCoder coder_;

  std::mutex reading_;
  BufferReader* reader_ = nullptr;  ///< Null once the reads are over.
  bool has_metadata_ = false;

  std::mutex writing_;
  BufferWriter* writer_ = nullptr;  ///< Null once the writes are over.
  ServerStream* owes_metadata_ = nullptr;
};

/// What a `GrpcStream` does. `P` is a parameter so that only programs with one compile it.
template <std::same_as<grpc::ByteBuffer> P>
class ClientCall {
 public:
  template <class Method>
  ClientCall(const SharedChannel& channel, const Method& method, grpc::ClientContext& context)
      : context_(context),
        stream_(open_stream<P>(channel, method, context)),
        messages_(*stream_, coder_for(method, CallCoder::client)) {}

  ClientCall(const ClientCall&) = delete;
  ClientCall& operator=(const ClientCall&) = delete;
  ~ClientCall() {
    if (outcome_) return;
    context_.TryCancel();
    static_cast<void>(stream_->Finish());
  }

  template <AnyForm T>
  bool read(T& response) {
    return messages_.read(response) || cancel_at_fault();
  }

  template <class T>
  bool write(T&& request, grpc::WriteOptions options) {
    return messages_.write(std::forward<T>(request), options) || cancel_at_fault();
  }

  /// Sends the only request of a call whose initial metadata is corked, to leave with it.
  template <class T>
  void write_only(T&& request) {
    const grpc::WriteOptions last = grpc::WriteOptions().set_last_message();
    if (write(std::forward<T>(request), last) || messages_.fault.ok()) return;
    // The call is cancelled, so this goes nowhere, but interceptors expect the metadata first.
    messages_.write_payload(or_empty({}), last);
  }

  void end_writes() {
    const std::lock_guard lock(messages_.writing_);
    if (std::exchange(messages_.writer_, nullptr) != nullptr && messages_.fault.ok())
      stream_->WritesDone();
  }

  void wait_for_initial_metadata() {
    const std::lock_guard lock(messages_.reading_);
    if (!std::exchange(messages_.has_metadata_, true)) stream_->WaitForInitialMetadata();
  }

  grpc::Status finish() {
    end_writes();
    const std::lock_guard lock(messages_.reading_);
    if (outcome_) return *outcome_;
    for (bool goes_on = true; goes_on;) {
      Incoming incoming;
      goes_on = messages_.read_payload(incoming) && last_.take(incoming);
    }
    messages_.reader_ = nullptr;
    messages_.has_metadata_ = true;
    outcome_ = messages_.fault.or_else(stream_->Finish());
    return *outcome_;
  }

  template <AnyForm T>
  grpc::Status finish(T& response) {
    const grpc::Status status = finish();
    return last_.unpack(status, messages_.coder_, response);
  }

 private:
  /// The server must not take the part that it has for the whole. Always false.
  bool cancel_at_fault() {
    if (!messages_.fault.ok()) context_.TryCancel();
    return false;
  }

  grpc::ClientContext& context_;
  std::unique_ptr<grpc::ClientReaderWriter<P, Incoming>> stream_;
  MessageStream messages_;
  std::optional<grpc::Status> outcome_;
  OnlyResponse last_;
};

}
