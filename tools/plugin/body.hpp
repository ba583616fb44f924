// The two halves of a header: the types, and the tables that describe them.
//
// Without comments and hints, their text is what a schema's hash covers.
#pragma once

#include <cstdint>
#include <string>

#include "model.hpp"
#include "type_graph.hpp"

namespace wirespan::plugin {

enum class Comments : std::uint8_t { drop, keep };

/// The enums, structs and extensions, to stand in the file's namespace. Empty if there are none.
std::string write_types(const model::File& file, Comments comments);

/// What helps a compiler through a large schema, and changes no meaning.
struct Hints {
  const TypeGraph& graph;
  std::string inline_namespace;  ///< The file's, fully qualified.
};

/// The list of deep messages that the hints name, to follow the types. Empty if there are none.
std::string write_deep_types(const model::File& file, const TypeGraph& graph);

/// The specialisations of `Schema`, to stand in the global namespace. `hints` may be null.
std::string write_tables(const model::File& file, const Hints* hints);

/// The specialisations of `Mutable` with their tables, to stand in the global namespace. They have
/// a header of their own, and no hash covers them.
std::string write_mutable_types(const model::File& file, const TypeGraph& graph);

/// A namespace of constants for each service, to stand in the file's namespace.
std::string write_services(const model::File& file, Comments comments);

}  // namespace wirespan::plugin
