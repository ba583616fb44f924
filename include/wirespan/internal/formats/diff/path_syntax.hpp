// The spelling of a path's steps, written and read: `node[2].attr["T"].(pkg.extension).900`.
#pragma once

#include <optional>

#include "../../base/path_error.hpp"
#include "../../base/printable.hpp"
#include "../text/lines.hpp"
#include "../whole_number.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A longer key is cut to this size in a path, where it ends in "~", as a cut name does in an
/// error.
inline constexpr std::size_t longest_key = 256;

/// Text between double quotes, with C's escapes for all that a terminal should not get.
inline std::string quoted_text(std::string_view text) {
  TextBuffer out;
  write_quoted<Utf8Escapes>(out, text);
  return printable(out.take());
}

inline std::string spell_name(const FieldDescriptor& field, bool is_extension) {
  return is_extension ? joined("(", field.name, ")") : std::string(field.name);
}

inline std::string spell_index(std::size_t index) {
  return joined("[", std::to_string(index), "]");
}

inline std::string spell_key(FieldType type, const Datum& key) {
  if (!is_scalar(type)) {
    const char* const end = key.text.size() > longest_key ? "~]" : "]";
    return joined("[", quoted_text(key.text.substr(0, longest_key)), end);
  }
  TextBuffer out;
  write_integer(out, type, key.bits);
  return joined("[", out.take(), "]");
}

/// Whether a name ends where `rest` begins.
inline bool is_end_of_name(std::string_view rest) {
  return rest.empty() || rest[0] == '.' || rest[0] == '[' || rest[0] == ')';
}

/// How much of `text` spells `name`, whole or cut by "~"; or 0.
inline std::size_t spelled_size(std::string_view text, std::string_view name) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(text, name).in1 - text.begin());
  const std::size_t size = same == name.size()                               ? same
                           : same != 0 && text.substr(same).starts_with('~') ? same + 1
                                                                             : 0;
  return is_end_of_name(text.substr(size)) ? size : 0;
}

/// What stands between brackets.
struct Subscript {
  std::string text;
  std::size_t size = 0;  ///< In the path, with the brackets.
  bool quoted = false;
  bool cut = false;
};

/// Takes what follows a backslash. False if that is none of C's escapes which a path may have.
inline bool take_escape(std::string_view& rest, std::string& text) {
  constexpr std::string_view marks = "nrt\"'\\";
  if (rest.empty()) return false;
  if (const std::size_t known = marks.find(rest[0]); known != std::string_view::npos) {
    text += "\n\r\t\"'\\"[known];
    rest.remove_prefix(1);
    return true;
  }
  const bool hex = rest[0] == 'x';
  const std::string_view digits = hex ? rest.substr(1, 2) : rest.substr(0, 3);
  Byte byte = 0;
  const auto read =
      std::from_chars(digits.data(), digits.data() + digits.size(), byte, hex ? 16 : 8);
  text += static_cast<char>(byte);
  rest.remove_prefix(static_cast<std::size_t>(read.ptr - rest.data()));
  return read.ec == std::errc();
}

/// Reads the subscript whose "[" starts `path`. Without quotes it is taken as it stands.
inline std::optional<Subscript> read_subscript(std::string_view path) {
  std::string_view rest = path.substr(1);
  Subscript found;
  found.quoted = rest.starts_with('"') || rest.starts_with('\'');
  const char closer = found.quoted ? rest[0] : ']';
  if (found.quoted) rest.remove_prefix(1);
  while (!rest.empty() && rest[0] != closer) {
    const char next = rest[0];
    rest.remove_prefix(1);
    if (next != '\\' || !found.quoted) {
      found.text += next;
    } else if (!take_escape(rest, found.text)) {
      return std::nullopt;
    }
  }
  if (found.quoted && !rest.empty()) {
    found.cut = rest.substr(1).starts_with('~');
    rest.remove_prefix(found.cut ? 2 : 1);
  }
  if (!rest.starts_with(']') || (found.cut && found.text.size() != longest_key))
    return std::nullopt;
  found.size = path.size() - rest.size() + 1;
  return found;
}

/// The key that a subscript spells for a map with keys of this type. It borrows the subscript.
inline std::optional<Datum> read_key(FieldType type, const Subscript& subscript) {
  const std::string_view text = subscript.text;
  if (!is_scalar(type)) return Datum{.text = text};
  if (subscript.quoted) return std::nullopt;
  if (type == FieldType::boolean) {
    if (text != "true" && text != "false") return std::nullopt;
    return Datum{text == "true" ? 1U : 0U};
  }
  const bool negative = text.starts_with('-');
  std::uint64_t magnitude = 0;
  Datum key;
  if (!read_whole_number(text.substr(negative ? 1 : 0), magnitude) ||
      !fit_integer(type, negative, magnitude, key.bits)) {
    return std::nullopt;
  }
  return key;
}

}
