// The untyped half of the streaming writer: one level of a message, written front to back.
#pragma once

#include "../read/decode.hpp"
#include "encode.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// What all levels of one `write` share.
struct WriteState {
  /// Above any level's depth, so that one comparison finds a fault that still needs its path.
  static constexpr int no_fault = depth_ceiling + 1;

  std::span<Byte> buffer;
  Extensions extensions;
  int fault_depth = no_fault;  ///< Of the outermost level that the error's path has reached.
  Error error{};

  [[nodiscard]] bool failed() const { return fault_depth != no_fault; }

  /// Only the first fault counts.
  WIRESPAN_COLD void raise(const Error& cause, int depth) {
    if (failed()) return;
    error = cause;
    fault_depth = depth;
  }

  WIRESPAN_COLD void raise(ErrorCode code, const char* field, int depth) {
    if (failed()) return;
    const bool at_limit = code == ErrorCode::buffer_too_small && buffer.size() == max_message_size;
    raise(Error(at_limit ? ErrorCode::too_large : code), depth);
    if (field != nullptr) extend_path(field, depth);
  }

  WIRESPAN_COLD void extend_path(const char* field, int depth) {
    ErrorDetails details = Access::details(error);
    details.prepend({field, PathStep::no_index});
    error = Error(error.code(), details);
    fault_depth = depth;
  }
};

/// Where a level may still write. Both pointers are null while a sub-message of it is open, so
/// that the test for room also catches a write out of turn. It travels by value, which lets a
/// compiler keep it in registers.
struct Room {
  Byte* begin = nullptr;
  Byte* end = nullptr;

  [[nodiscard]] std::size_t size() const { return distance(begin, end); }
  [[nodiscard]] ErrorCode why_full() const {
    return begin == nullptr ? ErrorCode::writer_busy : ErrorCode::buffer_too_small;
  }
};

/// The largest payload that fits in `room` bytes together with its length. Requires `room > 0`.
constexpr std::size_t largest_payload(std::size_t room) {
  if (room <= (1U << 14) + 1) return room <= (1U << 7) ? room - 1 : room - 2;
  if (room <= (1U << 21) + 2) return room - 3;
  return room <= (1U << 28) + 3 ? room - 4 : room - 5;
}

/// Writes the length of a payload that has outgrown the one byte before it. Returns its new end.
WIRESPAN_NOINLINE inline Byte* widen_length(Byte* payload, std::size_t size) {
  Byte* const moved = payload - 1 + varint_size(size);
  std::memmove(moved, payload, size);
  write_varint(payload - 1, size);
  return moved + size;
}

/// A number near the end of the room. Returns the new position, as the next two do.
WIRESPAN_NOINLINE inline Byte* append_number(Room room, WriteState& state, std::uint32_t tag,
                                             std::uint64_t bits, const char* field, int depth) {
  Output out({room.begin, room.end});
  if (number_of(tag) != 0) out.varint(tag);
  out.number(wire_type_of(tag), bits);
  if (out.fault() == ErrorCode::ok) return room.begin + out.size();
  state.raise(room.why_full(), field, depth);
  return room.begin;
}

/// Writes a tag, unless it is 0, and a length, if `size` more bytes fit after them. Otherwise null.
inline Byte* append_head(Room room, std::uint32_t tag, std::uint64_t size) {
  const std::size_t head = tag == 0 ? 0 : varint_size(tag) + varint_size(size);
  if (size > room.size() || head > room.size() - size) return nullptr;
  return tag == 0 ? room.begin : write_varint(write_varint(room.begin, tag), size);
}

/// Any text or bytes, behind a tag and a length unless `tag` is 0.
WIRESPAN_NOINLINE inline Byte* append_text(Room room, WriteState& state, std::uint32_t tag,
                                           std::string_view text, bool checked, const char* field,
                                           int depth) {
  ErrorCode code = ErrorCode::buffer_in_use;
  if (text.empty() || !overlaps(text.data(), text.size(), state.buffer)) {
    Byte* const payload = append_head(room, tag, text.size());
    if (payload != nullptr && (!checked || is_utf8(first_byte(text), text.size()))) {
      copy_little<Byte>(payload, text.data(), text.size());
      return payload + text.size();
    }
    code = payload == nullptr ? room.why_full() : ErrorCode::invalid_utf8;
  }
  state.raise(code, field, depth);
  return room.begin;
}

