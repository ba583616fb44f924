// What the adapters share: messages that keep another library's bytes alive, and the reverse.
#pragma once

#include "../../owned.hpp"
#include "../write/gather.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Decodes in place, into a message that pins its input.
template <Message M>
Result<Owned<M>> decode_pinned(std::shared_ptr<const void> owner, Bytes bytes,
                               const DecodeOptions& options) {
  const Result<M> message = decode<M>(bytes, options);
  if (!message) return message.error();
  Owned<M> owned;
  owned.pin(std::move(owner), bytes);
  *owned = *message;
  return owned;
}

/// An owning struct copies instead.
template <OwningMessage T>
Result<T> decode_pinned(const std::shared_ptr<const void>& /*owner*/, Bytes bytes,
                        const DecodeOptions& options) {
  return decode<T>(bytes, options);
}

/// Encodes for a consumer that outlives the message. Calls `share(Bytes, owner)` for each large
/// payload that the message pins, and `copy(Bytes)` for all else.
template <Message M, std::invocable<Bytes> Copy,
          std::invocable<Bytes, std::shared_ptr<const void>> Share>
Result<std::size_t> encode_sharing(const Owned<M>& message, const EncodeOptions& options, Copy copy,
                                   Share share) {
  return encode_around_payloads(*message, options, copy, [&](Bytes payload) {
    std::shared_ptr<const void> owner = message.pinned(payload);
    owner != nullptr ? share(payload, std::move(owner)) : copy(payload);
  });
}

}
