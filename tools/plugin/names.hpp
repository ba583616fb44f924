// The C++ name of everything in a schema. docs/generator.md states the rules for users.
#pragma once

#include <absl/strings/string_view.h>

#include <cstdint>
#include <string>

#include "model.hpp"
#include "options.hpp"

namespace wirespan::plugin {

/// The namespace, beside a file's types, in which its nested types are defined.
inline constexpr const char* nested_namespace = "nested";

/// What a name is given to. Each role rules out a few more names than keywords and macros.
enum class Role : std::uint8_t { member, type, inner_namespace, outermost_namespace };

bool is_identifier(absl::string_view name);
bool is_reserved(absl::string_view name, Role role);

/// Drops each underscore and capitalises what follows it, as protoc does for JSON names.
std::string camel_case(absl::string_view name);

/// Whether wirespan ships this file's header as that of a well-known type.
bool is_well_known(const model::File& file);

/// Fills in the file's namespace and every C++ name. They depend on no other file.
void choose_names(model::File& file, const Options& options);

}  // namespace wirespan::plugin
