// The layout of the text format, and the fields that are printed without a schema.
#pragma once

#include "../../base/printable.hpp"
#include "../buffer.hpp"
#include "../names.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// C's escapes, with every byte outside printable ASCII in octal, unless it `KeepsUtf8`. Then
/// the text must be UTF-8, and past ASCII only the control characters are escaped.
template <bool KeepsUtf8>
struct CEscapes {
  static constexpr std::size_t longest = 4;
  /// The first byte of U+0080 to U+00BF, of which those below U+00A0 are control characters.
  static constexpr Byte c1_lead = 0xc2;

  static constexpr std::uint64_t suspects(std::uint64_t word) {
    return (KeepsUtf8 ? any_equal(word, c1_lead) : word) | any_below(word, ' ') |
           any_equal(word, 0x7f) | any_equal(word, '"') | any_equal(word, '\'') |
           any_equal(word, '\\');
  }

  struct alignas(8) Spelling {
    std::array<char, longest> text;
    std::uint8_t size;
  };

  static constexpr std::array<Spelling, 256> spellings = [] {
    std::array<Spelling, 256> table{};
    for (std::size_t c = 0; c < table.size(); ++c) {
      const bool plain = c >= 0x80 ? KeepsUtf8 : c >= ' ' && c != 0x7f;
      table[c] = plain ? Spelling{{static_cast<char>(c)}, 1}
                       : Spelling{octal_escape(static_cast<Byte>(c)), 4};
    }
    for (const char* pair : {"\nn", "\rr", "\tt", "\"\"", "''", "\\\\"})
      table[static_cast<Byte>(pair[0])] = {{'\\', pair[1]}, 2};
    return table;
  }();

  /// Every byte goes through the table, as a branch on mixed text would be mispredicted.
  static constexpr bool needed(Byte /*c*/) { return true; }

  static char* write(char* to, const Byte*& from, const Byte* /*end*/) {
    if constexpr (KeepsUtf8) {
      if (from[0] == c1_lead && from[1] < 0xa0) {
        for (const Byte part : {from[0], from[1]})
          to = std::copy_n(octal_escape(part).data(), longest, to);
        from += 2;
        return to;
      }
    }
    const Spelling& spelling = spellings[*from++];
    std::memcpy(to, spelling.text.data(), longest);
    return to + spelling.size;
  }
};

using TextEscapes = CEscapes<false>;
using Utf8Escapes = CEscapes<true>;

/// For anything but a group.
inline void write_raw_value(TextBuffer& out, const RawField& field) {
  if (field.wire_type == WireType::length_delimited)
    return write_quoted<TextEscapes>(out, field.payload);
  if (field.wire_type == WireType::varint) return out.write_number(field.value);
  out.write("0x");
  for (int shift = field.wire_type == WireType::fixed32 ? 28 : 60; shift >= 0; shift -= 4) {
    out.write("0123456789abcdef"[field.value >> shift & 15]);
  }
}

/// Lines that are indented by the blocks around them, or joined by spaces.
class TextLines {
 public:
  /// The flags are those of `TextOptions`.
  explicit TextLines(bool one_line, bool prefers_text = false, bool keeps_utf8 = false)
      : one_line_(one_line), prefers_text_(prefers_text), keeps_utf8_(keeps_utf8) {}

  /// Starts a line with `name` and `mark`.
  WIRESPAN_INLINE void begin(std::string_view name, std::string_view mark = {}) {
    const std::size_t spaces = one_line_ ? 0 : 2 * level_;
    char* const first = out.room(spaces + name.size() + mark.size() + 16);
    out.advance_to(write_short(write_short(fill_spaces(first, spaces), name), mark));
  }
  WIRESPAN_INLINE void end() { out.write(one_line_ ? ' ' : '\n'); }

  WIRESPAN_INLINE void open(std::string_view name) {
    begin(name, " {");
    end();
    ++level_;
  }

  WIRESPAN_INLINE void close() {
    --level_;
    begin("}");
    end();
  }

  void redacted(std::string_view name) {
    begin(name, ": ");
    out.write(redaction);
    end();
  }

  /// Prints a field by its number. Bytes that happen to be a message are shown as one, while
  /// fewer than `guesses` levels of unknown fields lie around them.
  void unknown_field(const RawField& field, int guesses = 10) {
    const Range payload = range_of(field.payload);
    const bool is_text = prefers_text_ && field.wire_type == WireType::length_delimited &&
                         is_plain_text(field.payload);
    if (field.wire_type == WireType::group ||
        (!is_text && payload.size() != 0 && guesses > 0 && is_message(payload, guesses))) {
      open(std::to_string(field.number));
      unknown_fields(payload, guesses - 1);
      return close();
    }
    begin(std::to_string(field.number), ": ");
    is_text&& keeps_utf8_ ? write_quoted<Utf8Escapes>(out, field.payload)
                          : write_raw_value(out, field);
    end();
  }

  [[nodiscard]] std::size_t level() const { return level_; }

  std::string take() {
    std::string text = out.take();
    if (one_line_ && !text.empty()) text.pop_back();
    return text;
  }

  TextBuffer out;

 private:
  /// Takes a field, or one tag of a group. Where libprotobuf guesses, it cuts tags and lengths to
  /// 32 bits instead of refusing them.
  static bool take_field(Range& rest, RawField& field) {
    std::uint64_t tag = 0;
    if (!take_varint(rest, tag)) return false;
    field = {number_of(static_cast<std::uint32_t>(tag)), static_cast<WireType>(tag & 7)};
    if (field.number == 0 || field.wire_type > WireType::fixed32) return false;
    if (field.wire_type == WireType::varint) return take_varint(rest, field.value);
    if (field.wire_type == WireType::group || field.wire_type == WireType::end_group) return true;
    const bool delimited = field.wire_type == WireType::length_delimited;
    std::uint64_t length = field.wire_type == WireType::fixed32 ? 4 : 8;
    if (delimited && !take_varint(rest, length)) return false;
    const auto size = static_cast<std::uint32_t>(length);
    if (size > rest.size()) return false;
    if (delimited) {
      field.payload = as_text(rest.begin, rest.begin + size);
    } else {
      field.value = read_number(field.wire_type, rest);
    }
    rest.begin += size;
    return true;
  }

  /// Reads up to the end of the group with this number, or with 0 to the end of the bytes.
  static bool skip_fields(Range& rest, std::uint32_t group, int depth) {
    for (RawField field; rest.size() != 0;) {
      if (!take_field(rest, field)) return false;
      if (field.wire_type == WireType::end_group) return field.number == group;
      if (field.wire_type != WireType::group) continue;
      if (depth == 0 || !skip_fields(rest, field.number, depth - 1)) return false;
    }
    return group == 0;
  }

  static bool is_message(Range bytes, int depth) { return skip_fields(bytes, 0, depth); }

  /// Groups are followed by counting, so that their depth costs neither stack nor a second scan.
  void unknown_fields(Range rest, int guesses) {
    int groups = 0;
    for (RawField field; take_field(rest, field);) {
      if (field.wire_type == WireType::group) {
        if (++groups > depth_ceiling) break;
        open(std::to_string(field.number));
      } else if (field.wire_type == WireType::end_group) {
        if (groups-- == 0) break;
        close();
      } else {
        unknown_field(field, guesses - groups);
      }
    }
    for (groups = (std::min)(groups, depth_ceiling); groups > 0; --groups) close();
  }

  bool one_line_;
  bool prefers_text_;
  bool keeps_utf8_;
  std::size_t level_ = 0;
};

}
