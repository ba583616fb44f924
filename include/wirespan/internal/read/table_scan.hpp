// Validation by tables: one loop for all types and all levels. Like the typed scan, it takes only
// what is plainly good, and never says what is wrong: general.hpp does that.
//
// It goes by a record's wire type first. A number is good whichever field it belongs to, so it
// needs its field's step only in a type with required fields. The open levels lie on a stack of its
// own, and the loop calls itself only for a group or a long tag, and when that stack is full.
//
// For the level that it is in, it holds the `type`, the `end`, and in `seen` a mark for each field
// that has come (see `Marking`). To enter a sub-message it pushes those three. At a level's end it
// pops them, and `p` is then already where the parent goes on.
//
// Invariants: `p` never passes `end`, and a child's `end` never its parent's. The result is
// `bytes.end` only if all was good. A required field that is missing, or a singular sub-message
// that comes twice, is no failure here: it sets `needs_walk`.
#pragma once

#include "../schema/reach.hpp"
#include "general.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// The byte after `tag`, if that stands at `p` in any spelling. Otherwise null.
WIRESPAN_NOINLINE inline const Byte* after_long_tag(std::uint32_t tag, const Byte* p,
                                                    const Byte* end) {
  const Varint found = read_short_varint(p, end, max_tag);
  return found.value == tag ? found.next : nullptr;
}

WIRESPAN_INLINE const Byte* after_tag(std::uint32_t tag, const Byte* p, const Byte* end) {
  return WIRESPAN_LIKELY(tag < 0x80 && p != end && *p == tag) ? p + 1 : after_long_tag(tag, p, end);
}

/// Reads the tag at `p`, where two bytes lie. Returns where the value starts, or null if the tag is
/// bad or no byte follows it.
WIRESPAN_INLINE const Byte* read_tag(const Byte* p, const Byte* end, std::uint32_t& tag) {
  constexpr std::uint32_t first_tag = make_tag(1, WireType::varint);
  tag = *p;
  // One comparison each: for a whole tag of 8 to 127, and then for a second byte of 1 to 127.
  if (WIRESPAN_LIKELY(tag - first_tag < 0x80 - first_tag)) return p + 1;
  const std::uint32_t second = p[1];
  if (WIRESPAN_LIKELY(tag >= 0x80 && second - 1 < 0x7f)) {
    tag += (second << 7) - 0x80;
    return p + 2 != end ? p + 2 : nullptr;
  }
  const Varint read = read_short_varint(p, end, max_tag);
  tag = static_cast<std::uint32_t>(read.value);
  return read.next != end && tag >= first_tag ? read.next : nullptr;
}

/// Checks a record as the general code does, and returns its end or null.
WIRESPAN_NOINLINE inline const Byte* validate_unusual(const MessageDescriptor& type, Range rest,
                                                      Validation& validation, int depth) {
  Record record{};
  const bool good = read_flat_record(rest.begin, rest.end, record) == ErrorCode::ok &&
                    validate_left_record(type, record, rest.end, validation, depth);
  return good ? record.end : nullptr;
}

/// The mark that a number sets. A closed enum counts only with one of its values.
WIRESPAN_INLINE std::uint64_t mark_of_number(const MessageDescriptor& type, std::uint32_t tag,
                                             ScanStep::Check expected, Range value) {
  const ScanStep step = step_of(type, number_of(tag));
  const bool counts =
      step.check == expected ||
      (step.check == ScanStep::closed_enum && expected == ScanStep::varint &&
       step.mark != Marking::none &&
       is_declared(type.fields[step.field], read_varint_bytewise(value.begin, value.end).value));
  return counts ? seen_bit(step.mark) : 0;
}

/// Checks a payload that is no message.
WIRESPAN_INLINE bool is_good_payload(ScanStep::Check check, Range payload, const Byte* limit) {
  if (WIRESPAN_LIKELY(check == ScanStep::text)) return is_utf8(payload, limit);
  if (check == ScanStep::bytes) return true;
  return is_whole_run(check == ScanStep::varints ? WireType::varint
                      : check == ScanStep::run32 ? WireType::fixed32
                                                 : WireType::fixed64,
                      payload);
}

/// What has become of a record: its end, or null if it is bad, and the mark that it sets.
struct Scanned {
  const Byte* end;
  std::uint64_t mark;
};

