// Encoding by tables: one loop that follows a type's rows from its last field to its first. With a
// `BackwardWriter` it writes, and with a `SizeCounter` it measures.
//
// A row's *telltale* is the bytes of the struct that are all zero when its member has nothing to
// write, so an empty member costs one masked load. `Members` says how a struct holds its values:
// `LazyMembers` is here, and owning/tables/write.hpp has that of a `Mutable`.
#pragma once

#include "backward.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

template <class Table>
WIRESPAN_INLINE std::uint64_t telltale_in(const Row<Table>& row, const Byte* object) {
  return load<std::uint64_t>(object + row.key) & row.mask;
}

constexpr std::size_t size_of_number(Put put) {
  if (put == Put::boolean) return sizeof(bool);
  return put == Put::int64 || put == Put::zigzag64 || put == Put::fixed64 ? 8 : 4;
}

/// A number with its tag.
template <QuickOutput Out>
WIRESPAN_INLINE void put_number(Out& out, const RowHead& head, Put put, const Byte* at) {
  std::uint64_t bits = 0;
  if (put == Put::int64) {
    bits = load<std::uint64_t>(at);
  } else if (put == Put::int32) {
    bits = static_cast<std::uint64_t>(std::int64_t{load<std::int32_t>(at)});
  } else if (put >= Put::fixed32) {
    if (put == Put::fixed32) return out.fixed(head, load<std::uint32_t>(at));
    return out.fixed(head, load<std::uint64_t>(at));
  } else if (put == Put::boolean) {
    bits = load<bool>(at) ? 1 : 0;
  } else if (put == Put::uint32) {
    bits = load<std::uint32_t>(at);
  } else {
    bits = to_zigzag(put == Put::zigzag32 ? load<std::int32_t>(at) : load<std::int64_t>(at));
  }
  out.varint(head, bits);
}

template <QuickOutput Out>
WIRESPAN_INLINE void put_packed(Out& out, Put put, const Byte* first, std::size_t count) {
  const auto as = [&]<class T, Rule Rules>(Coding<T, Rules> code)
                      WIRESPAN_INLINE_LAMBDA { out.template packed<decltype(code)>(first, count); };
  switch (put) {
    case Put::int32: return as(Coding<std::int32_t, Rule::none>{});
    case Put::uint32: return as(Coding<std::uint32_t, Rule::none>{});
    case Put::zigzag32: return as(Coding<std::int32_t, Rule::zigzag>{});
    case Put::zigzag64: return as(Coding<std::int64_t, Rule::zigzag>{});
    case Put::boolean: return as(Coding<bool, Rule::none>{});
    case Put::fixed32: return as(Coding<std::uint32_t, Rule::fixed>{});
    case Put::fixed64: return as(Coding<std::uint64_t, Rule::fixed>{});
    default: return as(Coding<std::uint64_t, Rule::none>{});
  }
}

template <QuickOutput Out, class Members>
class TableWriter {
 public:
  using Table = typename Members::Table;
  using Position = typename Out::Position;

  /// Writes the fields of `object`, and returns the new position. `depth` levels may lie below it.
  WIRESPAN_NOINLINE static Position message(const Table& table, const Byte* object, Position start,
                                            EncodeState& state, int depth) {
    Out out(start, state);
    if (WIRESPAN_UNLIKELY(depth < 0)) return out.fail();
    const auto& layout = Members::layout(table);
    const auto* next = layout.rows;
    for (const auto* const end = layout.rows_end; next != end; ++next) {
      if (!Members::is_visited(*next, object)) continue;
      const auto* row = next;
      const Byte* at = object + row->offset;
      if (row->head.put == Put::oneof) {
        const std::uint32_t nth = Members::active(at) - row->members.first;
        if (nth >= row->head.tag_size) continue;  // Which for a oneof counts its members.
        row += row->members.rows_ahead + nth;
        at = Members::active_value(at);
      }
      const RowHead& head = row->head;
      const Put put = head.put;
      if (put < Put::text) {
        put_number(out, head, put, at);
      } else if (put < Put::child) {
        const std::string_view value = Members::text(at);
        if (!value.empty() || put != Put::text_unless_empty) text(out, head, value);
      } else if (put < Put::children) {
        Members::child(out, *row, at, depth);
      } else {
        out.move_to(many(table, *row, at, out.position(), state, depth));
      }
    }
    // The rows after `rows_end` only test the required fields.
    for (; WIRESPAN_UNLIKELY(next->head.put == Put::required); ++next)
      state.lacks_required |= !Members::is_visited(*next, object);
    return out.position();
  }

