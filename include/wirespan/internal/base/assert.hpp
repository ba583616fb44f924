// Ending the program, for mistakes that no result can report.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "config.hpp"

// A precondition that only the caller's code can break, never its input.
#if defined(NDEBUG)
#define WIRESPAN_ASSERT(condition, reason) static_cast<void>(0)
#else
#define WIRESPAN_ASSERT(condition, reason) \
  ((condition) ? static_cast<void>(0) : ::wirespan::detail::abort_because("wirespan: " reason "\n"))
#endif

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Ends the program. Firmware gets no words, as its `fputs` would link an allocator.
[[noreturn]] WIRESPAN_COLD inline void abort_because([[maybe_unused]] const char* reason) {
#if defined(__unix__) || defined(__APPLE__) || defined(_WIN32)
  static_cast<void>(std::fputs(reason, stderr));
#endif
  std::abort();
}

}
