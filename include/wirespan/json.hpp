// Reading and writing ProtoJSON. It needs Abseil and simdjson: link `wirespan::json`.
// `ParseOptions`, `ParseError` and `HexFields` are in parsing.hpp. A lack of memory is no fault of
// the input: it throws `std::bad_alloc`.
#pragma once

#include "internal/formats/json/parser.hpp"
#include "internal/formats/json/printer.hpp"
#include "internal/reflect/field_error.hpp"
#include "parsing.hpp"
#include "schema.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// How to write JSON. Its lists are borrowed for the call.
struct JsonOptions {
  /// Spaces for each level. With 0 the output has no white space.
  std::uint8_t indent = 0;
  /// Write `step_id`, as the schema has it, and not `stepId`.
  bool schema_names = false;
  /// Also write the fields without presence that are zero or empty.
  bool print_defaults = false;
  /// Write `1`, and not `"DT_FLOAT"`.
  bool enums_as_numbers = false;
  /// How many levels may lie below the root, counted as `decode` does, up to `depth_ceiling`.
  int max_depth = default_max_depth;
  /// These are written. Any other extension is an error, and unknown fields are left out.
  Extensions extensions{};
  /// What an Any may hold.
  Types types{};
  /// The bytes fields that are in hex and not in base64, such as "trace_id,pkg.Span.span_id".
  HexFields hex_fields{};
  /// Leave out the extensions that are not listed, as if they were unknown fields.
  bool drop_unlisted_extensions = false;
};

/// Why a message has no form in JSON: `code()`, `path()` and `message()`. It owns what it says. The
/// code is `invalid_utf8`, `too_deep`, that of a fault in an Any or an extension, `no_such_field`
/// for an extension that is not listed or a name in the options, or `wrong_type` for a value or a
/// type that JSON cannot hold.
class PrintError : public detail::PathError {
 public:
  PrintError() = default;
  PrintError(std::string_view cause, std::string_view path, ErrorCode code = ErrorCode::wrong_type)
      : PathError(code, placed(cause, path), path) {}
};

/// Looks the names up once, for any number of calls on messages of `type` with these two lists. The
/// result borrows `names`. It fails with `no_such_field` for a name that fits no bytes field.
inline Result<HexFields, FieldError> resolve_hex_fields(const MessageDescriptor& type, String names,
                                                        Extensions extensions = {},
                                                        Types types = {}) {
  HexFields fields = names;
  const std::string fault = detail::hex_fault(fields, type, extensions, types);
  if (!fault.empty()) return FieldError(ErrorCode::no_such_field, fault);
  fields.resolved_for = &type;
  return fields;
}

/// The message in ProtoJSON, with maps in key order. It fails for what JSON cannot hold: invalid
/// UTF-8, a cycle, a well-known type out of its range, an Any or an extension that is not listed.
/// Takes time linear in the text, and uses the heap.
template <detail::AnyForm M>
Result<std::string, PrintError> to_json(const M& message, const JsonOptions& options = {}) {
  return detail::JsonPrinter<JsonOptions, PrintError>(options).print(
      detail::instance_of(detail::Form<M>(message)));
}

/// The message that ProtoJSON describes. It borrows from `arena`, never from the text. After an
/// error the arena keeps what was read. Takes linear time, and uses the heap for scratch.
template <Message M>
Result<M, ParseError> from_json(std::string_view text, Arena& arena,
                                const ParseOptions& options = {}) {
  return detail::parse<detail::JsonParser, M>(text, arena, options);
}

/// The same as a `MessageRef`, for the type of a descriptor. Needs dynamic.hpp.
template <std::same_as<MessageRef> Ref = MessageRef>
Result<Ref, ParseError> from_json(const MessageDescriptor& type, std::string_view text,
                                  Arena& arena, const ParseOptions& options = {}) {
  return detail::parse<detail::JsonParser, Ref>(type, text, arena, options);
}

/// The same as an `Owned<M>`, or as an `M` that owns its contents.
template <detail::Decodable M>
Result<detail::Kept<M>, ParseError> from_json(std::string_view text,
                                              const ParseOptions& options = {}) {
  return detail::parse<detail::JsonParser, M>(text, options);
}

}
