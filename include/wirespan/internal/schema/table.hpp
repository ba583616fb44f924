// Field tables, and the checks that catch a mistake in one at compile time.
#pragma once

#include "codec.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// What a member's type says about its field.
template <class T, Shape S, Rule R = Rule::none>
struct MemberFacts {
  using Value = T;
  static constexpr bool known = true;
  static constexpr Shape shape = S;
  static constexpr Rule rules = R;
  static constexpr const void* default_address = nullptr;
};

/// Specialised beside each member type.
template <class T>
struct MemberTraits : MemberFacts<std::conditional_t<Simple<T>, T, bool>, Shape::implicit> {
  static constexpr bool known = Simple<T>;
};
template <class Pointer>
struct MemberPointer {
  static_assert(std::is_member_object_pointer_v<Pointer>,
                "wirespan: a field needs a pointer to a data member, such as &M::name");
};
template <class T, class Class>
struct MemberPointer<T Class::*> {
  using Type = T;
  using Owner = Class;
};

/// All that the typed code needs of a field but its name and its place.
template <std::uint32_t Number, class MemberType, Rule TableRules>
struct FieldFacts {
  using Member = MemberType;
  using Traits = MemberTraits<Member>;
  using Value = typename Traits::Value;
  static constexpr std::uint32_t number = Number;
  static constexpr Shape shape = Traits::shape;
  static constexpr Rule rules = TableRules | Traits::rules;
  using Code = Coding<Value, shape == Shape::map ? Rule::none : rules>;
  static constexpr FieldType type = Code::type;
  static constexpr bool packed =
      shape == Shape::repeated && is_scalar(type) && !has_rule(rules, Rule::unpacked);
  static constexpr std::uint32_t tag =
      make_tag(Number, packed ? WireType::length_delimited : Code::wire_type);

  static_assert(Number >= 1 && Number <= max_field_number,
                "wirespan: a field number must lie between 1 and 536,870,911");
  static_assert(Number < 19000 || Number > 19999,
                "wirespan: the field numbers 19,000 to 19,999 are reserved by protobuf");
  static_assert(
      Traits::known,
      "wirespan: this member has the wrong type for a field. Use int32_t, int64_t, "
      "uint32_t, uint64_t, bool, float, double, a 32-bit enum, String or Bytes, plain or "
      "in an Optional, Repeated or Map; for a message that has a Schema, Lazy or Repeated. For "
      "std::string, std::vector and their like, include <wirespan/mutable.hpp> first");
  static_assert(!has_rule(rules, Rule::zigzag) || type == FieldType::sint32 ||
                    type == FieldType::sint64,
                "wirespan: Rule::zigzag is only for int32_t and int64_t, and not with Rule::fixed");
  static_assert(!has_rule(rules, Rule::fixed) ||
                    (std::integral<Value> && type != FieldType::boolean),
                "wirespan: Rule::fixed is only for integers");
  static_assert(
      !has_rule(rules, Rule::closed) || shape == Shape::map ||
          (NamedEnum<Value> && shape != Shape::implicit),
      "wirespan: Rule::closed needs an enum that has a Schema, and a member with presence");
  static_assert(!has_rule(rules, Rule::unchecked_utf8) || type == FieldType::string,
                "wirespan: Rule::unchecked_utf8 is only for a String");
  static_assert(!has_rule(rules, Rule::group) ||
                    (type == FieldType::message && shape != Shape::map),
                "wirespan: Rule::group is only for a sub-message");
  static_assert(!has_rule(rules, Rule::required) || shape == Shape::optional,
                "wirespan: a required field must be an Optional or a Lazy");
  static_assert(!has_rule(rules, Rule::unpacked) || (shape == Shape::repeated && is_scalar(type)),
                "wirespan: Rule::unpacked is only for repeated numbers");
  static_assert(
      shape < Shape::repeated ||
          !has_rule(TableRules, Rule::zigzag | Rule::fixed | Rule::closed | Rule::unchecked_utf8),
      "wirespan: the rule of a repeated field's values goes in its type: Repeated<T, rule>");
};

}

/// A row of a table: a field's number, its name in the schema, and its member. `JsonName` is for
/// a name that differs from the usual lowerCamelCase.
template <std::uint32_t Number, detail::Constant Name, auto Pointer, Rule Rules = Rule::none,
          detail::Constant JsonName = "">
struct Field {
  using Owner = typename detail::MemberPointer<decltype(Pointer)>::Owner;
  using Facts =
      detail::FieldFacts<Number, typename detail::MemberPointer<decltype(Pointer)>::Type, Rules>;
  static_assert(Facts::shape != Shape::oneof, "wirespan: a member of a oneof needs a OneofField");

  static constexpr std::uint32_t number = Number;
  static constexpr std::string_view name = Name.text();
  static constexpr bool has_json_name = !JsonName.text().empty();
  static constexpr const char* json_name = has_json_name ? JsonName.values : nullptr;
  static constexpr const char* oneof = nullptr;
  /// The member of the message: for a `OneofField`, the union.
  static constexpr auto pointer = Pointer;
};

/// The row for a member of a oneof: it adds the oneof's name and its member in the message.
template <std::uint32_t Number, detail::Constant Name, detail::Constant OneofName, auto Oneof,
          auto Pointer, Rule Rules = Rule::none, detail::Constant JsonName = "">
