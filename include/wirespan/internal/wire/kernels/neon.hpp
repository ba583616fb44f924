// The kernels for little-endian AArch64. Vector extensions and three instructions written out
// stand in for <arm_neon.h>, which is slow to compile.
#pragma once

#include "../../base/config.hpp"

#if defined(__AARCH64EL__) && defined(__ARM_NEON) && defined(__GNUC__) && defined(__has_builtin)
#if __has_builtin(__builtin_shufflevector)
#define WIRESPAN_NEON 1
#endif
#endif

#ifdef WIRESPAN_NEON

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "portable.hpp"
#include "utf8_pairs.hpp"
#include "windows.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail::neon {

inline constexpr const char* path = "neon";

using Bytes [[gnu::vector_size(16)]] = std::uint8_t;
using Ints [[gnu::vector_size(16)]] = std::uint32_t;
using Words [[gnu::vector_size(16)]] = std::uint64_t;

// An index past 15 gives zero.
WIRESPAN_INLINE Bytes shuffle(Bytes table, Bytes indices) {
  Bytes picked;
  __asm__("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(picked) : "w"(table), "w"(indices));
  return picked;
}

// The sums of neighbouring bytes: those of `a`, then those of `b`.
WIRESPAN_INLINE Bytes add_pairs(Bytes a, Bytes b) {
  Bytes sums;
  __asm__("addp %0.16b, %1.16b, %2.16b" : "=w"(sums) : "w"(a), "w"(b));
  return sums;
}

WIRESPAN_INLINE bool is_zero(Bytes bytes) {
  Words folded;
  __asm__("umaxp %0.4s, %1.4s, %1.4s" : "=w"(folded) : "w"(bytes));
  return folded[0] == 0;
}

// See windows::InstructionSet.
struct Isa {
  template <VarintKind K>
  using Elements = std::conditional_t<portable::is_wide<K>, Words, Ints>;
  template <VarintKind K>
  static constexpr std::size_t lanes = sizeof(Bytes) / sizeof(portable::Element<K>);

  WIRESPAN_INLINE static std::uint64_t top_bits(const std::uint8_t* p, std::size_t n) {
    // The bits of the first and of the last `half` bytes, which overlap, are joined.
    const auto join = [n](std::uint64_t bits, std::size_t half) {
      return low_bits(bits, half) | low_bits(bits >> half, half) << (n - half);
    };
    const auto at = [p](std::size_t offset) { return load<Bytes>(p + offset); };
    if (n >= 32) return join(byte_signs(at(0), at(16), at(n - 32), at(n - 16)), 32);
    if (n >= 16) return join(byte_signs(at(0), at(n - 16), Bytes{}, Bytes{}), 16);
    const auto both = Bytes(Words{load<std::uint64_t>(p), load<std::uint64_t>(p + n - 8)});
    return join(byte_signs(both, Bytes{}, Bytes{}, Bytes{}), 8);
  }

  WIRESPAN_INLINE static std::uint64_t gather(std::uint64_t word) {
    word = (word & 0x007F007F007F007F) | (word & 0x7F007F007F007F00) >> 1;
    word = (word & 0x00003FFF00003FFF) | (word & 0x3FFF00003FFF0000) >> 2;
    return (word & 0x000000000FFFFFFF) | (word & 0x0FFFFFFF00000000) >> 4;
  }

  WIRESPAN_INLINE static std::uint64_t spread(std::uint64_t digits) {
    digits = (digits & 0x000000000FFFFFFF) | (digits << 4 & 0x0FFFFFFF00000000);
    digits = (digits & 0x00003FFF00003FFF) | (digits << 2 & 0x3FFF00003FFF0000);
    return (digits & 0x007F007F007F007F) | (digits << 1 & 0x7F007F007F007F00);
  }

  WIRESPAN_INLINE static std::uint64_t low_bits(std::uint64_t word, std::size_t count) {
    return count < 64 ? word & ~(~std::uint64_t{0} << count) : word;
  }

  template <VarintKind K>
  WIRESPAN_INLINE static void widen(const std::uint8_t* bytes, void* out) {
    const auto source = Bytes(Words{load<std::uint64_t>(bytes), 0});
    auto indices = Elements<K>(portable::is_wide<K> ? Ints{0, 0, 1, 0} : Ints{0, 1, 2, 3}) |
                   ~portable::Element<K>{0xFF};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < windows::group; i += lanes<K>, indices += lanes<K>) {
      write<K>(out, i, Elements<K>(shuffle(source, Bytes(indices))));
    }
  }

  template <VarintKind K>
  WIRESPAN_INLINE static void decode_lanes(const std::uint8_t* bytes,
                                           const windows::LanePicks& picks, void* out) {
    const auto source = load<Bytes>(bytes);
#pragma GCC unroll 2
    for (std::size_t i = 0; i < windows::group; i += 4) {
      const auto words = Ints(shuffle(source, load<Bytes>(picks.lanes + i)));
      // Subtracting one sets the bits below a lane's first end, and no digit's bit above it.
      Ints values = words & 0x7F7F7F7F & ((~words & 0x80808080) - 1);
      values = (values & 0x007F007F) | (values & 0x7F007F00) >> 1;
      values = (values & 0x00003FFF) | (values & 0x3FFF0000) >> 2;
      if constexpr (portable::is_wide<K>) {
        write<K>(out, i, Words(__builtin_shufflevector(values, Ints{}, 0, 4, 1, 5)));
        write<K>(out, i + 2, Words(__builtin_shufflevector(values, Ints{}, 2, 6, 3, 7)));
      } else {
        write<K>(out, i, values);
      }
    }
  }

  template <VarintKind K, int Bits>
  WIRESPAN_INLINE static bool fit(const void* values) {
    Bytes all = get<K>(values, 0) | get<K>(values, 4);
    if constexpr (portable::is_wide<K>) all |= get<K>(values, 2) | get<K>(values, 6);
    return is_zero(Bytes(Elements<K>(all) >> Bits));
  }

  // All but the lowest byte of each element is zero, so adding neighbours only packs them.
  template <VarintKind K>
  WIRESPAN_INLINE static void narrow(const void* values, std::uint8_t* out) {
    const auto four = [values](std::size_t i) {
      return portable::is_wide<K> ? add_pairs(get<K>(values, i), get<K>(values, i + 2))
                                  : get<K>(values, i);
    };
    const Bytes shorts = add_pairs(four(0), four(4));
    store(out, Words(add_pairs(shorts, shorts))[0]);
  }

 private:
  template <VarintKind K>
  WIRESPAN_INLINE static void write(void* array, std::size_t index, Elements<K> wire) {
    if constexpr (portable::is_zigzag<K>) wire = (wire >> 1) ^ -(wire & 1);
    store(portable::element_at<K>(array, index), wire);
  }

  template <VarintKind K>
  WIRESPAN_INLINE static Bytes get(const void* array, std::size_t index) {
    const auto values = load<Elements<K>>(portable::element_at<K>(array, index));
    constexpr int sign = sizeof(portable::Element<K>) * 8 - 1;
    return Bytes(portable::is_zigzag<K> ? (values << 1) ^ -(values >> sign) : values);
  }

  WIRESPAN_INLINE static std::uint64_t byte_signs(Bytes a, Bytes b, Bytes c, Bytes d) {
    const auto weigh = [](Bytes bytes) {
      return Bytes(bytes >= 0x80) & Bytes(Words{} + 0x8040201008040201);
    };
    const Bytes nibbles = add_pairs(add_pairs(weigh(a), weigh(b)), add_pairs(weigh(c), weigh(d)));
    return Words(add_pairs(nibbles, nibbles))[0];
  }
};

