// Bytes that arrive in parts.
#pragma once

#include <algorithm>
#include <vector>

#include "../base/bytes.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Adds `count` bytes at the end and returns them. Memory follows the bytes that have come, not
/// what a length declares, and never passes `limit`, the most that can come.
inline std::span<char> grow_by(std::vector<char>& bytes, std::size_t count, std::size_t limit) {
  const std::size_t before = bytes.size();
  if (count > bytes.capacity() - before) {
    bytes.reserve((std::max)(before + count, before < limit / 2 ? 2 * before : limit));
  }
  bytes.resize(before + count);
  return std::span(bytes).subspan(before);
}

}
