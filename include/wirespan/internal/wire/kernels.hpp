// Bulk work on UTF-8 and packed varints, by the fastest path that the processor has.
//
// No kernel reads or writes outside the ranges that it is given, whatever the bytes are and even if
// they change meanwhile. None needs padding or alignment.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../base/config.hpp"
#include "kernels/avx2.hpp"
#include "kernels/neon.hpp"
#include "kernels/portable.hpp"
#include "kernels/portable_utf8.hpp"

// The one of three calls to make. `usable` is AVX2's run-time test.
#if defined(WIRESPAN_AVX2)
#define WIRESPAN_KERNEL(usable, call) \
  (WIRESPAN_LIKELY(avx2::usable()) ? avx2::call : portable::call)
#elif defined(WIRESPAN_NEON)
#define WIRESPAN_KERNEL(usable, call) neon::call
#else
#define WIRESPAN_KERNEL(usable, call) portable::call
#endif

namespace wirespan::inline WIRESPAN_ABI::detail {

// Whether the bytes are well-formed UTF-8: nothing overlong, no surrogate, nothing past U+10FFFF.
WIRESPAN_NOINLINE inline bool valid_utf8(const std::uint8_t* p, std::size_t n) {
  return WIRESPAN_KERNEL(available, valid_utf8(p, n));
}

// Copies text that is not empty, and says the same of it. Requires that the two do not overlap.
WIRESPAN_NOINLINE inline bool copy_utf8(std::uint8_t* to, const std::uint8_t* p, std::size_t n) {
#if defined(WIRESPAN_AVX2)
  if (WIRESPAN_LIKELY(avx2::available())) return avx2::copy_utf8(to, p, n);
#endif
  std::memcpy(to, p, n);
  return valid_utf8(p, n);
}

// Whether every varint ends inside the range and has at most ten bytes.
WIRESPAN_NOINLINE inline bool valid_varints(const std::uint8_t* p, std::size_t n) {
  return WIRESPAN_KERNEL(available, valid_varints(p, n));
}

// How many varints end inside the range.
WIRESPAN_NOINLINE inline std::size_t count_varints(const std::uint8_t* p, std::size_t n) {
  return WIRESPAN_KERNEL(available, count_varints(p, n));
}

// Decodes up to `capacity` varints into 4- or 8-byte elements, and says how many. The elements
// after those are untouched. Bits that do not fit are dropped before zigzag is undone. The value of
// a varint of more than ten bytes is unspecified.
template <VarintKind K>
WIRESPAN_NOINLINE std::size_t decode_varints(const std::uint8_t* p, std::size_t n, void* out,
                                             std::size_t capacity) {
  // Signs matter only on the way out, so both kinds of 32-bit integer share their code.
  constexpr VarintKind kind = K == VarintKind::s32 ? VarintKind::u32 : K;
  return WIRESPAN_KERNEL(available_with_fast_bmi2, decode_varints<kind>(p, n, out, capacity));
}

// Checks and decodes varints from `p` on: at least one, and at most `windows * window_size`. `out`
// holds that many elements and `run_spill` more. The bytes up to `limit` may be loaded.
template <VarintKind K>
WIRESPAN_INLINE DecodedRun decode_run(const std::uint8_t* p, const std::uint8_t* end,
                                      const std::uint8_t* limit, void* out, std::size_t windows) {
  constexpr VarintKind kind = K == VarintKind::s32 ? VarintKind::u32 : K;
  return WIRESPAN_KERNEL(available_with_fast_bmi2, decode_run<kind>(p, end, limit, out, windows));
}

// The path that the kernels take on this processor.
inline const char* kernel_path() { return WIRESPAN_KERNEL(available, path); }

// How many bytes `count` elements take as varints.
template <VarintKind K>
WIRESPAN_NOINLINE std::size_t varints_size(const void* values, std::size_t count) {
  return WIRESPAN_KERNEL(available, varints_size<K>(values, count));
}

// Encodes `count` elements so that they end at `end`, and gives their start, or null if they do not
// fit after `begin`. The bytes between `begin` and that start may be overwritten.
template <VarintKind K>
WIRESPAN_NOINLINE std::uint8_t* encode_varints_backward(const void* values, std::size_t count,
                                                        const std::uint8_t* begin,
                                                        std::uint8_t* end) {
  return WIRESPAN_KERNEL(available_with_fast_bmi2,
                         encode_varints_backward<K>(values, count, begin, end));
}

}  // namespace wirespan::inline WIRESPAN_ABI::detail

#undef WIRESPAN_KERNEL
