// The ways of framing records, read and written in memory.
#pragma once

#include "../../frame.hpp"
#include "crc32c.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

inline constexpr std::size_t tfrecord_length_size = 8;
inline constexpr std::size_t tfrecord_checksum_size = 4;
inline constexpr std::size_t tfrecord_header_size = tfrecord_length_size + tfrecord_checksum_size;

inline std::uint32_t masked_crc32c(const Byte* p, std::size_t size) {
  return std::rotr(crc32c(p, size), 15) + 0xa282ead8;
}

/// Whether `size` bytes are followed by their checksum.
inline bool checksum_holds(const Byte* p, std::size_t size) {
  return load_little<std::uint32_t>(p + size) == masked_crc32c(p, size);
}

/// The bytes of a length that has a fixed width and no checksum, or 0.
constexpr std::size_t length_width(Framing framing) {
  if (framing == Framing::delimited || framing == Framing::tfrecord) return 0;
  return framing == Framing::be16 || framing == Framing::le16 ? 2 : 4;
}

/// Which bits of such a length its byte number `index` holds.
constexpr std::size_t shift_in_length(Framing framing, std::size_t index) {
  const bool low_first = framing == Framing::le16 || framing == Framing::le32;
  return 8 * (low_first ? index : length_width(framing) - 1 - index);
}

constexpr std::size_t largest_payload(Framing framing) {
  return length_width(framing) == 2 ? 0xffff : max_message_size;
}

/// The byte that begins a frame of gRPC.
enum class GrpcFlag : Byte { plain = 0, compressed = 1, web_trailers = 0x80 };

constexpr std::size_t header_size(Framing framing, std::size_t payload_size) {
  if (framing == Framing::delimited) return varint_size(payload_size);
  if (framing == Framing::tfrecord) return tfrecord_header_size;
  return length_width(framing) + (framing == Framing::grpc ? sizeof(GrpcFlag) : 0);
}

constexpr std::size_t footer_size(Framing framing) {
  return framing == Framing::tfrecord ? tfrecord_checksum_size : 0;
}

constexpr std::size_t framed_size(Framing framing, std::size_t payload_size) {
  return header_size(framing, payload_size) + payload_size + footer_size(framing);
}

/// Refuses a payload whose length the framing cannot state.
inline Result<void> require_framable(Framing framing, std::size_t payload_size) {
  if (payload_size <= largest_payload(framing)) return {};
  if (length_width(framing) != 2) return Error(ErrorCode::too_large);
  return Error(ErrorCode::too_large,
               {.subject = "for a record", .hint = "a 16-bit length ends at 65,535 bytes"});
}

/// Writes a record of `framed_size` bytes to `out`, where the payload may lie already.
inline void write_frame(Byte* out, Framing framing, Bytes payload) {
  const std::size_t size = payload.size();
  Byte* const body = out + header_size(framing, size);
  if (size != 0) std::memmove(body, payload.data(), size);
  if (framing == Framing::delimited) {
    write_varint(out, size);
  } else if (framing == Framing::tfrecord) {
    store_little(out, std::uint64_t{size});
    store_little(out + tfrecord_length_size, masked_crc32c(out, tfrecord_length_size));
    store_little(body + size, masked_crc32c(body, size));
  } else {
    if (framing == Framing::grpc) *out++ = static_cast<Byte>(GrpcFlag::plain);
    for (std::size_t i = 0; i < length_width(framing); ++i)
      out[i] = static_cast<Byte>(size >> shift_in_length(framing, i));
  }
}

/// Finds the records of one stream, one after another, in bytes that its caller has collected.
class FrameScanner {
 public:
  FrameScanner(Framing framing, std::size_t max_size)
      : framing_(framing), max_size_((std::min)(max_size, max_message_size)) {}

  /// Looks at the bytes from `offset()` on. If they hold a whole, good record, it moves past it.
  bool scan(Bytes bytes, FrameView& frame) {
    const Range input = range_of(bytes);
    const Varint length = framing_ == Framing::delimited  ? varint_length(input)
                          : framing_ == Framing::tfrecord ? checked_length(input)
                                                          : fixed_length(input);
    if (length.next == nullptr) return false;
    if (length.value > max_size_) return stop(ErrorCode::too_large, "for a record");
    const auto size = static_cast<std::size_t>(length.value);
    const std::size_t header = distance(input.begin, length.next);
    wanted_ = header + size + footer_size(framing_);
    if (input.size() < wanted_) return stop(ErrorCode::truncated, "record");
    if (framing_ == Framing::tfrecord && !checksum_holds(length.next, size)) {
      return stop(ErrorCode::checksum_mismatch, "in a record");
    }
    frame = {Bytes(length.next, size), offset_ + header};
    offset_ += wanted_;
    code_ = ErrorCode::ok;
    return true;
  }

