// The one way in which the generator fails.
#pragma once

#include <absl/strings/str_cat.h>

#include <stdexcept>

namespace wirespan::plugin {

/// A request that cannot be served. protoc prints the text and writes no file.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Pieces>
[[noreturn]] void refuse(const Pieces&... pieces) {
  throw Refusal(absl::StrCat(pieces...));
}

}  // namespace wirespan::plugin
