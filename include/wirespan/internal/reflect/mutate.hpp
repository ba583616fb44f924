// Growing and opening any message through its descriptor: the untyped twins of the edits.
#pragma once

#include "../members/maps/superseded.hpp"
#include "../read/cursors.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Makes a singular sub-message present, as a fresh copy of its top level.
inline MutableInstance edit_child(MutableInstance parent, const FieldDescriptor& field,
                                  Arena& arena) {
  const MutableInstance child = make_instance(*field.message(), arena, parent.get(field).message);
  parent.set(field, {.message = {child.object}});
  return child;
}

/// Puts a value into its slot in an array or an entry. Of a message, the top level is copied.
inline void store_slot(const FieldDescriptor& field, Byte* slot, const Datum& value) {
  if (field.type != FieldType::message) return store_value(field.type, slot, value);
  const MutableInstance instance{field.message(), slot};
  instance.reset();
  if (value.message.data != nullptr) fill(instance, value.message);
}

/// Appends to a view of objects, and returns the new slot.
inline Byte* append_element(View& view, const FieldDescriptor& field, const Datum& value,
                            Arena& arena) {
  Byte* const slot = static_cast<Byte*>(append_slot(view, arena, slot_of(field).size));
  store_slot(field, slot, value);
  return slot;
}

/// Appends to a view of entries, and returns the slot of the new value.
inline Byte* append_entry(View& view, const EntryLayout& layout, const EntryData& entry,
                          Arena& arena) {
  Byte* const slot = static_cast<Byte*>(append_slot(view, arena, layout.stride));
  store_slot(layout.key, slot, entry.key);
  store_slot(layout.value, slot + layout.value_offset, entry.value);
  return slot + layout.value_offset;
}

/// Appends the elements or entries of `source` to `view`, which holds objects.
inline void append_all(View& view, const FieldDescriptor& field, View source, Arena& arena) {
  if (field.shape == Shape::map) {
    EntryCursor cursor(field, source);
    for (EntryData entry; cursor.next(entry);) append_entry(view, cursor.layout, entry, arena);
  } else {
    ElementCursor cursor(field, source);
    for (Datum value; cursor.next(value);) append_element(view, field, value, arena);
  }
}

/// The view of a repeated field or a map as objects, so that it can be appended to.
inline View unpacked(Instance message, const FieldDescriptor& field, Arena& arena) {
  const View view = message.view(field);
  if (!view.is_wire()) return view;
  View objects;
  append_all(objects, field, view, arena);
  return objects;
}

inline KeyFormat key_format_of(const FieldDescriptor& map) {
  const EntryLayout layout(map);
  return {layout.key.type, layout.key.wire_type, layout.stride};
}

/// An array of entries without those that later ones supersede. It is copied if there are any.
inline View without_superseded(View entries, const KeyFormat& format, Arena& arena) {
  if (KeyTable::shows_distinct(entries, format, arena)) return entries;
  Superseded superseded;
  superseded.examine(entries, format);
  if (superseded.is_empty()) return entries;
  View kept = make_growable(arena, entries.size, format.stride);
  for (std::size_t i = 0; i < entries.size; ++i) {
    if (superseded.next()) continue;
    std::memcpy(append_slot(kept, arena, format.stride), entries.begin() + i * format.stride,
                format.stride);
  }
  return kept;
}

/// `Repeated::push_back`, but it borrows text. The slot is valid until the next edit of this field.
inline Byte* push_element(MutableInstance message, const FieldDescriptor& field, const Datum& value,
                          Arena& arena) {
  View view = unpacked(message, field, arena);
  Byte* const slot = append_element(view, field, value, arena);
  message.set_view(field, view);
  return slot;
}

/// `Map::push_back`, but it borrows text. The value's slot is valid until the next edit of this
/// field.
inline Byte* push_entry(MutableInstance message, const FieldDescriptor& map, const EntryData& entry,
                        Arena& arena) {
  View view = unpacked(message, map, arena);
  Byte* const slot = append_entry(view, EntryLayout(map), entry, arena);
  message.set_view(map, view);
  return slot;
}

}
