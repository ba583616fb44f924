// A schema as plain data, which names no code. A generated header states it, a table by hand
// yields it at compile time, and a pool makes it at run time.
#pragma once

#include "../wire/view.hpp"
#include "rule.hpp"

namespace wirespan::inline WIRESPAN_ABI {

struct MessageDescriptor;

namespace detail {

/// What a scan by tables does with the records of one field number: see steps.hpp.
struct ScanStep {
  enum Check : std::uint8_t {
    unknown,
    // These take no record with a length.
    varint,
    closed_enum,
    fixed32,
    fixed64,
    group,
    group_element,
    // These take one.
    varints,
    run32,
    run64,
    bytes,
    text,
    element,  ///< A message in a list or a map.
    child,
  };

  Check check = unknown;
  std::uint8_t mark = 0;
  std::uint16_t field = 0;  ///< Its index.
};

/// The number of fields that a message may have.
inline constexpr std::size_t max_fields = 65535;

template <class Table>
struct Row;

/// Where the number of its active member lies in a lazy struct's oneof.
inline constexpr std::uint32_t oneof_number_offset = 16;

struct FieldLayout {
  const MessageDescriptor* message = nullptr;
  const void* default_value = nullptr;  ///< Of the value's C++ type; null for zero.
  std::uint32_t offset = 0;             ///< Of its member in the lazy struct.
  bool is_loaded = false;               ///< See `MessageLayout`.
};

/// What a scan needs for most records, where it takes one load to find: see steps.hpp.
struct ScanTable {
  /// The numbers below this have a tag of one byte.
  static constexpr std::uint32_t short_numbers = 16;

  ScanStep::Check checks[short_numbers] = {};
  std::uint64_t required = 0;  ///< The marks of the fields that it requires.
  std::uint64_t singular =
      0;  ///< Those of the sub-messages that would be split if they came again.
  const MessageDescriptor* children[short_numbers] = {};  ///< Not of groups.
  const ScanStep* steps = nullptr;
  std::uint32_t direct = 0;  ///< See `direct_numbers`.
};

struct MessageLayout : ScanTable {
  static constexpr std::uint32_t discarded = 0xffffffff;

  std::uint32_t size = 0;
  const Row<MessageDescriptor>* rows = nullptr;
  const Row<MessageDescriptor>* rows_end = nullptr;  ///< Of those to write.
  const void* default_instance = nullptr;
  std::uint32_t unknown_fields = discarded;  ///< The offset of that member.
  std::uint8_t alignment = 1;
  bool is_loaded = false;  ///< A loaded type, with its names, lasts only as long as its pool.
  Index by_name{};         ///< Of the fields, by `name` and by `json_name`.
  Index reserved{};
  /// Only for a large loaded type, which must not choose how much stack a recursion takes. Calls
  /// `use(context, memory)` with memory of that size.
  bool (*with_heap_memory)(bool (*use)(void* context, void* memory), void* context,
                           std::size_t size) = nullptr;
};

/// The list that an extension stands first in, and the indexes of that list.
struct Listing {
  const void* list = nullptr;
  std::size_t size = 0;
  Index by_number{};
  Index by_name{};

  /// False for a part or a copy of the list.
  template <class Item>
  [[nodiscard]] bool covers(std::span<const Item> items) const {
    return list == items.data() && size == items.size();
  }
};

/// A bit in a set of fields that were met.
constexpr std::uint64_t seen_bit(std::size_t index) { return std::uint64_t{1} << (index % 64); }

}

struct EnumDescriptor {
  std::string_view name;
  std::span<const EnumValue> values;  ///< As declared, aliases included.

  detail::NumberIndex by_number{};
  detail::Index by_name{};
  /// The same values under their names in JSON. Null unless the schema gives one another name.
  const EnumDescriptor* in_json = nullptr;

  /// The first value with this number, or null.
  [[nodiscard]] constexpr const EnumValue* find(std::int32_t number) const {
    return by_number.find(values, number);
  }
  [[nodiscard]] constexpr const EnumValue* find(std::string_view value_name) const {
    return by_name.find(values, value_name,
                        [value_name](const EnumValue& value) { return value.name == value_name; });
  }
};

struct FieldDescriptor {
  std::string_view name;  ///< For an extension, its full name.
  const char* json_name;  ///< Null unless the schema gives one.
  const char* oneof;      ///< The name of its oneof, or null.
  const EnumDescriptor* enumeration;
  std::uint32_t number;
  FieldType type;  ///< For a map, `message`: its entry.
  Shape shape;
  Rule rules;
  WireType wire_type;  ///< Of one value.
  detail::FieldLayout layout;

