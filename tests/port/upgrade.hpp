// One program, written twice. It upgrades an encoded `proxy.Config` from version 1 to version 2,
// and gives the deterministic encoding, or nothing if the input does not parse.
#pragma once

#include <optional>
#include <string>

namespace original {
std::optional<std::string> upgrade(const std::string& bytes);
}

namespace ported {
std::optional<std::string> upgrade(const std::string& bytes);
}
