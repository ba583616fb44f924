// The messages of tangle2.proto and tangle3.proto, with their extensions.
#pragma once

#include <tangle2.wirespan.hpp>

#include "extensions.hpp"

// Compiled once, in tangle_subjects.cpp.
extern template struct wirespan::Codec<tangle::wire::Knot>;
extern template struct wirespan::Codec<tangle::wire::Plain>;

namespace differential {

using tangle::wire::Bag;
using tangle::wire::Knot;
using tangle::wire::Need;
using tangle::wire::Plain;

template <>
inline constexpr auto extensions_of<Knot> =
    std::tuple{tangle::wire::extra, tangle::wire::extra_needs, tangle::wire::extra_shades,
               tangle::wire::extra_bytes};
template <>
inline constexpr wirespan::Extensions known_to<Knot> =
    wirespan::extensions<tangle::wire::extra, tangle::wire::extra_needs, tangle::wire::extra_shades,
                         tangle::wire::extra_bytes>;
template <>
inline constexpr wirespan::Extensions known_to<Knot::Loop> = known_to<Knot>;
template <>
inline constexpr wirespan::Extensions known_to<Knot::Turn> = known_to<Knot>;

template <>
inline constexpr auto extensions_of<Bag> =
    std::tuple{tangle::wire::bag_plain, tangle::wire::bag_need};
template <>
inline constexpr wirespan::Extensions known_to<Bag> =
    wirespan::extensions<tangle::wire::bag_plain, tangle::wire::bag_need>;

}  // namespace differential
