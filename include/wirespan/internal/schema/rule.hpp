// The vocabulary of field tables: rules, types, and the templates that a schema specialises.
#pragma once

#include "../base/bytes.hpp"
#include "../wire/record.hpp"
#include "index.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// What a member's C++ type leaves open about its field. Combine rules with `|`.
enum class Rule : std::uint8_t {
  none = 0,
  zigzag = 1,          ///< sint32, sint64
  fixed = 2,           ///< fixed32, fixed64, sfixed32, sfixed64
  closed = 4,          ///< Undeclared values of the enum are unknown fields.
  unchecked_utf8 = 8,  ///< A string that may hold any bytes, as in proto2.
  group = 16,          ///< A sub-message between tags instead of behind a length.
  required = 32,
  unpacked = 64,       ///< Repeated numbers are written one record each.
  debug_redact = 128,  ///< The value is kept out of logs and error messages.
};

constexpr Rule operator|(Rule a, Rule b) {
  return static_cast<Rule>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// The type of a field's values, as a .proto file names it.
enum class FieldType : std::uint8_t {
  int32,
  int64,
  uint32,
  uint64,
  sint32,
  sint64,
  boolean,
  enumeration,
  fixed32,
  sfixed32,
  float32,
  fixed64,
  sfixed64,
  float64,
  string,
  bytes,
  message,
};

/// How a field holds its values.
enum class Shape : std::uint8_t {
  implicit,  ///< One value, which is not written if it is zero or empty.
  optional,  ///< One value or none. Sub-messages and required fields have this shape too.
  oneof,     ///< A member of a oneof.
  repeated,
  map,
};

struct EnumValue {
  std::string_view name;
  std::int32_t number;
};

/// Specialised for each message, with its `name` and `Fields`, and for each enum, with its `name`
/// and `values`.
template <class T>
struct Schema;

namespace detail {

template <class M>
concept Tabled = std::is_class_v<M> && requires { typename Schema<M>::Fields; };

/// mutable.hpp makes it true for the structs that own their contents.
template <class M>
inline constexpr bool owns_contents = false;

}

/// A lazy struct: one that has a field table, and borrows what its fields hold.
template <class M>
concept Message = detail::Tabled<M> && !detail::owns_contents<M>;

/// A struct that has a field table and owns what its fields hold: see mutable.hpp.
template <class T>
concept OwningMessage = detail::Tabled<T> && detail::owns_contents<T>;

namespace detail {

constexpr bool has_rule(Rule rules, Rule any_of) {
  return (static_cast<unsigned>(rules) & static_cast<unsigned>(any_of)) != 0;
}

/// A literal as a template argument: a string, or one value of any other type.
template <class T, std::size_t N>
struct Constant {
  T values[N]{};

  consteval Constant(T value) : values{value} {}
  consteval Constant(const T (&text)[N]) {
    for (std::size_t i = 0; i < N; ++i) values[i] = text[i];
  }
  [[nodiscard]] constexpr std::string_view text() const { return {values, N - 1}; }
};
template <class T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
Constant(T) -> Constant<T, 1>;
template <std::size_t N>
Constant(const char (&)[N]) -> Constant<char, N>;

template <class T>
concept Scalar =
    std::same_as<T, std::int32_t> || std::same_as<T, std::int64_t> ||
    std::same_as<T, std::uint32_t> || std::same_as<T, std::uint64_t> || std::same_as<T, bool> ||
    std::same_as<T, float> || std::same_as<T, double> || (std::is_enum_v<T> && sizeof(T) == 4);

template <class T>
concept Simple = Scalar<T> || Text<T>;

template <class T>
concept Enum = std::is_enum_v<T>;

constexpr WireType wire_type_of(FieldType type, Rule rules) {
  if (type <= FieldType::enumeration) return WireType::varint;
  if (type <= FieldType::float32) return WireType::fixed32;
  if (type <= FieldType::float64) return WireType::fixed64;
  return has_rule(rules, Rule::group) ? WireType::group : WireType::length_delimited;
}

constexpr bool is_scalar(FieldType type) { return type < FieldType::string; }

template <class T>
consteval FieldType field_type(Rule rules) {
  using enum FieldType;
  const bool fixed = has_rule(rules, Rule::fixed);
  const bool zigzag = has_rule(rules, Rule::zigzag);
  if (std::same_as<T, std::int32_t>) return fixed ? sfixed32 : zigzag ? sint32 : int32;
  if (std::same_as<T, std::int64_t>) return fixed ? sfixed64 : zigzag ? sint64 : int64;
  if (std::same_as<T, std::uint32_t>) return fixed ? fixed32 : uint32;
  if (std::same_as<T, std::uint64_t>) return fixed ? fixed64 : uint64;
  if (std::same_as<T, bool>) return boolean;
  if (std::same_as<T, float>) return float32;
  if (std::same_as<T, double>) return float64;
  if (std::is_enum_v<T>) return enumeration;
  if (std::same_as<T, String>) return string;
  return std::same_as<T, Bytes> ? bytes : message;
}

template <class E>
concept NamedEnum = std::is_enum_v<E> && requires { Schema<E>::values; };

/// Finds an enum's values by number.
struct NumberIndex {
  bool consecutive = false;  ///< Each number is one more than the last, so it needs no table.
  Index hashed{};

  [[nodiscard]] constexpr const EnumValue* find(std::span<const EnumValue> values,
                                                std::int32_t number) const {
    if (!consecutive) {
      return hashed.find(values, number,
                         [number](const EnumValue& value) { return value.number == number; });
    }
    const std::uint32_t at =
        static_cast<std::uint32_t>(number) - static_cast<std::uint32_t>(values[0].number);
    return at < values.size() ? &values[at] : nullptr;
  }
};

template <NamedEnum E>
inline constexpr std::span<const EnumValue> values_of = Schema<E>::values;

constexpr bool are_consecutive(std::span<const EnumValue> values) {
  const EnumValue* const value = values.data();
  for (std::size_t i = 1, size = values.size(); i < size; ++i) {
    if (value[i].number != std::int64_t{value[i - 1].number} + 1) return false;
  }
  return !values.empty();
}

template <NamedEnum E>
struct EnumNumbers {
  static constexpr std::size_t items = values_of<E>.size();
  static constexpr std::size_t keys_each = 1;
  static constexpr std::uint32_t hash(std::size_t item, std::size_t) {
    return hash_of(Schema<E>::values[item].number);
  }
};

template <NamedEnum E>
inline constexpr NumberIndex number_index = [] {
  NumberIndex index{are_consecutive(values_of<E>)};
  // NOLINTNEXTLINE(bugprone-branch-clone): in an instance, both branches may be left out.
  if constexpr (requires { Schema<E>::by_number; }) {
    index.hashed = stated_index(Schema<E>::by_number);
  } else if constexpr (!are_consecutive(values_of<E>)) {
    index.hashed = index_of<EnumNumbers<E>>;
  }
  return index;
}();

/// A bit for each declared value from 0 to 63.
template <NamedEnum E>
inline constexpr std::uint64_t small_values = [] {
  std::uint64_t bits = 0;
  for (const EnumValue& value : Schema<E>::values) {
    if (value.number >= 0 && value.number < 64) bits |= std::uint64_t{1} << value.number;
  }
  return bits;
}();

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// How values of type `T` lie on the wire under `Rules`.
template <class T, Rule Rules>
struct Coding {
  using Value = T;
  static constexpr FieldType type = field_type<T>(Rules);
  static constexpr WireType wire_type = wire_type_of(type, Rules);
  static constexpr bool closed = has_rule(Rules, Rule::closed);
  static constexpr bool checked_text =
      type == FieldType::string && !has_rule(Rules, Rule::unchecked_utf8);

  WIRESPAN_INLINE static T from_varint(std::uint64_t bits) {
    if constexpr (has_rule(Rules, Rule::zigzag)) {
      return from_zigzag(static_cast<std::make_unsigned_t<T>>(bits));
    } else if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(static_cast<std::int32_t>(bits));
    } else {
      return static_cast<T>(bits);
    }
  }

  WIRESPAN_INLINE static std::uint64_t to_varint(T value) {
    if constexpr (has_rule(Rules, Rule::zigzag)) {
      return to_zigzag(value);
    } else if constexpr (std::is_enum_v<T>) {
      return static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(value)});
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }

  /// The varint, or the bits of a fixed-width value.
  WIRESPAN_INLINE static auto to_wire(T value) {
    if constexpr (wire_type == WireType::varint) {
      return to_varint(value);
    } else {
      return std::bit_cast<BitsOf<T>>(value);
    }
  }

  /// False for a value that belongs among the unknown fields.
  WIRESPAN_INLINE static bool admits([[maybe_unused]] const T& value) {
    if constexpr (closed) {
      const auto number = static_cast<std::uint32_t>(value);
      if (WIRESPAN_LIKELY(number < 64)) return (small_values<T> >> number & 1) != 0;
      return number_index<T>.find(values_of<T>, static_cast<std::int32_t>(value)) != nullptr;
    } else {
      return true;
    }
  }
};

}
}
