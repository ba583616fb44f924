// The code that is made for each owning struct.
#pragma once

#include "../read/handlers/handing.hpp"
#include "table.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// The typed code of an owning struct. It can be compiled once for a program, as that of a lazy
/// struct can.
template <class T>
struct Codec<T, true> {
  // Defined in owning/assigners.hpp.
  static bool assign(T& message, detail::Occurrence& bytes, std::uint32_t* stale);
  static bool overwrite(T& message, detail::Occurrence& bytes);

  // Defined in owning/write.hpp.
  static detail::Byte* write(const T& message, detail::Byte* p, detail::EncodeState& state,
                             int depth);
  static std::uint64_t measure(const T& message, std::uint64_t size, detail::EncodeState& state,
                               int depth);
  static detail::Byte* write_root(const T& message, detail::EncodeState& state, int depth);
};

}
