// The typed scan as a validation: it goes down to every level, and keeps no value.
#pragma once

#include "../members/maps/map.hpp"
#include "../members/unknown.hpp"
#include "../schema/by_hand.hpp"
#include "general.hpp"
#include "scan.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// Checks a payload that is not a message.
template <class Facts, bool Packed>
WIRESPAN_INLINE bool is_valid_flat([[maybe_unused]] Range payload,
                                   [[maybe_unused]] const Byte* limit) {
  if constexpr (Packed) {
    return is_whole_run(Facts::Code::wire_type, payload);
  } else if constexpr (Facts::Code::checked_text) {
    return is_utf8(payload, limit);
  } else {
    return true;
  }
}

/// What a sink does unless it says otherwise.
struct PlainSink {
  static constexpr Varints varints = Varints::branchless;
  template <class Facts>
  WIRESPAN_INLINE static bool number(const typename Facts::Value&) {
    return true;
  }
  template <class Facts, bool Packed>
  WIRESPAN_INLINE static bool leaves(Range) {
    return false;
  }
  WIRESPAN_INLINE static void records(const Byte*, const Byte*) {}
};

/// A sink for one field of a message that is being validated.
struct MarkingSink : PlainSink {
  Validation& validation;
  int depth;
  std::uint64_t& seen;
  std::uint64_t bit;

  [[nodiscard]] WIRESPAN_INLINE const Byte* limit() const { return validation.limit; }

  /// Notes a field that is required, or that would be split if it came again.
  template <class Facts>
  WIRESPAN_INLINE void mark() {
    if constexpr (Facts::type == FieldType::message && Facts::shape < Shape::repeated) {
      if (WIRESPAN_UNLIKELY((seen & bit) != 0)) validation.needs_walk = true;
      seen |= bit;
    } else if constexpr (has_rule(Facts::rules, Rule::required)) {
      seen |= bit;
    }
  }
};

/// The marks of one message: a bit for each row.
template <class M>
struct Marks {
  std::uint64_t words[TableOf<M>::required.size()] = {};

  WIRESPAN_INLINE void suspect_missing(Validation& validation) const {
    for (std::size_t i = 0; i < TableOf<M>::required.size(); ++i) {
      if (WIRESPAN_UNLIKELY((~words[i] & TableOf<M>::required[i]) != 0))
        validation.needs_walk = true;
    }
  }
};

template <class M, int InlinedLevels>
WIRESPAN_INLINE const Byte* validate_quickly(Range bytes, Validation& validation, int depth);

/// A call costs more than a sub-message of so few fields, for so many levels.
inline constexpr std::size_t inlined_fields = 2;
inline constexpr int inlined_levels = 1;
/// In place of a number of inlined levels: the sub-messages are left to the tables.
inline constexpr int by_tables = -1;

/// How the typed scan of an `M` checks the sub-messages that nothing else reads.
template <class M, int InlinedLevels = inlined_levels>
inline constexpr int below = is_typed<Job::validating, M> ? InlinedLevels : by_tables;

template <int InlinedLevels>
struct ValidatingSink : MarkingSink {
  template <class Facts>
  WIRESPAN_INLINE bool number(const typename Facts::Value&) {
    return mark<Facts>(), true;
  }

  template <class Facts, bool Packed>
  WIRESPAN_INLINE bool payload(Range bytes) {
    if constexpr (Facts::type == FieldType::message) {
      return depth > 0 && child<Facts>(bytes) == bytes.end;
    } else {
      return mark<Facts>(), is_valid_flat<Facts, Packed>(bytes, limit());
    }
  }

  template <class Facts>
  WIRESPAN_INLINE const Byte* group(Range rest) {
    return depth > 0 ? child<Facts>(rest) : rest.end;
  }

 private:
  template <class Facts>
  WIRESPAN_INLINE const Byte* child(Range bytes) {
    using Child = typename Facts::Value;
    mark<Facts>();
    if constexpr (InlinedLevels == by_tables) {
      return scan_by_table(descriptor_of<Child>, bytes, validation, depth - 1);
    } else if constexpr (Facts::shape == Shape::map) {
      return validate_quickly<Child, 0>(bytes, validation, depth - 1);
    } else if constexpr (InlinedLevels > 0 && TableOf<Child>::size <= inlined_fields) {
      return validate_quickly<Child, InlinedLevels - 1>(bytes, validation, depth - 1);
    } else {
      return Codec<Child>::validate(bytes.begin, bytes.end, validation, depth - 1);
    }
  }
};

template <class = CompiledOnce>
WIRESPAN_NOINLINE const Byte* validate_others(const Byte* p, const Byte* end,
                                              Validation& validation, int depth,
                                              const MessageDescriptor& type) {
  return pass_left_records(type, p, end, [&](Record& record) {
    return validate_left_record(type, record, end, validation, depth);
  });
}

template <class M, int InlinedLevels>
struct Validator {
  using Rows = AllRows<TableOf<M>::size>;
  template <std::size_t I>
  using Facts = typename FieldAt<M, I>::Facts;

  Validation& validation;
  int depth;
  Marks<M> marks{};

  template <std::size_t I>
  WIRESPAN_INLINE ValidatingSink<InlinedLevels> sink() {
    return {{{}, validation, depth, marks.words[I / 64], seen_bit(I)}};
  }

  WIRESPAN_INLINE bool other(Scan& scan) {
    return go_on_at(scan, validate_others(scan.p, scan.end, validation, depth, descriptor_of<M>));
  }
};

template <class M, int InlinedLevels>
WIRESPAN_INLINE const Byte* validate_quickly(Range bytes, Validation& validation, int depth) {
  Validator<M, InlinedLevels> validator{validation, depth};
  const Byte* const stop = scan_records(bytes, validator);
  validator.marks.suspect_missing(validation);
  return stop;
}

}

template <class M>
const detail::Byte* Codec<M, false>::validate(const detail::Byte* p, const detail::Byte* end,
                                              detail::Validation& validation, int depth) {
  if constexpr (detail::is_typed<detail::Job::validating, M>) {
    return detail::validate_quickly<M, detail::inlined_levels>({p, end}, validation, depth);
  } else {
    return detail::scan_by_table(detail::descriptor_of<M>, {p, end}, validation, depth);
  }
}

}
