// Packed varints a window of bytes at a time, with no branch that depends on one varint's length.
// Written once over the few operations in which AVX2 and NEON differ. Little-endian only.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "../../base/config.hpp"
#include "portable.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail::windows {

using portable::element_at;
inline constexpr std::size_t group = 8;  // elements that are widened or narrowed at once

// For each of a group of four-byte lanes, the positions of the bytes that it takes.
struct alignas(32) LanePicks {
  std::uint32_t lanes[group];
};

// No vector crosses this interface, so the code below needs no instruction set of its own.
template <class T>
concept InstructionSet = requires(std::uint8_t* bytes, void* array, std::uint64_t word) {
  // Bit i is the top bit of byte i, for 8 to `window_size` bytes.
  { T::top_bits(bytes, window_size) } -> std::same_as<std::uint64_t>;
  // Eight 7-bit digits, from a byte each to side by side, and back.
  { T::gather(word) } -> std::same_as<std::uint64_t>;
  { T::spread(word) } -> std::same_as<std::uint64_t>;
  // The word's lowest bits: all of them if 64 to 255 are asked for.
  { T::low_bits(word, window_size) } -> std::same_as<std::uint64_t>;
  // Whether each of a group of elements is, on the wire, a number of at most so many bits.
  { T::template fit<VarintKind::u32, 7>(array) } -> std::same_as<bool>;
  // A group of one-byte varints to elements, and back.
  T::template widen<VarintKind::u32>(bytes, array);
  T::template narrow<VarintKind::u32>(array, bytes);
  // A group of varints of up to four bytes to elements, from the 16 bytes that the picks lie in.
  T::template decode_lanes<VarintKind::u32>(bytes, LanePicks{}, array);
};

// Up to eight bytes as a word, padded with zeros, without reading past them.
WIRESPAN_INLINE std::uint64_t load_short(const std::uint8_t* p, std::size_t n) {
  if (n >= 4) {
    return load<std::uint32_t>(p) | std::uint64_t{load<std::uint32_t>(p + n - 4)} << (n - 4) * 8;
  }
  if (n == 0) return 0;
  return p[0] | std::uint64_t{p[n / 2]} << n / 2 * 8 | std::uint64_t{p[n - 1]} << (n - 1) * 8;
}

WIRESPAN_INLINE std::size_t ones(std::uint64_t bits) {
  return static_cast<std::size_t>(std::popcount(bits));
}

WIRESPAN_INLINE std::size_t lowest_one(std::uint64_t bits) {
  return static_cast<std::size_t>(std::countr_zero(bits));
}

// The top bits of the `size` bytes at `p + at`, where at least eight bytes end at `at + size`.
template <InstructionSet Isa>
WIRESPAN_INLINE std::uint64_t window_bits(const std::uint8_t* p, std::size_t at, std::size_t size) {
  if (at == 0) return Isa::top_bits(p, size);
  return Isa::top_bits(p + at + size - window_size, window_size) >> (window_size - size);
}

// Non-zero if `Length` bits in a row are set, for eight or ten.
template <int Length>
WIRESPAN_INLINE std::uint64_t runs_of(std::uint64_t bits) {
  const std::uint64_t two = bits & bits >> 1;
  const std::uint64_t four = two & two >> 2;
  return four & four >> 4 & two >> (Length - 2);
}

template <InstructionSet Isa>
WIRESPAN_INLINE bool valid_varints(const std::uint8_t* p, std::size_t n) {
  if (n == 0) return true;
  if (p[n - 1] >= 0x80) return false;
  if (n <= max_varint_size) return true;
  if (n <= window_size) return runs_of<max_varint_size>(Isa::top_bits(p, n)) == 0;
  // The windows overlap, so that any ten bytes lie wholly inside one of them.
  std::uint64_t overlong =
      runs_of<max_varint_size>(Isa::top_bits(p + n - window_size, window_size));
  for (std::size_t at = 0; at < n - window_size; at += window_size - (max_varint_size - 1)) {
    overlong |= runs_of<max_varint_size>(Isa::top_bits(p + at, window_size));
  }
  return overlong == 0;
}

