// A field with presence as people write it by habit: `m.n == 5`, `m.n += 1`, `m.n == std::nullopt`.
// Where a value is wanted, an absent field counts as what `m.n()` gives: its default.
#pragma once

#include <optional>
#include <utility>

#include "oneof.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// Specialised for the members that may be absent: what they hold.
template <class Member>
struct Presence {};
template <class T, Constant Default>
struct Presence<Optional<T, Default>> {
  using Value = T;
};
template <class M>
struct Presence<Lazy<M>> {
  using Value = M;
};
template <auto Case, class T, Constant Default>
struct Presence<Alternative<Case, T, Default>> {
  using Value = typename MemberTraits<Alternative<Case, T, Default>>::Value;
};

template <class Member>
using HeldBy = typename Presence<Member>::Value;

template <class A, class B>
concept BothNumbers = std::is_arithmetic_v<A> && std::is_arithmetic_v<B>;

/// A member that holds a number, an enum or text, and a plain value of that kind.
template <class Member, class Plain>
concept ComparesWith =
    BothNumbers<HeldBy<Member>, Plain> || (Enum<Plain> && std::same_as<HeldBy<Member>, Plain>) ||
    (Textual<HeldBy<Member>> && (Textual<const Plain&> || ByteSource<const Plain&>));

/// Integers compare by value whatever their signs, as the caller's literal has lost its constness.
template <class Held, class Plain>
constexpr auto order_of(const Held& held, const Plain& plain) {
  if constexpr (std::integral<Held> && std::integral<Plain>) {
    if (std::cmp_equal(+held, +plain)) return std::strong_ordering::equal;
    return std::cmp_less(+held, +plain) ? std::strong_ordering::less
                                        : std::strong_ordering::greater;
  } else if constexpr (BothNumbers<Held, Plain>) {
    using Common = std::common_type_t<Held, Plain>;
    return static_cast<Common>(held) <=> static_cast<Common>(plain);
  } else if constexpr (Enum<Held>) {
    return held <=> plain;
  } else if constexpr (std::same_as<Held, Bytes> && std::is_array_v<Plain> && !ByteSource<Plain>) {
    return std::string_view(held) <=> without_last_nul(plain);
  } else if constexpr (Textual<const Plain&>) {
    return std::string_view(held) <=> std::string_view(plain);
  } else {
    return std::string_view(held) <=> std::string_view(Bytes(plain));
  }
}

}

/// Compares what the field reads as: `m.n == 5` is `m.n() == 5`.
template <class Member, class Plain>
  requires detail::ComparesWith<Member, Plain>
constexpr bool operator==(const Member& field, const Plain& value) {
  return std::is_eq(detail::order_of(field(), value));
}
template <class Member, class Plain>
  requires detail::ComparesWith<Member, Plain>
constexpr auto operator<=>(const Member& field, const Plain& value) {
  return detail::order_of(field(), value);
}

// The standard library's own would take an absent field for a value.
template <class Member, class T>
  requires detail::ComparesWith<Member, T>
void operator==(const Member&, const std::optional<T>&) = delete;  // Compare two std::optionals.
template <class Member, class T>
  requires detail::ComparesWith<Member, T>
void operator==(const std::optional<T>&, const Member&) = delete;  // Compare two std::optionals.
template <class Member, class T>
  requires detail::ComparesWith<Member, T>
void operator!=(const Member&, const std::optional<T>&) = delete;  // Compare two std::optionals.
template <class Member, class T>
  requires detail::ComparesWith<Member, T>
void operator!=(const std::optional<T>&, const Member&) = delete;  // Compare two std::optionals.

template <class Member, class = detail::HeldBy<Member>>
constexpr bool operator==(const Member& field, std::nullopt_t) {
  return !field.has_value();
}

// Each computes as the built-in one does, and makes the field present.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators.
#define WIRESPAN_COMPOUND(assignment, operation)                                            \
  template <class Member, class Number>                                                     \
    requires detail::BothNumbers<detail::HeldBy<Member>, Number>                            \
  constexpr Member& operator assignment(Member & field, Number number) {                    \
    using Common = decltype(field() operation number);                                      \
    const auto result = static_cast<Common>(field()) operation static_cast<Common>(number); \
    return field = static_cast<detail::HeldBy<Member>>(result);                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
WIRESPAN_COMPOUND(+=, +)
WIRESPAN_COMPOUND(-=, -)
WIRESPAN_COMPOUND(*=, *)
WIRESPAN_COMPOUND(/=, /)
WIRESPAN_COMPOUND(%=, %)
WIRESPAN_COMPOUND(&=, &)
WIRESPAN_COMPOUND(|=, |)
WIRESPAN_COMPOUND(^=, ^)
WIRESPAN_COMPOUND(<<=, <<)
WIRESPAN_COMPOUND(>>=, >>)
#undef WIRESPAN_COMPOUND

template <class Member>
  requires std::is_arithmetic_v<detail::HeldBy<Member>>
constexpr Member& operator++(Member& field) {
  return field += 1;
}
template <class Member>
  requires std::is_arithmetic_v<detail::HeldBy<Member>>
constexpr Member& operator--(Member& field) {
  return field -= 1;
}
/// These give the value that the field read as before.
template <class Member>
  requires std::is_arithmetic_v<detail::HeldBy<Member>>
constexpr auto operator++(Member& field, int) {
  const auto before = field();
  ++field;
  return before;
}
template <class Member>
  requires std::is_arithmetic_v<detail::HeldBy<Member>>
constexpr auto operator--(Member& field, int) {
  const auto before = field();
  --field;
  return before;
}

}
