// The untyped half of the streaming writer: one level of a message, written front to back.
#pragma once

#include "../../decode.hpp"
#include "../../encode.hpp"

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

  /// A level's room is null while a sub-message of it is open, so that the test for room also
  /// catches a write out of turn.
  WIRESPAN_COLD void raise_in(Room room, ErrorCode code, const char* field, int depth) {
    raise(code == ErrorCode::buffer_too_small && room.begin == nullptr ? ErrorCode::writer_busy
                                                                       : code,
          field, depth);
  }

  WIRESPAN_COLD void extend_path(const char* field, int depth) {
    ErrorDetails details = Access::details(error);
    details.prepend({field, PathStep::no_index});
    error = Error(error.code(), details);
    fault_depth = depth;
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

/// One packed run from an array, which must not be empty.
template <class Code>
Byte* write_packed_array(Room room, WriteState& state, std::uint32_t tag,
                         std::span<const typename Code::Value> values, const char* field,
                         int depth) {
  EncodeState run;
  SizeCounter counter(0, run);
  counter.packed<Code>(values.data(), values.size());
  const bool in_use = overlaps(values.data(), values.size_bytes(), state.buffer);
  if (Byte* const payload = in_use ? nullptr : write_head(room, tag, counter.position())) {
    run.buffer = {payload, static_cast<std::size_t>(counter.position())};
    run.floor = payload;
    Byte* const end = payload + run.buffer.size();
    BackwardWriter out(end, run);
    out.packed<Code>(values.data(), values.size());
    return move_to_front(payload, {out.position(), end}, run);
  }
  state.raise_in(room, in_use ? ErrorCode::buffer_in_use : ErrorCode::buffer_too_small, field,
                 depth);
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
    write_forward<Code, Number>(
        room, state->buffer, content,
        [&](ErrorCode code) WIRESPAN_INLINE_LAMBDA { state->raise_in(room, code, field, depth); });
  }

  /// Calls `fill(WriteCursor)`, which returns where it stopped, for the payload of a sub-message
  /// or, with `Levels` 0, of a packed run. If it throws, nothing has been written.
  template <std::uint32_t Tag, int Levels = 1, class Fill>
  WIRESPAN_INLINE void nested(const char* field, Fill fill) {
    constexpr bool group = wire_type_of(Tag) == WireType::group;
    constexpr std::size_t overhead = tag_size<Tag> + (group ? tag_size<Tag> : 1);
    if (WIRESPAN_UNLIKELY(room.size() < overhead || depth < Levels)) {
      return state->raise_in(
          room, depth < Levels ? ErrorCode::too_deep : ErrorCode::buffer_too_small, field, depth);
    }
    Lent lent{room, std::exchange(room, {})};
    Byte* const length = write_tag<Tag>(lent.room.begin);
    Byte* const payload = group ? length : length + 1;
    Byte* const limit = group ? lent.room.end - tag_size<Tag>
                              : payload + largest_payload(distance(length, lent.room.end));
    Byte* end = fill(WriteCursor{{payload, limit}, state, depth - 1});
    if constexpr (group) {
      end = write_tag<Tag + 1>(end);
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
};

}
