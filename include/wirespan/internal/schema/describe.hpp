// Makes a message's descriptor, from the fields that a generated header states or from a table by
// hand. Either way it is constant data, and no function is compiled for it.
#pragma once

#include <array>

#include "reach.hpp"
#include "rows.hpp"
#include "steps.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

// ---- Enums ----

template <NamedEnum E>
struct EnumNames : EnumNumbers<E> {
  static constexpr std::uint32_t hash(std::size_t item, std::size_t) {
    return hash_of(Schema<E>::values[item].name);
  }
};

template <NamedEnum E>
struct EnumJsonNames : EnumNumbers<E> {
  static constexpr std::uint32_t hash(std::size_t item, std::size_t) {
    return hash_of(Schema<E>::json_values[item].name);
  }
};

template <NamedEnum E>
inline constexpr EnumDescriptor json_enum_descriptor{Schema<E>::name, Schema<E>::json_values,
                                                     number_index<E>, index_of<EnumJsonNames<E>>};

template <NamedEnum E>
constexpr EnumDescriptor describe_enum() {
  EnumDescriptor type{Schema<E>::name, values_of<E>, number_index<E>};
  if constexpr (requires { Schema<E>::by_name; }) {
    type.by_name = stated_index(Schema<E>::by_name);
  } else {
    type.by_name = index_of<EnumNames<E>>;
  }
  if constexpr (requires { Schema<E>::json_values; }) type.in_json = &json_enum_descriptor<E>;
  return type;
}

template <class E>
inline constexpr EnumDescriptor enum_descriptor{};
template <NamedEnum E>
inline constexpr EnumDescriptor enum_descriptor<E> = describe_enum<E>();

// ---- Fields, as a generated header states them ----

/// A literal with its length, which a compiler would be slow to count.
struct Spelled : std::string_view {
  template <std::size_t Size>
  constexpr Spelled(const char (&text)[Size]) : std::string_view(text, Size - 1) {}
  constexpr explicit Spelled(std::string_view text) : std::string_view(text) {}
};

/// What only some fields have.
struct FieldExtras {
  Rule rules = Rule::none;
  const MessageDescriptor* message = nullptr;
  const EnumDescriptor* enumeration = nullptr;
  const void* default_value = nullptr;
  const char* oneof = nullptr;
  const char* json_name = nullptr;
};

constexpr FieldDescriptor described(std::uint32_t number, Spelled name, FieldType type, Shape shape,
                                    std::size_t offset, const FieldExtras& extras = {}) {
  return {name,
          extras.json_name,
          extras.oneof,
          extras.enumeration,
          number,
          type,
          shape,
          extras.rules,
          wire_type_of(type, extras.rules),
          {extras.message, extras.default_value, static_cast<std::uint32_t>(offset)}};
}

/// The size and the alignment of a member or a value.
struct Slot {
  std::size_t size;
  std::size_t alignment;
};

constexpr std::size_t round_up(std::size_t size, std::size_t power_of_two) {
  return (size + power_of_two - 1) & ~(power_of_two - 1);
}

/// Of a value's C++ type; for a message, of its `Lazy`.
constexpr Slot value_slot(FieldType type) {
  struct Widest {
    bool before;
    std::uint64_t value;
  };
  const std::size_t size = value_size(type);
  if (!is_scalar(type)) return {size, alignof(void*)};
  return {size, size == 8 ? offsetof(Widest, value) : size};
}

/// Where the value lies in a map's entry, as `WireEntry` has it.
constexpr std::size_t after_key(FieldType key, FieldType value) {
  return round_up(value_size(key), value_slot(value).alignment);
}

// ---- Messages ----

/// Every field is absent in a struct that is all zeros.
template <std::size_t Size>
alignas(8) inline constexpr Byte zeros[Size] = {};

