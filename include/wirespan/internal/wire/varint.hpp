// Reading, sizing and writing single varints.
#pragma once

#include "../base/lanes.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

inline constexpr std::uint8_t max_varint_size = 10;

/// Each byte of a varint has seven bits of the value, and a mark that says that another follows.
inline constexpr std::uint32_t varint_digit = 0x7f;
inline constexpr std::uint32_t varint_mark = 0x80;

/// A value and the byte after it. `next` is null if the varint was cut short or too long.
struct Varint {
  const Byte* next;
  std::uint64_t value;
};

WIRESPAN_NOINLINE inline Varint read_varint_bytewise(const Byte* p, const Byte* end) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; p < end && shift < 64; shift += 7) {
    const Byte byte = *p++;
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return {p, value};
  }
  return {nullptr, 0};
}

/// Packs the low seven bits of each byte into 56 bits.
constexpr std::uint64_t squeeze_groups(std::uint64_t word) {
  word = (word & 0x007f007f007f007f) | ((word & 0x7f007f007f007f00) >> 1);
  word = (word & 0x00003fff00003fff) | ((word & 0x3fff00003fff0000) >> 2);
  return (word & 0x0fffffff) | ((word >> 32) << 28);
}

/// The inverse of `squeeze_groups`.
constexpr std::uint64_t spread_groups(std::uint64_t value) {
  value = (value & 0x0fffffff) | ((value & 0x00fffffff0000000) << 4);
  value = (value & 0x00003fff00003fff) | ((value & 0x0fffc0000fffc000) << 2);
  return (value & 0x007f007f007f007f) | ((value & 0x3f803f803f803f80) << 1);
}

/// Reads a varint of any length without branching on it. It must end by `end`, but the bytes up
/// to `limit` may be loaded.
WIRESPAN_INLINE Varint read_wide_varint(const Byte* p, const Byte* end, const Byte* limit) {
  if (WIRESPAN_UNLIKELY(limit - p < max_varint_size)) return read_varint_bytewise(p, end);
  const auto word = load_little<std::uint64_t>(p);
  const std::uint64_t tail = load_little<std::uint16_t>(p + 8);
  Lanes both{};
  if constexpr (little_endian) {
    both = Lanes{word, tail};
  } else {
    std::memcpy(&both, p, max_varint_size);
  }
  const auto size = static_cast<unsigned>(std::countr_zero(~high_bit_mask(both))) + 1;
  if (WIRESPAN_UNLIKELY(size > max_varint_size || p + size > end)) return {nullptr, 0};
  const std::uint64_t stops = ~word & high_bits;
  const std::uint64_t top_byte = (tail & (tail >> 1 | 0x7f)) & (0 - std::uint64_t{size > 8});
  return {p + size, squeeze_groups(word & (stops ^ (stops - 1))) | top_byte << 56};
}

WIRESPAN_NOINLINE inline Varint read_long_varint(const Byte* p, const Byte* end,
                                                 const Byte* limit) {
  return read_wide_varint(p, end, limit);
}

/// How a varint of several bytes is read. Without branches it costs the same at any length, and
/// little if the value is dropped. Where the value is used, branches for two and three bytes are
/// quicker on most fields, and much less code.
enum class Varints : std::uint8_t { branchless, stepwise };

/// Requires `p < end`.
template <Varints Way = Varints::branchless>
WIRESPAN_INLINE Varint read_varint(const Byte* p, const Byte* end,
                                   [[maybe_unused]] const Byte* limit) {
  std::uint64_t value = *p;
  if (WIRESPAN_LIKELY(value < 0x80)) return {p + 1, value};
  if constexpr (for_size) {
    return read_varint_bytewise(p, end);
  } else if constexpr (Way == Varints::stepwise) {
    // Each step takes the mark off the byte before it.
    if (WIRESPAN_LIKELY(end - p >= 2)) {
      const std::uint64_t second = p[1];
      value += (second - 1) << 7;
      if (second < 0x80) return {p + 2, value};
      if (WIRESPAN_LIKELY(end - p >= 3)) {
        const std::uint64_t third = p[2];
        if (third < 0x80) return {p + 3, value + ((third - 1) << 14)};
      }
    }
    return read_long_varint(p, end, limit);
  } else {
    return read_wide_varint(p, end, limit);
  }
}

/// The byte after a varint of any length, or `end`.
WIRESPAN_INLINE const Byte* skip_varint(const Byte* p, const Byte* end) {
  while (p != end) {
    if (*p++ < 0x80) break;
  }
  return p;
}

constexpr std::size_t varint_size(std::uint64_t value) {
  return (static_cast<std::size_t>(63 ^ std::countl_zero(value | 1)) * 9 + 73) / 64;
}

/// Writes exactly `varint_size(value)` bytes and returns their end.
inline Byte* write_varint(Byte* p, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) *p++ = static_cast<Byte>(value | 0x80);
  *p++ = static_cast<Byte>(value);
  return p;
}

/// Writes a varint, of two bytes or more without branching on how many, and returns its end. May
/// write all of the ten bytes from `p` on.
WIRESPAN_INLINE Byte* write_any_varint(Byte* p, std::uint64_t value) {
  if (value < 0x80) return *p = static_cast<Byte>(value), p + 1;
  const std::size_t size = varint_size(value);
  const std::size_t unmarked = size < 9 ? 9 - size : 0;
  store_little(p, spread_groups(value) | high_bits >> (8 * unmarked));
  store_little(p + 8, static_cast<std::uint16_t>(value >> 56 | 0x100));
  return p + size;
}

/// The same for a varint that ends at `p`. Returns its start, and may write the ten bytes before
/// `p`.
WIRESPAN_INLINE Byte* write_wide_varint_before(Byte* p, std::uint64_t value) {
  const std::size_t size = varint_size(value);
  const std::size_t span = size > 8 ? size : 8;
  p[-1] = 1;
  p[-1 - static_cast<std::ptrdiff_t>(value >> 63)] = static_cast<Byte>(value >> 56);
  store_little(p - span,
               spread_groups(value) << (8 * (span - size)) | high_bits >> (size > 8 ? 0 : 8));
  return p - size;
}

template <std::signed_integral T>
constexpr std::make_unsigned_t<T> to_zigzag(T value) {
  using Unsigned = std::make_unsigned_t<T>;
  return static_cast<Unsigned>(value) << 1 ^ static_cast<Unsigned>(value >> (8 * sizeof(T) - 1));
}

template <std::unsigned_integral T>
constexpr std::make_signed_t<T> from_zigzag(T value) {
  return static_cast<std::make_signed_t<T>>(value >> 1 ^ (T{0} - (value & 1)));
}

}
