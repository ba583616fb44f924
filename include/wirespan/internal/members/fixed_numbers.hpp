// The iterator of repeated numbers of a fixed width, which it reads where they lie.
#pragma once

#include "iterators.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A record that is not packed counts as a run of one, and an array as one run.
template <class Code>
class FixedIterator : public IteratorBase<FixedIterator<Code>, typename Code::Value> {
  using Value = typename Code::Value;

 public:
  WIRESPAN_INLINE FixedIterator() : none_{} {}
  WIRESPAN_INLINE explicit FixedIterator(View view) : wire_(view.is_wire()), none_{} {
    if (view.size == 0) return;
    run_ = wire_ ? first_whole_run((new (&cursor_) PayloadCursor)->start(view, Code::wire_type))
                 : Range{view.begin(), view.begin() + view.size * sizeof(Value)};
  }

  WIRESPAN_INLINE Value operator*() const {
    WIRESPAN_ASSERT(run_.begin != nullptr, "an iterator at the end was read");
    return little_endian || wire_ ? load_little<Value>(run_.begin) : load<Value>(run_.begin);
  }
  WIRESPAN_INLINE FixedIterator& operator++() {
    WIRESPAN_ASSERT(run_.begin != nullptr, "an iterator at the end was advanced");
    run_.begin += sizeof(Value);
    if (WIRESPAN_UNLIKELY(run_.begin == run_.end))
      run_ = wire_ ? first_whole_run(cursor_.next()) : Range{};
    return *this;
  }
  WIRESPAN_INLINE bool operator==(const FixedIterator& other) const {
    return run_.begin == other.run_.begin;
  }

 private:
  /// From the cursor's payload on, if it has `found` one. A size is rounded down, as the bytes may
  /// have changed.
  WIRESPAN_INLINE Range first_whole_run(bool found) {
    while (found && cursor_.payload.size() < sizeof(Value)) found = cursor_.next();
    if (!found) return {};
    return {cursor_.payload.begin, cursor_.payload.end - cursor_.payload.size() % sizeof(Value)};
  }

  Range run_{};
  bool wire_ = false;
  union {
    Nothing none_;
    PayloadCursor cursor_;
  };
};

}
