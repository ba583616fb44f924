// The cold walk over a merged message. It judges required fields, and refuses input whose fragments
// would make reading it cost more than linear time.
#pragma once

#include "extension.hpp"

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

  explicit Walk(const Options& options) : options_(options), bytes_(options.input_size + 1024) {}

  /// Why `message` or `fields` returned false.
  [[nodiscard]] Error error() const { return Error(code_, details_); }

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

  bool fields(Instance instance, int depth, View place) {
    widest_ = (std::max)(widest_, instance.type->fields.size());
    if (!options_.partial && note_missing(instance, details_))
      return fail(ErrorCode::missing_required, place);
    for (const FieldDescriptor& field : instance.type->fields) {
      if (field.type == FieldType::message && !children(instance, field, depth)) return false;
    }
    return options_.extensions.empty() || !instance.unknown_fields().is_wire() ||
           extensions(*instance.type, instance.unknown_fields(), depth);
  }

 private:
  /// A bit for each of so many listed extensions, as a walk may not allocate.
  class ExtensionSet {
   public:
    static constexpr std::size_t size = 256;

    [[nodiscard]] bool has(std::size_t index) const {
      return (words_[index / 64] & seen_bit(index)) != 0;
    }
    /// Returns whether it was there already.
    bool add(std::size_t index) {
      return (std::exchange(words_[index / 64], words_[index / 64] | seen_bit(index)) &
              seen_bit(index)) != 0;
    }

   private:
    std::uint64_t words_[size / 64] = {};
  };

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

  /// A struct's part may lie among far more bytes than the struct encodes to.
  void allow_for(View part) {
    if (in_suspect_bytes_ || !part.is_wire() || part.is(View::adjacent)) return;
    bytes_ += part.size;
  }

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

  bool children(Instance parent, const FieldDescriptor& field, int depth) {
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

  WIRESPAN_COLD bool is_superseded(const EntryCursor& position, const Datum& key) {
    EntryCursor rest = position;
    bool found = false;
    for (EntryData later; !found && rest.next(later); found = same_value(later.key, key)) {
      searched_ += 1 + later.key.text.size() / 64;
    }
    // Any number of records may lie inside and between the entries, so each byte counts.
    if (found) searched_ += distance(position.wire_position(), rest.wire_position());
    return found;
  }

  /// The place in the list of the extension that a record belongs to, or past the list. An item of
  /// a MessageSet becomes the record that it stands for.
  WIRESPAN_COLD std::size_t extension_of(const MessageDescriptor& type, Record& record) const {
    if (type.message_set && record.tag == message_set_item_tag)
      record = message_set_item(record.payload);
    const ExtensionDescriptor* const found =
        find_extension(options_.extensions, type, number_of(record.tag));
    if (found == nullptr || field_for(found->holder(), record.tag) == nullptr)
      return options_.extensions.size();
    return static_cast<std::size_t>(found - options_.extensions.data());
  }

  /// One pass over a message's unknown fields, for the listed extensions from `first` to `next`.
  struct ExtensionPass {
    std::size_t first = 0;
    std::size_t next = 0;
    ExtensionSet repeats{};
    ExtensionSet merged{};
    RecordCursor cursor{};
    Record record{};
    const FieldDescriptor* field = nullptr;
    View suspect{};  ///< The sub-message of `record` that must be walked, if any.
    bool is_item = false;
    bool again = false;

    WIRESPAN_COLD bool advance() { return cursor.next(record); }
  };

  /// Takes each record alone, but for the fragments of a sub-message. The items of a MessageSet
  /// cannot be merged in place.
  WIRESPAN_COLD bool extensions(const MessageDescriptor& type, View unknown, int depth) {
    allow_for(unknown);
    for (ExtensionPass pass; pass.next != options_.extensions.size();) {
      begin_pass(type, unknown, pass);
      while (pass.advance()) {
        if (!find_suspect(type, unknown, depth, pass))
          return failed_in(*pass.field, PathStep::no_index, unknown);
        if (pass.suspect.data == nullptr ||
            message(*pass.field->message(), pass.suspect, depth - (pass.is_item ? 2 : 1)))
          continue;
        if (pass.is_item && pass.again && code_ == ErrorCode::missing_required) {
          code_ = ErrorCode::too_fragmented;
          details_.missing_count = 0;
        }
        return failed_in(*pass.field, index_among(unknown, *pass.field, pass.record), unknown);
      }
    }
    return true;
  }

  /// Notes which extensions come more than once, and the next one present that does not fit a set.
  WIRESPAN_COLD void begin_pass(const MessageDescriptor& type, View unknown,
                                ExtensionPass& pass) const {
    pass = {
        .first = pass.next, .next = options_.extensions.size(), .cursor = RecordCursor(unknown)};
    ExtensionSet seen;
    RecordCursor cursor = pass.cursor;
    for (Record record{}; cursor.next(record);) {
      const std::size_t place = extension_of(type, record);
      if (place < pass.first || place >= pass.next) continue;
      if (place - pass.first >= ExtensionSet::size) {
        pass.next = place;
      } else if (seen.add(place - pass.first)) {
        pass.repeats.add(place - pass.first);
      }
    }
  }

  /// Checks the extension of the pass's record, if it has one, outside the recursion's frames.
  WIRESPAN_COLD bool find_suspect(const MessageDescriptor& type, View unknown, int depth,
                                  ExtensionPass& pass) {
    Record& record = pass.record;
    pass.suspect = {};
    pass.is_item = type.message_set && record.tag == message_set_item_tag;
    const std::size_t place = extension_of(type, record);
    if (place < pass.first || place >= pass.next) return true;
    const ExtensionDescriptor& known = options_.extensions[place];
    const FieldDescriptor& field = *(pass.field = &known.field());
    pass.again = pass.repeats.has(place - pass.first) && field.shape == Shape::optional &&
                 field.type == FieldType::message;
    const View payload = View::of_wire(record.payload, record.end);
    if (pass.is_item) return pass.suspect = payload, true;
    if (pass.again && pass.merged.add(place - pass.first)) return true;
    const View records =
        pass.again ? unknown : View::of_wire({record.begin, record.end}, record.end);
    return with_stack_instance(known.holder(), [&](MutableInstance holder) {
      Validation validation{nullptr, options_.extensions};
      if (!read_extension(holder, records, validation, depth))
        return code_ = validation.fault.code, false;
      if (validation.needs_walk)
        pass.suspect = field.shape == Shape::optional ? holder.get(field).message : payload;
      return true;
    });
  }

  WIRESPAN_COLD static std::uint32_t index_among(View unknown, const FieldDescriptor& field,
                                                 const Record& element) {
    if (field.shape != Shape::repeated) return PathStep::no_index;
    std::uint32_t index = 0;
    RecordCursor cursor(unknown);
    for (Record record{}; cursor.next(record) && record.begin != element.begin;) {
      index += record.tag == element.tag ? 1 : 0;
    }
    return index;
  }

  Options options_;
  std::uint64_t bytes_;  ///< What the budgets are for.
  std::size_t widest_ = 0;
  std::uint64_t spent_ = 0;
  std::uint64_t searched_ = 0;  ///< For later entries of a map.
  bool in_suspect_bytes_ = false;
  ErrorCode code_ = ErrorCode::ok;
  ErrorDetails details_;
};

}
}
