// The verdict on a whole input: what `decode` and `validate` do around the quick scan.
#pragma once

#include "../../options.hpp"
#include "../members/form.hpp"
#include "locate.hpp"
#include "walk_extensions.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// The verdict on a message in one fragment, where its scan has stopped short or left a suspicion.
template <class = CompiledOnce>
WIRESPAN_NOINLINE Error verdict_on(const MessageDescriptor& type, Range input,
                                   Validation& validation, const DecodeOptions& options,
                                   Walk::ForExtensions for_extensions) {
  const int depth = clamp_depth(options.max_depth);
  if (validation.stopped_short && !validate_whole(type, input, validation, depth)) {
    return locate_fault(type, input, input.begin, validation.fault, options.extensions);
  }
  if (!validation.needs_walk) return {};
  Walk walk({input.size(), options.partial, options.extensions, input.begin}, for_extensions);
  const View whole = input ? View::of_wire(input, input.end) : View{};
  return walk.suspect(type, whole, depth) ? Error() : walk.error();
}

/// Bytes past the size limit are refused unread: nothing is scanned, and the fault is set.
WIRESPAN_INLINE Range input_range(Bytes bytes, Validation& validation) {
  Range input = range_of(bytes);
  if (WIRESPAN_UNLIKELY(bytes.size() > max_message_size)) {
    input.end = input.begin;
    validation.fault.raise(ErrorCode::too_large, input.begin);
    validation.stopped_short = true;
  }
  validation.limit = input.end;
  return input;
}

WIRESPAN_INLINE bool needs_verdict(const Validation& validation) {
  return validation.needs_walk || validation.stopped_short;
}

/// Kept apart from `decode`, so that the path of success stays small.
template <class T>
WIRESPAN_NOINLINE void apply_verdict(Result<T>& result, const MessageDescriptor& type, Range input,
                                     Validation& validation, const DecodeOptions& options,
                                     Walk::ForExtensions for_extensions) {
  const Error verdict = verdict_on(type, input, validation, options, for_extensions);
  if (verdict.code() != ErrorCode::ok) result = verdict;
}

/// Checks bytes by the tables alone.
inline Error validate_by_table(const MessageDescriptor& type, Bytes bytes,
                               const DecodeOptions& options, Walk::ForExtensions for_extensions) {
  Validation validation{nullptr, options.extensions};
  const Range input = input_range(bytes, validation);
  const int depth = clamp_depth(options.max_depth);
  validation.stopped_short |= scan_by_table(type, input, validation, depth) != input.end;
  return needs_verdict(validation) ? verdict_on(type, input, validation, options, for_extensions)
                                   : Error();
}

/// The same, and then reads good ones into a default instance.
WIRESPAN_NOINLINE inline Error decode_by_table(MutableInstance out, Bytes bytes,
                                               const DecodeOptions& options,
                                               Walk::ForExtensions for_extensions) {
  const Error verdict = validate_by_table(*out.type, bytes, options, for_extensions);
  const Range input = range_of(bytes);
  if (verdict.code() == ErrorCode::ok) fill(out, View::of_wire(input, input.end));
  return verdict;
}

/// `decode` of a lazy struct.
template <Message M>
WIRESPAN_INLINE Result<M> decode_lazily(Bytes bytes, const DecodeOptions& options,
                                        Walk::ForExtensions for_extensions) {
  if constexpr (for_size) {
    M message = default_instance<M>;
    const Error verdict =
        decode_by_table(mutable_instance_of(message), bytes, options, for_extensions);
    if (verdict.code() != ErrorCode::ok) return verdict;
    return message;
  } else {
    Validation validation{nullptr, options.extensions};
    const Range input = input_range(bytes, validation);
    const int depth = clamp_depth(options.max_depth);
    Result<M> result(std::in_place, [&] {
      return Codec<M>::validate_and_fill(input.begin, input.end, validation, depth);
    });
    if (WIRESPAN_UNLIKELY(needs_verdict(validation)))
      apply_verdict(result, descriptor_of<M>, input, validation, options, for_extensions);
    return result;
  }
}

/// `validate` for a type that is known only at run time.
template <class = CompiledOnce>
WIRESPAN_NOINLINE Result<void> validate_as(const MessageDescriptor& type, Bytes bytes,
                                           const DecodeOptions& options) {
  const Error verdict = validate_by_table(type, bytes, options, &walk_extensions<>);
  if (verdict.code() != ErrorCode::ok) return verdict;
  return {};
}

}
