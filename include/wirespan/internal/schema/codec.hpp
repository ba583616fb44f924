// The one place where lower layers name code of higher ones: a member reads its sub-message through
// `Codec`.
#pragma once

#include "../wire/encode_state.hpp"
#include "descriptor.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// Marks a way into the code that serves all messages. It is a template only so that a file which
/// includes compiled.hpp can leave it out.
struct CompiledOnce;

/// `T`, but not before the template that has the parameter `Once` is used.
template <class Once, class T>
using Deferring = std::conditional_t<std::is_void_v<Once>, void, T>;

}

/// The typed code of a message. To compile it once in a program of many files, put
/// `extern template struct wirespan::Codec<M>;` in a header and
/// `template struct wirespan::Codec<M>;` in one source file. Its members are not for callers.
template <class M, bool Owning = OwningMessage<M>>
struct Codec;

template <class M>
struct Codec<M, false> {
  // Defined in read/validator.hpp.
  static const detail::Byte* validate(const detail::Byte* p, const detail::Byte* end,
                                      detail::Validation& validation, int depth);

  // Defined in read/filler.hpp.
  static M fill(const detail::Byte* p, const detail::Byte* end, const detail::Byte* limit);
  static M fill_any(detail::View view);
  static M validate_and_fill(const detail::Byte* p, const detail::Byte* end,
                             detail::Validation& validation, int depth);

  // Defined in write/quick.hpp.
  static detail::Byte* write(const M& message, detail::Byte* p, detail::EncodeState& state,
                             int depth);
  static std::uint64_t measure(const M& message, std::uint64_t size, detail::EncodeState& state,
                               int depth);

  // Defined in write/root.hpp.
  static detail::Byte* write_root(const M& message, detail::EncodeState& state, int depth);

  WIRESPAN_INLINE static M fill(detail::View view) {
    if (WIRESPAN_LIKELY(view.is(detail::View::adjacent)))
      return fill(view.begin(), view.end(), view.limit());
    return fill_any(view);
  }
};

}
