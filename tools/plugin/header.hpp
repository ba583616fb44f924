// A whole header: its guard, its includes and the checks that they match, around its body.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <string>
#include <utility>
#include <vector>

#include "model.hpp"
#include "options.hpp"

namespace wirespan::plugin {

/// `a/b.wirespan.hpp` for `a/b.proto`.
std::string header_path(const model::File& file);

/// The files whose headers this one's includes, by path: its public imports, and those whose types
/// it uses. An import that serves only options is not among them.
std::vector<const model::File*> needed_files(const model::File& file);

/// Writes the headers of one request.
class HeaderWriter {
 public:
  explicit HeaderWriter(Options options) : options_(std::move(options)) {}

  std::string write(const model::File& file);

 private:
  struct Owner {
    std::string description;
    bool is_namespace;
  };

  const std::string& hash_of(const model::File& file);
  void check_names(const model::File& file);
  std::string includes(const model::File& file);
  [[nodiscard]] std::string include(const model::File& from, const std::string& path,
                                    bool in_runtime) const;

  Options options_;
  absl::node_hash_map<const model::File*, std::string> hashes_;
  absl::flat_hash_map<std::string, Owner> owners_;  // by qualified C++ name
};

}  // namespace wirespan::plugin
