// Sixteen bytes at once: one SSE2 register, which every x86-64 has, or two words elsewhere.
#pragma once

#include "endian.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

inline constexpr std::uint64_t high_bits = 0x8080808080808080;

#if defined(__SSE2__) && defined(__GNUC__)

using Lanes [[gnu::vector_size(16)]] = std::uint64_t;

/// Bit i is the high bit of byte i.
WIRESPAN_INLINE std::uint32_t high_bit_mask(Lanes lanes) {
  using Chars [[gnu::vector_size(16)]] = char;
  return static_cast<std::uint32_t>(__builtin_ia32_pmovmskb128(Chars(lanes)));
}

/// Zeros with plain stores. For over 80 bytes g++ would take `rep stos`, which is slow to start.
template <std::size_t Size>
  requires(Size >= sizeof(Lanes))
WIRESPAN_INLINE void store_zeros(void* memory) {
  Lanes zeros{};
  asm("" : "+x"(zeros));
  Byte* const to = static_cast<Byte*>(memory);
  constexpr std::size_t last = Size - sizeof zeros;
#pragma GCC unroll 64
  for (std::size_t at = 0; at < last; at += sizeof zeros) store(to + at, zeros);
  store(to + last, zeros);
}

/// Stores two words as one, so that a load of both need not wait.
template <class T>
WIRESPAN_INLINE void store_whole(void* to, const T& value) {
  if constexpr (sizeof value == sizeof(Lanes)) {
    const auto* const bytes = reinterpret_cast<const Byte*>(&value);
    store(to, Lanes{load<std::uint64_t>(bytes), load<std::uint64_t>(bytes + 8)});
  } else {
    store(to, value);
  }
}

#else

template <class T>
WIRESPAN_INLINE void store_whole(void* to, const T& value) {
  store(to, value);
}

template <std::size_t Size>
WIRESPAN_INLINE void store_zeros(void* memory) {
  std::memset(memory, 0, Size);
}

struct Lanes {
  std::uint64_t first;
  std::uint64_t second;

  friend Lanes operator|(Lanes a, Lanes b) { return {a.first | b.first, a.second | b.second}; }
};

WIRESPAN_INLINE std::uint32_t high_bit_mask(Lanes lanes) {
  const auto gather = [](const std::uint64_t& word) {
    const auto bytes = load_little<std::uint64_t>(reinterpret_cast<const Byte*>(&word));
    return static_cast<std::uint32_t>((bytes & high_bits) * 0x0002040810204081 >> 56);
  };
  return gather(lanes.first) | gather(lanes.second) << 8;
}

#endif

}
