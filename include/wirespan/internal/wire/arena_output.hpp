// Output that stays in an arena.
#pragma once

#include <algorithm>

#include "../base/arena.hpp"
#include "output.hpp"
#include "view.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Runs `write(Output&)` once to measure and once into the arena. The view is null if that is no
/// bytes, and there is none if it is more than a message can hold.
template <std::invocable<Output&> Write>
WIRESPAN_NOINLINE Maybe<View> write_to_arena(Arena& arena, Write write) {
  Output measure;
  write(measure);
  if (measure.size() > max_message_size) return {};
  const auto size = static_cast<std::size_t>(measure.size());
  if (size == 0) return View{};
  Byte* const bytes = static_cast<Byte*>(arena.allocate(size));
  Output out({bytes, size});
  write(out);
  const Byte* const end = bytes + (std::min)(out.size(), measure.size());
  return View::of_wire({bytes, end}, end);
}

}