  /// The same for a struct of any size, as a telltale is read in a word of eight bytes.
  WIRESPAN_INLINE static Position any_message(const Table& table, const void* object,
                                              Position start, EncodeState& state, int depth) {
    const Byte* const bytes = static_cast<const Byte*>(object);
    if (WIRESPAN_UNLIKELY(Members::may_be_tiny && Members::layout(table).size < 8))
      return tiny_message(table, bytes, start, state, depth);
    return message(table, bytes, start, state, depth);
  }

  WIRESPAN_COLD static Position tiny_message(const Table& table, const Byte* object, Position start,
                                             EncodeState& state, int depth) {
    Byte padded[8] = {};
    std::memcpy(padded, object, Members::layout(table).size);
    return message(table, padded, start, state, depth);
  }

  /// A list, a map or the unknown fields. Each goes through a function that is not inlined, so that
  /// its loop has registers of its own.
  WIRESPAN_INLINE static Position many(const Table& table, const typename Members::Field& row,
                                       const Byte* at, Position start, EncodeState& state,
                                       int depth) {
    if (row.head.put == Put::children)
      return loop<&Members::template children<Out>>(table, row, at, start, state, depth);
    if (row.head.put == Put::entries)
      return loop<&Members::template entries<Out>>(table, row, at, start, state, depth);
    Out out(start, state);
    if (row.head.put == Put::unknown_fields) {
      Members::unknown_fields(out, table, at);
    } else {
      Members::list(out, table, row, at);
    }
    return out.position();
  }

  template <auto Write>
  WIRESPAN_NOINLINE static Position loop(const Table& table, const typename Members::Field& row,
                                         const Byte* at, Position start, EncodeState& state,
                                         int depth) {
    Out out(start, state);
    Write(out, table, row, at, depth);
    return out.position();
  }

  // The parts that `Members` writes with.

  WIRESPAN_INLINE static void text(Out& out, const RowHead& head, std::string_view value) {
    out.text(value, head.element == Put::text);
    out.varint(head, value.size());
  }

  /// A sub-message, whose contents `write()` writes.
  template <std::invocable Write>
  WIRESPAN_INLINE static void nested(Out& out, const RowHead& head, Write write) {
    const bool is_group = head.element == Put::group;
    if (WIRESPAN_UNLIKELY(is_group)) out.group_tag(end_tag_of(tag_in(head)));
    const Position mark = out.position();
    write();
    if (WIRESPAN_UNLIKELY(is_group)) return out.group_tag(tag_in(head));
    out.varint(head, out.size_since(mark));
  }

  /// A sub-message that is a struct, of a parent with this `depth`.
  WIRESPAN_INLINE static void child(Out& out, const RowHead& head, const Table& table,
                                    const void* object, int depth) {
    nested(out, head, [&]() WIRESPAN_INLINE_LAMBDA {
      const auto write = [&table, object, &state = out.state, depth](Position start) {
        return any_message(table, object, start, state, depth - 1);
      };
      out.template contents<Members::may_share>(object, &table, depth - 1, write);
    });
  }

  /// An entry of a map. Its key and its value are written even if they are zero. `table` is that of
  /// a value which is a message.
  WIRESPAN_INLINE static void entry(Out& out, const RowHead& map, const MessageDescriptor& type,
                                    const Table* table, const Byte* key, const Byte* value,
                                    int depth) {
    const Row<MessageDescriptor>* const rows = type.layout.rows;  // The value's, then the key's.
    const Position mark = out.position();
    if (table != nullptr) {
      child(out, rows[0].head, *table, value, depth - 1);
    } else {
      out.move_to(values(rows[0].head, value, 1, out.position(), out.state));
    }
    if (rows[1].head.element >= Put::text) {
      text(out, rows[1].head, Members::text(key));
    } else {
      out.move_to(values(rows[1].head, key, 1, out.position(), out.state));
    }
    out.varint(map, out.size_since(mark));
  }

  /// An array of numbers or texts, which is not empty. Returns the new position.
  WIRESPAN_NOINLINE static Position values(const RowHead& head, const Byte* first,
                                           std::size_t count, Position start, EncodeState& state) {
    Out out(start, state);
    const bool are_texts = head.element >= Put::text;
    const std::size_t stride = are_texts ? Members::text_size : size_of_number(head.element);
    if (!out.may_read(first, count * stride)) return out.position();
    if (head.put == Put::packed) {
      put_packed(out, head.element, first, count);
      out.varint(head, out.size_since(start));
      return out.position();
    }
    for (const Byte* at = first + count * stride; at != first && !out.failed();) {
      at -= stride;
      if (are_texts) {
        text(out, head, Members::text(at));
      } else {
        put_number(out, head, head.element, at);
      }
    }
    return out.position();
  }
};

