// The general way from checked bytes to a struct: any order, any number of pieces.
#pragma once

#include "members.hpp"
#include "pieces.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Whether a record with this wire type is a value of the field, and not an unknown field.
constexpr bool accepts(const FieldDescriptor& field, WireType type) {
  return type == field.wire_type || (type == WireType::length_delimited &&
                                     field.shape == Shape::repeated && is_scalar(field.type));
}

/// The field that a tag belongs to, or null.
inline const FieldDescriptor* field_for(const MessageDescriptor& type, std::uint32_t tag) {
  const FieldDescriptor* const field = type.find(number_of(tag));
  return field != nullptr && accepts(*field, wire_type_of(tag)) ? field : nullptr;
}

/// For a closed enum: whether the varint is one of its values.
inline bool is_declared(const FieldDescriptor& field, std::uint64_t raw) {
  return declares(field.enumeration->values, static_cast<std::int32_t>(raw));
}

/// For a map of closed enums: whether the last value in this entry is declared.
inline bool has_declared_value(const FieldDescriptor& map, Range entry) {
  std::uint64_t value = 0;
  for (Record record{}; read_record(entry.begin, entry.end, record); entry.begin = record.end) {
    if (record.tag == make_tag(2, WireType::varint)) {
      value = read_number(WireType::varint, record.payload);
    }
  }
  return is_declared(map, value);
}

/// Takes the next varint off a run. False at its end.
inline bool take_varint(Range& run, std::uint64_t& value) {
  if (run.begin == run.end) return false;
  const Varint read = read_varint(run.begin, run.end, run.end);
  run.begin = read.next != nullptr ? read.next : run.end;
  value = read.value;
  return read.next != nullptr;
}

/// Whose a record is. A packed run of a closed enum can be both the field's and unknown.
struct Ownership {
  bool known;
  bool unknown;
};

inline Ownership ownership(const FieldDescriptor* field, const Record& record) {
  if (field == nullptr) return {false, true};
  if (!field->has(Rule::closed)) return {true, false};
  if (field->shape == Shape::map) {
    const bool declared = has_declared_value(*field, record.payload);
    return {declared, !declared};
  }
  Ownership found{false, false};
  Range run = record.payload;
  for (std::uint64_t value = 0; take_varint(run, value);) {
    (is_declared(*field, value) ? found.known : found.unknown) = true;
  }
  return found;
}

/// One piece of a message that is being read, and the view of the whole message.
struct Piece {
  View message;
  Range bytes;

  [[nodiscard]] const Byte* limit() const {
    return message.is_split() ? message.end() : message.limit();
  }

  /// The view of a sub-message, after one more piece of it.
  [[nodiscard]] View merged(View before, Range payload) const {
    if (before.data == nullptr) return View::of_wire(payload, limit());
    return before.is_split() ? before : message.split_at(before.begin());
  }

  /// The view of a repeated field, after one more record. `whole` is false if the record holds
  /// something else too.
  [[nodiscard]] View extended(View before, const Record& record, bool whole = true) const {
    if (before.is_split()) return before;
    const Byte* const first = before.data != nullptr ? before.begin() : record.begin;
    if (first < bytes.begin) {
      Record opening{};
      read_record(first, before.end(), opening);
      return opening.payload ? message.split_at(opening.payload.begin) : View{};
    }
    const bool adjacent =
        before.data == nullptr || (before.is(View::adjacent) && before.end() == record.begin);
    return View::of_wire({first, record.end}, limit(),
                         adjacent && whole ? View::adjacent : View::scattered);
  }
};

inline void fill_field(MutableInstance out, const FieldDescriptor& field, const Record& record,
                       const Piece& piece, bool whole) {
  if (field.shape == Shape::repeated || field.shape == Shape::map) {
    out.set_view(field, piece.extended(out.view(field), record, whole));
  } else if (field.type == FieldType::message) {
    out.set(field, {.message = piece.merged(out.get(field).message, record.payload)});
  } else if (is_scalar(field.type)) {
    out.set(field, {bits_from_wire(field.type, read_number(field.wire_type, record.payload))});
  } else {
    out.set(field, {.text = as_text(record.payload.begin, record.payload.end)});
  }
}

inline void fill_record(MutableInstance out, const Record& record, const Piece& piece) {
  const FieldDescriptor* const field = field_for(*out.type, record.tag);
  const auto [known, unknown] = ownership(field, record);
  if (known) fill_field(out, *field, record, piece, !unknown);
  if (unknown) out.set_unknown_fields(piece.extended(out.unknown_fields(), record, !known));
}

/// Reads the records of a piece from `p` on.
WIRESPAN_NOINLINE inline void fill_rest(MutableInstance out, const Byte* p, const Piece& piece) {
  for (Record record{}; read_record(p, piece.bytes.end, record); p = record.end) {
    fill_record(out, record, piece);
  }
}

/// Reads the message that a view refers to into `out`, which must be a default instance. Returns
/// the work of finding its pieces.
WIRESPAN_NOINLINE inline std::uint64_t fill(MutableInstance out, View message) {
  if (!message.is_wire()) {
    if (message.data != nullptr) std::memcpy(out.object, message.data, out.type->layout.size);
    return 0;
  }
  return for_each_piece(message, [&](Range bytes) {
    fill_rest(out, bytes.begin, {message, bytes});
    return true;
  });
}

}
