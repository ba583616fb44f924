// The one forward cursor: numbers and text front to back, for a message's top level and for
// `Writer`.
#pragma once

#include "../schema/rule.hpp"
#include "../wire/output.hpp"
#include "../wire/utf8.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Room for any tag with any number, and for the stray bytes of wide stores.
inline constexpr std::size_t max_field_head = 16;

/// Returns the byte after the tag. The number 0 stands for none, as inside a packed run.
template <std::uint32_t Tag>
WIRESPAN_INLINE Byte* write_tag(Byte* p) {
  if constexpr (number_of(Tag) != 0) {
    for (std::size_t i = 0; i < tag_size<Tag>; ++i) *p++ = tag_byte<Tag>(i);
  }
  return p;
}

/// Where a level may still write. It travels by value, which lets a compiler keep it in registers.
struct Room {
  Byte* begin = nullptr;
  Byte* end = nullptr;

  [[nodiscard]] std::size_t size() const { return distance(begin, end); }
};

/// Where a write has ended, which after a failure is where it began.
struct Written {
  Byte* end;
  ErrorCode fault = ErrorCode::ok;
};

/// A number near the end of the room.
WIRESPAN_NOINLINE inline Written write_number_exactly(Room room, std::uint32_t tag,
                                                      std::uint64_t bits) {
  Output out({room.begin, room.end});
  if (number_of(tag) != 0) out.varint(tag);
  out.number(wire_type_of(tag), bits);
  return {out.fault() == ErrorCode::ok ? room.begin + out.size() : room.begin, out.fault()};
}

/// Writes a tag and a length, unless `tag` is 0, if `size` more bytes fit after them. Otherwise
/// null.
inline Byte* write_head(Room room, std::uint32_t tag, std::uint64_t size) {
  const std::size_t head = tag == 0 ? 0 : varint_size(tag) + varint_size(size);
  if (size > room.size() || head > room.size() - size) return nullptr;
  return tag == 0 ? room.begin : write_varint(write_varint(room.begin, tag), size);
}

/// Any text or bytes, which must lie outside `buffer`, behind what `write_head` writes.
WIRESPAN_NOINLINE inline Written write_any_text(Room room, const std::span<Byte>& buffer,
                                                std::uint32_t tag, std::string_view text,
                                                bool checked) {
  if (!text.empty() && overlaps(text.data(), text.size(), buffer))
    return {room.begin, ErrorCode::buffer_in_use};
  Byte* const payload = write_head(room, tag, text.size());
  if (payload == nullptr) return {room.begin, ErrorCode::buffer_too_small};
  if (!checked || text.empty()) {
    copy_little<Byte>(payload, text.data(), text.size());
  } else if (!copy_utf8(payload, first_byte(text), text.size())) {
    return {room.begin, ErrorCode::invalid_utf8};
  }
  return {payload + text.size()};
}

/// Writes text into the room, which is a part of `buffer`, or calls `fail(ErrorCode)`.
template <std::uint32_t Tag, bool Checked, class Fail>
WIRESPAN_INLINE void write_text(Room& room, const std::span<Byte>& buffer, std::string_view text,
                                Fail fail) {
  const std::size_t size = text.size();
  if (!for_size &&
      WIRESPAN_LIKELY(size - 1 < long_text_size && size + max_field_head <= room.size() &&
                      !overlaps(text.data(), size, buffer))) {
    Byte* const length = write_tag<Tag>(room.begin);
    const std::size_t second = size >> 7;
    store_little(
        length, static_cast<std::uint16_t>((size & 0x7f) | (second != 0 ? 0x80 : 0) | second << 8));
    Byte* const payload = length + (second != 0 ? 2 : 1);
    if (WIRESPAN_LIKELY(copy_short_text(payload, first_byte(text), size) || !Checked) ||
        valid_utf8(first_byte(text), size)) {
      room.begin = payload + size;
      return;
    }
  }
  const Written written = write_any_text(room, buffer, Tag, text, Checked);
  room.begin = written.end;
  if (WIRESPAN_UNLIKELY(written.fault != ErrorCode::ok)) fail(written.fault);
}

/// The same for any value but a message. The rest of the room may be overwritten.
template <class Code, std::uint32_t Number, class Value, class Fail>
WIRESPAN_INLINE void write_forward(Room& room, [[maybe_unused]] const std::span<Byte>& buffer,
                                   const Value& value, Fail fail) {
  constexpr std::uint32_t tag = make_tag(Number, Code::wire_type);
  if constexpr (!is_scalar(Code::type)) {
    write_text<tag, Code::checked_text>(room, buffer, value, fail);
  } else {
    const auto bits = Code::to_wire(value);
    if (WIRESPAN_UNLIKELY(room.size() < max_field_head)) {
      const Written written = write_number_exactly(room, tag, bits);
      room.begin = written.end;
      if (written.fault != ErrorCode::ok) fail(written.fault);
    } else if constexpr (Code::wire_type == WireType::varint) {
      room.begin = write_any_varint(write_tag<tag>(room.begin), bits);
    } else {
      Byte* const p = write_tag<tag>(room.begin);
      store_little(p, bits);
      room.begin = p + sizeof bits;
    }
  }
}

}
