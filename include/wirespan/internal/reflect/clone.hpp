// A deep copy into an arena.
#pragma once

#include "../write/pass_through.hpp"
#include "mutate.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Makes a struct independent of everything outside the arena. Parts that are still encoded stay
/// so. Each function is false if the nesting passes `depth`, or a part is too large.
class Cloner {
 public:
  /// What lies in one of `lasting` stays there.
  explicit Cloner(Arena& arena, std::span<const Bytes> lasting = {})
      : arena_(arena), lasting_(lasting) {}

  bool adopt(MutableInstance message, int depth) {
    if (depth < 0) return false;
    for (const FieldDescriptor& field : message.type->fields) {
      if (field.shape >= Shape::repeated) {
        if (!adopt_elements(message, field, depth)) return false;
      } else if (!is_scalar(field.type) && message.has(field)) {
        if (!adopt_single(message, field, depth)) return false;
      }
    }
    if (message.unknown_fields().data != nullptr && !lasts(message.unknown_fields()))
      message.set_unknown_fields(copy([&](Output& out) {
        write_unknown_fields(out, *message.type, message.unknown_fields());
      }));
    return !too_large;
  }

  /// Why `adopt` returned false.
  [[nodiscard]] Error error() const {
    return Error(too_large ? ErrorCode::too_large : ErrorCode::too_deep);
  }

  bool too_large = false;

 private:
  [[nodiscard]] bool lasts(const void* first, std::size_t size) const {
    for (const Bytes kept : lasting_) {
      const std::uintptr_t offset =
          reinterpret_cast<std::uintptr_t>(first) - reinterpret_cast<std::uintptr_t>(kept.data());
      if (offset < kept.size() && size <= kept.size() - offset) return true;
    }
    return false;
  }

  /// Of encoded bytes, with those after them that may be loaded.
  [[nodiscard]] bool lasts(View view) const {
    return view.is_wire() &&
           lasts(view.data, view.is_split() ? view.size : distance(view.begin(), view.limit()));
  }

  View copy(std::invocable<Output&> auto write) {
    const Maybe<View> written = write_to_arena(arena_, write);
    too_large |= !written;
    return written.value_or({});
  }
  bool adopt_single(MutableInstance message, const FieldDescriptor& field, int depth) {
    const View view = message.get(field).message;
    if (field.type != FieldType::message) return adopt_slot(field, message.member(field), depth);
    if (!view.is_wire()) return adopt(edit_child(message, field, arena_), depth - 1);
    if (lasts(view)) return true;
    const View bytes = copy([&](Output& out) { write_fragments(out, view); });
    const View empty{field.message()->layout.default_instance};
    message.set(field, {.message = bytes.data != nullptr ? bytes : empty});
    return true;
  }

  bool adopt_slot(const FieldDescriptor& field, Byte* slot, int depth) {
    if (field.type == FieldType::message) return adopt({field.message(), slot}, depth - 1);
    if (is_scalar(field.type)) return true;
    const auto text = load<std::string_view>(slot);
    if (!lasts(text.data(), text.size())) store(slot, arena_.copy(text));
    return true;
  }

  bool adopt_elements(MutableInstance message, const FieldDescriptor& field, int depth) {
    const View view = message.view(field);
    if (lasts(view)) return true;
    if (view.is_wire() || view.size == 0) {
      message.set_view(field, view.size == 0 ? View{} : copy([&](Output& out) {
                         write_wire_field(out, field, view);
                       }));
      return true;
    }
    const std::size_t stride = stride_of(field);
    if (is_scalar(field.type) && view.is(View::objects) && lasts(view.data, view.size * stride))
      return true;
    Byte* const first = static_cast<Byte*>(arena_.allocate(view.size, stride));
    Byte* const end = first + view.size * stride;
    std::memcpy(first, view.data, view.size * stride);
    message.set_view(field, View::of_objects(first, view.size));
    for (Byte* slot = first; slot != end && !is_scalar(field.type); slot += stride) {
      if (!(field.shape == Shape::map ? adopt_entry(EntryLayout(field), slot, depth)
                                      : adopt_slot(field, slot, depth))) {
        return false;
      }
    }
    return true;
  }

  bool adopt_entry(const EntryLayout& layout, Byte* entry, int depth) {
    return adopt_slot(layout.key, entry, depth) &&
           adopt_slot(layout.value, entry + layout.value_offset, depth);
  }

  Arena& arena_;
  std::span<const Bytes> lasting_;
};

}
