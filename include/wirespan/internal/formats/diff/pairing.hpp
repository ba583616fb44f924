// Pairing the messages of two lists whose order does not count.
#pragma once

#include <functional>
#include <set>

#include "near_points.hpp"
#include "value_pairing.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// The messages of one list, each with what a `Digester` has made of it.
struct Digests {
  struct Element {
    View message;
    std::uint64_t hash;
    std::size_t floats_end;
  };

  [[nodiscard]] Point point(std::uint32_t index) const {
    const std::size_t first = index != 0 ? elements[index - 1].floats_end : 0;
    return Point(floats).subspan(first, elements[index].floats_end - first);
  }

  /// Only messages of one kind can match.
  [[nodiscard]] std::pair<std::uint64_t, std::size_t> kind(std::uint32_t index) const {
    return {elements[index].hash, point(index).size()};
  }

  std::vector<Element> elements;
  std::vector<double> floats;
};

/// Pairs as many messages as can be. A merge of the sorted lists does that for equal messages.
/// Within a tolerance matching is not transitive, so one that is left over may take the partner of
/// another, which then looks for a new one: Hopcroft and Karp's method, with trees of points in the
/// place of lists of edges.
class Pairing {
 public:
  using Match = std::function<bool(const View&, const View&)>;

  WIRESPAN_NOINLINE Pairing(const Digests& left, const Digests& right, Tolerance tolerance,
                            Match match)
      : paired{std::vector<bool>(left.elements.size()), std::vector<bool>(right.elements.size())},
        left_(left),
        right_(right),
        tolerance_(tolerance),
        match_(std::move(match)),
        left_order_(sorted(left)),
        right_order_(sorted(right)),
        partners_(right.elements.size()) {}

  /// Fills `paired`. Lists can nest deeply, so what does not call `match` is kept out of this
  /// frame.
  WIRESPAN_NOINLINE void run() {
    for (std::size_t i = 0, j = 0; i < left_order_.size() && j < right_order_.size();) {
      const std::uint32_t a = left_order_[i];
      const std::uint32_t b = right_order_[j];
      if (matches(a, b)) {
        join(left_order_[i++], right_order_[j++]);
      } else if (comes_before(left_, a, right_, b)) {
        ++i;
      } else {
        ++j;
      }
    }
    complete_each_kind();
  }

  Paired paired;

 private:
  using Indexes = std::span<const std::uint32_t>;

  WIRESPAN_NOINLINE static bool comes_before(const Digests& one, std::uint32_t a,
                                             const Digests& other, std::uint32_t b) {
    if (one.kind(a) != other.kind(b)) return one.kind(a) < other.kind(b);
    return std::ranges::lexicographical_compare(one.point(a), other.point(b));
  }

