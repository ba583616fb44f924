// clang-tidy reads every instance of a template, and learns nothing from the hundredth.
#pragma once

namespace support {

/// True in clang-tidy, where a check that is written for any message is made for only a few.
#if defined(__clang_analyzer__)
inline constexpr bool linting = true;
#else
inline constexpr bool linting = false;
#endif

}  // namespace support
