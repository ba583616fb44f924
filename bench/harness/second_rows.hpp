// Rows for wirespan's second way of doing a job that the peers do in one way. The peers are timed
// once, in the job's first row, and both rows must agree with their checksum.
#pragma once

#include "harness/suite.hpp"

namespace bench::rows {

inline constexpr Row accessors{"accessors"};
inline constexpr Row ops{"ops"};
inline constexpr Row skip{"skip"};

/// The row that holds the peers of `row`. driver/targets.py has the same pairs.
constexpr std::string_view peers_of(const Row& row) {
  if (row.name == accessors.name) return read.name;
  if (row.name == skip.name) return ops.name;
  return row.name;
}

}
