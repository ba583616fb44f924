// The version, and the compiler extensions that wirespan uses, each behind a guard.
#pragma once

#if __cplusplus < 202002L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 202002L)
#error "wirespan needs C++20: set -std=c++20, or cpp_std=c++20 in Meson, or /std:c++20 with MSVC."
// A missing header ends the compilation here, before hundreds of errors bury the one above.
#include <wirespan needs C++20>
#endif

// The one statement of the release: the build files read it from here.
#define WIRESPAN_VERSION_MAJOR 2
#define WIRESPAN_VERSION_MINOR 0
#define WIRESPAN_VERSION_PATCH 0
#define WIRESPAN_RELEASE \
  (WIRESPAN_VERSION_MAJOR * 10000 + WIRESPAN_VERSION_MINOR * 100 + WIRESPAN_VERSION_PATCH)

// The inline namespace of everything, so that two releases can live in one program. Its name is
// part of every schema's hash, so the two share no generated type either.
#define WIRESPAN_ABI_PASTE(x, y, z) v##x##_##y##_##z
#define WIRESPAN_ABI_EXPAND(x, y, z) WIRESPAN_ABI_PASTE(x, y, z)
#define WIRESPAN_ABI \
  WIRESPAN_ABI_EXPAND(WIRESPAN_VERSION_MAJOR, WIRESPAN_VERSION_MINOR, WIRESPAN_VERSION_PATCH)

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WIRESPAN_ASAN 1
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) && !defined(WIRESPAN_ASAN)
#define WIRESPAN_ASAN 1
#endif

// Whether this file is optimised for speed. Only a GNU-like compiler says so.
#if (defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)) || \
    (!defined(__GNUC__) && defined(NDEBUG))
#define WIRESPAN_FOR_SPEED 1
#endif

// Inlining is forced only where speed is the aim: elsewhere it costs compile time, flash and stack.
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && \
    !defined(WIRESPAN_ASAN)
#define WIRESPAN_INLINE [[gnu::always_inline]] inline
#define WIRESPAN_INLINE_LAMBDA __attribute__((always_inline))
#else
#define WIRESPAN_INLINE inline
#define WIRESPAN_INLINE_LAMBDA
#endif

// These keep a function's frame out of its callers', which the bounds on the stack rely on.
#if defined(__GNUC__) || defined(__clang__)
#define WIRESPAN_NOINLINE [[gnu::noinline]]
#define WIRESPAN_COLD [[gnu::noinline, gnu::cold]]
#elif defined(_MSC_VER)
#define WIRESPAN_NOINLINE __declspec(noinline)
#define WIRESPAN_COLD __declspec(noinline)
#else
#define WIRESPAN_NOINLINE
#define WIRESPAN_COLD
#endif

#if defined(__GNUC__) || defined(__clang__)
#define WIRESPAN_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define WIRESPAN_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#else
#define WIRESPAN_LIKELY(condition) (condition)
#define WIRESPAN_UNLIKELY(condition) (condition)
#endif

// MSVC ignores the standard spelling, and clang-cl warns of it. Before clang-cl 18 neither spelling
// is known, so no code may rely on such a member taking no room.
#if !defined(_MSC_VER)
#define WIRESPAN_NO_UNIQUE_ADDRESS [[no_unique_address]]
#elif __has_cpp_attribute(msvc::no_unique_address)
#define WIRESPAN_NO_UNIQUE_ADDRESS [[msvc::no_unique_address]]
#else
#define WIRESPAN_NO_UNIQUE_ADDRESS
#endif

// Around offsets into a struct of standard containers, whose layout need not be standard.
#if defined(__GNUC__) || defined(__clang__)
#define WIRESPAN_OFFSETS_BEGIN \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")
#define WIRESPAN_OFFSETS_END _Pragma("GCC diagnostic pop")
#else
#define WIRESPAN_OFFSETS_BEGIN
#define WIRESPAN_OFFSETS_END
#endif

// Memory in the caller's frame, aligned for any type.
#if defined(__GNUC__) || defined(__clang__)
#define WIRESPAN_STACK_MEMORY(size) __builtin_alloca(size)
#else
#include <malloc.h>
#define WIRESPAN_STACK_MEMORY(size) _alloca(size)
#endif

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Whether this file is optimised for size. Then short cuts that only save time are left out. The
/// tests define `WIRESPAN_FOR_SIZE` to try that in any build.
#if defined(WIRESPAN_FOR_SIZE) || (defined(__OPTIMIZE_SIZE__) && !defined(WIRESPAN_TYPED_CODE))
inline constexpr bool for_size = true;
#else
inline constexpr bool for_size = false;
#endif

}
