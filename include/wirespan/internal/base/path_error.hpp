// What all errors but `Error` are made of.
#pragma once

#include <iosfwd>

#include "printable.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

template <class... Parts>
std::string joined(const Parts&... parts) {
  std::string text;
  (text.append(parts), ...);
  return text;
}

/// An error that may quote its input, and so owns its words on the heap. Its message is safe to
/// show, whatever it quotes: control characters are escaped.
class PathError {
 public:
  PathError() = default;

  [[nodiscard]] ErrorCode code() const { return code_; }
  /// Such as "events[2].time"; empty if the cause concerns the whole message.
  [[nodiscard]] std::string path() const { return path_; }
  /// Such as "a Timestamp out of range, in events[2].time".
  [[nodiscard]] std::string message() const { return message_; }

  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                                      const PathError& error) {
    return stream << error.message_;
  }

  /// For `absl::StrCat`, `%v` and logging.
  template <class Sink>
  friend void AbslStringify(Sink& sink, const PathError& error) {
    sink.Append(error.message_);
  }

 protected:
  PathError(ErrorCode code, std::string_view message, std::string_view path)
      : message_(printable(message)), path_(path), code_(code) {}

  /// The usual form of a message.
  static std::string placed(std::string_view cause, std::string_view path) {
    return joined(cause, path.empty() ? "" : ", in ", path);
  }

 private:
  std::string message_;
  std::string path_;
  ErrorCode code_ = ErrorCode::ok;
};

}