template <InstructionSet Isa>
WIRESPAN_INLINE std::size_t count_varints(const std::uint8_t* p, std::size_t n) {
  if (n <= 8) return n - ones(load_short(p, n) & high_bits);
  std::size_t continued = 0;
  std::size_t at = 0;
  for (; n - at > window_size; at += window_size)
    continued += ones(Isa::top_bits(p + at, window_size));
  return n - continued - ones(window_bits<Isa>(p, at, n - at));
}

// Decodes a run of at most eight bytes, in registers.
template <InstructionSet Isa, VarintKind K>
WIRESPAN_INLINE std::size_t decode_word(const std::uint8_t* p, std::size_t n, void* out,
                                        std::size_t capacity) {
  const std::uint64_t word = load_short(p, n);
  const std::uint64_t digits = Isa::gather(word);
  std::size_t count = 0;
  std::size_t start = 0;
  for (std::uint64_t ends = Isa::low_bits(~word & high_bits, n * 8); ends != 0 && count < capacity;
       ends &= ends - 1) {
    const std::size_t stop = (lowest_one(ends) / 8 + 1) * 7;
    portable::write_element<K>(out, count++, Isa::low_bits(digits, stop) >> start);
    start = stop;
  }
  return count;
}

// The digits in the first eight bytes of the varint at `p`, where eight bytes can be read.
template <InstructionSet Isa>
WIRESPAN_INLINE std::uint64_t read_eight(const std::uint8_t* p) {
  const auto word = load<std::uint64_t>(p);
  const std::uint64_t ends = ~word & high_bits;
  return Isa::gather(word & (ends ^ (ends - 1)));
}

// The digits of the ten bytes at `p`, wherever the varint ends.
template <InstructionSet Isa>
WIRESPAN_INLINE std::uint64_t read_ten(const std::uint8_t* p) {
  return Isa::gather(load<std::uint64_t>(p)) | Isa::gather(load<std::uint16_t>(p + 8)) << 56;
}

// The varint of `length` bytes at `p + start`, in a run of `n` bytes, at least eight.
template <InstructionSet Isa, VarintKind K>
WIRESPAN_INLINE std::uint64_t read_near_end(const std::uint8_t* p, std::size_t n, std::size_t start,
                                            std::size_t length) {
  const std::size_t from = start < n - 8 ? start : n - 8;
  std::uint64_t digits = Isa::gather(load<std::uint64_t>(p + from) >> (start - from) * 8);
  if (portable::is_wide<K> && WIRESPAN_UNLIKELY(length > 8)) {
    digits |= Isa::gather(p[start + 8] | std::uint64_t{p[start + length - 1]} << 8) << 56;
  }
  return Isa::low_bits(digits, length * 7);
}

template <InstructionSet Isa, VarintKind K>
WIRESPAN_INLINE std::size_t decode_varints(const std::uint8_t* p, std::size_t n, void* out,
                                           std::size_t capacity) {
  constexpr std::uint64_t every_tenth = 0x1004010040100401;
  if (n <= 8) return decode_word<Isa, K>(p, n, out, capacity);
  std::size_t count = 0;
  std::size_t start = 0;  // of the next varint, which may lie in an earlier window
  for (std::size_t at = 0; at < n; at += window_size) {
    if (start == at) {
      // Whole windows of one-byte varints need none of the bookkeeping below.
      for (; n - at > window_size && capacity - count >= window_size &&
             Isa::top_bits(p + at, window_size) == 0;
           at += window_size, count += window_size) {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < window_size; i += group) {
          Isa::template widen<K>(p + at + i, element_at<K>(out, count + i));
        }
      }
      start = at;
    }
    const std::size_t size = n - at < window_size ? n - at : window_size;
    const std::uint64_t continued = window_bits<Isa>(p, at, size);
    std::uint64_t ends = Isa::low_bits(~continued, size);
    const std::size_t first_length = at + lowest_one(ends) + 1 - start;
    if (WIRESPAN_UNLIKELY(ones(ends) > capacity - count)) {
      return count + portable::decode_varints<K>(p + start, n - start, element_at<K>(out, count),
                                                 capacity - count);
    }
    const auto decode_each = [&](auto read) __attribute__((always_inline)) {
      for (; ends != 0; ends &= ends - 1) {
        const std::size_t stop = at + lowest_one(ends) + 1;
        portable::write_element<K>(out, count++, read(stop - start));
        start = stop;
      }
    };
    if (continued == 0 && start == at && size >= group) {
      for (std::size_t i = 0; i < size - group; i += group) {
        Isa::template widen<K>(p + at + i, element_at<K>(out, count + i));
      }
      count += size;
      start += size;
      Isa::template widen<K>(p + start - group, element_at<K>(out, count - group));
    } else if (first_length == max_varint_size && ends != 0 &&
               ends == Isa::low_bits(every_tenth << lowest_one(ends), size)) {
      // Negative numbers, which tend to come together.
      for (; ends != 0; ends &= ends - 1, start += max_varint_size) {
        portable::write_element<K>(out, count++, read_ten<Isa>(p + start));
      }
    } else if (n - at < window_size + max_varint_size) {
      decode_each([&](std::size_t length) __attribute__((always_inline)) {
        return read_near_end<Isa, K>(p, n, start, length);
      });
    } else if (portable::is_wide<K> && (first_length > 8 || runs_of<8>(continued) != 0)) {
      decode_each([&](std::size_t length) __attribute__((always_inline)) {
        return Isa::low_bits(read_ten<Isa>(p + start), length * 7);
      });
    } else {
      decode_each([&](std::size_t /*length*/)
                      __attribute__((always_inline)) { return read_eight<Isa>(p + start); });
    }
  }
  return count;
}

