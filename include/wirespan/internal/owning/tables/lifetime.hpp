// Making and destroying a generated `Mutable` by its table, and reaching its members.
//
// A *slot* is where one value lies: a number, a `std::string` or a struct. Functions here take a
// member by its address, `at`.
#pragma once

#include "describe.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

using Strings = std::vector<std::string>;

/// The object of that type at an offset.
template <class T>
WIRESPAN_INLINE T& part(const void* object, std::size_t offset = 0) {
  return *reinterpret_cast<T*>(static_cast<Byte*>(const_cast<void*>(object)) + offset);
}

WIRESPAN_INLINE Byte* member_in(const void* object, const OwnedMember& member) {
  return &part<Byte>(object, member.offset);
}

WIRESPAN_INLINE std::size_t owned_size(FieldType type, const OwningTable* child) {
  if (type == FieldType::message) return child->size;
  return is_scalar(type) ? value_size(type) : sizeof(std::string);
}

/// Where the value lies in the `std::pair` of an entry.
WIRESPAN_INLINE std::size_t value_offset(MapKind kind) {
  const std::size_t alignment =
      kind.child != nullptr ? kind.child->alignment : value_slot(kind.value).alignment;
  return round_up(owned_size(kind.key, nullptr), alignment);
}

WIRESPAN_INLINE MapKind kind_of(const OwnedMember& map) {
  const FieldDescriptor* const parts = map.field->message()->fields.data();
  return {parts[0].type, parts[1].type, map.child};
}

/// A number or a text in its slot.
WIRESPAN_NOINLINE inline Datum load_owned(FieldType type, const void* slot) {
  return is_scalar(type) ? load_value(type, slot) : Datum{.text = part<std::string>(slot)};
}

/// Keeps the capacity of `target` where that is enough, and otherwise takes just what is needed.
WIRESPAN_NOINLINE inline void assign_string(std::string& target, std::string_view text) {
  if (text.size() > target.capacity()) {
    target = std::string(text);
  } else {
    target.clear();
    target.append(text.data(), text.size());
  }
}

WIRESPAN_NOINLINE inline void store_owned(FieldType type, void* slot, const Datum& value) {
  if (is_scalar(type)) return store_value(type, slot, value);
  assign_string(part<std::string>(slot), value.text);
}

/// The ways to a member's slots, whatever holds them.
template <class Once = CompiledOnce>
struct Slots {
  using Code = ByTable<Once>;

  /// The slot of a singular member that would be written, or else null.
  WIRESPAN_NOINLINE static void* find(const OwnedMember& member, const void* at) {
    const FieldType type = member.field->type;
    bool is_set = false;
    switch (member.holder) {
      case Holding::child: return load<void*>(at);
      case Holding::oneof:
        return part<OneofValue>(at).number() == member.field->number ? part<OneofValue>(at).slot()
                                                                     : nullptr;
      case Holding::number: is_set = load_value(type, at).bits != 0; break;
      case Holding::optional_number: is_set = part<bool>(at, value_size(type)); break;
      case Holding::string: is_set = !part<std::string>(at).empty(); break;
      default: is_set = part<TextSlot>(at).present;
    }
    return is_set ? const_cast<void*>(at) : nullptr;
  }

  /// Makes a singular member present, and returns its slot. A number or a text must then be given
  /// its value, and a new message is empty.
  WIRESPAN_INLINE static void* open(const OwnedMember& member, void* at) {
    switch (member.holder) {
      case Holding::child:
        if (load<void*>(at) == nullptr) store(at, Code::create(*member.child));
        return load<void*>(at);
      case Holding::oneof: return open_alternative(member, part<OneofValue>(at));
      case Holding::optional_number: part<bool>(at, value_size(member.field->type)) = true; break;
      case Holding::optional_text: part<TextSlot>(at).present = true; break;
      default: break;
    }
    return at;
  }

  /// Adds an empty message to a list.
  WIRESPAN_INLINE static void* append(const OwningTable& table, ListStorage& list) {
    list.make_room(1, table.size);
    void* const element = list.places[list.size++];
    Code::construct(table, element);
    return element;
  }

  /// Adds `count` numbers that lie in an array, as their C++ type does.
  WIRESPAN_NOINLINE static void append(const OwnedMember& member, void* vector, const Byte* values,
                                       std::size_t count) {
    if (count == 0) return;
    if (Byte* const added = member.vector->grow(vector, count)) {
      std::memcpy(added, values, count * value_size(member.field->type));
      return;
    }
    const std::size_t before = member.vector->elements(vector).count - count;
    for (std::size_t i = 0; i != count; ++i)
      member.vector->flag(vector, before + i, values[i] != 0);
  }

