// The options of decoding, peeking, reading, encoding and merging.
#pragma once

#include "internal/schema/descriptor.hpp"

namespace wirespan::inline WIRESPAN_ABI {

struct DecodeOptions {
  /// Accept a message that lacks required fields.
  bool partial = false;
  /// How many levels may lie below the root, up to `depth_ceiling`.
  int max_depth = default_max_depth;
  /// These are checked as fields are. They stay among the unknown fields: see `get_extension`.
  Extensions extensions{};
};

/// For `Peek::decode`.
struct PeekOptions {
  /// Accept a message that lacks required fields.
  bool partial = false;
  /// How many levels may lie below the message. It can only lower the depth that `peek` was given.
  int max_depth = depth_ceiling;
  /// As in `DecodeOptions`.
  Extensions extensions{};
};

struct ReadOptions {
  /// Accept a message that lacks required fields.
  bool partial = false;
  /// How many levels may lie below the root, up to `depth_ceiling`.
  int max_depth = default_max_depth;
  /// These are checked as fields are, required fields too.
  Extensions extensions{};
  /// Pass over what no handler takes, as `peek` does: only its bounds are checked, and no required
  /// field is.
  bool skip_unread = false;
};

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

struct MergeOptions {
  /// Refer to the source instead of copying it into the arena. It must then outlive the result.
  bool borrow = false;
  /// For bytes: accept a result that lacks required fields.
  bool partial = false;
  /// For bytes: as in `DecodeOptions`.
  int max_depth = default_max_depth;
  Extensions extensions{};
};

}
