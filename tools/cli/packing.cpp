#include "packing.hpp"

#include <absl/strings/ascii.h>

#include <filesystem>
#include <wirespan/records.hpp>
#include <wirespan/zlib.hpp>

#include "failure.hpp"

namespace wirespan::cli {
namespace {

constexpr std::string_view gzip_magic = "\x1f\x8b\x08";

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

struct Suffix {
  std::string_view name;
  std::optional<Packing> packing{};  ///< Nothing for one that the command cannot write.
};

constexpr Suffix suffixes[] = {{".gz", Packing::gzip},
                               {".gzip", Packing::gzip},
                               {".zz", Packing::zlib},
                               {".zlib", Packing::zlib},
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
                               {".zst"},
                               {".zstd"},
                               {".Z"}};

}

std::optional<bool> looks_compressed(std::string_view head, bool ended, const Options& options) {
  const bool binary = options.from == Format::binary;
  // A TFRecord file may begin with anything, but its checksum tells.
  const bool tfrecord = binary && options.layout == Layout::tfrecord;
  if (tfrecord && head.size() < detail::tfrecord_header_size && !ended) return std::nullopt;
  if (tfrecord && head.size() >= detail::tfrecord_header_size &&
      detail::checksum_holds(detail::first_byte(head), detail::tfrecord_length_size)) {
    return false;
  }

  if (head.starts_with(gzip_magic)) {
    if (binary && options.layout == Layout::delimited) return is_gzip_and_no_record(head, ended);
    return true;
  }
  if (gzip_magic.starts_with(head) && !ended) return std::nullopt;

  // Messages and delimited files often begin as zlib data does.
  if (binary && !tfrecord) return false;
  if (head.size() == 1 && may_begin_zlib(head[0]) && !ended) return std::nullopt;
  if (!has_zlib_header(head)) return false;
  return options.from == Format::text ? is_zlib_and_no_text(head, ended) : true;
}

bool inflates_as_zlib(std::string_view head) {
  if (!has_zlib_header(head)) return false;
  detail::Inflater inflater;
  std::vector<char> room(detail::zlib_step);
  const std::size_t size = inflater.read(room, [&head] { return std::exchange(head, {}); });
  return size != 0 && inflater.status();
}

Packing packing_of_output(const Options& options) {
  const std::string end = std::filesystem::path(options.output).extension();
  const std::string in_lower_case = absl::AsciiStrToLower(end);
  for (const auto& [name, packing] : suffixes) {
    if (name != end && name != in_lower_case) continue;
    if (!packing) {
      throw Failure("the name " + options.output + " promises a compression that wirespan does " +
                    "not write: name it *.gz, or pipe the output through that compressor");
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
