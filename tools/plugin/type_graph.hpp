// Which messages hold which: what a schema's tables state, so that no compiler has to find it.
#pragma once

#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <vector>
#include <wirespan/internal/schema/reach.hpp>

#include "model.hpp"

namespace wirespan::plugin {

/// The messages of one request, map entries among them, joined by their fields but not by their
/// extensions. Building it takes linear time and a constant amount of stack.
class TypeGraph {
 public:
  /// Adds a file whose imports were added before it.
  void add(const model::File& file);

  /// Takes bounded time, as it stops counting at `Reach::many`.
  [[nodiscard]] detail::Reach reach(const model::Type& message) const;

  /// Whether the message can hold another of its type, at any depth.
  [[nodiscard]] bool is_recursive(const model::Type& message) const {
    return nodes_.at(&message).is_recursive;
  }

 private:
  struct Node {
    const model::Type* type = nullptr;
    std::vector<Node*> children;  // each once
    bool may_lack_required = false;
    bool is_recursive = false;
    std::size_t longest_path = 0;  // a bound from above; 0 until its component is closed
    std::size_t visit = 0;         // its turn in the search, from 1
    std::size_t earliest = 0;      // the first open visit that it leads back to
  };

  void add_nodes(const model::Scope& scope, std::vector<Node*>& added);
  void search_from(Node& root);
  static void close_component(const Node& first, std::vector<Node*>& open);

  absl::node_hash_map<const model::Type*, Node> nodes_;
  std::size_t visits_ = 0;
};

}  // namespace wirespan::plugin