  /// Adds the numbers of another vector.
  static void append_all(const OwnedMember& member, void* vector, const void* source) {
    const auto [first, count] = member.vector->elements(source);
    if (first != nullptr) return append(member, vector, first, count);
    for (std::size_t i = 0; i != count; ++i) {
      const Byte value = member.vector->flag(const_cast<void*>(source), i, false) ? 1 : 0;
      append(member, vector, &value, 1);
    }
  }

  struct Found {
    void* value;
    bool is_new;  ///< Then the value is zero or empty.
  };

  /// The slot of the value for a key, which is added if need be.
  WIRESPAN_NOINLINE static Found entry(MapKind kind, Tree& map, const Datum& key) {
    const Tree::Place place = locate(kind.key, map, key);
    const std::size_t offset = value_offset(kind);
    if (place.found != nullptr) return {&part<Byte>(place.found->entry(), offset), false};
    map.make_room(offset + owned_size(kind.value, kind.child), [] { return std::size_t{1}; });
    if (is_scalar(kind.key)) {
      store_value(kind.key, map.next_entry(), key);
    } else {
      new (map.next_entry()) std::string(key.text);
    }
    void* const value = &part<Byte>(map.next_entry(), offset);
    if (kind.child != nullptr) {
      Code::construct(*kind.child, value);
    } else if (is_scalar(kind.value)) {
      store_value(kind.value, value, {});
    } else {
      new (value) std::string;
    }
    map.link(place);
    return {value, true};
  }

  WIRESPAN_NOINLINE static Tree::Place locate(FieldType type, const Tree& map, const Datum& key) {
    if (!is_scalar(type)) {
      return map.locate([text = key.text](TreeNode* node) {
        return text.compare(part<std::string>(node->entry()));
      });
    }
    const std::uint64_t sign = is_signed(type) ? std::uint64_t{1} << 63 : 0;
    return map.locate([&](TreeNode* node) {
      return (key.bits ^ sign) <=> (load_value(type, node->entry()).bits ^ sign);
    });
  }

  /// Calls `visit(slot)` with each value of a member that holds texts or messages, while that
  /// returns true.
  template <std::predicate<void*> Visit>
  static bool all(const OwnedMember& member, const void* at, Visit visit) {
    if (member.holder == Holding::strings) {
      return std::all_of(part<Strings>(at).begin(), part<Strings>(at).end(),
                         [&](std::string& text) { return visit(&text); });
    }
    if (member.holder == Holding::list) {
      const ListStorage& list = part<ListStorage>(at);
      return std::all_of(list.places, list.places + list.size, visit);
    }
    if (member.holder == Holding::map) return all(kind_of(member), part<Tree>(at), visit);
    void* const slot = find(member, at);
    return slot == nullptr || visit(slot);
  }

  template <std::predicate<void*> Visit>
  static bool all(MapKind kind, const Tree& map, Visit visit) {
    for (TreeNode* node = map.first(); node != nullptr; node = node->neighbour(TreeNode::right)) {
      if (!visit(&part<Byte>(node->entry(), value_offset(kind)))) return false;
    }
    return true;
  }

  /// Makes a member absent, zero or empty. Strings, vectors and lists keep their capacity.
  WIRESPAN_NOINLINE static void clear(const OwnedMember& member, void* at) {
    switch (member.holder) {
      case Holding::optional_number:
        part<bool>(at, value_size(member.field->type)) = false;
        [[fallthrough]];
      case Holding::number: return store_value(member.field->type, at, {});
      case Holding::optional_text: part<TextSlot>(at).present = false; [[fallthrough]];
      case Holding::string: return part<std::string>(at).clear();
      case Holding::numbers: return member.vector->change(VectorOps::clear, at, nullptr);
      case Holding::strings: return part<Strings>(at).clear();
      case Holding::list: return Code::truncate(*member.child, part<ListStorage>(at), 0);
      case Holding::map: return Code::clear(kind_of(member), part<Tree>(at));
      case Holding::oneof:
        if (find(member, at) != nullptr) part<OneofValue>(at).clear();
        return;
      case Holding::child:
        if (void* const child = load<void*>(at)) {
          store<void*>(at, nullptr);
          Code::discard(*member.child, child);
        }
    }
  }

