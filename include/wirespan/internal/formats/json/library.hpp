// simdjson, set up so that a lack of memory is an exception and not a crash.
#pragma once

#include <simdjson.h>

#include "../../base/out_of_memory.hpp"

// The layout of simdjson's types follows the processor that a file is compiled for, and whether it
// is optimised. What holds them has a namespace for each case, so that such files can be linked
// together.
#if SIMDJSON_DEVELOPMENT_CHECKS
#define WIRESPAN_JSON_PASTE(implementation) json_##implementation##_checked
#else
#define WIRESPAN_JSON_PASTE(implementation) json_##implementation
#endif
#define WIRESPAN_JSON_EXPAND(implementation) WIRESPAN_JSON_PASTE(implementation)
#define WIRESPAN_JSON_ABI WIRESPAN_JSON_EXPAND(SIMDJSON_BUILTIN_IMPLEMENTATION)

namespace wirespan::inline WIRESPAN_ABI::detail::inline WIRESPAN_JSON_ABI {

/// simdjson allocates when it is first used, in functions that may not throw. So that first use is
/// at the start of the program.
inline const bool simdjson_is_ready = !simdjson::get_active_implementation()->name().empty();

#if SIMDJSON_DEVELOPMENT_CHECKS
/// In an unoptimised build the parser has one more array, and does not test that it got it. The
/// member is private, which only an explicit instantiation may disregard.
inline bool has_all_arrays(const simdjson::ondemand::parser& parser);
template <auto Array>
struct ArrayTest {
  friend bool has_all_arrays(const simdjson::ondemand::parser& parser) {
    return parser.*Array != nullptr;
  }
};
template struct ArrayTest<&simdjson::ondemand::parser::start_positions>;
#else
inline bool has_all_arrays(const simdjson::ondemand::parser& /*parser*/) { return true; }
#endif

/// Reads the structure of a text of `size` bytes, after which simdjson's padding follows.
inline simdjson::error_code start_document(simdjson::ondemand::parser& parser, const char* text,
                                           std::size_t size, std::size_t max_depth,
                                           simdjson::ondemand::document& document) {
  simdjson::error_code code = parser.allocate(size, max_depth);
  if (code == simdjson::SUCCESS && !has_all_arrays(parser)) code = simdjson::MEMALLOC;
  if (code == simdjson::SUCCESS)
    code = parser.iterate(text, size, size + simdjson::SIMDJSON_PADDING).get(document);
  // It allocates anew if it lacks an array, and may then lack another.
  if (code == simdjson::MEMALLOC || (code == simdjson::SUCCESS && !has_all_arrays(parser)))
    out_of_memory();
  return code;
}

}
