// The input of the parsers of the text format and of JSON, and how their errors quote it.
#pragma once

#include <absl/strings/escaping.h>

#include "../../parsing.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

inline bool is_utf8_text(std::string_view text) { return is_utf8(first_byte(text), text.size()); }

/// Quotes the input for the cause of an error, and can take that back.
class Excerpts {
 public:
  /// A part of the input, made short and safe to show.
  WIRESPAN_COLD const std::string& of(std::string_view text) {
    std::size_t size = (std::min)(text.size(), std::size_t{100});
    while (size != 0 && size != text.size() && is_continuation(text[size])) --size;
    const std::string escaped = is_utf8_text(text.substr(0, size))
                                    ? absl::Utf8SafeCEscape({text.data(), size})
                                    : absl::CEscape({text.data(), size});
    return last_.assign("\"").append(escaped).append(size == text.size() ? "\"" : "...\"");
  }

  /// For an error that turns out to lie in a field with `debug_redact`.
  WIRESPAN_COLD void redact(std::string& cause) {
    const std::size_t at = last_.empty() ? std::string::npos : cause.rfind(last_);
    if (at != std::string::npos) cause.replace(at, last_.size(), redaction);
    last_.clear();
  }

 private:
  std::string last_;
};

/// The input of a parser, and the first thing found wrong with it. All that fails returns false.
class Source {
 public:
  /// Leaves out a byte order mark.
  explicit Source(std::string_view input)
      : text(input.substr(input.starts_with("\xef\xbb\xbf") ? 3 : 0)) {}

  /// Refuses what need not be read to be refused.
  bool validate_whole() {
    if (text.size() > max_message_size) return fail(0, ErrorCode::too_large);
    const bool wide = text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
                      text.substr(0, 2).find('\0') != std::string_view::npos;
    return !wide || fail(0, {"expected UTF-8 but found UTF-16, UTF-32 or binary data"},
                         ErrorCode::invalid_utf8);
  }

  WIRESPAN_COLD bool fail(std::size_t offset, const Error& cause) {
    return fail(offset, {cause.message()}, cause.code());
  }
  WIRESPAN_COLD bool fail(std::size_t offset, ErrorCode cause) {
    return fail(offset, Error(cause));
  }
  WIRESPAN_COLD bool fail(std::size_t offset, std::initializer_list<std::string_view> cause,
                          ErrorCode code = ErrorCode::wrong_type) {
    code_ = code;
    offset_ = (std::min)(offset, text.size());
    for (const std::string_view part : cause) cause_ += part;
    return false;
  }

  /// Says what was expected, and shows the word or the mark that stands there instead.
  WIRESPAN_COLD bool expected(std::size_t offset, std::string_view what) {
    if (offset >= text.size())
      return fail(offset, {"expected ", what, " but the text ends"}, ErrorCode::truncated);
    const std::string_view rest = text.substr(offset);
    if (rest[0] == '"') return fail(offset, {"expected ", what, " but found a string"});
    const std::size_t word = rest.find_first_of(" \t\r\n,:;{}[]<>\"#");
    const std::string& found = excerpt(rest.substr(0, word != 0 ? word : 1));
    return fail(offset, {"expected ", what, " but found ", found});
  }

  const std::string& excerpt(std::string_view part) { return excerpts_.of(part); }

  /// Goes back from a rewritten text to the original. `before(offset)` is an offset in that.
  void restore(std::string_view original, std::invocable<std::size_t> auto before) {
    text = original;
    offset_ = (std::min)(before(offset_), text.size());
  }

  /// Takes the input out of the cause. Always false.
  bool redact() { return excerpts_.redact(cause_), false; }

  /// Adds a step at the outer end of the error's path.
  WIRESPAN_COLD bool failed_in(const FieldDescriptor& field,
                               std::uint32_t index = PathStep::no_index) {
    if (field.has(Rule::debug_redact)) redact();
    path_.prepend(step_into(field, index));
    return false;
  }

  [[nodiscard]] ParseError error() const {
    std::size_t line = 1;
    std::size_t column = 1;
    for (std::size_t i = 0; i < offset_; ++i) {
      if (text[i] == '\n' || (text[i] == '\r' && !text.substr(i + 1).starts_with('\n'))) {
        ++line;
        column = 1;
      } else if (!is_continuation(text[i])) {
        ++column;
      }
    }
    return {cause_, line, column, path_of(path_), code_};
  }

  std::string_view text;

 private:
  std::size_t offset_ = 0;
  ErrorCode code_ = ErrorCode::ok;
  std::string cause_;
  Excerpts excerpts_;
  ErrorDetails path_;
};

}
