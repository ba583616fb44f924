// A schema's text and values as C++ source, in which they can only ever be text and values.
#pragma once

#include <absl/strings/string_view.h>

#include <string>

#include "model.hpp"

namespace wirespan::plugin {

std::string string_literal(absl::string_view bytes);

/// One comment line for each line of the text, each starting with `prefix`. Empty for no text.
std::string comment_lines(absl::string_view prefix, absl::string_view text);

/// The constant that an absent field reads as, or nothing if that is zero or empty. An enumerator
/// comes without its type.
std::string default_literal(const model::Field& field);

}  // namespace wirespan::plugin
