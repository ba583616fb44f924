// Makes text from outside safe to show on a terminal or in a log.
#pragma once

#include "bytes.hpp"
#include "utf8_sequence.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// The size of the character that `text` begins with, or 0 if that is a control character (C0, DEL
/// or C1) or not UTF-8. `text` must not be empty.
inline std::size_t printable_size(std::string_view text) {
  const Byte* const p = first_byte(text);
  if (p[0] < 0x80) return p[0] >= ' ' && p[0] != 0x7f ? 1 : 0;
  const std::size_t size = utf8_sequence_length(p, text.size());
  const bool is_c1 = size == 2 && p[0] == 0xc2 && p[1] < 0xa0;
  return is_c1 ? 0 : size;
}

/// Whether bytes read as text: UTF-8 whose only control characters are tabs and line ends. Those
/// may not come first, where they are the tags of field 1.
inline bool is_plain_text(std::string_view text) {
  for (bool is_first = true; !text.empty(); is_first = false) {
    const bool is_space = !is_first && (text[0] == '\t' || text[0] == '\n' || text[0] == '\r');
    const std::size_t size = is_space ? 1 : printable_size(text);
    if (size == 0) return false;
    text.remove_prefix(size);
  }
  return true;
}

/// `text` with C's escapes (`\n`, `\r`, `\t`, or three octal digits) for each byte of a control
/// character and each byte that is not UTF-8. All else stays, quotes and backslashes too, so a text
/// that has been through here once is not changed again.
WIRESPAN_COLD inline std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::size_t size = printable_size(text);
    if (size != 0) {
      safe.append(text.data(), size);
    } else if (text[0] == '\n' || text[0] == '\r' || text[0] == '\t') {
      safe += text[0] == '\n' ? "\\n" : text[0] == '\r' ? "\\r" : "\\t";
    } else {
      const std::array<char, 4> escape = octal_escape(static_cast<Byte>(text[0]));
      safe.append(escape.data(), escape.size());
    }
    text.remove_prefix(size != 0 ? size : 1);
  }
  return safe;
}

}
