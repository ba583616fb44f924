// Messages as gRPC's payloads.
#pragma once

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/slice.h>

#include "../io/pinned.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

inline grpc::Slice shared_slice(Bytes payload, std::shared_ptr<const void> owner) {
  using Owner = std::shared_ptr<const void>;
  const auto release = [](void* kept) { delete static_cast<Owner*>(kept); };
  // gRPC does not write to the slices that it sends.
  return {const_cast<std::byte*>(payload.data()), payload.size(), release,
          new Owner(std::move(owner))};
}

template <Message M>
Result<grpc::ByteBuffer> encode_to_one_slice(const M& message, const EncodeOptions& options) {
  const Result<std::size_t> size = encoded_size(message, options);
  if (!size) return size.error();
  grpc::Slice slice(*size);
  const auto written = encode(message, std::span(const_cast<Byte*>(slice.begin()), *size), options);
  if (!written) return written.error();
  return grpc::ByteBuffer(&slice, 1);
}

}

/// Decodes a payload: in place if it is one slice, and otherwise from one copy. The message holds
/// its own reference to the bytes and pins them.
template <Message M>
Result<Owned<M>> decode_byte_buffer(const grpc::ByteBuffer& buffer,
                                    const DecodeOptions& options = {}) {
  // On the heap, because a tiny slice has its bytes inside the object.
  const auto slice = std::make_shared<grpc::Slice>();
  if (!buffer.TrySingleSlice(slice.get()).ok() && !buffer.DumpToSingleSlice(slice.get()).ok()) {
    return Error(ErrorCode::io_failure, {.hint = "the call has no payload that gRPC can read"});
  }
  return detail::decode_pinned<M>(slice, Bytes(slice->begin(), slice->size()), options);
}

/// Encodes a payload that may outlive the message. A pinned payload of `large_payload_size` bytes
/// or more becomes a slice that keeps its owner alive; all else is copied.
template <Message M>
Result<grpc::ByteBuffer> encode_to_byte_buffer(const Owned<M>& message,
                                               const EncodeOptions& options = {}) {
  if (!message.has_pins()) return detail::encode_to_one_slice(*message, options);
  std::vector<grpc::Slice> slices;
  const auto size = detail::encode_sharing(
      message, options, [&](Bytes piece) { slices.emplace_back(piece.data(), piece.size()); },
      [&](Bytes payload, std::shared_ptr<const void> owner) {
        slices.push_back(detail::shared_slice(payload, std::move(owner)));
      });
  if (!size) return size.error();
  return grpc::ByteBuffer(slices.data(), slices.size());
}

}

/// Lets an `Owned<M>` stand wherever gRPC's own templates take a message. Several of those abort
/// if a message cannot be encoded, which `GrpcService` and `call` never do.
template <wirespan::Message M>
class grpc::SerializationTraits<wirespan::Owned<M>, void> {
 public:
  static Status Serialize(const wirespan::Owned<M>& message, ByteBuffer* buffer, bool* own_buffer) {
    *own_buffer = true;
    auto encoded = wirespan::encode_to_byte_buffer(message);
    if (!encoded) return {StatusCode::INTERNAL, encoded.error().message()};
    buffer->Swap(&*encoded);
    return {};
  }

  static Status Deserialize(ByteBuffer* buffer, wirespan::Owned<M>* message) {
    auto decoded = wirespan::decode_byte_buffer<M>(*buffer);
    buffer->Clear();
    if (!decoded) return {StatusCode::INTERNAL, decoded.error().message()};
    *message = *std::move(decoded);
    return {};
  }
};

template <wirespan::Message M>
class grpc::SerializationTraits<M, void> {
  static_assert(
      !wirespan::Message<M>,
      "wirespan: a bare message borrows, and gRPC uses it after the handler has returned: "
      "use wirespan::Owned<M>");
};
