// From a generated `Mutable` to its lazy struct and back, by its table.
#pragma once

#include "../../write/pass_through.hpp"
#include "lifetime.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Lending stops at a depth past all that an operation accepts, so that a message which is cut off
/// there is still refused.
inline constexpr int deepest_lent = depth_ceiling + 2;

/// Unknown fields for a lazy struct, which are copied into the arena if there is one.
inline View lent_records(View records, Arena* copies) {
  if (copies == nullptr || records.size == 0) return records;
  const Range copy = range_of(copies->copy(as_text(records.begin(), records.end())));
  return View::of_wire(copy, copy.end);
}

/// False if they would be more than a message can hold.
inline bool keep_records(UnknownRecords& to, const MessageDescriptor& type, View from) {
  return from.size == 0 || to.append([&](Output& out) { write_unknown_fields(out, type, from); });
}

/// Makes lazy structs in an arena. They borrow text and numbers, unless it `copies`.
template <class Once>
struct TableLender {
  Arena& arena;
  bool copies;
  bool too_deep = false;

  /// `lazy` must be a default instance, and lies `depth` levels down.
  void message(const OwningTable& table, const void* object, void* lazy, int depth) {
    too_deep |= depth > depth_ceiling;
    if (depth >= deepest_lent) return;
    const MutableInstance to{table.type, static_cast<Byte*>(lazy)};
    for (const OwnedMember& member : std::span(table.members, table.type->fields.size())) {
      const FieldDescriptor& field = *member.field;
      const void* const at = member_in(object, member);
      if (field.shape >= Shape::repeated) {
        to.set_view(field, elements(member, at, depth));
      } else if (const void* const slot = Slots<Once>::find(member, at)) {
        Datum value;
        if (member.child != nullptr) {
          value.message.data = make_instance(*member.child->type, arena).object;
          message(*member.child, slot, const_cast<void*>(value.message.data), depth + 1);
        } else {
          value = plain(field.type, slot);
        }
        to.set(field, value);
      }
    }
    to.set_unknown_fields(lent_records(part<UnknownRecords>(object, table.unknown_fields).view(),
                                       copies ? &arena : nullptr));
  }

 private:
  Datum plain(FieldType type, const void* slot) {
    Datum value = load_owned(type, slot);
    if (copies && !is_scalar(type)) value.text = arena.copy(value.text);
    return value;
  }

  void value(FieldType type, const OwningTable* child, const void* slot, Byte* to, int depth) {
    if (child == nullptr) return store_value(type, to, plain(type, slot));
    MutableInstance{child->type, to}.reset();
    message(*child, slot, to, depth + 1);
  }

  WIRESPAN_NOINLINE View elements(const OwnedMember& member, const void* at, int depth) {
    if (member.holder == Holding::numbers) return numbers(member, at);
    const std::size_t count = member.holder == Holding::strings ? part<Strings>(at).size()
                              : member.holder == Holding::list  ? part<ListStorage>(at).size
                                                                : part<Tree>(at).size();
    if (count == 0) return {};
    const std::size_t stride = stride_of(*member.field);
    Byte* next = static_cast<Byte*>(arena.allocate(count, stride));
    const View array = View::of_objects(next, count);
    if (member.holder != Holding::map) {
      Slots<Once>::all(member, at, [&](void* slot) {
        value(member.field->type, member.child, slot, std::exchange(next, next + stride), depth);
        return true;
      });
      return array;
    }
    const MapKind kind = kind_of(member);
    const std::size_t lazy_offset = EntryLayout(*member.field).value_offset;
    for (TreeNode* node = part<Tree>(at).first(); node != nullptr;
         node = node->neighbour(TreeNode::right), next += stride) {
      value(kind.key, nullptr, node->entry(), next, depth);
      value(kind.value, kind.child, &part<Byte>(node->entry(), value_offset(kind)),
            next + lazy_offset, depth);
    }
    return array;
  }

