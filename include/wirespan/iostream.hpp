// Records and single messages over std::istream and std::ostream. Open files in binary mode.
#pragma once

#include <istream>
#include <ostream>

#include "internal/io/streams.hpp"
#include "pieces.hpp"
#include "records.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// Reads records from a stream, which it borrows, and never reads past the one it returns. It
/// reuses the memory of the records that no one holds. Offsets count from where the stream stood at
/// first.
///
/// After `truncated` it keeps the part that it has, so that once the file has grown `done` is
/// false again and `next` carries on. Any other error is final.
class StreamRecordReader {
 public:
  StreamRecordReader(std::istream& in, Framing framing, std::size_t max_size = max_message_size)
      : in_(&in), scanner_(framing, max_size) {}

  /// True if `next` has nothing new to tell. Waits for a byte where the stream does.
  [[nodiscard]] bool done() { return failed_ || detail::at_end(*in_); }
  /// The end of the last good record.
  [[nodiscard]] std::uint64_t offset() const { return scanner_.offset(); }

  /// The next record, which can be kept. At the end of the input the error is
  /// `truncated`.
  Result<Frame> next() {
    if (std::exchange(delivered_, false)) block_.reclaim().clear();
    std::vector<char>& record = block_.bytes();
    FrameView frame;
    while (!scanner_.scan(record, frame)) {
      failed_ = scanner_.corrupt();
      if (failed_) return scanner_.error();
      failed_ = !detail::read_up_to(*in_, record, scanner_.wanted());
      if (failed_) return detail::read_failure(offset() + record.size());
      if (record.size() < scanner_.wanted()) return scanner_.error();
    }
    delivered_ = true;
    return {std::in_place,
            [&] { return Frame(keeper_.share(frame.payload, block_), frame.offset); }};
  }

 private:
  std::istream* in_;
  detail::FrameScanner scanner_;
  detail::ReusedBlock block_;
  detail::PayloadKeeper keeper_;
  bool delivered_ = false;
  bool failed_ = false;
};

/// Writes records to a stream, which it borrows. Files have no header, so one opened with
/// `std::ios::app` is carried on. It holds the memory of the largest record.
class StreamRecordWriter {
 public:
  StreamRecordWriter(std::ostream& out, Framing framing) : out_(&out), framing_(framing) {}

  /// Writes nothing of a message that cannot be encoded.
  template <detail::AnyForm M>
  Result<void> write(const M& message, const EncodeOptions& options = {}) {
    return write_frame([&] { return encode_record(message, framing_, record_, options); });
  }

  /// Any bytes as one record.
  Result<void> write(detail::BytesArgument payload) {
    return write_frame([&] { return encode_record(payload, framing_, record_); });
  }

  /// A stream may find that it cannot write only now, so end with this.
  Result<void> flush() {
    if (out_->flush().fail() || detail::is_closed_file(*out_)) return detail::write_failure();
    return {};
  }

 private:
  template <std::invocable Encode>
  Result<void> write_frame(Encode encode_into_record) {
    Result<std::span<std::byte>> record = encode_into_record();
    if (!record && record.error().code() == ErrorCode::buffer_too_small) {
      record_.resize(record.error().size_needed());
      record = encode_into_record();
    }
    if (!record) return record.error();
    if (!detail::write_all(*out_, *record)) return detail::write_failure();
    return {};
  }

  std::ostream* out_;
  Framing framing_;
  std::vector<char> record_;
};

/// Reads the rest of a stream as one unframed message: an `Owned<M>` that pins its bytes, or an `M`
/// that owns its contents. More than `max_size` of them is `too_large`.
template <detail::Decodable M>
Result<detail::Kept<M>> read_message(std::istream& in, const DecodeOptions& options = {},
                                     std::size_t max_size = max_message_size) {
  const auto bytes = std::make_shared<std::vector<char>>();
  const std::size_t limit = (std::min)(max_size, max_message_size);
  if (!detail::read_up_to(in, *bytes, limit)) return detail::read_failure(bytes->size());
  if (bytes->size() == limit && !detail::at_end(in)) {
    return in.good() ? Error(ErrorCode::too_large, {.offset = limit}) : detail::read_failure(limit);
  }
  return detail::decode_pinned<M>(Pin{bytes, *bytes}, options);
}

/// The same for exactly the next `size` bytes, after which the stream stands. Fewer is `truncated`.
template <detail::Decodable M>
Result<detail::Kept<M>> read_sized_message(std::istream& in, std::size_t size,
                                           const DecodeOptions& options = {}) {
  if (size > max_message_size) return Error(ErrorCode::too_large);
  const auto bytes = std::make_shared<std::vector<char>>();
  if (!detail::read_up_to(in, *bytes, size)) return detail::read_failure(bytes->size());
  if (bytes->size() < size) {
    return Error(ErrorCode::truncated, {.offset = bytes->size(), .subject = "input"});
  }
  return detail::decode_pinned<M>(Pin{bytes, *bytes}, options);
}

/// Writes one unframed message as `encode_to_sink` does, flushes the stream, and returns the size.
template <detail::AnyForm M>
Result<std::size_t> write_message(std::ostream& out, const M& message,
                                  const EncodeOptions& options = {}) {
  std::byte buffer[4096];
  const auto sink = [&out](Bytes piece) { return detail::write_all(out, piece); };
  const Result<std::size_t> size = encode_to_sink(message, buffer, sink, options);
  if (out.flush().fail() || detail::is_closed_file(out)) return detail::write_failure();
  return size;
}

}
