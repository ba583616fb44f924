// Writing the parts of a message that are still bytes of a decoded input.
#pragma once

#include "../read/cursors.hpp"
#include "../wire/arena_output.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Writes repeated numbers value by value, packed or not as their field says.
inline void write_numbers(Output& out, const FieldDescriptor& field, View view) {
  if (is_packed(field) && !view.is_wire() && little_endian && field.wire_type != WireType::varint) {
    const std::size_t size = view.size * value_size(field.type);
    out.open(tag_of(field), size);
    return out.payload({view.begin(), view.begin() + size});
  }
  const auto write_all = [&](Output& to) {
    ElementCursor cursor(field, view);
    for (Datum value; cursor.next(value);) {
      if (!is_packed(field)) to.varint(tag_of(field));
      to.number(field.wire_type, bits_to_wire(field.type, value.bits));
    }
  };
  if (is_packed(field)) {
    Output measure;
    write_all(measure);
    if (measure.size() == 0) return;
    out.open(tag_of(field), measure.size());
  }
  write_all(out);
}

/// The fragments of a sub-message, one after another, encode their merger.
inline void write_fragments(Output& out, View message) {
  if (!out.may_read(message.data, message.size)) return;
  for_each_fragment(message, [&](Range fragment) { return out.payload(fragment), true; });
}

/// Copies a repeated field's own records, never what lies between them. If they came from a field
/// with another tag, they get this one's.
inline void write_wire_field(Output& out, const FieldDescriptor& field, View view) {
  if (!out.may_read(view.data, view.size)) return;
  RecordCursor cursor(view);
  Record record{};
  if (!cursor.next(record)) return;
  const std::uint32_t source_tag = record.tag;
  const std::uint32_t tag = tag_of(field);
  if (source_tag == tag && view.is(View::adjacent)) return out.payload(view.bytes());
  if (is_scalar(field.type) && (source_tag != tag || field.has(Rule::closed))) {
    return write_numbers(out, field, view);
  }
  do {
    const bool own = is_scalar(field.type) ? number_of(record.tag) == field.number &&
                                                 accepts(field, wire_type_of(record.tag))
                                           : record.tag == source_tag;
    if (!own || !ownership(&field, record).known) continue;
    if (source_tag == tag) {
      out.payload({record.begin, record.end});
    } else {
      out.open(tag, record.payload.size());
      out.payload(record.payload);
      out.close(tag);
    }
  } while (cursor.next(record));
}

inline void write_unknown_fields(Output& out, const MessageDescriptor& type, View view) {
  if (!view.is_wire() || !out.may_read(view.data, view.size)) return;
  if (view.is(View::adjacent)) return out.payload(view.bytes());
  for (UnknownCursor cursor(type, view); cursor.next();) {
    if (cursor.record) {
      out.payload(cursor.record);
    } else {
      write_raw_field(out, cursor.field);
    }
  }
}

}
