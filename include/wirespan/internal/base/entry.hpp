// A key with its value.
#pragma once

#include <concepts>
#include <utility>

#include "config.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// An element of a map.
template <class K, class V>
struct Entry {
  K key{};
  V value{};

  /// For a `std::map` and its like.
  template <std::constructible_from<const K&> First, std::constructible_from<const V&> Second>
    requires(!std::is_reference_v<First> && !std::is_reference_v<Second> &&
             requires(K k, V v) { First{k}, Second{v}; })  // Braces refuse to narrow.
  constexpr operator std::pair<First, Second>() const {
    return {First(key), Second(value)};
  }
};

namespace detail {

template <class T>
inline constexpr bool is_entry = false;
template <class K, class V>
inline constexpr bool is_entry<Entry<K, V>> = true;

}

}
