// How the first bytes of an input, and the name of an output, tell its compression.
#pragma once

#include "options.hpp"

namespace wirespan::cli {

/// Whether an input that begins with `head` is compressed, or nothing if only more bytes can tell.
/// It asks for more only while both remain possible, and never once the input has `ended`.
std::optional<bool> looks_compressed(std::string_view head, bool ended, const Options& options);

/// Whether `head` inflates as zlib data without a fault, as far as it goes.
bool inflates_as_zlib(std::string_view head);

/// That of `--to-compression`, or else the one that the output's name promises. Throws `Failure`
/// if the promise would be broken.
Packing packing_of_output(const Options& options);

}
