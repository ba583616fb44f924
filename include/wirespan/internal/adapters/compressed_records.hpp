// Records in a compressed stream, whichever library compresses it. A *member* is one complete piece
// of compressed data, which zstd calls a frame; several may follow one another.
//
// A decompressor has `read(room, more)` and `status()`, and a compressor `write(bytes, flush,
// sink)`: see zlib_streams.hpp.
#pragma once

#include <exception>
#include <memory>
#include <streambuf>

#include "../../iostream.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// How many plain bytes are made at a time.
inline constexpr std::size_t compression_step = 1 << 17;

/// How much of what a compressor holds back it must put out now.
enum class Flush : std::uint8_t { nothing, all, end };

template <class Decompressor>
class DecompressingReader {
 public:
  DecompressingReader(std::istream& in, Framing framing, std::size_t max_size = max_message_size)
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
    return unreadable_ ? read_failure(offset() + rest_.size()) : decompressor_.status();
  }

  /// Decompresses one byte outside the window, where the last record may still be in use.
  bool look_ahead() {
    rest_ = {ahead_.data(), decompress_into(ahead_)};
    return !rest_.empty();
  }

  /// Moves `rest_` to the start of the window, and adds to it. False at the end, or for a fault.
  WIRESPAN_NOINLINE bool refill() {
    const std::size_t kept = rest_.size();
    std::vector<char>& window = window_.reclaim();
    // Where `rest_` lies in this very window, that is large enough already and does not move.
    window.resize((std::max)({window.size(), kept, 2 * compression_step}));
    if (kept != 0 && rest_.data() != window.data()) std::memmove(window.data(), rest_.data(), kept);
    if (window.size() - kept < compression_step) {
      grow_by(window, compression_step, scanner_.wanted() + 2 * compression_step);
    }
    rest_ = {window.data(), kept};
    rest_ = {window.data(), kept + decompress_into(std::span(window).subspan(kept))};
    return rest_.size() != kept;
  }

  std::size_t decompress_into(std::span<char> room) {
    return decompressor_.read(room, [this] {
      compressed_.clear();
      const auto read = seeks_ ? read_up_to : read_arrived;
      unreadable_ = unreadable_ || !read(*in_, compressed_, compression_step / 2);
      return std::string_view(compressed_.data(), compressed_.size());
    });
  }

  std::istream* in_;
  /// Then it is a file, which keeps no reader waiting.
  bool seeks_ = seek_to(*in_, std::ios::cur, std::ios::in) != -1;
  FrameScanner scanner_;
  Decompressor decompressor_;
  std::vector<char> compressed_;
  ReusedBlock window_;
  PayloadKeeper keeper_;
  std::vector<char> ahead_ = std::vector<char>(1);
  std::string_view rest_;
  bool unreadable_ = false;
  bool failed_ = false;
};

/// A stream that compresses into another. Like any stream, it turns what its target throws into a
/// bad state. Its destructor ends the member, unless an exception is why it runs.
template <class Compressor>
class CompressingStream : private std::streambuf, public std::ostream {
 public:
  template <class... Settings>
  explicit CompressingStream(std::ostream& target, Settings... settings)
      : std::ostream(this), target_(&target), compressor_(settings...) {}
  ~CompressingStream() override {
    if (finished_) return;
    if (in_doubt || std::uncaught_exceptions() > exceptions_) {
      abandon();
    } else {
      finish();
    }
  }

  /// Ends the member. False if anything has failed, and then the member has no end.
  bool finish() {
    finished_ = true;
    return good() && flush().good();
  }

  /// Delivers what has been written, but leaves the member without its end for good.
  void abandon() {
    if (finished_) return;
    if (good()) flush();
    setstate(std::ios::badbit);
  }

  /// Says that something may be missing, so that the destructor must not end the member.
  bool in_doubt = false;

 private:
  /// A compressor holds bytes back, so a write to the target would tell too late that it is gone.
  bool pass_on(std::string_view bytes, Flush how) {
    if (target_->fail() || is_closed_file(*target_)) return false;
    return compressor_.write(bytes, how, [this](Bytes part) { return write_all(*target_, part); });
  }

  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    return !finished_ && pass_on({bytes, static_cast<std::size_t>(size)}, Flush::nothing) ? size
                                                                                          : 0;
  }

  int sync() override {
    const bool written = pass_on({}, finished_ ? Flush::end : Flush::all);
    return written && !target_->flush().fail() ? 0 : -1;
  }

  std::ostream* target_;
  Compressor compressor_;
  bool finished_ = false;
  int exceptions_ = std::uncaught_exceptions();
};

template <class Compressor>
class CompressingWriter {
 public:
  /// Writes nothing of a message that cannot be encoded.
  template <AnyForm M>
  Result<void> write(const M& message, const EncodeOptions& options = {}) {
    return write_record(message, options);
  }

  /// Any bytes as one record.
  Result<void> write(BytesArgument payload) { return write_record(payload); }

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

 protected:
  template <class... Settings>
  CompressingWriter(std::ostream& out, Framing framing, Settings... settings)
      : stream_(std::make_unique<CompressingStream<Compressor>>(out, settings...)),
        records_(*stream_, framing) {}

  /// Makes every call fail, with this constant as its reason.
  void refuse_all(const char* reason) {
    obstacle_ = reason;
    stream_->setstate(std::ios::badbit);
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
                                : write_failure();
  }

  std::unique_ptr<CompressingStream<Compressor>> stream_;
  StreamRecordWriter records_;
  const char* obstacle_ = nullptr;  ///< Why no record can be written, or null.
};

}
