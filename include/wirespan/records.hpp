// Length-delimited messages and TFRecord files: in memory, and arriving in chunks.
//
// A reader gives each record as a `Frame`, as `read` takes it: the `payload`, its `offset` in the
// stream, and `decode<M>()`, whose errors have offsets in the whole stream.
//
// For every reader, `truncated` means that a record needs more bytes, and any other error that the
// stream is corrupt from the error's offset on. The records before it are still delivered. A
// declared length above `max_size` is `too_large` before any memory is taken for it.
#pragma once

#include "internal/io/framing.hpp"
#include "internal/io/growing_bytes.hpp"
#include "wirespan.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// How a stream marks where each record ends.
enum class Framing : std::uint8_t {
  /// A varint length before each record, as libprotobuf's delimited calls and Java write.
  delimited,
  /// TensorFlow's record and event files: a 64-bit length, then a masked CRC32C after it and after
  /// the record.
  tfrecord,
};

/// A cursor over records that lie in memory. It and its frames borrow the input, which may have
/// any size. Allocates nothing.
class RecordReader {
 public:
  RecordReader(Bytes input, Framing framing, std::size_t max_size = max_message_size)
      : rest_(input), scanner_(framing, max_size) {}

  /// True at the end of the input, and after an error.
  [[nodiscard]] bool done() const { return rest_.empty() || failed_; }
  /// The end of the last good record.
  [[nodiscard]] std::uint64_t offset() const { return scanner_.offset(); }

  /// The next record. At the end of the input the error is `truncated`.
  Result<Frame> next() {
    Frame frame;
    failed_ = !scanner_.scan(rest_, frame);
    if (failed_) return scanner_.error();
    rest_.remove_prefix(scanner_.wanted());
    return frame;
  }

 private:
  std::string_view rest_;
  detail::FrameScanner scanner_;
  bool failed_ = false;
};

namespace detail {

template <class F>
concept FrameHandler = std::invocable<F&, const Frame&> &&
                       (std::is_void_v<std::invoke_result_t<F&, const Frame&>> ||
                        std::same_as<std::invoke_result_t<F&, const Frame&>, Result<void>>);

}

/// Takes a stream in chunks of any sizes. It copies only the records that span chunks, so it holds
/// no more memory than the largest of those.
class RecordFeeder {
 public:
  explicit RecordFeeder(Framing framing, std::size_t max_size = max_message_size)
      : scanner_(framing, max_size) {}

  /// Calls `handle(const Frame&)` for each record that the chunk completes; the frame lasts for
  /// that call. The handler returns nothing or a `Result<void>`. Its error, or corruption, ends
  /// the stream, and every later call returns that. A record that needs more bytes is no error.
  template <class Chunk, detail::FrameHandler Handler>
    requires std::convertible_to<Chunk&, Bytes>
  Result<void> feed(Chunk&& chunk, Handler&& handle) {
    if (in_handler_) return interrupted();
    std::string_view rest = Bytes(chunk);
    while (status_ && !rest.empty()) {
      Frame frame;
      if (!take(rest, frame)) {
        if (scanner_.corrupt()) status_ = scanner_.error();
        continue;
      }
      in_handler_ = true;
      if constexpr (std::is_void_v<std::invoke_result_t<Handler&, const Frame&>>) {
        handle(std::as_const(frame));
      } else {
        status_ = handle(std::as_const(frame));
      }
      in_handler_ = false;
      pending_.clear();
    }
    return status_;
  }

  /// The verdict if the stream ends here: `truncated` inside a record. Feeding may go on.
  Result<void> finish() const {
    if (in_handler_) return interrupted();
    if (status_ && !pending_.empty()) return scanner_.error();
    return status_;
  }

  /// The end of the last good record.
  [[nodiscard]] std::uint64_t offset() const { return scanner_.offset(); }

 private:
  /// A handler that throws loses the rest of its chunk, so the stream cannot go on.
  [[nodiscard]] Error interrupted() const {
    return Error(ErrorCode::io_failure,
                 {.offset = offset(), .hint = "a record's handler did not return"});
  }

  /// Consumes some of `rest`, and says whether that has completed a record.
  bool take(std::string_view& rest, Frame& frame) {
    if (pending_.empty()) {
      if (scanner_.scan(rest, frame)) return rest.remove_prefix(scanner_.wanted()), true;
      if (scanner_.corrupt()) return false;
    }
    const std::size_t count = (std::min)(rest.size(), scanner_.wanted() - pending_.size());
    rest.remove_prefix(
        rest.copy(detail::grow_by(pending_, count, scanner_.wanted()).data(), count));
    return pending_.size() == scanner_.wanted() && scanner_.scan(pending_, frame);
  }

  detail::FrameScanner scanner_;
  std::vector<char> pending_;
  Result<void> status_;
  bool in_handler_ = false;
};

/// Frames any bytes as one record at the start of `buffer`, and returns the bytes written. A short
/// buffer gives an error with the size needed.
template <class Payload, detail::ByteBuffer Buffer>
  requires std::convertible_to<Payload&, Bytes>
Result<std::span<std::byte>> encode_record(Payload&& payload, Framing framing, Buffer&& buffer) {
  const Bytes bytes = payload;
  if (bytes.size() > max_message_size) return Error(ErrorCode::too_large);
  const std::span<detail::Byte> out = detail::writable(buffer);
  const std::size_t size = detail::framed_size(framing, bytes.size());
  if (size > out.size()) return Error(ErrorCode::buffer_too_small, {.size_needed = size});
  detail::write_frame(out.data(), framing, bytes);
  return std::as_writable_bytes(out.first(size));
}

/// The same for a message, under the rules of `encode`.
template <detail::AnyForm M, detail::ByteBuffer Buffer>
Result<std::span<std::byte>> encode_record(const M& message, Framing framing, Buffer&& buffer,
                                           const EncodeOptions& options = {}) {
  const auto payload = encode(message, buffer, options);
  if (payload) return encode_record(*payload, framing, buffer);
  if (payload.error().code() != ErrorCode::buffer_too_small) return payload;
  return Error(ErrorCode::buffer_too_small,
               {.size_needed = detail::framed_size(framing, payload.error().size_needed())});
}

}
