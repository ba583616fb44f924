#include "type_graph.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <utility>

namespace wirespan::plugin {

void TypeGraph::add(const model::File& file) {
  std::vector<Node*> added;
  add_nodes(file, added);
  for (Node* const node : added) {
    absl::flat_hash_set<const model::Type*> held;
    for (const model::Field& field : node->type->fields) {
      node->may_lack_required |= field.required;
      if (is_message(field) && held.insert(field.type).second) {
        node->children.push_back(&nodes_.at(field.type));
      }
    }
  }
  for (Node* const node : added) {
    if (node->visit == 0) search_from(*node);
  }
}

void TypeGraph::add_nodes(const model::Scope& scope, std::vector<Node*>& added) {
  for (const model::Type& type : scope.types) {
    if (type.is_enum) continue;
    added.push_back(&nodes_[&type]);
    added.back()->type = &type;
    add_nodes(type, added);
  }
}

// Tarjan's search for strongly connected components, which closes each after all that it leads to.
void TypeGraph::search_from(Node& root) {
  std::vector<Node*> open;
  std::vector<std::pair<Node*, std::size_t>> path;  // each node with the index of its next child
  const auto enter = [&](Node& node) {
    node.visit = node.earliest = ++visits_;
    open.push_back(&node);
    path.emplace_back(&node, 0);
  };
  enter(root);
  while (!path.empty()) {
    auto& [node, next] = path.back();
    if (next == node->children.size()) {
      if (node->earliest == node->visit) close_component(*node, open);
      path.pop_back();
    } else if (Node& child = *node->children[next]; child.visit == 0) {
      enter(child);
    } else {
      if (child.longest_path == 0) node->earliest = std::min(node->earliest, child.earliest);
      ++next;
    }
  }
}

// A path may pass through all of a component before it leaves for another.
void TypeGraph::close_component(const Node& first, std::vector<Node*>& open) {
  std::vector<Node*> component;
  while (component.empty() || component.back() != &first) {
    component.push_back(open.back());
    open.pop_back();
  }
  bool may_lack_required = false;
  std::size_t longest_beyond = 0;
  for (const Node* const node : component) {
    may_lack_required |= node->may_lack_required;
    for (const Node* const child : node->children) {
      may_lack_required |= child->may_lack_required;
      longest_beyond = std::max(longest_beyond, child->longest_path);
    }
  }
  for (Node* const node : component) {
    node->may_lack_required = may_lack_required;
    node->is_recursive = component.size() > 1 || std::ranges::count(node->children, node) != 0;
    node->longest_path = component.size() + longest_beyond;
  }
}

detail::Reach TypeGraph::reach(const model::Type& message) const {
  constexpr std::size_t many = detail::Reach::many;
  const Node& start = nodes_.at(&message);
  absl::flat_hash_set<const Node*> met = {&start};
  std::vector<const Node*> pending = {&start};
  std::size_t fields = start.type->fields.size();
  while (!pending.empty() && fields < many) {
    const Node* const node = pending.back();
    pending.pop_back();
    for (const Node* const child : node->children) {
      if (!met.insert(child).second) continue;
      fields += child->type->fields.size();
      pending.push_back(child);
    }
  }
  return {.fields = static_cast<std::uint32_t>(std::min(fields, many)),
          .levels = static_cast<std::uint32_t>(std::min(start.longest_path, many)),
          .may_lack_required = start.may_lack_required};
}

}  // namespace wirespan::plugin
