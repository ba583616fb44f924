// `==` between two members of one kind. Values compare as they do in a message: floats by their
// bits. The operators take any two types and are then constrained, so a user's own is chosen first.
#pragma once

#include "habits.hpp"
#include "maps/map.hpp"
#include "operators.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <class T>
bool same_field_value(const T& a, const T& b) {
  if constexpr (std::floating_point<T>) {
    return std::bit_cast<BitsOf<T>>(a) == std::bit_cast<BitsOf<T>>(b);
  } else if constexpr (Tabled<T>) {
    return EqualityNeedsWirespanHpp<T>::equal(a, b);
  } else {
    return a == b;
  }
}

template <class A, class B>
concept LikeOptionals = std::same_as<HeldBy<A>, HeldBy<B>>;

template <class Member>
inline constexpr bool is_repeated = false;
template <class T, Rule Rules>
inline constexpr bool is_repeated<Repeated<T, Rules>> = true;

template <class A, class B>
concept LikeLists = is_repeated<A> && is_repeated<B> &&
                    std::same_as<typename A::value_type, typename B::value_type>;

}

/// Both are absent, or both hold the same value.
template <class A, class B>
  requires detail::LikeOptionals<A, B>
bool operator==(const A& a, const B& b) {
  return a.has_value() == b.has_value() && (!a.has_value() || detail::same_field_value(a(), b()));
}

/// The same elements, in the same order.
template <class A, class B>
  requires detail::LikeLists<A, B>
bool operator==(const A& a, const B& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    detail::same_field_value<typename A::value_type>);
}

}
