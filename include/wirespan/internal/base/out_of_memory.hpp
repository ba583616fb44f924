// For the libraries that report a lack of memory by a code.
#pragma once

#include <new>

#include "assert.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Does what `new` would, since the input is not at fault.
[[noreturn]] WIRESPAN_COLD inline void out_of_memory() {
#if defined(__cpp_exceptions)
  throw std::bad_alloc();
#else
  abort_because("wirespan: out of memory\n");
#endif
}

}
