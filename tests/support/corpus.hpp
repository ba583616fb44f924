// The corpus of real files, which not everyone has:
//
//   TEST_CASE("...", "[corpus]") {
//     if (support::skipped_without_corpus()) return;
//     const std::string bytes = support::read_corpus("tensorflow/device_attributes.pb");
//
// The tag gives such tests an entry of their own in ctest, which can then show them as skipped.
#pragma once

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

#include "catch.hpp"
#include "files.hpp"

namespace support {

/// True, with a line in the test's output, if there is no corpus.
inline bool skipped_without_corpus() {
  if (std::getenv("WIRESPAN_UNTAGGED") != nullptr) FAIL("this test needs the tag [corpus]");
  if (corpus_path("")) return false;
  WARN("skipped: WIRESPAN_CORPUS is not set");
  return true;
}

/// False for what `tools/dev bench fetch` gets, which lacks the files that are not public.
inline bool corpus_is_whole() { return std::getenv("WIRESPAN_PUBLIC_FILES_ONLY") == nullptr; }

/// The whole file. Throws if it cannot be read.
inline std::string read_corpus(std::string_view relative) {
  const auto path = corpus_path(relative);
  if (!path) throw std::runtime_error("WIRESPAN_CORPUS is not set");
  return read_file(*path);
}

}  // namespace support
