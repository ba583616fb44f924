// Merging one generated `Mutable` into another by its table. The source's parts are taken.
#pragma once

#include "copy.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// False if unknown fields have outgrown a message.
template <class Once>
bool ByTable<Once>::merge(const OwningTable& table, void* target, void* source) {
  bool good = true;
  for (const OwnedMember& member : std::span(table.members, table.type->fields.size()))
    good &= merge(member, member_in(target, member), member_in(source, member));
  const Range added = part<UnknownRecords>(source, table.unknown_fields).view().bytes();
  return good && part<UnknownRecords>(target, table.unknown_fields).append([added](Output& out) {
    out.payload(added);
  });
}

template <class Once>
bool ByTable<Once>::merge(const OwnedMember& member, void* target, void* source) {
  const auto take = [&member](FieldType type, void* to, void* from) {
    if (member.child != nullptr) return swap(*member.child, to, from);
    if (is_scalar(type)) return store_value(type, to, load_value(type, from));
    part<std::string>(to).swap(part<std::string>(from));
  };
  if (member.holder == Holding::numbers) {
    Slots<Once>::append_all(member, target, source);
  } else if (member.holder == Holding::strings) {
    for (std::string& text : part<Strings>(source))
      part<Strings>(target).push_back(std::move(text));
  } else if (member.holder == Holding::list) {
    const ListStorage& added = part<ListStorage>(source);
    part<ListStorage>(target).make_room(added.size, member.child->size);
    for (void* const element : std::span(added.places, added.size))
      swap(*member.child, Slots<Once>::append(*member.child, part<ListStorage>(target)), element);
  } else if (member.holder == Holding::map) {
    const MapKind kind = kind_of(member);
    for (TreeNode* node = part<Tree>(source).first(); node != nullptr;
         node = node->neighbour(TreeNode::right)) {
      const Datum key = load_owned(kind.key, node->entry());
      take(kind.value, Slots<Once>::entry(kind, part<Tree>(target), key).value,
           &part<Byte>(node->entry(), value_offset(kind)));
    }
  } else if (void* const value = Slots<Once>::find(member, source)) {
    void* const present = Slots<Once>::find(member, target);
    if (present != nullptr && member.child != nullptr) return merge(*member.child, present, value);
    if (member.holder == Holding::child) {
      store(target, value);
      store<void*>(source, nullptr);
    } else {
      take(member.field->type, Slots<Once>::open(member, target), value);
    }
  }
  return true;
}

}
