// Reading extensions out of a message's unknown fields.
#pragma once

#include "cursors.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Passes over a message's unknown fields once, and reads the records that it is asked to.
class ExtensionCursor {
 public:
  /// Requires a wire view.
  explicit ExtensionCursor(View unknown) : records_(unknown), fragment_{unknown, {}} {}

  bool next() {
    if (!records_.next(record)) return false;
    if (const Byte* const end = records_.trail().fragment.end; end != fragment_.bytes.end) {
      fragment_.bytes = {record.begin, end};
    }
    return true;
  }

  /// Checks the current record, if it is that of the extension in `holder`, and reads it into
  /// there.
  bool take(MutableInstance holder, Validation& validation, int depth) {
    const FieldDescriptor* const field = field_for(*holder.type, record.tag);
    if (field == nullptr) return true;
    validation.limit = fragment_.message.end();
    validation.needs_walk |=
        field->type == FieldType::message && field->shape == Shape::optional && holder.has(*field);
    if (!validate_records(*holder.type, {record.begin, record.end}, validation, depth))
      return false;
    fill_record(holder, record, fragment_);
    return true;
  }

  Record record{};

 private:
  RecordCursor records_;
  Fragment fragment_;
};

/// Checks an extension's records among a message's unknown fields, and reads them into `holder`.
inline bool read_extension(MutableInstance holder, View unknown, Validation& validation,
                           int depth) {
  if (!unknown.is_wire()) return true;
  for (ExtensionCursor cursor(unknown); cursor.next();) {
    if (!cursor.take(holder, validation, depth)) return false;
  }
  return true;
}

}