struct OneofField {
  using Owner = typename detail::MemberPointer<decltype(Oneof)>::Owner;
  using Facts =
      detail::FieldFacts<Number, typename detail::MemberPointer<decltype(Pointer)>::Type, Rules>;
  static_assert(Facts::shape == Shape::oneof, "wirespan: a OneofField needs an Alternative");
  static_assert(static_cast<std::uint32_t>(Facts::Traits::choice) == Number,
                "wirespan: the value of an Alternative's case must be its field number");

  static constexpr std::uint32_t number = Number;
  static constexpr std::string_view name = Name.text();
  static constexpr bool has_json_name = !JsonName.text().empty();
  static constexpr const char* json_name = has_json_name ? JsonName.values : nullptr;
  static constexpr const char* oneof = OneofName.values;
  static constexpr auto pointer = Oneof;
  static constexpr auto alternative = Pointer;
};

/// The fields of a message, in ascending order of number.
template <class... Fields>
struct Table {};

namespace detail {

template <class Member, class M>
inline constexpr bool is_unknown_fields_of = false;

template <class M>
concept KeepsUnknownFields = is_unknown_fields_of<decltype(M::unknown_fields), M>;

/// Lists stand in for folds here, as compilers limit the length of a fold.
constexpr bool all(std::initializer_list<bool> conditions) {
  for (const bool condition : conditions) {
    if (!condition) return false;
  }
  return true;
}

template <class Order>
constexpr bool ordered(std::initializer_list<std::uint32_t> numbers, Order in_order) {
  std::uint32_t previous = 0;
  for (const std::uint32_t number : numbers) {
    if (!in_order(std::exchange(previous, number), number)) return false;
  }
  return true;
}

/// The rows that typed code works on. Those of an owning struct are made from its table.
template <class M>
struct RowsOf {
  using Type = typename Schema<M>::Fields;
};

template <class M, class = typename Schema<M>::Fields>
struct TableOf;

/// A message's table, checked as a whole.
template <class M, class... Fields>
struct TableOf<M, Table<Fields...>> {
  static constexpr std::size_t size = sizeof...(Fields);

  static_assert(std::is_trivially_copyable_v<M> && alignof(M) <= 8,
                "wirespan: a message must be a plain, trivially copyable struct. For one that "
                "owns its contents, include <wirespan/mutable.hpp> first");
  static_assert(size <= max_fields, "wirespan: a message may have 65,535 fields at most");
  static_assert(all({std::same_as<typename Fields::Owner, M>...}),
                "wirespan: this table lists a member of another struct");
  static_assert(ordered({Fields::number...}, [](auto a, auto b) { return a != b; }),
                "wirespan: this table uses a field number twice");
  static_assert(ordered({Fields::number...}, [](auto a, auto b) { return a <= b; }),
                "wirespan: a table must list its fields in ascending order of number, each once");
  static_assert(
      KeepsUnknownFields<M> || requires { requires Schema<M>::discards_unknown_fields; },
      "wirespan: give the struct a last member `UnknownFields<M> unknown_fields{};`, or "
      "say `static constexpr bool discards_unknown_fields = true;` in its Schema");

  /// A bit for each row without which a message may be incomplete, 64 to a word. A map entry
  /// without its message stands for an empty one, which may lack required fields.
  static constexpr auto required = [] {
    [[maybe_unused]] constexpr bool entry = requires { Schema<M>::map_entry; };
    std::array<std::uint64_t, size / 64 + 1> words{};
    std::size_t index = 0;
    for (const bool needed :
         std::initializer_list<bool>{(has_rule(Fields::Facts::rules, Rule::required) ||
                                      (entry && Fields::Facts::type == FieldType::message))...}) {
      if (needed) words[index / 64] |= seen_bit(index);
      ++index;
    }
    return words;
  }();
};

template <std::size_t I, class F>
struct Numbered {};
template <std::size_t I, class F>
F row_at(const Numbered<I, F>*);

template <class Indices, class... Fields>
struct NumberedRows;
template <std::size_t... I, class... Fields>
struct NumberedRows<std::index_sequence<I...>, Fields...> : Numbered<I, Fields>... {};

/// The first 16 rows of a table, and the rest. To find a row, a compiler tries each of a page.
template <class Rows>
struct FirstPage;
template <class... Fields>
struct FirstPage<Table<Fields...>> {
  using Page = NumberedRows<std::index_sequence_for<Fields...>, Fields...>;
};
template <class A, class B, class C, class D, class E, class F, class G, class H, class I, class J,
          class K, class L, class M, class N, class O, class P, class... Others>
struct FirstPage<Table<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Others...>> {
  using Page =
      NumberedRows<std::make_index_sequence<16>, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P>;
  using Rest = Table<Others...>;
};

template <class M, std::size_t Number>
struct PageOf : FirstPage<typename PageOf<M, Number - 1>::Rest> {};
template <class M>
struct PageOf<M, 0> : FirstPage<typename RowsOf<M>::Type> {};

template <class M, std::size_t I>
using FieldAt =
    decltype(row_at<I % 16>(static_cast<const typename PageOf<M, I / 16>::Page*>(nullptr)));

/// The member of row `F`: for a member of a oneof, its `Alternative`.
template <class F, class M>
WIRESPAN_INLINE constexpr auto& member_of(M& message) {
  if constexpr (F::Facts::shape == Shape::oneof) {
    return message.*F::pointer.*F::alternative;
  } else {
    return message.*F::pointer;
  }
}

}
}