// By the bits that mark where varints start in eight bytes: the picks that give each a lane. It is
// a template so that only its users compute it.
template <class Isa>
inline constexpr auto picks_by_starts = [] {
  std::array<LanePicks, 256> table{};
  for (std::uint32_t starts = 0; starts < 256; ++starts) {
    std::uint32_t* lane = table[starts].lanes;
    for (std::uint32_t at = 0; at < group; ++at) {
      if ((starts >> at & 1) != 0) *lane++ = at * 0x01010101 + 0x03020100;
    }
  }
  return table;
}();

// Decodes the varints of up to four bytes that start in bytes `First` to `Last` of a window.
template <InstructionSet Isa, VarintKind K, std::size_t First, std::size_t Last>
WIRESPAN_INLINE std::size_t decode_short_varints(const std::uint8_t* p, std::uint64_t starts,
                                                 void* out, std::size_t count) {
#pragma GCC unroll 8
  for (std::size_t at = First; at < Last; at += group) {
    const std::uint64_t here = starts >> at & 0xFF;
    Isa::template decode_lanes<K>(p + at, picks_by_starts<Isa>[here], element_at<K>(out, count));
    count += ones(here);
  }
  return count;
}

template <InstructionSet Isa, VarintKind K>
WIRESPAN_INLINE DecodedRun decode_run(const std::uint8_t* p, const std::uint8_t* end,
                                      const std::uint8_t* limit, void* out, std::size_t windows) {
  std::size_t count = 0;
  for (; windows != 0 && p != end; --windows) {
    if (WIRESPAN_UNLIKELY(distance(p, limit) < window_size + 16)) {
      const DecodedRun rest = portable::decode_run<K>(p, end, limit, element_at<K>(out, count), 1);
      return {rest.next, count + rest.count};
    }
    const std::size_t left = distance(p, end);
    std::uint64_t ends =
        Isa::low_bits(~Isa::top_bits(p, window_size), left < window_size ? left : window_size);
    if (WIRESPAN_UNLIKELY(ends == 0)) return {};
    const auto size = static_cast<std::size_t>(std::bit_width(ends));
    const std::uint64_t continued = Isa::low_bits(~ends, size);
    const std::uint64_t pairs = continued & continued >> 1;
    if (ends == ~std::uint64_t{0}) {
#pragma GCC unroll 8
      for (std::size_t at = 0; at < window_size; at += group) {
        Isa::template widen<K>(p + at, element_at<K>(out, count + at));
      }
      count += window_size;
    } else if (WIRESPAN_LIKELY((pairs & pairs >> 2) == 0)) {
      // Two sizes only: a loop that ended with the run would be mispredicted.
      const std::uint64_t starts = Isa::low_bits(ends << 1 | 1, size);
      count = decode_short_varints<Isa, K, 0, 16>(p, starts, out, count);
      if (size > 16) count = decode_short_varints<Isa, K, 16, window_size>(p, starts, out, count);
    } else {
      if (runs_of<max_varint_size>(continued) != 0) return {};
      for (std::size_t start = 0; ends != 0; ends &= ends - 1) {
        const std::size_t stop = lowest_one(ends) + 1;
        portable::write_element<K>(out, count++,
                                   Isa::low_bits(read_ten<Isa>(p + start), (stop - start) * 7));
        start = stop;
      }
    }
    p += size;
  }
  return {p, count};
}