/// The members of a lazy struct. Any that is a view may still be bytes of a decoded input.
struct LazyMembers {
  using Table = MessageDescriptor;
  using Field = Row<Table>;
  template <QuickOutput Out>
  using Writer = TableWriter<Out, LazyMembers>;

  static constexpr bool may_be_tiny = true;
  static constexpr bool may_share = true;  ///< See `SharedSizes`.
  static constexpr std::size_t text_size = sizeof(std::string_view);

  WIRESPAN_INLINE static const MessageLayout& layout(const Table& table) { return table.layout; }
  WIRESPAN_INLINE static bool is_visited(const Field& row, const Byte* object) {
    return telltale_in(row, object) != 0;
  }
  WIRESPAN_INLINE static std::uint32_t active(const Byte* oneof) { return active_number(oneof); }
  WIRESPAN_INLINE static const Byte* active_value(const Byte* oneof) { return oneof; }
  WIRESPAN_INLINE static std::string_view text(const Byte* at) {
    return load<std::string_view>(at);
  }

  template <QuickOutput Out>
  WIRESPAN_INLINE static void child(Out& out, const Field& row, const Byte* at, int depth) {
    const View view = load<View>(at);
    if (WIRESPAN_UNLIKELY(view.is_wire())) {
      out.move_to(wire_child<Out>(row, view, out.position(), out.state));
    } else if (WIRESPAN_LIKELY(out.may_read(view.data, row.child->layout.size))) {
      // The member of a oneof may have been given an absent `Lazy`.
      const void* const object =
          view.data != nullptr ? view.data : row.child->layout.default_instance;
      Writer<Out>::child(out, row.head, *row.child, object, depth);
    }
  }

  template <QuickOutput Out>
  WIRESPAN_INLINE static void children(Out& out, const Table& table, const Field& row,
                                       const Byte* at, int depth) {
    const View view = load<View>(at);
    if (WIRESPAN_UNLIKELY(view.is_wire())) return out.wire_part(view, {&table, tag_in(row.head)});
    const std::size_t stride = row.child->layout.size;
    if (WIRESPAN_UNLIKELY(!out.may_read(view.data, view.size * stride))) return;
    for (const Byte* element = view.begin() + view.size * stride;
         element != view.begin() && !out.failed();)
      Writer<Out>::child(out, row.head, *row.child, element -= stride, depth);
  }

  template <QuickOutput Out>
  WIRESPAN_INLINE static void entries(Out& out, const Table& table, const Field& row,
                                      const Byte* at, int depth) {
    const View view = load<View>(at);
    if (WIRESPAN_UNLIKELY(view.is_wire())) return out.wire_part(view, {&table, tag_in(row.head)});
    const EntryLayout layout(*row.child);
    if (WIRESPAN_UNLIKELY(depth <= 0)) out.fail();
    if (WIRESPAN_UNLIKELY(!out.may_read(view.data, view.size * layout.stride))) return;
    for (const Byte* entry = view.begin() + view.size * layout.stride;
         entry != view.begin() && !out.failed();) {
      entry -= layout.stride;
      Writer<Out>::entry(out, row.head, layout.type, layout.value.message(), entry,
                         entry + layout.value_offset, depth);
    }
  }

  template <QuickOutput Out>
  WIRESPAN_INLINE static void list(Out& out, const Table& table, const Field& row, const Byte* at) {
    const View view = load<View>(at);
    if (WIRESPAN_UNLIKELY(view.is_wire())) return out.wire_part(view, {&table, tag_in(row.head)});
    out.move_to(Writer<Out>::values(row.head, view.begin(), view.size, out.position(), out.state));
  }

  template <QuickOutput Out>
  WIRESPAN_INLINE static void unknown_fields(Out& out, const Table& table, const Byte* at) {
    out.wire_part(load<View>(at), {&table, WirePart::unknown_fields});
  }

 private:
  template <QuickOutput Out>
  WIRESPAN_NOINLINE static auto wire_child(const Field& row, View view,
                                           typename Out::Position start, EncodeState& state) {
    Out out(start, state);
    Writer<Out>::nested(out, row.head, [&] { out.wire_message(view); });
    return out.position();
  }
};

/// Writes or measures the fields of a lazy struct, and returns the new position.
template <QuickOutput Out>
typename Out::Position put_by_table(const MessageDescriptor& type, const void* object,
                                    typename Out::Position start, EncodeState& state, int depth) {
  return TableWriter<Out, LazyMembers>::any_message(type, object, start, state, depth);
}

}
