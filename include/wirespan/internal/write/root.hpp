// The top level of a message needs no length, so it is written front to back, where it belongs.
// Only its sub-messages are written backward, at the buffer's end, and then moved: each byte once.
#pragma once

#include "quick.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// The general way to append, by `write(Output&)`. Like the functions that follow, it returns the
/// new position, which after a failure is the end.
template <class Write>
Byte* append_with(Byte* p, EncodeState& state, Write write) {
  Byte* const end = state.buffer.data() + state.buffer.size();
  if (state.failed) return end;
  Output out({p, end});
  out.guard(state.buffer);
  write(out);
  state.failed |= out.fault() != ErrorCode::ok;
  return state.failed ? end : p + out.size();
}

WIRESPAN_NOINLINE inline Byte* append_exactly(Byte* p, EncodeState& state, std::uint32_t tag,
                                              std::uint64_t bits) {
  return append_with(p, state, [&](Output& out) {
    out.varint(tag);
    out.number(wire_type_of(tag), bits);
  });
}

WIRESPAN_NOINLINE inline Byte* append_any_text(Byte* p, EncodeState& state, std::uint32_t tag,
                                               std::string_view text, bool checked) {
  return append_with(p, state, [&](Output& out) {
    out.open(tag, text.size());
    out.payload(range_of(text));
    state.failed |=
        checked && out.fault() == ErrorCode::ok && !is_utf8(first_byte(text), text.size());
  });
}

WIRESPAN_NOINLINE inline Byte* append_wire_part(Byte* p, EncodeState& state, View view,
                                                WirePart part) {
  state.passed_through = true;
  const std::size_t room = distance(p, state.buffer.data() + state.buffer.size());
  if (part.is_as_is(view) && view.size <= room && !overlaps(view.data, view.size, state.buffer)) {
    return static_cast<Byte*>(std::memcpy(p, view.data, view.size)) + view.size;
  }
  return append_with(p, state, [&](Output& out) { part.write(out, view); });
}

WIRESPAN_NOINLINE inline Byte* append_wire_message(Byte* p, EncodeState& state, std::uint32_t tag,
                                                   View view) {
  state.passed_through = true;
  const std::size_t room = distance(p, state.buffer.data() + state.buffer.size());
  if (!view.is_split() && wire_type_of(tag) != WireType::group &&
      view.size + max_field_head <= room &&
      !overlaps(view.data, view.size + std::size_t{1}, state.buffer)) {
    p = write_varint(write_varint(p, tag), view.size);
    return static_cast<Byte*>(std::memcpy(p, view.data, view.size)) + view.size;
  }
  return append_with(p, state, [&](Output& out) {
    out.open(tag, wire_message_size(view));
    write_fragments(out, view);
    out.close(tag);
  });
}

class RootWriter {
 public:
  WIRESPAN_INLINE explicit RootWriter(EncodeState& state)
      : p_(state.buffer.data()), end_(p_ + state.buffer.size()), state_(state) {}

  [[nodiscard]] Byte* position() const { return p_; }

  template <class Facts>
  WIRESPAN_INLINE void field(const typename Facts::Member& member, int depth, DescriptorGetter type,
                             std::uint32_t index) {
    const auto by_way_of_the_end = [&](BackwardWriter& out) WIRESPAN_INLINE_LAMBDA {
      write_field<Facts>(out, member, depth, type, index);
    };
    if constexpr (Facts::shape == Shape::implicit) {
      if (!is_zero(member)) value<Facts>(member);
    } else if constexpr (Facts::shape >= Shape::repeated) {
      const View& view = Access::view(member);
      if (view.size == 0) return;
      if (view.is_wire()) return wire_part(view, {type, index, Facts::tag});
      if constexpr (Facts::type == FieldType::message) {
        backward(by_way_of_the_end);
      } else {
        array<Facts>(view, by_way_of_the_end);
      }
    } else if (!member.has_value()) {
      if constexpr (has_rule(Facts::rules, Rule::required)) state_.lacks_required = true;
    } else if constexpr (Facts::type != FieldType::message) {
      value<Facts>(member());
    } else if (const View view = load<View>(&member); view.is_wire()) {
      p_ = append_wire_message(p_, state_, Facts::tag, view);
    } else {
      backward(by_way_of_the_end);
    }
  }

  void wire_part(View view, WirePart part) { p_ = append_wire_part(p_, state_, view, part); }

