// How the loop of write/table_writer.hpp reads the members of a generated `Mutable`.
#pragma once

#include "../../write/table_writer.hpp"
#include "lifetime.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Has the members of `LazyMembers`. A vector or a list may be visited although it is empty.
struct OwningMembers {
  using Table = OwningTable;
  using Field = Row<OwnedMember>;
  template <QuickOutput Out>
  using Writer = TableWriter<Out, OwningMembers>;

  static constexpr bool may_be_tiny = sizeof(void*) < 8;
  static constexpr bool may_share = false;
  static constexpr std::size_t text_size = sizeof(std::string);

  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): tables are static.
  WIRESPAN_INLINE static const Table& layout(const Table& table) { return table; }
  WIRESPAN_INLINE static bool is_visited(const Field& row, const Byte* object) {
    // A row is visited if its telltale is not zero, or if it has none, which its mask of 0 says.
    // One comparison tests both, as 0 - 1 wraps around to the largest number.
    return telltale_in(row, object) - 1 <= row.mask - 1;
  }
  WIRESPAN_INLINE static std::uint32_t active(const Byte* oneof) {
    return part<OneofValue>(oneof).number();
  }
  /// For a message, the pointer to it, as a `MutableChild` is.
  WIRESPAN_INLINE static const Byte* active_value(const Byte* oneof) {
    return static_cast<const Byte*>(part<OneofValue>(oneof).storage());
  }
  WIRESPAN_INLINE static std::string_view text(const Byte* at) { return part<std::string>(at); }

  template <QuickOutput Out>
  WIRESPAN_INLINE static void child(Out& out, const Field& row, const Byte* at, int depth) {
    if (WIRESPAN_LIKELY(!out.failed()))
      Writer<Out>::child(out, row.head, *row.child->child, load<void*>(at), depth);
  }

  template <QuickOutput Out>
  WIRESPAN_INLINE static void children(Out& out, const Table& /*table*/, const Field& row,
                                       const Byte* at, int depth) {
    const ListStorage& list = part<ListStorage>(at);
    const Table& table = *row.child->child;
    for (void *const *first = list.places, *const *slot = first + list.size;
         slot != first && !out.failed();)
      Writer<Out>::child(out, row.head, table, *--slot, depth);
  }

  template <QuickOutput Out>
  WIRESPAN_INLINE static void entries(Out& out, const Table& /*table*/, const Field& row,
                                      const Byte* at, int depth) {
    if (WIRESPAN_UNLIKELY(depth <= 0)) out.fail();
    const OwnedMember& member = *row.child;
    const std::size_t offset = value_offset(kind_of(member));
    for (TreeNode* node = part<Tree>(at).last(); node != nullptr && !out.failed();
         node = node->neighbour(TreeNode::left)) {
      const Byte* const key = &part<Byte>(node->entry());
      Writer<Out>::entry(out, row.head, *member.field->message(), member.child, key, key + offset,
                         depth);
    }
  }

  template <QuickOutput Out>
  WIRESPAN_INLINE static void list(Out& out, const Table& /*table*/, const Field& row,
                                   const Byte* at) {
    const VectorOps* const ops = row.child->vector;
    const auto [first, count] =
        ops != nullptr
            ? ops->elements(at)
            : VectorOps::Elements{reinterpret_cast<const Byte*>(part<Strings>(at).data()),
                                  part<Strings>(at).size()};
    if (count == 0) return;
    out.move_to(first != nullptr
                    ? Writer<Out>::values(row.head, first, count, out.position(), out.state)
                    : bools<Out>(row, at, count, out.position(), out.state));
  }

  template <QuickOutput Out>
  WIRESPAN_INLINE static void unknown_fields(Out& out, const Table& table, const Byte* at) {
    const View records = part<UnknownRecords>(at).view();
    if (records.size != 0) out.wire_part(records, {table.type, WirePart::unknown_fields});
  }

 private:
  template <QuickOutput Out>
  WIRESPAN_NOINLINE static auto bools(const Field& row, const void* vector, std::size_t count,
                                      typename Out::Position start, EncodeState& state) {
    Out out(start, state);
    const bool packed = row.head.put == Put::packed;
    while (count != 0 && !out.failed()) {
      const bool value = row.child->vector->flag(const_cast<void*>(vector), --count, false);
      if (packed) {
        out.template packed<Coding<bool, Rule::none>>(&value, 1);
      } else {
        out.varint(row.head, value ? 1 : 0);
      }
    }
    if (packed) out.varint(row.head, out.size_since(start));
    return out.position();
  }
};

template <class Once>
Byte* ByTable<Once>::write(const OwningTable& table, const void* object, Byte* end,
                           EncodeState& state, int depth) {
  return TableWriter<Deferring<Once, BackwardWriter>, OwningMembers>::any_message(
      table, object, end, state, depth);
}

template <class Once>
std::uint64_t ByTable<Once>::measure(const OwningTable& table, const void* object,
                                     std::uint64_t size, EncodeState& state, int depth) {
  return TableWriter<Deferring<Once, SizeCounter>, OwningMembers>::any_message(table, object, size,
                                                                               state, depth);
}

}
