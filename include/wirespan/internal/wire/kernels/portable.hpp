// Packed varints in standard C++: the path for any processor, and the reference for the others.
#pragma once

#include "../varint.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

// How an array element maps to a varint. `s32` (int32, enums) is sign-extended to 64 bits.
enum class VarintKind { u32, s32, zigzag32, u64, zigzag64 };

// The bytes that `decode_run` takes at a time, and the elements that it may write past its count.
inline constexpr std::size_t window_size = 64;
inline constexpr std::size_t run_spill = 8;

// Where the varints that were not decoded start, and how many were. `next` is null at a bad one.
struct DecodedRun {
  const std::uint8_t* next;
  std::size_t count;
};

namespace portable {

inline constexpr const char* path = "portable";

template <VarintKind K>
inline constexpr bool is_wide = K == VarintKind::u64 || K == VarintKind::zigzag64;
template <VarintKind K>
inline constexpr bool is_zigzag = K == VarintKind::zigzag32 || K == VarintKind::zigzag64;
template <VarintKind K>
using Element = std::conditional_t<is_wide<K>, std::uint64_t, std::uint32_t>;

template <VarintKind K>
WIRESPAN_INLINE void* element_at(void* array, std::size_t index) {
  return static_cast<std::uint8_t*>(array) + index * sizeof(Element<K>);
}

template <VarintKind K>
WIRESPAN_INLINE const void* element_at(const void* array, std::size_t index) {
  return static_cast<const std::uint8_t*>(array) + index * sizeof(Element<K>);
}

// The number that stands on the wire for `array[index]`.
template <VarintKind K>
WIRESPAN_INLINE std::uint64_t read_element(const void* array, std::size_t index) {
  const auto value = load<Element<K>>(element_at<K>(array, index));
  if constexpr (is_zigzag<K>) {
    return (value << 1) ^ (Element<K>{0} - (value >> (sizeof value * 8 - 1)));
  } else if constexpr (K == VarintKind::s32) {
    return static_cast<std::uint64_t>(static_cast<std::int32_t>(value));
  } else {
    return value;
  }
}

template <VarintKind K>
WIRESPAN_INLINE void write_element(void* array, std::size_t index, std::uint64_t wire) {
  auto value = static_cast<Element<K>>(wire);
  if constexpr (is_zigzag<K>) value = (value >> 1) ^ (Element<K>{0} - (value & 1));
  store(element_at<K>(array, index), value);
}

inline bool valid_varints(const std::uint8_t* p, std::size_t n) {
  if (n == 0) return true;
  if (p[n - 1] >= 0x80) return false;
  // Look at the furthest byte where a varint may end, and only then at those before it.
  for (std::size_t start = 0; n - start > max_varint_size;) {
    std::size_t length = max_varint_size;
    while (p[start + length - 1] >= 0x80) {
      if (--length == 0) return false;
    }
    start += length;
  }
  return true;
}

inline std::size_t count_varints(const std::uint8_t* p, std::size_t n) {
  std::size_t count = 0;
  std::size_t at = 0;
  for (; n - at >= 8; at += 8) {
    const std::uint64_t ends = (~load<std::uint64_t>(p + at) & high_bits) >> 7;
    count += static_cast<std::size_t>((ends * 0x0101010101010101) >> 56);
  }
  for (; at < n; ++at) count += p[at] < 0x80 ? 1 : 0;
  return count;
}

template <VarintKind K>
std::size_t decode_varints(const std::uint8_t* p, std::size_t n, void* out, std::size_t capacity) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < n && count < capacity; ++count) {
    std::uint8_t byte = p[at++];
    Element<K> value = byte & 0x7FU;
    for (std::size_t shift = 7; byte >= 0x80; shift += 7) {
      if (at == n) return count;
      byte = p[at++];
      if (shift < sizeof value * 8) value |= Element<K>{byte & 0x7FU} << shift;
    }
    write_element<K>(out, count, value);
  }
  return count;
}

template <VarintKind K>
WIRESPAN_NOINLINE DecodedRun decode_run(const std::uint8_t* p, const std::uint8_t* end,
                                        const std::uint8_t* limit, void* out, std::size_t windows) {
  std::size_t count = 0;
  for (; p != end && count != windows * window_size; ++count) {
    const Varint read = read_varint(p, end, limit);
    if (read.next == nullptr) return {};
    write_element<K>(out, count, read.value);
    p = read.next;
  }
  return {p, count};
}

template <VarintKind K>
std::size_t varints_size(const void* values, std::size_t count) {
  std::size_t size = 0;
  for (std::size_t i = 0; i < count; ++i) size += varint_size(read_element<K>(values, i));
  return size;
}

template <VarintKind K>
std::uint8_t* encode_varints_backward(const void* values, std::size_t count,
                                      const std::uint8_t* begin, std::uint8_t* end) {
  while (count > 0) {
    const std::uint64_t wire = read_element<K>(values, --count);
    const std::size_t length = varint_size(wire);
    if (static_cast<std::size_t>(end - begin) < length) return nullptr;
    end -= length;
    write_varint(end, wire);
  }
  return end;
}

}  // namespace portable
}  // namespace wirespan::inline WIRESPAN_ABI::detail
