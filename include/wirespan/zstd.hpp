// Records in zstd streams. It needs libzstd: link `wirespan::zstd`. Open files in binary mode. A
// lack of memory throws `std::bad_alloc`.
#pragma once

#include "internal/adapters/zstd_streams.hpp"
#include "iostream.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// Reads records from a zstd stream, which it borrows and reads ahead in. In all else it is as
/// `CompressedRecordReader` of zlib.hpp: `done()`, `next()` and `offset()`. Beside the largest
/// record it holds the window that the writer chose, and it refuses one of over 128 MiB.
class ZstdRecordReader : public detail::DecompressingReader<detail::ZstdDecompressor> {
 public:
  ZstdRecordReader(std::istream& in, Framing framing, std::size_t max_size = max_message_size)
      : DecompressingReader(in, framing, max_size) {}
};

/// Writes records as one zstd frame with a checksum to a stream, which it borrows and which must
/// outlive it. It can be appended to a zstd file. In all else it is as `CompressedRecordWriter` of
/// zlib.hpp: `write`, `flush()`, `finish()` and `abandon()`.
class ZstdRecordWriter : public detail::CompressingWriter<detail::ZstdCompressor> {
 public:
  /// `level` is zstd's, up to 22 (smallest). With an invalid one, every call fails.
  ZstdRecordWriter(std::ostream& out, Framing framing, int level = ZSTD_CLEVEL_DEFAULT)
      : CompressingWriter(out, framing, level) {
    if (level < ZSTD_minCLevel() || level > ZSTD_maxCLevel())
      refuse_all("zstd has no such level of compression");
  }
};

}
