// Which field a record belongs to, if any.
#pragma once

#include "descriptor.hpp"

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
WIRESPAN_NOINLINE inline bool is_declared(const FieldDescriptor& field, std::uint64_t raw) {
  return field.enumeration->find(static_cast<std::int32_t>(raw)) != nullptr;
}

/// For a map of closed enums: whether the last value in this entry is declared.
WIRESPAN_NOINLINE inline bool has_declared_value(const FieldDescriptor& map, Range entry) {
  std::uint64_t value = 0;
  for (Record record{}; read_record(entry.begin, entry.end, record); entry.begin = record.end) {
    if (record.tag == make_tag(2, WireType::varint)) {
      value = read_number(WireType::varint, record.payload);
    }
  }
  return is_declared(map, value);
}

/// Takes the next varint off a run. False at its end.
WIRESPAN_NOINLINE inline bool take_varint(Range& run, std::uint64_t& value) {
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

WIRESPAN_NOINLINE inline Ownership ownership(const FieldDescriptor* field, const Record& record) {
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

}
