#pragma once

#include "harness/suite.hpp"

namespace bench::packed {

/// Decodes, and ends with the numbers in an array: for a peer, the one in its message.
inline constexpr Row array_row{"array"};

/// Each adds its library's rows for an input of any type in packed.proto.
void add_wirespan(Suite& suite, const Input& input);
void add_protobuf(Suite& suite, const Input& input);
void add_upb(Suite& suite, const Input& input);

}
