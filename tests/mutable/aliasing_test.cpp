// A `Mutable` meets itself or a part of itself. AddressSanitizer sees what these would free or
// leak.
#include "helpers.hpp"

namespace {

using Node = Mutable<p3::All>;
#if !defined(_GLIBCXX_DEBUG)
static_assert(std::is_standard_layout_v<Node>);  // So its first member has its address.
#endif

std::string text_of(char letter) { return std::string(40, letter); }

/// It holds another in every way that a message can.
Node family(char letter, int levels) {
  Node node{.str = text_of(letter), .r_str = {text_of(letter)}};
  if (levels == 0) return node;
  const auto next = [&](int step) { return family(static_cast<char>(letter + step), levels - 1); };
  node.child = next(1);
  node.r_child.push_back(next(2));
  node.pick.o_child = next(3);
  node.m_child[7] = next(4);
  return node;
}

using Way = Node& (*)(Node&);
constexpr Way ways[] = {[](Node& node) -> Node& { return node.child.edit(); },
                        [](Node& node) -> Node& { return node.r_child[0]; },
                        [](Node& node) -> Node& { return node.pick.o_child.edit(); },
                        [](Node& node) -> Node& { return node.m_child[7]; }};

template <class T>
void move_to_itself(T& value) {
  T& same = value;
  value = std::move(same);
}

TEST_CASE("a message that is copied, moved or swapped with itself stays as it is") {
  Node node = family('a', 2);
  const Node& same = node;
  node = same;
  move_to_itself(node);
  std::swap(node, node);
  move_to_itself(node.child);
  move_to_itself(node.r_child);
  move_to_itself(node.pick);
  move_to_itself(node.m_child);
  CHECK(node == family('a', 2));

  Leaf leaf{.s = text_of('s'), .r = {1, 2}};
  move_to_itself(leaf);
  CHECK(leaf == Leaf{.s = text_of('s'), .r = {1, 2}});
}

TEST_CASE("a message and a part of it can be assigned to each other, by any way down") {
  for (const Way first : ways) {
    for (const Way second : ways) {
      const auto part_of = [&](Node& whole) -> Node& { return second(first(whole)); };
      Node original = family('a', 3);
      const Node& part = part_of(original);

      Node node = original;
      node = part_of(node);
      CHECK(node == part);
      node = original;
      node = std::move(part_of(node));
      CHECK(node == part);
      node = original;
      std::swap(node, part_of(node));
      CHECK(node == part);

      node = original;
      part_of(node) = node;
      CHECK(part_of(node) == original);
    }
  }
}

TEST_CASE("a member can be assigned from the same member of a part, and the reverse") {
  const auto try_member = [](auto member) {
    for (const Way way : ways) {
      Node original = family('a', 3);
      Node node = original;
      node.*member = way(node).*member;
      CHECK(Node{}.*member != way(original).*member);
      Node expected = original;
      expected.*member = way(original).*member;
      CHECK(node == expected);
      node = original;
      node.*member = std::move(way(node).*member);
      CHECK(node.*member == expected.*member);

      node = original;
      way(node).*member = node.*member;
      CHECK(way(node).*member == original.*member);
    }
  };
  try_member(&Node::child);
  try_member(&Node::r_child);
  try_member(&Node::m_child);
}

TEST_CASE("a message that is moved into a part of itself does not come to own itself") {
  using Insertion = void (*)(Node& part, Node&& whole);
  constexpr Insertion insertions[] = {
      [](Node& part, Node&& whole) { part.child = std::move(whole); },
      [](Node& part, Node&& whole) { part.r_child.push_back(std::move(whole)); },
      [](Node& part, Node&& whole) { part.pick.o_child = std::move(whole); },
      [](Node& part, Node&& whole) { part.r_child.insert(part.r_child.begin(), std::move(whole)); },
      [](Node& part, Node&& whole) { part.m_child.emplace(8, std::move(whole)); },
      [](Node& part, Node&& whole) { part.m_child.try_emplace(8, std::move(whole)); }};
  const std::size_t alone = bytes_of(family('a', 1)).size();
  for (const Way way : ways) {
    for (const Insertion insert : insertions) {
      Node node = family('a', 1);
      insert(way(node), std::move(node));
      // NOLINTNEXTLINE(bugprone-use-after-move): it was copied instead.
      CHECK(bytes_of(node).size() > 2 * alone);
    }
  }
}

TEST_CASE("a message that is moved into its own list becomes the only element") {
  Node node = family('a', 1);
  node.r_child.resize(3);
  const Node before = node;
  const auto inserted = node.r_child.insert(node.r_child.begin() + 2, std::move(node));
  CHECK(*inserted == before);
  CHECK(node.r_child.size() == 1);  // NOLINT(bugprone-use-after-move): it was given a new element.
}

TEST_CASE("a copy over a message of the same shape keeps its sub-messages") {
  Node node = family('a', 2);
  for (const Way way : ways) {
    const Node* const before = &way(way(node));
    const Node other = family(node.str[0] == 'a' ? 'k' : 'a', 2);
    node = other;
    CHECK(&way(way(node)) == before);
    CHECK(node == other);
  }
}

TEST_CASE("one statement can fill a member of a oneof from the one that it displaces") {
  Node node{.pick = {{.o_str = text_of('a')}}};
  node.pick.o_child.edit().str = node.pick.o_str();
  node.pick.o_leaf.edit().s = node.pick.o_child().str;
  node.pick.o_str.edit() = node.pick.o_leaf().s;
  CHECK(node == Node{.pick = {{.o_str = text_of('a')}}});
}

TEST_CASE("bytes that lie anywhere inside the target are decoded as a copy of them would be") {
  using Spot = std::string& (*)(Node&);
  constexpr Spot spots[] = {[](Node& node) -> std::string& { return node.str; },
                            [](Node& node) -> std::string& { return node.r_str[0]; },
                            [](Node& node) -> std::string& { return node.m_str["key"]; },
                            [](Node& node) -> std::string& { return node.r_child[0].str; },
                            [](Node& node) -> std::string& { return node.m_child[7].str; },
                            [](Node& node) -> std::string& { return node.pick.o_str.edit(); }};
  const Node inner = family('k', 1);
  const std::string bytes = bytes_of(inner);
  for (const Spot spot : spots) {
    Node node = family('a', 1);
    spot(node) = bytes;
    Node merged = node;
    Node expected = node;
    REQUIRE(wirespan::decode_into(node, spot(node)));
    CHECK(node == inner);
    REQUIRE(wirespan::merge(merged, spot(merged)));
    REQUIRE(wirespan::merge(expected, bytes));
    CHECK(merged == expected);
  }
}

}