  View numbers(const OwnedMember& member, const void* vector) {
    const auto [first, count] = member.vector->elements(vector);
    if (count == 0) return {};
    if (first != nullptr && !copies) return View::of_objects(first, count);
    const std::size_t size = value_size(member.field->type);
    Byte* const array = static_cast<Byte*>(arena.allocate(count, size));
    if (first != nullptr) std::memcpy(array, first, count * size);
    for (std::size_t i = 0; first == nullptr && i != count; ++i)
      store(array + i, member.vector->flag(const_cast<void*>(vector), i, false));
    return View::of_objects(array, count);
  }
};

/// Copies what lazy structs refer to.
template <class Once>
struct TableKeeper {
  ErrorCode fault = ErrorCode::ok;
  Scratch scratch;

  /// `object` must be empty, and lies `depth` levels down.
  void message(const OwningTable& table, void* object, View source, int depth) {
    if (depth > depth_ceiling) fault = ErrorCode::too_deep;
    if (fault != ErrorCode::ok) return;
    const Scratch::Scope scope(scratch);
    const Instance from = instance_in(scratch, *table.type, source);
    for (const OwnedMember& member : std::span(table.members, table.type->fields.size())) {
      const FieldDescriptor& field = *member.field;
      void* const at = member_in(object, member);
      if (field.shape == Shape::map) {
        entries(member, part<Tree>(at), from.view(field), depth);
      } else if (field.shape == Shape::repeated) {
        elements(member, at, from.view(field), depth);
      } else if (from.has(field)) {
        value(field.type, member.child, Slots<Once>::open(member, at), from.get(field), depth);
      }
    }
    if (!keep_records(part<UnknownRecords>(object, table.unknown_fields), *table.type,
                      from.unknown_fields()))
      fault = ErrorCode::too_large;
  }

 private:
  void value(FieldType type, const OwningTable* child, void* slot, const Datum& from, int depth) {
    if (child == nullptr) return store_owned(type, slot, from);
    message(*child, slot, from.message, depth + 1);
  }

  WIRESPAN_NOINLINE void elements(const OwnedMember& member, void* at, View view, int depth) {
    if (view.size == 0) return;
    const FieldType type = member.field->type;
    if (member.holder == Holding::numbers && !view.is_wire())
      return Slots<Once>::append(member, at, view.begin(), view.size);
    auto& cursor = scratch.template create<ElementCursor>(*member.field, view);
    for (Datum element; fault == ErrorCode::ok && cursor.next(element);) {
      if (member.holder == Holding::list) {
        void* const added = Slots<Once>::append(*member.child, part<ListStorage>(at));
        message(*member.child, added, element.message, depth + 1);
      } else if (member.holder == Holding::strings) {
        part<Strings>(at).emplace_back(element.text);
      } else {
        Byte number[sizeof(View)];  // Room for all that a compiler sees `store_value` write.
        store_value(type, number, element);
        Slots<Once>::append(member, at, number, 1);
      }
    }
  }

  WIRESPAN_NOINLINE void entries(const OwnedMember& member, Tree& map, View view, int depth) {
    if (view.size == 0) return;
    const MapKind kind = kind_of(member);
    auto& cursor = scratch.template create<EntryCursor>(*member.field, view);
    for (EntryData entry; fault == ErrorCode::ok && cursor.next(entry);) {
      const auto [slot, is_new] = Slots<Once>::entry(kind, map, entry.key);
      if (!is_new && kind.child != nullptr) {
        ByTable<Once>::destroy(*kind.child, slot);
        ByTable<Once>::construct(*kind.child, slot);
      }
      value(kind.value, kind.child, slot, entry.value, depth);
    }
  }
};

/// False if the message is nested past `depth_ceiling`.
template <class Once>
bool ByTable<Once>::lend(const OwningTable& table, const void* object, void* lazy, Arena& arena,
                         bool copies, int depth) {
  TableLender<Once> lender{arena, copies};
  lender.message(table, object, lazy, depth);
  return !lender.too_deep;
}

template <class Once>
ErrorCode ByTable<Once>::keep(const OwningTable& table, void* object, const void* lazy, int depth) {
  TableKeeper<Once> keeper;
  keeper.message(table, object, {lazy}, depth);
  return keeper.fault;
}

}
