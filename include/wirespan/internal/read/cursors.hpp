// Walking any message through its descriptor: the base of the operations that are written once.
#pragma once

#include "../base/scratch.hpp"
#include "filler.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

constexpr int clamp_depth(int max_depth) {
  return max_depth < depth_ceiling ? max_depth : depth_ceiling;
}

inline NewStep step_into(const FieldDescriptor& field, std::uint32_t index = PathStep::no_index) {
  return {field.name.data(), index, field.layout.is_loaded};
}

/// A default instance in the arena, with the top level of `source` read into it.
inline MutableInstance make_instance(const MessageDescriptor& type, Arena& arena,
                                     View source = {}) {
  const MutableInstance instance{&type, static_cast<Byte*>(arena.allocate(type.layout.size))};
  instance.reset();
  if (source.data != nullptr) fill(instance, source);
  return instance;
}

/// The struct that a view refers to. One that is still encoded is read into the arena.
WIRESPAN_NOINLINE inline Instance instance_in(Arena& arena, const MessageDescriptor& type,
                                              View message) {
  if (message.is_wire()) return make_instance(type, arena, message);
  return {&type, static_cast<const Byte*>(message.data != nullptr ? message.data
                                                                  : type.layout.default_instance)};
}

WIRESPAN_NOINLINE inline bool with_stack_memory(bool (*use)(void* context, void* memory),
                                                void* context, std::size_t size) {
  return use(context, WIRESPAN_STACK_MEMORY(size));
}

/// Calls `use` with a default instance on the stack, and returns what it does.
template <std::predicate<MutableInstance> Use>
bool with_stack_instance(const MessageDescriptor& type, Use use) {
  auto call = [&](void* memory) {
    const MutableInstance instance{&type, static_cast<Byte*>(memory)};
    instance.reset();
    return use(instance);
  };
  const auto erased = [](void* context, void* memory) {
    return (*static_cast<decltype(call)*>(context))(memory);
  };
  const auto with_memory = type.layout.with_heap_memory;
  return (with_memory != nullptr ? with_memory : with_stack_memory)(erased, &call,
                                                                    type.layout.size);
}

/// Calls `use` with the message that a view refers to, and returns what it does. Values taken from
/// the instance stay valid after the call.
template <std::predicate<Instance> Use>
bool with_instance(const MessageDescriptor& type, View message, Use use) {
  if (!message.is_wire()) {
    const void* const object =
        message.data != nullptr ? message.data : type.layout.default_instance;
    return use(Instance{&type, static_cast<const Byte*>(object)});
  }
  return with_stack_instance(type, [&](MutableInstance instance) {
    fill(instance, message);
    return use(Instance(instance));
  });
}

/// The same, with the struct in `scratch` instead of on the stack. All that `use` takes from there
/// is given back too.
template <std::predicate<Instance> Use>
WIRESPAN_INLINE bool with_instance(const MessageDescriptor& type, View message, Scratch& scratch,
                                   Use use) {
  const Scratch::Scope scope(scratch);
  return use(instance_in(scratch, type, message));
}

/// Calls `visit` with each required field that a message lacks.
void for_each_missing(Instance message, std::invocable<const FieldDescriptor&> auto visit) {
  if (message.type->layout.required == 0) return;
  for (const FieldDescriptor& field : message.type->fields) {
    if (field.has(Rule::required) && !message.has(field)) visit(field);
  }
}

/// Adds those fields to an error. False if there are none.
WIRESPAN_NOINLINE inline bool note_missing(Instance message, ErrorDetails& details) {
  for_each_missing(message,
                   [&](const FieldDescriptor& field) { details.add_missing(field.name.data()); });
  if (details.missing_count == 0) return false;
  details.fleeting |= message.type->layout.is_loaded;
  return true;
}

/// A value as it stands in an array or a map entry, where a message is the struct itself.
WIRESPAN_INLINE Slot slot_of(const FieldDescriptor& field) {
  if (const MessageDescriptor* const type = field.message())
    return {type->layout.size, type->layout.alignment};
  return value_slot(field.type);
}

inline Datum load_slot(const FieldDescriptor& field, const Byte* slot) {
  return field.type == FieldType::message ? Datum{.message = {slot}} : load_value(field.type, slot);
}

/// The fields of a map's entry type, and the layout of its `Entry<K, V>`.
struct EntryLayout {
  explicit EntryLayout(const FieldDescriptor& map) : EntryLayout(*map.message()) {}
  WIRESPAN_INLINE explicit EntryLayout(const MessageDescriptor& entry)
      : type(entry),
        key(type.fields[0]),
        value(type.fields[1]),
        value_offset(value.layout.offset),
        stride(type.layout.size) {
    const MessageDescriptor* const child = value.message();
    if (child == nullptr) return;  // Then an `Entry` is laid out as the entry's own struct is.
    stride = value_offset + child->layout.size;
    if (WIRESPAN_LIKELY(child->layout.alignment == type.layout.alignment)) return;
    const Slot first = value_slot(key.type);
    const Slot second = slot_of(value);
    value_offset = round_up(first.size, second.alignment);
    stride = round_up(value_offset + second.size, (std::max)(first.alignment, second.alignment));
  }

