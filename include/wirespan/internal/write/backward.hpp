// The two outputs of the quick encoder, which takes a message from its last field to its first.
//
// `BackwardWriter` writes from the buffer's end towards its start. So a sub-message is there before
// its length has to be, and nothing needs measuring first. `move_to_front` then moves the result to
// where it belongs. `SizeCounter` has the same members, and only counts.
//
// Invariants: the position never goes below `EncodeState::floor`. The bytes between the floor and
// the position are free, and wide stores may scribble on them. After a failure the position is the
// floor, where every later write fails too, so callers need not test each one. Neither output says
// why it failed: general.hpp finds that out.
#pragma once

#include "forward.hpp"
#include "pass_through.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Writes with `write(Output&)` into the free room, and moves the result so that it ends at `p`.
template <class Write>
Byte* write_before(Byte* p, EncodeState& state, Write write) {
  if (state.failed) return state.floor;
  Output out({state.floor, p});
  out.guard(state.buffer);
  write(out);
  if (out.fault() != ErrorCode::ok) return state.fail();
  const auto size = static_cast<std::size_t>(out.size());
  if (size != 0) std::memmove(p - size, state.floor, size);
  return p - size;
}

/// For when too little room is left for wide stores: writes a tag and its number, or a group's tag.
WIRESPAN_NOINLINE inline Byte* write_exactly_before(Byte* p, EncodeState& state, std::uint32_t tag,
                                                    std::uint64_t bits) {
  return write_before(p, state, [&](Output& out) {
    const WireType type = wire_type_of(tag);
    out.varint(tag);
    if (type == WireType::group || type == WireType::end_group) return;
    out.number(type == WireType::length_delimited ? WireType::varint : type, bits);
  });
}

WIRESPAN_NOINLINE inline Byte* write_long_varint_before(Byte* p, std::uint64_t value) {
  if constexpr (for_size) {
    Byte* const first = p - varint_size(value);
    return write_varint(first, value), first;
  }
  constexpr std::uint64_t first_of_three_bytes = 1 << 14;
  if (value >= first_of_three_bytes) return write_wide_varint_before(p, value);
  store_little(p - 2,
               static_cast<std::uint16_t>((value & varint_digit) | varint_mark | value >> 7 << 8));
  return p - 2;
}

/// What is written backward has to be moved to the front afterwards. So that a large payload is not
/// copied twice, it is left out until then: its place holds this note instead.
struct Gap {
  static constexpr std::size_t smallest = 512;

  const void* data;
  std::size_t size;
  Byte* next;  ///< The gap after it, or null.
};

/// Requires room for the bytes.
WIRESPAN_INLINE Byte* place_bytes_before(Byte* p, EncodeState& state, const void* data,
                                         std::size_t size) {
  p -= size;
  if (for_size || size < Gap::smallest) return static_cast<Byte*>(std::memcpy(p, data, size));
  store(p, Gap{data, size, std::exchange(state.first_gap, p)});
  return p;
}

WIRESPAN_NOINLINE inline Byte* move_and_fill_gaps(Byte* to, Range written, EncodeState& state) {
  const auto move = [&to, &state](const void* from, std::size_t size) {
    if (from != to && !state.failed) std::memmove(to, from, size);
    to += size;
  };
  for (Byte* place = std::exchange(state.first_gap, nullptr); place != nullptr;) {
    const Gap gap = load<Gap>(place);
    store(place, Gap{});  // No address may stay in the unused part of the caller's buffer.
    move(written.begin, distance(written.begin, place));
    move(gap.data, gap.size);
    written.begin = place + gap.size;
    place = gap.next;
  }
  move(written.begin, written.size());
  return to;
}

/// Ends every backward writing: moves what it has written to `to`, which lies no later. Returns the
/// end of that.
WIRESPAN_INLINE Byte* move_to_front(Byte* to, Range written, EncodeState& state) {
  if (WIRESPAN_UNLIKELY(state.first_gap != nullptr)) return move_and_fill_gaps(to, written, state);
  const std::size_t size = written.size();
  // For no bytes `size - 1` wraps round, so one comparison tests both bounds.
  if (!for_size && size - 1 < long_text_size &&
      WIRESPAN_LIKELY(distance(to, written.begin) >= size)) {
    copy_short_text(to, written.begin, size);
  } else if (written.begin != to) {
    std::memmove(to, written.begin, size);
  }
  return to + size;
}

