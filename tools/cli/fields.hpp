// The records of one level of a message, each with its field.
#pragma once

#include <wirespan/wirespan.hpp>

namespace wirespan::cli {

using detail::Range;
using detail::Record;

/// Calls `visit(field, record)`, with null for an unknown field, until it returns false. `type` may
/// be null too. True if it has come to the end; it does not look inside payloads.
bool for_each_record(const MessageDescriptor* type, Range bytes, Extensions extensions,
                     std::predicate<const FieldDescriptor*, const Record&> auto visit) {
  detail::Fault fault;
  for (Record record{}; bytes.size() != 0; bytes.begin = record.end) {
    if (!detail::validate_record(bytes.begin, bytes.end, depth_ceiling, record, fault))
      return false;
    Record meant = record;
    const FieldDescriptor* field = nullptr;
    if (type != nullptr && type->message_set && record.tag == detail::message_set_item_tag) {
      const Record item = detail::message_set_item(record.payload);
      field = detail::field_for(*type, item.tag, extensions);
      if (field != nullptr) meant = {item.tag, record.begin, item.payload, record.end};
    } else if (type != nullptr) {
      field = detail::field_for(*type, record.tag, extensions);
    }
    if (!visit(field, meant)) return false;
  }
  return true;
}

/// Whether the value of an unknown field could be a message, which is all that can be known.
inline bool may_be_message(const Record& record) {
  return detail::has_payload(detail::wire_type_of(record.tag)) &&
         for_each_record(nullptr, record.payload, {}, [](auto*, auto&) { return true; });
}

/// The key in an entry of a map, which need not be valid.
inline detail::Datum key_of(const FieldDescriptor& map, Range entry) {
  detail::Datum key;
  for_each_record(map.message(), entry, {}, [&](const FieldDescriptor* part, const Record& record) {
    if (part == nullptr || part->number != 1) return true;
    if (detail::is_scalar(part->type)) {
      key.bits =
          detail::bits_from_wire(part->type, detail::read_number(part->wire_type, record.payload));
    } else {
      key.text = detail::as_text(record.payload.begin, record.payload.end);
    }
    return true;
  });
  return key;
}

inline std::string varint(std::uint64_t value) {
  detail::Byte bytes[2 * detail::max_varint_size];
  return std::string(detail::as_text(bytes, detail::write_varint(bytes, value)));
}

}
