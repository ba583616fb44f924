// Random values, random encodings, and damage.
#pragma once

#include <vector>

#include "dice.hpp"
#include "oracle.hpp"

namespace differential {

/// A value that the field can hold, near the edges of its type more often than not.
Atom random_value(const Oracle& owner, std::uint32_t number, Dice& dice);

/// Well-formed bytes of about `records` records, spelled in any way that the format allows: in or
/// out of order, sub-messages in pieces at every level, packed and unpacked, with padded varints,
/// repeated keys, undeclared enum values, wrong wire types and unknown fields. Required fields may
/// be missing.
std::string random_wire(const Oracle& type, Dice& dice, std::size_t records = 40);

/// The sizes on both sides of each one at which the library changes its ways. Those below reach far
/// enough for the length of an enclosing message to cross it too.
const std::vector<std::size_t>& sizes_near_thresholds();
std::size_t size_near_a_threshold(Dice& dice);

/// Well-formed bytes that hold, at some depth, a string, a packed run or an unknown field of `size`
/// bytes, or that many elements.
std::string sized_wire(const Oracle& type, Dice& dice, std::size_t size);

/// The bytes with one to three of them changed, added, removed or repeated.
std::string damaged(std::string bytes, Dice& dice);

}  // namespace differential
