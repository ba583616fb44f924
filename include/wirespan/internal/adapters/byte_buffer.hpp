// Messages as gRPC's payloads.
#pragma once

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/slice.h>

#include "../io/pinned.hpp"
#include "../schema/introspect.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A slice keeps all of gRPC's read buffer alive, so a payload below this size is copied out of it.
inline constexpr std::size_t smallest_kept_slice = std::size_t{32} << 10;

/// The slices of a payload that is being encoded.
class Slices {
 public:
  void copy(Bytes piece) { list_.emplace_back(piece.data(), piece.size()); }

  void share(Bytes payload, std::shared_ptr<const void> owner) {
    using Owner = std::shared_ptr<const void>;
    const auto release = [](void* kept) { delete static_cast<Owner*>(kept); };
    // gRPC does not write to the slices that it sends.
    list_.emplace_back(const_cast<std::byte*>(payload.data()), payload.size(), +release,
                       new Owner(std::move(owner)));
  }

  [[nodiscard]] Result<grpc::ByteBuffer> joined(const Result<std::size_t>& outcome) const {
    if (!outcome) return outcome.error();
    return grpc::ByteBuffer(list_.data(), list_.size());
  }

 private:
  std::vector<grpc::Slice> list_;
};

template <AnyForm M>
Result<grpc::ByteBuffer> encode_to_one_slice(const M& message, const Result<std::size_t>& size,
                                             const EncodeOptions& options) {
  if (!size) return size.error();
  grpc::Slice slice(*size);
  const auto written = encode(message, std::span(const_cast<Byte*>(slice.begin()), *size), options);
  if (!written) return written.error();
  return grpc::ByteBuffer(&slice, 1);
}

/// Takes from `budget` one for each value in a part of an owning struct, and stops below zero.
template <class Part>
void count_values(const Part& part, std::ptrdiff_t& budget) {
  if (--budget < 0) return;
  if constexpr (OwningMessage<Part>) {
    for_each_field(part, [&](auto, const auto& member) { count_values(member, budget); });
  } else if constexpr (requires { part.has_value(), part(); }) {
    if (part.has_value()) count_values(part(), budget);
  } else if constexpr (requires { part.second; }) {
    count_values(part.second, budget);
  } else if constexpr (std::ranges::range<Part>) {
    using Element = std::ranges::range_value_t<Part>;
    // Text, bytes and floating-point numbers go out as they lie.
    if constexpr (!std::floating_point<Element> && sizeof(Element) > 1) {
      for (auto at = part.begin(); at != part.end() && budget >= 0; ++at) count_values(*at, budget);
    }
  }
}

/// Sharing takes the general encoder, which pays only where few values make up many bytes.
template <OwningMessage T>
bool is_worth_sharing(const T& message, const Result<std::size_t>& size) {
  constexpr std::size_t bytes_for_each_value = 256;
  if (!size || *size < smallest_kept_slice) return false;
  auto budget = static_cast<std::ptrdiff_t>(*size / bytes_for_each_value);
  count_values(message, budget);
  return budget >= 0;
}

template <OwningMessage T>
Result<grpc::ByteBuffer> encode_to_shared_slices(std::shared_ptr<const T> message,
                                                 const EncodeOptions& options) {
  // A payload lies in the message, or in the scratch memory of its lazy form.
  struct SharedSource {
    explicit SharedSource(std::shared_ptr<const T> kept) : whole(std::move(kept)), form(*whole) {}
    std::shared_ptr<const T> whole;
    Form<T> form;
  };
  const auto source = std::make_shared<const SharedSource>(std::move(message));
  Slices slices;
  return slices.joined(encode_around_payloads(
      source->form.lazy, options, [&](Bytes piece) { slices.copy(piece); },
      [&](Bytes payload) { slices.share(payload, source); }));
}

/// What `decode_byte_buffer` does.
template <Decodable M>
Result<Kept<M>> from_payload(const grpc::ByteBuffer& buffer, const DecodeOptions& options) {
  // On the heap, because a tiny slice has its bytes inside the object.
  const auto slice = std::make_shared<grpc::Slice>();
  const bool may_refer = OwningMessage<M> || buffer.Length() >= smallest_kept_slice;
  if (!(may_refer && buffer.TrySingleSlice(slice.get()).ok()) &&
      !buffer.DumpToSingleSlice(slice.get()).ok()) {
    return Error(ErrorCode::io_failure, {.hint = "the call has no payload that gRPC can read"});
  }
  return decode_pinned<M>(Pin{slice, Bytes(slice->begin(), slice->size())}, options);
}

/// What `encode_to_byte_buffer` does. A lazy struct, or an owning one that stays, is copied.
template <Decodable M>
Result<grpc::ByteBuffer> to_payload(const M& message, const EncodeOptions& options) {
  return encode_to_one_slice(message, encoded_size(message, options), options);
}

/// In a message that was decoded or has pins, a payload of `large_payload_size` bytes or more
/// becomes a slice that keeps the contents alive; all else is copied.
template <Message M>
Result<grpc::ByteBuffer> to_payload(const Owned<M>& message, const EncodeOptions& options) {
  if (!has_bytes_to_share(message)) return to_payload(*message, options);
  Slices slices;
  return slices.joined(encode_sharing(
      message, options, [&](Bytes piece) { slices.copy(piece); },
      [&](Bytes payload, std::shared_ptr<const void> owner) {
        slices.share(payload, std::move(owner));
      }));
}

/// Where an owning struct is mostly large payloads, they become slices that keep it alive. That is
/// only for a pointer to const, as any other may be used to fill in the next message.
template <class T>
  requires OwningMessage<std::remove_const_t<T>>
Result<grpc::ByteBuffer> to_payload(const std::shared_ptr<T>& message,
                                    const EncodeOptions& options) {
  WIRESPAN_ASSERT(message != nullptr, "a null pointer was given as a message");
  const Result<std::size_t> size = encoded_size(*message, options);
  if (!std::is_const_v<T> || !is_worth_sharing(*message, size))
    return encode_to_one_slice(*message, size, options);
  return encode_to_shared_slices<std::remove_const_t<T>>(message, options);
}

/// The same for an owning struct that is moved in.
template <class T>
  requires std::same_as<T, std::remove_cvref_t<T>> && OwningMessage<T>
Result<grpc::ByteBuffer> to_payload(T&& message, const EncodeOptions& options) {
  const Result<std::size_t> size = encoded_size(message, options);
  if (!is_worth_sharing(message, size)) return encode_to_one_slice(message, size, options);
  return encode_to_shared_slices<T>(std::make_shared<T>(std::forward<T>(message)), options);
}

}
