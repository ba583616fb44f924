// The walk over a merged message, for the two questions that a scan cannot answer.
//
// A sub-message may come in several fragments, which merge. A scan sees each alone, so when it
// meets a sub-message twice, or misses a required field, it only sets `Validation::needs_walk`. The
// walk then reads the message as the accessors would, with one struct on the stack for each level:
//
// 1. It reports a required field that is absent after merging.
// 2. It counts the records that finding fragments passes over, and refuses the input with
//    `too_fragmented` once that outgrows a budget in proportion to its size. So on a message that
//    `decode` has accepted, the accessors take linear time too.
//
// The encoders also use it, for the required fields of a struct whose parts may still be bytes.
//
// Invariants: the bytes have been validated; nothing allocates; and the first failure ends the
// walk, whose levels each add their step to the error's path as they return.
#pragma once

#include "cursors.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// The work that finding the fragments of split sub-messages may take, per byte of input. Each
/// field of the widest message that is met allows `max_visits_per_field` more.
inline constexpr std::uint64_t max_visits_per_byte = 64;
namespace detail {

inline constexpr std::uint64_t max_visits_per_field = 8;

class Walk {
 public:
  struct Options {
    std::uint64_t input_size;
    bool partial;
    Extensions extensions;
    const Byte* origin = nullptr;  ///< Of the input that errors have offsets in, if any.
  };

  /// Walks the listed extensions among some unknown fields: `walk_extensions`. Where none can be
  /// listed it is null, and a program then links none of that code.
  using ForExtensions = bool (*)(Walk&, const MessageDescriptor&, View unknown, int depth);

  Walk(const Options& options, ForExtensions for_extensions)
      : options_(options),
        for_extensions_(for_extensions),
        bytes_(options.input_size + free_bytes) {}

  /// Why `message` or `fields` returned false.
  [[nodiscard]] Error error() const { return Error(code_, details_); }

  /// Like all that follows, false after a failure. `depth` levels may lie below the message.
  bool message(const MessageDescriptor& type, View view, int depth) {
    if (depth < 0) return fail(ErrorCode::too_deep, view);
    if (is_split_too_deep(view)) return fail(ErrorCode::too_fragmented, view);
    if (view.is(View::adjacent) && !in_suspect_bytes_ && is_above_suspicion(type, view, depth))
      return true;
    allow_for(view);
    const bool before = std::exchange(in_suspect_bytes_, in_suspect_bytes_ || view.is_wire());
    const bool good = with_stack_instance(type, [&](MutableInstance instance) {
      return spend(fill(instance, view), view) && fields(instance, depth, view);
    });
    in_suspect_bytes_ = before;
    return good;
  }

  /// Walks bytes that a check has just found suspect.
  bool suspect(const MessageDescriptor& type, View view, int depth) {
    in_suspect_bytes_ = true;
    return message(type, view, depth);
  }

  /// `place` is where the struct was read from, for the offset of an error.
  bool fields(Instance instance, int depth, View place) {
    widest_ = (std::max)(widest_, instance.type->fields.size());
    if (!options_.partial && note_missing(instance, details_))
      return fail(ErrorCode::missing_required, place);
    for (const FieldDescriptor& field : instance.type->fields) {
      if (field.type == FieldType::message && !children(instance, field, depth)) return false;
    }
    return options_.extensions.empty() || !instance.unknown_fields().is_wire() ||
           for_extensions_(*this, *instance.type, instance.unknown_fields(), depth);
  }

 private:
  friend class ExtensionWalk;

  /// Whether a scan finds nothing in these bytes that needs a walk.
  WIRESPAN_COLD bool is_above_suspicion(const MessageDescriptor& type, View view, int depth) const {
    Validation quick{view.limit(), options_.extensions};
    return scan_by_table(type, view.bytes(), quick, depth) == view.end() && !quick.needs_walk;
  }

  WIRESPAN_COLD bool fail(ErrorCode code, View place) {
    code_ = code;
    locate(place);
    return false;
  }

  /// An absent map value has no place of its own, so the first enclosing one serves.
  void locate(View place) {
    if (options_.origin == nullptr || !place.is_wire() ||
        details_.offset != ErrorDetails::nowhere) {
      return;
    }
    details_.offset = distance(options_.origin, place.is_split() ? place.anchor() : place.begin());
  }

