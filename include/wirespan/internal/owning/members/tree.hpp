// The storage of every `MutableMap`: an AVL tree that knows nothing of keys. Its user finds the
// place of a key, and the tree keeps the balance. Nodes never move.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include "../../base/config.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// An entry lies directly behind its node.
struct alignas(8) TreeNode {
  static constexpr bool left = false;
  static constexpr bool right = true;

  TreeNode* parent = nullptr;
  TreeNode* children[2] = {};
  int height = 1;

  [[nodiscard]] void* entry() { return this + 1; }

  [[nodiscard]] TreeNode* outermost(bool side) {
    TreeNode* node = this;
    while (node->children[side] != nullptr) node = node->children[side];
    return node;
  }

  /// The next node towards that side, or null.
  [[nodiscard]] TreeNode* neighbour(bool side) {
    if (children[side] != nullptr) return children[side]->outermost(!side);
    TreeNode* node = this;
    while (node->parent != nullptr && node->parent->children[side] == node) node = node->parent;
    return node->parent;
  }
};

/// It has the memory of its nodes, which are all of one size, in blocks. Its user makes and
/// destroys the entries, and calls `release`.
class Tree {
 public:
  /// The node of a key, or else where a new one belongs.
  struct Place {
    TreeNode* found;
    TreeNode* parent;
    bool side;
  };

  /// Makes sure of memory for one node. If it must allocate, that is for `expected()` of them, and
  /// for a quarter of those that there are, but for no more than fit in about 1,000 bytes.
  template <class Count>
  WIRESPAN_INLINE void make_room(std::size_t entry_size, Count expected) {
    if (spare_ == nullptr) add_block(sizeof(TreeNode) + (entry_size + 7) / 8 * 8, expected());
  }

  /// Where the entry of the next `link` must be made. Requires `make_room`.
  [[nodiscard]] void* next_entry() const { return spare_->entry(); }

  /// Requires that every entry has been destroyed. It leaves the tree empty.
  void release() {
    while (blocks_ != nullptr) ::operator delete(std::exchange(blocks_, blocks_->before));
    *this = {};
  }

  [[nodiscard]] bool has_memory() const { return blocks_ != nullptr; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] TreeNode* root() const { return root_; }
  [[nodiscard]] TreeNode* last() const { return last_; }
  [[nodiscard]] TreeNode* first() const {
    return root_ != nullptr ? root_->outermost(TreeNode::left) : nullptr;
  }

  /// `order(node)` compares the key with that of a node, as `<=>` does. A key after all others, as
  /// sorted input has, takes one comparison.
  template <class Order>
  [[nodiscard]] WIRESPAN_INLINE Place locate(Order order) const {
    Place place{nullptr, last_, TreeNode::right};
    if (last_ == nullptr || order(last_) > 0) return place;
    for (TreeNode* node = root_; node != nullptr; node = node->children[place.side]) {
      const auto outcome = order(node);
      if (outcome == 0) return {node, nullptr, false};
      place = {nullptr, node, outcome > 0};
    }
    return place;
  }

  /// Adds the node whose entry has been made at `next_entry`, and returns it.
  WIRESPAN_NOINLINE TreeNode* link(Place place) {
    TreeNode* const node = std::exchange(spare_, spare_->parent);
    *node = {};
    if (place.parent == last_ && place.side == TreeNode::right) last_ = node;
    ++size_;
    if (place.parent == nullptr) {
      root_ = node;
    } else {
      adopt(place.parent, place.side, node);
      rebalance(place.parent);
    }
    return node;
  }

  /// Keeps the node's memory for another. Its entry is not touched.
  void erase(TreeNode* node) {
    unlink(node);
    node->parent = std::exchange(spare_, node);
  }

 private:
  struct alignas(TreeNode) Block {
    Block* before;
  };

  WIRESPAN_NOINLINE void add_block(std::size_t node_size, std::size_t count) {
    // Allocators keep small blocks at hand, and are much slower for others.
    constexpr std::size_t small_block = 1000;
    if (count < size_ / 4) count = size_ / 4;
    if (count * node_size > small_block)
      count = node_size < small_block ? small_block / node_size : 1;
    blocks_ = new (::operator new(sizeof(Block) + count * node_size)) Block{blocks_};
    for (auto* const first = reinterpret_cast<std::byte*>(blocks_ + 1); count != 0;)
      spare_ = new (first + --count * node_size) TreeNode{spare_};
  }

  WIRESPAN_NOINLINE void unlink(TreeNode* node) {
    if (node == last_) last_ = node->neighbour(TreeNode::left);
    --size_;
    TreeNode* const left = node->children[TreeNode::left];
    TreeNode* const right = node->children[TreeNode::right];
    if (left == nullptr || right == nullptr) {
      replace(node, left != nullptr ? left : right);
      return rebalance(node->parent);
    }
    // Its successor, which has no left child, takes its place.
    TreeNode* const heir = right->outermost(TreeNode::left);
    TreeNode* const lowest_changed = heir == right ? heir : heir->parent;
    if (heir != right) {
      replace(heir, heir->children[TreeNode::right]);
      adopt(heir, TreeNode::right, right);
    }
    adopt(heir, TreeNode::left, left);
    heir->height = node->height;
    replace(node, heir);
    rebalance(lowest_changed);
  }

  static int height(const TreeNode* node) { return node != nullptr ? node->height : 0; }

  static void measure(TreeNode* node) {
    const int left = height(node->children[TreeNode::left]);
    const int right = height(node->children[TreeNode::right]);
    node->height = 1 + (left > right ? left : right);
  }

  static void adopt(TreeNode* parent, bool side, TreeNode* child) {
    parent->children[side] = child;
    if (child != nullptr) child->parent = parent;
  }

  void replace(const TreeNode* old, TreeNode* node) {
    TreeNode* const parent = old->parent;
    (parent != nullptr ? parent->children[parent->children[TreeNode::right] == old] : root_) = node;
    if (node != nullptr) node->parent = parent;
  }

  /// Lifts the child on that side into the node's place, and returns it.
  TreeNode* lift(TreeNode* node, bool side) {
    TreeNode* const child = node->children[side];
    replace(node, child);
    adopt(node, side, child->children[!side]);
    adopt(child, !side, node);
    measure(node);
    measure(child);
    return child;
  }

  /// Goes up from a node whose subtree has changed, until a height stays what it was.
  void rebalance(TreeNode* node) {
    for (; node != nullptr; node = node->parent) {
      const int before = node->height;
      const int lean =
          height(node->children[TreeNode::right]) - height(node->children[TreeNode::left]);
      if (lean < -1 || lean > 1) {
        const bool side = lean > 0;
        TreeNode* const child = node->children[side];
        if (height(child->children[!side]) > height(child->children[side])) lift(child, !side);
        node = lift(node, side);
      } else {
        measure(node);
      }
      if (node->height == before) return;
    }
  }

  // The blocks stand first: see `OwningTable::holders`.
  Block* blocks_ = nullptr;
  TreeNode* spare_ = nullptr;  ///< The nodes that are not in use, linked by `parent`.
  TreeNode* root_ = nullptr;
  TreeNode* last_ = nullptr;
  std::size_t size_ = 0;
};

}
