// Reading, sizing and writing single varints.
#pragma once

#include "endian.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

inline constexpr std::ptrdiff_t max_varint_size = 10;
inline constexpr std::uint64_t high_bits = 0x8080808080808080;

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
  const std::uint64_t stops = ~word & high_bits;
  // The ninth and tenth bytes, or zeros where the varint does not reach them.
  const std::uint64_t nine = stops == 0 ? 1 : 0;
  const std::uint64_t ninth = p[8] & (0 - nine);
  const std::uint64_t tenth = p[9] & (0 - (ninth >> 7));
  const auto last = static_cast<unsigned>(std::countr_zero(stops | std::uint64_t{1} << 63)) >> 3;
  const Byte* const next = p + 1 + last + nine + (ninth >> 7);
  if (WIRESPAN_UNLIKELY(next > end || tenth >= 0x80)) return {nullptr, 0};
  return {next, squeeze_groups(word & (stops ^ (stops - 1))) | (ninth & 0x7f) << 56 | tenth << 63};
}

/// Requires `p < end`.
WIRESPAN_INLINE Varint read_varint(const Byte* p, const Byte* end, const Byte* limit) {
  if (const Byte first = *p; first < 0x80) return {p + 1, first};
  return read_wide_varint(p, end, limit);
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

/// Writes a varint that ends at `p` and returns its start. May write all of the ten bytes before
/// `p`.
WIRESPAN_INLINE Byte* write_varint_before(Byte* p, std::uint64_t value) {
  const std::uint64_t groups = spread_groups(value);
  if (value >> 56 == 0) {
    const std::size_t size = varint_size(value);
    store_little(p - 8, groups << (64 - 8 * size) | high_bits >> 8);
    return p - size;
  }
  Byte* const start = p - 9 - (value >> 63);
  p[-1] = 1;
  store_little(start, groups | high_bits);
  start[8] = static_cast<Byte>(value >> 56);
  return start;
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