  /// Raises the budget for a part of a struct that is being encoded. Its records may lie among far
  /// more bytes than the struct encodes to.
  void allow_for(View part) {
    if (in_suspect_bytes_ || !part.is_wire() || part.is(View::adjacent)) return;
    bytes_ += part.size;
  }

  /// Adds `visits` to `spent_`, and fails if that or `searched_` is over its budget.
  bool spend(std::uint64_t visits, View place) {
    spent_ += visits;
    return (spent_ <= bytes_ * (max_visits_per_byte + widest_ * max_visits_per_field) &&
            searched_ <= bytes_ * max_visits_per_byte) ||
           fail(ErrorCode::too_fragmented, place);
  }

  WIRESPAN_COLD bool failed_in(const FieldDescriptor& field, std::uint32_t index, View place) {
    details_.prepend(step_into(field, index));
    locate(place);
    return false;
  }

  /// Not inlined, so that its frame is gone from the stack while a list's elements are walked.
  WIRESPAN_NOINLINE bool children(Instance parent, const FieldDescriptor& field, int depth) {
    if (field.shape == Shape::map) return entries(field, parent.view(field), depth);
    if (field.shape == Shape::repeated) return elements(field, parent.view(field), depth);
    if (!parent.has(field)) return true;
    const View child = load<View>(parent.member(field));
    return message(*field.message(), child, depth - 1) ||
           failed_in(field, PathStep::no_index, child);
  }

  WIRESPAN_COLD bool elements(const FieldDescriptor& field, View view, int depth) {
    if (view.size == 0) return true;
    allow_for(view);
    ElementCursor cursor(field, view);
    std::uint32_t index = 0;
    for (Datum element; cursor.next(element); ++index) {
      if (!message(*field.message(), element.message, depth - 1))
        return failed_in(field, index, view);
    }
    return spend(cursor.visits(), view);
  }

  WIRESPAN_COLD bool entries(const FieldDescriptor& map, View view, int depth) {
    if (view.size == 0) return true;
    allow_for(view);
    EntryCursor cursor(map, view);
    const MessageDescriptor* const type = cursor.layout.value.message();
    std::uint32_t index = 0;
    for (EntryData entry; type != nullptr && cursor.next(entry); ++index) {
      const View value = entry.value.message;
      // An absent value opens no level.
      if (message(*type, value, value.data != nullptr ? depth - 2 : 0)) continue;
      if (code_ == ErrorCode::missing_required && is_superseded(cursor, entry.key)) {
        // A later entry replaces this one, so what it lacks is no fault. But `as_written` still
        // gives it, so its fragments must be within the limits.
        details_ = {};
        options_.partial = true;
        const bool good =
            spend(0, view) && (value.data == nullptr || message(*type, value, depth - 2));
        options_.partial = false;
        if (good) continue;
      }
      details_.prepend(step_into(cursor.layout.value));
      return failed_in(map, index, view);
    }
    return spend(cursor.visits(), view);
  }

  WIRESPAN_COLD bool is_superseded(const EntryCursor& position, const Datum& key) {
    EntryCursor rest = position;
    bool found = false;
    for (EntryData later; !found && rest.next(later); found = same_value(later.key, key)) {
      searched_ += 1 + later.key.text.size() / key_bytes_per_visit;
    }
    // Any number of records may lie inside and between the entries, so each byte counts.
    if (found) searched_ += distance(position.wire_position(), rest.wire_position());
    return found;
  }

  /// The budgets start as if the input had this many bytes more, so that no small one is refused.
  static constexpr std::uint64_t free_bytes = 1024;
  static constexpr std::size_t key_bytes_per_visit = 64;

  Options options_;
  ForExtensions for_extensions_;
  std::uint64_t bytes_;         ///< What the budgets are for.
  std::size_t widest_ = 0;      ///< The most fields of any type met.
  std::uint64_t spent_ = 0;     ///< Records passed, to find fragments.
  std::uint64_t searched_ = 0;  ///< For later entries of a map.
  /// Inside bytes whose scan has set `needs_walk`. Another scan of their parts would be quadratic.
  bool in_suspect_bytes_ = false;
  ErrorCode code_ = ErrorCode::ok;
  ErrorDetails details_;
};

}
}
