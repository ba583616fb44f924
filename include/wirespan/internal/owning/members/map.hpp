// The owning member for a map.
#pragma once

#include <string>
#include <tuple>

#include "list.hpp"
#include "tree.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// `Pair` is const for a `const_iterator`.
template <class Pair>
class MapIterator {
 public:
  using value_type = std::remove_const_t<Pair>;
  using reference = Pair&;
  using pointer = Pair*;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::bidirectional_iterator_tag;

  MapIterator() = default;
  MapIterator(const Tree* tree, TreeNode* node) : data_(tree), value_(node) {}
  template <std::same_as<value_type> Changeable>
    requires std::is_const_v<Pair>
  MapIterator(MapIterator<Changeable> other)
      : data_(Access::data(other)), value_(Access::value(other)) {}

  Pair& operator*() const { return *operator->(); }
  Pair* operator->() const {
    WIRESPAN_ASSERT(value_ != nullptr, "an iterator at the end was read");
    return static_cast<Pair*>(value_->entry());
  }

  MapIterator& operator++() {
    value_ = value_->neighbour(TreeNode::right);
    return *this;
  }
  MapIterator& operator--() {
    value_ = value_ != nullptr ? value_->neighbour(TreeNode::left) : data_->last();
    return *this;
  }
  MapIterator operator++(int) { return std::exchange(*this, std::next(*this)); }
  MapIterator operator--(int) { return std::exchange(*this, std::prev(*this)); }
  friend bool operator==(MapIterator a, MapIterator b) { return a.value_ == b.value_; }

 private:
  friend struct Access;
  const Tree* data_ = nullptr;
  TreeNode* value_ = nullptr;  ///< Null at the end.
};

template <class T>
consteval FieldType owned_type() {
  if (std::same_as<T, std::string>) return FieldType::string;
  if constexpr (is_generated<T>) {
    return FieldType::message;
  } else {
    return field_type<T>(Rule::none);
  }
}

/// A `std::map` or its like, with these keys and values.
template <class Other, class K, class V>
concept MapOf =
    std::same_as<typename Other::key_type, K> && std::same_as<typename Other::mapped_type, V>;

}

/// A map in order of its keys, with the members of a `std::map` but for those of node handles and
/// comparators. A `std::string` key can be given as any text. A reference stays good until its
/// entry is erased, and an iterator until then or until the map is moved. A new value may be a part
/// of the map.
template <class K, class V>
class MutableMap {
  using Key = std::conditional_t<std::same_as<K, std::string>, std::string_view, K>;

 public:
  using key_type = K;
  using mapped_type = V;
  using value_type = std::pair<const K, V>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = value_type&;
  using const_reference = const value_type&;
  using iterator = detail::MapIterator<value_type>;
  using const_iterator = detail::MapIterator<const value_type>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;

  MutableMap() noexcept = default;
  template <std::input_iterator Iterator>
  MutableMap(Iterator first, Iterator last) : MutableMap() {
    insert(first, last);
  }
  MutableMap(std::initializer_list<value_type> entries) : MutableMap() { insert(entries); }
  template <detail::MapOf<K, V> Other>
    requires(!std::same_as<Other, MutableMap>)
  MutableMap(const Other& entries) : MutableMap(entries.begin(), entries.end()) {}
  MutableMap(const MutableMap& other) : MutableMap() { *this = other; }
  MutableMap(MutableMap&& other) noexcept : tree_(std::exchange(other.tree_, {})) {}
  ~MutableMap() {
    if (tree_.has_memory()) clear();
  }

  /// Reuses the entries whose keys stay.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): `transfer` handles it.
  MutableMap& operator=(const MutableMap& other) {
    detail::ByTable<>::transfer(detail::Transfer::copy, kind(), tree_,
                                const_cast<detail::Tree&>(other.tree_));
    return *this;
  }
  MutableMap& operator=(MutableMap&& other) noexcept {
    detail::ByTable<>::transfer(detail::Transfer::move, kind(), tree_, other.tree_);
    return *this;
  }
  /// A copy of the entries, as a `std::map` or its like. It is explicit, as a list's is.
  template <detail::MapOf<K, V> Other>
    requires(!std::same_as<Other, MutableMap>)
  explicit operator Other() const {
    return Other(begin(), end());
  }

