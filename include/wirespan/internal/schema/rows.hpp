// The table that encoding follows: a row for each thing to write, from the last field to the first.
// It is made from a type's fields, at compile time or when a pool loads the type.
//
// Members of one oneof whose numbers follow each other have one row together. After the rows to
// write stand a copy of the row of each required field, an `end`, and the rows of those members.
#pragma once

#include "descriptor.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// What a row writes.
enum class Put : std::uint8_t {
  int32,
  uint32,
  int64,
  zigzag32,
  zigzag64,
  boolean,
  fixed32,
  fixed64,
  text,  ///< Which must be UTF-8.
  bytes,
  text_unless_empty,  ///< As `RowHead::element` says.
  child,
  group,
  // These write values as `RowHead::element` says.
  children,
  each,
  packed,
  // These have no element.
  entries,
  oneof,
  unknown_fields,
  required,
  end,
};

/// The bytes of a struct that are all zero if a member has nothing to write. Without any, which
/// only a `Mutable` needs, the row is always visited.
struct Telltale {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// The tag ends this struct, so that one store of the whole puts the tag before a position.
struct RowHead {
  Put put = Put::end;
  Put element = Put::end;
  std::uint8_t tag_size = 0;  ///< For `oneof`, the number of its members instead.
  Byte tag[5] = {};
};

/// `Table` is what the writer needs to know besides: for a lazy struct, the type of a sub-message.
template <class Table>
struct Row {
  /// Members of a oneof, by their numbers.
  struct Members {
    std::uint32_t first;
    std::uint32_t rows_ahead;  ///< Where the row of the first stands, from this row.
  };

