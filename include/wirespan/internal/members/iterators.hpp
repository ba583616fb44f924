// The iterators of repeated fields and maps. Each yields values and borrows only what its view
// does, so it may outlive the struct that it came from.
#pragma once

#include <iterator>

#include "../base/arena.hpp"
#include "../schema/codec.hpp"
#include "../wire/utf8.hpp"
#include "fragments.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

struct Nothing {};

/// The rest of a forward iterator over values, given `*`, prefix `++` and `==`.
template <class Derived, class Value, class Reference = Value>
struct IteratorBase {
  using value_type = Value;
  using reference = Reference;
  using pointer = void;
  using difference_type = std::ptrdiff_t;
  using iterator_concept = std::forward_iterator_tag;
  using iterator_category = std::input_iterator_tag;

  friend Derived operator++(Derived& iterator, int) {
    Derived before = iterator;
    ++iterator;
    return before;
  }

 private:
  friend Derived;
  IteratorBase() = default;
};

/// Iterates over a `Source`, whose `start` and `next` are false at the end, and which has `read`
/// and `position` until then.
template <class Source>
class Iterator
    : public IteratorBase<Iterator<Source>, typename Source::Value, const typename Source::Value> {
 public:
  WIRESPAN_INLINE Iterator() : none_{} {}
  WIRESPAN_INLINE explicit Iterator(View view, const auto&... more) : none_{} {
    valid_ = view.size != 0 && (new (&source_) Source)->start(view, more...);
  }

  // The type is spelled out. To deduce it, a compiler would compile the reading of each type that
  // an element can reach, whenever it is asked whether a field is a range.
  WIRESPAN_INLINE const typename Source::Value operator*() const {
    WIRESPAN_ASSERT(valid_, "an iterator at the end was read");
    return source_.read();
  }
  WIRESPAN_INLINE Iterator& operator++() {
    WIRESPAN_ASSERT(valid_, "an iterator at the end was advanced");
    valid_ = source_.next();
    return *this;
  }
  WIRESPAN_INLINE bool operator==(const Iterator& other) const {
    if (!other.valid_) return !valid_;
    return valid_ && source_.position() == other.source_.position();
  }

 private:
  bool valid_ = false;
  union {  // An iterator at the end costs one store.
    Nothing none_;
    Source source_;
  };
};

/// Elements that take one record each. `Reader` has `Value`, `read` for a payload, and
/// `admits`, which is false for a record that belongs among the unknown fields.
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
    if (WIRESPAN_LIKELY(wire_)) return Reader::read(cursor_.payload, cursor_.limit);
    return *static_cast<const Value*>(position());
  }

  [[nodiscard]] const void* position() const { return cursor_.payload.begin; }

 private:
  WIRESPAN_INLINE bool settle(bool found) {
    while (found && !Reader::admits(cursor_.payload)) found = cursor_.next();
    return found;
  }

  PayloadCursor cursor_;
  bool wire_;
};

/// Reads a string, bytes or a message.
template <class T>
struct PayloadReader {
  using Value = T;

  WIRESPAN_INLINE static T read(Range payload, [[maybe_unused]] const Byte* limit) {
    if constexpr (Text<T>) {
      return as_text(payload.begin, payload.end);
    } else {
      return Codec<T>::fill(payload.begin, payload.end, limit);
    }
  }
  static constexpr bool admits(Range) { return true; }
};

}
