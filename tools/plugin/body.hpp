// The two halves of a header: the types, and the tables that describe them.
#pragma once

#include <cstdint>
#include <string>

#include "model.hpp"

namespace wirespan::plugin {

enum class Comments : std::uint8_t { drop, keep };

/// The enums, structs and extensions, to stand in the file's namespace. Empty if there are none.
std::string write_types(const model::File& file, Comments comments);

/// The specialisations of `Schema`, to stand in the global namespace.
std::string write_tables(const model::File& file);

}  // namespace wirespan::plugin
