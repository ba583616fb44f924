// Little-endian loads and stores at any alignment.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "config.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

using Byte = std::uint8_t;

inline constexpr bool little_endian = std::endian::native == std::endian::little;

template <class T>
concept Number = std::is_arithmetic_v<T> && sizeof(T) <= 8;

/// Copies an object out of memory that may be unaligned or declared as another type.
template <class T>
  requires std::is_trivially_copyable_v<T>
WIRESPAN_INLINE T load(const void* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, sizeof value);
  return value;
}

template <class T>
  requires std::is_trivially_copyable_v<T>
WIRESPAN_INLINE void store(void* to, const T& value) {
  std::memcpy(to, static_cast<const void*>(&value), sizeof value);
}

template <Number T>
WIRESPAN_INLINE T load_little(const Byte* from) {
  if constexpr (little_endian) {
    return load<T>(from);
  } else {
    Byte reversed[sizeof(T)];
    for (std::size_t i = 0; i < sizeof(T); ++i) reversed[i] = from[sizeof(T) - 1 - i];
    return load<T>(reversed);
  }
}

template <Number T>
WIRESPAN_INLINE void store_little(Byte* to, T value) {
  if constexpr (little_endian) {
    store(to, value);
  } else {
    Byte native[sizeof(T)];
    store(native, value);
    for (std::size_t i = 0; i < sizeof(T); ++i) to[i] = native[sizeof(T) - 1 - i];
  }
}

/// Copies `count` numbers between the wire's byte order and the machine's, in either direction.
template <Number T>
void copy_little(void* to, const void* from, std::size_t count) {
  if constexpr (little_endian) {
    if (count != 0) std::memcpy(to, from, count * sizeof(T));
  } else {
    for (std::size_t at = 0; at < count * sizeof(T); at += sizeof(T)) {
      store(static_cast<Byte*>(to) + at, load_little<T>(static_cast<const Byte*>(from) + at));
    }
  }
}

WIRESPAN_INLINE std::uintptr_t address(const void* p) {
  return reinterpret_cast<std::uintptr_t>(p);
}

WIRESPAN_INLINE std::size_t distance(const Byte* from, const Byte* to) {
  return static_cast<std::size_t>(to - from);
}

}
