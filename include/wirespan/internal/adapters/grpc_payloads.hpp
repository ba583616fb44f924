// The messages of a call: the forms that they take, and the status when they cannot cross.
#pragma once

#include <functional>
#include <mutex>

#include "../base/printable.hpp"
#include "byte_buffer.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

template <class T, class M>
concept OwningFormOf = OwningMessage<T> && FormOf<T, M>;

/// A form in which an `M` can be received.
template <class T, class M>
concept Receivable = std::same_as<T, Owned<M>> || OwningFormOf<T, M>;

template <class T, class M>
inline constexpr bool is_shared_form_of = false;
template <class T, class M>
inline constexpr bool is_shared_form_of<std::shared_ptr<T>, M> =
    OwningFormOf<std::remove_const_t<T>, M>;

/// A form in which an `M` can be sent by a function that encodes it before it returns.
template <class T, class M>
concept Sendable =
    std::same_as<std::remove_cvref_t<T>, M> || is_shared_form_of<std::remove_cvref_t<T>, M> ||
    Receivable<std::remove_cvref_t<T>, M>;

/// Such a form of any message.
template <class T>
concept SendableMessage =
    requires(T&& message) { detail::to_payload(std::forward<T>(message), {}); };

template <class Function, std::size_t Index>
struct ParameterOf {
  using Type = void;
};
template <class Returned, class... Parameters, std::size_t Index>
  requires(Index < sizeof...(Parameters))
struct ParameterOf<std::function<Returned(Parameters...)>, Index> {
  using Type = std::tuple_element_t<Index, std::tuple<Parameters...>>;
};

/// The type of a parameter, or `void` where the function is generic or has no such parameter.
template <class Function, std::size_t Index>
struct Parameter : ParameterOf<void, Index> {};
template <class Function, std::size_t Index>
  requires requires(Function function) { std::function(function); }
struct Parameter<Function, Index>
    : ParameterOf<decltype(std::function(std::declval<Function>())), Index> {};

/// The form in which a function gets an `M`: the owning one that it names, or else `Owned`.
template <class M, class Function, std::size_t Index,
          class Named = std::remove_cvref_t<typename Parameter<Function, Index>::Type>>
using FormFor = std::conditional_t<OwningFormOf<Named, M>, Named, Owned<M>>;

/// Stands for a message that could not be encoded, with the reason behind it. Its first byte is a
/// tag of no wire type, so every parser refuses it.
inline constexpr std::string_view unencodable_mark = "\x0fwirespan could not encode this: ";

/// Why a payload is no message.
WIRESPAN_COLD inline std::string refusal_of(const grpc::ByteBuffer& payload, const Error& error) {
  constexpr std::size_t longest = 2048;
  grpc::Slice slice;
  if (payload.Length() > longest || !payload.DumpToSingleSlice(&slice).ok()) return error.message();
  const std::string_view text(Bytes(slice.begin(), slice.size()));
  if (!text.starts_with(unencodable_mark)) return error.message();
  return std::string("its sender could not encode it: ").append(text, unencodable_mark.size());
}

/// `INTERNAL` is what gRPC prescribes for a message that cannot be parsed or serialised.
inline grpc::Status grpc_failure(const std::string& reason) {
  return {grpc::StatusCode::INTERNAL, printable(reason)};
}

/// Changes `message` only on success.
template <AnyForm T>
Result<void> decode_payload(const grpc::ByteBuffer& payload, T& message,
                            const DecodeOptions& options) {
  using Wanted = std::conditional_t<OwningMessage<T>, T, LazyOf<T>>;
  auto decoded = from_payload<Wanted>(payload, options);
  if (!decoded) return decoded.error();
  message = std::move(*decoded);
  return {};
}

/// Turns an exception into the status of a call. Its text stays out of the status, as it may hold
/// secrets and the other side may be anyone.
grpc::Status unless_thrown(std::invocable auto work) {
#if defined(__cpp_exceptions)
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return {grpc::StatusCode::RESOURCE_EXHAUSTED, "out of memory"};
  } catch (...) {
    return {grpc::StatusCode::UNKNOWN, "the call was ended by an exception"};
  }
#else
  return work();
#endif
}

/// Where a stream's next message is put. An interceptor takes it for its first member.
struct Incoming {
  grpc::ByteBuffer payload;
  /// False if a hijacking interceptor has answered the read. It may answer every read alike, so
  /// nothing may read on until it stops.
  bool is_from_peer = false;
};
static_assert(std::is_standard_layout_v<Incoming>);

/// A hijacking interceptor may end a call well and give no response, which then is an empty one.
inline grpc::ByteBuffer or_empty(const grpc::ByteBuffer& payload) {
  const grpc::Slice empty;
  return payload.Valid() ? payload : grpc::ByteBuffer(&empty, 1);
}

