// The sixteen bytes behind every lazy member.
#pragma once

#include "record.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Where a sub-message, a repeated field, a map or the unknown fields are to be found.
///
/// | Form      | `data` and `size`                                                              |
/// |-----------|--------------------------------------------------------------------------------|
/// | objects   | structs or values in memory, and their count; null for an absent field         |
/// | growable  | the same, behind an `ArrayHeader` in an arena, so that it can grow              |
/// | adjacent  | a sub-message's payload, or a field's records with nothing between them        |
/// | scattered | the bytes from a field's first record to its last, among other fields' records |
/// | split     | the outermost message with all fragments; `anchor` is the first live payload   |
struct View {
  enum Form : std::uint32_t { objects = 0, growable = 2, adjacent = 4, scattered = 6 };

  const void* data = nullptr;
  std::uint32_t size = 0;
  /// For a split view, `split_bit` and above it the anchor's offset. For any other, the form and
  /// above it a number of bytes past the end that may be loaded; cut to fit, that is only ever too
  /// small.
  std::uint32_t meta = 0;

  static constexpr std::uint32_t split_bit = 1;
  static constexpr std::uint32_t wire_bit = 4;  ///< Which `adjacent` and `scattered` have.
  static constexpr int form_bits = 3;

  /// A count past 32 bits is held as the largest one, which no message can encode.
  static constexpr View of_objects(const void* first, std::size_t count, Form form = objects) {
    return {first, count >> 16 >> 16 != 0 ? 0xffffffff : static_cast<std::uint32_t>(count), form};
  }

  WIRESPAN_INLINE static View of_wire(Range bytes, const Byte* limit, Form form = adjacent) {
    return {bytes.begin, static_cast<std::uint32_t>(bytes.size()),
            static_cast<std::uint32_t>(limit - bytes.end) * (1U << form_bits) + form};
  }

  /// Stores the size and the form as one word. A load that spans two stores would wait for both.
  WIRESPAN_INLINE void store_at(void* member) const {
    if constexpr (little_endian && sizeof(void*) == 8) {
      store(member, data);
      store(static_cast<Byte*>(member) + sizeof data, size | std::uint64_t{meta} << 32);
    } else {
      store(member, *this);
    }
  }

  /// A split view within the same outermost message as this one.
  [[nodiscard]] View split_at(const Byte* payload) const {
    return {data, size, static_cast<std::uint32_t>(payload - begin()) << 1 | split_bit};
  }

  [[nodiscard]] constexpr bool is_wire() const { return (meta & (wire_bit | split_bit)) != 0; }
  [[nodiscard]] constexpr bool is_split() const { return (meta & split_bit) != 0; }
  [[nodiscard]] constexpr bool is(Form form) const { return meta % (1U << form_bits) == form; }

  [[nodiscard]] const Byte* begin() const { return static_cast<const Byte*>(data); }
  [[nodiscard]] const Byte* end() const { return begin() + size; }
  [[nodiscard]] Range bytes() const { return {begin(), end()}; }
  [[nodiscard]] const Byte* anchor() const { return begin() + (meta >> 1); }
  /// The end of what may be loaded. Not for split views.
  [[nodiscard]] const Byte* limit() const { return end() + (meta >> form_bits); }
};

}
