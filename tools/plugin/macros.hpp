// Shields generated code from the macros of platforms and frameworks.
#pragma once

#include <string>

namespace wirespan::plugin {

/// `code` between pragmas that suspend each known macro whose name it spells.
std::string with_macros_suspended(const std::string& code);

}  // namespace wirespan::plugin
