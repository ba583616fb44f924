// The test for UTF-8, made cheap for the short ASCII text that most strings are.
#pragma once

#include "kernels.hpp"
#include "record.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

#if defined(__SSE2__) && defined(__GNUC__)
/// Bit i is the high bit of `p[i]`, for 16 bytes.
WIRESPAN_INLINE std::uint64_t high_bit_mask(const Byte* p) {
  using Lanes = char __attribute__((vector_size(16)));
  return static_cast<std::uint32_t>(__builtin_ia32_pmovmskb128(load<Lanes>(p)));
}
#else
WIRESPAN_INLINE std::uint64_t high_bit_mask(const Byte* p) {
  constexpr std::uint64_t gather = 0x0002040810204081;
  return (load_little<std::uint64_t>(p) & high_bits) * gather >> 56 |
         (load_little<std::uint64_t>(p + 8) & high_bits) * gather >> 56 << 8;
}
#endif

/// The same for 64 bytes.
WIRESPAN_INLINE std::uint64_t high_bit_mask64(const Byte* p) {
  return high_bit_mask(p) | high_bit_mask(p + 16) << 16 | high_bit_mask(p + 32) << 32 |
         high_bit_mask(p + 48) << 48;
}

/// True if all of the text is ASCII. Loads nothing outside it.
WIRESPAN_INLINE bool is_ascii(const Byte* p, std::size_t size) {
  const auto word = [p](std::size_t at) { return load<std::uint64_t>(p + at); };
  std::uint64_t seen = 0;
  if (size >= 16) {
    for (std::size_t at = 0; at + 16 < size; at += 16) seen |= word(at) | word(at + 8);
    seen |= word(size - 16) | word(size - 8);
  } else if (size >= 8) {
    seen = word(0) | word(size - 8);
  } else if (size >= 4) {
    seen = load<std::uint32_t>(p) | load<std::uint32_t>(p + size - 4);
  } else if (size != 0) {
    seen = static_cast<Byte>(p[0] | p[size / 2] | p[size - 1]);
  }
  return (seen & high_bits) == 0;
}

/// From this size on, the vector kernel is quicker than a first test for ASCII.
inline constexpr std::size_t long_text_size = 256;

WIRESPAN_NOINLINE inline bool is_utf8(const Byte* p, std::size_t size) {
  return (size < long_text_size && is_ascii(p, size)) || valid_utf8(p, size);
}

/// The same where the bytes up to `limit` may be loaded, so that short text needs no loop.
WIRESPAN_INLINE bool is_utf8(Range text, const Byte* limit) {
  const std::size_t size = text.size();
  if (size <= 32 && limit - text.begin >= 32) {
    const std::uint64_t mask = high_bit_mask(text.begin) | high_bit_mask(text.begin + 16) << 16;
    const auto ascii = static_cast<unsigned>(std::countr_zero(mask | std::uint64_t{1} << 32));
    if (WIRESPAN_LIKELY(ascii >= size)) return true;
  }
  return is_utf8(text.begin, size);
}

}
