// The typed encoder: straight-line code over a table, from its last field to its first.
#pragma once

#include "table_writer.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// Whether a field without presence is left out. -0.0 is not.
template <Simple T>
WIRESPAN_INLINE bool is_zero(const T& value) {
  if constexpr (Text<T>) {
    return value.empty();
  } else if constexpr (std::floating_point<T>) {
    return std::bit_cast<BitsOf<T>>(value) == 0;
  } else {
    return value == T{};
  }
}

template <std::uint32_t Tag, QuickOutput Out>
WIRESPAN_INLINE auto begin_nested(Out& out) {
  if constexpr (wire_type_of(Tag) == WireType::group) out.template fixed<end_tag_of(Tag)>();
  return out.position();
}

template <std::uint32_t Tag, QuickOutput Out, class Position>
WIRESPAN_INLINE void end_nested(Out& out, [[maybe_unused]] Position mark) {
  if constexpr (wire_type_of(Tag) == WireType::group) {
    out.template fixed<Tag>();
  } else {
    out.template varint<Tag>(out.size_since(mark));
  }
}

/// One value with its tag. `depth` is the number of levels that may still be opened.
template <class Code, std::uint32_t Number, QuickOutput Out, class Value>
WIRESPAN_INLINE void write_value(Out& out, const Value& value, [[maybe_unused]] int depth) {
  constexpr std::uint32_t tag = make_tag(Number, Code::wire_type);
  if constexpr (Code::type == FieldType::message) {
    const auto mark = begin_nested<tag>(out);
    out.message(value, depth - 1);
    end_nested<tag>(out, mark);
  } else if constexpr (Text<Value>) {
    const std::string_view text = value;
    out.text(text, Code::checked_text);
    out.template varint<tag>(text.size());
  } else if constexpr (Code::wire_type == WireType::varint) {
    out.template varint<tag>(Code::to_varint(value));
  } else {
    out.template fixed<tag>(Code::to_wire(value));
  }
}

template <class Facts, QuickOutput Out>
WIRESPAN_INLINE void write_lazy(Out& out, const View& view, int depth) {
  using Value = typename Facts::Value;
  const auto mark = begin_nested<Facts::tag>(out);
  if (view.is_wire()) {
    out.wire_message(view);
  } else if (out.may_read(view.data, sizeof(Value))) {
    out.message(*static_cast<const Value*>(view.data), depth - 1);
  }
  end_nested<Facts::tag>(out, mark);
}

template <class Facts, QuickOutput Out>
WIRESPAN_INLINE void write_array(Out& out, const View& view, int depth) {
  using Element = typename Facts::Member::value_type;
  const auto* const first = static_cast<const Element*>(view.data);
  const std::size_t count = view.size;
  if (!out.may_read(first, count * sizeof(Element))) return;
  if constexpr (Facts::packed) {
    const auto mark = out.position();
    out.template packed<typename Facts::Code>(first, count);
    end_nested<Facts::tag>(out, mark);
  } else if constexpr (Facts::shape == Shape::map) {
    if (WIRESPAN_UNLIKELY(depth <= 0)) out.fail();
    for (const Element* entry = first + count; entry != first && !out.failed();) {
      --entry;
      const auto mark = out.position();
      write_value<typename Facts::Traits::Mapped, 2>(out, entry->value, depth - 1);
      write_value<typename Facts::Traits::Key, 1>(out, entry->key, 0);
      end_nested<Facts::tag>(out, mark);
    }
  } else {
    for (const Element* element = first + count; element != first && !out.failed();) {
      write_value<typename Facts::Code, Facts::number>(out, *--element, depth);
    }
  }
}

/// The parts of a field, for an output that goes backward. `RootWriter` has its own.
template <QuickOutput Out>
struct BackwardParts {
  Out& out;

  template <class Facts>
  WIRESPAN_INLINE void value(const typename Facts::Value& content) {
    write_value<typename Facts::Code, Facts::number>(out, content, 0);
  }
  template <class Facts>
  WIRESPAN_INLINE void array(const View& view, int depth) {
    write_array<Facts>(out, view, depth);
  }
  template <class Facts>
  WIRESPAN_INLINE void lazy(const View& view, int depth) {
    write_lazy<Facts>(out, view, depth);
  }
  WIRESPAN_INLINE void wire_part(View view, WirePart part) { out.wire_part(view, part); }
  WIRESPAN_INLINE void lacks_required() { out.state.lacks_required = true; }
  WIRESPAN_INLINE void backward(std::invocable<Out&> auto write) { write(out); }
};

/// Its rule is in owning/write.hpp.
template <class Facts>
concept OwningField = Facts::owning;

/// Decides what a member writes, if anything.
template <class Facts, class Parts>
  requires(!OwningField<Facts>)
