// The tables of owning structs. Each has a lazy twin, whose table says what its fields are: for a
// `Mutable<M>` that is `M`, and for a struct with a table by hand it is made here.
#pragma once

#include "holding.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// A message that owns its contents: an aggregate with the names and the notation of `M`. The
/// plugin writes one for each message under the option `mutable`.
template <class M>
struct Mutable {
  static_assert(sizeof(M*) == 0,
                "wirespan: include the schema's NAME.wirespan.mutable.hpp, which the plugin writes "
                "under the option `mutable`");
};

/// A row of a `Mutable`'s table: the member for the same row of its lazy struct. For a field of a
/// oneof, the oneof and its member.
template <auto Pointer, auto Alternative = nullptr>
struct MutableField;

namespace detail {

/// A `std::optional` makes a struct an owning one, although it may be trivially copyable.
template <class Row>
inline constexpr bool is_optional_row = false;
template <std::uint32_t Number, auto Name, auto Pointer, Rule Rules, auto JsonName>
inline constexpr bool is_optional_row<Field<Number, Name, Pointer, Rules, JsonName>> =
    is_nullable<typename MemberPointer<decltype(Pointer)>::Type>;

template <class Rows>
inline constexpr bool has_optional_row = false;
template <class... Rows>
inline constexpr bool has_optional_row<Table<Rows...>> = !all({!is_optional_row<Rows>...});

}

/// The row of an owning struct's table by hand. Its twin's row has the facts, and the checks.
template <std::uint32_t Number, detail::Constant Name, auto Pointer, Rule Rules,
          detail::Constant JsonName>
  requires(
      !std::is_trivially_copyable_v<typename detail::MemberPointer<decltype(Pointer)>::Owner> ||
      detail::is_nullable<typename detail::MemberPointer<decltype(Pointer)>::Type>)
struct Field<Number, Name, Pointer, Rules, JsonName> {};

