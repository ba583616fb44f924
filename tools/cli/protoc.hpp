// Running protoc.
#pragma once

#include <span>

#include "options.hpp"

namespace wirespan::cli {

/// The descriptor set of these .proto files and their imports, which may be in the set `shipped`.
/// Names mean what they do to protoc. Where that fails, a file's own folder is searched too.
/// protoc's own complaints go to standard error. Throws `Failure`.
std::string compile_protos(std::span<const std::string> protos, std::string_view shipped,
                           const Options& options);

}
