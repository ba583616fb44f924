// The kernels for x86-64 processors with AVX2 and BMI2, compiled whatever the build's own flags.
// Builtins stand in for <immintrin.h>, which takes longer to compile than all of wirespan's core.
#pragma once

#include "../../base/config.hpp"

// On Windows, g++ misaligns 32-byte stack slots and clang-cl links no processor detection.
#if defined(__x86_64__) && defined(__SSE2__) && defined(__GNUC__) && defined(__has_builtin) && \
    !defined(_WIN32) && !defined(__CYGWIN__)
#if __has_builtin(__builtin_shufflevector)
// An instruction is allowed only where the compiler can also test the processor for it.
#if defined(__clang__) ? __clang_major__ >= 19 && !defined(__apple_build_version__) : __GNUC__ >= 11
#define WIRESPAN_AVX2 gnu::target("avx2,bmi,bmi2,popcnt,lzcnt")
#define WIRESPAN_HAS_LZCNT __builtin_cpu_supports("lzcnt")
#else
#define WIRESPAN_AVX2 gnu::target("avx2,bmi,bmi2,popcnt")
#define WIRESPAN_HAS_LZCNT true
#endif
#endif
#endif

#ifdef WIRESPAN_AVX2

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "portable.hpp"
#include "utf8_pairs.hpp"
#include "windows.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail::avx2 {

inline constexpr const char* path = "avx2";

// Before the runtime has looked at the processor this says no, which is slower but still right.
WIRESPAN_INLINE bool available() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") && WIRESPAN_HAS_LZCNT;
}

// AMD's processors before Zen 3 take hundreds of cycles over `pext` and `pdep`.
WIRESPAN_INLINE bool available_with_fast_bmi2() {
  return available() && !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h");
}

using Chars16 [[gnu::vector_size(16)]] = char;
using Words2 [[gnu::vector_size(16)]] = std::uint64_t;
using Chars [[gnu::vector_size(32)]] = char;
using Bytes [[gnu::vector_size(32)]] = std::uint8_t;
using Ints [[gnu::vector_size(32)]] = std::uint32_t;
using Words [[gnu::vector_size(32)]] = std::uint64_t;
using Longs [[gnu::vector_size(32)]] = long long;

template <class Vector>
[[WIRESPAN_AVX2]] WIRESPAN_INLINE Vector load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

// Picks bytes within each 16-byte half; an index with its top bit set gives zero.
[[WIRESPAN_AVX2]] WIRESPAN_INLINE Bytes shuffle(Bytes table, Bytes indices) {
  return Bytes(__builtin_ia32_pshufb256(Chars(table), Chars(indices)));
}

[[WIRESPAN_AVX2]] WIRESPAN_INLINE std::uint64_t byte_signs(Bytes bytes) {
  return static_cast<std::uint32_t>(__builtin_ia32_pmovmskb256(Chars(bytes)));
}

[[WIRESPAN_AVX2]] WIRESPAN_INLINE std::uint64_t byte_signs(Chars16 bytes) {
  return static_cast<std::uint32_t>(__builtin_ia32_pmovmskb128(bytes));
}

[[WIRESPAN_AVX2]] WIRESPAN_INLINE bool disjoint(Longs a, Longs b) {
  return __builtin_ia32_ptestz256(a, b) != 0;
}

// See windows::InstructionSet. These cannot be forced inline, as their callers in windows.hpp gain
// the instruction set only once they are themselves inlined into the kernels below.
struct Isa {
  template <VarintKind K>
  using Elements = std::conditional_t<portable::is_wide<K>, Words, Ints>;

  [[WIRESPAN_AVX2]] static std::uint64_t top_bits(const std::uint8_t* p, std::size_t n) {
    if (n >= 32)
      return byte_signs(load<Bytes>(p)) | byte_signs(load<Bytes>(p + n - 32)) << (n - 32);
    if (n >= 16) {
      return byte_signs(load<Chars16>(p)) | byte_signs(load<Chars16>(p + n - 16)) << (n - 16);
    }
    const std::uint64_t both =
        byte_signs(Chars16(Words2{load<std::uint64_t>(p), load<std::uint64_t>(p + n - 8)}));
    return (both & 0xFF) | both >> 8 << (n - 8);
  }

  [[WIRESPAN_AVX2]] static std::uint64_t gather(std::uint64_t word) {
    return __builtin_ia32_pext_di(word, ~high_bits);
  }

  [[WIRESPAN_AVX2]] static std::uint64_t spread(std::uint64_t digits) {
    return __builtin_ia32_pdep_di(digits, ~high_bits);
  }

  [[WIRESPAN_AVX2]] static std::uint64_t low_bits(std::uint64_t word, std::size_t count) {
    return __builtin_ia32_bzhi_di(word, count);
  }