namespace detail {

template <Tabled T>
  requires(!Generated<T> &&
           (!std::is_trivially_copyable_v<T> || has_optional_row<typename Schema<T>::Fields>))
inline constexpr bool owns_contents<T> = true;

template <class T, class = typename Schema<T>::Fields>
struct Twin;

/// A struct of numbers alone is a lazy struct, and its own twin inside an owning one.
template <class T>
struct TwinOf {
  using Type = std::conditional_t<OwningMessage<T>, Twin<T>, T>;
};
template <class M>
struct TwinOf<Mutable<M>> {
  using Type = M;
};

template <OwningMessage T>
inline constexpr const MessageDescriptor& descriptor_of<T> =
    descriptor_of<typename TwinOf<T>::Type>;

template <Job J, OwningMessage T>
inline constexpr bool is_small<J, T> = is_small<J, typename TwinOf<T>::Type>;

template <class T>
consteval auto twin_value() {
  if constexpr (OwnedText<T>) {
    return std::type_identity<std::conditional_t<is_byte_vector<T>, Bytes, String>>{};
  } else if constexpr (Tabled<T>) {
    return std::type_identity<typename TwinOf<T>::Type>{};
  } else {
    static_assert(
        Scalar<T>,
        "wirespan: this member has the wrong type for a field of an owning struct. Use "
        "int32_t, int64_t, uint32_t, uint64_t, bool, float, double, a 32-bit enum, "
        "std::string, a std::vector of bytes or a struct that has a Schema, plain or in a "
        "std::optional, std::unique_ptr, std::vector, std::map or std::unordered_map");
    return std::type_identity<T>{};
  }
}

template <class T>
using TwinValue = typename decltype(twin_value<T>())::type;

inline constexpr Rule value_rules =
    Rule::zigzag | Rule::fixed | Rule::closed | Rule::unchecked_utf8;

constexpr Rule only(Rule rules, Rule kept) {
  return static_cast<Rule>(static_cast<unsigned>(rules) & static_cast<unsigned>(kept));
}

/// A map's rule is for its key and for its value, wherever it fits.
template <class T>
consteval Rule fitting(Rule rules) {
  if (std::same_as<T, String>) return only(rules, Rule::unchecked_utf8);
  if (Enum<T>) return only(rules, Rule::closed);
  if (!std::integral<T> || std::same_as<T, bool>) return Rule::none;
  return only(rules, std::is_signed_v<T> ? Rule::zigzag | Rule::fixed : Rule::fixed);
}

template <class Member, Rule Rules>
consteval auto twin_member() {
  if constexpr (OwnedMap<Member>) {
    using K = TwinValue<typename Member::key_type>;
    using V = TwinValue<typename Member::mapped_type>;
    static_assert((fitting<K>(Rules) | fitting<V>(Rules)) == only(Rules, value_rules),
                  "wirespan: this rule fits neither the key nor the value of its map");
    return std::type_identity<Map<K, V, fitting<K>(Rules), fitting<V>(Rules)>>{};
  } else if constexpr (OwnedList<Member>) {
    return std::type_identity<
        Repeated<TwinValue<typename Member::value_type>, only(Rules, value_rules)>>{};
  } else if constexpr (Tabled<ValueIn<Member>>) {
    return std::type_identity<Lazy<TwinValue<ValueIn<Member>>>>{};
  } else if constexpr (is_nullable<Member> || HasPresence<Member>) {
    return std::type_identity<Optional<TwinValue<ValueIn<Member>>>>{};
  } else {
    return std::type_identity<TwinValue<Member>>{};
  }
}

/// A row as an owning struct's table has it.
template <class Row>
struct GivenRow {
  static_assert(sizeof(Row*) == 0,
                "wirespan: an owning struct's table by hand takes only Fields. "
                "For a oneof, generate a Mutable");
};

template <auto Pointer, auto Alternative>
struct GivenRow<MutableField<Pointer, Alternative>> {
  static constexpr auto pointer = Pointer;
  static constexpr auto alternative = Alternative;
  using Member =
      typename MemberPointer<std::conditional_t<std::is_null_pointer_v<decltype(Alternative)>,
                                                decltype(Pointer), decltype(Alternative)>>::Type;
};

template <std::uint32_t Number, auto Name, auto Pointer, Rule Rules, auto JsonName>
struct GivenRow<Field<Number, Name, Pointer, Rules, JsonName>> : GivenRow<MutableField<Pointer>> {
  using Member = typename MemberPointer<decltype(Pointer)>::Type;
  struct Slot {
    typename decltype(twin_member<Member, Rules>())::type value{};
  };
  using TwinField =
      Field<Number, Name, &Slot::value,
            OwnedList<Member> || OwnedMap<Member>
                ? only(Rules, static_cast<Rule>(~static_cast<unsigned>(value_rules) & 0xff))
                : Rules,
            JsonName>;
};

template <class T, class... Rows>
struct Twin<T, Table<Rows...>> : GivenRow<Rows>::Slot... {
  static_assert(
      all({std::same_as<
          typename MemberPointer<std::remove_const_t<decltype(GivenRow<Rows>::pointer)>>::Owner,
          T>...}),
      "wirespan: this table lists a member of another struct");
  static_assert(
      KeepsUnknownFields<T> || requires { requires Schema<T>::discards_unknown_fields; },
      "wirespan: give the struct a member `MutableUnknownFields<M> unknown_fields{};`, or say "
      "`static constexpr bool discards_unknown_fields = true;` in its Schema");
  UnknownFields<Twin> unknown_fields{};
};

template <class T, class Row>
struct TwinRow : GivenRow<Row>::TwinField {
  using Owner = Twin<T>;
};

template <class LazyFacts, class OwningMember>
struct OwningFacts : LazyFacts {
  using Twin = LazyFacts;
  using Member = OwningMember;
  static constexpr bool owning = true;
};

/// The twin's row, with the owning struct's member.
template <class LazyRow, class Row>
struct OwningRow : LazyRow {
  using Facts = OwningFacts<typename LazyRow::Facts, typename GivenRow<Row>::Member>;
  static constexpr auto pointer = GivenRow<Row>::pointer;
  static constexpr auto alternative = GivenRow<Row>::alternative;
};

template <class... LazyRows, class... Rows>
Table<OwningRow<LazyRows, Rows>...> owning_rows(Table<LazyRows...>, Table<Rows...>);

template <OwningMessage T>
struct RowsOf<T> {
  using Type = decltype(owning_rows(typename Schema<typename TwinOf<T>::Type>::Fields{},
                                    typename Schema<T>::Fields{}));
};

template <OwningMessage T, class... Rows>
struct TableOf<T, Table<Rows...>> : TableOf<typename TwinOf<T>::Type> {};

/// Calls `visit(row)` with each row of the table, in order.
template <Tabled T, class Visit>
WIRESPAN_INLINE void for_each_row(Visit visit) {
  [&]<std::size_t... I>(std::index_sequence<I...>) WIRESPAN_INLINE_LAMBDA {
    [[maybe_unused]] const bool in_order[] = {
        true, (visit(std::integral_constant<std::size_t, I>{}), true)...};
  }(std::make_index_sequence<TableOf<T>::size>{});
}

template <std::size_t I, class T>
WIRESPAN_INLINE auto& member_at(T& message) {
  return member_of<FieldAt<std::remove_const_t<T>, I>>(message);
}

template <Tabled T>
void clear_fields(T& message);

/// Makes a member absent, zero or empty. Strings and vectors keep their capacity.
template <class Member>
WIRESPAN_INLINE void clear_member(Member& member) {
  if constexpr (Tabled<Member>) {
    clear_fields(member);
  } else if constexpr (requires { member.clear(); }) {
    member.clear();
  } else if constexpr (HasPresence<Member>) {
    if (member.has_value()) member = Member{};
  } else {
    member = Member{};
  }
}

template <Tabled T>
void clear_fields(T& message) {
  for_each_row<T>([&](auto row) { clear_member(member_at<row>(message)); });
  if constexpr (KeepsUnknownFields<T>) message.unknown_fields = {};
}

/// For a value that has just been made: absent fields are zero, whatever a struct's initialisers
/// say.
template <class T>
WIRESPAN_INLINE T& blank(T& made) {
  if constexpr (Tabled<T> && !is_generated<T>) clear_fields(made);
  return made;
}

/// The message of a singular member, which is made present and blank if it was absent.
template <class Member>
WIRESPAN_INLINE auto& opened_child(Member& member) {
  if constexpr (is_generated<ValueIn<Member>>) {
    return opened(member);
  } else {
    return is_present(member) ? opened(member) : blank(opened(member));
  }
}

}

template <class T, class... Rows>
struct Schema<detail::Twin<T, Table<Rows...>>> {
  static constexpr std::string_view name = Schema<T>::name;
  using Fields = Table<detail::TwinRow<T, Rows>...>;
};

}
