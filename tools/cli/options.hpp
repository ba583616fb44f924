// What the user has asked for.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>
#include <wirespan/frame.hpp>

namespace wirespan::cli {

enum class Command : std::uint8_t { print, convert, check, sizes, diff, types };
enum class Format : std::uint8_t { binary, text, json, json_lines, csv };
/// None, and then each `Framing` in its order.
enum class Layout : std::uint8_t { single, delimited, tfrecord, grpc, be16, be32, le16, le32 };
enum class Packing : std::uint8_t { plain, gzip, zlib, zstd };
enum class Armor : std::uint8_t { none, hex, base64 };

/// What stands before each message.
struct Prefix {
  enum Kind : std::uint8_t { count, kubernetes, confluent };
  Kind kind = count;
  std::size_t bytes = 0;  ///< Only for `count`.

  [[nodiscard]] bool empty() const { return kind == count && bytes == 0; }
};

template <class T>
using Choice = std::pair<std::string_view, T>;

inline constexpr Choice<Layout> layouts[] = {
    {"none", Layout::single},       {"delimited", Layout::delimited},
    {"tfrecord", Layout::tfrecord}, {"grpc", Layout::grpc},
    {"be32", Layout::be32},         {"le32", Layout::le32},
    {"be16", Layout::be16},         {"le16", Layout::le16}};
inline constexpr Choice<Armor> armors[] = {{"hex", Armor::hex}, {"base64", Armor::base64}};
inline constexpr Choice<Prefix> envelopes[] = {{"k8s", {Prefix::kubernetes}},
                                               {"confluent", {Prefix::confluent}}};

/// Requires a layout of records.
constexpr Framing framing_of(Layout layout) {
  return static_cast<Framing>(static_cast<int>(layout) - 1);
}
static_assert(framing_of(Layout::le32) == Framing::le32);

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
  Armor armor = Armor::none;
  Prefix prefix;
  bool skip_corrupt = false;
  std::uint64_t skip = 0;
  std::optional<std::uint64_t> limit;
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
  std::string rows;  ///< The path of the list whose elements are the rows of a CSV file.
  bool canonical = false;
  bool drop_unknown = false;
  bool expand_any = false;
  bool redact = false;
  bool keep_utf8 = false;
  bool prefer_text = false;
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

  /// JSON may turn out to hold many messages too.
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
