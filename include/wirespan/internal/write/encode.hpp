// From a message to bytes.
#pragma once

#include "../schema/required.hpp"
#include "general.hpp"
#include "root.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <class C>
concept GrowableBytes =
    ByteRange<C&> && requires(C& container) { container.resize(std::size_t{}); };

/// An empty container with the same allocator.
template <class Container>
Container empty_like([[maybe_unused]] const Container& other) {
  if constexpr (requires { Container(other.get_allocator()); }) {
    return Container(other.get_allocator());
  } else {
    return Container();
  }
}

/// Why the quick encoder failed to write a message into `buffer`.
WIRESPAN_COLD inline Error explain_failure(Instance message, std::span<const Byte> buffer,
                                           const EncodeOptions& options) {
  const Result<std::size_t> size = GeneralEncoder<false>(message, options, nullptr).measure(buffer);
  if (!size) return size.error();
  return Error(ErrorCode::buffer_too_small, {.size_needed = *size});
}

/// Writes a message at the start of the state's buffer, and returns its bytes unless that failed.
template <Message M>
WIRESPAN_INLINE std::span<Byte> write_quickly(const M& message, EncodeState& state,
                                              const EncodeOptions& options) {
  return {state.buffer.data(),
          Codec<M>::write_root(message, state, clamp_depth(options.max_depth))};
}

template <Message M>
WIRESPAN_INLINE bool may_be_incomplete(const EncodeState& state, const EncodeOptions& options) {
  return state.lacks_required ||
         (state.passed_through && (can_lack_required<M> || !options.extensions.empty()));
}

/// Encodes to the start of `buffer`, and returns the part of it that was written.
template <Message M>
WIRESPAN_INLINE Result<std::span<std::byte>> encode_quickly(const M& message,
                                                            std::span<Byte> buffer,
                                                            const EncodeOptions& options) {
  Byte nothing = 0;
  EncodeState state{
      {buffer.empty() ? &nothing : buffer.data(), (std::min)(buffer.size(), max_message_size)}};
  const std::span<Byte> written = write_quickly(message, state, options);
  if (WIRESPAN_UNLIKELY(state.failed))
    return explain_failure(instance_of(message), buffer, options);
  if (WIRESPAN_UNLIKELY(may_be_incomplete<M>(state, options))) {
    const auto complete = validate_required(instance_of(message), written.size(), options);
    if (!complete) return complete.error();
  }
  return std::as_writable_bytes(buffer.first(written.size()));
}

/// Encodes canonically into the `std::span<Byte>` that `buffer_for(size)` returns. If that is known
/// beforehand, it is `buffer`.
template <class BufferFor>
Result<std::size_t> encode_canonically(Instance message, const EncodeOptions& options,
                                       std::span<const Byte> buffer, BufferFor buffer_for) {
  Output out;
  return encode_generally<true>(message, options, buffer, [&](std::size_t size) -> Result<Output*> {
    const std::span<Byte> room = buffer_for(size);
    if (room.size() < size) return Error(ErrorCode::buffer_too_small, {.size_needed = size});
    out = Output(room);
    return &out;
  });
}

}

/// The number of bytes that `encode` writes with these options. It fails for a cycle and past the
/// limits. Takes linear time.
template <Message M>
Result<std::size_t> encoded_size(const M& message, const EncodeOptions& options = {}) {
  if (options.canonical) {
    return detail::GeneralEncoder<true>(detail::instance_of(message), options, nullptr).measure();
  }
  detail::SharedSizes shared;
  detail::EncodeState state{.shared_sizes = &shared};
  const std::uint64_t size =
      Codec<M>::measure(message, 0, state, detail::clamp_depth(options.max_depth));
  if (size <= max_message_size) return static_cast<std::size_t>(size);
  return detail::explain_failure(detail::instance_of(message), {}, options);
}

/// Encodes into the start of `buffer`, and returns the bytes written. The rest of the buffer may
/// be overwritten, and the message must not refer to any of it. A short buffer gives an error with
/// the size needed. Allocates nothing.
template <Message M, detail::ByteBuffer Buffer>
WIRESPAN_INLINE Result<std::span<std::byte>> encode(const M& message, Buffer&& buffer) {
  return detail::encode_quickly(message, detail::writable(buffer), {});
}

/// The same with options. Only `.canonical` allocates.
template <Message M, detail::ByteBuffer Buffer>
Result<std::span<std::byte>> encode(const M& message, Buffer&& buffer,
                                    const EncodeOptions& options) {
  const std::span<detail::Byte> bytes = detail::writable(buffer);
  if (!options.canonical) return detail::encode_quickly(message, bytes, options);
  const auto size = detail::encode_canonically(detail::instance_of(message), options, bytes,
                                               [bytes](std::size_t) { return bytes; });
  if (!size) return size.error();
  return std::as_writable_bytes(bytes.first(*size));
}

/// Encodes into a new `std::string`, `std::vector` of bytes, or the like.
template <detail::GrowableBytes Container, Message M>
Result<Container> encode_to(const M& message, const EncodeOptions& options = {}) {
  Container container;
  const auto resized = [&](std::size_t size) {
    container.resize(size);
    return detail::writable(container);
  };
  if (options.canonical) {
    const auto size =
        detail::encode_canonically(detail::instance_of(message), options, {}, resized);
    if (!size) return size.error();
    return container;
  }
  // Most messages are small, and for those a first try saves measuring them.
  detail::Byte first_try[1024];
  detail::EncodeState state{first_try};
  const std::span<const detail::Byte> written = detail::write_quickly(message, state, options);
  if (!state.failed && !detail::may_be_incomplete<M>(state, options)) {
    detail::copy_little<detail::Byte>(resized(written.size()).data(), written.data(),
                                      written.size());
    return container;
  }
  const Result<std::size_t> size = encoded_size(message, options);
  if (!size) return size.error();
  const auto encoded = detail::encode_quickly(message, resized(*size), options);
  if (!encoded) return encoded.error();
  container.resize(encoded->size());
  return container;
}

/// Appends the encoding to a container, which is unchanged on failure. The message may refer to
/// the container, but growth can then leave it dangling. Returns the number of bytes added.
template <detail::GrowableBytes Container, Message M>
Result<std::size_t> append_to(Container& container, const M& message,
                              const EncodeOptions& options = {}) {
  const std::size_t before = container.size();
  const Result<std::size_t> size = encoded_size(message, options);
  if (!size) return size;
  bool has_room = false;
  if constexpr (requires { container.capacity(); })
    has_room = container.capacity() - before >= *size;
  // Without room, the old bytes must stay where they are until the message has been read.
  Container grown = detail::empty_like(container);
  Container& target = has_room ? container : grown;
  if constexpr (requires { grown.reserve(before); }) {
    if (!has_room) grown.reserve(before + (std::max)(before, *size));
  }
  target.resize(before + *size);
  const auto written = encode(message, detail::writable(target).subspan(before), options);
  target.resize(before + (written ? written->size() : 0));
  if (!written) return written.error();
  if (!has_room) {
    detail::copy_little<detail::Byte>(grown.data(), container.data(), before);
    container = std::move(grown);
  }
  return written->size();
}

}