  /// Of the eight bytes at `key` in the struct, those of the telltale.
  std::uint64_t mask = 0;
  union {
    const Table* child = nullptr;
    Members members;
  };
  std::uint32_t key = 0;
  std::uint32_t offset = 0;  ///< Of the member.
  RowHead head{};
};

/// Where a field lies in a struct.
template <class Table>
struct MemberPlace {
  std::uint32_t offset;
  Telltale telltale;
  const Table* child;
};

constexpr bool is_packed(const FieldDescriptor& field) {
  return field.shape == Shape::repeated && is_scalar(field.type) && !field.has(Rule::unpacked);
}

/// The tag that a field is written with.
constexpr std::uint32_t tag_of(const FieldDescriptor& field) {
  return make_tag(field.number, is_packed(field) ? WireType::length_delimited : field.wire_type);
}

constexpr Put put_for_value(const FieldDescriptor& field) {
  switch (field.type) {
    case FieldType::int32:
    case FieldType::enumeration: return Put::int32;
    case FieldType::uint32: return Put::uint32;
    case FieldType::int64:
    case FieldType::uint64: return Put::int64;
    case FieldType::sint32: return Put::zigzag32;
    case FieldType::sint64: return Put::zigzag64;
    case FieldType::boolean: return Put::boolean;
    case FieldType::string: return field.has(Rule::unchecked_utf8) ? Put::bytes : Put::text;
    case FieldType::bytes: return Put::bytes;
    case FieldType::message: return field.wire_type == WireType::group ? Put::group : Put::child;
    default: return field.wire_type == WireType::fixed32 ? Put::fixed32 : Put::fixed64;
  }
}

constexpr Put put_for_field(const FieldDescriptor& field, Put element) {
  if (field.shape == Shape::map) return Put::entries;
  if (field.shape == Shape::implicit && !is_scalar(field.type)) return Put::text_unless_empty;
  if (field.shape != Shape::repeated) return element;
  if (field.type == FieldType::message) return Put::children;
  return is_packed(field) ? Put::packed : Put::each;
}

/// Whether a member of a oneof is the last of those that have a row together. No more do than
/// a byte can count.
constexpr bool ends_members(const FieldDescriptor* fields, std::size_t count, std::size_t index) {
  const FieldDescriptor& field = fields[index];
  return (index + 1 == count || index % 128 == 127 ||
          fields[index + 1].number != field.number + 1 ||
          fields[index + 1].layout.offset != field.layout.offset);
}

/// With room for a row of unknown fields.
constexpr std::size_t count_rows(const FieldDescriptor* fields, std::size_t count) {
  std::size_t rows = count + 2;
  for (std::size_t index = 0; index < count; ++index) {
    const FieldDescriptor& field = fields[index];
    if (field.shape == Shape::optional
            ? field.has(Rule::required)
            : field.shape == Shape::oneof && ends_members(fields, count, index))
      ++rows;
  }
  return rows;
}

// These fill a blank row in place, as a compiler is slow to copy a struct in a constant expression.

/// Makes a row one that is visited if the telltale is not zero, in a struct of `size` bytes. One of
/// under eight bytes is read from a padded copy.
template <class Table>
constexpr void place_row(Row<Table>& row, const MemberPlace<Table>& place, std::uint32_t size) {
  row.offset = place.offset;
  const auto [offset, bytes] = place.telltale;
  if (bytes == 0) return;
  const std::uint32_t last_word = size > 8 ? size - 8 : 0;
  const std::uint32_t key = offset < last_word ? offset : last_word;
  row.key = key;
  row.mask = ~std::uint64_t{0} >>
             (64 - 8 * bytes) << 8 * (little_endian ? offset - key : 8 - (offset - key) - bytes);
}

constexpr void make_head(RowHead& head, const FieldDescriptor& field) {
  head.element = put_for_value(field);
  head.put = put_for_field(field, head.element);
  std::uint32_t tag = make_tag(
      field.number, head.put == Put::packed ? WireType::length_delimited : field.wire_type);
  head.tag_size = static_cast<std::uint8_t>(tag < 0x80 ? 1 : varint_size(tag));
  for (std::size_t at = 5U - head.tag_size; at < 5; ++at, tag >>= 7)
    head.tag[at] = static_cast<Byte>(at < 4 ? tag | 0x80 : tag);
}

/// Fills in the blank rows up to `end`, as many as `count_rows` says, for a struct of `size` bytes.
/// `place_of(index)` says where a field lies, and `unknown` where the unknown fields do, if it has
/// a telltale. Returns how many rows are to be written.
template <class Table, std::invocable<std::size_t> PlaceOf>
constexpr std::uint32_t make_rows(const FieldDescriptor* fields, std::size_t count,
                                  std::uint32_t size, PlaceOf place_of, MemberPlace<Table> unknown,
                                  Row<Table>* rows, Row<Table>* end) {
  Row<Table>* next = rows;
  Row<Table>* together = nullptr;
  std::size_t required = 0;
  if (unknown.telltale.size != 0) {
    place_row(*next, unknown, size);
    next++->head.put = Put::unknown_fields;
  }
  for (std::size_t index = count; index-- != 0;) {
    const FieldDescriptor& field = fields[index];
    const MemberPlace<Table> place = place_of(index);
    Row<Table>& row = field.shape == Shape::oneof ? *--end : *next++;
    place_row(row, place, size);
    make_head(row.head, field);
    row.child = place.child;
    if (field.shape == Shape::optional && field.has(Rule::required)) ++required;
    if (field.shape != Shape::oneof) continue;
    if (ends_members(fields, count, index)) {
      together = next++;
      place_row(*together, place, size);
      together->head.put = Put::oneof;
    }
    together->members = {field.number, static_cast<std::uint32_t>(end - together)};
    ++together->head.tag_size;
  }
  const auto written = static_cast<std::uint32_t>(next - rows);
  for (std::size_t index = 0; required != 0; ++index) {
    if (!fields[index].has(Rule::required)) continue;
    place_row(*next, place_of(index), size);
    next++->head.put = Put::required;
    --required;
  }
  return written;
}

/// The rows of a lazy struct, whose members are laid out as `members/` has them.
constexpr std::uint32_t make_lazy_rows(const FieldDescriptor* fields, std::size_t count,
                                       std::uint32_t size, std::uint32_t unknown_fields,
                                       Row<MessageDescriptor>* rows, Row<MessageDescriptor>* end) {
  constexpr std::uint32_t pointer = sizeof(void*);
  const auto place_of = [fields](std::size_t index) -> MemberPlace<MessageDescriptor> {
    const FieldDescriptor& field = fields[index];
    const std::uint32_t at = field.layout.offset;
    const auto value = static_cast<std::uint32_t>(value_size(field.type));
    // Whichever of its size and its pointer a `string_view` has first, it is empty if that is zero.
    Telltale telltale{at, is_scalar(field.type) ? value : pointer};
    if (field.shape == Shape::oneof) {
      telltale = {at + oneof_number_offset, 8};
    } else if (field.shape >= Shape::repeated) {
      telltale = {at + pointer, sizeof(View::size)};
    } else if (field.shape == Shape::optional && field.type != FieldType::message) {
      telltale = {at + value, sizeof(bool)};
    }
    return {at, telltale, field.layout.message};
  };
  MemberPlace<MessageDescriptor> unknown{unknown_fields, {}, nullptr};
  if (unknown_fields != MessageLayout::discarded)
    unknown.telltale = {unknown_fields + pointer, sizeof(View::size)};
  return make_rows(fields, count, size, place_of, unknown, rows, end);
}

}
