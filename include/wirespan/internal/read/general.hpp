// The general validation of untrusted bytes. It takes the records that the quick scan leaves, and
// alone says what is wrong with one.
#pragma once

#include "../schema/codec.hpp"
#include "../schema/ownership.hpp"
#include "../schema/steps.hpp"
#include "../wire/utf8.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// The field or listed extension that a tag belongs to, or null.
inline const FieldDescriptor* field_for(const MessageDescriptor& type, std::uint32_t tag,
                                        Extensions known) {
  if (const FieldDescriptor* const field = field_for(type, tag)) return field;
  const ExtensionDescriptor* const extension = find_extension(known, type, number_of(tag));
  return extension != nullptr ? field_for(extension->holder(), tag) : nullptr;
}

inline constexpr std::uint32_t message_set_item_tag = make_tag(1, WireType::group);

/// As in libprotobuf, the first type and the first message count, and no type may be 0.
struct ItemParts {
  explicit ItemParts(Range item) {
    for (Record record{}; read_record(item.begin, item.end, record); item.begin = record.end) {
      if (record.tag == make_tag(2, WireType::varint)) {
        const auto id = static_cast<std::uint32_t>(read_number(WireType::varint, record.payload));
        has_zero_type |= id == 0;
        if (type_id == 0) type_id = id;
      } else if (record.tag == make_tag(3, WireType::length_delimited) && message.tag == 0) {
        message = record;
      }
    }
  }

  [[nodiscard]] bool is_whole() const { return message.tag != 0 && type_id != 0; }

  /// The extension record that it stands for. The tag is 0 if a part is missing, or if the type is
  /// past the numbers of fields.
  [[nodiscard]] Record as_record() const {
    Record record = message;
    const bool fits = is_whole() && type_id <= max_field_number;
    record.tag = fits ? make_tag(type_id, WireType::length_delimited) : 0;
    return record;
  }

  Record message{};
  std::uint32_t type_id = 0;
  bool has_zero_type = false;
};

inline Record message_set_item(Range item) { return ItemParts(item).as_record(); }

WIRESPAN_INLINE bool is_whole_run(WireType element, Range run) {
  if (element == WireType::fixed32) return run.size() % 4 == 0;
  if (element == WireType::fixed64) return run.size() % 8 == 0;
  if (run.size() <= max_varint_size) return run.size() == 0 || run.end[-1] < 0x80;
  return valid_varints(run.begin, run.size());
}

/// The quick validation, which table_scan.hpp defines. Returns where it stopped: `bytes.end` for a
/// good message, and the end tag for a good group. `depth` levels may lie below it.
template <class = CompiledOnce>
WIRESPAN_NOINLINE const Byte* scan_by_table(const MessageDescriptor& root, Range bytes,
                                            Validation& validation, int depth);

inline bool validate_whole(const MessageDescriptor& type, Range bytes, Validation& validation,
                           int depth);

/// Checks what lies in the payload of a length-delimited record.
inline bool validate_payload(const FieldDescriptor& field, const Record& record,
                             Validation& validation, int depth) {
  const Range payload = record.payload;
  if (field.type == FieldType::message) {
    if (depth <= 0) return validation.fault.raise(ErrorCode::too_deep, record.begin);
    return validate_whole(*field.message(), payload, validation, depth - 1);
  }
  if (is_scalar(field.type)) {
    return is_whole_run(field.wire_type, payload) ||
           validation.fault.raise(ErrorCode::invalid_packed, record.begin);
  }
  return field.type == FieldType::bytes || field.has(Rule::unchecked_utf8) ||
         is_utf8(payload, validation.limit) ||
         validation.fault.raise(ErrorCode::invalid_utf8, record.begin);
}

inline bool validate_unknown_group(const MessageDescriptor& type, Record& group, const Byte* end,
                                   Validation& validation, int depth) {
  if (!validate_group(group, end, depth, validation.fault)) return false;
  if (!type.message_set || group.tag != message_set_item_tag) return true;
  const ItemParts parts(group.payload);
  if (parts.has_zero_type) return validation.fault.raise(ErrorCode::invalid_tag, group.begin);
  const Record item = parts.as_record();
  const FieldDescriptor* const field = field_for(type, item.tag, validation.extensions);
  validation.needs_walk |= field != nullptr;
  return field == nullptr || validate_payload(*field, item, validation, depth - 1);
}