  template <class Write>
  WIRESPAN_INLINE void backward(Write write) {
    state_.floor = p_;
    BackwardWriter out(end_, state_);
    write(out);
    const std::size_t size = distance(out.position(), end_);
    if (out.position() != p_) std::memmove(p_, out.position(), size);
    p_ += size;
  }

 private:
  template <class Facts, class Write>
  WIRESPAN_INLINE void array(View view, [[maybe_unused]] Write write) {
    using Value = typename Facts::Value;
    const std::span<const Value> values(static_cast<const Value*>(view.data), view.size);
    if constexpr (Facts::packed && little_endian && Facts::Code::wire_type != WireType::varint) {
      text<Facts::tag, false>({static_cast<const char*>(view.data), values.size_bytes()});
    } else if constexpr (Facts::packed) {
      backward(write);
    } else if (overlaps(values.data(), values.size_bytes(), state_.buffer)) {
      state_.failed = true;
    } else {
      for (const Value& element : values) value<Facts>(element);
    }
  }

  template <class Facts>
  WIRESPAN_INLINE void value(const typename Facts::Value& content) {
    using Code = typename Facts::Code;
    constexpr std::uint32_t tag = Facts::tag;
    if constexpr (!is_scalar(Code::type)) {
      text<tag, Code::checked_text>(content);
    } else if constexpr (Code::wire_type == WireType::varint) {
      const std::uint64_t bits = Code::to_varint(content);
      if (WIRESPAN_UNLIKELY(distance(p_, end_) < max_field_head)) {
        p_ = append_exactly(p_, state_, tag, bits);
      } else {
        p_ = write_any_varint(write_tag<tag>(p_), bits);
      }
    } else {
      const auto bits = std::bit_cast<BitsOf<typename Facts::Value>>(content);
      if (WIRESPAN_UNLIKELY(distance(p_, end_) < max_field_head)) {
        p_ = append_exactly(p_, state_, tag, bits);
      } else {
        store_little(write_tag<tag>(p_), bits);
        p_ += tag_size<tag> + sizeof bits;
      }
    }
  }

  template <std::uint32_t Tag, bool Checked>
  WIRESPAN_INLINE void text(std::string_view content) {
    const std::size_t size = content.size();
    if (WIRESPAN_LIKELY(size - 1 < long_text_size && size + max_field_head <= distance(p_, end_) &&
                        !overlaps(content.data(), size, state_.buffer))) {
      Byte* const length = write_tag<Tag>(p_);
      const std::size_t second = size >> 7;
      store_little(length, static_cast<std::uint16_t>((size & 0x7f) | (second != 0 ? 0x80 : 0) |
                                                      second << 8));
      Byte* const payload = length + (second != 0 ? 2 : 1);
      if (WIRESPAN_LIKELY(copy_short_text(payload, first_byte(content), size) || !Checked)) {
        p_ = payload + size;
        return;
      }
    }
    p_ = append_any_text(p_, state_, Tag, content, Checked);
  }

  Byte* p_;
  Byte* end_;
  EncodeState& state_;
};

template <class M, std::size_t... I>
WIRESPAN_INLINE void write_root_fields([[maybe_unused]] RootWriter& out,
                                       [[maybe_unused]] const M& message,
                                       [[maybe_unused]] int depth, std::index_sequence<I...>) {
  (out.field<typename FieldAt<M, I>::Facts>(member_of<FieldAt<M, I>>(message), depth,
                                            &Codec<M>::descriptor, I),
   ...);
}

}

template <class M>
detail::Byte* Codec<M>::write_root(const M& message, detail::EncodeState& state, int depth) {
  using namespace detail;
  RootWriter out(state);
  if (WIRESPAN_UNLIKELY(depth < 0 || overlaps(&message, sizeof message, state.buffer)))
    return state.fail();
  if constexpr (TableOf<M>::size > written_together) {
    out.backward([&](BackwardWriter& whole) { whole.message(message, depth); });
  } else {
    write_root_fields(out, message, depth, std::make_index_sequence<TableOf<M>::size>{});
    if constexpr (KeepsUnknownFields<M>) {
      if (const View& view = Access::view(message.unknown_fields);
          WIRESPAN_UNLIKELY(view.size != 0)) {
        out.wire_part(view, {&descriptor, WirePart::unknown_fields, 0});
      }
    }
  }
  return out.position();
}

}