/// One packed run from an array, which must not be empty.
template <class Code>
Byte* append_array(Room room, WriteState& state, std::uint32_t tag,
                   std::span<const typename Code::Value> values, const char* field, int depth) {
  EncodeState run;
  SizeCounter counter(0, run);
  counter.packed<Code>(values.data(), values.size());
  const bool in_use = overlaps(values.data(), values.size_bytes(), state.buffer);
  if (Byte* const payload = in_use ? nullptr : append_head(room, tag, counter.position())) {
    run.buffer = {payload, static_cast<std::size_t>(counter.position())};
    run.floor = payload;
    Byte* const end = payload + run.buffer.size();
    BackwardWriter(end, run).packed<Code>(values.data(), values.size());
    return end;
  }
  state.raise(in_use ? ErrorCode::buffer_in_use : room.why_full(), field, depth);
  return room.begin;
}

/// A level's room ends early enough for the lengths of all open levels to grow, so whatever has
/// been accepted can also be closed. `field` is the name for an error's path.
struct WriteCursor {
  Room room;
  WriteState* state;
  int depth;  ///< How many levels may still be opened.

  /// One value. Within a packed run, `Number` is 0 and there is no tag.
  template <class Code, std::uint32_t Number, class Value>
  WIRESPAN_INLINE void value(Value content, const char* field) {
    constexpr std::uint32_t tag = make_tag(Number, Code::wire_type);
    if constexpr (!is_scalar(Code::type)) {
      text<tag, Code::checked_text>(content, field);
    } else if constexpr (Code::wire_type == WireType::varint) {
      number<tag>(Code::to_varint(content), field);
    } else {
      number<tag>(std::bit_cast<BitsOf<Value>>(content), field);
    }
  }

  /// Calls `fill(WriteCursor)`, which returns where it stopped, for the payload of a sub-message
  /// or, with `Levels` 0, of a packed run. If it throws, nothing has been written.
  template <std::uint32_t Tag, int Levels = 1, class Fill>
  WIRESPAN_INLINE void nested(const char* field, Fill fill) {
    constexpr bool group = wire_type_of(Tag) == WireType::group;
    constexpr std::size_t overhead = tag_size<Tag> + (group ? tag_size<Tag> : 1);
    if (WIRESPAN_UNLIKELY(room.size() < overhead || depth < Levels)) {
      return state->raise(depth < Levels ? ErrorCode::too_deep : room.why_full(), field, depth);
    }
    Lent lent{room, std::exchange(room, {})};
    Byte* const length = tag<Tag>(lent.room.begin);
    Byte* const payload = group ? length : length + 1;
    Byte* const limit = group ? lent.room.end - tag_size<Tag>
                              : payload + largest_payload(distance(length, lent.room.end));
    Byte* end = fill(WriteCursor{{payload, limit}, state, depth - 1});
    if constexpr (group) {
      end = tag<Tag + 1>(end);
    } else if (const std::size_t size = distance(payload, end); size < 0x80) {
      *length = static_cast<Byte>(size);
    } else {
      end = widen_length(payload, size);
    }
    lent.room.begin = end;
    if (WIRESPAN_UNLIKELY(state->fault_depth < depth)) state->extend_path(field, depth);
  }

 private:
  /// Gives a level its room back.
  struct Lent {
    Room& owner;
    Room room;
    WIRESPAN_INLINE ~Lent() { owner = room; }
  };

  template <std::uint32_t Tag>
  WIRESPAN_INLINE static Byte* tag(Byte* p) {
    return number_of(Tag) == 0 ? p : write_tag<Tag>(p);
  }

  template <std::uint32_t Tag, std::unsigned_integral Bits>
  WIRESPAN_INLINE void number(Bits bits, const char* field) {
    if (WIRESPAN_UNLIKELY(room.size() < max_field_head)) {
      room.begin = append_number(room, *state, Tag, bits, field, depth);
    } else if constexpr (wire_type_of(Tag) == WireType::varint) {
      room.begin = write_varint(tag<Tag>(room.begin), bits);
    } else {
      Byte* const p = tag<Tag>(room.begin);
      store_little(p, bits);
      room.begin = p + sizeof bits;
    }
  }

  template <std::uint32_t Tag, bool Checked>
  WIRESPAN_INLINE void text(std::string_view content, const char* field) {
    const std::size_t size = content.size();
    if (WIRESPAN_LIKELY(size - 1 < 0x7f && size + tag_size<Tag> < room.size() &&
                        !overlaps(content.data(), size, state->buffer))) {
      Byte* const length = tag<Tag>(room.begin);
      *length = static_cast<Byte>(size);
      if (WIRESPAN_LIKELY(copy_short_text(length + 1, first_byte(content), size) || !Checked)) {
        room.begin = length + 1 + size;
        return;
      }
    }
    room.begin = append_text(room, *state, Tag, content, Checked, field, depth);
  }
};

}
