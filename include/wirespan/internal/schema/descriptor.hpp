// A schema as constant data, for the operations that are written once for all messages.
#pragma once

#include "../wire/view.hpp"
#include "rule.hpp"

namespace wirespan::inline WIRESPAN_ABI {

struct MessageDescriptor;

namespace detail {

struct Validation;

using DescriptorGetter = const MessageDescriptor& (*)();

/// Where a field's member lies. A member pointer has no constant offset, but the address of that
/// member in the default instance is a constant.
struct FieldLayout {
  const void* member;
  const void* default_value;  ///< Of the value's C++ type; null for zero.
  DescriptorGetter message;
};

struct MessageLayout {
  const void* default_instance;
  const void* unknown_fields;  ///< That member of the default instance; null if they are discarded.
  std::uint32_t size;
  std::uint32_t alignment;
  std::uint64_t required;  ///< See `seen_bit`.
  bool (*validate)(const Byte* p, const Byte* end, Validation& validation, int depth);
  /// Calls `use(context, memory)` with stack memory that can hold one such message.
  bool (*with_scratch)(bool (*use)(void* context, void* memory), void* context);
};

/// The mark of field `index` in a set of fields that were met. Fields may share one, so that a
/// mark can only raise a suspicion.
constexpr std::uint64_t seen_bit(std::size_t index) { return std::uint64_t{1} << (index % 64); }

}

struct EnumDescriptor {
  std::string_view name;
  std::span<const EnumValue> values;  ///< As declared, aliases included.

  /// The first value with this number, or null.
  [[nodiscard]] constexpr const EnumValue* find(std::int32_t number) const {
    for (const EnumValue& value : values) {
      if (value.number == number) return &value;
    }
    return nullptr;
  }
  [[nodiscard]] constexpr const EnumValue* find(std::string_view value_name) const {
    for (const EnumValue& value : values) {
      if (value.name == value_name) return &value;
    }
    return nullptr;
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
    return layout.message != nullptr ? &layout.message() : nullptr;
  }
};

struct MessageDescriptor {
  std::string_view name;
  std::span<const FieldDescriptor> fields;  ///< In ascending order of number.
  std::span<const std::string_view> reserved_names;
  bool message_set;
  detail::MessageLayout layout;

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
    for (const FieldDescriptor& field : fields) {
      if (field.name == field_name) return &field;
    }
    return nullptr;
  }
};

/// An extension with its type erased: what `extensions<...>` lists.
struct ExtensionDescriptor {
  detail::DescriptorGetter extendee;
  /// A message whose only field is the extension.
  detail::DescriptorGetter holder;

  [[nodiscard]] const FieldDescriptor& field() const { return holder().fields[0]; }
  /// By name too, as a shared library may have its own copy of a descriptor.
  [[nodiscard]] bool extends(const MessageDescriptor& type) const {
    return &extendee() == &type || extendee().name == type.name;
  }
};

/// The extensions that an operation knows. The others are unknown fields to it.
using Extensions = std::span<const ExtensionDescriptor>;

namespace detail {

struct EncodeState;

}

/// The code that is made for each message. To compile it once in a program of many files, put
/// `extern template struct wirespan::Codec<M>;` in a header and
/// `template struct wirespan::Codec<M>;` in one source file. Its members are not for callers.
template <class M>
struct Codec {
  static const MessageDescriptor& descriptor();
  static M fill(const detail::Byte* p, const detail::Byte* end, const detail::Byte* limit);
  static M fill_any(detail::View view);
  WIRESPAN_INLINE static M fill(detail::View view) {
    if (WIRESPAN_LIKELY(view.is(detail::View::adjacent)))
      return fill(view.begin(), view.end(), view.limit());
    return fill_any(view);
  }
  static bool validate(const detail::Byte* p, const detail::Byte* end,
                       detail::Validation& validation, int depth);
  static M validate_and_fill(const detail::Byte* p, const detail::Byte* end,
                             detail::Validation& validation, int depth);
  static detail::Byte* write(const M& message, detail::Byte* p, detail::EncodeState& state,
                             int depth);
  static detail::Byte* write_root(const M& message, detail::EncodeState& state, int depth);
  static std::uint64_t measure(const M& message, std::uint64_t size, detail::EncodeState& state,
                               int depth);
};

}
