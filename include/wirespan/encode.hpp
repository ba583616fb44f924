// From a message to bytes: `encode`, `encode_to`, `append_to` and `encoded_size`.
#pragma once

#include "internal/write/encode.hpp"
#include "options.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// The number of bytes that `encode` writes. It fails for a cycle and past the limits. Takes linear
/// time.
template <detail::AnyForm M>
Result<std::size_t> encoded_size(const M& message) {
  return detail::measure_quickly(message, {});
}

/// The same with options. Each encoder has this apart, as `.canonical` is much code to compile.
template <detail::AnyForm M>
Result<std::size_t> encoded_size(const M& message, const EncodeOptions& options) {
  if (!options.canonical) return detail::measure_quickly(message, options);
  return detail::canonical_size(detail::instance_of(detail::Form<M>(message)), options);
}

/// Encodes into the start of `buffer`, and returns the bytes written. The rest of the buffer may
/// be overwritten, and the message must not refer to any of it. It is never resized: a short buffer
/// gives an error with the size needed. Allocates nothing. Like every encoder, it takes a lazy
/// struct, an `Owned` or an owning struct.
template <detail::AnyForm M, detail::ByteBuffer Buffer>
WIRESPAN_INLINE Result<std::span<std::byte>> encode(const M& message, Buffer&& buffer) {
  return detail::encode_quickly(message, detail::writable(buffer), {},
                                detail::hint_if_short<Buffer>, nullptr);
}

/// The same with options. Only `.canonical` allocates.
template <detail::AnyForm M, detail::ByteBuffer Buffer>
Result<std::span<std::byte>> encode(const M& message, Buffer&& buffer,
                                    const EncodeOptions& options) {
  const std::span<detail::Byte> bytes = detail::writable(buffer);
  if (!options.canonical)
    return detail::encode_quickly(message, bytes, options, detail::hint_if_short<Buffer>);
  const auto size = detail::encode_canonically(detail::instance_of(detail::Form<M>(message)),
                                               options, {bytes, detail::hint_if_short<Buffer>});
  if (!size) return size.error();
  return std::as_writable_bytes(bytes.first(*size));
}

/// Encodes into a new `std::string`, `std::vector` of bytes, or the like.
template <detail::GrowableBytes Container, detail::AnyForm M>
Result<Container> encode_to(const M& message) {
  return detail::encode_quickly_to<Container>(message, {}, nullptr);
}

template <detail::GrowableBytes Container, detail::AnyForm M>
Result<Container> encode_to(const M& message, const EncodeOptions& options) {
  if (!options.canonical)
    return detail::encode_quickly_to<Container>(message, options, &detail::walk_extensions<>);
  Container container;
  constexpr auto resize = [](void* target, std::size_t size) -> std::span<detail::Byte> {
    static_cast<Container*>(target)->resize(size);
    return detail::writable(*static_cast<Container*>(target));
  };
  const auto size =
      detail::encode_canonically(detail::instance_of(detail::Form<M>(message)), options,
                                 {.container = &container, .resize = resize});
  if (!size) return size.error();
  return container;
}

/// Appends the encoding to a container, which is unchanged on failure. The message may refer to
/// the container, but growth can then leave it dangling. Returns the number of bytes added.
template <detail::GrowableBytes Container, detail::AnyForm M>
Result<std::size_t> append_to(Container& container, const M& message) {
  return detail::append_encoded(
      container, encoded_size(message),
      [&](std::span<detail::Byte> room) { return encode(message, room); });
}

template <detail::GrowableBytes Container, detail::AnyForm M>
Result<std::size_t> append_to(Container& container, const M& message,
                              const EncodeOptions& options) {
  return detail::append_encoded(
      container, encoded_size(message, options),
      [&](std::span<detail::Byte> room) { return encode(message, room, options); });
}

}
