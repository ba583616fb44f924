// From bytes to a message.
#pragma once

#include "locate.hpp"
#include "walk.hpp"

namespace wirespan::inline WIRESPAN_ABI {

struct DecodeOptions {
  /// Accept a message that lacks required fields.
  bool partial = false;
  /// How many levels may lie below the root, up to `depth_ceiling`.
  int max_depth = default_max_depth;
  /// These are checked as fields are. They stay among the unknown fields: see `get_extension`.
  Extensions extensions{};
};

namespace detail {

/// The verdict on a message in one piece, where its check has failed or left a suspicion.
WIRESPAN_NOINLINE inline Error judge(DescriptorGetter type, Range input, const Checker& checker,
                                     const DecodeOptions& options) {
  if (checker.fault.code != ErrorCode::ok) {
    return locate_fault(type(), input, input.begin, checker.fault, options.extensions);
  }
  Walk walk({input.size(), options.partial, options.extensions, input.begin});
  const View whole = input ? View::of_wire(input, input.end) : View{};
  return walk.suspect(type(), whole, clamp_depth(options.max_depth)) ? Error() : walk.error();
}

/// Bytes past the size limit are refused unread: nothing is scanned, and the fault is set.
WIRESPAN_INLINE Range input_range(Bytes bytes, Checker& checker) {
  Range input = range_of(bytes);
  if (WIRESPAN_UNLIKELY(bytes.size() > max_message_size)) {
    input.end = input.begin;
    checker.fault.raise(ErrorCode::too_large, input.begin);
  }
  checker.limit = input.end;
  return input;
}

WIRESPAN_INLINE bool needs_verdict(const Checker& checker) {
  return checker.needs_walk || checker.fault.code != ErrorCode::ok;
}

/// Kept apart from `decode`, so that the path of success stays small.
template <class T>
WIRESPAN_NOINLINE void apply_verdict(Result<T>& result, DescriptorGetter type, Range input,
                                     const Checker& checker, const DecodeOptions& options) {
  const Error verdict = judge(type, input, checker, options);
  if (verdict.code() != ErrorCode::ok) result = verdict;
}

/// `validate` for a type that is known only at run time.
inline Result<void> validate_as(DescriptorGetter type, Bytes bytes, const DecodeOptions& options) {
  Checker checker{nullptr, options.extensions};
  const Range input = input_range(bytes, checker);
  type().layout.check(input.begin, input.end, checker, clamp_depth(options.max_depth));
  Result<void> result;
  if (needs_verdict(checker)) apply_verdict(result, type, input, checker, options);
  return result;
}

}

/// Checks the whole input and returns its top level, which borrows from it. After this no accessor
/// can fail. Takes linear time and allocates nothing.
template <Message M>
WIRESPAN_INLINE Result<M> decode(Bytes bytes, const DecodeOptions& options = {}) {
  detail::Checker checker{nullptr, options.extensions};
  const detail::Range input = detail::input_range(bytes, checker);
  const int depth = detail::clamp_depth(options.max_depth);
  Result<M> result(std::in_place, [&] {
    return Codec<M>::check_and_read(input.begin, input.end, checker, depth);
  });
  if (WIRESPAN_UNLIKELY(detail::needs_verdict(checker))) {
    detail::apply_verdict(result, &Codec<M>::descriptor, input, checker, options);
  }
  return result;
}

/// Gives the verdict of `decode` without the message, so it takes a temporary too.
template <Message M, class Input>
  requires std::convertible_to<const Input&, Bytes>
Result<void> validate(const Input& bytes, const DecodeOptions& options = {}) {
  return detail::validate_as(&Codec<M>::descriptor, bytes, options);
}

}
