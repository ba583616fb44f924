// Records in gzip and zlib streams. It needs zlib: link `wirespan::zlib`. Open files in binary
// mode. A lack of memory throws `std::bad_alloc`.
#pragma once

#include "internal/adapters/zlib_streams.hpp"
#include "iostream.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// TensorFlow's `GZIP` and `ZLIB`: the same compression, in the wrappers of RFC 1952 and RFC 1950.
enum class Compression : std::uint8_t { gzip, zlib };

/// Reads records from a gzip or zlib stream, which it borrows and reads ahead in. On a pipe it
/// waits for no more than the next record needs. Members that follow one another are one stream.
/// Offsets and `max_size` count inflated bytes. It reuses the memory of the records that no one
/// holds.
///
/// The records before a fault are delivered, and every error is final. A member's own checksum
/// comes at its end: until then only TFRecord's checksums vouch for a record.
///
/// It has `done()`, `next()` and `offset()`, as `StreamRecordReader` does.
class CompressedRecordReader : public detail::DecompressingReader<detail::Inflater> {
 public:
  CompressedRecordReader(std::istream& in, Framing framing, std::size_t max_size = max_message_size)
      : DecompressingReader(in, framing, max_size) {}
};

/// Writes records as one gzip or zlib member to a stream, which it borrows and which must outlive
/// it. It holds the memory of the largest record, and a constant.
///
/// `write` takes a message or bytes, and `flush()` makes the records so far readable. Only a member
/// that `finish()` or the destructor has ended reads as whole; `abandon()` leaves it unfinished for
/// good, and so does an `io_failure`.
class CompressedRecordWriter : public detail::CompressingWriter<detail::Deflater> {
 public:
  /// `level` is zlib's, from 0 (stored) to 9 (smallest). With an invalid one, every call fails. So
  /// it does for zlib if the stream has contents, as other readers would drop a second member.
  CompressedRecordWriter(std::ostream& out, Framing framing, Compression compression, int level = 6)
      : CompressingWriter(out, framing, compression, level) {
    if (level < Z_DEFAULT_COMPRESSION || level > Z_BEST_COMPRESSION) {
      refuse_all("the level of compression must be from 0 to 9");
    } else if (compression == Compression::zlib && detail::has_contents(out)) {
      refuse_all(
          "TensorFlow drops zlib data that is appended to a file: write a new file, or use gzip");
    }
  }
};

}
