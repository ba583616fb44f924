// "Read every field" means computing this sum: the weight of every scalar that is present, plus
// one for every sub-message and map entry. A sum does not depend on order, so it is the same for
// every way of storing a map, and it costs too little to hide the library under test.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace bench {

template <class T>
  requires std::integral<T> || std::is_enum_v<T>
std::uint64_t weigh(T value) {
  return static_cast<std::uint64_t>(value);
}

inline std::uint64_t weigh(float value) { return std::bit_cast<std::uint32_t>(value); }
inline std::uint64_t weigh(double value) { return std::bit_cast<std::uint64_t>(value); }

/// Text and bytes weigh their length and their last byte, so that they must really be there.
template <class T>
  requires requires(const T& text) { text.data()[text.size()]; }
std::uint64_t weigh(const T& text) {
  const std::uint64_t size = text.size();
  return size == 0 ? 0 : size + static_cast<std::uint8_t>(text.data()[size - 1]);
}

}
