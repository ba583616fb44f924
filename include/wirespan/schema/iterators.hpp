// The iterators of repeated fields and maps. Each yields values and borrows only what its view
// does, so it may outlive the struct that it came from.
#pragma once

#include <iterator>

#include "../wire/utf8.hpp"
#include "arena.hpp"
#include "descriptor.hpp"
#include "pieces.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Makes a forward iterator of a `Source` with `start(View)`, `next()`, `read()` and `position()`,
/// which is null at the end.
template <class Source>
class Iterator {
 public:
  using value_type = typename Source::Value;
  using reference = decltype(std::declval<const Source&>().read());
  using pointer = void;
  using difference_type = std::ptrdiff_t;
  using iterator_concept = std::forward_iterator_tag;
  using iterator_category = std::input_iterator_tag;

  // Not defaulted, as `Iterator{}` would then clear the unused trail.
  Iterator() {}  // NOLINT(modernize-use-equals-default)
  template <class Start>
    requires requires(Source source, Start start) { source.start(start); }
  WIRESPAN_INLINE explicit Iterator(const Start& start) {
    source_.start(start);
  }

  WIRESPAN_INLINE reference operator*() const { return source_.read(); }
  WIRESPAN_INLINE Iterator& operator++() {
    source_.next();
    return *this;
  }
  Iterator operator++(int) {
    Iterator before = *this;
    ++*this;
    return before;
  }
  WIRESPAN_INLINE bool operator==(const Iterator& other) const {
    return source_.position() == other.source_.position();
  }

 private:
  Source source_;
};

/// Elements that take one record each. `Reader` has `Value`, `read(View)` for a payload, and
/// `admits(View)`, which is false for a record that belongs among the unknown fields.
template <class Reader>
class RecordSource {
 public:
  using Value = typename Reader::Value;

  WIRESPAN_INLINE void start(View view) {
    wire_ = view.is_wire();
    if (wire_) {
      settle(cursor_.start(view, WireType::length_delimited));
    } else if (view.size != 0) {
      cursor_.payload = {view.begin(), view.begin() + view.size * sizeof(Value)};
    }
  }

  WIRESPAN_INLINE void next() {
    if (wire_) return settle(cursor_.next());
    cursor_.payload.begin += sizeof(Value);
    if (cursor_.payload.begin == cursor_.payload.end) cursor_.payload.begin = nullptr;
  }

  [[nodiscard]] WIRESPAN_INLINE const Value read() const {
    if (wire_) return Reader::read(payload());
    return *static_cast<const Value*>(position());
  }

  [[nodiscard]] const void* position() const { return cursor_.payload.begin; }

 private:
  [[nodiscard]] WIRESPAN_INLINE View payload() const {
    return View::of_wire(cursor_.payload, cursor_.limit);
  }

  WIRESPAN_INLINE void settle(bool found) {
    while (found && !Reader::admits(payload())) found = cursor_.next();
    if (!found) cursor_.payload.begin = nullptr;
  }

  PayloadCursor cursor_;
  bool wire_ = false;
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

/// Numbers, from runs of any length: a record that is not packed is a run of one.
template <class Code>
class NumberSource {
 public:
  using Value = typename Code::Value;

  WIRESPAN_INLINE void start(View view) {
    if (view.is_wire()) {
      wire_ = true;
      if (cursor_.start(view, Code::wire_type)) next_ = cursor_.payload.begin;
    } else if (view.size != 0) {
      next_ = view.begin();
      cursor_.payload.end = next_ + view.size * sizeof(Value);
    }
    if (next_ != nullptr) next();
  }

  WIRESPAN_INLINE void next() {
    do {
      while (WIRESPAN_UNLIKELY(cursor_.payload.end - next_ < smallest_size)) {
        if (!wire_ || !cursor_.next()) {
          next_ = nullptr;
          return;
        }
        next_ = cursor_.payload.begin;
      }
      take();
    } while (Code::closed && wire_ && next_ != nullptr && !Code::admits(value_));
  }

  [[nodiscard]] Value read() const { return value_; }
  [[nodiscard]] const void* position() const { return next_; }

 private:
  static constexpr bool varints = Code::wire_type == WireType::varint;
  static constexpr std::ptrdiff_t smallest_size = varints ? 1 : sizeof(Value);

  WIRESPAN_INLINE void take() {
    if (!wire_ || (!varints && little_endian)) {
      value_ = load<Value>(next_);
      next_ += sizeof(Value);
    } else if constexpr (varints) {
      const Varint read = read_varint(next_, cursor_.payload.end, cursor_.limit);
      value_ = Code::from_varint(read.value);
      next_ = read.next;
    } else {
      value_ = load_little<Value>(next_);
      next_ += sizeof(Value);
    }
  }

  const Byte* next_ = nullptr;
  Value value_{};
  bool wire_ = false;
  PayloadCursor cursor_;
};

}