WIRESPAN_INLINE void write_field(Parts& out, const typename Facts::Member& member,
                                 [[maybe_unused]] int depth,
                                 [[maybe_unused]] const MessageDescriptor& type) {
  if constexpr (Facts::shape == Shape::implicit) {
    if (!is_zero(member)) out.template value<Facts>(member);
  } else if constexpr (Facts::shape >= Shape::repeated) {
    const View& view = Access::view(member);
    if (view.size == 0) return;
    if (view.is_wire()) return out.wire_part(view, {&type, Facts::tag});
    out.template array<Facts>(view, depth);
  } else if (!member.has_value()) {
    if constexpr (has_rule(Facts::rules, Rule::required)) out.lacks_required();
  } else if constexpr (Facts::type == FieldType::message) {
    out.template lazy<Facts>(load<View>(&member), depth);
  } else {
    out.template value<Facts>(member());
  }
}

template <class M, class Parts>
WIRESPAN_INLINE void write_unknown([[maybe_unused]] Parts& out, [[maybe_unused]] const M& message) {
  if constexpr (KeepsUnknownFields<M>) {
    if (const View& view = unknown_view(message.unknown_fields);
        WIRESPAN_UNLIKELY(view.size != 0)) {
      out.wire_part(view, {&descriptor_of<M>, WirePart::unknown_fields});
    }
  }
}

/// Fields to a function. It bounds the length of a fold, and the optimiser's work.
inline constexpr std::size_t written_together = 48;

template <class M, std::size_t Last, QuickOutput Out, std::size_t... I>
WIRESPAN_INLINE void write_fields([[maybe_unused]] Out& out, [[maybe_unused]] const M& message,
                                  [[maybe_unused]] int depth, std::index_sequence<I...>) {
  [[maybe_unused]] BackwardParts<Out> parts{out};
  (write_field<typename FieldAt<M, Last - I>::Facts>(
       parts, member_of<FieldAt<M, Last - I>>(message), depth, descriptor_of<M>),
   ...);
}

template <class M, std::size_t Count, QuickOutput Out>
WIRESPAN_NOINLINE void write_earlier_fields(Out& out, const M& message, int depth);

/// The first `Count` fields.
template <class M, std::size_t Count, QuickOutput Out>
WIRESPAN_INLINE void write_first_fields(Out& out, const M& message, int depth) {
  constexpr std::size_t here = Count < written_together ? Count : written_together;
  write_fields<M, Count - 1>(out, message, depth, std::make_index_sequence<here>{});
  if constexpr (here < Count) write_earlier_fields<M, Count - here>(out, message, depth);
}

template <class M, std::size_t Count, QuickOutput Out>
void write_earlier_fields(Out& out, const M& message, int depth) {
  write_first_fields<M, Count>(out, message, depth);
}

template <class M, QuickOutput Out>
WIRESPAN_INLINE auto write_struct(Out out, const M& message, int depth) {
  if (WIRESPAN_UNLIKELY(depth < 0)) return out.fail();
  write_unknown(out, message);
  write_first_fields<M, TableOf<M>::size>(out, message, depth);
  return out.position();
}

/// Has `put<Out>(message, start, state, depth)`, the way into the loop over rows for an `M`. An
/// owning struct with a table by hand has no rows, as it may have any containers.
template <class M>
struct RowsFor {};
template <Message M>
struct RowsFor<M> {
  template <QuickOutput Out>
  WIRESPAN_INLINE static auto put(const M& message, typename Out::Position start,
                                  EncodeState& state, int depth) {
    return put_by_table<Out>(descriptor_of<M>, &message, start, state, depth);
  }
};

template <class M>
concept Tabular = Message<M> || requires { RowsFor<M>::are_generated; };

/// Leaves every sub-message to the tables, however small: it is their sum that is slow to compile.
struct ShallowWriter : BackwardWriter {
  using BackwardWriter::BackwardWriter;

  template <Tabular M>
  WIRESPAN_INLINE void message(const M& value, int depth) {
    move_to(RowsFor<M>::template put<BackwardWriter>(value, position(), state, depth));
  }
};

/// Writes or measures the fields of a struct, and returns the new position.
template <Job J, QuickOutput Out, class M>
WIRESPAN_INLINE auto put_struct(const M& message, typename Out::Position start, EncodeState& state,
                                int depth) {
  if constexpr (is_typed<J, M> || !Tabular<M>) {
    return write_struct(Out(start, state), message, depth);
  } else {
    return RowsFor<M>::template put<Out>(message, start, state, depth);
  }
}

}

template <class M>
detail::Byte* Codec<M, false>::write(const M& message, detail::Byte* p, detail::EncodeState& state,
                                     int depth) {
  return detail::put_struct<detail::Job::writing, detail::BackwardWriter>(message, p, state, depth);
}

template <class M>
std::uint64_t Codec<M, false>::measure(const M& message, std::uint64_t size,
                                       detail::EncodeState& state, int depth) {
  return detail::put_struct<detail::Job::measuring, detail::SizeCounter>(message, size, state,
                                                                         depth);
}

}
