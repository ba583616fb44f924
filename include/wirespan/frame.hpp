// The framings of records, and one record that lies in memory.
#pragma once

#include "decode.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// How a stream marks where each record ends.
enum class Framing : std::uint8_t {
  /// A varint length before each record, as libprotobuf's delimited calls and Java write.
  delimited,
  /// TensorFlow's record and event files: a 64-bit length, then a masked CRC32C after it and after
  /// the record.
  tfrecord,
  /// The body of a gRPC call: a flag byte, and a length as in `be32`. A frame that is compressed is
  /// refused with `wrong_type`, but see `RecordFeeder::accept_compressed`.
  grpc,
  // A length of 16 or 32 bits before each record, big-endian or little-endian.
  be16,
  be32,
  le16,
  le32,
};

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