/// Checks a record that the loop has no code for: one with a long tag and a length, a group, or one
/// that no field takes. `value` is where its value starts.
template <class Once>
WIRESPAN_NOINLINE Scanned scan_other(const MessageDescriptor& type, std::uint32_t tag, Range rest,
                                     const Byte* value, Validation& validation, int depth) {
  const ScanStep step = step_of(type, number_of(tag));
  const bool has_length =
      wire_type_of(tag) == WireType::length_delimited && step.check >= ScanStep::varints;
  const bool is_group = wire_type_of(tag) == WireType::group &&
                        (step.check == ScanStep::group || step.check == ScanStep::group_element);
  if (!has_length && !is_group) return {validate_unusual(type, rest, validation, depth), 0};
  Range payload{value, rest.end};
  if (has_length && !read_payload(value, rest.end, payload)) return {};
  const Byte* end = payload.end;
  if (has_length && step.check < ScanStep::element) {
    if (!is_good_payload(step.check, payload, validation.limit)) return {};
  } else {
    if (depth <= 0) return {};
    const Byte* const stop = scan_by_table<Once>(*type.fields.data()[step.field].message(), payload,
                                                 validation, depth - 1);
    if (has_length && stop != end) return {};
    if (is_group) end = after_tag(end_tag_of(tag), stop, end);
  }
  return {end, seen_bit(step.mark)};
}

template <class Once>
const Byte* scan_by_table(const MessageDescriptor& root, Range bytes, Validation& validation,
                          int depth) {
  /// A message that goes on after the sub-message that is being checked.
  struct Level {
    const MessageDescriptor* type;
    const Byte* end;
    std::uint64_t seen;
  };
  constexpr int capacity = for_speed ? 16 : 4;
  Level levels[capacity];
  Level* top = levels;
  const Level* const full = levels + (depth >= capacity ? capacity : depth > 0 ? depth : 0);

  const MessageDescriptor* type = &root;
  const Byte* p = bytes.begin;
  const Byte* end = bytes.end;
  const Byte* const limit = validation.limit;
  // Returned for a fault. Callers expect the end or an end tag, and find neither there.
  const Byte* const stopped_short = bytes.begin;
  std::uint64_t seen = 0;

  for (;;) {
    while (has_two(p, end)) {
      std::uint32_t tag = *p;
      const Byte* value = p + 1;
      if (WIRESPAN_LIKELY(is_short_tag_with_length(tag))) {
        Range payload;
        if (WIRESPAN_UNLIKELY(!read_payload(value, end, payload))) return stopped_short;
        const std::size_t number = tag >> 3;  // For a tag of one byte, it is the mark too.
        if (const MessageDescriptor* const child = type->layout.children[number]) {
          if (WIRESPAN_LIKELY(top != full)) {
            if (WIRESPAN_UNLIKELY((seen & type->layout.singular) >> number & 1))
              validation.needs_walk = true;
            *top++ = {type, end, seen | std::uint64_t{1} << number};
            type = child;
            p = payload.begin;
            end = payload.end;
            seen = 0;
            continue;
          }
        } else if (const ScanStep::Check check = type->layout.checks[number];
                   WIRESPAN_LIKELY(check >= ScanStep::varints)) {
          seen |= std::uint64_t{1} << number;
          p = payload.end;
          if (WIRESPAN_UNLIKELY(!is_good_payload(check, payload, limit))) return stopped_short;
          continue;
        }
      } else {
        if ((tag & type_and_mark) != 0 || WIRESPAN_UNLIKELY(tag == 0)) {
          value = read_tag(p, end, tag);
          if (WIRESPAN_UNLIKELY(value == nullptr)) break;
        }
        const WireType wire_type = wire_type_of(tag);
        if (WIRESPAN_LIKELY(wire_type == WireType::varint)) {
          p = read_varint(value, end, limit).next;
          if (WIRESPAN_UNLIKELY(p == nullptr)) return stopped_short;
          if (WIRESPAN_UNLIKELY(type->layout.required != 0))
            seen |= mark_of_number(*type, tag, ScanStep::varint, {value, p});
          continue;
        }
        if (wire_type == WireType::fixed32 || wire_type == WireType::fixed64) {
          const bool is_wide = wire_type == WireType::fixed64;
          const std::size_t size = is_wide ? 8 : 4;
          if (WIRESPAN_UNLIKELY(distance(value, end) < size)) return stopped_short;
          p = value + size;
          if (WIRESPAN_UNLIKELY(type->layout.required != 0))
            seen |= mark_of_number(*type, tag, is_wide ? ScanStep::fixed64 : ScanStep::fixed32, {});
          continue;
        }
        if (wire_type == WireType::end_group) break;
      }
      const Scanned other = scan_other<Once>(*type, tag, {p, end}, value, validation,
                                             depth - static_cast<int>(top - levels));
      if (other.end == nullptr) return stopped_short;
      if ((seen & other.mark & type->layout.singular) != 0) validation.needs_walk = true;
      seen |= other.mark;
      p = other.end;
    }

    // The level has ended: at its end, at an end tag, or at a bad record.
    if (WIRESPAN_UNLIKELY((type->layout.required & ~seen) != 0)) validation.needs_walk = true;
    if (WIRESPAN_UNLIKELY(top == levels)) return p;
    if (WIRESPAN_UNLIKELY(p != end)) return stopped_short;
    --top;
    type = top->type;
    end = top->end;
    seen = top->seen;
  }
}

}