WIRESPAN_NOINLINE inline Byte* write_bytes_before(Byte* p, EncodeState& state, const void* data,
                                                  std::size_t size) {
  if (size == 0) return p;
  if (size > distance(state.floor, p) || overlaps(data, size, state.buffer)) return state.fail();
  return place_bytes_before(p, state, data, size);
}

template <bool Checked>
WIRESPAN_NOINLINE Byte* write_text_before(Byte* p, EncodeState& state, const Byte* data,
                                          std::size_t size) {
  if (!for_size && WIRESPAN_LIKELY(size - 1 < long_text_size && size <= distance(state.floor, p) &&
                                   !overlaps(data, size, state.buffer))) {
    p -= size;
    if (WIRESPAN_LIKELY(copy_short_text(p, data, size) || !Checked)) return p;
  } else {
    p = write_bytes_before(p, state, data, size);
    if (!Checked || size == 0 || state.failed) return p;
  }
  return valid_utf8(data, size) ? p : state.fail();
}

WIRESPAN_NOINLINE inline Byte* write_wire_message_before(Byte* p, EncodeState& state, View view) {
  state.passed_through = true;
  if (!view.is_split()) return write_bytes_before(p, state, view.data, view.size);
  return write_before(p, state, [&](Output& out) { write_fragments(out, view); });
}

/// Names the wire view of a repeated field by the tag that it is written with, or of the unknown
/// fields.
struct WirePart {
  static constexpr std::uint32_t unknown_fields = 0;
  const MessageDescriptor* type;
  std::uint32_t tag;

  /// True if the view's bytes are just what must be written.
  [[nodiscard]] bool is_as_is(View view) const {
    return view.is(View::adjacent) &&
           (tag == unknown_fields || tag_at(view.begin(), view.end()) == tag);
  }

  template <class = CompiledOnce>
  WIRESPAN_COLD void write(Output& out, View view) const {
    if (tag == unknown_fields) return write_unknown_fields(out, *type, view);
    write_wire_field(out, *type->find(number_of(tag)), view);
  }
};

/// The tag in the head of a row.
WIRESPAN_NOINLINE inline std::uint32_t tag_in(const RowHead& head) {
  return tag_at(std::end(head.tag) - head.tag_size, std::end(head.tag));
}

WIRESPAN_NOINLINE inline Byte* write_wire_part_before(Byte* p, EncodeState& state, View view,
                                                      WirePart part) {
  state.passed_through = true;
  if (part.is_as_is(view)) return write_bytes_before(p, state, view.data, view.size);
  return write_before(p, state, [&](Output& out) { part.write(out, view); });
}

/// Typed code gives it a tag as a template argument, and the tables as the head of a row.
class BackwardWriter {
 public:
  using Position = Byte*;

  WIRESPAN_INLINE BackwardWriter(Byte* p, EncodeState& shared)
      : state(shared), p_(p), roomy_(address(shared.floor) + room_for_stores) {}

  [[nodiscard]] Byte* position() const { return p_; }
  [[nodiscard]] std::uint64_t size_since(const Byte* mark) const { return distance(p_, mark); }
  void move_to(Byte* p) { p_ = p; }
  Byte* fail() { return p_ = state.fail(); }
  [[nodiscard]] bool failed() const { return state.failed; }

  /// False if these structs or values may have been overwritten, or the output has failed.
  WIRESPAN_INLINE bool may_read(const void* data, std::size_t size) {
    if (WIRESPAN_LIKELY(!state.failed && !overlaps(data, size, state.buffer))) return true;
    fail();
    return false;
  }

