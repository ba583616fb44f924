// Printing messages in the text format. It needs only the standard library.
#pragma once

#include "internal/formats/text/printer.hpp"
#include "schema.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// How to print. The two lists are borrowed for the call: `wirespan::extensions<a, b>` and
/// `wirespan::types<A, B>` make them, and a `SchemaPool` stands for either.
struct TextOptions {
  /// Join the lines with spaces, as `ShortDebugString` does.
  bool one_line = false;
  /// Print unknown fields by number. No parser reads those back.
  bool unknown_fields = true;
  /// These are printed by name.
  Extensions extensions{};
  /// An Any that holds one of these is printed as `[url] { fields }`.
  Types types{};
  /// Print `[REDACTED]` for fields with `debug_redact`, and for what may hold one unseen: unknown
  /// fields, and the value of an Any whose type is not listed. No parser reads that back.
  bool redact = false;
  /// Leave the characters of a `string` field that are not ASCII as they are, if it is UTF-8.
  /// Control characters are still escaped.
  bool keep_utf8 = false;
  /// Print repeated numbers, bools and enums on one line, as `name: [1, 2, 3]`.
  bool short_lists = false;
  /// Cut strings and bytes after this many bytes, and mark the cut. With 0 they are whole.
  std::size_t max_string_size = 0;
  /// Print an unknown field that is printable text as a string, even if it could be a message.
  bool prefer_text = false;
};

/// The message as `protoc --decode` prints it. It cannot fail: a message that holds itself, or lies
/// below `depth_ceiling`, is printed as `...`. Takes time linear in the text, and uses the heap.
template <detail::AnyForm M>
[[nodiscard]] std::string to_text(const M& message, const TextOptions& options = {}) {
  return detail::print_text(detail::instance_of(detail::Form<M>(message)), options);
}

namespace detail {

template <class Once>
std::string print_text(Instance message, const TextOptions& options) {
  const Deferring<Once, TextOptions>& deferred = options;
  return TextPrinter(deferred).print(message);
}

template <class M>
struct PrintingNeedsTextHpp {
  static std::string one_line(const M& message) {
    return to_text(message, {.one_line = true, .redact = true});
  }
};

}
}
