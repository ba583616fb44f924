// Reading and writing ProtoJSON. It needs Abseil and simdjson: link `wirespan::json`.
#pragma once

#include "internal/formats/json/parser.hpp"
#include "internal/formats/json/printer.hpp"
#include "schema.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// The message in ProtoJSON, with maps in key order. It fails for what JSON cannot hold: invalid
/// UTF-8, a cycle, a well-known type out of its range, an Any whose type is not listed. Takes time
/// linear in the text, and uses the heap.
template <Message M>
Result<std::string, PrintError> to_json(const M& message, const JsonOptions& options = {}) {
  return detail::JsonPrinter(options).print(detail::instance_of(message));
}

/// The message that ProtoJSON describes. It borrows from `arena`, never from the text. After an
/// error the arena keeps what was read. Takes linear time, and uses the heap for scratch.
template <Message M>
Result<M, ParseError> from_json(std::string_view text, Arena& arena,
                                const ParseOptions& options = {}) {
  return detail::parse<detail::JsonParser, M>(text, arena, options);
}

/// The same, in an arena of its own.
template <Message M>
Result<Owned<M>, ParseError> from_json(std::string_view text, const ParseOptions& options = {}) {
  return detail::parse<detail::JsonParser, M>(text, options);
}

}
