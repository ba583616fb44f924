// Derives from a table by hand what a generated header states.
#pragma once

#include "describe.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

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
template <Generated M>
inline constexpr M default_instance<M>{};

/// A member pointer has no constant offset, but the member's address equals that of one byte here.
template <class M>
union Probe {
  Byte bytes[sizeof(M)]{};
  M message;
};
template <class M>
inline constexpr Probe<M> probe{};

/// The search starts at `hint`, so that members in their usual order take linear time together.
template <class M>
constexpr std::uint32_t offset_of(const void* member, std::uint32_t hint = 0) {
  while (probe<M>.bytes + hint != member) hint = hint + 1 < sizeof(M) ? hint + 1 : 0;
  return hint;
}

struct NoMessage {
  static constexpr MessageDescriptor descriptor{};
};

template <class Facts>
using HomeOfValue =
    std::conditional_t<Facts::type == FieldType::message, HomeOf<typename Facts::Value>, NoMessage>;

/// A field's descriptor without its names, its place and its message, so that like fields share the
/// work.
template <class Facts>
inline constexpr FieldDescriptor unplaced_field = [] {
  using Value = typename Facts::Value;
  FieldExtras extras{.rules = Facts::rules, .default_value = Facts::Traits::default_address};
  if constexpr (std::is_enum_v<Value>) extras.enumeration = &enum_descriptor<Value>;
  if constexpr (Facts::shape == Shape::map) {
    using Mapped = typename Facts::Traits::Mapped::Value;
    if constexpr (std::is_enum_v<Mapped>) extras.enumeration = &enum_descriptor<Mapped>;
  }
  return described(Facts::number, "", Facts::type, Facts::shape, 0, extras);
}();

template <class M, class... Rows>
struct DerivedFields {
  static constexpr std::size_t count = TableOf<M>::size;

  static constexpr FieldDescriptor placed(FieldDescriptor field, std::string_view name,
                                          const char* json_name, const char* oneof,
                                          std::uint32_t offset, const MessageDescriptor* message) {
    if (field.type == FieldType::message) field.layout.message = message;
    field.name = name;
    field.json_name = json_name;
    field.oneof = oneof;
    field.layout.offset = offset;
    return field;
  }

  static constexpr std::array<std::uint32_t, count + 1> offsets = [] {
    std::uint32_t last = 0;
    return std::array<std::uint32_t, count + 1>{
        (last = offset_of<M>(&(probe<M>.message.*Rows::pointer), last))..., last};
  }();

  template <class Indices>
  struct Listed;
  template <std::size_t... I>
  struct Listed<std::index_sequence<I...>> {
    static constexpr FieldDescriptor list[count + 1] = {
        placed(unplaced_field<typename Rows::Facts>, Rows::name, Rows::json_name, Rows::oneof,
               offsets[I], &HomeOfValue<typename Rows::Facts>::descriptor)...};
  };
  static constexpr const FieldDescriptor* list = Listed<std::index_sequence_for<Rows...>>::list;

  /// The keys of the index by name. Under sanitizers, g++ cannot compare a constant's address with
  /// null at compile time.
  static constexpr std::size_t items = count;
  static constexpr std::size_t keys_each = 2;
  static constexpr bool has_json_name[] = {Rows::has_json_name..., false};
  static constexpr std::uint32_t hash(std::size_t item, std::size_t which) {
    if (which == 0) return hash_of(list[item].name);
    return has_json_name[item] ? hash_of(list[item].json_name) : 0;
  }
};

template <class M, class... Fields>
DerivedFields<M, Fields...> derive_fields(Table<Fields...>);

template <class M>
struct FieldsOf : decltype(derive_fields<M>(typename Schema<M>::Fields{})) {};

template <class M>
struct ReservedNames {
  static constexpr std::size_t items = std::size(Schema<M>::reserved_names);
  static constexpr std::size_t keys_each = 1;
  static constexpr std::uint32_t hash(std::size_t item, std::size_t) {
    return hash_of(Schema<M>::reserved_names[item]);
  }
};

template <class M>
inline constexpr std::uint32_t unknown_fields_offset = MessageLayout::discarded;
template <KeepsUnknownFields M>
inline constexpr std::uint32_t unknown_fields_offset<M> =
    offset_of<M>(&probe<M>.message.unknown_fields, FieldsOf<M>::offsets.back());

template <class M>
constexpr MessageDescriptor describe_by_hand() {
  constexpr bool is_entry = requires { Schema<M>::map_entry; };
  MessageDescriptor type =
      describe_struct<FieldsOf<M>::list, FieldsOf<M>::count, Slot{sizeof(M), alignof(M)},
                      unknown_fields_offset<M>, is_entry>(Schema<M>::name);
  type.message_set = MessageSet<M>;
  type.layout.default_instance = &default_instance<M>;
  type.layout.by_name = index_of<FieldsOf<M>>;
  if constexpr (requires { Schema<M>::extension_ranges; })
    type.extension_ranges = Schema<M>::extension_ranges;
  if constexpr (requires { Schema<M>::reserved_names; }) {
    type.reserved_names = Schema<M>::reserved_names;
    type.layout.reserved = index_of<ReservedNames<M>>;
  }
  return type;
}

template <class M>
constinit const MessageDescriptor ByHand<M>::descriptor = describe_by_hand<M>();

}
