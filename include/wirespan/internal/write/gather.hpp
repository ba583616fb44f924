// Encoding in pieces, so that large payloads need not be copied.
#pragma once

#include "../../encode.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// From this size on, output in pieces refers to a payload instead of copying it.
inline constexpr std::size_t large_payload_size = 1024;

namespace detail {

/// Hands the encoding to `take(Bytes piece, bool staged)`, which returns false to give up. Staged
/// pieces lie in `stage`; the others are payloads of the message that are as large as it.
template <AnyForm M, std::predicate<Bytes, bool> Take>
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
  options.partial |= !can_lack_required<LazyOf<M>> && options.extensions.empty();
  const auto forward = [](void* context, Range piece, bool staged) -> bool {
    return (*static_cast<Take*>(context))(Bytes(piece.begin, piece.size()), staged);
  };
  const Output::Drain drain{forward, &take, stage.size()};
  Output out(stage, &drain);
  const auto prepare = [&out](std::size_t) { return Result<Output*>(&out); };
  const Form<M> form(message);
  return options.canonical ? encode_generally<true>(instance_of(form), options, stage, prepare)
                           : encode_generally<false>(instance_of(form), options, stage, prepare);
}

/// Calls `copy(Bytes)` for the pieces that last only for that call, and `refer(Bytes)` for the
/// message's large payloads.
template <AnyForm M, std::invocable<Bytes> Copy, std::invocable<Bytes> Refer>
Result<std::size_t> encode_around_payloads(const M& message, const EncodeOptions& options,
                                           Copy copy, Refer refer) {
  Byte stage[large_payload_size];
  return encode_in_pieces(message, stage, options, [&](Bytes piece, bool staged) {
    staged ? copy(piece) : refer(piece);
    return true;
  });
}

}
}
