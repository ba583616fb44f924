// One character of UTF-8.
#pragma once

#include <cstddef>
#include <cstdint>

#include "config.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// The length of the well-formed sequence of two to four bytes at `p`, or 0.
WIRESPAN_INLINE std::size_t utf8_sequence_length(const std::uint8_t* p, std::size_t n) {
  const auto continues = [&](std::size_t at) { return at < n && (p[at] & 0xC0) == 0x80; };
  if (!continues(1)) return 0;
  // The first two bytes alone decide whether the code point is overlong, a surrogate or too large.
  const unsigned pair = unsigned{p[0]} << 8 | p[1];
  if (pair < 0xE000) return pair >= 0xC280 ? 2 : 0;
  if (!continues(2)) return 0;
  if (pair < 0xF000) return pair >= 0xE0A0 && (pair < 0xEDA0 || pair > 0xEDBF) ? 3 : 0;
  return continues(3) && pair >= 0xF090 && pair <= 0xF48F ? 4 : 0;
}

}