template <InstructionSet Isa, VarintKind K>
WIRESPAN_INLINE std::size_t varints_size(const void* values, std::size_t count) {
  std::size_t size = 0;
  for (; count >= group; count -= group) {
    const void* last = element_at<K>(values, count - group);
    if (Isa::template fit<K, 7>(last)) {
      size += group;
    } else {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < group; ++i) {
        size += varint_size(portable::read_element<K>(last, i));
      }
    }
  }
  while (count > 0) size += varint_size(portable::read_element<K>(values, --count));
  return size;
}

// How to write a varint backwards, by the count of leading zeros in its number.
struct Layouts {
  std::uint8_t length[64];
  std::uint8_t gap_bits[64];     // in a word that ends where the varint does, before its start
  std::uint8_t excess_bits[64];  // of the number, in the bytes before that word
  std::int8_t head[64];          // from the end, to the start of the varint or of that word
};

inline constexpr Layouts layouts = [] {
  Layouts all{};
  for (int zeros = 0; zeros < 64; ++zeros) {
    const int length = (64 - zeros + 6) / 7;
    const int excess = length > 8 ? length - 8 : 0;
    all.length[zeros] = static_cast<std::uint8_t>(length);
    all.gap_bits[zeros] = static_cast<std::uint8_t>((8 + excess - length) * 8);
    all.excess_bits[zeros] = static_cast<std::uint8_t>(excess * 7);
    all.head[zeros] = static_cast<std::int8_t>(-8 - excess);
  }
  return all;
}();

// Writes a varint of at most `Longest` bytes that ends at `end`. It may write rubbish in the rest
// of the ten bytes before `end`.
template <InstructionSet Isa, std::size_t Longest>
WIRESPAN_INLINE std::uint8_t* prepend(std::uint64_t wire, std::uint8_t* end) {
  const auto zeros = static_cast<std::size_t>(std::countl_zero(wire | 1));
  if constexpr (Longest > 8) {
    store(end + layouts.head[zeros], Isa::spread(wire) | high_bits);
    wire >>= layouts.excess_bits[zeros];
  }
  store(end - 8, Isa::spread(wire) << layouts.gap_bits[zeros] | high_bits >> 8);
  return end - layouts.length[zeros];
}

template <InstructionSet Isa, VarintKind K, std::size_t Longest>
WIRESPAN_INLINE std::uint8_t* prepend_group(const void* values, std::uint8_t* end) {
#pragma GCC unroll 4
  for (std::size_t i = 1; i <= group; ++i) {
    end = prepend<Isa, Longest>(portable::read_element<K>(values, group - i), end);
  }
  return end;
}

template <InstructionSet Isa, VarintKind K>
WIRESPAN_INLINE std::uint8_t* encode_varints_backward(const void* values, std::size_t count,
                                                      const std::uint8_t* begin,
                                                      std::uint8_t* end) {
  constexpr std::size_t longest =
      portable::is_wide<K> || K == VarintKind::s32 ? max_varint_size : 5;
  // Up to here a number has eight bytes at most; a 32-bit one with its top bit set may have ten.
  constexpr int short_bits = portable::is_wide<K> ? 56 : 31;
  const auto has_room = [&](std::size_t varints) {
    return static_cast<std::size_t>(end - begin) >= varints * max_varint_size;
  };
  for (; count >= group && has_room(group); count -= group) {
    const void* last = element_at<K>(values, count - group);
    if (Isa::template fit<K, 7>(last)) {
      end -= group;
      Isa::template narrow<K>(last, end);
    } else if (longest <= 8 || Isa::template fit<K, short_bits>(last)) {
      end = prepend_group<Isa, K, 8>(last, end);
    } else {
      end = prepend_group<Isa, K, longest>(last, end);
    }
  }
  for (; count > 0; --count) {
    if (WIRESPAN_UNLIKELY(!has_room(1))) {
      return portable::encode_varints_backward<K>(values, count, begin, end);
    }
    end = prepend<Isa, longest>(portable::read_element<K>(values, count - 1), end);
  }
  return end;
}

}  // namespace wirespan::inline WIRESPAN_ABI::detail::windows
