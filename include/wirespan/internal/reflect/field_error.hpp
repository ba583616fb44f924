// The results of the utilities.
#pragma once

#include "../base/path_error.hpp"
#include "../base/result.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// A cause, and the path or name that it concerns, as the caller spelled it: `code()`, `path()` and
/// `message()`. It owns what it says, and its message has control characters escaped.
class FieldError : public detail::PathError {
 public:
  FieldError() = default;
  FieldError(ErrorCode code, std::string_view cause, std::string_view path = {})
      : PathError(code, placed(cause, path), path) {}
};

/// A `Result` whose value reads as a yes or a no. It is no condition, which could mean either.
template <class T>
class [[nodiscard]] Answer : public Result<T, FieldError> {
 public:
  using Result<T, FieldError>::Result;
  explicit operator bool() const = delete;  // Ask has_value() if it worked, and then its value.
};

}