  /// A tag and the varint or length after it.
  template <std::uint32_t Tag>
  WIRESPAN_INLINE void varint(std::uint64_t value) {
    if (WIRESPAN_UNLIKELY(!is_roomy())) {
      p_ = write_exactly_before(p_, state, Tag, value);
      return;
    }
    if (value < 0x80) {
      *--p_ = static_cast<Byte>(value);
    } else {
      p_ = write_long_varint_before(p_, value);
    }
    tag<Tag>();
  }

  /// A tag and the fixed-width bits after it; for the tags of a group, nothing after it.
  template <std::uint32_t Tag, std::unsigned_integral Bits = std::uint64_t>
  WIRESPAN_INLINE void fixed(Bits bits = 0) {
    if (WIRESPAN_UNLIKELY(!is_roomy())) {
      p_ = write_exactly_before(p_, state, Tag, bits);
      return;
    }
    if constexpr (wire_type_of(Tag) == WireType::fixed32 ||
                  wire_type_of(Tag) == WireType::fixed64) {
      store_little(p_ -= sizeof bits, bits);
    }
    tag<Tag>();
  }

  WIRESPAN_INLINE void varint(const RowHead& head, std::uint64_t value) {
    if (WIRESPAN_UNLIKELY(!is_roomy())) {
      p_ = write_exactly_before(p_, state, tag_in(head), value);
      return;
    }
    if (WIRESPAN_LIKELY(value < 0x80)) {
      *--p_ = static_cast<Byte>(value);
    } else {
      p_ = write_long_varint_before(p_, value);
    }
    tag(head);
  }

  template <std::unsigned_integral Bits>
  WIRESPAN_INLINE void fixed(const RowHead& head, Bits bits) {
    if (WIRESPAN_UNLIKELY(!is_roomy())) {
      p_ = write_exactly_before(p_, state, tag_in(head), bits);
      return;
    }
    store_little(p_ -= sizeof bits, bits);
    tag(head);
  }

  void group_tag(std::uint32_t tag) { p_ = write_exactly_before(p_, state, tag, 0); }

  WIRESPAN_INLINE void text(std::string_view value, bool checked) {
    p_ = checked ? write_text_before<true>(p_, state, first_byte(value), value.size())
                 : write_text_before<false>(p_, state, first_byte(value), value.size());
  }

  template <class Code>
  WIRESPAN_INLINE void packed(const void* values, std::size_t count) {
    using Value = typename Code::Value;
    if constexpr (Code::wire_type == WireType::varint && !std::same_as<Value, bool>) {
      p_ = encode_varints_backward<varint_kind<Code>()>(values, count, state.floor, p_);
      if (WIRESPAN_UNLIKELY(p_ == nullptr)) fail();
    } else if (count > distance(state.floor, p_) / sizeof(Value)) {
      fail();
    } else if constexpr (little_endian) {
      p_ = place_bytes_before(p_, state, values, count * sizeof(Value));
    } else {
      copy_little<Value>(p_ -= count * sizeof(Value), values, count);
    }
  }

  /// The fields of a struct, which `write(position)` writes.
  template <bool MayShare, std::invocable<Position> Write>
  WIRESPAN_INLINE void contents(const void* /*object*/, const void* /*type*/, int /*depth*/,
                                Write write) {
    p_ = write(p_);
  }
  template <class M>
  WIRESPAN_INLINE void message(const M& value, int depth) {
    p_ = Codec<M>::write(value, p_, state, depth);
  }
  void wire_message(View view) { p_ = write_wire_message_before(p_, state, view); }
  void wire_part(View view, WirePart part) { p_ = write_wire_part_before(p_, state, view, part); }

  EncodeState& state;

 private:
  /// For the longest varint, and the whole head of a row before it.
  static constexpr std::size_t room_for_stores = max_varint_size + sizeof(RowHead);

  [[nodiscard]] bool is_roomy() const { return address(p_) >= roomy_; }

  template <std::uint32_t Tag>
  WIRESPAN_INLINE void tag() {
    write_tag<Tag>(p_ -= tag_size<Tag>);
  }

  WIRESPAN_INLINE void tag(const RowHead& head) {
    const std::size_t size = head.tag_size;
    store(p_ - sizeof head, head);
    p_ -= size;
  }

