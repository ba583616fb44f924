// Arrays in an arena that grow in amortised constant time.
#pragma once

#include "../base/arena.hpp"
#include "../wire/view.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

class KeyTable;

/// Stands before the elements. `used` is the high-water mark over all copies of the view, so that
/// no copy can append over what another has appended.
struct alignas(8) ArrayHeader {
  const void* arena;  ///< See `identity_of`.
  std::uint32_t used;
  std::uint32_t capacity;
  KeyTable* keys = nullptr;  ///< Of a map, once it has been asked for.
};

/// The same after the arena has been moved, unlike its address.
inline const void* identity_of(const Arena& arena) { return Access::state(arena).first; }

inline ArrayHeader& header_of(View growable) {
  return *(static_cast<ArrayHeader*>(const_cast<void*>(growable.data)) - 1);
}

/// An empty view with room for `capacity` elements of `stride` bytes.
inline View make_growable(Arena& arena, std::size_t capacity, std::size_t stride) {
  const std::size_t header_slots = (sizeof(ArrayHeader) + stride - 1) / stride;
  const std::size_t count = header_slots + capacity;
  void* const memory = arena.allocate(count < capacity ? capacity : count, stride);
  auto* const header =
      new (memory) ArrayHeader{identity_of(arena), 0, View::of_objects(nullptr, capacity).size};
  return View::of_objects(header + 1, 0, View::growable);
}

/// Whether the view is of a growable array in this arena, and has all that was appended to it.
inline bool ends_its_array(View view, const Arena& arena) {
  if (!view.is(View::growable)) return false;
  const ArrayHeader& header = header_of(view);
  return header.arena == identity_of(arena) && header.used == view.size;
}

inline bool can_append(View view, const Arena& arena) {
  return ends_its_array(view, arena) && view.size != header_of(view).capacity;
}

/// Adds one uninitialised element to a view of objects, moving them first if need be.
inline void* append_slot(View& view, Arena& arena, std::size_t stride) {
  if (WIRESPAN_UNLIKELY(!can_append(view, arena))) {
    if (view.size == 0xffffffff)
      static_cast<void>(arena.allocate(~std::size_t{0}));  // Exhausts it.
    View grown = make_growable(arena, std::size_t{view.size} * 2 + 1, stride);
    if (view.size != 0) std::memcpy(const_cast<void*>(grown.data), view.data, view.size * stride);
    grown.size = view.size;
    view = grown;
  }
  header_of(view).used = ++view.size;
  return const_cast<Byte*>(view.begin()) + (view.size - 1) * stride;
}

}
