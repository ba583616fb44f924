// Following a view through the fragments of the messages that enclose it.
//
// A singular sub-message may occur several times, and the occurrences, its *fragments*, merge. So
// may its parent, and so on up. The elements of one list can then lie in fragments of fragments,
// all over the input. A view has no room to list them. A *split* view holds the outermost message
// that has them all, and an *anchor*: the payload of the first record that counts.
//
// A `Trail` descends from the outermost message to the anchor, and notes the tag and the end of
// each level on the way. When a fragment runs out, the next one is the next record with the same
// tag in the parent's fragment. If there is none, the parent moves on to its own next fragment
// likewise.
//
// Nearly no input has any of this, so `PayloadCursor` keeps it out of the way of plain views.
#pragma once

#include <new>

#include "../wire/view.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// How many nested sub-messages may all be split into fragments.
inline constexpr std::uint32_t max_split_levels = 16;

namespace detail {

/// The position of a split view: the current fragment, and the records that enclose it.
class Trail {
 public:
  /// Descends from the outermost message to the record whose payload is the anchor.
  WIRESPAN_NOINLINE static Trail to_anchor(View view) {
    Trail trail;
    trail.base_ = view.begin();
    Range rest = view.bytes();
    for (Record record{}; trail.visit(rest, record);) {
      if (record.payload.begin == view.anchor()) {
        trail.fragment = {record.begin, rest.end};
        break;
      }
      if (record.payload.end < view.anchor()) continue;
      if (trail.levels_ == max_split_levels) break;
      trail.frames_[trail.levels_++] = {trail.offset(rest.end), record.tag};
      rest = record.payload;
    }
    return trail;
  }

  /// Moves to the next fragment at the same level. After the last, `fragment` is null.
  WIRESPAN_NOINLINE void next_fragment() {
    const Byte* p = fragment.end;
    fragment = {};
    if (p == nullptr) return;
    for (std::uint32_t level = levels_; level != 0;) {
      const Frame frame = frames_[level - 1];
      Range rest{p, base_ + frame.end};
      Record record{};
      bool found = false;
      while (!found && visit(rest, record)) found = record.tag == frame.tag;
      if (!found) {
        p = rest.end;
        --level;
      } else if (level == levels_) {
        fragment = record.payload;
        return;
      } else {
        frames_[level++].end = offset(record.payload.end);
        p = record.payload.begin;
      }
    }
  }

  [[nodiscard]] std::uint32_t levels() const { return levels_; }

  Range fragment{};
  /// The work done on the way, in records passed.
  std::uint64_t visits = 0;

 private:
  /// A fragment lies in a record with `tag`, among the records that go on until `end`.
  struct Frame {
    std::uint32_t end;
    std::uint32_t tag;
  };

  bool visit(Range& rest, Record& record) {
    if (!read_record(rest.begin, rest.end, record)) return false;
    rest.begin = record.end;
    // To find its end, a group is read through.
    constexpr std::size_t bytes_per_visit = 4;
    visits +=
        1 +
        (wire_type_of(record.tag) == WireType::group ? record.payload.size() / bytes_per_visit : 0);
    return true;
  }

  std::uint32_t offset(const Byte* p) const { return static_cast<std::uint32_t>(p - base_); }

  const Byte* base_ = nullptr;
  std::uint32_t levels_ = 0;
  Frame frames_[max_split_levels] = {};
};

/// Every record from a wire view's first one on, whichever field it belongs to.
class RecordCursor {
 public:
  RecordCursor() = default;
  explicit RecordCursor(View view) {
    if (view.is_split()) {
      trail_ = Trail::to_anchor(view);
    } else {
      trail_.fragment = view.bytes();
    }
  }

  WIRESPAN_NOINLINE bool next(Record& record) {
    for (; trail_.fragment; trail_.next_fragment()) {
      if (!read_record(trail_.fragment.begin, trail_.fragment.end, record)) continue;
      trail_.fragment.begin = record.end;
      return true;
    }
    return false;
  }

  [[nodiscard]] const Trail& trail() const { return trail_; }

 private:
  Trail trail_;
};

/// Calls `visit(Range)` with each fragment of a sub-message on the wire, while it returns true.
/// Returns the work done, in records passed.
template <std::predicate<Range> Visit>
std::uint64_t for_each_fragment(View message, Visit visit) {
  if (!message.is_split()) return visit(message.bytes()), 0;
  RecordCursor cursor(message);
  std::uint64_t visits = 0;
  std::uint32_t tag = 0;  // Until the first record gives it.
  for (Record record{}; cursor.next(record); ++visits) {
    if (tag == 0) tag = record.tag;
    if (record.tag == tag && !visit(record.payload)) break;
  }
  return visits + cursor.trail().visits;
}

/// True if the fields of this sub-message would lie deeper than a `Trail` can follow.
WIRESPAN_NOINLINE inline bool is_split_too_deep(View message) {
  return message.is_split() && Trail::to_anchor(message).levels() >= max_split_levels;
}

/// The tags of one field's records. A list of numbers has two, as it may come packed or not.
struct FieldTags {
  std::uint32_t first;
  std::uint32_t second;