  Byte* p_;
  std::uintptr_t roomy_;
};

WIRESPAN_NOINLINE inline std::uint64_t wire_message_size(View view) {
  if (!view.is_split()) return view.size;
  Output counter;
  write_fragments(counter, view);
  return counter.size();
}

WIRESPAN_NOINLINE inline std::uint64_t wire_part_size(View view, WirePart part) {
  if (part.is_as_is(view)) return view.size;
  Output counter;
  part.write(counter, view);
  return counter.size();
}

/// Has the members of `BackwardWriter`.
class SizeCounter {
 public:
  using Position = std::uint64_t;

  SizeCounter(std::uint64_t size, EncodeState& shared) : state(shared), size_(size) {}

  [[nodiscard]] std::uint64_t position() const { return size_; }
  [[nodiscard]] std::uint64_t size_since(std::uint64_t mark) const { return size_ - mark; }
  void move_to(std::uint64_t size) { size_ = size; }
  std::uint64_t fail() { return size_ = max_message_size + std::uint64_t{1}; }
  [[nodiscard]] bool failed() const { return size_ > max_message_size; }
  [[nodiscard]] bool may_read(const void*, std::size_t) const { return !failed(); }

  template <std::uint32_t Tag>
  WIRESPAN_INLINE void varint(std::uint64_t value) {
    size_ += tag_size<Tag> + varint_size(value);
  }

  template <std::uint32_t Tag, std::unsigned_integral Bits = std::uint64_t>
  WIRESPAN_INLINE void fixed(Bits = 0) {
    constexpr WireType type = wire_type_of(Tag);
    size_ +=
        tag_size<Tag> + (type == WireType::fixed32 || type == WireType::fixed64 ? sizeof(Bits) : 0);
  }

  WIRESPAN_INLINE void varint(const RowHead& head, std::uint64_t value) {
    size_ += head.tag_size + varint_size(value);
  }

  template <std::unsigned_integral Bits>
  WIRESPAN_INLINE void fixed(const RowHead& head, Bits) {
    size_ += head.tag_size + sizeof(Bits);
  }

  void group_tag(std::uint32_t tag) { size_ += varint_size(tag); }

  WIRESPAN_INLINE void text(std::string_view value, bool /*checked*/) { size_ += value.size(); }

  template <class Code>
  WIRESPAN_INLINE void packed(const void* values, std::size_t count) {
    if constexpr (Code::wire_type == WireType::varint && Code::type != FieldType::boolean) {
      size_ += varints_size<varint_kind<Code>()>(values, count);
    } else {
      size_ += std::uint64_t{count} * sizeof(typename Code::Value);
    }
  }

  template <bool MayShare, std::invocable<Position> Measure>
  WIRESPAN_INLINE void contents(const void* object, const void* type, int depth, Measure measure) {
    if (MayShare && WIRESPAN_UNLIKELY(size_ > SharedSizes::worthwhile)) {
      size_ = measure_once({object, type, depth}, size_, state, measure);
    } else {
      size_ = measure(size_);
    }
  }
  template <class M>
  WIRESPAN_INLINE void message(const M& value, int depth) {
    // An owning struct shares no part.
    contents<Message<M>>(&value, &descriptor_of<M>, depth,
                         [&value, &shared = state, depth](Position size) {
                           return Codec<M>::measure(value, size, shared, depth);
                         });
  }
  void wire_message(View view) { size_ += wire_message_size(view); }
  void wire_part(View view, WirePart part) { size_ += wire_part_size(view, part); }

  EncodeState& state;

 private:
  template <class Measure>
  WIRESPAN_NOINLINE static std::uint64_t measure_once(SharedSizes::Key key, std::uint64_t before,
                                                      EncodeState& state, Measure measure) {
    if (const std::uint64_t size = state.shared_sizes->find(key)) return before + size;
    const std::uint64_t after = measure(before);
    state.shared_sizes->note(key, after - before);
    return after;
  }

  std::uint64_t size_;
};

template <class Out>
concept QuickOutput = std::derived_from<Out, BackwardWriter> || std::same_as<Out, SizeCounter>;

}
