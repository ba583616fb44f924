// What the encoders share: the quick try, and the general encoder for what that leaves.
#pragma once

#include "../members/form.hpp"
#include "general.hpp"
#include "root.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

template <class C>
concept GrowableBytes =
    ByteRange<C&> && requires(C& container) { container.resize(std::size_t{}); };

template <class Buffer>
inline constexpr const char* hint_if_short =
    GrowableBytes<Buffer> ? "encode does not resize its buffer: use encode_to or append_to"
                          : nullptr;

/// An empty container with the same allocator.
template <class Container>
Container empty_like([[maybe_unused]] const Container& other) {
  if constexpr (requires { Container(other.get_allocator()); }) {
    return Container(other.get_allocator());
  } else {
    return Container();
  }
}

template <AnyForm M>
using CodecOf = Codec<std::conditional_t<OwningMessage<M>, M, LazyOf<M>>>;

/// Why the quick encoder failed to write a message into `buffer`.
template <class = CompiledOnce>
WIRESPAN_COLD Error explain_failure(Instance message, std::span<const Byte> buffer,
                                    const EncodeOptions& options, const char* hint = nullptr) {
  const Result<std::size_t> size = GeneralEncoder<false>(message, options, nullptr).measure(buffer);
  if (!size) return size.error();
  return Error(ErrorCode::buffer_too_small, {.size_needed = *size, .hint = hint});
}

/// Writes a message at the start of the state's buffer, and returns its bytes unless that failed.
template <AnyForm M>
WIRESPAN_INLINE std::span<Byte> write_quickly(const M& message, EncodeState& state,
                                              const EncodeOptions& options) {
  return {state.buffer.data(), CodecOf<M>::write_root(Form<M>::encodable(message), state,
                                                      clamp_depth(options.max_depth))};
}

template <AnyForm M>
WIRESPAN_INLINE bool may_be_incomplete(const EncodeState& state, const EncodeOptions& options) {
  // An owning struct passes nothing through but its unknown fields.
  constexpr bool in_parts = !OwningMessage<M> && can_lack_required<LazyOf<M>>;
  return state.lacks_required ||
         (state.passed_through && (in_parts || !options.extensions.empty()));
}

/// What became of an encoding that has failed, or that may lack required fields.
WIRESPAN_COLD inline Result<std::span<std::byte>> judge_encoding(
    Instance message, std::span<Byte> buffer, std::size_t size, bool failed,
    const EncodeOptions& options, const char* hint, Walk::ForExtensions for_extensions) {
  if (failed) return explain_failure(message, buffer, options, hint);
  const auto complete = validate_required(message, size, options, for_extensions);
  if (!complete) return complete.error();
  return std::as_writable_bytes(buffer.first(size));
}

/// The part of a buffer that a message can fill. `nothing` stands in for an empty one, whose
/// address may be null.
WIRESPAN_INLINE std::span<Byte> usable(std::span<Byte> buffer, Byte& nothing) {
  return {buffer.empty() ? &nothing : buffer.data(), (std::min)(buffer.size(), max_message_size)};
}

/// `encode_quickly` with no code for the type, for where size is the aim.
WIRESPAN_NOINLINE inline Result<std::span<std::byte>> encode_by_table(
    Instance message, std::span<Byte> buffer, const EncodeOptions& options, const char* hint,
    Walk::ForExtensions for_extensions, bool can_lack) {
  Byte nothing = 0;
  EncodeState state{usable(buffer, nothing)};
  state.failed = overlaps(message.object, message.type->layout.size, state.buffer);
  Byte* const end = state.floor + state.buffer.size();
  Byte* const begin = state.failed
                          ? end
                          : put_by_table<BackwardWriter>(*message.type, message.object, end, state,
                                                         clamp_depth(options.max_depth));
  const std::size_t size = distance(state.floor, move_to_front(state.floor, {begin, end}, state));
  if (state.failed || state.lacks_required ||
      (state.passed_through && (can_lack || !options.extensions.empty())))
    return judge_encoding(message, buffer, size, state.failed, options, hint, for_extensions);
  return std::as_writable_bytes(buffer.first(size));
}

