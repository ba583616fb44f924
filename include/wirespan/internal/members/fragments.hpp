// Following a view through the fragments of the messages that enclose it.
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
    visits += 1 + (wire_type_of(record.tag) == WireType::group ? record.payload.size() / 4 : 0);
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
  std::uint32_t tag = 0;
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

/// The payloads of one field's records, in order: the engine of the typed iterators. Nothing in it
/// is written before `start`, as most fields that a program looks at are empty.
class PayloadCursor {
 public:
  PayloadCursor() {}  // NOLINT(modernize-use-equals-default)

  /// Goes to the first payload of a wire view. Records match if they are length-delimited or have
  /// the wire type `also`; a view of messages matches whichever its first record has.
  WIRESPAN_INLINE bool start(View view, WireType also) {
    if (WIRESPAN_LIKELY(!view.is_split())) {
      const std::uint32_t tag = *view.begin();
      if (WIRESPAN_LIKELY((tag & 0x87) == 2 && view.size >= 2)) {
        limit = view.limit();
        end_ = last_end_ = view.end();
        tag_ = quick_tag_ = tag;
        also_ = also;
        return read_payload(view.begin() + 1, end_, payload);
      }
    }
    return start_slowly(view, also);
  }

  WIRESPAN_INLINE bool next() {
    const Byte* const p = payload.end;
    if (p == last_end_) return false;
    if (WIRESPAN_LIKELY(has_two(p, end_) && *p == quick_tag_))
      return read_payload(p + 1, end_, payload);
    return next_slowly();
  }

  [[nodiscard]] std::uint64_t visits() const { return last_end_ == nullptr ? trail_.visits : 0; }

  Range payload;
  const Byte* limit;  ///< The end of what may be loaded.

 private:
  WIRESPAN_NOINLINE bool start_slowly(View view, WireType also) {
    Range rest = view.bytes();
    limit = view.is_split() ? view.end() : view.limit();
    last_end_ = view.is_split() ? nullptr : view.end();
    if (view.is_split()) rest = (new (&trail_) Trail(Trail::to_anchor(view)))->fragment;
    Record first{};
    if (!read_record(rest.begin, rest.end, first)) return false;
    end_ = rest.end;
    tag_ = also == WireType::length_delimited
               ? first.tag
               : with_wire_type(first.tag, WireType::length_delimited);
    quick_tag_ = (tag_ & ~0x78U) == 2 ? tag_ : 0x100;
    also_ = also;
    payload = first.payload;
    return matches(first.tag) || next_slowly();
  }

  /// After a group's payload comes its end tag, which this passes like any other record.
  WIRESPAN_NOINLINE bool next_slowly() {
    Record record{};
    for (const Byte* p = payload.end;; p = trail_.fragment.begin, end_ = trail_.fragment.end) {
      for (;; p = record.end) {
        if (has_two(p, end_) && (*p & 0x87) == 2) {
          record.tag = *p;
          if (!read_payload(p + 1, end_, record.payload)) break;
          record.end = record.payload.end;
        } else if (!read_record(p, end_, record)) {
          break;
        }
        if (!matches(record.tag)) continue;
        payload = record.payload;
        return true;
      }
      if (last_end_ != nullptr) return false;
      trail_.next_fragment();
      if (!trail_.fragment) return false;
    }
  }

  [[nodiscard]] bool matches(std::uint32_t tag) const {
    return tag == tag_ ||
           (also_ != WireType::length_delimited && tag == with_wire_type(tag_, also_));
  }

  const Byte* end_;       ///< Of the current fragment.
  const Byte* last_end_;  ///< The same, or null if the view is split and `trail_` is in use.
  std::uint32_t tag_;
  std::uint32_t quick_tag_;  ///< `tag_`, if it is one byte and a length follows; else no byte.
  WireType also_;
  union {
    Trail trail_;
  };
};

}
}