  /// Destroys the entries from this node down.
  WIRESPAN_NOINLINE static void destroy_entries(MapKind kind, std::size_t offset, TreeNode* node) {
    while (node != nullptr) {
      TreeNode* const left = node->children[TreeNode::left];
      TreeNode* const right = node->children[TreeNode::right];
      if (right != nullptr) destroy_entries(kind, offset, right);
      if (!is_scalar(kind.key)) std::destroy_at(&part<std::string>(node->entry()));
      if (kind.child != nullptr) {
        Code::destroy(*kind.child, &part<Byte>(node->entry(), offset));
      } else if (!is_scalar(kind.value)) {
        std::destroy_at(&part<std::string>(node->entry(), offset));
      }
      node = left;
    }
  }

 private:
  WIRESPAN_NOINLINE static void* open_alternative(const OwnedMember& member, OneofValue& oneof) {
    const FieldDescriptor& field = *member.field;
    if (oneof.number() == field.number) return oneof.slot();
    if (member.child != nullptr) {
      oneof.set_message(field.number, Code::create(*member.child), *member.child);
    } else if (is_scalar(field.type)) {
      oneof.set_bits(field.number, 0);
    } else {
      oneof.set_text(field.number, {});
    }
    return oneof.slot();
  }
};

template <class Once>
void ByTable<Once>::construct(const OwningTable& table, void* memory) {
  std::memset(memory, 0, table.size);
  for (const std::uint32_t* at = table.strings; at != table.strings_end; ++at)
    new (&part<Byte>(memory, *at)) std::string;
  if constexpr (!has_plain_vectors) {
    for (const OwnedMember& member : std::span(table.holders, table.holders_end)) {
      void* const at = member_in(memory, member);
      if (member.holder == Holding::strings) new (at) Strings;
      if (member.holder == Holding::numbers)
        member.vector->change(VectorOps::construct, at, nullptr);
    }
  }
}

template <class Once>
WIRESPAN_NOINLINE void ByTable<Once>::destroy(const OwningTable& table, void* object) {
  for (const std::uint32_t *at = table.strings, *end = table.strings_end; at != end; ++at)
    std::destroy_at(&part<std::string>(object, *at));
  for (const OwnedMember *member = table.holders, *end = table.holders_end; member != end;
       ++member) {
    void* const at = member_in(object, *member);
    if (has_plain_vectors && load<std::uintptr_t>(at) == 0) continue;
    switch (member->holder) {
      case Holding::oneof: part<OneofValue>(at).clear(); break;
      case Holding::numbers: member->vector->change(VectorOps::destroy, at, nullptr); break;
      case Holding::strings: std::destroy_at(&part<Strings>(at)); break;
      case Holding::map: clear(kind_of(*member), part<Tree>(at)); break;
      case Holding::list:
        truncate(*member->child, part<ListStorage>(at), 0);
        part<ListStorage>(at).release();
        break;
      default:
        if (void* const child = load<void*>(at)) discard(*member->child, child);
    }
  }
  std::destroy_at(&part<UnknownRecords>(object, table.unknown_fields));
}

template <class Once>
WIRESPAN_NOINLINE void* ByTable<Once>::create(const OwningTable& table) {
  void* const object = ::operator new(table.size);
  construct(table, object);
  return object;
}

template <class Once>
WIRESPAN_NOINLINE void ByTable<Once>::discard(const OwningTable& table, void* object) {
  destroy(table, object);
  ::operator delete(object);
}

template <class Once>
WIRESPAN_NOINLINE void ByTable<Once>::truncate(const OwningTable& table, ListStorage& list,
                                               std::size_t size) {
  for (std::size_t index = size; index < list.size; ++index) destroy(table, list.places[index]);
  if (size < list.size) list.size = size;
}

template <class Once>
void ByTable<Once>::erase(MapKind kind, Tree& map, void* node) {
  auto* const erased = static_cast<TreeNode*>(node);
  map.erase(erased);
  erased->children[TreeNode::left] = erased->children[TreeNode::right] = nullptr;
  Slots<Once>::destroy_entries(kind, value_offset(kind), erased);
}

template <class Once>
void ByTable<Once>::clear(MapKind kind, Tree& map) {
  Tree old = std::exchange(map, {});
  Slots<Once>::destroy_entries(kind, value_offset(kind), old.root());
  old.release();
}

}
