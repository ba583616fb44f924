// The table that decoding follows: a step for each field number. It is made from a type's fields,
// at compile time or when a pool loads the type.
#pragma once

#include "descriptor.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A *mark* is a bit in the set of fields that a scan has met. That of a short number is the
/// number. Of the other fields, only two kinds get one: those that are required, and those whose
/// records must be merged if they come again. Fields may share a mark, so a mark that is set only
/// tells the scan to look closer.
struct Marking {
  static constexpr std::uint8_t none = 0;  ///< Set by every other field, and never tested.
  static constexpr std::uint8_t never =
      63;  ///< Never set: a type that requires it is checked slowly.
  static constexpr std::uint32_t first_given = ScanTable::short_numbers;
  static constexpr std::uint32_t distinct = never - first_given;
};

/// See `ScanTable`.
struct ScanMarks {
  std::uint64_t required = 0;
  std::uint64_t singular = 0;
};

/// Numbers below this find their step directly, and the others by a search of the fields.
constexpr std::uint32_t direct_numbers(const FieldDescriptor* fields, std::size_t count) {
  const std::size_t farthest = 64 + 8 * count;
  while (count != 0 && fields[count - 1].number > farthest) --count;
  return count != 0 ? fields[count - 1].number + 1 : 0;
}

/// One for each direct number, and then one for each field that has none, from the last one down.
constexpr std::size_t count_steps(const FieldDescriptor* fields, std::size_t count) {
  const std::uint32_t direct = direct_numbers(fields, count);
  std::size_t steps = direct;
  for (; count != 0 && fields[count - 1].number >= direct; --count) ++steps;
  return steps;
}

constexpr ScanStep::Check check_for(const FieldDescriptor& field) {
  const bool is_list = field.shape >= Shape::repeated;
  switch (field.wire_type) {
    case WireType::group: return is_list ? ScanStep::group_element : ScanStep::group;
    case WireType::fixed32: return is_list ? ScanStep::run32 : ScanStep::fixed32;
    case WireType::fixed64: return is_list ? ScanStep::run64 : ScanStep::fixed64;
    case WireType::varint:
      if (is_list) return ScanStep::varints;
      return field.has(Rule::closed) ? ScanStep::closed_enum : ScanStep::varint;
    default:
      if (field.type == FieldType::message) return is_list ? ScanStep::element : ScanStep::child;
      return field.type == FieldType::bytes || field.has(Rule::unchecked_utf8) ? ScanStep::bytes
                                                                               : ScanStep::text;
  }
}

/// Fills in `count_steps` steps, which must be blank, and returns the marks that matter. A
/// map's entry requires its message, as one that is absent stands for an empty one, which may lack
/// required fields.
constexpr ScanMarks make_steps(const FieldDescriptor* fields, std::size_t count, bool is_entry,
                               ScanStep* steps) {
  const std::uint32_t direct = direct_numbers(fields, count);
  ScanMarks marks;
  std::uint32_t given = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const FieldDescriptor& field = fields[index];
    const bool can_split = field.type == FieldType::message && field.shape < Shape::repeated;
    const bool needed =
        field.shape == Shape::optional && (is_entry ? can_split : field.has(Rule::required));
    std::uint32_t mark = Marking::none;
    if (field.number < ScanTable::short_numbers) {
      mark = field.number;
    } else if (can_split || needed) {
      mark = Marking::first_given + given++ % Marking::distinct;
    }
    if (needed) marks.required |= seen_bit(mark);
    if (can_split) marks.singular |= seen_bit(mark);
    steps[field.number < direct ? field.number : direct + (count - 1 - index)] = {
        check_for(field), static_cast<std::uint8_t>(mark), static_cast<std::uint16_t>(index)};
  }
  if (given > Marking::distinct && marks.required >> Marking::first_given != 0)
    marks.required |= seen_bit(Marking::never);
  return marks;
}

/// Fills in a blank table from the steps.
constexpr void make_scan_table(ScanTable& table, const FieldDescriptor* fields, std::size_t count,
                               const ScanStep* steps, ScanMarks marks) {
  table.required = marks.required;
  table.singular = marks.singular;
  table.steps = steps;
  table.direct = direct_numbers(fields, count);
  for (const FieldDescriptor* field = fields;
       field != fields + count && field->number < ScanTable::short_numbers; ++field) {
    const ScanStep::Check check = steps[field->number].check;
    table.checks[field->number] = check;
    if (check >= ScanStep::element) table.children[field->number] = field->layout.message;
  }
}

WIRESPAN_NOINLINE inline ScanStep search_step(const MessageDescriptor& type, std::uint32_t number) {
  const FieldDescriptor* const field = type.find(number);
  if (field == nullptr) return {};
  return type.layout
      .steps[type.layout.direct + static_cast<std::size_t>(&type.fields.back() - field)];
}

/// Blank for a number that the type does not have.
WIRESPAN_INLINE ScanStep step_of(const MessageDescriptor& type, std::uint32_t number) {
  return WIRESPAN_LIKELY(number < type.layout.direct) ? type.layout.steps[number]
                                                      : search_step(type, number);
}

}
