// Derives a message's descriptor from its table.
#pragma once

#include <array>

#include "table.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <class T>
inline constexpr T value_initialised{};

template <class M, class... Fields>
constexpr M make_blank(Table<Fields...>) {
  M message{};
  [[maybe_unused]] const bool cleared[] = {
      true, (message.*Fields::pointer = value_initialised<
                 typename MemberPointer<std::remove_const_t<decltype(Fields::pointer)>>::Type>,
             true)...};
  return message;
}

/// What no bytes decode to: every field is absent, whatever its member's initialiser says.
template <class M>
inline constexpr M default_instance = make_blank<M>(typename Schema<M>::Fields{});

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
inline constexpr const EnumDescriptor* enum_in_json = nullptr;
template <NamedEnum E>
  requires requires { Schema<E>::json_values; }
inline constexpr const EnumDescriptor* enum_in_json<E> = &json_enum_descriptor<E>;

template <class E>
inline constexpr EnumDescriptor enum_descriptor{};
template <NamedEnum E>
inline constexpr EnumDescriptor enum_descriptor<E>{Schema<E>::name, values_of<E>, number_index<E>,
                                                   index_of<EnumNames<E>>, enum_in_json<E>};

template <std::size_t Size>
WIRESPAN_NOINLINE bool with_stack_memory(bool (*use)(void*, void*), void* context, std::size_t) {
  alignas(8) Byte memory[Size];
  return use(context, memory);
}

/// A field's descriptor without its names and its place, so that like fields share the work.
template <class Facts>
inline constexpr FieldDescriptor unplaced_field = [] {
  using Value = typename Facts::Value;
  FieldDescriptor field{{},
                        nullptr,
                        nullptr,
                        nullptr,
                        Facts::number,
                        Facts::type,
                        Facts::shape,
                        Facts::rules,
                        Facts::Code::wire_type,
                        {nullptr, Facts::Traits::default_address, nullptr}};
  if constexpr (Facts::type == FieldType::message) field.layout.message = &Codec<Value>::descriptor;
  if constexpr (std::is_enum_v<Value>) field.enumeration = &enum_descriptor<Value>;
  if constexpr (Facts::shape == Shape::map) {
    using Mapped = typename Facts::Traits::Mapped::Value;
    if constexpr (std::is_enum_v<Mapped>) field.enumeration = &enum_descriptor<Mapped>;
  }
  return field;
}();

constexpr FieldDescriptor placed(FieldDescriptor field, std::string_view name,
                                 const char* json_name, const char* oneof, const void* member) {
  field.name = name;
  field.json_name = json_name;
  field.oneof = oneof;
  field.layout.member = member;
  return field;
}

template <class M, class... Fields>
constexpr std::array<FieldDescriptor, sizeof...(Fields)> describe_fields(Table<Fields...>) {
  return {placed(unplaced_field<typename Fields::Facts>, Fields::name, Fields::json_name,
                 Fields::oneof, &(default_instance<M>.*Fields::pointer))...};
}

template <class M>
inline constexpr auto field_descriptors = describe_fields<M>(typename Schema<M>::Fields{});

/// Under sanitizers, g++ cannot compare a constant's address with null at compile time.
template <class M, class = typename Schema<M>::Fields>
inline constexpr std::nullptr_t rows_with_json_name{};
template <class M, class... Fields>
inline constexpr std::array<bool, sizeof...(Fields)> rows_with_json_name<M, Table<Fields...>>{
    Fields::has_json_name...};

template <class M>
struct FieldNames {
  static constexpr std::size_t items = TableOf<M>::size;
  static constexpr std::size_t keys_each = 2;
  static constexpr std::uint32_t hash(std::size_t item, std::size_t which) {
    const FieldDescriptor& field = field_descriptors<M>[item];
    if (which == 0) return hash_of(field.name);
    return rows_with_json_name<M>[item] ? hash_of(field.json_name) : 0;
  }
};

template <class M>
struct ReservedNames {
  static constexpr std::size_t items = std::size(Schema<M>::reserved_names);
  static constexpr std::size_t keys_each = 1;
  static constexpr std::uint32_t hash(std::size_t item, std::size_t) {
    return hash_of(Schema<M>::reserved_names[item]);
  }
};

template <class M>
concept MessageSet = requires { requires Schema<M>::message_set; };

template <class M>
constexpr MessageDescriptor describe_message() {
  constexpr std::size_t scratch_size = (sizeof(M) + 127) / 128 * 128;
  MessageDescriptor type{Schema<M>::name,
                         field_descriptors<M>,
                         {},
                         MessageSet<M>,
                         {&default_instance<M>, nullptr, sizeof(M), alignof(M), 0,
                          &Codec<M>::validate, &with_stack_memory<scratch_size>}};
  for (const std::uint64_t word : TableOf<M>::required) type.layout.required |= word;
  if constexpr (TableOf<M>::size > longest_unindexed_list)
    type.layout.by_name = index_of<FieldNames<M>>;
  if constexpr (requires { Schema<M>::reserved_names; }) {
    type.reserved_names = Schema<M>::reserved_names;
    type.layout.reserved = index_of<ReservedNames<M>>;
  }
  if constexpr (requires { Schema<M>::extension_ranges; })
    type.extension_ranges = Schema<M>::extension_ranges;
  if constexpr (KeepsUnknownFields<M>)
    type.layout.unknown_fields = &default_instance<M>.unknown_fields;
  return type;
}

template <class M>
inline constexpr MessageDescriptor message_descriptor = describe_message<M>();

/// See `names_deep_types`.
struct Reading {
  template <class M>
  static constexpr auto code = (static_cast<void>(&Codec<M>::descriptor), &Codec<M>::validate);
};

}

template <class M>
const MessageDescriptor& Codec<M>::descriptor() {
  static_assert(detail::names_deep_types<detail::Reading, M>);
  return detail::message_descriptor<M>;
}

}
