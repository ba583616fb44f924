// How `peek` and `Writer` name a field.
#pragma once

#include <utility>

namespace differential {

/// The member pointer of the field `F`, or its case if it is in a oneof.
template <class F>
constexpr auto selector() {
  if constexpr (F::oneof == nullptr) {
    return F::pointer;
  } else {
    using Case = decltype((std::declval<typename F::Owner>().*F::pointer).which());
    return static_cast<Case>(F::number);
  }
}

}  // namespace differential
