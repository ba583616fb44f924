// A whole header: its guard, its includes and the checks that they match, around its body.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <string>
#include <utility>

#include "body.hpp"
#include "model.hpp"
#include "options.hpp"
#include "type_graph.hpp"

namespace wirespan::plugin {

/// `a/b.wirespan.hpp` for `a/b.proto`.
std::string header_path(const model::File& file);

/// Writes the headers of one request.
class HeaderWriter {
 public:
  HeaderWriter(Options options, const TypeGraph& graph)
      : options_(std::move(options)), graph_(graph) {}

  std::string write(const model::File& file) { return write(file, file); }

 private:
  struct Owner {
    std::string description;
    bool is_namespace;
  };

  // `host` is the file whose header is being written, and `file` that one or one that it embeds.
  std::string write(const model::File& file, const model::File& host);
  std::string body(const model::File& file, Comments comments);
  const std::string& hash_of(const model::File& file);
  void check_names(const model::File& file);
  std::string includes(const model::File& file, const model::File& host);
  [[nodiscard]] std::string include(const model::File& from, const std::string& path,
                                    bool in_runtime) const;

  Options options_;
  const TypeGraph& graph_;
  absl::node_hash_map<const model::File*, std::string> hashes_;
  absl::flat_hash_map<std::string, Owner> owners_;  // by qualified C++ name
};

}  // namespace wirespan::plugin
