// Copying, moving and swapping a generated `Mutable` by its table, also where one side is a part of
// the other.
#pragma once

#include "lifetime.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Copies where neither side contains the other. The target keeps the memory that it can reuse.
template <class Once>
struct Copier {
  using Code = ByTable<Once>;

  static void message(const OwningTable& table, void* target, const void* source) {
    for (const OwnedMember& member : std::span(table.members, table.type->fields.size()))
      field(member, member_in(target, member), member_in(source, member));
    part<UnknownRecords>(target, table.unknown_fields) =
        part<UnknownRecords>(source, table.unknown_fields);
  }

  static void list(const OwningTable& table, ListStorage& target, const ListStorage& source) {
    Code::truncate(table, target, source.size);
    target.reserve(source.size, table.size);
    for (std::size_t index = 0; index != source.size; ++index) {
      if (index == target.size) Slots<Once>::append(table, target);
      message(table, target.places[index], source.places[index]);
    }
  }

  static void map(MapKind kind, Tree& target, const Tree& source) {
    for (TreeNode* node = target.first(); node != nullptr;) {
      TreeNode* const old = std::exchange(node, node->neighbour(TreeNode::right));
      if (Slots<Once>::locate(kind.key, source, load_owned(kind.key, old->entry())).found ==
          nullptr)
        Code::erase(kind, target, old);
    }
    for (TreeNode* node = source.first(); node != nullptr;
         node = node->neighbour(TreeNode::right)) {
      slot(kind.value, kind.child,
           Slots<Once>::entry(kind, target, load_owned(kind.key, node->entry())).value,
           &part<Byte>(node->entry(), value_offset(kind)));
    }
  }

 private:
  static void slot(FieldType type, const OwningTable* child, void* target, const void* source) {
    if (child != nullptr) return message(*child, target, source);
    store_owned(type, target, load_owned(type, source));
  }

  static void field(const OwnedMember& member, void* target, const void* source) {
    switch (member.holder) {
      case Holding::strings: part<Strings>(target) = part<Strings>(source); return;
      case Holding::map: return map(kind_of(member), part<Tree>(target), part<Tree>(source));
      case Holding::list:
        return list(*member.child, part<ListStorage>(target), part<ListStorage>(source));
      case Holding::numbers:
        Slots<Once>::clear(member, target);
        return Slots<Once>::append_all(member, target, source);
      default:
        const void* const value = Slots<Once>::find(member, source);
        if (value == nullptr) return Slots<Once>::clear(member, target);
        slot(member.field->type, member.child, Slots<Once>::open(member, target), value);
    }
  }
};

template <class Once>
void ByTable<Once>::swap(const OwningTable& table, void* a, void* b) {
  const auto swap_bytes = [&](std::size_t offset, std::size_t size) {
    std::swap_ranges(&part<Byte>(a, offset), &part<Byte>(a, offset) + size, &part<Byte>(b, offset));
  };
  for (std::size_t index = 0; index != table.type->fields.size(); ++index) {
    const OwnedMember& member = table.members[index];
    const std::size_t number = value_size(member.field->type);
    if (member.holder == Holding::number) swap_bytes(member.offset, number);
    // A flag of presence lies directly behind its value.
    if (member.holder == Holding::optional_number) swap_bytes(member.offset, number + sizeof(bool));
    if (member.holder == Holding::optional_text)
      swap_bytes(member.offset + sizeof(std::string), sizeof(bool));
  }
  for (const std::uint32_t offset : std::span(table.strings, table.strings_end))
    part<std::string>(a, offset).swap(part<std::string>(b, offset));
  for (const OwnedMember& member : std::span(table.holders, table.holders_end)) {
    void* const x = member_in(a, member);
    void* const y = member_in(b, member);
    switch (member.holder) {
      case Holding::oneof: std::swap(part<OneofValue>(x), part<OneofValue>(y)); break;
      case Holding::numbers: member.vector->change(VectorOps::swap, x, y); break;
      case Holding::strings: part<Strings>(x).swap(part<Strings>(y)); break;
      case Holding::list: std::swap(part<ListStorage>(x), part<ListStorage>(y)); break;
      case Holding::map: std::swap(part<Tree>(x), part<Tree>(y)); break;
      default: swap_bytes(member.offset, sizeof(void*));  // A child is one pointer.
    }
  }
  part<UnknownRecords>(a, table.unknown_fields).swap(part<UnknownRecords>(b, table.unknown_fields));
}

/// Whether `target` lies in the struct, or in one below it. It descends only through oneofs and
/// recursive types, as nothing else can lead back to the same type.
template <class Once>
bool ByTable<Once>::holds(const OwningTable& table, const void* object, const void* target) {
  if (address(target) - address(object) < table.size) return true;
  if (!table.is_recursive) return false;
  for (const OwnedMember& member : std::span(table.holders, table.holders_end)) {
    const void* const at = member_in(object, member);
    if (member.holder == Holding::oneof) {
      if (part<OneofValue>(at).holds(target)) return true;
    } else if (member.child != nullptr && member.child->is_recursive &&
               !Slots<Once>::all(
                   member, at, [&](void* child) { return !holds(*member.child, child, target); })) {
      return true;
    }
  }
  return false;
}

