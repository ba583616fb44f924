// What a schema says, at compile time.
#pragma once

#include "by_hand.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <auto A, auto B>
inline constexpr bool same_constant = false;
template <auto A>
inline constexpr bool same_constant<A, A> = true;

/// Whether `Selector`, a member pointer or the case of a oneof, names row `F`. A pointer to a oneof
/// names all its members.
template <class F, auto Selector>
inline constexpr bool selects = same_constant<F::pointer, Selector>;
template <class F, auto Selector>
  requires(F::Facts::shape == Shape::oneof && Enum<decltype(Selector)>)
inline constexpr bool selects<F, Selector> = same_constant<F::Facts::Traits::choice, Selector>;

/// The index of the first condition that holds, or their count.
constexpr std::size_t first_true(std::initializer_list<bool> conditions) {
  std::size_t index = 0;
  while (index != conditions.size() && !conditions.begin()[index]) ++index;
  return index;
}

/// The index of the first row that `Selector` names, or the table's size.
template <auto Selector, class... Fields>
consteval std::size_t find_row(Table<Fields...>) {
  return first_true({selects<Fields, Selector>...});
}

template <class M, auto Selector>
consteval std::size_t row_index() {
  constexpr std::size_t index = find_row<Selector>(typename Schema<M>::Fields{});
  static_assert(index < TableOf<M>::size, "wirespan: this is not a field of this message");
  return index;
}

template <class M, auto Selector>
using RowOf = FieldAt<M, row_index<M, Selector>()>;

template <auto Pointer>
using OwnerOf = typename MemberPointer<decltype(Pointer)>::Owner;

}

/// The full name of a message or an enum, such as "tensorflow.NodeDef".
template <class T>
  requires detail::Tabled<T> || detail::NamedEnum<T>
inline constexpr std::string_view type_name = Schema<T>::name;

/// `field_number<&NodeDef::op>`. The number of a oneof's member is the value of its case.
template <auto Pointer>
  requires(detail::RowOf<detail::OwnerOf<Pointer>, Pointer>::oneof == nullptr)
inline constexpr std::uint32_t field_number =
    detail::RowOf<detail::OwnerOf<Pointer>, Pointer>::number;

/// `field_name<&NodeDef::op>`: the name in the schema.
template <auto Pointer>
  requires(detail::RowOf<detail::OwnerOf<Pointer>, Pointer>::oneof == nullptr)
inline constexpr std::string_view field_name =
    detail::RowOf<detail::OwnerOf<Pointer>, Pointer>::name;

/// The schema as constant data.
template <detail::Tabled M>
[[nodiscard]] const MessageDescriptor& descriptor() {
  return detail::descriptor_of<M>;
}

/// Calls `visit(field, member)` for every field in order of number, set or not. `field.number` and
/// `field.name` are constants. The member of a oneof comes as its `Alternative`.
template <class M, class Visit>
  requires detail::Tabled<std::remove_const_t<M>>
constexpr void for_each_field(M& message, Visit&& visit) {
  [&]<class... Fields>(Table<Fields...>) {
    [[maybe_unused]] const bool in_order[] = {
        true, (static_cast<void>(visit(Fields{}, detail::member_of<Fields>(message))), true)...};
  }(typename detail::RowsOf<std::remove_const_t<M>>::Type{});
}

/// The first name that the schema gives this value, or "" if it has none.
template <detail::NamedEnum E>
[[nodiscard]] constexpr std::string_view enum_name(E value) {
  const EnumValue* const declared =
      detail::enum_descriptor<E>.find(static_cast<std::int32_t>(value));
  return declared != nullptr ? declared->name : "";
}

/// The value with this name in the schema, if there is one.
template <detail::NamedEnum E>
constexpr Maybe<E> enum_from_name(std::string_view name) {
  if (const EnumValue* const declared = detail::enum_descriptor<E>.find(name))
    return static_cast<E>(declared->number);
  return {};
}

}
