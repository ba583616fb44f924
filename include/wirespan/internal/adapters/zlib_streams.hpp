// zlib's two directions, over bytes that come and go in parts.
#pragma once

#include <zlib.h>

#include "../base/out_of_memory.hpp"
#include "compressed_records.hpp"

namespace wirespan::inline WIRESPAN_ABI {

enum class Compression : std::uint8_t;

namespace detail {

/// A `z_stream` cannot move, as zlib keeps its address.
template <int (*End)(z_stream*)>
struct ZlibStream : z_stream {
  ZlibStream() : z_stream{} {}
  ZlibStream(const ZlibStream&) = delete;
  ZlibStream& operator=(const ZlibStream&) = delete;
  ~ZlibStream() { End(this); }

  /// Calls `run` on these two, drops from each what it has used, and returns its code.
  int step(int (*run)(z_stream*, int), int flush, std::string_view& in, std::span<char>& out) {
    const auto given = static_cast<uInt>((std::min)(in.size(), max_message_size));
    const auto room = static_cast<uInt>((std::min)(out.size(), max_message_size));
    next_in = const_cast<Bytef*>(first_byte(in));
    avail_in = given;
    next_out = reinterpret_cast<Bytef*>(out.data());
    avail_out = room;
    const int code = run(this, flush);
    in.remove_prefix(given - avail_in);
    out = out.subspan(room - avail_out);
    return code;
  }
};

/// Inflates gzip and zlib members, one after another. Its errors' offsets count inflated bytes.
class Inflater {
 public:
  Inflater() {
    constexpr int either_wrapper = 32;
    if (const int code = inflateInit2(zlib_.get(), MAX_WBITS + either_wrapper); code != Z_OK) {
      fail(code);
    }
  }

  /// Fills the start of `room`, and returns how much. `more()` gives the next compressed bytes,
  /// which must last until its next call, and none at the end. 0 is the end, or a fault.
  template <std::invocable More>
  std::size_t read(std::span<char> room, More more) {
    std::span<char> rest = room;
    while (status_ && rest.size() == room.size()) {
      if (input_.empty() && !may_hold_output_) {
        input_ = more();
        if (input_.empty()) return end(), 0;
      }
      if (!in_member_ && !begin_member()) continue;
      const int code = zlib_->step(inflate, Z_NO_FLUSH, input_, rest);
      inflated_ += room.size() - rest.size();
      in_member_ = code != Z_STREAM_END;
      may_hold_output_ = in_member_ && rest.empty();
      if (in_member_ && code != Z_OK && code != Z_BUF_ERROR) fail(code);
    }
    return room.size() - rest.size();
  }

  /// Why `read` has returned 0.
  Result<void> status() const { return status_; }

 private:
  /// As gzip does, it skips the zeros with which tapes and archives pad a member.
  bool begin_member() {
    if (members_ != 0) {
      input_.remove_prefix((std::min)(input_.find_first_not_of('\0'), input_.size()));
      if (input_.empty()) return false;
      inflateReset(zlib_.get());
    }
    ++members_;
    return true;
  }

  void end() {
    if (!in_member_) return;
    status_ = Error(ErrorCode::truncated, {.offset = inflated_, .subject = "compressed data"});
  }

  /// zlib's messages are constants.
  WIRESPAN_COLD void fail(int code) {
    if (code == Z_MEM_ERROR) {
      status_ = Error(ErrorCode::io_failure, {.offset = inflated_, .hint = "out of memory"});
      out_of_memory();
    }
    ErrorDetails details{.offset = inflated_,
                         .hint = zlib_->msg != nullptr ? zlib_->msg : zError(code)};
    if (code != Z_DATA_ERROR) {
      status_ = Error(ErrorCode::io_failure, details);
    } else if (zlib_->total_in > 2) {
      details.subject = "in compressed data";
      status_ = Error(ErrorCode::checksum_mismatch, details);
    } else {
      details.subject = "of data";
      details.hint = members_ == 1 ? "the input is neither gzip nor zlib data"
                                   : "other bytes follow the compressed data";
      status_ = Error(ErrorCode::wrong_type, details);
    }
  }

  std::unique_ptr<ZlibStream<inflateEnd>> zlib_ = std::make_unique<ZlibStream<inflateEnd>>();
  std::string_view input_;
  std::uint64_t inflated_ = 0;
  std::uint64_t members_ = 0;
  bool in_member_ = false;
  bool may_hold_output_ = false;
  Result<void> status_;
};

/// Deflates into one member.
class Deflater {
 public:
  Deflater(Compression compression, int level) {
    constexpr int gzip_wrapper = 16;
    constexpr int default_memory_level = 8;
    const bool is_gzip = compression == Compression{};  // The first that zlib.hpp names.
    const int bits = MAX_WBITS + (is_gzip ? gzip_wrapper : 0);
    const int code =
        deflateInit2(&zlib_, level, Z_DEFLATED, bits, default_memory_level, Z_DEFAULT_STRATEGY);
    if (code == Z_MEM_ERROR) out_of_memory();
  }

  /// False if `sink` returns false, if zlib could not start, or for more bytes after the end.
  bool write(std::string_view bytes, Flush how, std::predicate<Bytes> auto sink) {
    const int flush = how == Flush::end ? Z_FINISH : how == Flush::all ? Z_SYNC_FLUSH : Z_NO_FLUSH;
    for (std::span<char> rest; rest.empty() || !bytes.empty();) {
      rest = buffer_;
      const int code = zlib_.step(deflate, flush, bytes, rest);
      if (code == Z_STREAM_ERROR || (code == Z_BUF_ERROR && !bytes.empty())) return false;
      const Bytes deflated(buffer_.data(), buffer_.size() - rest.size());
      if (!deflated.empty() && !sink(deflated)) return false;
    }
    return true;
  }

 private:
  ZlibStream<deflateEnd> zlib_;
  std::vector<char> buffer_ = std::vector<char>(compression_step);
};

}
}
