// UTF-8 validation in standard C++.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../base/config.hpp"
#include "portable.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail::portable {

// The length of the well-formed sequence of two to four bytes at `p`, or 0.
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

inline bool valid_utf8(const std::uint8_t* p, std::size_t n) {
  for (std::size_t at = 0; at < n;) {
    if (p[at] >= 0x80) {
      const std::size_t length = utf8_sequence_length(p + at, n - at);
      if (length == 0) return false;
      at += length;
    } else if (n - at >= 8 && (load<std::uint64_t>(p + at) & high_bits) == 0) {
      at += 8;
    } else {
      ++at;
    }
  }
  return true;
}

}  // namespace wirespan::inline WIRESPAN_ABI::detail::portable
