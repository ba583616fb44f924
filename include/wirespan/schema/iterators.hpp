// The iterators of repeated fields and maps. Each yields values and borrows only what its view
// does, so it may outlive the struct that it came from.
#pragma once

#include <iterator>

#include "../wire/utf8.hpp"
#include "arena.hpp"
#include "descriptor.hpp"
#include "pieces.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Makes a forward iterator of a `Source`, whose `start` and `next` are false at the end, and which
/// has `read` and `position` until then.
template <class Source>
class Iterator {
 public:
  using value_type = typename Source::Value;
  using reference = decltype(std::declval<const Source&>().read());
  using pointer = void;
  using difference_type = std::ptrdiff_t;
  using iterator_concept = std::forward_iterator_tag;
  using iterator_category = std::input_iterator_tag;

  WIRESPAN_INLINE Iterator() : none_{} {}
  WIRESPAN_INLINE explicit Iterator(View view, const auto&... more) : none_{} {
    valid_ = view.size != 0 && (new (&source_) Source)->start(view, more...);
  }

  WIRESPAN_INLINE reference operator*() const { return source_.read(); }
  WIRESPAN_INLINE Iterator& operator++() {
    if (!source_.next()) valid_ = false;
    return *this;
  }
  Iterator operator++(int) {
    Iterator before = *this;
    ++*this;
    return before;
  }
  WIRESPAN_INLINE bool operator==(const Iterator& other) const {
    if (!other.valid_) return !valid_;
    return valid_ && source_.position() == other.source_.position();
  }

 private:
  struct None {};

  bool valid_ = false;
  union {  // An iterator at the end costs one store.
    None none_;
    Source source_;
  };
};

/// Elements that take one record each. `Reader` has `Value`, `read(View)` for a payload, and
/// `admits(View)`, which is false for a record that belongs among the unknown fields.
template <class Reader>
class RecordSource {
 public:
  using Value = typename Reader::Value;

  WIRESPAN_INLINE bool start(View view) {
    wire_ = view.is_wire();
    if (WIRESPAN_LIKELY(wire_)) return settle(cursor_.start(view, WireType::length_delimited));
    cursor_.payload = {view.begin(), view.begin() + view.size * sizeof(Value)};
    return true;
  }

  WIRESPAN_INLINE bool next() {
    if (WIRESPAN_LIKELY(wire_)) return settle(cursor_.next());
    return (cursor_.payload.begin += sizeof(Value)) != cursor_.payload.end;
  }

  [[nodiscard]] WIRESPAN_INLINE const Value read() const {
    if (WIRESPAN_LIKELY(wire_)) return Reader::read(payload());
    return *static_cast<const Value*>(position());
  }

  [[nodiscard]] const void* position() const { return cursor_.payload.begin; }

 private:
  [[nodiscard]] WIRESPAN_INLINE View payload() const {
    return View::of_wire(cursor_.payload, cursor_.limit);
  }

  WIRESPAN_INLINE bool settle(bool found) {
    while (found && !Reader::admits(payload())) found = cursor_.next();
    return found;
  }

  PayloadCursor cursor_;
  bool wire_;
};

/// Reads a string, bytes or a message.
template <class T>
struct PayloadReader {
  using Value = T;

  WIRESPAN_INLINE static T read(View payload) {
    if constexpr (Text<T>) {
      return as_text(payload.begin(), payload.end());
    } else {
      return Codec<T>::read(payload);
    }
  }
  static constexpr bool admits(View) { return true; }
};

template <class Code>
consteval VarintKind varint_kind() {
  if (Code::type == FieldType::sint32) return VarintKind::zigzag32;
  if (Code::type == FieldType::sint64) return VarintKind::zigzag64;
  if (sizeof(typename Code::Value) == 8) return VarintKind::u64;
  return Code::type == FieldType::uint32 ? VarintKind::u32 : VarintKind::s32;
}

/// Reads a number that starts at `p`, before `end`. Returns the byte after it, or null.
template <class Code>
WIRESPAN_INLINE const Byte* read_value(const Byte* p, const Byte* end,
                                       [[maybe_unused]] const Byte* limit,
                                       typename Code::Value& value) {
  if constexpr (Code::wire_type == WireType::varint) {
    const Varint read = read_varint(p, end, limit);
    value = Code::from_varint(read.value);
    return read.next;
  } else {
    if (WIRESPAN_UNLIKELY(distance(p, end) < sizeof value)) return nullptr;
    value = load_little<typename Code::Value>(p);
    return p + sizeof value;
  }
}

