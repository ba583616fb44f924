// A value as a report shows it: on one line, short, safe for a terminal and without secrets.
#pragma once

#include "../../../text.hpp"
#include "rules.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A longer string is shown as a window of this many bytes.
inline constexpr std::size_t longest_shown_string = 100;
/// The text of a message is cut after this many bytes.
inline constexpr std::size_t longest_shown_message = 1000;

/// A string or bytes. If this or the `other` value is long, it is a window around the first byte in
/// which they differ, and says where that is.
inline std::string excerpt_of_text(std::string_view text, const std::string_view* other,
                                   bool is_string) {
  const auto quoted = [is_string](std::string_view part) {
    if (is_string && is_utf8(first_byte(part), part.size())) return quoted_text(part);
    TextBuffer out;
    write_quoted<TextEscapes>(out, part);
    return out.take();
  };
  const std::string_view rival = other != nullptr ? *other : std::string_view();
  if ((std::max)(text.size(), rival.size()) <= longest_shown_string) return quoted(text);
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(text, rival).in1 - text.begin());
  const auto start_of_character = [&](std::size_t at) {
    for (int i = 0; i < 3 && is_string && at != 0 && at < text.size() && is_continuation(text[at]);
         ++i) {
      --at;
    }
    return at;
  };
  constexpr std::size_t before = 16;
  constexpr std::size_t after = 32;
  const std::size_t first = start_of_character(same - (std::min)(same, before));
  const std::size_t end = start_of_character((std::min)(text.size(), same + after));
  return joined(first != 0 ? "..." : "", quoted(text.substr(first, end - first)),
                end != text.size() ? "..." : "", " (", std::to_string(text.size()), " bytes",
                other != nullptr ? ", differing from byte " + std::to_string(same) : "", ")");
}

/// Keeps the start of a text that comes in parts.
class TextStart final : public TextBuffer::Drain {
 public:
  void take(std::string_view part) override {
    text_ += part.substr(0, longest_shown_message + 1 - text_.size());
  }

  [[nodiscard]] std::string in_braces() const {
    if (text_.empty()) return "{ }";
    if (text_.size() <= longest_shown_message) return joined("{ ", printable(text_), " }");
    std::size_t size = longest_shown_message;
    while (is_continuation(text_[size]) && size != 0) --size;
    return joined("{ ", printable(text_.substr(0, size)), " ... }");
  }

 private:
  std::string text_;
};

/// `Settings` are `DiffOptions` or `DiffRules`. The whole text is never in memory.
template <class Settings>
std::string excerpt_of_message(Instance message, const Settings& settings) {
  TextStart start;
  TextPrinter({.one_line = true,
               .unknown_fields = settings.unknown_fields,
               .extensions = settings.extensions,
               .types = settings.types,
               .redact = !settings.show_secrets,
               .keep_utf8 = true,
               .short_lists = true,
               .max_string_size = longest_shown_string})
      .print(message, start);
  return start.in_braces();
}

/// One value of a field that is no secret. `other` is the one that it differs from, or null.
inline std::string excerpt_of(const FieldDescriptor& field, const Datum& value, const Datum* other,
                              const DiffRules& rules) {
  if (is_scalar(field.type)) return TextPrinter(TextOptions{}).print(field, value);
  if (field.type != FieldType::message) {
    return excerpt_of_text(value.text, other != nullptr ? &other->text : nullptr,
                           field.type == FieldType::string);
  }
  Scratch scratch;
  return excerpt_of_message(instance_in(scratch, *field.message(), value.message), rules);
}

/// The same for an unknown field.
inline std::string excerpt_of(const RawField& field, const RawField* other,
                              const DiffRules& rules) {
  if (!rules.show_secrets) return std::string(redaction);
  if (field.wire_type == WireType::length_delimited) {
    const bool alike = other != nullptr && other->wire_type == field.wire_type;
    const std::string_view rival = alike ? other->payload : Bytes();
    return excerpt_of_text(field.payload, alike ? &rival : nullptr, false);
  }
  TextLines lines(true);
  if (field.wire_type != WireType::group) {
    write_raw_value(lines.out, field);
    return lines.out.take();
  }
  TextStart start;
  lines.out.drain = &start;
  Range rest = range_of(field.payload);
  for (Record member{}; read_record(rest.begin, rest.end, member); rest.begin = member.end)
    lines.unknown_field(to_raw_field(member), 0);
  start.take(lines.take());
  return start.in_braces();
}

}
