// The cold walk over a merged message. It judges required fields, and refuses input whose fragments
// would make reading it cost more than linear time.
#pragma once

#include "cursors.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// The work that finding the fragments of split sub-messages may take, per byte of input.
inline constexpr std::uint64_t max_visits_per_byte = 64;

namespace detail {

/// Checks an extension's records among a message's unknown fields, and reads them into `holder`.
inline bool read_extension(MutableInstance holder, View unknown, Validation& validation,
                           int depth) {
  if (!unknown.is_wire()) return true;
  validation.limit = unknown.end();
  RecordCursor cursor(unknown);
  Fragment fragment{unknown, {}};
  for (Record record{}; cursor.next(record);) {
    if (const Byte* const end = cursor.trail().fragment.end; end != fragment.bytes.end) {
      fragment.bytes = {record.begin, end};
    }
    const FieldDescriptor* const field = field_for(*holder.type, record.tag);
    if (field == nullptr) continue;
    validation.needs_walk |=
        field->type == FieldType::message && field->shape == Shape::optional && holder.has(*field);
    if (!validate_records(*holder.type, {record.begin, record.end}, validation, depth, 0))
      return false;
    fill_record(holder, record, fragment);
  }
  return true;
}

class Walk {
 public:
  struct Options {
    std::uint64_t input_size;
    bool partial;
    Extensions extensions;
    const Byte* origin = nullptr;  ///< Of the input that errors have offsets in, if any.
  };

  explicit Walk(const Options& options)
      : options_(options), budget_((options.input_size + 1024) * max_visits_per_byte) {}

  /// Why `message` or `fields` returned false.
  [[nodiscard]] Error error() const { return Error(code_, details_); }

  bool message(const MessageDescriptor& type, View view, int depth) {
    if (depth < 0) return fail(ErrorCode::too_deep, view);
    if (is_split_too_deep(view)) return fail(ErrorCode::too_fragmented, view);
    if (view.is(View::adjacent) && !in_suspect_bytes_) {
      Validation quick{view.limit(), options_.extensions};
      if (type.layout.validate(view.begin(), view.end(), quick, depth) && !quick.needs_walk)
        return true;
    }
    allow_for(view);
    const bool before = std::exchange(in_suspect_bytes_, in_suspect_bytes_ || view.is_wire());
    const bool good = with_scratch(type, [&](MutableInstance instance) {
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

  bool fields(Instance instance, int depth, View place) {
    for (const FieldDescriptor& field : instance.type->fields) {
      if (!options_.partial && field.has(Rule::required) && !instance.has(field)) {
        details_.add_missing(field.name.data());
      }
    }
    if (details_.missing_count != 0) return fail(ErrorCode::missing_required, place);
    for (const FieldDescriptor& field : instance.type->fields) {
      if (field.type == FieldType::message && !children(instance, field, depth)) return false;
    }
    for (const ExtensionDescriptor& known : options_.extensions) {
      if (known.extends(*instance.type) && !extension(instance, known, depth)) return false;
    }
    return true;
  }

 private:
  bool fail(ErrorCode code, View place) {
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

  /// A struct's part may lie among far more bytes than the struct encodes to.
  void allow_for(View part) {
    if (in_suspect_bytes_ || !part.is_wire() || part.is(View::adjacent)) return;
    budget_ += part.size * max_visits_per_byte;
  }

  bool spend(std::uint64_t visits, View place) {
    spent_ += visits;
    return spent_ <= budget_ || fail(ErrorCode::too_fragmented, place);
  }

  bool failed_in(const FieldDescriptor& field, std::uint32_t index, View place) {
    details_.prepend(step_into(field, index));
    locate(place);
    return false;
  }

  bool children(Instance parent, const FieldDescriptor& field, int depth) {
    if (field.shape == Shape::map) return entries(field, parent.view(field), depth);
    if (field.shape != Shape::repeated) {
      const View child = parent.get(field).message;
      return child.data == nullptr || message(*field.message(), child, depth - 1) ||
             failed_in(field, PathStep::no_index, child);
    }
    const View view = parent.view(field);
    allow_for(view);
    ElementCursor cursor(field, view);
    std::uint32_t index = 0;
    for (Datum element; cursor.next(element); ++index) {
      if (!message(*field.message(), element.message, depth - 1))
        return failed_in(field, index, view);
    }
    return spend(cursor.visits(), view);
  }

  bool entries(const FieldDescriptor& map, View view, int depth) {
    allow_for(view);
    EntryCursor cursor(map, view);
    const MessageDescriptor* const type = cursor.layout.value.message();
    std::uint32_t index = 0;
    for (EntryData entry; type != nullptr && cursor.next(entry); ++index) {
      const View value = entry.value.message;
      // An absent value opens no level.
      if (message(*type, value, value.data != nullptr ? depth - 2 : 0)) continue;
      if (code_ == ErrorCode::missing_required && is_superseded(cursor, entry.key)) {
        // Iteration still yields this entry, so its fragments must be within the limits.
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

  WIRESPAN_NOINLINE bool is_superseded(const EntryCursor& position, const Datum& key) {
    EntryCursor rest = position;
    bool found = false;
    for (EntryData later; !found && rest.next(later); found = same_value(later.key, key)) {
      spent_ += 1 + later.key.text.size() / 64;
    }
    // Any number of records may lie inside and between the entries, so each byte counts.
    if (found) spent_ += distance(position.wire_position(), rest.wire_position());
    return found;
  }

  bool extension(Instance parent, const ExtensionDescriptor& known, int depth) {
    const View unknown = parent.unknown_fields();
    if (!unknown.is_wire()) return true;
    allow_for(unknown);
    if (parent.type->message_set && !items(unknown, known.field(), depth)) return false;
    return with_scratch(known.holder(), [&](MutableInstance holder) {
      Validation validation{nullptr, options_.extensions};
      if (!read_extension(holder, unknown, validation, depth)) {
        code_ = validation.fault.code;
        return failed_in(known.field(), PathStep::no_index, unknown);
      }
      return !validation.needs_walk || fields(holder, depth, unknown);
    });
  }

  /// The items of a MessageSet cannot be merged in place, so each is judged alone.
  bool items(View unknown, const FieldDescriptor& field, int depth) {
    RecordCursor cursor(unknown);
    std::size_t count = 0;
    bool good = true;
    for (Record record{}; cursor.next(record);) {
      const Record item =
          record.tag == message_set_item_tag ? message_set_item(record.payload) : record;
      if (item.tag != make_tag(field.number, WireType::length_delimited)) continue;
      ++count;
      if (!good || item.begin == record.begin) continue;
      good = message(*field.message(), View::of_wire(item.payload, record.end), depth - 2);
    }
    if (!good && count > 1 && code_ == ErrorCode::missing_required) {
      code_ = ErrorCode::too_fragmented;
      details_.missing_count = 0;
    }
    return good || failed_in(field, PathStep::no_index, unknown);
  }

  Options options_;
  std::uint64_t budget_;
  std::uint64_t spent_ = 0;
  bool in_suspect_bytes_ = false;
  ErrorCode code_ = ErrorCode::ok;
  ErrorDetails details_;
};

}
}
