// Following a view through the pieces of the messages that enclose it.
#pragma once

#include "view.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// How many nested sub-messages may all be split into pieces.
inline constexpr std::uint32_t max_split_levels = 16;

namespace detail {

/// The position of a split view: the current piece, and the records that enclose it.
class Trail {
 public:
  /// Descends from the outermost message to the record whose payload is the anchor.
  WIRESPAN_NOINLINE static Trail to_anchor(View view) {
    Trail trail;
    trail.base_ = view.begin();
    Range rest = view.bytes();
    for (Record record{}; trail.visit(rest, record);) {
      if (record.payload.begin == view.anchor()) {
        trail.piece = {record.begin, rest.end};
        break;
      }
      if (record.payload.end < view.anchor()) continue;
      if (trail.levels_ == max_split_levels) break;
      trail.frames_[trail.levels_++] = {trail.offset(rest.end), record.tag};
      rest = record.payload;
    }
    return trail;
  }

  /// By value, so that an iterator that calls this can stay in registers.
  WIRESPAN_NOINLINE static Trail at_next_piece(Trail trail) {
    trail.next_piece();
    return trail;
  }

  /// Moves to the next piece at the same level. After the last, `piece` is null.
  void next_piece() {
    const Byte* p = piece.end;
    piece = {};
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
        piece = record.payload;
        return;
      } else {
        frames_[level++].end = offset(record.payload.end);
        p = record.payload.begin;
      }
    }
  }

  [[nodiscard]] std::uint32_t levels() const { return levels_; }

  Range piece{};
  /// The work done on the way, in records passed.
  std::uint64_t visits = 0;

 private:
  /// A piece lies in a record with `tag`, among the records that go on until `end`.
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
      trail_.piece = view.bytes();
    }
  }

  bool next(Record& record) {
    for (; trail_.piece; trail_.next_piece()) {
      if (!read_record(trail_.piece.begin, trail_.piece.end, record)) continue;
      trail_.piece.begin = record.end;
      return true;
    }
    return false;
  }

  [[nodiscard]] const Trail& trail() const { return trail_; }

 private:
  Trail trail_;
};

/// Calls `visit(Range)` with each piece of a sub-message on the wire, while it returns true.
/// Returns the work done, in records passed.
template <std::predicate<Range> Visit>
std::uint64_t for_each_piece(View message, Visit visit) {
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
inline bool is_split_too_deep(View message) {
  return message.is_split() && Trail::to_anchor(message).levels() >= max_split_levels;
}

/// The payloads of one field's records, in order: the engine of the typed iterators.
class PayloadCursor {
 public:
  PayloadCursor() : none_{} {}

  /// Goes to the first payload of a wire view. Records match if they are length-delimited or have
  /// the wire type `also`; a view of messages matches whichever its first record has.
  WIRESPAN_INLINE bool start(View view, WireType also) {
    const Byte* p = view.begin();
    end_ = view.end();
    if (WIRESPAN_UNLIKELY(view.is_split())) {
      trail_ = Trail::to_anchor(view);
      split_ = true;
      p = trail_.piece.begin;
      limit = end_;
      end_ = trail_.piece.end;
    } else {
      limit = view.limit();
    }
    if (WIRESPAN_UNLIKELY(end_ - p < 2)) return false;
    tag_ = *p;
    if (WIRESPAN_UNLIKELY(tag_ >= 0x80)) {
      tag_ = static_cast<std::uint32_t>(read_varint_bytewise(p, end_).value);
    }
    other_tag_ = tag_;
    if (also != WireType::length_delimited) {
      tag_ = with_wire_type(tag_, WireType::length_delimited);
      other_tag_ = with_wire_type(tag_, also);
    }
    quick_tag_ = (tag_ & ~0x78U) == 2 ? tag_ : no_byte;
    payload.end = p;
    return next();
  }

  WIRESPAN_INLINE bool next() {
    const Byte* const p = payload.end;
    if (end_ - p >= 2 && *p == quick_tag_) return read_payload(p + 1, end_, payload);
    if (WIRESPAN_LIKELY(p == end_ && !split_)) return false;
    payload = seek({p, end_}, tag_, other_tag_);
    while (WIRESPAN_UNLIKELY(!payload && split_)) {
      trail_ = Trail::at_next_piece(trail_);
      if (!trail_.piece) break;
      end_ = trail_.piece.end;
      payload = seek(trail_.piece, tag_, other_tag_);
    }
    return static_cast<bool>(payload);
  }

  [[nodiscard]] std::uint64_t visits() const { return split_ ? trail_.visits : 0; }

  Range payload{};
  const Byte* limit = nullptr;  ///< The end of what may be loaded.

 private:
  static constexpr std::uint32_t no_byte = 0x100;

  /// After a group's payload comes its end tag, which this passes like any other record.
  WIRESPAN_NOINLINE static Range seek(Range rest, std::uint32_t tag, std::uint32_t other_tag) {
    for (Record record{}; read_record(rest.begin, rest.end, record); rest.begin = record.end) {
      if (record.tag == tag || record.tag == other_tag) return record.payload;
    }
    return {};
  }

  const Byte* end_ = nullptr;
  std::uint32_t tag_ = 0;
  std::uint32_t other_tag_ = 0;
  std::uint32_t quick_tag_ = no_byte;  ///< `tag_`, if it is one byte and a length follows.
  bool split_ = false;
  union {  // Left unwritten until it is needed.
    char none_;
    Trail trail_;
  };
};

}
}
