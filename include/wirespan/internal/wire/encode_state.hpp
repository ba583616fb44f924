// What all levels of one quick encoding share.
#pragma once

#include <span>

#include "shared_sizes.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

struct EncodeState {
  std::span<Byte> buffer{};
  Byte* floor = buffer.data();  ///< Where the room starts: what lies before it is finished output.
  bool failed = false;
  bool lacks_required = false;
  bool passed_through = false;  ///< Bytes were copied unread, so they may lack required fields.
  SharedSizes* shared_sizes = nullptr;  ///< Only for measuring.
  Byte* first_gap = nullptr;            ///< See `Gap`.

  /// Returns the position at which every later write fails too.
  Byte* fail() {
    failed = true;
    return floor;
  }
};

}
