// Output in pieces: to a sink through a small buffer, and as a gather list.
#pragma once

#include "wirespan.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// From this size on, output in pieces refers to a payload instead of copying it.
inline constexpr std::size_t large_payload_size = 1024;

namespace detail {

/// Hands the encoding to `take(Bytes piece, bool staged)`, which returns false to give up. Staged
/// pieces lie in `stage`; the others are payloads of the message that are as large as it.
template <Message M, std::predicate<Bytes, bool> Take>
Result<std::size_t> encode_in_pieces(const M& message, std::span<Byte> stage, EncodeOptions options,
                                     Take take) {
  if (stage.empty()) return Error(ErrorCode::buffer_too_small, {.size_needed = 1});
  if (!options.canonical) {
    // What fits the stage is one piece, and the quick encoder can write it.
    EncodeState state{stage.first((std::min)(stage.size(), max_message_size))};
    const std::span<const Byte> whole = write_quickly(message, state, options);
    if (!state.failed && !may_be_incomplete<M>(state, options)) {
      if (!whole.empty() && !take(Bytes(whole), true)) return Error(ErrorCode::io_failure);
      return whole.size();
    }
  }
  options.partial |= !can_lack_required<M> && options.extensions.empty();
  const auto forward = [](void* context, Range piece, bool staged) -> bool {
    return (*static_cast<Take*>(context))(Bytes(piece.begin, piece.size()), staged);
  };
  const Output::Drain drain{forward, &take, stage.size()};
  Output out(stage, &drain);
  const auto prepare = [&out](std::size_t) { return Result<Output*>(&out); };
  return options.canonical ? encode_forward<true>(instance_of(message), options, stage, prepare)
                           : encode_forward<false>(instance_of(message), options, stage, prepare);
}

/// Calls `copy(Bytes)` for the pieces that last only for that call, and `refer(Bytes)` for the
/// message's large payloads.
template <Message M, std::invocable<Bytes> Copy, std::invocable<Bytes> Refer>
Result<std::size_t> encode_around_payloads(const M& message, const EncodeOptions& options,
                                           Copy copy, Refer refer) {
  Byte stage[large_payload_size];
  return encode_in_pieces(message, stage, options, [&](Bytes piece, bool staged) {
    staged ? copy(piece) : refer(piece);
    return true;
  });
}

}

/// Encodes through `buffer`, which may be as small as one byte, and returns the size. Each piece
/// goes to `sink(Bytes)` in order and lasts only for that call; a payload as large as the buffer
/// bypasses it. If the sink returns false it is not called again, and the error is `io_failure`.
/// A message that cannot be encoded never reaches the sink. One that does not fit the buffer takes
/// heap scratch for the sizes of its sub-messages.
template <Message M, detail::ByteBuffer Buffer, std::predicate<Bytes> Sink>
Result<std::size_t> encode_to_sink(const M& message, Buffer&& buffer, Sink&& sink,
                                   const EncodeOptions& options = {}) {
  const std::span<detail::Byte> stage = detail::writable(buffer);
  return detail::encode_in_pieces(message, stage, options,
                                  [&sink](Bytes piece, bool) -> bool { return sink(piece); });
}

/// A gather list, as for `writev`: the encoding is these pieces in order, none of them empty.
/// Payloads of `large_payload_size` bytes or more are borrowed from the message, and the rest and
/// the list itself from the arena.
template <Message M>
Result<std::span<const Bytes>> encode_to_pieces(const M& message, Arena& arena,
                                                const EncodeOptions& options = {}) {
  // The list grows elsewhere, so that copies lie end to end in the arena and make one piece.
  Arena scratch;
  detail::ScratchList<Bytes> pieces;
  const std::byte* copied_to = nullptr;
  const auto copy = [&](Bytes piece) {
    const Bytes kept = arena.copy(piece);
    if (std::exchange(copied_to, kept.end()) != kept.begin())
      return void(pieces.add(scratch, kept));
    Bytes& last = pieces.items().back();
    last = Bytes(last.data(), last.size() + kept.size());
  };
  const auto refer = [&](Bytes piece) {
    copied_to = nullptr;
    pieces.add(scratch, piece);
  };
  const auto size = detail::encode_around_payloads(message, options, copy, refer);
  if (!size) return size.error();
  return std::span<const Bytes>(arena.array(pieces.items()));
}

}
