// Merging into a message, from another or from bytes.
#pragma once

#include "../../decode.hpp"
#include "../write/encode.hpp"
#include "clone.hpp"
#include "open_runs.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Changes only the struct that it is given: every level below is copied before it is changed.
class Merger {
 public:
  /// With `as_bytes`, the source counts as the records that it was read from.
  Merger(Arena& arena, bool as_bytes) : arena_(arena), as_bytes_(as_bytes) {}

  /// False, with `fault` set, past a limit.
  bool merge(MutableInstance target, View source, int depth) {
    if (depth < 0) return false;
    if (as_bytes_ && source.is_wire()) clear_overwritten(target, source);
    return with_instance(*target.type, source, [&](Instance from) {
      for (const FieldDescriptor& field : target.type->fields) {
        if (is_set(from, field) && !merge_field(target, from, field, depth)) return false;
      }
      return merge_unknown(target, from.unknown_fields());
    });
  }

  /// The same for one field, which `from` has.
  bool merge_field(MutableInstance target, Instance from, const FieldDescriptor& field, int depth) {
    if (field.shape >= Shape::repeated) {
      merge_elements(target, from, field);
    } else if (field.type == FieldType::message && target.has(field)) {
      return merge(edit_child(target, field, arena_), from.get(field).message, depth - 1);
    } else {
      target.set(field, from.get(field));
    }
    return true;
  }

  ErrorCode fault = ErrorCode::too_deep;

 private:
  /// Records say more than the message that they decode to: a zero replaces a value, and a oneof
  /// may be switched and switched back.
  WIRESPAN_NOINLINE static void clear_overwritten(MutableInstance target, View source) {
    for_each_fragment(source, [&](Range rest) {
      for (Record record{}; read_record(rest.begin, rest.end, record); rest.begin = record.end) {
        const FieldDescriptor* const field = field_for(*target.type, record.tag);
        if (field == nullptr || !ownership(field, record).known) continue;
        if (field->shape == Shape::implicit) target.clear(*field);
        if (field->shape == Shape::oneof && !target.has(*field)) {
          set_active_number(target.member(*field), 0);
        }
      }
      return true;
    });
  }

  WIRESPAN_NOINLINE void merge_elements(MutableInstance target, Instance from,
                                        const FieldDescriptor& field) {
    View view = from.view(field);
    const bool is_map = field.shape == Shape::map;
    if (target.view(field).size != 0 || (is_map && may_repeat_keys(view, key_format_of(field)))) {
      view = unpacked(target, field, arena_);
      append_all(view, field, from.view(field), arena_);
      if (is_map) view = without_superseded(view, key_format_of(field), arena_);
    }
    target.set_view(field, view);
  }

  WIRESPAN_NOINLINE bool merge_unknown(MutableInstance target, View added) {
    const View present = target.unknown_fields();
    if (added.data == nullptr) return true;
    if (present.data == nullptr) return target.set_unknown_fields(added), true;
    const Maybe<View> both = OpenRuns::join(
        arena_, present, [&](Output& out) { write_unknown_fields(out, *target.type, present); },
        [&](Output& out) { write_unknown_fields(out, *target.type, added); });
    if (!both) return fault = ErrorCode::too_large, false;
    target.set_unknown_fields(*both);
    return true;
  }

  Arena& arena_;
  bool as_bytes_;
};

/// Merges valid bytes into `target`, and then judges its required fields by `size_of_target()`.
Result<void> merge_bytes(MutableInstance target, Bytes bytes, Arena& arena,
                         const MergeOptions& options, bool can_lack,
                         std::invocable auto size_of_target) {
  const Range source = range_of(options.borrow ? bytes : arena.copy(bytes));
  Merger merger(arena, true);
  if (!bytes.empty() && !merger.merge(target, View::of_wire(source, source.end), depth_ceiling))
    return Error(merger.fault);
  if (options.partial || (!can_lack && options.extensions.empty())) return {};
  const Result<std::size_t> size = size_of_target();
  if (!size) return size.error();
  return validate_required(target, *size, {.extensions = options.extensions});
}

}
