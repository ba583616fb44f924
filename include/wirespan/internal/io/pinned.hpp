// Output that keeps the payloads of an `Owned` alive, for Cords and gRPC.
#pragma once

#include "../../owned.hpp"
#include "../write/gather.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Sharing takes the general encoder, so it is only for a message with pins or an input.
template <Message M>
bool has_bytes_to_share(const Owned<M>& message) {
  return !Access::state(message).shareable().empty();
}

/// Encodes for a consumer that outlives the message. Calls `share(Bytes, owner)` for each large
/// payload, and `copy(Bytes)` for all else.
template <Message M, std::invocable<Bytes> Copy,
          std::invocable<Bytes, std::shared_ptr<const void>> Share>
Result<std::size_t> encode_sharing(const Owned<M>& message, const EncodeOptions& options, Copy copy,
                                   Share share) {
  return encode_around_payloads(*message, options, copy, [&](Bytes payload) {
    share(payload, Access::state(message).whole.owner);
  });
}

}
