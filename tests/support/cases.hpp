// The two wire-case schemas, whose large codecs are compiled once for all tests.
#pragma once

#include <cases2.wirespan.hpp>
#include <cases3.wirespan.hpp>

extern template struct wirespan::Codec<wirecases::p2::wire::All>;
extern template struct wirespan::Codec<wirecases::p3::wire::All>;