/// Encodes to the start of `buffer`, and returns the part of it that was written.
template <AnyForm M>
WIRESPAN_INLINE Result<std::span<std::byte>> encode_quickly(
    const M& message, std::span<Byte> buffer, const EncodeOptions& options,
    const char* hint = nullptr, Walk::ForExtensions for_extensions = &walk_extensions<>) {
  if constexpr (for_size && Message<M>) {
    return encode_by_table(instance_of(message), buffer, options, hint, for_extensions,
                           can_lack_required<M>);
  } else {
    Byte nothing = 0;
    EncodeState state{usable(buffer, nothing)};
    const std::size_t size = write_quickly(message, state, options).size();
    if (WIRESPAN_UNLIKELY(state.failed || may_be_incomplete<M>(state, options)))
      return judge_encoding(instance_of(Form<M>(message)), buffer, size, state.failed, options,
                            hint, for_extensions);
    return std::as_writable_bytes(buffer.first(size));
  }
}

template <AnyForm M>
Result<std::size_t> measure_quickly(const M& message, const EncodeOptions& options) {
  SharedSizes shared;
  EncodeState state{.shared_sizes = &shared};
  const std::uint64_t size =
      CodecOf<M>::measure(Form<M>::encodable(message), 0, state, clamp_depth(options.max_depth));
  if (size <= max_message_size) return static_cast<std::size_t>(size);
  return explain_failure(instance_of(Form<M>(message)), {}, options);
}

template <GrowableBytes Container, AnyForm M>
Result<Container> encode_quickly_to(const M& message, const EncodeOptions& options,
                                    Walk::ForExtensions for_extensions) {
  Container container;
  // Most messages are small, and for those a first try saves measuring them.
  Byte first_try[1024];
  EncodeState state{first_try};
  const std::span<const Byte> written = write_quickly(message, state, options);
  if (!state.failed && !may_be_incomplete<M>(state, options)) {
    container.resize(written.size());
    copy_little<Byte>(writable(container).data(), written.data(), written.size());
    return container;
  }
  const Result<std::size_t> size = measure_quickly(message, options);
  if (!size) return size.error();
  container.resize(*size);
  const auto encoded =
      encode_quickly(message, writable(container), options, nullptr, for_extensions);
  if (!encoded) return encoded.error();
  container.resize(encoded->size());
  return container;
}

/// Appends what `encode_into(room)` writes, which takes `size` bytes at most.
template <GrowableBytes Container, std::invocable<std::span<Byte>> Encode>
Result<std::size_t> append_encoded(Container& container, const Result<std::size_t>& size,
                                   Encode encode_into) {
  const std::size_t before = container.size();
  if (!size) return size;
  bool has_room = false;
  if constexpr (requires { container.capacity(); })
    has_room = container.capacity() - before >= *size;
  // Without room, the old bytes must stay where they are until the message has been read.
  Container grown = empty_like(container);
  Container& target = has_room ? container : grown;
  if constexpr (requires { grown.reserve(before); }) {
    if (!has_room) grown.reserve(before + (std::max)(before, *size));
  }
  target.resize(before + *size);
  const auto written = encode_into(writable(target).subspan(before));
  target.resize(before + (written ? written->size() : 0));
  if (!written) return written.error();
  if (!has_room) {
    copy_little<Byte>(grown.data(), container.data(), before);
    container = std::move(grown);
  }
  return written->size();
}

template <class = CompiledOnce>
Result<std::size_t> canonical_size(Instance message, const EncodeOptions& options) {
  return GeneralEncoder<true>(message, options, nullptr).measure();
}

/// Where canonical output goes: into `buffer`, or into what `resize` makes of `container`.
struct Destination {
  std::span<Byte> buffer{};
  const char* hint = nullptr;
  void* container = nullptr;
  std::span<Byte> (*resize)(void* container, std::size_t size) = nullptr;
};

template <class = CompiledOnce>
Result<std::size_t> encode_canonically(Instance message, const EncodeOptions& options,
                                       const Destination& to) {
  Output out;
  return encode_generally<true>(
      message, options, to.buffer, [&](std::size_t size) -> Result<Output*> {
        const std::span<Byte> room =
            to.resize != nullptr ? to.resize(to.container, size) : to.buffer;
        if (room.size() < size)
          return Error(ErrorCode::buffer_too_small, {.size_needed = size, .hint = to.hint});
        out = Output(room);
        return &out;
      });
}

}
