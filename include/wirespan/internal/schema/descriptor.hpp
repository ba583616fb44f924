// A schema as constant data, for the operations that are written once for all messages.
#pragma once

#include "rule.hpp"

namespace wirespan::inline WIRESPAN_ABI {

struct MessageDescriptor;

namespace detail {

struct Validation;

/// Returns where it stopped: `end` for a good message, and the end tag for a good group.
using QuickValidate = const Byte* (*)(const Byte* p, const Byte* end, Validation& validation,
                                      int depth);

using DescriptorGetter = const MessageDescriptor& (*)();

/// A descriptor that is a constant, or one that was made at run time. Call it as a getter.
class DescriptorSource {
 public:
  constexpr DescriptorSource(std::nullptr_t = nullptr) {}
  constexpr DescriptorSource(DescriptorGetter getter) : getter_(getter) {}
  constexpr explicit DescriptorSource(const MessageDescriptor& made) : made_(&made) {}

  const MessageDescriptor& operator()() const { return made_ != nullptr ? *made_ : getter_(); }
  bool operator==(const DescriptorSource&) const = default;

 private:
  DescriptorGetter getter_ = nullptr;
  const MessageDescriptor* made_ = nullptr;
};

/// What a field that was loaded at run time has for a `default_value`.
struct LoadedValue {
  alignas(8) Byte bytes[16] = {};
  const MessageDescriptor* message = nullptr;
};

/// The quick scan of a type that was loaded at run time. It is the start of that scan's table.
struct LoadedScan {
  const Byte* (*validate)(const Byte* p, const Byte* end, Validation& validation, int depth,
                          const LoadedScan& self);
};

/// Where a field's member lies. A member pointer has no constant offset, but the address of that
/// member in the default instance is a constant.
struct FieldLayout {
  const void* member;
  const void* default_value;  ///< Of the value's C++ type; null for zero.
  DescriptorGetter message;

  /// No compiled field has both a default and a getter, so that marks a loaded one, at no cost in
  /// size. Its getter is never called.
  [[nodiscard]] bool is_loaded() const { return message != nullptr && default_value != nullptr; }
};

struct MessageLayout {
  const void* default_instance;
  const void* unknown_fields;  ///< That member of the default instance; null if they are discarded.
  std::uint32_t size;
  std::uint32_t alignment;
  std::uint64_t required;  ///< See `seen_bit`.
  QuickValidate validate;  ///< Null if the type is `loaded`.
  /// Calls `use(context, memory)` with stack memory that can hold one such message, of `size`.
  bool (*with_stack_memory)(bool (*use)(void* context, void* memory), void* context,
                            std::size_t size);
  Index by_name{};  ///< Of the fields, by `name` and by `json_name`.
  Index reserved{};
  const LoadedScan* loaded = nullptr;

  /// A loaded type, with its names, lasts only as long as its pool.
  [[nodiscard]] bool is_loaded() const { return loaded != nullptr; }

  const Byte* scan(Range bytes, Validation& validation, int depth) const {
    return is_loaded() ? loaded->validate(bytes.begin, bytes.end, validation, depth, *loaded)
                       : validate(bytes.begin, bytes.end, validation, depth);
  }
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

/// The mark of field `index` in a set of fields that were met. Fields may share one, so that a
/// mark can only raise a suspicion.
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
  [[nodiscard]] const MessageDescriptor* message() const {
    if (layout.message == nullptr) return nullptr;
    if (!layout.is_loaded()) return &layout.message();
    return static_cast<const detail::LoadedValue*>(layout.default_value)->message;
  }
};

/// Field numbers, with both ends included.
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
  std::span<const NumberRange> extension_ranges{};  ///< Both ends ascend.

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
  detail::DescriptorSource extendee;
  /// A message whose only field is the extension.
  detail::DescriptorSource holder;
  detail::Listing listing{};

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
