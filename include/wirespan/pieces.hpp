// Output in pieces: to a sink through a small buffer, and as a gather list.
#pragma once

#include <memory>

#include "internal/write/gather.hpp"
#include "wirespan.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// Encodes through `buffer`, which may be as small as one byte, and returns the size. Each piece
/// goes to `sink(Bytes)` in order and lasts only for that call; a payload as large as the buffer
/// bypasses it. If the sink returns false it is not called again, and the error is `io_failure`.
/// A message that cannot be encoded never reaches the sink. One that does not fit the buffer takes
/// heap scratch for the sizes of its sub-messages.
template <detail::AnyForm M, detail::ByteBuffer Buffer, std::predicate<Bytes> Sink>
Result<std::size_t> encode_to_sink(const M& message, Buffer&& buffer, Sink&& sink,
                                   const EncodeOptions& options = {}) {
  const std::span<detail::Byte> stage = detail::writable(buffer);
  return detail::encode_in_pieces(message, stage, options,
                                  [&sink](Bytes piece, bool) -> bool { return sink(piece); });
}

/// A gather list, as for `writev`: the encoding is these pieces in order, none of them empty.
/// Payloads of `large_payload_size` bytes or more are borrowed from the message, and the rest and
/// the list itself from the arena.
template <detail::AnyForm M>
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
  // Not by Arena::array, which would copy the payloads too.
  const std::span<const Bytes> list = pieces.items();
  auto* const kept = static_cast<Bytes*>(arena.allocate(list.size(), sizeof(Bytes)));
  std::uninitialized_copy(list.begin(), list.end(), kept);
  return std::span<const Bytes>(kept, list.size());
}

}
