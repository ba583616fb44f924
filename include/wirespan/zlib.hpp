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
class CompressedRecordReader {
 public:
  CompressedRecordReader(std::istream& in, Framing framing, std::size_t max_size = max_message_size)
      : in_(&in), scanner_(framing, max_size) {}

  /// True at the good end of the input, and after `next` has given an error.
  [[nodiscard]] bool done() { return failed_ || (rest_.empty() && !look_ahead() && status()); }
  /// The end of the last good record.
  [[nodiscard]] std::uint64_t offset() const { return scanner_.offset(); }

  /// The next record, which can be kept. At the end of the input the error is
  /// `truncated`.
  Result<Frame> next() {
    FrameView frame;
    while (!scanner_.scan(rest_, frame)) {
      if (!failed_ && !scanner_.corrupt() && refill()) continue;
      failed_ = true;
      return scanner_.corrupt() || status() ? scanner_.error() : status().error();
    }
    rest_.remove_prefix(scanner_.wanted());
    return Frame(keeper_.share(frame.payload, window_), frame.offset);
  }

 private:
  Result<void> status() const {
    return unreadable_ ? detail::read_failure(offset() + rest_.size()) : inflater_.status();
  }

  /// Inflates one byte outside the window, where the last record may still be in use.
  bool look_ahead() {
    rest_ = {ahead_.data(), inflate_into(ahead_)};
    return !rest_.empty();
  }

  /// Moves `rest_` to the start of the window, and adds to it. False at the end, or for a fault.
  WIRESPAN_NOINLINE bool refill() {
    const std::size_t kept = rest_.size();
    std::vector<char>& window = window_.reclaim();
    // Where `rest_` lies in this very window, that is large enough already and does not move.
    window.resize((std::max)({window.size(), kept, 2 * detail::zlib_step}));
    if (kept != 0 && rest_.data() != window.data()) std::memmove(window.data(), rest_.data(), kept);
    if (window.size() - kept < detail::zlib_step) {
      detail::grow_by(window, detail::zlib_step, scanner_.wanted() + 2 * detail::zlib_step);
    }
    rest_ = {window.data(), kept};
    rest_ = {window.data(), kept + inflate_into(std::span(window).subspan(kept))};
    return rest_.size() != kept;
  }

  std::size_t inflate_into(std::span<char> room) {
    return inflater_.read(room, [this] {
      compressed_.clear();
      const auto read = seeks_ ? detail::read_up_to : detail::read_arrived;
      unreadable_ = unreadable_ || !read(*in_, compressed_, detail::zlib_step / 2);
      return std::string_view(compressed_.data(), compressed_.size());
    });
  }

  std::istream* in_;
  /// Then it is a file, which keeps no reader waiting.
  bool seeks_ = detail::seek_to(*in_, std::ios::cur, std::ios::in) != -1;
  detail::FrameScanner scanner_;
  detail::Inflater inflater_;
  std::vector<char> compressed_;
  detail::ReusedBlock window_;
  detail::PayloadKeeper keeper_;
  std::vector<char> ahead_ = std::vector<char>(1);
  std::string_view rest_;
  bool unreadable_ = false;
  bool failed_ = false;
};

/// Writes records as one gzip or zlib member to a stream, which it borrows and which must outlive
/// it. It holds the memory of the largest record, and a constant.
///
/// Only a member that is finished reads as whole. After an `io_failure` none can be.
class CompressedRecordWriter {
 public:
  /// `level` is zlib's, from 0 (stored) to 9 (smallest). With an invalid one, every call fails. So
  /// it does for zlib if the stream has contents, as other readers would drop a second member.
  CompressedRecordWriter(std::ostream& out, Framing framing, Compression compression, int level = 6)
      : stream_(std::make_unique<detail::DeflatingStream>(out, compression, level)),
        records_(*stream_, framing) {
    if (level < Z_DEFAULT_COMPRESSION || level > Z_BEST_COMPRESSION) {
      obstacle_ = "the level of compression must be from 0 to 9";
    } else if (compression == Compression::zlib && detail::has_contents(out)) {
      obstacle_ =
          "TensorFlow drops zlib data that is appended to a file: write a new file, or use gzip";
    }
    if (obstacle_ != nullptr) stream_->setstate(std::ios::badbit);
  }

  /// Writes nothing of a message that cannot be encoded.
  template <detail::AnyForm M>
  Result<void> write(const M& message, const EncodeOptions& options = {}) {
    return write_record(message, options);
  }

  /// Any bytes as one record.
  Result<void> write(detail::BytesArgument payload) { return write_record(payload); }

  /// Makes the records so far readable, at the cost of some compression. Until `finish`, a reader
  /// gets `truncated` after them.
  Result<void> flush() { return records_.flush() ? Result<void>() : refusal(); }

  /// Ends the member and flushes the stream; no record can follow. If you have not called it, the
  /// destructor does, and cannot tell you that the disk is full. But it calls `abandon` instead if
  /// an exception destroys the writer, or if the last `write` has failed.
  Result<void> finish() {
    if (!stream_->finish()) return refusal();
    obstacle_ = "the compressed stream is finished";
    return {};
  }

  /// Gives up a file that is not finished: a reader gets the records so far, and then `truncated`.
  void abandon() {
    stream_->abandon();
    if (obstacle_ == nullptr) obstacle_ = "the compressed stream is abandoned";
  }

 private:
  Result<void> write_record(auto&... arguments) {
    if (obstacle_ != nullptr) return refusal();
    stream_->in_doubt = true;  // It stays so if the write throws.
    const Result<void> written = records_.write(arguments...);
    stream_->in_doubt = !written;
    return written;
  }

  [[nodiscard]] Result<void> refusal() const {
    return obstacle_ != nullptr ? Error(ErrorCode::io_failure, {.hint = obstacle_})
                                : detail::write_failure();
  }

  std::unique_ptr<detail::DeflatingStream> stream_;
  StreamRecordWriter records_;
  const char* obstacle_ = nullptr;  ///< Why no record can be written, or null.
};

}
