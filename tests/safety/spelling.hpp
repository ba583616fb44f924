// Wire bytes written by hand.
#pragma once

#include <cstdint>
#include <string>

namespace safety {

inline std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes += static_cast<char>(value);
}

inline std::string number(std::uint64_t field, std::uint64_t value) {
  return varint(field << 3) + varint(value);
}

inline std::string nested(std::uint64_t field, const std::string& payload) {
  return varint(field << 3 | 2) + varint(payload.size()) + payload;
}

inline std::string group(std::uint64_t field, const std::string& payload) {
  return varint(field << 3 | 3) + payload + varint(field << 3 | 4);
}

/// `make(0) + make(1) + ...`
inline std::string series(std::size_t count, auto make) {
  std::string bytes;
  for (std::size_t i = 0; i < count; ++i) bytes += make(i);
  return bytes;
}

inline std::string repeated(std::size_t count, const std::string& bytes) {
  return series(count, [&](std::size_t) { return bytes; });
}

/// `wrap(field, wrap(field, ... inner))`
inline std::string deep(int levels, std::uint64_t field, std::string inner, auto wrap) {
  for (; levels != 0; --levels) inner = wrap(field, inner);
  return inner;
}

}  // namespace safety