  /// Goes on so many bytes later, as if nothing had been wrong with them.
  void pass(std::size_t count) {
    offset_ += count;
    code_ = ErrorCode::ok;
    hint_ = nullptr;
  }

  /// Lets `scan` give a compressed frame of gRPC, for a caller who asks `is_compressed`.
  void accept_compressed() { accepts_compressed_ = true; }
  [[nodiscard]] bool is_compressed() const { return is_compressed_; }

  /// Where the next record starts.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  /// True once more bytes cannot help.
  [[nodiscard]] bool corrupt() const {
    return code_ != ErrorCode::ok && code_ != ErrorCode::truncated;
  }
  [[nodiscard]] ErrorCode code() const { return code_; }
  /// After `truncated`, a size that the record has at least.
  [[nodiscard]] std::size_t wanted() const { return wanted_; }
  /// Why `scan` returned false.
  [[nodiscard]] WIRESPAN_COLD Error error() const {
    return Error(code_, {.offset = offset_, .subject = subject_, .hint = hint_});
  }

 private:
  bool stop(ErrorCode code, const char* subject) {
    code_ = code;
    subject_ = subject;
    return false;
  }

  Varint want(std::size_t size) {
    wanted_ = size;
    stop(ErrorCode::truncated, "record");
    return {};
  }

  Varint varint_length(Range input) {
    Varint length = read_varint_bytewise(input.begin, input.end);
    // A tenth byte has bits that 64 cannot hold.
    if (length.next != nullptr && length.next - input.begin == max_varint_size &&
        length.next[-1] != 0) {
      length.value = ~std::uint64_t{0};
    }
    if (length.next != nullptr) return length;
    if (input.end - input.begin < max_varint_size) return want(input.size() + 1);
    stop(ErrorCode::invalid_length, "of a record");
    return {};
  }

  Varint fixed_length(Range input) {
    const std::size_t header = header_size(framing_, 0);
    if (input.size() < header) return want(header);
    if (framing_ == Framing::grpc && !is_good_flag(GrpcFlag{*input.begin})) return {};
    Varint length{input.begin + header, 0};
    const Byte* const digits = length.next - length_width(framing_);
    for (std::size_t i = 0; i < length_width(framing_); ++i)
      length.value |= std::uint64_t{digits[i]} << shift_in_length(framing_, i);
    return length;
  }

  bool is_good_flag(GrpcFlag flag) {
    is_compressed_ = flag == GrpcFlag::compressed;
    if (flag == GrpcFlag::plain || (is_compressed_ && accepts_compressed_)) return true;
    hint_ = is_compressed_ ? "this gRPC frame is compressed"
            : flag == GrpcFlag::web_trailers
                ? "this frame holds gRPC-Web's trailers, not a message"
                : "a gRPC frame begins with 0, or with 1 if compressed";
    return stop(ErrorCode::wrong_type, "of frame");
  }

  Varint checked_length(Range input) {
    if (input.size() < tfrecord_header_size) return want(tfrecord_header_size);
    const Byte* const body = input.begin + tfrecord_header_size;
    if (checksum_holds(input.begin, tfrecord_length_size)) {
      return {body, load_little<std::uint64_t>(input.begin)};
    }
    if (offset_ == 0) hint_ = guess_from_header(as_text(input.begin, body));
    stop(ErrorCode::checksum_mismatch, "in the length of a record");
    return {};
  }

  /// TensorFlow writes record files plain, as gzip and as zlib, all under the same names.
  static const char* guess_from_header(std::string_view header) {
    const Byte* const p = first_byte(header);
    // The method is deflate, with any window and no dictionary. A length would have zeros on top.
    const bool is_zlib = (p[0] & 0x8f) == 8 && (p[1] & 0x20) == 0 && (p[0] << 8 | p[1]) % 31 == 0;
    if (is_zlib && load_little<std::uint32_t>(p + 4) != 0) {
      return "the input looks like zlib data: decompress it first";
    }
    const char* const guess = guess_format(header, 0);
    return guess != nullptr ? guess : "the input may not be a TFRecord file";
  }

  Framing framing_;
  ErrorCode code_ = ErrorCode::ok;
  bool accepts_compressed_ = false;
  bool is_compressed_ = false;
  std::size_t max_size_;
  std::size_t wanted_ = 0;
  std::uint64_t offset_ = 0;
  const char* subject_ = nullptr;
  const char* hint_ = nullptr;
};

}
