// The top level of a message needs no length, so it is written front to back, where it belongs.
// Only its sub-messages are written backward, at the buffer's end, and then moved: each byte once.
#pragma once

#include "quick.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// The general way, by `write(Output&)`. Like the functions that follow, it returns the new
/// position.
template <class Write>
Byte* write_generally(Room room, EncodeState& state, Write write) {
  if (state.failed) return room.begin;
  Output out({room.begin, room.end});
  out.guard(state.buffer);
  write(out);
  state.failed |= out.fault() != ErrorCode::ok;
  return state.failed ? room.begin : room.begin + out.size();
}

WIRESPAN_NOINLINE inline Byte* write_wire_part(Room room, EncodeState& state, View view,
                                               WirePart part) {
  state.passed_through = true;
  if (part.is_as_is(view) && view.size <= room.size() &&
      !overlaps(view.data, view.size, state.buffer)) {
    return static_cast<Byte*>(std::memcpy(room.begin, view.data, view.size)) + view.size;
  }
  return write_generally(room, state, [&](Output& out) { part.write(out, view); });
}

WIRESPAN_NOINLINE inline Byte* write_wire_message(Room room, EncodeState& state, std::uint32_t tag,
                                                  View view) {
  state.passed_through = true;
  if (!view.is_split() && wire_type_of(tag) != WireType::group &&
      view.size + max_field_head <= room.size() &&
      !overlaps(view.data, view.size + std::size_t{1}, state.buffer)) {
    Byte* const payload = write_varint(write_varint(room.begin, tag), view.size);
    return static_cast<Byte*>(std::memcpy(payload, view.data, view.size)) + view.size;
  }
  return write_generally(room, state, [&](Output& out) {
    out.open(tag, wire_message_size(view));
    write_fragments(out, view);
    out.close(tag);
  });
}

/// Has the members of `BackwardParts`. `Backward` writes the sub-messages.
template <std::derived_from<BackwardWriter> Backward>
class RootWriter {
 public:
  using Forward = std::true_type;

  WIRESPAN_INLINE explicit RootWriter(EncodeState& state)
      : room_{state.buffer.data(), state.buffer.data() + state.buffer.size()}, state_(state) {}

  [[nodiscard]] Byte* position() const { return room_.begin; }

  template <class Facts>
  WIRESPAN_INLINE void value(const typename Facts::Value& content) {
    write_forward<typename Facts::Code, Facts::number>(room_, state_.buffer, content, Fail{state_});
  }

  template <class Facts>
  WIRESPAN_INLINE void array(View view, [[maybe_unused]] int depth) {
    using Value = typename Facts::Value;
    const std::size_t bytes = view.size * sizeof(Value);
    if constexpr (Facts::packed && little_endian && Facts::Code::wire_type != WireType::varint) {
      write_text<Facts::tag, false>(room_, state_.buffer,
                                    {static_cast<const char*>(view.data), bytes}, Fail{state_});
    } else if constexpr (Facts::packed) {
      backward([&](Backward& out) WIRESPAN_INLINE_LAMBDA { write_array<Facts>(out, view, depth); });
    } else if constexpr (Facts::type == FieldType::message) {
      // A few at a time, so that the buffer's end stays in the cache.
      constexpr std::uint32_t together = 32;
      const auto* const first = static_cast<const typename Facts::Member::value_type*>(view.data);
      for (std::size_t done = 0; done < view.size && !state_.failed; done += together) {
        const View some =
            View::of_objects(first + done, (std::min<std::size_t>)(together, view.size - done));
        backward([&](Backward& out)
                     WIRESPAN_INLINE_LAMBDA { write_array<Facts>(out, some, depth); });
      }
    } else if (overlaps(view.data, bytes, state_.buffer)) {
      state_.failed = true;
    } else {
      for (const Value& element : std::span(static_cast<const Value*>(view.data), view.size))
        value<Facts>(element);
    }
  }

  template <class Facts>
  WIRESPAN_INLINE void lazy(View view, int depth) {
    if (view.is_wire()) {
      room_.begin = write_wire_message(room_, state_, Facts::tag, view);
    } else {
      backward([&](Backward& out) WIRESPAN_INLINE_LAMBDA { write_lazy<Facts>(out, view, depth); });
    }
  }

  WIRESPAN_INLINE void wire_part(View view, WirePart part) {
    room_.begin = write_wire_part(room_, state_, view, part);
  }
  WIRESPAN_INLINE void lacks_required() { state_.lacks_required = true; }

  template <class Write>
  WIRESPAN_INLINE void backward(Write write) {
    state_.floor = room_.begin;
    Backward out(room_.end, state_);
    write(out);
    room_.begin = move_to_front(room_.begin, {out.position(), room_.end}, state_);
  }

 private:
  struct Fail {
    EncodeState& state;
    WIRESPAN_INLINE void operator()(ErrorCode) const { state.failed = true; }
  };

  Room room_;
  EncodeState& state_;
};

template <class M, class Root, std::size_t... I>
WIRESPAN_INLINE void write_root_fields([[maybe_unused]] Root& out,
                                       [[maybe_unused]] const M& message,
                                       [[maybe_unused]] int depth, std::index_sequence<I...>) {
  (write_field<typename FieldAt<M, I>::Facts>(out, member_of<FieldAt<M, I>>(message), depth,
                                              descriptor_of<M>),
   ...);
}

/// Whether the top level of an `M` has typed code of its own.
template <class M>
consteval bool has_typed_root() {
  if constexpr (Tabular<M> && !has_own_top<M>) {
    return false;
  } else {
    return TableOf<M>::size <= written_together;
  }
}

template <class M>
WIRESPAN_INLINE Byte* write_root_struct(const M& message, EncodeState& state, int depth) {
  using Backward =
      std::conditional_t<is_typed<Job::writing, M> || !Tabular<M>, BackwardWriter, ShallowWriter>;
  RootWriter<Backward> out(state);
  if (WIRESPAN_UNLIKELY(depth < 0 || overlaps(&message, sizeof message, state.buffer)))
    return state.fail();
  if constexpr (has_typed_root<M>()) {
    write_root_fields(out, message, depth, std::make_index_sequence<TableOf<M>::size>{});
    write_unknown(out, message);
  } else {
    out.backward([&](Backward& whole) { whole.message(message, depth); });
  }
  return out.position();
}

}

template <class M>
detail::Byte* Codec<M, false>::write_root(const M& message, detail::EncodeState& state, int depth) {
  return detail::write_root_struct(message, state, depth);
}

}
