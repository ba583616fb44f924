// Counts work without a clock, for tests of how a cost grows. A step is a basic block of a test
// program that was added with COUNT_STEPS; the C library's own loops, such as memmove's, are not
// counted.
//
//   CHECK(support::growth(1000, [](std::size_t n) {
//           const std::string bytes = input_of(n);
//           return support::steps_of([&] { use(bytes); });
//         }) < support::linear);
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace support {

/// The steps that `job` takes on this thread. Throws if the program counts none.
std::uint64_t steps_of(const std::function<void()>& job);

/// `steps(4 * size) / steps(size)`: 1 for constant work, 4 for linear and 16 for quadratic.
double growth(std::size_t size, const std::function<std::uint64_t(std::size_t)>& steps);

/// Bounds on `growth`, from a size of a few hundred.
inline constexpr double constant = 1.1, logarithmic = 1.5, linear = 4.2, n_log_n = 5.5;

}  // namespace support
