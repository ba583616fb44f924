// zstd's two directions, with the contracts of those in zlib_streams.hpp.
#pragma once

#include <zstd.h>
#include <zstd_errors.h>

#include "../base/out_of_memory.hpp"
#include "compressed_records.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Decompresses frames, one after another. Its errors' offsets count decompressed bytes.
class ZstdDecompressor {
 public:
  ZstdDecompressor() {
    if (context_ == nullptr) out_of_memory();
  }

  template <std::invocable More>
  std::size_t read(std::span<char> room, More more) {
    while (status_) {
      // What zstd holds is taken out before it gets more, as a call that fails gives nothing.
      if (input_.empty() && !may_hold_output_) {
        input_ = more();
        if (input_.empty()) return end(), 0;
      }
      ZSTD_inBuffer in{input_.data(), may_hold_output_ ? 0 : (std::min)(input_.size(), wanted_), 0};
      ZSTD_outBuffer out{room.data(), room.size(), 0};
      const std::size_t outcome = ZSTD_decompressStream(context_.get(), &out, &in);
      if (ZSTD_isError(outcome) != 0) return fail(outcome), 0;
      input_.remove_prefix(in.pos);
      made_ += out.pos;
      in_frame_ = outcome != 0;
      has_frame_ = has_frame_ || !in_frame_;
      wanted_ = in_frame_ ? outcome : 1;
      may_hold_output_ = in_frame_ && out.pos == out.size;
      if (out.pos != 0) return out.pos;
    }
    return 0;
  }

  /// Why `read` has returned 0.
  Result<void> status() const { return status_; }

 private:
  void end() {
    if (in_frame_)
      status_ = Error(ErrorCode::truncated, {.offset = made_, .subject = "compressed data"});
  }

  /// zstd's messages are constants.
  WIRESPAN_COLD void fail(std::size_t outcome) {
    const auto because = [this](ErrorCode code, const char* subject, const char* hint) {
      status_ = Error(code, {.offset = made_, .subject = subject, .hint = hint});
    };
    switch (ZSTD_getErrorCode(outcome)) {
      case ZSTD_error_memory_allocation:
        because(ErrorCode::io_failure, nullptr, "out of memory");
        out_of_memory();
      case ZSTD_error_prefix_unknown:
        return because(
            ErrorCode::wrong_type, "of data",
            has_frame_ ? "other bytes follow the compressed data" : "the input is not zstd data");
      case ZSTD_error_frameParameter_windowTooLarge:
        return because(ErrorCode::too_large, "for zstd's window",
                       "it has over 128 MiB: decompress the input with zstd --long=31");
      default:
        return because(ErrorCode::checksum_mismatch, "in compressed data",
                       ZSTD_getErrorName(outcome));
    }
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string_view input_;
  std::size_t wanted_ = 1;  ///< The input that completes zstd's next step.
  std::uint64_t made_ = 0;
  bool in_frame_ = false;
  bool has_frame_ = false;
  bool may_hold_output_ = false;
  Result<void> status_;
};

/// Compresses into one frame.
class ZstdCompressor {
 public:
  explicit ZstdCompressor(int level) {
    if (context_ == nullptr) out_of_memory();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  bool write(std::string_view bytes, Flush how, std::predicate<Bytes> auto sink) {
    if (ended_) return bytes.empty();  // zstd would begin another frame.
    ended_ = how == Flush::end;
    const ZSTD_EndDirective directive = ended_              ? ZSTD_e_end
                                        : how == Flush::all ? ZSTD_e_flush
                                                            : ZSTD_e_continue;
    ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
    for (bool done = false; !done;) {
      ZSTD_outBuffer out{buffer_.data(), buffer_.size(), 0};
      const std::size_t held = ZSTD_compressStream2(context_.get(), &out, &in, directive);
      if (ZSTD_getErrorCode(held) == ZSTD_error_memory_allocation) out_of_memory();
      if (ZSTD_isError(held) != 0 || (out.pos != 0 && !sink(Bytes(buffer_.data(), out.pos))))
        return false;
      done = how == Flush::nothing ? in.pos == in.size : held == 0;
    }
    return true;
  }

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::vector<char> buffer_ = std::vector<char>(compression_step);
  bool ended_ = false;
};

}
