#include "packing.hpp"

#include <absl/strings/ascii.h>

#include <filesystem>
#include <wirespan/records.hpp>

#include "failure.hpp"

namespace wirespan::cli {
namespace {

constexpr std::string_view gzip_magic = "\x1f\x8b\x08";
constexpr std::string_view zstd_magic = "\x28\xb5\x2f\xfd";
/// pzstd puts a skippable frame of four bytes before each of its own.
constexpr std::string_view pzstd_magic("\x50\x2a\x4d\x18\x04\0\0\0", 8);

/// The first byte of RFC 1950: deflate, with a window of any size.
bool may_begin_zlib(char first) { return (first & 0x8f) == Z_DEFLATED; }

bool has_zlib_header(std::string_view bytes) {
  constexpr int needs_dictionary = 0x20;
  return bytes.size() >= 2 && may_begin_zlib(bytes[0]) && (bytes[1] & needs_dictionary) == 0 &&
         (bytes[0] * 256 + static_cast<detail::Byte>(bytes[1])) % 31 == 0;
}

/// A delimited record of 31 bytes that opens group 129 begins as gzip does.
std::optional<bool> is_gzip_and_no_record(std::string_view head, bool ended) {
  constexpr std::size_t record_size = 0x1f;
  constexpr detail::Byte lowest_tag = 8;
  const std::size_t flags = gzip_magic.size();
  if (head.size() > flags && static_cast<detail::Byte>(head[flags]) < lowest_tag) return true;
  if (head.size() <= record_size) return ended ? std::optional(true) : std::nullopt;
  return !RawReader(Bytes(head.data() + 1, record_size)).next();
}

/// The name of a field can begin as zlib data does, as hCount does. Text goes on in UTF-8 without
/// control characters.
std::optional<bool> is_zlib_and_no_text(std::string_view head, bool ended) {
  constexpr std::size_t enough = 256;
  const std::string_view start = head.substr(0, enough);
  const auto is_control = [](unsigned char c) { return c < ' ' && !absl::ascii_isspace(c); };
  if (std::ranges::any_of(start, is_control)) return true;
  if (start.size() == enough) return false;
  return ended ? std::optional(!detail::is_utf8(detail::first_byte(start), start.size()))
               : std::nullopt;
}

/// How far some first bytes can be decompressed.
struct Trial {
  bool gives_bytes = false;
  bool has_fault = false;  ///< That they are cut short counts only at the input's end.
};

Trial try_unpacking(Packing packing, std::string_view head, bool ended) {
  Unpacker unpacker(packing);
  Trial trial;
  constexpr int most_steps = 8;
  for (int step = 0; step < most_steps; ++step) {
    if (unpacker.next([&head] { return std::exchange(head, {}); }).empty()) break;
    trial.gives_bytes = true;
  }
  const ErrorCode fault = unpacker.status().error().code();
  trial.has_fault = fault != ErrorCode::ok && (ended || fault != ErrorCode::truncated);
  return trial;
}

/// As a length of fixed width, gzip's first bytes declare a record of 8,075 bytes or more. So a
/// shorter input is gzip, and so is one whose start inflates.
std::optional<bool> is_gzip_and_no_length(std::string_view head, bool ended) {
  constexpr std::size_t enough = 4096;
  constexpr std::string_view end_of_flush("\0\0\xff\xff", 4);
  if (head.size() < enough && ended) return true;
  if (head.size() < enough && !head.ends_with(end_of_flush)) return std::nullopt;
  const Trial trial = try_unpacking(Packing::gzip, head.substr(0, enough), false);
  return trial.gives_bytes && !trial.has_fault;
}

/// A TFRecord file whose first header is damaged can begin as zlib data does, but does not inflate.
std::optional<bool> is_zlib_and_no_damage(std::string_view head, bool ended) {
  const Trial trial = try_unpacking(Packing::zlib, head, ended);
  if (!trial.gives_bytes && !trial.has_fault && !ended) return std::nullopt;
  return trial.gives_bytes || !trial.has_fault;
}

/// A message can begin as zstd data does, and so can a delimited record of 40 bytes. They are taken
/// for that if they are good wire format, and do not decompress.
std::optional<bool> is_zstd_and_no_message(std::string_view head, bool ended, Layout layout) {
  constexpr std::size_t enough = 4096;
  const bool is_delimited = layout == Layout::delimited;
  const std::size_t record_size = static_cast<detail::Byte>(head[0]);
  if (head.size() < (is_delimited ? 1 + record_size : enough) && !ended) return std::nullopt;
  if (!try_unpacking(Packing::zstd, head, ended).has_fault) return true;
  const bool is_whole = is_delimited || ended;
  for (RawReader fields(is_delimited ? head.substr(1, record_size) : head); !fields.done();) {
    const ErrorCode fault = fields.next().error().code();
    if (fault != ErrorCode::ok && (is_whole || fault != ErrorCode::truncated)) return true;
  }
  return false;
}

std::optional<Packing> if_so(std::optional<bool> is_packed, Packing packing) {
  if (!is_packed.has_value()) return std::nullopt;
  return *is_packed ? packing : Packing::plain;
}

struct Suffix {
  std::string_view name;
  std::optional<Packing> packing{};  ///< Nothing for one that the command cannot write.
};

constexpr Suffix suffixes[] = {{".gz", Packing::gzip},
                               {".gzip", Packing::gzip},
                               {".zz", Packing::zlib},
                               {".zlib", Packing::zlib},
                               {".zst", Packing::zstd},
                               {".zstd", Packing::zstd},
                               {".7z"},
                               {".br"},
                               {".bz2"},
                               {".lz"},
                               {".lz4"},
                               {".lzma"},
                               {".lzo"},
                               {".snappy"},
                               {".sz"},
                               {".tgz"},
                               {".xz"},
                               {".zip"},
                               {".Z"}};

}

Unpacker::Unpacker(Packing packing) {
  if (packing == Packing::zstd) {
    zstd_.emplace();
  } else {
    inflater_.emplace();
  }
}

std::string_view Unpacker::next(const std::function<std::string_view()>& more) {
  return {room_->data(), inflater_ ? inflater_->read(*room_, std::ref(more))
                                   : zstd_->read(*room_, std::ref(more))};
}

std::optional<Packing> packing_of_input(std::string_view head, bool ended, const Options& options) {
  const bool binary = options.from == Format::binary;
  const Layout layout = options.layout;
  // A TFRecord file may begin with anything, but its checksum tells.
  const bool tfrecord = binary && layout == Layout::tfrecord;
  if (tfrecord && head.size() < detail::tfrecord_header_size && !ended) return std::nullopt;
  if (tfrecord && head.size() >= detail::tfrecord_header_size &&
      detail::checksum_holds(detail::first_byte(head), detail::tfrecord_length_size)) {
    return Packing::plain;
  }

  if (head.starts_with(gzip_magic)) {
    if (binary && layout == Layout::delimited)
      return if_so(is_gzip_and_no_record(head, ended), Packing::gzip);
    if (binary && layout > Layout::grpc)
      return if_so(is_gzip_and_no_length(head, ended), Packing::gzip);
    return Packing::gzip;
  }
  if (head.starts_with(zstd_magic) || head.starts_with(pzstd_magic)) {
    if (!binary || layout > Layout::delimited) return Packing::zstd;
    return if_so(is_zstd_and_no_message(head, ended, layout), Packing::zstd);
  }
  for (const std::string_view magic : {gzip_magic, zstd_magic, pzstd_magic}) {
    if (magic.starts_with(head) && !ended) return std::nullopt;
  }

  // Messages and the other framings often begin as zlib data does.
  if (binary && !tfrecord) return Packing::plain;
  if (head.size() == 1 && may_begin_zlib(head[0]) && !ended) return std::nullopt;
  if (!has_zlib_header(head)) return Packing::plain;
  if (options.skip_corrupt) return if_so(is_zlib_and_no_damage(head, ended), Packing::zlib);
  return if_so(options.from == Format::text ? is_zlib_and_no_text(head, ended) : true,
               Packing::zlib);
}

bool inflates_as_zlib(std::string_view head) {
  if (!has_zlib_header(head)) return false;
  const Trial trial = try_unpacking(Packing::zlib, head, false);
  return trial.gives_bytes && !trial.has_fault;
}

std::string unpack_frame(std::string_view payload, std::size_t max_size) {
  const bool is_zstd = payload.starts_with(zstd_magic);
  if (!is_zstd && !payload.starts_with(gzip_magic) && !has_zlib_header(payload))
    throw BadInput("the gRPC frame is compressed, but not with gzip, deflate or zstd");
  Unpacker unpacker(is_zstd ? Packing::zstd : Packing::gzip);
  const auto more = [&payload] { return std::exchange(payload, {}); };
  std::string message;
  for (std::string_view part = unpacker.next(more); !part.empty(); part = unpacker.next(more)) {
    if (part.size() > max_size - message.size()) {
      throw BadInput("a compressed gRPC frame holds more than the limit of " +
                     std::to_string(max_size) + " bytes");
    }
    message += part;
  }
  if (const auto status = unpacker.status(); !status)
    throw BadInput("in a compressed gRPC frame: " + status.error().message());
  return message;
}

Packing packing_of_output(const Options& options) {
  const std::string end = std::filesystem::path(options.output).extension();
  const std::string in_lower_case = absl::AsciiStrToLower(end);
  for (const auto& [name, packing] : suffixes) {
    if (name != end && name != in_lower_case) continue;
    if (!packing) {
      throw Failure("the name " + options.output + " promises a compression that wirespan does " +
                    "not write: name it *.gz or *.zst, or pipe the output through that compressor");
    }
    if (options.to_packing.value_or(*packing) != packing) {
      throw Failure("the name " + options.output + " promises another compression than " +
                    "--to-compression gives");
    }
    return *packing;
  }
  return options.to_packing.value_or(Packing::plain);
}

}
