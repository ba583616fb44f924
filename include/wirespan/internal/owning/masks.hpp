// What a field mask does to an owning struct. It is done in place, so that references to the fields
// that stay remain good.
#pragma once

#include "../reflect/masks.hpp"
#include "form.hpp"
#include "merge.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

// A generated `Mutable`, by its table.

template <class Once = CompiledOnce>
void trim_by_table(const OwningTable& table, void* message, const MaskNode& mask,
                   bool keep_required) {
  for (const OwnedMember& member : std::span(table.members, table.type->fields.size())) {
    void* const at = member_in(message, member);
    const Remainder left = remainder_of(*member.field, mask, keep_required);
    if (!left.any) Slots<Once>::clear(member, at);
    if (left.part == nullptr || member.child == nullptr || member.field->shape >= Shape::repeated)
      continue;
    if (void* const child = Slots<Once>::find(member, at))
      trim_by_table(*member.child, child, *left.part, keep_required);
  }
  part<UnknownRecords>(message, table.unknown_fields) = {};
}

template <class Once = CompiledOnce>
bool merge_by_mask_and_table(const OwningTable& table, void* to, void* from, const MaskNode& mask,
                             Replacing replacing) {
  bool good = true;
  for (const MaskNode& node : mask.children) {
    const OwnedMember& member = table.members[node.field - table.type->fields.data()];
    void* const target = member_in(to, member);
    void* const source = member_in(from, member);
    if (node.children.empty()) {
      if (replacing.applies_to(*node.field)) Slots<Once>::clear(member, target);
      good &= ByTable<Once>::merge(member, target, source);
      continue;
    }
    void* const given = Slots<Once>::find(member, source);
    if (given == nullptr && Slots<Once>::find(member, target) == nullptr) continue;
    const Boxed absent(*member.child,
                       given != nullptr ? nullptr : ByTable<Once>::create(*member.child));
    good &= merge_by_mask_and_table(*member.child, Slots<Once>::open(member, target),
                                    given != nullptr ? given : absent.get(), node, replacing);
  }
  return good;
}

template <class M>
void trim_owned(Mutable<M>& message, const MessageDescriptor& /*type*/, const MaskNode& mask,
                bool keep_required) {
  trim_by_table(owning_table(&message), &message, mask, keep_required);
}

template <class M>
bool merge_owned_by_mask(Mutable<M>& to, Mutable<M>& from, const MessageDescriptor& /*type*/,
                         const MaskNode& mask, Replacing replacing) {
  return merge_by_mask_and_table(owning_table(&to), &to, &from, mask, replacing);
}

// A struct with a table by hand.

template <class T, std::size_t Row>
inline constexpr bool is_singular_message = FieldAt<T, Row>::Facts::type == FieldType::message &&
                                            FieldAt<T, Row>::Facts::shape < Shape::repeated;

template <Tabled T>
void trim_owned(T& message, const MessageDescriptor& type, const MaskNode& mask,
                bool keep_required) {
  for_each_row<T>([&](auto row) {
    const FieldDescriptor& field = type.fields[row];
    auto& member = member_at<row>(message);
    const Remainder left = remainder_of(field, mask, keep_required);
    if (!left.any) clear_member(member);
    if constexpr (is_singular_message<T, row>) {
      if (left.part != nullptr && is_present(member))
        trim_owned(opened(member), *field.message(), *left.part, keep_required);
    }
  });
  if constexpr (KeepsUnknownFields<T>) message.unknown_fields = {};
}

/// Takes the parts of `from`. False as for `merge_owned`.
template <Tabled T>
bool merge_owned_by_mask(T& to, T& from, const MessageDescriptor& type, const MaskNode& mask,
                         Replacing replacing) {
  bool good = true;
  for (const MaskNode& node : mask.children) {
    for_each_row<T>([&](auto row) {
      if (&type.fields[row] != node.field) return;
      auto& target = member_at<row>(to);
      auto& source = member_at<row>(from);
      if (node.children.empty()) {
        if (replacing.applies_to(*node.field)) clear_member(target);
        good &= merge_member<typename FieldAt<T, row>::Facts>(target, source);
      } else if constexpr (is_singular_message<T, row>) {
        if (!is_present(source) && !is_present(target)) return;
        ValueIn<std::remove_cvref_t<decltype(source)>> absent{};
        good &= merge_owned_by_mask(opened_child(target),
                                    is_present(source) ? opened(source) : blank(absent),
                                    *node.field->message(), node, replacing);
      }
    });
  }
  return good;
}

}