  /// From the tag of any one record. `also` is the wire type of a number that is not packed. For a
  /// list of anything but numbers it is `length_delimited`, and only `tag` itself matches.
  WIRESPAN_INLINE static FieldTags of(std::uint32_t tag, WireType also) {
    if (also == WireType::length_delimited) return {tag, tag};
    return {with_wire_type(tag, WireType::length_delimited), with_wire_type(tag, also)};
  }
};

/// The payload of the first record with one of the tags, or none. After a group's payload comes its
/// end tag, which this passes like any other record.
WIRESPAN_NOINLINE inline Range find_payload(const Byte* p, const Byte* end, FieldTags tags) {
  for (;;) {
    for (Range payload{}; has_two(p, end) && is_short_tag_with_length(*p); p = payload.end) {
      if (!read_payload(p + 1, end, payload)) return {};
      if (*p == tags.first) return payload;
    }
    Record record;
    if (!read_record(p, end, record)) return {};
    if (record.tag == tags.first || record.tag == tags.second) return record.payload;
    p = record.end;
  }
}

/// The same in the fragments after the trail's current one.
WIRESPAN_COLD inline Range find_later_payload(Trail& trail, FieldTags tags) {
  for (trail.next_fragment(); trail.fragment; trail.next_fragment()) {
    if (const Range payload = find_payload(trail.fragment.begin, trail.fragment.end, tags))
      return payload;
  }
  return {};
}

/// The payloads of one field's records, in order: the engine of the typed iterators. Nothing in it
/// is written before `start`, as most fields that a program looks at are empty.
///
/// No call is ever given its address, so a compiler can keep it in registers. That is why the trail
/// of a split view is copied out for each step, and back.
class PayloadCursor {
 public:
  PayloadCursor() {}  // NOLINT(modernize-use-equals-default)

  /// Goes to the first payload of a wire view that is not empty. For `also`, see `FieldTags`.
  WIRESPAN_INLINE bool start(View view, WireType also) {
    const Byte* p = view.begin();
    end_ = view.end();
    is_split_ = view.is_split();
    limit = is_split_ ? end_ : view.limit();
    also_ = also;
    tag_ = quick_tag_ = *p;
    if (WIRESPAN_LIKELY(!is_split_ && is_short_tag_with_length(tag_) && view.size >= 2))
      return read_payload(p + 1, end_, payload);
    if (WIRESPAN_UNLIKELY(is_split_)) {
      const Trail trail = Trail::to_anchor(view);
      trail_ = trail;
      if (!trail.fragment) return false;
      p = trail.fragment.begin;
      end_ = trail.fragment.end;
    }
    tag_ = tag_at(p, end_);
    quick_tag_ = is_short_tag_with_length(tag_) && tag_ < 0x80 ? tag_ : no_byte;
    payload = find_payload(p, end_, FieldTags::of(tag_, also_));
    return static_cast<bool>(payload);
  }

  WIRESPAN_INLINE bool next() {
    const Byte* const p = payload.end;
    if (p == end_ && WIRESPAN_LIKELY(!is_split_)) return false;
    if (WIRESPAN_LIKELY(has_two(p, end_) && *p == quick_tag_))
      return read_payload(p + 1, end_, payload);
    const FieldTags tags = FieldTags::of(tag_, also_);
    Range found = find_payload(p, end_, tags);
    if (WIRESPAN_UNLIKELY(is_split_ && !found)) {
      Trail trail = trail_;
      found = find_later_payload(trail, tags);
      trail_ = trail;
      if (found) end_ = trail.fragment.end;
    }
    if (found) payload = found;
    return static_cast<bool>(found);
  }

  [[nodiscard]] std::uint64_t visits() const { return is_split_ ? trail_.visits : 0; }

  Range payload;
  const Byte* limit;  ///< The end of what may be loaded.

 private:
  static constexpr std::uint32_t no_byte = 0x100;

  const Byte* end_;          ///< Of the current fragment.
  std::uint32_t tag_;        ///< Of the first record.
  std::uint32_t quick_tag_;  ///< `tag_`, if it is one byte and a length follows; else `no_byte`.
  WireType also_;
  bool is_split_;
  union {
    Trail trail_;  ///< Only if it `is_split_`.
  };
};

}
}
