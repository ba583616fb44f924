// UTF-8 validation in standard C++.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../base/utf8_sequence.hpp"
#include "portable.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail::portable {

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