// For each byte of `current`, the one that stands `Distance` before it in the text.
template <int Distance>
WIRESPAN_INLINE Bytes bytes_before(Bytes previous, Bytes current) {
  constexpr int i = 16 - Distance;
  return __builtin_shufflevector(previous, current, i, i + 1, i + 2, i + 3, i + 4, i + 5, i + 6,
                                 i + 7, i + 8, i + 9, i + 10, i + 11, i + 12, i + 13, i + 14,
                                 i + 15);
}

WIRESPAN_INLINE Bytes utf8_faults(Bytes previous, Bytes current) {
  const Bytes first = bytes_before<1>(previous, current);
  const Bytes faults = shuffle(load<Bytes>(windows::utf8_pairs.first_high), first >> 4) &
                       shuffle(load<Bytes>(windows::utf8_pairs.first_low), first & 0xF) &
                       shuffle(load<Bytes>(windows::utf8_pairs.second_high), current >> 4);
  const auto third_or_fourth = Bytes((bytes_before<2>(previous, current) >= 0xE0) |
                                     (bytes_before<3>(previous, current) >= 0xF0));
  return faults ^ (third_or_fourth & 0x80);
}

// Fewer than 16 bytes, padded with zeros, without reading past them.
WIRESPAN_INLINE Bytes load_padded(const std::uint8_t* p, std::size_t n) {
  if (n <= 8) return Bytes(Words{windows::load_short(p, n), 0});
  return Bytes(Words{load<std::uint64_t>(p), load<std::uint64_t>(p + n - 8) >> (16 - n) * 8});
}

inline bool valid_utf8(const std::uint8_t* p, std::size_t n) {
  Bytes previous{};
  Bytes faults{};
  for (; n >= 16; p += 16, n -= 16) {
    const auto current = load<Bytes>(p);
    if (!is_zero((previous | current) & 0x80)) faults |= utf8_faults(previous, current);
    previous = current;
  }
  // There is always some padding, and a sequence that is cut short runs into it.
  return is_zero(faults | utf8_faults(previous, load_padded(p, n)));
}

inline bool valid_varints(const std::uint8_t* p, std::size_t n) {
  return windows::valid_varints<Isa>(p, n);
}

inline std::size_t count_varints(const std::uint8_t* p, std::size_t n) {
  return windows::count_varints<Isa>(p, n);
}

template <VarintKind K>
std::size_t decode_varints(const std::uint8_t* p, std::size_t n, void* out, std::size_t capacity) {
  return windows::decode_varints<Isa, K>(p, n, out, capacity);
}

template <VarintKind K>
WIRESPAN_NOINLINE DecodedRun decode_run(const std::uint8_t* p, const std::uint8_t* end,
                                        const std::uint8_t* limit, void* out, std::size_t windows) {
  return windows::decode_run<Isa, K>(p, end, limit, out, windows);
}

template <VarintKind K>
std::size_t varints_size(const void* values, std::size_t count) {
  return windows::varints_size<Isa, K>(values, count);
}

template <VarintKind K>
std::uint8_t* encode_varints_backward(const void* values, std::size_t count,
                                      const std::uint8_t* begin, std::uint8_t* end) {
  return windows::encode_varints_backward<Isa, K>(values, count, begin, end);
}

}  // namespace wirespan::inline WIRESPAN_ABI::detail::neon

#endif