  template <VarintKind K>
  [[WIRESPAN_AVX2]] static void widen(const std::uint8_t* bytes, void* out) {
    const auto copies = Bytes(Words{} + load<std::uint64_t>(bytes));
    if constexpr (portable::is_wide<K>) {
      constexpr std::uint64_t zeros = ~std::uint64_t{0xFF};
      write<K>(out, shuffle(copies, Bytes(Words{0, 1, 2, 3} | zeros)));
      write<K>(portable::element_at<K>(out, 4), shuffle(copies, Bytes(Words{4, 5, 6, 7} | zeros)));
    } else {
      write<K>(out, shuffle(copies, Bytes(Ints{0, 1, 2, 3, 4, 5, 6, 7} | ~0xFFU)));
    }
  }

  template <VarintKind K>
  [[WIRESPAN_AVX2]] static void decode_lanes(const std::uint8_t* bytes,
                                             const windows::LanePicks& picks, void* out) {
    using Shorts [[gnu::vector_size(32)]] = short;
    const auto half = load<Words2>(bytes);
    const auto words =
        Ints(shuffle(Bytes(Words{half[0], half[1], half[0], half[1]}), load<Bytes>(&picks)));
    // Subtracting one sets the bits below a lane's first end, and no digit's bit above it.
    const Ints digits = words & 0x7F7F7F7F & ((~words & 0x80808080) - 1);
    const Shorts halves = __builtin_ia32_pmaddubsw256(Chars(Ints{} + 0x80018001), Chars(digits));
    const auto values = Ints(__builtin_ia32_pmaddwd256(halves, Shorts(Ints{} + 0x40000001)));
    if constexpr (portable::is_wide<K>) {
      write<K>(out, Bytes(__builtin_shufflevector(values, Ints{}, 0, 8, 1, 9, 2, 10, 3, 11)));
      write<K>(portable::element_at<K>(out, 4),
               Bytes(__builtin_shufflevector(values, Ints{}, 4, 12, 5, 13, 6, 14, 7, 15)));
    } else {
      write<K>(out, Bytes(values));
    }
  }

  template <VarintKind K, int Bits>
  [[WIRESPAN_AVX2]] static bool fit(const void* values) {
    auto wire = get<K>(values);
    if constexpr (portable::is_wide<K>) wire |= get<K>(portable::element_at<K>(values, 4));
    return disjoint(Longs(wire), Longs(~Elements<K>{} << Bits));
  }

  template <VarintKind K>
  [[WIRESPAN_AVX2]] static void narrow(const void* values, std::uint8_t* out) {
    auto wire = Ints(get<K>(values));
    if constexpr (portable::is_wide<K>) {
      const auto next = Ints(get<K>(portable::element_at<K>(values, 4)));
      wire = __builtin_shufflevector(wire, next, 0, 2, 4, 6, 8, 10, 12, 14);
    }
    const auto packed = Ints(shuffle(Bytes(wire), Bytes(Ints{} + 0x0C080400)));
    store(out, packed[0]);
    store(out + 4, packed[4]);
  }

 private:
  template <VarintKind K>
  [[WIRESPAN_AVX2]] WIRESPAN_INLINE static void write(void* out, Bytes wire) {
    auto values = Elements<K>(wire);
    if constexpr (portable::is_zigzag<K>) values = (values >> 1) ^ -(values & 1);
    std::memcpy(out, &values, sizeof values);
  }

  template <VarintKind K>
  [[WIRESPAN_AVX2]] WIRESPAN_INLINE static Elements<K> get(const void* from) {
    const auto values = load<Elements<K>>(from);
    constexpr int sign = sizeof(portable::Element<K>) * 8 - 1;
    return portable::is_zigzag<K> ? (values << 1) ^ -(values >> sign) : values;
  }
};

[[WIRESPAN_AVX2]] inline bool valid_varints(const std::uint8_t* p, std::size_t n) {
  return windows::valid_varints<Isa>(p, n);
}

[[WIRESPAN_AVX2]] inline std::size_t count_varints(const std::uint8_t* p, std::size_t n) {
  return windows::count_varints<Isa>(p, n);
}

template <VarintKind K>
[[WIRESPAN_AVX2]] std::size_t decode_varints(const std::uint8_t* p, std::size_t n, void* out,
                                             std::size_t capacity) {
  return windows::decode_varints<Isa, K>(p, n, out, capacity);
}

template <VarintKind K>
[[WIRESPAN_AVX2]] DecodedRun decode_run(const std::uint8_t* p, const std::uint8_t* end,
                                        const std::uint8_t* limit, void* out, std::size_t windows) {
  return windows::decode_run<Isa, K>(p, end, limit, out, windows);
}

template <VarintKind K>
[[WIRESPAN_AVX2]] std::size_t varints_size(const void* values, std::size_t count) {
  return windows::varints_size<Isa, K>(values, count);
}

template <VarintKind K>
[[WIRESPAN_AVX2]] std::uint8_t* encode_varints_backward(const void* values, std::size_t count,
                                                        const std::uint8_t* begin,
                                                        std::uint8_t* end) {
  return windows::encode_varints_backward<Isa, K>(values, count, begin, end);
}

[[WIRESPAN_AVX2]] WIRESPAN_INLINE Bytes look_up(const std::uint8_t* table, Bytes nibbles) {
  const auto half = load<Words2>(table);
  return shuffle(Bytes(Words{half[0], half[1], half[0], half[1]}), nibbles);
}

