// The options and the error that `from_text` and `from_json` share. Their headers include this one.
#pragma once

#include "internal/base/path_error.hpp"
#include "internal/formats/names.hpp"

namespace wirespan::inline WIRESPAN_ABI {

class MessageRef;

/// The bytes fields that JSON has in hex and not in base64, as names with commas between them:
/// "trace_id,pkg.Span.span_id". It borrows that text. Each call looks through the schema for a name
/// that fits no field, unless the list comes from `resolve_hex_fields`.
struct HexFields : String {
  using String::String;
  constexpr HexFields(String names) : String(names) {}

  /// The type that is known to hold all these fields, or null.
  const MessageDescriptor* resolved_for = nullptr;
};

/// How to read the text format or JSON. Its lists are borrowed for the call.
struct ParseOptions {
  /// Skip fields, extensions and enum names that the schema does not have.
  bool ignore_unknown_fields = false;
  /// Let a field come twice, as on the wire: the last value wins and sub-messages merge.
  bool merge = false;
  /// Accept a message that lacks required fields.
  bool partial = false;
  /// How many levels may lie below the root, counted as `decode` does, up to `depth_ceiling`.
  int max_depth = default_max_depth;
  /// These are read by name, and stored among the unknown fields: see `get_extension`.
  Extensions extensions{};
  /// What an Any may hold.
  Types types{};
  /// JSON: the bytes fields that are in hex and not in base64.
  HexFields hex_fields{};
  /// JSON: also accept what libprotobuf's parser does by default, against the specification.
  bool lenient = false;
};

/// Why a text is not a message, and where. It owns what it says, so it may outlive the input.
///
/// - `code()` is `truncated`, `no_such_field`, `missing_required`, `invalid_utf8`, a limit's code,
///   or `wrong_type` for anything else that may not stand where it does.
/// - `path()` is such as "node[2].attr[0].value.i", as `Error::path` has it.
/// - `message()` is such as `expected an integer but found "x" at line 3, column 7, in producer`,
///   with the control characters of the input escaped.
class ParseError : public detail::PathError {
 public:
  ParseError() = default;
  ParseError(std::string_view cause, std::size_t line, std::size_t column, std::string_view path,
             ErrorCode code = ErrorCode::wrong_type)
      : PathError(code,
                  placed(detail::joined(cause, " at line ", std::to_string(line), ", column ",
                                        std::to_string(column)),
                         path),
                  path),
        line_(line),
        column_(column) {}

  /// From 1.
  [[nodiscard]] std::size_t line() const { return line_; }
  /// From 1, in characters. A tab is one.
  [[nodiscard]] std::size_t column() const { return column_; }

 private:
  std::size_t line_ = 0;
  std::size_t column_ = 0;
};

}
