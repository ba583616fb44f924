// The tables of the vector UTF-8 check (the method is Keiser and Lemire's).
//
// Every fault but a wrong count of continuation bytes shows in three nibbles: both of one byte, and
// the high one of the next. Each fault gets a bit, and each nibble a table of the faults that it
// allows, so three byte shuffles ANDed together leave the faults that are present.
#pragma once

#include <cstdint>

#include "../../base/config.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail::windows {

struct Utf8Pairs {
  std::uint8_t first_high[16];
  std::uint8_t first_low[16];
  std::uint8_t second_high[16];
};

inline constexpr Utf8Pairs utf8_pairs = [] {
  const auto from = [](unsigned first, unsigned last) { return (2U << last) - (1U << first); };
  const auto only = [](unsigned nibble) { return 1U << nibble; };
  const unsigned any = from(0x0, 0xF);
  const unsigned continuation = from(0x8, 0xB);
  const unsigned faults[8][3] = {
      {from(0xC, 0xF), any, any & ~continuation},          // a lead byte with nothing after it
      {from(0x0, 0x7), any, continuation},                 // a continuation after ASCII
      {only(0xC), from(0x0, 0x1), any},                    // overlong in two bytes
      {only(0xE), only(0x0), from(0x8, 0x9)},              // overlong in three
      {only(0xE), only(0xD), from(0xA, 0xB)},              // a surrogate
      {only(0xF), only(0x0) | from(0x5, 0xF), only(0x8)},  // overlong in four, or too large
      {only(0xF), from(0x4, 0xF), from(0x9, 0xB)},         // too large
      {continuation, any, continuation},  // right as a third or fourth byte, and only then
  };
  Utf8Pairs pairs{};
  for (unsigned nibble = 0; nibble < 16; ++nibble) {
    const auto allowed = [&](unsigned column) {
      unsigned bits = 0;
      for (unsigned bit = 0; bit < 8; ++bit) bits |= (faults[bit][column] >> nibble & 1) << bit;
      return static_cast<std::uint8_t>(bits);
    };
    pairs.first_high[nibble] = allowed(0);
    pairs.first_low[nibble] = allowed(1);
    pairs.second_high[nibble] = allowed(2);
  }
  return pairs;
}();

}  // namespace wirespan::inline WIRESPAN_ABI::detail::windows
