// Output that stays in an arena.
#pragma once

#include <algorithm>

#include "../base/arena.hpp"
#include "output.hpp"
#include "view.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Runs `write(Output&)` once to measure and once into the arena. Null if that is nothing.
/// More than a message can hold exhausts the arena.
template <std::invocable<Output&> Write>
View write_to_arena(Arena& arena, Write write) {
  Output measure;
  write(measure);
  if (measure.size() == 0) return {};
  const std::size_t size = measure.size() <= max_message_size
                               ? static_cast<std::size_t>(measure.size())
                               : ~std::size_t{0};
  Byte* const bytes = static_cast<Byte*>(arena.allocate(size));
  Output out({bytes, size});
  write(out);
  const Byte* const end = bytes + (std::min)(out.size(), measure.size());
  return View::of_wire({bytes, end}, end);
}

}