// For each byte of `current`, the one that stands `Distance` before it in the text.
template <int Distance>
[[WIRESPAN_AVX2]] WIRESPAN_INLINE Bytes bytes_before(Bytes previous, Bytes current) {
  constexpr int i = 32 - Distance;
  return __builtin_shufflevector(
      previous, current, i, i + 1, i + 2, i + 3, i + 4, i + 5, i + 6, i + 7, i + 8, i + 9, i + 10,
      i + 11, i + 12, i + 13, i + 14, i + 15, i + 16, i + 17, i + 18, i + 19, i + 20, i + 21,
      i + 22, i + 23, i + 24, i + 25, i + 26, i + 27, i + 28, i + 29, i + 30, i + 31);
}

// Not zero where `current` is wrong, given the bytes that stand one, two and three before each.
[[WIRESPAN_AVX2]] WIRESPAN_INLINE Bytes utf8_faults(Bytes current, Bytes first, Bytes two_before,
                                                    Bytes three_before) {
  const Bytes faults = look_up(windows::utf8_pairs.first_high, Bytes(Ints(first) >> 4) & 0xF) &
                       look_up(windows::utf8_pairs.first_low, first & 0xF) &
                       look_up(windows::utf8_pairs.second_high, Bytes(Ints(current) >> 4) & 0xF);
  const auto third_or_fourth = Bytes((two_before >= 0xE0) | (three_before >= 0xF0));
  return faults ^ (third_or_fourth & 0x80);
}

[[WIRESPAN_AVX2]] WIRESPAN_INLINE Bytes utf8_faults(Bytes previous, Bytes current) {
  return utf8_faults(current, bytes_before<1>(previous, current),
                     bytes_before<2>(previous, current), bytes_before<3>(previous, current));
}

// Fewer than 32 bytes, padded with zeros, without reading past them.
[[WIRESPAN_AVX2]] WIRESPAN_INLINE Bytes load_padded(const std::uint8_t* p, std::size_t n) {
  if (n <= 8) return Bytes(Words{windows::load_short(p, n), 0, 0, 0});
  if (n <= 16) {
    return Bytes(
        Words{load<std::uint64_t>(p), load<std::uint64_t>(p + n - 8) >> (16 - n) * 8, 0, 0});
  }
  // Indices past the last byte reach 0x80, and so give zeros.
  const auto indices =
      Chars16(Words2{0x7776757473727170, 0x7F7E7D7C7B7A7978} + (32 - n) * 0x0101010101010101);
  const auto rest = Words2(__builtin_ia32_pshufb128(load<Chars16>(p + n - 16), indices));
  return Bytes(__builtin_shufflevector(load<Words2>(p), rest, 0, 1, 2, 3));
}

// Checks text, and if it `Copies` also copies it to `to`, which must lie elsewhere.
template <bool Copies>
[[WIRESPAN_AVX2]] WIRESPAN_INLINE bool pass_over_utf8(std::uint8_t* to, const std::uint8_t* p,
                                                      std::size_t n) {
  constexpr std::size_t block = sizeof(Bytes);
  constexpr std::size_t longest_lead = 3;  // The bytes of a character before its last.
  if (n < block + longest_lead) {
    if constexpr (Copies) std::memcpy(to, p, n);
    // There is always some padding, and a sequence that is cut short runs into it.
    Bytes faults = utf8_faults(Bytes{}, n < block ? load_padded(p, n) : load<Bytes>(p));
    if (n >= block) faults |= utf8_faults(load<Bytes>(p), load_padded(p + block, n - block));
    return disjoint(Longs(faults), Longs(faults));
  }
  const auto first = load<Bytes>(p);
  if constexpr (Copies) std::memcpy(to, &first, block);
  Bytes faults = utf8_faults(Bytes{}, first);
  // The last block overlaps the one before it, so that no size is special.
  for (std::size_t next = block; next < n; next += block) {
    const std::size_t at = next < n - block ? next : n - block;
    const auto current = load<Bytes>(p + at);
    const auto three_before = load<Bytes>(p + at - 3);
    if constexpr (Copies) std::memcpy(to + at, &current, block);
    if (byte_signs(current | three_before) != 0)
      faults |=
          utf8_faults(current, load<Bytes>(p + at - 1), load<Bytes>(p + at - 2), three_before);
  }
  const bool is_cut_short = p[n - 1] >= 0xC0 || p[n - 2] >= 0xE0 || p[n - 3] >= 0xF0;
  return disjoint(Longs(faults), Longs(faults)) && !is_cut_short;
}

[[WIRESPAN_AVX2]] inline bool valid_utf8(const std::uint8_t* p, std::size_t n) {
  return pass_over_utf8<false>(nullptr, p, n);
}

[[WIRESPAN_AVX2]] inline bool copy_utf8(std::uint8_t* to, const std::uint8_t* p, std::size_t n) {
  return pass_over_utf8<true>(to, p, n);
}

}  // namespace wirespan::inline WIRESPAN_ABI::detail::avx2

#endif
