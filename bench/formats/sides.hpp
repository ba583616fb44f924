#pragma once

#include "harness/suite.hpp"

namespace bench::formats {

// Printing starts from a decoded message, and parsing ends with a message in memory.
inline constexpr Row to_text_row{"to-text", same_text_message};
inline constexpr Row to_json_row{"to-json", same_json_message};
inline constexpr Row from_text_row{"from-text", same_message};
inline constexpr Row from_json_row{"from-json", same_message};

/// The same messages in each format; libprotobuf prints the text and the JSON.
struct Documents {
  const Input* binary;
  const Input* text;
  const Input* json;
};

Documents add_protobuf(Suite& suite, const Input& binary);
void add_wirespan(Suite& suite, const Documents& documents);

}
