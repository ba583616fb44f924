// Derives a message's descriptor from its table.
#pragma once

#include <array>

#include "table.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <class M>
inline constexpr M default_instance{};

template <class E>
inline constexpr EnumDescriptor enum_descriptor{};
template <NamedEnum E>
inline constexpr EnumDescriptor enum_descriptor<E>{Schema<E>::name, Schema<E>::values};

template <std::size_t Size>
WIRESPAN_NOINLINE bool with_stack_memory(bool (*use)(void*, void*), void* context) {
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

template <class M>
inline constexpr MessageDescriptor message_descriptor =
                                       [] {
                                         constexpr std::size_t scratch_size =
                                             std::bit_ceil(sizeof(M) | 127);
                                         MessageDescriptor type{
                                             Schema<M>::name, field_descriptors<M>, {},
                                             requires {requires Schema<M>::message_set;
                                       },
{
  &default_instance<M>, nullptr, sizeof(M), alignof(M), TableOf<M>::required, &Codec<M>::validate,
      &with_stack_memory<scratch_size>
}
};
if constexpr (requires { Schema<M>::reserved_names; }) {
  type.reserved_names = Schema<M>::reserved_names;
}
if constexpr (KeepsUnknownFields<M>) {
  type.layout.unknown_fields = &default_instance<M>.unknown_fields;
}
return type;
}
();
}

template <class M>
const MessageDescriptor& Codec<M>::descriptor() {
  return detail::message_descriptor<M>;
}
}
