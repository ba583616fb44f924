// How a run goes wrong, and how it says so.
#pragma once

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>
#include <wirespan/internal/base/printable.hpp>

namespace wirespan::cli {

/// The arguments, the schema or the system stand in the way.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
  static constexpr int status = 2;
};

/// The data is at fault.
struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
  static constexpr int status = 1;
};

[[noreturn]] inline void fail_with_errno(const char* action, const std::string& name) {
  const char* const reason = std::strerror(errno);
  throw Failure(std::string("cannot ") + action + " " + name + ": " + reason);
}

/// Writes one line to standard error. Control characters are escaped, as it quotes data and names.
inline void say(std::string_view text) {
  std::fprintf(stderr, "wirespan: %s\n", detail::printable(text).c_str());
}

}
