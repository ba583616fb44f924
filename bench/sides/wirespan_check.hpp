#pragma once

#include "harness/suite.hpp"

namespace bench::wirespan_side {

/// Stops the run with the error of a `wirespan::Result` that has one.
template <class Result>
[[gnu::always_inline]] inline void check(const Result& result) {
  if (!result.has_value()) [[unlikely]] {
    fail(result.error().message());
  }
}

}