/// The tables that decoding and encoding follow.
template <std::size_t Steps, std::size_t Rows>
struct Tables {
  constexpr Tables(const FieldDescriptor* fields, std::size_t count, std::uint32_t size,
                   std::uint32_t unknown_fields, bool is_entry) {
    marks = make_steps(fields, count, is_entry, steps);
    written = make_lazy_rows(fields, count, size, unknown_fields, rows, rows + Rows);
  }

  Row<MessageDescriptor> rows[Rows]{};
  ScanStep steps[Steps + 1]{};
  ScanMarks marks;
  std::uint32_t written = 0;
};

template <const FieldDescriptor* Fields, std::size_t Count, std::uint32_t Size,
          std::uint32_t UnknownFields, bool IsEntry>
inline constexpr Tables<count_steps(Fields, Count), count_rows(Fields, Count)> tables_for{
    Fields, Count, Size, UnknownFields, IsEntry};

template <const FieldDescriptor* Fields, std::size_t Count, Slot Struct,
          std::uint32_t UnknownFields, bool IsEntry>
constexpr MessageDescriptor describe_struct(std::string_view name) {
  const auto& tables = tables_for<Fields, Count, Struct.size, UnknownFields, IsEntry>;
  MessageDescriptor type{name, {Fields, Count}, {}, false, {}};
  MessageLayout& layout = type.layout;
  make_scan_table(layout, Fields, Count, tables.steps, tables.marks);
  layout.size = Struct.size;
  layout.alignment = Struct.alignment;
  layout.rows = tables.rows;
  layout.rows_end = tables.rows + tables.written;
  layout.default_instance = zeros<std::bit_ceil(Struct.size | 127)>;
  layout.unknown_fields = UnknownFields;
  return type;
}

constexpr Slot entry_slot(const FieldDescriptor* fields) {
  const Slot key = value_slot(fields[0].type);
  const Slot value = value_slot(fields[1].type);
  const std::size_t alignment = key.alignment > value.alignment ? key.alignment : value.alignment;
  return {round_up(fields[1].layout.offset + value.size, alignment), alignment};
}

/// The type of a generated map's entries, given their key and their value.
template <const FieldDescriptor* Fields>
inline constexpr MessageDescriptor entry_descriptor =
    describe_struct<Fields, 2, entry_slot(Fields), MessageLayout::discarded, true>("");

/// A message's fields as `list`, with their `count`. A generated header specialises it, and also
/// states the tables of the indexes that its lists need.
template <class M>
struct FieldsOf;

template <class M>
concept MessageSet = requires { requires Schema<M>::message_set; };

template <Generated M>
constexpr MessageDescriptor describe_generated() {
  using Stated = FieldsOf<M>;
  MessageDescriptor type = describe_struct<Stated::list, Stated::count, Slot{sizeof(M), alignof(M)},
                                           offsetof(M, unknown_fields), false>(Schema<M>::name);
  type.message_set = MessageSet<M>;
  if constexpr (requires { Stated::by_name; }) type.layout.by_name = stated_index(Stated::by_name);
  if constexpr (requires { Schema<M>::reserved_names; })
    type.reserved_names = Schema<M>::reserved_names;
  if constexpr (requires { Schema<M>::extension_ranges; })
    type.extension_ranges = Schema<M>::extension_ranges;
  if constexpr (requires { Stated::reserved; })
    type.layout.reserved = stated_index(Stated::reserved);
  return type;
}

/// Holds the descriptor of a table by hand: see by_hand.hpp.
template <class M>
struct ByHand {
  static const MessageDescriptor descriptor;
};

/// The class whose member the `descriptor` of a lazy struct is. One descriptor must name another
/// through this: g++ would take `descriptor_of` in a cycle for its own initialiser.
template <class M>
using HomeOf = std::conditional_t<Generated<M>, Schema<M>, ByHand<M>>;

template <class M>
inline constexpr const MessageDescriptor& descriptor_of = HomeOf<M>::descriptor;

}