inline bool validate_records(const MessageDescriptor& type, Range rest, Validation& validation,
                             int depth, Record* group = nullptr);

/// Checks the value of a record of `field`, which is null for an unknown one. A group's start tag
/// is extended over it.
inline bool validate_value(const MessageDescriptor& type, const FieldDescriptor* field,
                           Record& record, const Byte* end, Validation& validation, int depth) {
  switch (wire_type_of(record.tag)) {
    case WireType::length_delimited:
      return field == nullptr || validate_payload(*field, record, validation, depth);
    case WireType::group:
      if (field == nullptr) return validate_unknown_group(type, record, end, validation, depth);
      if (depth <= 0) return validation.fault.raise(ErrorCode::too_deep, record.begin);
      return validate_records(*field->message(), {record.end, end}, validation, depth - 1, &record);
    default: return true;
  }
}

/// Checks the records of a message. If it is a group, `group` is its start tag and is extended over
/// it.
inline bool validate_records(const MessageDescriptor& type, Range rest, Validation& validation,
                             int depth, Record* group) {
  std::uint64_t seen = 0;
  Record record{};
  for (const Byte* p = rest.begin;; p = record.end) {
    if (p == rest.end) {
      if (group == nullptr) break;
      return validation.fault.raise(ErrorCode::truncated, group->begin);
    }
    if (const ErrorCode code = read_flat_record(p, rest.end, record); code != ErrorCode::ok) {
      return validation.fault.raise(code, p);
    }
    if (wire_type_of(record.tag) == WireType::end_group) {
      if (group == nullptr || record.tag != end_tag_of(group->tag)) {
        return validation.fault.raise(ErrorCode::unmatched_group, p);
      }
      group->payload.end = p;
      group->end = record.end;
      break;
    }

    const FieldDescriptor* field = field_for(type, record.tag);
    if (field == nullptr) {
      field = field_for(type, record.tag, validation.extensions);
      validation.needs_walk |= field != nullptr && field->type == FieldType::message;
    } else if (field->shape == Shape::optional || field->shape == Shape::oneof) {
      const std::uint64_t bit = seen_bit(step_of(type, field->number).mark);
      validation.needs_walk |= field->type == FieldType::message && (seen & bit) != 0;
      if (ownership(field, record).known) seen |= bit;
    }
    if (!validate_value(type, field, record, rest.end, validation, depth)) return false;
  }
  validation.needs_walk |= (type.layout.required & ~seen) != 0;
  return true;
}

/// Checks a message in one fragment: quickly, and if that fails once more to find the fault. Below
/// the second try there is no quick one, so each byte is read twice at most.
inline bool validate_whole(const MessageDescriptor& type, Range bytes, Validation& validation,
                           int depth) {
  if (!validation.stopped_short) {
    if (scan_by_table(type, bytes, validation, depth) == bytes.end) return true;
    validation.stopped_short = true;
  }
  return validation.fault.code == ErrorCode::ok && validate_records(type, bytes, validation, depth);
}

/// Checks a record that the quick scan has left, whose head has been read.
inline bool validate_left_record(const MessageDescriptor& type, Record& record, const Byte* end,
                                 Validation& validation, int depth) {
  const FieldDescriptor* const field = field_for(type, record.tag, validation.extensions);
  validation.needs_walk |= field != nullptr && field->type == FieldType::message;
  return wire_type_of(record.tag) != WireType::end_group &&
         validate_value(type, field, record, end, validation, depth);
}

/// Passes the record at `p` and the unknown ones that follow it, while `take(Record&)` is true.
/// Returns their end, or null if the first is bad or `take` was false.
WIRESPAN_INLINE const Byte* pass_left_records(const MessageDescriptor& type, const Byte* p,
                                              const Byte* end, std::predicate<Record&> auto take) {
  Record record{};
  if (read_flat_record(p, end, record) != ErrorCode::ok) return nullptr;
  do {
    if (!take(record)) return nullptr;
    p = record.end;
  } while (p != end && read_flat_record(p, end, record) == ErrorCode::ok &&
           wire_type_of(record.tag) != WireType::end_group &&
           type.find(number_of(record.tag)) == nullptr);
  return p;
}

}