  [[nodiscard]] iterator begin() { return {&tree_, tree_.first()}; }
  [[nodiscard]] iterator end() { return {&tree_, nullptr}; }
  [[nodiscard]] const_iterator begin() const { return cbegin(); }
  [[nodiscard]] const_iterator end() const { return cend(); }
  [[nodiscard]] const_iterator cbegin() const { return {&tree_, tree_.first()}; }
  [[nodiscard]] const_iterator cend() const { return {&tree_, nullptr}; }
  [[nodiscard]] reverse_iterator rbegin() { return reverse_iterator(end()); }
  [[nodiscard]] reverse_iterator rend() { return reverse_iterator(begin()); }
  [[nodiscard]] const_reverse_iterator rbegin() const { return crbegin(); }
  [[nodiscard]] const_reverse_iterator rend() const { return crend(); }
  [[nodiscard]] const_reverse_iterator crbegin() const { return const_reverse_iterator(end()); }
  [[nodiscard]] const_reverse_iterator crend() const { return const_reverse_iterator(begin()); }

  [[nodiscard]] std::size_t size() const { return tree_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  [[nodiscard]] iterator find(Key key) { return {&tree_, locate(key).found}; }
  [[nodiscard]] const_iterator find(Key key) const { return {&tree_, locate(key).found}; }
  [[nodiscard]] bool contains(Key key) const { return locate(key).found != nullptr; }
  [[nodiscard]] std::size_t count(Key key) const { return contains(key) ? 1 : 0; }
  [[nodiscard]] iterator lower_bound(Key key) { return {&tree_, bound(key, false)}; }
  [[nodiscard]] const_iterator lower_bound(Key key) const { return {&tree_, bound(key, false)}; }
  [[nodiscard]] iterator upper_bound(Key key) { return {&tree_, bound(key, true)}; }
  [[nodiscard]] const_iterator upper_bound(Key key) const { return {&tree_, bound(key, true)}; }
  [[nodiscard]] std::pair<iterator, iterator> equal_range(Key key) {
    return {lower_bound(key), upper_bound(key)};
  }
  [[nodiscard]] std::pair<const_iterator, const_iterator> equal_range(Key key) const {
    return {lower_bound(key), upper_bound(key)};
  }

  V& operator[](Key key) { return try_emplace(key).first->second; }
  V& at(Key key) { return existing(key); }
  [[nodiscard]] const V& at(Key key) const { return existing(key); }

  template <class... Arguments>
  WIRESPAN_INLINE std::pair<iterator, bool> try_emplace(Key key, Arguments&&... arguments) {
    detail::Tree::Place place = locate(key);
    if (place.found != nullptr) return {{&tree_, place.found}, false};
    if constexpr (sizeof...(Arguments) == 0) {
      return {add(place, std::piecewise_construct, std::tuple<Key>(key), std::tuple<>()), true};
    } else {
      // To make the value may move this map, and the key with it.
      K own_key(key);
      V value = detail::made_for<V>(this, std::forward<Arguments>(arguments)...);
      if constexpr (detail::is_generated<V>) place = locate(own_key);
      return {add(place, std::move(own_key), std::move(value)), true};
    }
  }
  template <class... Arguments>
  iterator try_emplace(const_iterator /*hint*/, Key key, Arguments&&... arguments) {
    return try_emplace(key, std::forward<Arguments>(arguments)...).first;
  }

  template <class Value = V>
  std::pair<iterator, bool> insert_or_assign(Key key, Value&& value) {
    const iterator found = find(key);
    if (found == end()) return try_emplace(key, std::forward<Value>(value));
    found->second = std::forward<Value>(value);
    return {found, false};
  }
  template <class Value = V>
  iterator insert_or_assign(const_iterator /*hint*/, Key key, Value&& value) {
    return insert_or_assign(key, std::forward<Value>(value)).first;
  }

  template <std::convertible_to<Key> GivenKey, class Value>
  std::pair<iterator, bool> emplace(GivenKey&& key, Value&& value) {
    return try_emplace(static_cast<Key>(std::forward<GivenKey>(key)), std::forward<Value>(value));
  }
  template <class... Arguments>
  std::pair<iterator, bool> emplace(Arguments&&... arguments) {
    std::pair<K, V> entry(std::forward<Arguments>(arguments)...);
    return try_emplace(entry.first, std::move(entry.second));
  }
  template <class... Arguments>
  iterator emplace_hint(const_iterator /*hint*/, Arguments&&... arguments) {
    return emplace(std::forward<Arguments>(arguments)...).first;
  }
  // NOLINTNEXTLINE(performance-unnecessary-value-param): for most types its value is moved.
  std::pair<iterator, bool> insert(value_type entry) {
    return try_emplace(entry.first, std::move(entry.second));
  }
  template <std::same_as<Key> GivenKey, class Value>
  std::pair<iterator, bool> insert(std::pair<GivenKey, Value> entry) {
    return try_emplace(entry.first, std::forward<Value>(entry.second));
  }
  iterator insert(const_iterator /*hint*/, value_type entry) {
    return insert(std::move(entry)).first;
  }
  template <std::input_iterator Iterator>
  void insert(Iterator first, Iterator last) {
    for (; first != last; ++first) insert(value_type(*first));
  }
  void insert(std::initializer_list<value_type> entries) { insert(entries.begin(), entries.end()); }

  iterator erase(const_iterator place) {
    detail::TreeNode* const node = detail::Access::value(place);
    const iterator next{&tree_, node->neighbour(detail::TreeNode::right)};
    detail::ByTable<>::erase(kind(), tree_, node);
    return next;
  }
  iterator erase(const_iterator first, const_iterator last) {
    while (first != last) first = erase(first);
    return {&tree_, detail::Access::value(last)};
  }
  std::size_t erase(Key key) {
    const iterator found = find(key);
    if (found == end()) return 0;
    erase(found);
    return 1;
  }
  void clear() { detail::ByTable<>::clear(kind(), tree_); }

  void swap(MutableMap& other) noexcept { std::swap(*this, other); }

  friend bool operator==(const MutableMap& a, const MutableMap& b) {
    return a.size() == b.size() && std::equal(a.begin(), a.end(), b.begin());
  }

  /// Erases the entries for which `condition` holds, and says how many those were. Call it without
  /// `std::`.
  template <class Condition>
  friend std::size_t erase_if(MutableMap& map, Condition condition) {
    const std::size_t before = map.size();
    for (iterator at = map.begin(); at != map.end();)
      at = condition(*at) ? map.erase(at) : std::next(at);
    return before - map.size();
  }

 private:
  friend struct detail::Access;

  static detail::MapKind kind() {
    detail::MapKind kind{detail::owned_type<K>(), detail::owned_type<V>(), nullptr};
    if constexpr (detail::is_generated<V>) kind.child = &detail::owning_table<V>();
    return kind;
  }

  template <class... Parts>
  WIRESPAN_INLINE iterator add(detail::Tree::Place place, Parts&&... parts) {
    tree_.make_room(sizeof(value_type), [] { return std::size_t{1}; });
    new (tree_.next_entry()) value_type(std::forward<Parts>(parts)...);
    return {&tree_, tree_.link(place)};
  }

  [[nodiscard]] WIRESPAN_INLINE detail::Tree::Place locate(Key key) const {
    return tree_.locate([key](detail::TreeNode* node) {
      return key <=> Key(static_cast<const value_type*>(node->entry())->first);
    });
  }

  /// The first node that is not before the key, or with `after`, the first after it.
  [[nodiscard]] detail::TreeNode* bound(Key key, bool after) const {
    const auto [found, parent, side] = locate(key);
    if (found != nullptr) return after ? found->neighbour(detail::TreeNode::right) : found;
    return parent != nullptr && side == detail::TreeNode::right ? parent->neighbour(side) : parent;
  }

  [[nodiscard]] V& existing(Key key) const {
    detail::TreeNode* const node = locate(key).found;
    if (node == nullptr) detail::fail_out_of_range("wirespan: the map has no such key");
    return static_cast<value_type*>(node->entry())->second;
  }

  detail::Tree tree_;
};

}