/// Encodes and decodes for one side of a call.
struct CallCoder {
  enum Side : bool { client, server };

  template <class T>
  grpc::Status pack(T&& message, grpc::ByteBuffer& payload) const {
    return unless_thrown([&]() -> grpc::Status {
      auto encoded = to_payload(std::forward<T>(message), encode_options);
      if (!encoded) return failure("encode", side == client, encoded.error().message());
      payload.Swap(&*encoded);
      return {};
    });
  }

  template <AnyForm T>
  grpc::Status unpack(const grpc::ByteBuffer& payload, T& message) const {
    return unless_thrown([&]() -> grpc::Status {
      const Result<void> done = decode_payload(payload, message, decode_options);
      if (!done) return failure("decode", side == server, refusal_of(payload, done.error()));
      return {};
    });
  }

  static grpc::Status failure(const std::string& verb, bool is_request, const std::string& reason) {
    return grpc_failure("cannot " + verb + (is_request ? " the request: " : " the response: ") +
                        reason);
  }

  Side side = client;
  DecodeOptions decode_options;
  EncodeOptions encode_options;
};

/// What a client keeps of a call whose server owes it one response.
class OnlyResponse {
 public:
  /// Says whether to read again: gRPC holds the status back until every response is read.
  bool take(Incoming& incoming) {
    ++count_;
    payload_.Swap(&incoming.payload);
    return incoming.is_from_peer;
  }

  /// The outcome of a call that gRPC has ended with `status`. Changes `response` only on success.
  template <AnyForm T>
  grpc::Status unpack(const grpc::Status& status, const CallCoder& coder, T& response) const {
    if (!status.ok()) return status;
    if (count_ == 0) return {grpc::StatusCode::UNIMPLEMENTED, "the server sent no response"};
    if (count_ > 1)
      return {grpc::StatusCode::UNIMPLEMENTED, "the server sent more than one response"};
    return coder.unpack(or_empty(payload_), response);
  }

 private:
  grpc::ByteBuffer payload_;
  std::size_t count_ = 0;
};

/// The first message of a stream that could not cross. Its reader and its writer share it, and may
/// be two threads.
class StreamFault {
 public:
  /// Keeps a failure, and says whether there has been none.
  bool note(grpc::Status outcome) {
    const std::lock_guard lock(mutex_);
    if (first_.ok() && !outcome.ok()) first_ = std::move(outcome);
    return first_.ok();
  }

  [[nodiscard]] grpc::Status or_else(const grpc::Status& status) const {
    const std::lock_guard lock(mutex_);
    return first_.ok() ? status : first_;
  }

  [[nodiscard]] bool ok() const { return or_else({}).ok(); }

 private:
  mutable std::mutex mutex_;
  grpc::Status first_;
};

template <AnyForm T>
class GrpcTraits {
 public:
  /// Never fails, because most of gRPC's templates would abort: the receiver fails the call.
  static grpc::Status Serialize(const T& message, grpc::ByteBuffer* buffer, bool* own_buffer) {
    *own_buffer = true;
    auto encoded = to_payload(message, {});
    if (!encoded) {
      const grpc::Slice stand_in(std::string(unencodable_mark) + encoded.error().message());
      encoded = grpc::ByteBuffer(&stand_in, 1);
    }
    buffer->Swap(&*encoded);
    return {};
  }

  static grpc::Status Deserialize(grpc::ByteBuffer* buffer, T* message) {
    const Result<void> done = decode_payload(*buffer, *message, {});
    grpc::Status status = done ? grpc::Status() : grpc_failure(refusal_of(*buffer, done.error()));
    buffer->Clear();
    return status;
  }
};

}

template <>
class grpc::SerializationTraits<wirespan::detail::Incoming, void> {
 public:
  static grpc::Status Deserialize(grpc::ByteBuffer* buffer, wirespan::detail::Incoming* incoming) {
    incoming->payload.Clear();
    incoming->payload.Swap(buffer);
    incoming->is_from_peer = true;
    return {};
  }
};

/// Lets an `Owned<M>` or an owning struct stand wherever gRPC's own templates take a message.
template <wirespan::Message M>
class grpc::SerializationTraits<wirespan::Owned<M>, void>
    : public wirespan::detail::GrpcTraits<wirespan::Owned<M>> {};

template <wirespan::OwningMessage T>
class grpc::SerializationTraits<T, void> : public wirespan::detail::GrpcTraits<T> {};

template <wirespan::Message M>
class grpc::SerializationTraits<M, void> {
  static_assert(
      !wirespan::Message<M>,
      "wirespan: a bare message borrows, and gRPC uses it after the handler has returned: "
      "use wirespan::Owned<M>");
};
