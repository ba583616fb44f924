// The options of every encoder.
#pragma once

#include "../schema/descriptor.hpp"

namespace wirespan::inline WIRESPAN_ABI {

struct EncodeOptions {
  /// Re-encode every part, with maps in key order: libprotobuf's deterministic bytes. Uses the
  /// heap for scratch.
  bool canonical = false;
  /// Accept a message that lacks required fields.
  bool partial = false;
  /// How many levels of structs may lie below the root, up to `depth_ceiling`.
  int max_depth = default_max_depth;
  /// These are checked for required fields, and in canonical output re-encoded as fields are.
  Extensions extensions{};
};

}