  const MessageDescriptor& type;
  const FieldDescriptor& key;
  const FieldDescriptor& value;
  std::size_t value_offset;
  std::size_t stride;
};

/// The size of one element in the array of a repeated field or a map.
inline std::size_t stride_of(const FieldDescriptor& field) {
  return field.shape == Shape::map ? EntryLayout(field).stride : slot_of(field).size;
}

/// The elements of a repeated field.
class ElementCursor {
 public:
  WIRESPAN_NOINLINE ElementCursor(const FieldDescriptor& field, View view)
      : field_(&field), wire_(view.is_wire()), stride_(wire_ ? 0 : stride_of(field)) {
    if (wire_) {
      const bool numbers = is_scalar(field.type);
      pending_ = payloads_.start(view, numbers ? field.wire_type : WireType::length_delimited);
      done_ = !pending_;
    } else if (view.size != 0) {
      run_ = {view.begin(), view.begin() + view.size * stride_};
    }
  }

  /// For a map, each element is a message: the entry on the wire, or its `Entry` in an array.
  WIRESPAN_NOINLINE bool next(Datum& value) {
    if (!wire_) {
      if (run_.begin == run_.end) return false;
      value = load_slot(*field_, std::exchange(run_.begin, run_.begin + stride_));
      return true;
    }
    if (is_scalar(field_->type)) return next_number(value);
    if (!next_run()) return false;
    if (field_->type == FieldType::message) {
      value = {.message = View::of_wire(run_, payloads_.limit)};
    } else {
      value = {.text = as_text(run_.begin, run_.end)};
    }
    return true;
  }

  [[nodiscard]] std::uint64_t visits() const { return wire_ ? payloads_.visits() : 0; }
  /// The end of the last element read from the wire; null in an array.
  [[nodiscard]] const Byte* wire_position() const { return wire_ ? run_.end : nullptr; }

 private:
  bool next_run() {
    done_ = done_ || !(std::exchange(pending_, false) || payloads_.next());
    run_ = done_ ? Range{} : payloads_.payload;
    return !done_;
  }

  bool take_number(std::uint64_t& raw) {
    if (field_->wire_type == WireType::varint) return take_varint(run_, raw);
    const std::size_t size = value_size(field_->type);
    if (run_.size() < size) return false;
    raw = read_number(field_->wire_type, run_);
    run_.begin += size;
    return true;
  }

  bool next_number(Datum& value) {
    do {
      for (std::uint64_t raw = 0; take_number(raw);) {
        if (field_->has(Rule::closed) && !is_declared(*field_, raw)) continue;
        value = {bits_from_wire(field_->type, raw)};
        return true;
      }
    } while (next_run());
    return false;
  }

  const FieldDescriptor* field_;
  bool wire_;
  bool pending_ = false;
  bool done_ = false;
  std::size_t stride_;
  Range run_{};
  PayloadCursor payloads_;
};

struct EntryData {
  Datum key;
  Datum value;
};

/// The entries of a map, as written.
class EntryCursor {
 public:
  EntryCursor(const FieldDescriptor& map, View view)
      : layout(map), map_(&map), elements_(map, view) {}

  WIRESPAN_NOINLINE bool next(EntryData& entry) {
    for (Datum element; elements_.next(element);) {
      const View view = element.message;
      if (!view.is_wire()) {
        entry = {load_slot(layout.key, view.begin()),
                 load_slot(layout.value, view.begin() + layout.value_offset)};
        return true;
      }
      if (map_->has(Rule::closed) && !has_declared_value(*map_, view.bytes())) continue;
      return with_instance(layout.type, view, [&](Instance wire) {
        entry = {wire.get(layout.key), wire.get(layout.value)};
        return true;
      });
    }
    return false;
  }

  [[nodiscard]] std::uint64_t visits() const { return elements_.visits(); }
  [[nodiscard]] const Byte* wire_position() const { return elements_.wire_position(); }

  EntryLayout layout;

 private:
  const FieldDescriptor* map_;
  ElementCursor elements_;
};

/// For anything but messages.
inline bool same_value(const Datum& a, const Datum& b) {
  return a.bits == b.bits && a.text == b.text;
}

/// A list that grows in an arena, as scratch.
template <Plain T>
class ScratchList {
 public:
  T& add(Arena& arena, const T& value) {
    return *new (append_slot(view_, arena, sizeof(T))) T(value);
  }
  [[nodiscard]] std::span<T> items() const {
    return {static_cast<T*>(const_cast<void*>(view_.data)), view_.size};
  }

 private:
  View view_;
};

/// Whether a field would be written: it is present, or has an element.
inline bool is_set(Instance message, const FieldDescriptor& field) {
  if (field.shape < Shape::repeated) return message.has(field);
  const View view = message.view(field);
  if (!view.is_wire()) return view.size != 0;
  Datum first;
  return !is_scalar(field.type) || ElementCursor(field, view).next(first);
}

}
