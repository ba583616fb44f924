// What a record with a length becomes for a function that is called with each value. The handlers
// of `read` and the visitors of `peek` both get their values from here.
//
// A receiver is a sink of the scan with these members too. Each returns false to stop.
//
//   value<Facts>(value)       a number, or a text that has been checked
//   undeclared<Facts>(bits)   a number in a packed run that its closed enum does not have
//   message<Facts>(payload)   a sub-message, which has not been checked
//   entry<Facts>(payload)     the same for an entry of a map
//   batch()                   a `NumberBatch*` to decode long runs with, or null
#pragma once

#include "../validator.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Room for the numbers that a vector kernel decodes at a time.
struct NumberBatch {
  static constexpr std::size_t windows = 4;
  static constexpr std::size_t capacity = windows * window_size + run_spill;

  NumberBatch() {}  // NOLINT(modernize-use-equals-default): the numbers need no zeros.

  template <class Bits>
  WIRESPAN_INLINE Bits* begin_with() {
    in_use = true;
    return new (memory_) Bits[capacity];
  }

  bool in_use = false;  ///< A handler of numbers may itself read.

 private:
  alignas(std::uint64_t) Byte memory_[capacity * sizeof(std::uint64_t)];
};

struct Dispatch {
  template <class Facts, bool Packed, class Receiver>
  WIRESPAN_INLINE static bool payload(Receiver& to, Range bytes) {
    using Value = typename Facts::Value;
    if constexpr (Packed) {
      return run<Facts>(to, bytes);
    } else if constexpr (Facts::shape == Shape::map) {
      return to.template entry<Facts>(bytes);
    } else if constexpr (Facts::type == FieldType::message) {
      return to.template message<Facts>(bytes);
    } else {
      return is_valid_flat<Facts, false>(bytes, to.limit()) &&
             to.template value<Facts>(Value(as_text(bytes.begin, bytes.end)));
    }
  }

  /// A packed run of varints, through a vector kernel.
  template <class Facts, class Receiver>
  WIRESPAN_INLINE static bool batches(Receiver& to, Range bytes, NumberBatch& room) {
    using Value = typename Facts::Value;
    // A bool, and an undeclared enum value, depend on all 64 bits.
    constexpr bool narrow = sizeof(Value) == 4 && !Facts::Code::closed;
    using Bits = std::conditional_t<narrow, std::uint32_t, std::uint64_t>;
    auto* const batch = room.begin_with<Bits>();
    while (bytes.begin != bytes.end) {
      const DecodedRun decoded = decode_run<narrow ? VarintKind::u32 : VarintKind::u64>(
          bytes.begin, bytes.end, to.limit(), batch, NumberBatch::windows);
      const auto hand_over = [&](std::size_t i)
                                 WIRESPAN_INLINE_LAMBDA { return element<Facts>(to, batch[i]); };
      if (WIRESPAN_UNLIKELY(decoded.next == nullptr) ||
          !for_each_index<Bits>(decoded.count, hand_over))
        return false;
      bytes.begin = decoded.next;
    }
    room.in_use = false;
    return true;
  }

 private:
  /// Up to this many bytes, a plain loop is done before a kernel has begun.
  static constexpr std::size_t short_run = 4;

  template <class Facts, class Receiver>
  WIRESPAN_INLINE static bool element(Receiver& to, std::uint64_t bits) {
    const auto value = Facts::Code::from_varint(bits);
    if (WIRESPAN_LIKELY(Facts::Code::admits(value))) return to.template value<Facts>(value);
    return to.template undeclared<Facts>(bits);
  }

  /// g++ vectorises a loop of a fixed length, and no other.
  template <class T, class HandOver>
  WIRESPAN_INLINE static bool for_each_index(std::size_t count, HandOver hand_over) {
    std::size_t i = 0;
    if constexpr (sizeof(T) == 4) {
      for (; i + 16 <= count; i += 16) {
        for (std::size_t j = 0; j < 16; ++j) {
          if (!hand_over(i + j)) return false;
        }
      }
    }
    for (; i < count; ++i) {
      if (!hand_over(i)) return false;
    }
    return true;
  }

  template <class Facts, class Receiver>
  WIRESPAN_INLINE static bool run(Receiver& to, Range bytes) {
    using Value = typename Facts::Value;
    if constexpr (Facts::Code::wire_type != WireType::varint) {
      return bytes.size() % sizeof(Value) == 0 &&
             for_each_index<Value>(bytes.size() / sizeof(Value),
                                   [&](std::size_t i) WIRESPAN_INLINE_LAMBDA {
                                     return to.template value<Facts>(
                                         load_little<Value>(bytes.begin + i * sizeof(Value)));
                                   });
    } else {
      if constexpr (!std::is_null_pointer_v<decltype(to.batch())>) {
        if (bytes.size() > short_run && !to.batch()->in_use)
          return batches<Facts>(to, bytes, *to.batch());
      }
      while (bytes.begin != bytes.end) {
        const Varint read = read_varint<Receiver::varints>(bytes.begin, bytes.end, to.limit());
        if (WIRESPAN_UNLIKELY(read.next == nullptr) || !element<Facts>(to, read.value))
          return false;
        bytes.begin = read.next;
      }
      return true;
    }
  }
};

}
