// From bytes to a message: `decode` and `validate`.
#pragma once

#include "internal/read/verdict.hpp"
#include "options.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// Checks the whole input and returns its top level, which borrows from it. After this no accessor
/// can fail. Takes linear time and allocates nothing.
template <Message M>
WIRESPAN_INLINE Result<M> decode(Bytes bytes) {
  return detail::decode_lazily<M>(bytes, {}, nullptr);
}

/// The same with options. It stands apart, as `.extensions` is much code to compile and to link.
template <Message M>
WIRESPAN_INLINE Result<M> decode(Bytes bytes, const DecodeOptions& options) {
  return detail::decode_lazily<M>(bytes, options, &detail::walk_extensions<>);
}

/// The same for a struct that owns its contents: see mutable.hpp. It copies what it keeps, so it
/// takes a temporary too.
template <OwningMessage T>
Result<T> decode(detail::BytesArgument bytes, const DecodeOptions& options = {}) {
  return detail::Form<T>::decode(bytes, options);
}

/// Gives the verdict of `decode` without the message, so it takes a temporary too.
template <detail::Decodable M>
Result<void> validate(detail::BytesArgument bytes, const DecodeOptions& options = {}) {
  return detail::validate_as(detail::descriptor_of<M>, bytes, options);
}

}
