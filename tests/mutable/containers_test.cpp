// A `Mutable`'s list and map, beside the standard containers whose members they have.
#include <map>
#include <random>
#include <vector>

#include "helpers.hpp"

namespace {

using Leaves = wirespan::MutableRepeated<Leaf>;
using Counts = wirespan::MutableMap<std::int32_t, std::int32_t>;
static_assert(std::ranges::random_access_range<Leaves> && std::ranges::sized_range<const Leaves>);
static_assert(std::ranges::bidirectional_range<Counts> && std::ranges::sized_range<const Counts>);

Leaf named(int number) { return {.s = "a name too long to lie inside: " + std::to_string(number)}; }

TEST_CASE("an element stays where it is until it is erased") {
  std::mt19937 dice(1);
  Leaves list;
  std::vector<std::pair<const Leaf*, int>> expected;
  for (int turn = 0; turn < 3000; ++turn) {
    const auto at = static_cast<std::ptrdiff_t>(dice() % (list.size() + 1));
    if (turn % 500 == 499) {
      const auto goes = [](const Leaf& leaf) { return leaf.s().back() == '7'; };
      const auto gone = std::erase_if(expected, [&](auto kept) { return goes(*kept.first); });
      CHECK(erase_if(list, goes) == gone);
    } else if (dice() % 3 == 0 && at != std::ssize(list)) {
      CHECK(list.erase(list.begin() + at) - list.begin() == at);
      expected.erase(expected.begin() + at);
    } else {
      expected.emplace(expected.begin() + at, &*list.insert(list.begin() + at, named(turn)), turn);
    }
  }
  const Leaves moved = std::move(list);
  REQUIRE(moved.size() == expected.size());
  CHECK(moved.size() > 500);
  for (std::size_t i = 0; i < moved.size(); ++i) {
    REQUIRE(&moved[i] == expected[i].first);
    REQUIRE(moved[i].s() == named(expected[i].second).s());
  }
}

TEST_CASE("an element that was decoded stays where it is through a merge and an append") {
  const std::string bytes = bytes_of(All{.r_leaf = {named(1), named(2)}});
  All message = wirespan::decode<All>(bytes).value();
  const Leaf* const second = &message.r_leaf[1];
  for (int turn = 0; turn < 20; ++turn) {
    REQUIRE(wirespan::merge(message, bytes));
    REQUIRE(wirespan::merge(message, All{.r_leaf = {named(3)}}));
    message.r_leaf.push_back(*second);
  }
  CHECK(message.r_leaf.size() == 82);
  CHECK(second == &message.r_leaf[1]);
  CHECK(message.r_leaf.back() == named(2));
}

TEST_CASE("a list has the rest of a vector's members") {
  const std::vector<Leaf> three = {named(3), named(1), named(2)};
  Leaves list = three;
  std::ranges::sort(list, {}, [](const Leaf& leaf) { return leaf.s(); });
  CHECK(list == Leaves{named(1), named(2), named(3)});
  list.insert(list.begin() + 1, list.begin(), list.end());
  list.resize(8, list.front());
  list.pop_back();
  CHECK(list == Leaves{named(1), named(1), named(2), named(3), named(2), named(3), named(1)});
  CHECK(erase(list, named(2)) == 2);
  CHECK(*list.rbegin() == named(1));
  CHECK_THROWS_AS(list.at(5), std::out_of_range);
  list.assign(three.begin(), three.end());
  STATIC_REQUIRE(!std::is_convertible_v<Leaves&, const std::vector<Leaf>&>);
  const std::vector<Leaf> copy(list);
  CHECK(copy == three);
  list.clear();
  list.shrink_to_fit();
  CHECK(list.capacity() == 0);
#if !defined(SANITIZED)  // ASan's `new` aborts where it should throw.
  CHECK_THROWS_AS(list.reserve(~std::size_t{0}), std::bad_alloc);
#endif
}

TEST_CASE("a list that is reserved one element at a time doubles") {
  Leaves list;
  std::size_t growths = 0;
  for (std::size_t count = 1; count <= 1024; ++count) {
    const std::size_t before = list.capacity();
    list.reserve(count);
    if (list.capacity() != before) ++growths;
  }
  CHECK(growths == 11);
}

TEST_CASE("a map answers as a std::map does, after any edits") {
  std::mt19937 dice(2);
  Counts ours;
  std::map<std::int32_t, std::int32_t> theirs;
  const auto key_at = [](const auto& map, auto place) {
    return place != map.end() ? place->first : 9999;
  };
  for (std::int32_t turn = 0; turn < 6000; ++turn) {
    const std::int32_t key = static_cast<std::int32_t>(dice() % 600) - 300;
    if (dice() % 5 < 2) {
      REQUIRE(ours.erase(key) == theirs.erase(key));
    } else {
      REQUIRE(ours.try_emplace(key, turn).second == theirs.try_emplace(key, turn).second);
    }
    REQUIRE(key_at(ours, ours.lower_bound(key + 1)) == key_at(theirs, theirs.lower_bound(key + 1)));
    REQUIRE(key_at(ours, ours.upper_bound(key)) == key_at(theirs, theirs.upper_bound(key)));
  }
  CHECK(ours.size() > 300);
  CHECK(std::ranges::equal(ours, theirs));
  CHECK(std::equal(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend()));
  const auto is_odd = [](const auto& entry) { return entry.second % 2 != 0; };
  CHECK(erase_if(ours, is_odd) == std::erase_if(theirs, is_odd));
  CHECK(ours == Counts(theirs));
  const std::map<std::int32_t, std::int32_t> copy(ours);
  CHECK(copy == theirs);
  CHECK_THROWS_AS(ours.at(9999), std::out_of_range);
}

TEST_CASE("a map's tree stays balanced, whatever the order of its keys") {
  using wirespan::detail::TreeNode;
  for (const int stride : {1, 4095, 1365}) {
    std::vector<TreeNode*> nodes(4096);
    wirespan::detail::Tree tree;
    for (int i = 0; i < 4096; ++i) {
      const int key = i * stride % 4096;
      tree.make_room(sizeof key, [] { return std::size_t{1}; });
      new (tree.next_entry()) int(key);
      nodes[static_cast<std::size_t>(key)] = tree.link(
          tree.locate([key](TreeNode* other) { return key - *static_cast<int*>(other->entry()); }));
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (i % 16 != 0) tree.erase(nodes[i]);
    }
    int deepest = 0;
    for (TreeNode* node = tree.first(); node != nullptr; node = node->neighbour(TreeNode::right)) {
      int depth = 0;
      for (const TreeNode* above = node; above != nullptr; above = above->parent) ++depth;
      deepest = std::max(deepest, depth);
    }
    CHECK(tree.size() == 256);
    CHECK(deepest >= 9);
    CHECK(deepest <= 11);  // The most that an AVL tree of 256 nodes can have.
    tree.release();
  }
}

}
