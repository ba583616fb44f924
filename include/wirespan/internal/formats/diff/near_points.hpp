// Finding the points that lie within a tolerance of another, without looking at the rest.
#pragma once

#include <concepts>
#include <limits>
#include <optional>
#include <vector>

#include "tolerance.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A k-d tree from which points are taken out. Node `n` has the children `2n` and `2n + 1`, each
/// with half of its points, and knows the box around those that are left.
class NearPoints {
 public:
  struct Member {
    const double* coordinates;  ///< Borrowed.
    std::uint32_t index;
  };

  WIRESPAN_NOINLINE NearPoints(std::vector<Member> members, std::size_t dimensions,
                               Tolerance tolerance)
      : members_(std::move(members)),
        dimensions_(dimensions),
        nodes_(2 * std::bit_ceil((members_.size() + leaf_size - 1) / leaf_size)),
        boxes_(nodes_.size() * dimensions),
        tolerance_(tolerance) {
    build(1, 0, members_.size());
  }

  [[nodiscard]] bool empty() const { return nodes_[1].count == 0; }

  /// Takes out a point whose index `accepts` is true of. Only points in boxes near `centre` are
  /// offered. It does not recurse, so an `accepts` that comes here again needs little stack.
  std::optional<std::uint32_t> take(Point centre, std::predicate<std::uint32_t> auto accepts) {
    for (std::size_t at = 1; at != 0;) {
      const Node& node = nodes_[at];
      const bool is_near = reaches(centre, at);
      if (is_near && !node.is_leaf) {
        at *= 2;
        continue;
      }
      for (std::size_t i = node.first; is_near && i < node.first + node.count; ++i) {
        if (accepts(members_[i].index)) return remove(at, i);
      }
      at >>= std::countr_one(at);  // Up to the first node with a sibling that is still to come.
      if (at != 0) ++at;
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t leaf_size = 8;

  struct Node {
    std::size_t first = 0;
    std::size_t count = 0;
    bool is_leaf = true;
  };

  struct Extent {
    double low;
    double high;
  };

  std::span<Extent> box(std::size_t at) {
    return std::span(boxes_).subspan(at * dimensions_, dimensions_);
  }

  /// Splits along the side of the box that is the most tolerances long.
  void build(std::size_t at, std::size_t first, std::size_t count) {
    nodes_[at] = {first, count};
    fit(at);
    if (count <= leaf_size) return;
    nodes_[at].is_leaf = false;
    const auto length = [this](const Extent& side) {
      if (side.low == side.high) return 0.0;
      return (side.high - side.low) / tolerance_.between(side.low, side.high);
    };
    if (dimensions_ != 0) {
      const std::span<Extent> sides = box(at);
      const auto axis = std::ranges::max_element(sides, {}, length) - sides.begin();
      const std::span<Member> own = std::span(members_).subspan(first, count);
      std::ranges::nth_element(own, own.subspan(count / 2).begin(), {},
                               [axis](const Member& one) { return one.coordinates[axis]; });
    }
    build(2 * at, first, count / 2);
    build(2 * at + 1, first + count / 2, count - count / 2);
  }

  /// Draws a node's box around its points. An empty one has each `low` above its `high`.
  void fit(std::size_t at) {
    constexpr double largest = (std::numeric_limits<double>::max)();
    const Node& node = nodes_[at];
    for (std::size_t axis = 0; axis < dimensions_; ++axis) {
      Extent side{largest, -largest};
      const auto cover = [&](Extent part) {
        side = {(std::min)(side.low, part.low), (std::max)(side.high, part.high)};
      };
      if (node.is_leaf) {
        for (const Member& one : std::span(members_).subspan(node.first, node.count))
          cover({one.coordinates[axis], one.coordinates[axis]});
      } else {
        cover(box(2 * at)[axis]);
        cover(box(2 * at + 1)[axis]);
      }
      box(at)[axis] = side;
    }
  }

  std::uint32_t remove(std::size_t leaf, std::size_t place) {
    const std::uint32_t index = members_[place].index;
    members_[place] = members_[nodes_[leaf].first + nodes_[leaf].count - 1];
    for (std::size_t at = leaf; at != 0; at /= 2) {
      --nodes_[at].count;
      fit(at);
    }
    return index;
  }

  bool reaches(Point centre, std::size_t at) {
    return nodes_[at].count != 0 &&
           std::ranges::equal(centre, box(at), [this](double x, const Extent& side) {
             return tolerance_.is_near(x, std::clamp(x, side.low, side.high));
           });
  }

  std::vector<Member> members_;
  std::size_t dimensions_;
  std::vector<Node> nodes_;
  std::vector<Extent> boxes_;
  Tolerance tolerance_;
};

}
