// The part of the walk for listed extensions, which lie among a message's unknown fields.
//
// A singular extension that comes twice must be merged before it can be judged, so the walk has to
// know which ones repeat. It may not allocate, and a list can be long. So it takes the list in
// stretches of 256 that are present, with two passes over the unknown fields for each: one notes
// which repeat, and one checks them.
#pragma once

#include "extension.hpp"
#include "walk.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

class ExtensionWalk {
 public:
  explicit ExtensionWalk(Walk& walk) : walk_(walk), listed_(walk.options_.extensions) {}

  /// Checks each record alone, except that the fragments of a singular sub-message are merged.
  /// It is inlined, so that a level of the recursion has one frame less.
  WIRESPAN_INLINE bool run(const MessageDescriptor& type, View unknown, int depth) {
    walk_.allow_for(unknown);
    for (ExtensionPass pass; pass.next != listed_.size();) {
      begin_pass(type, unknown, pass);
      while (pass.advance()) {
        if (!find_suspect(type, unknown, depth, pass))
          return walk_.failed_in(*pass.field, PathStep::no_index, unknown);
        if (pass.suspect.data == nullptr ||
            walk_.message(*pass.field->message(), pass.suspect, depth - (pass.is_item ? 2 : 1)))
          continue;
        // Another item of a MessageSet may have the field, but items cannot be merged in place.
        if (pass.is_item && pass.again && walk_.code_ == ErrorCode::missing_required) {
          walk_.code_ = ErrorCode::too_fragmented;
          walk_.details_.missing_count = 0;
        }
        return walk_.failed_in(*pass.field, index_among(unknown, *pass.field, pass.record),
                               unknown);
      }
    }
    return true;
  }

 private:
  /// A bit for each of `size` consecutive extensions of the list, as a walk may not allocate.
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

  /// The place in the list of the extension that a record belongs to, or past the list. An item of
  /// a MessageSet becomes the record that it stands for.
  WIRESPAN_COLD std::size_t extension_of(const MessageDescriptor& type, Record& record) const {
    if (type.message_set && record.tag == message_set_item_tag)
      record = message_set_item(record.payload);
    const ExtensionDescriptor* const found = find_extension(listed_, type, number_of(record.tag));
    if (found == nullptr || field_for(found->holder(), record.tag) == nullptr)
      return listed_.size();
    return static_cast<std::size_t>(found - listed_.data());
  }

  /// One pass over a message's unknown fields, for the listed extensions from `first` to `next`.
  struct ExtensionPass {
    std::size_t first = 0;
    std::size_t next = 0;
    ExtensionSet repeats{};  ///< Those that come more than once.
    ExtensionSet merged{};   ///< Those that have been checked as a whole.
    RecordCursor cursor{};
    Record record{};
    const FieldDescriptor* field = nullptr;
    View suspect{};  ///< The sub-message of `record` that must be walked, if any.
    bool is_item = false;
    bool again = false;  ///< `record` is one of several fragments of a singular sub-message.

    WIRESPAN_COLD bool advance() { return cursor.next(record); }
  };

  /// Notes which extensions come more than once, and the next one present that does not fit a set.
  WIRESPAN_COLD void begin_pass(const MessageDescriptor& type, View unknown,
                                ExtensionPass& pass) const {
    pass = {.first = pass.next, .next = listed_.size(), .cursor = RecordCursor(unknown)};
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
    const ExtensionDescriptor& known = listed_[place];
    const FieldDescriptor& field = *(pass.field = &known.field());
    pass.again = pass.repeats.has(place - pass.first) && field.shape == Shape::optional &&
                 field.type == FieldType::message;
    const View payload = View::of_wire(record.payload, record.end);
    if (pass.is_item) return pass.suspect = payload, true;
    if (pass.again && pass.merged.add(place - pass.first)) return true;
    const View records =
        pass.again ? unknown : View::of_wire({record.begin, record.end}, record.end);
    return with_stack_instance(known.holder(), [&](MutableInstance holder) {
      Validation validation{nullptr, listed_};
      if (!read_extension(holder, records, validation, depth))
        return walk_.code_ = validation.fault.code, false;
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

  Walk& walk_;
  Extensions listed_;
};

/// A `Walk::ForExtensions`.
template <class = CompiledOnce>
WIRESPAN_COLD bool walk_extensions(Walk& walk, const MessageDescriptor& type, View unknown,
                                   int depth) {
  return ExtensionWalk(walk).run(type, unknown, depth);
}

}