/// Numbers, decoded a batch at a time, so that the caller's loop is one over an array.
template <class Code>
class NumberSource {
 public:
  using Value = typename Code::Value;

  WIRESPAN_NOINLINE bool start(View view) {
    passed_ = 0;
    index_ = count_ = 0;
    more_records_ = wire_ = view.is_wire();
    if (!wire_) {
      run_ = {view.begin(), view.begin() + view.size * sizeof(Value)};
    } else if (view.is(View::adjacent) && take_small_field(view)) {
      return true;
    } else if (cursor_.start(view, Code::wire_type)) {
      run_ = cursor_.payload;
    } else {
      return false;
    }
    return refill();
  }

  WIRESPAN_INLINE bool next() {
    if (WIRESPAN_LIKELY(++index_ != count_)) return true;
    return (more_records_ || run_.begin != run_.end) && refill();
  }

  [[nodiscard]] WIRESPAN_INLINE Value read() const { return batch_[index_]; }
  [[nodiscard]] std::size_t position() const { return passed_ + index_; }

 private:
  static constexpr std::size_t batch_size = batch_bytes;
  static constexpr bool varints = Code::wire_type == WireType::varint;
  static constexpr bool has_kernel = varints && !Code::closed && !std::same_as<Value, bool>;
  /// Up to this many bytes, a plain loop is done before a kernel has begun.
  static constexpr std::size_t short_run = 8;

  /// Takes the whole of a field that is one short run, or a few values with a one-byte tag each.
  WIRESPAN_INLINE bool take_small_field(View view) {
    const Byte* p = view.begin();
    const Byte* const end = view.end();
    const Byte tag = *p;
    const bool packed =
        (tag & 0x87) == 2 && view.size <= short_run + 2 && view.size > 2 && p[1] == view.size - 2;
    if (Code::closed || !(packed || ((tag & 0x87) == static_cast<Byte>(Code::wire_type) &&
                                     view.size <= batch_size)))
      return false;
    std::size_t count = 0;
    for (p += packed ? 2 : 0; p != end; ++count) {
      if (!packed && (!has_two(p, end) || *p++ != tag)) return false;
      p = read_value<Code>(p, end, view.limit(), batch_[count]);
      if (p == nullptr) return false;
    }
    count_ = count;
    more_records_ = false;
    run_ = {};
    return true;
  }

  WIRESPAN_NOINLINE bool refill() {
    passed_ += count_;
    index_ = count_ = 0;
    do {
      take_from_run();
      if (run_.begin != run_.end) continue;
      more_records_ = more_records_ && cursor_.next();
      if (!more_records_) break;
      run_ = cursor_.payload;
    } while (count_ < batch_size / 2 && (count_ == 0 || run_.size() <= short_run));
    return count_ != 0;
  }

  /// Takes what surely fits in the batch, which is at least half empty.
  WIRESPAN_INLINE void take_from_run() {
    const std::size_t room = batch_size - count_;
    if (!wire_ || !varints) {
      const std::size_t whole = run_.size() / sizeof(Value);
      const std::size_t taken = whole < room ? whole : room;
      if constexpr (!varints) {
        if (wire_) copy_little<Value>(batch_ + count_, run_.begin, taken);
      }
      if (!wire_) std::memcpy(batch_ + count_, run_.begin, taken * sizeof(Value));
      count_ += taken;
      run_.begin = taken == whole ? run_.end : run_.begin + taken * sizeof(Value);
    } else if (has_kernel && run_.size() > short_run) {
      // No more bytes than there is room for values, up to the end of a value.
      std::size_t size = run_.size() < room ? run_.size() : room;
      while (size > 1 && run_.begin[size - 1] >= 0x80) --size;
      count_ += decode_batch<varint_kind<Code>()>(run_.begin, size, cursor_.limit, batch_ + count_);
      run_.begin += size;
    } else {
      while (run_.begin != run_.end && count_ != batch_size) {
        const Byte* const after =
            read_value<Code>(run_.begin, run_.end, cursor_.limit, batch_[count_]);
        run_.begin = after != nullptr ? after : run_.end;
        if (after != nullptr && Code::admits(batch_[count_])) ++count_;
      }
    }
  }

  std::size_t index_;
  std::size_t count_;
  std::size_t passed_;  ///< The values in earlier batches.
  Range run_;           ///< What is left of the current record, or of the array.
  bool wire_;
  bool more_records_;
  PayloadCursor cursor_;
  Value batch_[batch_size + batch_spill];
};

}
