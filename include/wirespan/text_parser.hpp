// Reading the text format. It needs Abseil: link `wirespan::text_parser`. `ParseOptions` and
// `ParseError` are in parsing.hpp.
#pragma once

#include "internal/formats/text/parser.hpp"
#include "parsing.hpp"
#include "text.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// The message that UTF-8 text describes. It borrows from `arena`, never from the text. After an
/// error the arena keeps what was read. Takes linear time, and uses the heap for scratch.
template <Message M>
Result<M, ParseError> from_text(std::string_view text, Arena& arena,
                                const ParseOptions& options = {}) {
  return detail::parse<detail::TextParser, M>(text, arena, options);
}

/// The same as a `MessageRef`, for the type of a descriptor. Needs dynamic.hpp.
template <std::same_as<MessageRef> Ref = MessageRef>
Result<Ref, ParseError> from_text(const MessageDescriptor& type, std::string_view text,
                                  Arena& arena, const ParseOptions& options = {}) {
  return detail::parse<detail::TextParser, Ref>(type, text, arena, options);
}

/// The same as an `Owned<M>`, or as an `M` that owns its contents.
template <detail::Decodable M>
Result<detail::Kept<M>, ParseError> from_text(std::string_view text,
                                              const ParseOptions& options = {}) {
  return detail::parse<detail::TextParser, M>(text, options);
}

}
