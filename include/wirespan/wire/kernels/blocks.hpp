// Packed varints a block at a time, with no branch that depends on one varint's length. Written
// once over the few operations in which AVX2 and NEON differ. Little-endian only.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "../config.hpp"
#include "portable.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail::blocks {

using portable::element_at;
using portable::high_bits;
using portable::load;
using portable::longest_varint;
using portable::store;

inline constexpr std::size_t window = 64;  // bytes whose top bits fit in one word
inline constexpr std::size_t group = 8;    // elements that are widened or narrowed at once

// No vector crosses this interface, so the code below needs no instruction set of its own.
template <class T>
concept InstructionSet = requires(std::uint8_t* bytes, void* array, std::uint64_t word) {
  // Bit i is the top bit of byte i, for 8 to `window` bytes.
  { T::top_bits(bytes, window) } -> std::same_as<std::uint64_t>;
  // Eight 7-bit digits, from a byte each to side by side, and back.
  { T::gather(word) } -> std::same_as<std::uint64_t>;
  { T::spread(word) } -> std::same_as<std::uint64_t>;
  // The word's lowest bits: all of them if 64 to 255 are asked for.
  { T::low_bits(word, window) } -> std::same_as<std::uint64_t>;
  // A group of one-byte varints to elements, and back if each element does fit in one byte.
  T::template widen<VarintKind::u32>(bytes, array);
  { T::template narrow<VarintKind::u32>(array, bytes) } -> std::same_as<bool>;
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
  return Isa::top_bits(p + at + size - window, window) >> (window - size);
}

// Non-zero if ten bits in a row are set.
WIRESPAN_INLINE std::uint64_t runs_of_ten(std::uint64_t bits) {
  const std::uint64_t two = bits & bits >> 1;
  const std::uint64_t four = two & two >> 2;
  return four & four >> 4 & two >> 8;
}

template <InstructionSet Isa>
WIRESPAN_INLINE bool valid_varints(const std::uint8_t* p, std::size_t n) {
  if (n == 0) return true;
  if (p[n - 1] >= 0x80) return false;
  if (n <= longest_varint) return true;
  if (n <= window) return runs_of_ten(Isa::top_bits(p, n)) == 0;
  // The windows overlap, so that any ten bytes lie wholly inside one of them.
  std::uint64_t overlong = runs_of_ten(Isa::top_bits(p + n - window, window));
  for (std::size_t at = 0; at < n - window; at += window - (longest_varint - 1)) {
    overlong |= runs_of_ten(Isa::top_bits(p + at, window));
  }
  return overlong == 0;
}

template <InstructionSet Isa>
WIRESPAN_INLINE std::size_t count_varints(const std::uint8_t* p, std::size_t n) {
  if (n <= 8) return n - ones(load_short(p, n) & high_bits);
  std::size_t continued = 0;
  std::size_t at = 0;
  for (; n - at > window; at += window) continued += ones(Isa::top_bits(p + at, window));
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

// The varint of `length` bytes at `p`, where ten bytes can be read.
template <InstructionSet Isa, VarintKind K>
WIRESPAN_INLINE std::uint64_t read_with_room(const std::uint8_t* p, std::size_t length) {
  std::uint64_t digits = Isa::gather(load<std::uint64_t>(p));
  if constexpr (portable::is_wide<K>) digits |= Isa::gather(load<std::uint16_t>(p + 8)) << 56;
  return Isa::low_bits(digits, length * 7);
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
  if (n <= 8) return decode_word<Isa, K>(p, n, out, capacity);
  std::size_t count = 0;
  std::size_t start = 0;  // of the next varint, which may lie in an earlier window
  for (std::size_t at = 0; at < n; at += window) {
    const std::size_t size = n - at < window ? n - at : window;
    const std::uint64_t continued = window_bits<Isa>(p, at, size);
    std::uint64_t ends = Isa::low_bits(~continued, size);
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
    } else if (n - at >= window + longest_varint) {
      decode_each([&](std::size_t length) __attribute__((always_inline)) {
        return read_with_room<Isa, K>(p + start, length);
      });
    } else {
      decode_each([&](std::size_t length) __attribute__((always_inline)) {
        return read_near_end<Isa, K>(p, n, start, length);
      });
    }
  }
  return count;
}

template <InstructionSet Isa, VarintKind K>
WIRESPAN_INLINE std::size_t varints_size(const void* values, std::size_t count) {
  std::size_t size = 0;
  for (; count >= group; count -= group) {
    const void* last = element_at<K>(values, count - group);
    if (std::uint8_t unused[group]; Isa::template narrow<K>(last, unused)) {
      size += group;
    } else {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < group; ++i) {
        size += portable::varint_length(portable::read_element<K>(last, i));
      }
    }
  }
  while (count > 0) size += portable::varint_length(portable::read_element<K>(values, --count));
  return size;
}

// Writes a varint that ends at `end`, and rubbish in the rest of the ten bytes before `end`.
template <InstructionSet Isa, VarintKind K>
WIRESPAN_INLINE std::uint8_t* prepend_with_room(std::uint64_t wire, std::uint8_t* end) {
  constexpr std::uint64_t all_but_last = high_bits >> 8;
  const std::size_t length = portable::varint_length(wire);
  if constexpr (K == VarintKind::u32 || K == VarintKind::zigzag32) {
    store(end - 8, Isa::spread(wire) << (8 - length) * 8 | all_but_last);
  } else {
    const std::size_t excess = (wire >> 63) + (wire >> 56 != 0 ? 1 : 0);  // bytes past eight
    store(end - 8 - excess, Isa::spread(wire) | high_bits);
    store(end - 8, Isa::spread(wire >> excess * 7) << (8 + excess - length) * 8 | all_but_last);
  }
  return end - length;
}

template <InstructionSet Isa, VarintKind K>
WIRESPAN_INLINE std::uint8_t* encode_varints_backward(const void* values, std::size_t count,
                                                      const std::uint8_t* begin,
                                                      std::uint8_t* end) {
  const auto has_room = [&](std::size_t varints) {
    return static_cast<std::size_t>(end - begin) >= varints * longest_varint;
  };
  for (; count >= group && has_room(group); count -= group) {
    const void* last = element_at<K>(values, count - group);
    if (Isa::template narrow<K>(last, end - group)) {
      end -= group;
    } else {
#pragma GCC unroll 4
      for (std::size_t i = 1; i <= group; ++i) {
        end = prepend_with_room<Isa, K>(portable::read_element<K>(last, group - i), end);
      }
    }
  }
  for (; count > 0; --count) {
    if (WIRESPAN_UNLIKELY(!has_room(1))) {
      return portable::encode_varints_backward<K>(values, count, begin, end);
    }
    end = prepend_with_room<Isa, K>(portable::read_element<K>(values, count - 1), end);
  }
  return end;
}

}  // namespace wirespan::inline WIRESPAN_ABI::detail::blocks
