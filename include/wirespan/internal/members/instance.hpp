// Reading and writing a struct's members through its descriptor.
#pragma once

#include "../schema/by_hand.hpp"
#include "oneof.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// One value of any field. Which part counts depends on the field's type.
struct Datum {
  /// A number: signed ones sign-extended, a bool as 0 or 1, a float or double as its bits.
  std::uint64_t bits = 0;
  std::string_view text{};
  View message{};
};

constexpr bool is_signed(FieldType type) {
  using enum FieldType;
  return type == int32 || type == int64 || type == sint32 || type == sint64 || type == sfixed32 ||
         type == sfixed64 || type == enumeration;
}

constexpr std::uint64_t widen(FieldType type, std::uint32_t bits) {
  if (!is_signed(type)) return bits;
  return static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(bits)});
}

/// Whether a sign and a magnitude are a value of an integer type. If so, `bits` is that value.
constexpr bool fit_integer(FieldType type, bool negative, std::uint64_t magnitude,
                           std::uint64_t& bits) {
  const std::uint64_t all = value_size(type) == 8 ? ~std::uint64_t{0} : 0xffffffff;
  bits = negative ? 0 - magnitude : magnitude;
  if (is_signed(type)) return magnitude <= all / 2 + (negative ? 1 : 0);
  return magnitude <= (negative ? 0 : all);
}

/// `Datum::bits` for a varint or fixed-width value from the wire.
constexpr std::uint64_t bits_from_wire(FieldType type, std::uint64_t raw) {
  const auto low = static_cast<std::uint32_t>(raw);
  if (type == FieldType::boolean) return raw != 0 ? 1 : 0;
  if (type == FieldType::sint32) return static_cast<std::uint64_t>(std::int64_t{from_zigzag(low)});
  if (type == FieldType::sint64) return static_cast<std::uint64_t>(from_zigzag(raw));
  return value_size(type) == 4 ? widen(type, low) : raw;
}

constexpr std::uint64_t bits_to_wire(FieldType type, std::uint64_t bits) {
  const bool zigzag = type == FieldType::sint32 || type == FieldType::sint64;
  return zigzag ? to_zigzag(static_cast<std::int64_t>(bits)) : bits;
}

inline Datum load_value(FieldType type, const void* value) {
  if (type == FieldType::message) return {.message = load<View>(value)};
  if (!is_scalar(type)) return {.text = load<std::string_view>(value)};
  if (type == FieldType::boolean) return {load<bool>(value) ? 1U : 0U};
  if (value_size(type) == 8) return {load<std::uint64_t>(value)};
  return {widen(type, load<std::uint32_t>(value))};
}

inline void store_value(FieldType type, void* value, const Datum& datum) {
  if (type == FieldType::message) return store(value, datum.message);
  if (!is_scalar(type)) return store(value, datum.text);
  if (type == FieldType::boolean) return store(value, datum.bits != 0);
  if (value_size(type) == 8) return store(value, datum.bits);
  store(value, static_cast<std::uint32_t>(datum.bits));
}

/// A struct with its type erased. `Memory` is `Byte` or `const Byte`.
template <class Memory>
struct BasicInstance {
  const MessageDescriptor* type;
  Memory* object;

  operator BasicInstance<const Byte>() const
    requires(!std::is_const_v<Memory>)
  {
    return {type, object};
  }

  [[nodiscard]] Memory* member(const FieldDescriptor& field) const {
    return object + field.layout.offset;
  }

  /// The view of a repeated field or a map.
  [[nodiscard]] View view(const FieldDescriptor& field) const { return load<View>(member(field)); }

  [[nodiscard]] View unknown_fields() const {
    const std::uint32_t offset = type->layout.unknown_fields;
    return offset != MessageLayout::discarded ? load<View>(object + offset) : View{};
  }

  /// Whether a singular field would be written.
  [[nodiscard]] bool has(const FieldDescriptor& field) const {
    const Byte* const value = member(field);
    if (field.shape == Shape::oneof) return active_number(value) == field.number;
    if (field.type == FieldType::message) return load<View>(value).data != nullptr;
    if (field.shape == Shape::optional) return load<bool>(value + value_size(field.type));
    const Datum datum = load_value(field.type, value);
    return datum.bits != 0 || !datum.text.empty();
  }

  /// The value of a singular field, or its default.
  [[nodiscard]] Datum get(const FieldDescriptor& field) const {
    if (field.shape == Shape::implicit || has(field)) return load_value(field.type, member(field));
    const void* const fallback = field.layout.default_value;
    return fallback != nullptr ? load_value(field.type, fallback) : Datum{};
  }

  void set(const FieldDescriptor& field, const Datum& datum) const {
    Byte* const value = member(field);
    store_value(field.type, value, datum);
    if (field.shape == Shape::oneof) {
      set_active_number(value, field.number);
    } else if (field.shape == Shape::optional && field.type != FieldType::message) {
      store(value + value_size(field.type), true);
    }
  }

  void set_view(const FieldDescriptor& field, View replacement) const {
    store(member(field), replacement);
  }

  void set_unknown_fields(View replacement) const {
    const std::uint32_t offset = type->layout.unknown_fields;
    if (offset != MessageLayout::discarded) store(object + offset, replacement);
  }

  void clear(const FieldDescriptor& field) const {
    if (field.shape == Shape::repeated || field.shape == Shape::map) return set_view(field, {});
    if (field.shape == Shape::oneof) {
      if (has(field)) set_active_number(member(field), 0);
      return;
    }
    store_value(field.type, member(field), {});
    if (field.shape == Shape::optional && field.type != FieldType::message) {
      store(member(field) + value_size(field.type), false);
    }
  }

  /// Makes `object`, which may be uninitialised, a default instance.
  void reset() const { std::memcpy(object, type->layout.default_instance, type->layout.size); }
};

using Instance = BasicInstance<const Byte>;
using MutableInstance = BasicInstance<Byte>;

template <Message M>
Instance instance_of(const M& message) {
  return {&descriptor_of<M>, reinterpret_cast<const Byte*>(&message)};
}

template <Message M>
MutableInstance mutable_instance_of(M& message) {
  return {&descriptor_of<M>, reinterpret_cast<Byte*>(&message)};
}

}