  [[nodiscard]] constexpr bool has(Rule rule) const { return detail::has_rule(rules, rule); }

  /// The sub-message's type, a map's entry type with its fields `key` and `value`, or null.
  [[nodiscard]] constexpr const MessageDescriptor* message() const { return layout.message; }
};

/// Field numbers from `first` to `last`, both included.
struct NumberRange {
  std::uint32_t first;
  std::uint32_t last;
};

struct MessageDescriptor {
  std::string_view name;
  std::span<const FieldDescriptor> fields;  ///< In ascending order of number.
  std::span<const std::string_view> reserved_names;
  bool message_set;
  detail::MessageLayout layout;
  std::span<const NumberRange> extension_ranges{};  ///< In ascending order, and apart.

  /// The field with this number, or null. Takes logarithmic time at most.
  [[nodiscard]] constexpr const FieldDescriptor* find(std::uint32_t number) const {
    std::size_t high = number < fields.size() ? number : fields.size();
    if (high != 0 && fields[high - 1].number == number) return &fields[high - 1];
    for (std::size_t low = 0; low < high;) {
      const std::size_t middle = (low + high) / 2;
      if (fields[middle].number == number) return &fields[middle];
      if (fields[middle].number < number) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return nullptr;
  }

  /// The field with this name, or null.
  [[nodiscard]] constexpr const FieldDescriptor* find(std::string_view field_name) const {
    return layout.by_name.find(fields, field_name, [field_name](const FieldDescriptor& field) {
      return field.name == field_name;
    });
  }
};

/// An extension with its type erased: what `extensions<...>` lists.
struct ExtensionDescriptor {
  const MessageDescriptor* extendee_type = nullptr;
  const MessageDescriptor* holder_type = nullptr;
  detail::Listing listing{};

  [[nodiscard]] const MessageDescriptor& extendee() const { return *extendee_type; }
  /// A message whose only field is the extension.
  [[nodiscard]] const MessageDescriptor& holder() const { return *holder_type; }
  [[nodiscard]] const FieldDescriptor& field() const { return holder().fields[0]; }
  /// By name too, as a shared library may have its own copy of a descriptor.
  [[nodiscard]] bool extends(const MessageDescriptor& type) const {
    const MessageDescriptor& own = extendee();
    return &own == &type || (own.name == type.name && own.message_set == type.message_set);
  }
};

/// The extensions that an operation knows. The others are unknown fields to it.
using Extensions = std::span<const ExtensionDescriptor>;

namespace detail {

/// The size of a value's C++ type; for a message, of its `Lazy`.
constexpr std::size_t value_size(FieldType type) {
  using enum FieldType;
  switch (type) {
    case boolean: return 1;
    case int64:
    case uint64:
    case sint64:
    case fixed64:
    case sfixed64:
    case float64: return 8;
    case string:
    case bytes: return sizeof(std::string_view);
    case message: return sizeof(View);
    default: return 4;
  }
}

struct ExtensionKey {
  std::string_view extendee;
  std::uint32_t number;
};

constexpr std::uint32_t hash_of(const ExtensionKey& key) {
  return hash_of(static_cast<std::int32_t>(hash_of(key.extendee) + key.number));
}

/// Takes constant time in a whole list of `extensions<...>` or of a pool, else linear time.
inline const ExtensionDescriptor* find_extension(Extensions known, const MessageDescriptor& type,
                                                 std::uint32_t number) {
  if (known.empty()) return nullptr;
  const Listing& listing = known[0].listing;
  return (listing.covers(known) ? listing.by_number : Index{})
      .find(known, ExtensionKey{type.name, number}, [&](const ExtensionDescriptor& extension) {
        return extension.field().number == number && extension.extends(type);
      });
}

/// The field that describes each value: for a map, that of its entry.
inline const FieldDescriptor& value_field(const FieldDescriptor& field) {
  return field.shape == Shape::map ? field.message()->fields[1] : field;
}

/// The field of a map's values, to judge a new one by. The entry's own is never closed, as on the
/// wire it is the whole entry that becomes unknown.
inline FieldDescriptor judged_value(const FieldDescriptor& map) {
  FieldDescriptor value = value_field(map);
  if (map.has(Rule::closed)) value.rules = value.rules | Rule::closed;
  return value;
}

/// The state of one validation.
struct Validation {
  const Byte* limit;  ///< The end of the whole input.
  Extensions extensions{};
  Fault fault{};  ///< Only the general code sets it.
  /// A sub-message may be split, or a required field missing: only a walk over the merged
  /// message can tell.
  bool needs_walk = false;
  /// The quick scan has stopped short, so the general code must find out why.
  bool stopped_short = false;
};

}
}
