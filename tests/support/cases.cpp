#include "cases.hpp"

#include <wirespan/wirespan.hpp>

template struct wirespan::Codec<wirecases::p2::wire::All>;
template struct wirespan::Codec<wirecases::p3::wire::All>;
