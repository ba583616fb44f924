// One record that lies in memory.
#pragma once

#include "decode.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// One record, which borrows its bytes. The readers of streams give a `Frame`, in records.hpp,
/// which keeps them.
struct FrameView {
  Bytes payload{};
  std::uint64_t offset{};  ///< Of the payload, in the whole stream.

  /// `wirespan::decode` of the payload, with an error's offset in the whole stream.
  template <detail::Decodable M>
  Result<M> decode(const DecodeOptions& options = {}) const {
    Result<M> message = wirespan::decode<M>(payload, options);
    if (!message) message = placed(message.error());
    return message;
  }

 private:
  [[nodiscard]] WIRESPAN_COLD Error placed(const Error& error) const {
    detail::ErrorDetails details = detail::Access::details(error);
    details.offset = error.offset() + offset;
    // A gzip file begins with what passes for the length of a delimited record.
    if (offset == 1 && payload.size() == 0x1f &&
        std::string_view(payload).starts_with("\x8b\x08")) {
      details.hint = detail::guess_format("\x1f\x8b", 0);
    }
    return Error(error.code(), details);
  }
};

}