  /// Equal messages stay in their order.
  WIRESPAN_NOINLINE static std::vector<std::uint32_t> sorted(const Digests& list) {
    std::vector<std::uint32_t> order(list.elements.size());
    for (std::uint32_t next = 0; std::uint32_t& place : order) place = next++;
    std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
      return a < b ? !comes_before(list, b, list, a) : comes_before(list, a, list, b);
    });
    return order;
  }

  static Indexes of_kind(const Digests& list, Indexes order,
                         std::pair<std::uint64_t, std::size_t> kind) {
    return std::ranges::equal_range(order, kind, {}, [&](std::uint32_t i) { return list.kind(i); });
  }

  WIRESPAN_INLINE bool matches(std::uint32_t a, std::uint32_t b) {
    if (!may_match(a, b)) return false;
    if (match_(left_.elements[a].message, right_.elements[b].message)) return true;
    note_failure(a, b);
    return false;
  }

  [[nodiscard]] WIRESPAN_NOINLINE bool may_match(std::uint32_t a, std::uint32_t b) const {
    return left_.kind(a) == right_.kind(b) && tolerance_.is_near(left_.point(a), right_.point(b)) &&
           !failed_.contains({a, b});
  }

  /// A failure is remembered, while that takes little memory: to meet it twice at each level of
  /// nested lists would take exponential time.
  WIRESPAN_NOINLINE void note_failure(std::uint32_t a, std::uint32_t b) {
    if (failed_.size() < 1024 + left_.elements.size()) failed_.emplace(a, b);
  }

  void join(std::uint32_t a, std::uint32_t b) {
    paired[0][a] = true;
    paired[1][b] = true;
    partners_[b] = a;
  }

  WIRESPAN_NOINLINE void complete_each_kind() {
    for (Indexes rest = left_order_; !rest.empty();) {
      const Indexes kind = of_kind(left_, rest, left_.kind(rest[0]));
      complete(kind, of_kind(right_, right_order_, left_.kind(rest[0])));
      rest = rest.subspan(kind.size());
    }
  }

  /// Pairs what the merge has left of one kind. A round that gains no pair proves that none can be.
  WIRESPAN_NOINLINE void complete(Indexes left, Indexes right) {
    std::vector<std::uint32_t> seekers = those_of(left, paired[0], false);
    if (seekers.empty()) return;
    NearPoints singles = points_of(those_of(right, paired[1], false));
    std::vector<NearPoints> layers;  // The first round takes no partner from anyone.
    for (bool first = true; !seekers.empty() && !singles.empty(); first = false) {
      if (!first) layers = layers_from(seekers, right);
      const std::size_t gained = std::erase_if(
          seekers, [&](std::uint32_t seeker) { return augment(seeker, singles, layers); });
      if (gained == 0 && !first) return;
    }
  }

  static std::vector<std::uint32_t> those_of(Indexes list, const std::vector<bool>& marks,
                                             bool with_partner) {
    std::vector<std::uint32_t> found;
    std::ranges::copy_if(list, std::back_inserter(found),
                         [&](std::uint32_t index) { return marks[index] == with_partner; });
    return found;
  }

  [[nodiscard]] WIRESPAN_NOINLINE NearPoints points_of(Indexes right) const {
    std::vector<NearPoints::Member> members;
    members.reserve(right.size());
    for (const std::uint32_t index : right) members.push_back({right_.point(index).data(), index});
    return {std::move(members), right.empty() ? 0 : right_.point(right[0]).size(), tolerance_};
  }

  std::optional<std::uint32_t> take_match(std::uint32_t a, NearPoints& right) {
    return right.take(left_.point(a), [&](std::uint32_t b) { return matches(a, b); });
  }

  /// The paired right messages that match a seeker, then those that match their partners, and so
  /// on.
  WIRESPAN_NOINLINE std::vector<NearPoints> layers_from(std::vector<std::uint32_t> seekers,
                                                        Indexes right) {
    std::vector<NearPoints> layers;
    NearPoints unreached = points_of(those_of(right, paired[1], true));
    while (!seekers.empty()) {
      std::vector<std::uint32_t> reached;
      for (const std::uint32_t seeker : seekers) {
        while (const auto found = take_match(seeker, unreached)) reached.push_back(*found);
      }
      layers.push_back(points_of(reached));
      for (std::uint32_t& index : reached) index = partners_[index];
      seekers = std::move(reached);
    }
    return layers;
  }

  /// Follows the layers until someone matches a single, and then moves each partner on the way.
  bool augment(std::uint32_t start, NearPoints& singles, std::span<NearPoints> layers) {
    std::vector<std::uint32_t> chain;  // Right messages, each wanted by the last one's partner.
    const auto seeker = [&] { return chain.empty() ? start : partners_[chain.back()]; };
    std::optional<std::uint32_t> single = take_match(start, singles);
    while (!single) {
      const auto wanted =
          chain.size() < layers.size() ? take_match(seeker(), layers[chain.size()]) : std::nullopt;
      if (wanted) {
        chain.push_back(*wanted);
        single = take_match(seeker(), singles);
      } else if (chain.empty()) {
        return false;
      } else {
        chain.pop_back();
      }
    }
    chain.push_back(*single);
    while (!chain.empty()) {
      const std::uint32_t freed = chain.back();
      chain.pop_back();
      join(seeker(), freed);
    }
    return true;
  }

  const Digests& left_;
  const Digests& right_;
  Tolerance tolerance_;
  Match match_;
  std::vector<std::uint32_t> left_order_;
  std::vector<std::uint32_t> right_order_;
  std::vector<std::uint32_t> partners_;  ///< Of the right messages that have one.
  std::set<std::pair<std::uint32_t, std::uint32_t>> failed_;
};

}