/// Whether any of the bytes lie in memory that the struct has or owns. It may wrongly say true, for
/// a oneof with a displaced value.
template <class Once>
bool ByTable<Once>::holds_bytes(const OwningTable& table, const void* object, Range bytes) {
  const auto meets = [bytes](const void* first, std::size_t size) {
    return size != 0 && overlaps(first, size, {bytes.begin, bytes.end});
  };
  const auto meets_text = [&](const void* slot) {
    return meets(part<std::string>(slot).data(), part<std::string>(slot).size());
  };
  const View unknown = part<UnknownRecords>(object, table.unknown_fields).view();
  if (meets(object, table.size) || meets(unknown.data, unknown.size)) return true;
  for (const OwnedMember& member : std::span(table.members, table.type->fields.size())) {
    const void* const at = member_in(object, member);
    const FieldType type = value_field(*member.field).type;
    if (member.holder == Holding::numbers) {
      const auto [first, count] = member.vector->elements(at);
      if (first != nullptr && meets(first, count * value_size(type))) return true;
    } else if (member.holder == Holding::oneof && part<OneofValue>(at).has_displaced()) {
      return true;  // Which is rare, and not worth a search.
    } else if (member.holder == Holding::map && !is_scalar(kind_of(member).key)) {
      for (TreeNode* node = part<Tree>(at).first(); node != nullptr;
           node = node->neighbour(TreeNode::right)) {
        if (meets_text(node->entry())) return true;
      }
    }
    const auto is_clear = [&](void* slot) {
      return member.child != nullptr ? !holds_bytes(*member.child, slot, bytes) : !meets_text(slot);
    };
    if (!is_scalar(type) && !Slots<Once>::all(member, at, is_clear)) return true;
  }
  return false;
}

/// Null for null.
template <class Once>
WIRESPAN_NOINLINE void* ByTable<Once>::clone(const OwningTable& table, const void* object) {
  if (object == nullptr) return nullptr;
  Boxed made(table, create(table));
  Copier<Once>::message(table, made.get(), object);
  return made.release();
}

template <class Once>
void ByTable<Once>::copy(const OwningTable& table, void* target, const void* source) {
  if (target == source) return;
  if (!holds(table, target, source) && !holds(table, source, target))
    return Copier<Once>::message(table, target, source);
  const Boxed made(table, clone(table, source));
  swap(table, target, made.get());
}

/// What the three members that hold messages share. `State` is a pointer, a `ListStorage` or a
/// `Tree`. `holds(state, part)` searches one, `copy(to, from)` copies between two that are not
/// related, and `drop(state)` destroys one.
template <class State>
void transfer_state(Transfer way, State& target, State& source, auto holds, auto copy, auto drop) {
  if (&target == &source) return;
  struct Spare {
    decltype(drop) dispose;
    State state{};
    ~Spare() { dispose(state); }
  } spare{drop};
  // To take a source that holds the target would make it own itself.
  const bool is_inside = holds(source, static_cast<const void*>(&target));
  if (way == Transfer::move && !is_inside) {
    std::swap(spare.state, source);
  } else if (is_inside || holds(target, static_cast<const void*>(&source))) {
    copy(spare.state, source);
  } else {
    return copy(target, source);
  }
  std::swap(spare.state, target);
}

template <class Once>
void ByTable<Once>::transfer(Transfer way, const OwningTable& table, void*& target, void*& source) {
  const auto drop = [&table](void*& child) {
    if (child != nullptr) discard(table, std::exchange(child, nullptr));
  };
  transfer_state(
      way, target, source,
      [&](void* child, const void* at) { return child != nullptr && holds(table, child, at); },
      [&](void*& to, void* from) {
        if (from == nullptr) return drop(to);
        if (to == nullptr) to = create(table);
        Copier<Once>::message(table, to, from);
      },
      drop);
}

template <class Once>
void ByTable<Once>::transfer(Transfer way, const OwningTable& table, ListStorage& target,
                             ListStorage& source) {
  transfer_state(
      way, target, source,
      [&](const ListStorage& list, const void* at) {
        return table.is_recursive &&
               std::any_of(list.places, list.places + list.size,
                           [&](void* element) { return holds(table, element, at); });
      },
      [&](ListStorage& to, const ListStorage& from) { Copier<Once>::list(table, to, from); },
      [&table](ListStorage& list) {
        truncate(table, list, 0);
        list.release();
      });
}

template <class Once>
void ByTable<Once>::transfer(Transfer way, MapKind kind, Tree& target, Tree& source) {
  transfer_state(
      way, target, source,
      [&](const Tree& map, const void* at) {
        return kind.child != nullptr && kind.child->is_recursive &&
               !Slots<Once>::all(kind, map,
                                 [&](void* value) { return !holds(*kind.child, value, at); });
      },
      [&](Tree& to, const Tree& from) { Copier<Once>::map(kind, to, from); },
      [kind](Tree& map) { clear(kind, map); });
}

}
