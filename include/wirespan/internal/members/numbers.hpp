// Reading numbers, and the iterator of repeated varints. It decodes a batch at a time, so that the
// caller's loop is one over an array.
#pragma once

#include "iterators.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

template <class Code>
consteval VarintKind varint_kind() {
  if (Code::type == FieldType::sint32) return VarintKind::zigzag32;
  if (Code::type == FieldType::sint64) return VarintKind::zigzag64;
  if (sizeof(typename Code::Value) == 8) return VarintKind::u64;
  return Code::type == FieldType::uint32 ? VarintKind::u32 : VarintKind::s32;
}

/// Reads a number that starts at `p`, before `end`. Returns the byte after it, or null.
template <class Code, Varints Way = Varints::branchless>
WIRESPAN_INLINE const Byte* read_value(const Byte* p, const Byte* end,
                                       [[maybe_unused]] const Byte* limit,
                                       typename Code::Value& value) {
  if constexpr (Code::wire_type == WireType::varint) {
    const Varint read = read_varint<Way>(p, end, limit);
    value = Code::from_varint(read.value);
    return read.next;
  } else {
    if (WIRESPAN_UNLIKELY(distance(p, end) < sizeof value)) return nullptr;
    value = load_little<typename Code::Value>(p);
    return p + sizeof value;
  }
}

/// A record that is not packed counts as a run of one.
template <class Code>
class VarintBatches {
 public:
  using Value = typename Code::Value;

  /// Reads the first batch and returns its size, which is 0 only at the end.
  WIRESPAN_NOINLINE std::size_t start(const View& view) {
    passed_ = count_ = 0;
    more_records_ = wire_ = view.is_wire();
    if (!wire_) {
      run_ = {view.begin(), view.begin() + view.size * sizeof(Value)};
    } else if (view.is(View::adjacent) && take_small_field(view)) {
      return count_;
    } else if (cursor_.start(view, Code::wire_type)) {
      run_ = cursor_.payload;
    } else {
      return 0;
    }
    return refill();
  }

  WIRESPAN_INLINE std::size_t next() {
    return more_records_ || run_.begin != run_.end ? refill() : 0;
  }

  WIRESPAN_INLINE Value operator[](std::size_t index) const { return batch_[index]; }
  [[nodiscard]] std::size_t passed() const { return passed_; }

 private:
  static constexpr std::size_t batch_size = window_size;
  static constexpr bool has_kernel = !Code::closed && !std::same_as<Value, bool>;
  /// Up to this many bytes, a plain loop is done before a kernel has begun.
  static constexpr std::size_t short_run = 8;

  /// Takes the whole of a field that is one short run, or a few values with a one-byte tag each.
  WIRESPAN_INLINE bool take_small_field(View view) {
    const Byte* p = view.begin();
    const Byte* const end = view.end();
    const Byte tag = *p;
    const bool packed = is_short_tag_with_length(tag) && view.size <= short_run + 2 &&
                        view.size > 2 && p[1] == view.size - 2;
    if (Code::closed || !(packed || ((tag & type_and_mark) == static_cast<Byte>(Code::wire_type) &&
                                     view.size <= batch_size)))
      return false;
    std::size_t count = 0;
    for (p += packed ? 2 : 0; p != end; ++count) {
      if (!packed && (!has_two(p, end) || *p != tag)) return false;
      p = read_value<Code>(p + (packed ? 0 : 1), end, view.limit(), batch_[count]);
      if (p == nullptr) return false;
    }
    count_ = count;
    more_records_ = false;
    run_ = {};
    return true;
  }

  WIRESPAN_NOINLINE std::size_t refill() {
    passed_ += count_;
    count_ = 0;
    do {
      take_from_run();
      if (run_.begin != run_.end) continue;
      more_records_ = more_records_ && cursor_.next();
      if (!more_records_) break;
      run_ = cursor_.payload;
    } while (count_ < batch_size / 2 && (count_ == 0 || run_.size() <= short_run));
    return count_;
  }

  /// Takes what surely fits in the batch, which is at least half empty, and empty for a long run.
  WIRESPAN_INLINE void take_from_run() {
    const std::size_t room = batch_size - count_;
    if (!wire_) {
      const std::size_t whole = run_.size() / sizeof(Value);
      const std::size_t taken = whole < room ? whole : room;
      std::memcpy(batch_ + count_, run_.begin, taken * sizeof(Value));
      count_ += taken;
      run_.begin = taken == whole ? run_.end : run_.begin + taken * sizeof(Value);
    } else if (has_kernel && run_.size() > short_run) {
      const DecodedRun decoded =
          decode_run<varint_kind<Code>()>(run_.begin, run_.end, cursor_.limit, batch_, 1);
      run_.begin = decoded.next != nullptr ? decoded.next : run_.end;
      count_ = decoded.count;
    } else {
      while (run_.begin != run_.end && count_ != batch_size) {
        const Byte* const after =
            read_value<Code>(run_.begin, run_.end, cursor_.limit, batch_[count_]);
        run_.begin = after != nullptr ? after : run_.end;
        if (after != nullptr && Code::admits(batch_[count_])) ++count_;
      }
    }
  }

  std::size_t count_;
  std::size_t passed_;  ///< The values in earlier batches.
  Range run_;           ///< What is left of the current record, or of the array.
  bool wire_;
  bool more_records_;
  PayloadCursor cursor_;
  Value batch_[batch_size + run_spill];
};

template <class Code>
class VarintIterator : public IteratorBase<VarintIterator<Code>, typename Code::Value> {
 public:
  WIRESPAN_INLINE VarintIterator() : none_{} {}
  WIRESPAN_INLINE explicit VarintIterator(View view) : none_{} {
    const std::size_t count =
        view.size != 0 ? (new (&batches_) VarintBatches<Code>)->start(view) : 0;
    index_ = 0;
    count_ = count;
  }

  WIRESPAN_INLINE typename Code::Value operator*() const {
    WIRESPAN_ASSERT(index_ != count_, "an iterator at the end was read");
    return batches_[index_];
  }
  WIRESPAN_INLINE VarintIterator& operator++() {
    WIRESPAN_ASSERT(index_ != count_, "an iterator at the end was advanced");
    if (WIRESPAN_UNLIKELY(++index_ == count_)) {
      count_ = batches_.next();
      index_ = 0;
    }
    return *this;
  }
  WIRESPAN_INLINE bool operator==(const VarintIterator& other) const {
    if (other.index_ == other.count_) return index_ == count_;
    return index_ != count_ && batches_.passed() + index_ == other.batches_.passed() + other.index_;
  }

 private:
  std::size_t index_ = 0;
  std::size_t count_ = 0;
  union {
    Nothing none_;
    VarintBatches<Code> batches_;
  };
};

}
