// The parts of a header: the types, their tables, and the descriptors that follow from those.
//
// Without comments, the text of the types and the tables is what a schema's hash covers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model.hpp"
#include "type_graph.hpp"

namespace wirespan::plugin {

enum class Comments : std::uint8_t { drop, keep };

/// The enums, structs and extensions, to stand in the file's namespace. Empty if there are none.
std::string write_types(const model::File& file, Comments comments);

/// The specialisations of `Schema`, to stand in the global namespace. With a graph they also state
/// what follows from the tables, and the descriptors come after them.
std::string write_tables(const model::File& file, const TypeGraph* graph);

/// The definitions of the messages' descriptors.
std::string write_descriptors(const model::File& file);

/// A member of a class that holds the table of an index, or nothing for a list too short to need
/// one. `hashes` has those of the keys of each item.
std::string write_index(const char* name, const std::vector<std::vector<std::uint32_t>>& hashes);

/// The specialisations of `Mutable` with their tables, to stand in the global namespace. They have
/// a header of their own, and no hash covers them.
std::string write_mutable_types(const model::File& file, const TypeGraph& graph);

/// A namespace of constants for each service, to stand in the file's namespace.
std::string write_services(const model::File& file, Comments comments);

}  // namespace wirespan::plugin
