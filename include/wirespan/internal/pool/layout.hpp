// Lays a loaded type out as a compiler does the generated struct, so that the two are one type to
// reflection. Every default instance is all zeros, so the types of a pool share one.
#pragma once

#include <map>

#include "../read/cursors.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// No member is larger, with its padding.
inline constexpr std::size_t largest_member = 32;

/// The schema is untrusted, so it must not choose how much stack a recursion takes.
inline constexpr std::size_t largest_on_stack = 512;

inline bool with_heap_memory(bool (*use)(void*, void*), void* context, std::size_t size) {
  Arena arena;
  return use(context, arena.allocate(size));
}

inline Slot member_slot(const FieldDescriptor& field) {
  if (field.shape == Shape::oneof) return {sizeof(OneofStorage), alignof(OneofStorage)};
  if (field.shape >= Shape::repeated || field.type == FieldType::message)
    return {sizeof(View), alignof(View)};
  const Slot value = slot_of(field);
  return {value.size + (field.shape == Shape::optional ? value.alignment : 0), value.alignment};
}

/// Gives each field its offset, and the type its size. The members of a oneof have the same pointer
/// to its name. `oneofs` is scratch.
inline void lay_out(MessageLayout& layout, std::span<FieldDescriptor> fields, bool keeps_unknown,
                    std::map<const char*, std::uint32_t>& oneofs) {
  Slot whole{0, 1};
  const auto add = [&](Slot member) {
    const std::size_t offset = round_up(whole.size, member.alignment);
    whole = {offset + member.size, (std::max)(whole.alignment, member.alignment)};
    return static_cast<std::uint32_t>(offset);
  };
  oneofs.clear();
  for (FieldDescriptor& field : fields) {
    const auto shared = field.oneof != nullptr ? oneofs.find(field.oneof) : oneofs.end();
    field.layout.offset = shared != oneofs.end() ? shared->second : add(member_slot(field));
    if (field.oneof != nullptr) oneofs.emplace(field.oneof, field.layout.offset);
  }
  if (keeps_unknown) layout.unknown_fields = add({sizeof(View), alignof(View)});
  add({0, whole.alignment});
  layout.size = static_cast<std::uint32_t>(whole.size);
  layout.alignment = static_cast<std::uint8_t>(whole.alignment);
  layout.is_loaded = true;
  if (whole.size > largest_on_stack) layout.with_heap_memory = with_heap_memory;
}

}
