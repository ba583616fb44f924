// The test for UTF-8, made cheap for the short ASCII text that most strings are.
#pragma once

#include "kernels.hpp"
#include "record.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Visits text of 1 to `long_text_size` bytes in overlapping words that lie wholly inside it, and
/// returns true if it is all ASCII. The number of words changes only at 4, 16 and every 64 bytes,
/// since a mispredicted branch costs more than a few words too many. `copy(at, word)` sees each.
template <class Copy>
WIRESPAN_INLINE bool scan_short_text(const Byte* p, std::size_t size, Copy copy) {
  const auto four = [&]<class Word>(Word seen, std::size_t at) WIRESPAN_INLINE_LAMBDA {
    const auto one = [&](std::size_t wanted) WIRESPAN_INLINE_LAMBDA {
      const std::size_t last = size - sizeof(Word);
      const std::size_t from = wanted < last ? wanted : last;
      const auto word = load<Word>(p + from);
      copy(from, word);
      return word;
    };
    constexpr std::size_t step = sizeof(Word);
    return static_cast<Word>(seen | one(at) | one(at + step) | one(at + 2 * step) |
                             one(at + 3 * step));
  };
  if (size >= 16) {
    Lanes seen = four(Lanes{}, 0);
    for (std::size_t at = 64; at < size; at += 64) seen = four(seen, at);
    return high_bit_mask(seen) == 0;
  }
  if (size >= 4) return (four(std::uint32_t{}, 0) & 0x80808080) == 0;
  return four(Byte{}, 0) < 0x80;
}

/// From this size on, the vector kernel and `memcpy` are quicker than `scan_short_text`.
inline constexpr std::size_t long_text_size = 256;

/// Copies text of 1 to `long_text_size` bytes, and returns true if it was all ASCII.
WIRESPAN_INLINE bool copy_short_text(Byte* to, const Byte* from, std::size_t size) {
  return scan_short_text(
      from, size, [to](std::size_t at, auto word) WIRESPAN_INLINE_LAMBDA { store(to + at, word); });
}

WIRESPAN_NOINLINE inline bool is_utf8(const Byte* p, std::size_t size) {
  if (!for_size && size - 1 < long_text_size && scan_short_text(p, size, [](std::size_t, auto) {}))
    return true;
  return size == 0 || valid_utf8(p, size);
}

/// True for most ASCII text of up to 61 bytes, with no branch on its size. The bytes up to `limit`
/// may be loaded.
WIRESPAN_INLINE bool is_short_ascii(Range text, const Byte* limit) {
  const std::size_t size = text.size();
  const Byte* const p = text.begin;
  if (for_size || WIRESPAN_UNLIKELY(size >= 62 || limit - p < 16)) return false;
  // Four loads, no more than 16 bytes apart. Only in text of under 16 do they pass its end.
  const std::size_t last = size > 16 ? size - 16 : 0;
  const std::size_t step = last * 3 / 8;
  const std::uint64_t mask = high_bit_mask(load<Lanes>(p) | load<Lanes>(p + step) |
                                           load<Lanes>(p + 2 * step) | load<Lanes>(p + last));
  return std::countr_zero(mask | std::uint64_t{1} << 63) >= static_cast<int>(size);
}

WIRESPAN_INLINE bool is_utf8(Range text, const Byte* limit) {
  return WIRESPAN_LIKELY(is_short_ascii(text, limit)) || is_utf8(text.begin, text.size());
}

}
