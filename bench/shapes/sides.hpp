#pragma once

#include "harness/suite.hpp"

namespace bench::shapes {

inline constexpr std::string_view proto2_all = "wirecases.p2.All";
inline constexpr std::string_view proto3_all = "wirecases.p3.All";
inline constexpr std::string_view need_box = "wirecases.p2.NeedBox";

/// Adds every operation on an input of one of those types.
void add_operations(Suite& suite, const Input& input);
/// Adds the decoding of a `proto3_all` that is past a limit.
void add_refusal(Suite& suite, const Input& input);

}
