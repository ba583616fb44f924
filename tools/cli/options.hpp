// What the user has asked for.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>
#include <wirespan/internal/base/error.hpp>

namespace wirespan::cli {

enum class Command : std::uint8_t { print, convert, check, sizes, diff, types };
enum class Format : std::uint8_t { binary, text, json, json_lines };
/// `Framing`, or none.
enum class Layout : std::uint8_t { single, delimited, tfrecord };
/// `Compression`, or none.
enum class Packing : std::uint8_t { plain, gzip, zlib };

struct Options {
  Command command = Command::print;

  std::vector<std::string> schemas;
  std::vector<std::string> import_folders;
  std::string protoc = "protoc";
  std::string type;

  std::vector<std::string> files;  ///< "-" is standard input.
  Format from = Format::binary;
  Layout layout = Layout::single;
  bool layout_given = false;
  std::optional<Packing> packing;  ///< Unless given, each file's first bytes tell.
  std::size_t max_size = max_message_size;
  int max_depth = default_max_depth;
  bool partial = false;
  bool ignore_unknown = false;
  bool lenient = false;
  std::vector<std::string> hex_fields;
  std::vector<std::string> fields;

  std::string output = "-";
  Format to = Format::text;
  std::optional<Layout> to_layout;
  std::optional<Packing> to_packing;
  bool canonical = false;
  bool drop_unknown = false;
  bool expand_any = false;
  bool redact = false;
  bool keep_utf8 = false;
  bool short_lists = false;
  std::size_t max_string_size = 0;
  bool schema_names = false;
  bool defaults = false;
  bool enum_numbers = false;
  int indent = 2;

  std::size_t top = 30;
  bool by_key = false;

  std::vector<std::string> ignored;
  std::vector<std::string> unordered;
  double margin = 0;
  double fraction = 0;
  bool show_secrets = false;

  [[nodiscard]] bool reads_records() const {
    return layout != Layout::single || from == Format::json_lines;
  }
};

inline std::string name_of_input(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

/// Any other schema is a descriptor set.
inline bool is_proto_file(const std::string& path) { return path.ends_with(".proto"); }

/// The options, or the text that `--help` or `--version` asks for. Throws `Failure`.
std::variant<Options, std::string> parse_arguments(int count, const char* const* words);

}
