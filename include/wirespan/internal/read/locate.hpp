// Turns the place of a fault into an error with a field path. Only failures pay for this.
#pragma once

#include "cursors.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// What the input seems to be, if it is plainly not one binary message.
inline const char* guess_format(std::string_view input, std::uint64_t fault_offset) {
  using namespace std::string_view_literals;
  if (input.starts_with("\x1f\x8b"sv)) return "the input is gzip data: decompress it first";
  if (input.starts_with("PK\3\4"sv)) return "the input is a zip archive, not binary protobuf";
  if (input.starts_with("\x28\xb5\x2f\xfd"sv)) return "the input is zstd data: decompress it first";
  if (input.starts_with("\xff\xfe"sv) || input.starts_with("\xfe\xff"sv)) {
    return "the input looks like UTF-16 text, not binary protobuf";
  }
  if (input.size() >= 16 && input[0] != 0 &&
      load_little<std::uint64_t>(first_byte(input)) <= input.size() - 16) {
    return "the input looks like a TFRecord file: read it record by record";
  }
  // A message that is cut inside its first string can be all printable too.
  if (input.size() < 4 || (input[0] == '\n' && fault_offset == 0)) return nullptr;
  std::size_t ascii = 0;
  const std::string_view start(input.data(), (std::min)(input.size(), std::size_t{512}));
  for (const char c : start) {
    const auto byte = static_cast<Byte>(c);
    if (byte < ' ' && c != '\n' && c != '\r' && c != '\t') return nullptr;
    ascii += byte < 0x80 ? 1 : 0;
  }
  if (ascii * 2 <= start.size()) return nullptr;
  return "the input looks like text, such as a .pbtxt or JSON file, not binary protobuf";
}

constexpr const char* noun_for(const FieldDescriptor* field, std::uint32_t tag) {
  if (tag == 0) return "tag";
  if (wire_type_of(tag) == WireType::group) return "group";
  if (field == nullptr) return "field";
  if (field->type == FieldType::string) return "string";
  if (field->type == FieldType::bytes) return "bytes";
  if (field->type == FieldType::message) return "message";
  return wire_type_of(tag) == WireType::length_delimited ? "packed field" : "number";
}

/// The number of records before `record`, from `begin` on, that have its tag.
inline std::uint32_t count_before(const Record& record, const Byte* begin) {
  std::uint32_t index = 0;
  for (Record earlier{}; read_record(begin, record.begin, earlier); begin = earlier.end) {
    index += earlier.tag == record.tag ? 1 : 0;
  }
  return index;
}

/// Appends the path from a message's fragment down to the record at fault.
inline void trace_fault(const MessageDescriptor* type, Range fragment, Fault fault,
                        Extensions extensions, ErrorDetails& details) {
  for (int level = 0; level <= depth_ceiling && fragment.begin <= fault.where; ++level) {
    Record record{};
    const Byte* p = fragment.begin;
    while (read_record(p, fragment.end, record) && record.end <= fault.where) p = record.end;
    if (p >= fragment.end) return;
    const bool whole = read_flat_record(p, fragment.end, record) == ErrorCode::ok;
    const FieldDescriptor* const field =
        type != nullptr && record.tag != 0 ? field_for(*type, record.tag, extensions) : nullptr;
    if (field != nullptr) {
      const bool listed = field->shape >= Shape::repeated && !is_scalar(field->type);
      details.append(
          step_into(*field, listed ? count_before(record, fragment.begin) : PathStep::no_index));
    } else if (record.tag != 0 && wire_type_of(record.tag) != WireType::end_group) {
      details.append({nullptr, number_of(record.tag)});
    }
    if (p >= fault.where || !whole) {
      if (fault.code == ErrorCode::truncated) details.subject = noun_for(field, record.tag);
      return;
    }
    type = field != nullptr ? field->message() : nullptr;
    fragment = wire_type_of(record.tag) == WireType::group ? Range{record.end, fragment.end}
                                                           : record.payload;
  }
}

/// The error for a fault in `fragment`, a fragment of a message of `type` in the input at `origin`.
WIRESPAN_COLD inline Error locate_fault(const MessageDescriptor& type, Range fragment,
                                        const Byte* origin, Fault fault,
                                        Extensions extensions = {}) {
  ErrorDetails details{.offset = distance(origin, fault.where)};
  trace_fault(&type, fragment, fault, extensions, details);
  if (fragment.begin == origin)
    details.hint = guess_format(as_text(fragment.begin, fragment.end), details.offset);
  return Error(fault.code, details);
}

}
