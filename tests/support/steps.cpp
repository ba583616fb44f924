// This file must not be instrumented itself.
#include "steps.hpp"

#include <stdexcept>

namespace {

thread_local std::uint64_t steps_taken = 0;

}

// -fsanitize-coverage=trace-pc calls this in every basic block.
extern "C" void __sanitizer_cov_trace_pc() {  // NOLINT(readability-identifier-naming)
  ++steps_taken;
}

namespace support {

std::uint64_t steps_of(const std::function<void()>& job) {
  const std::uint64_t before = steps_taken;
  job();
  if (steps_taken == before) throw std::logic_error("no step was counted: add COUNT_STEPS");
  return steps_taken - before;
}

double growth(std::size_t size, const std::function<std::uint64_t(std::size_t)>& steps) {
  const auto few = static_cast<double>(steps(size));
  return static_cast<double>(steps(4 * size)) / few;
}

}  // namespace support
