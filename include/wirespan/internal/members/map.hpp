// The member for a map.
#pragma once

#include <algorithm>

#include "repeated.hpp"
#include "singular.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// A map entry as the message that it is on the wire.
template <class K, class V, Rule KeyRules, Rule ValueRules>
struct WireEntry {
  K key{};
  std::conditional_t<Simple<V>, V, Lazy<V>> value{};
};

template <class K, class V, Rule KeyRules, Rule ValueRules>
struct EntryReader {
  using Value = Entry<K, V>;
  using Wire = WireEntry<K, V, KeyRules, ValueRules>;

  WIRESPAN_INLINE static V value_of(const Wire& entry) {
    if constexpr (Simple<V>) {
      return entry.value;
    } else {
      return entry.value();
    }
  }

  WIRESPAN_INLINE static Value read(Range payload, const Byte* limit) {
    const Wire entry = Codec<Wire>::fill_inline(payload.begin, payload.end, limit);
    return {entry.key, value_of(entry)};
  }

  WIRESPAN_INLINE static bool admits([[maybe_unused]] Range payload) {
    if constexpr (has_rule(ValueRules, Rule::closed)) {
      return Coding<V, ValueRules>::admits(
          Codec<Wire>::fill(payload.begin, payload.end, payload.end).value);
    } else {
      return true;
    }
  }
};

/// A key to look for, which need not outlive the call.
template <class K>
using Lookup = std::conditional_t<std::same_as<K, String>, std::string_view, K>;

}

/// A map's entries in key order, each key once. It borrows from the arena of `Map::index`.
template <class K, class V>
class MapIndex : public std::span<const Entry<K, V>> {
 public:
  MapIndex() = default;

  /// The value for `key`, or null. Takes logarithmic time.
  [[nodiscard]] const V* find(detail::Lookup<K> key) const {
    const auto at = std::partition_point(
        this->begin(), this->end(), [key](const Entry<K, V>& entry) { return entry.key < key; });
    return at != this->end() && at->key == key ? &at->value : nullptr;
  }

 private:
  template <class, class, Rule, Rule>
  friend class Map;
  MapIndex(const Entry<K, V>* first, std::size_t count)
      : std::span<const Entry<K, V>>(first, count) {}
};

/// A map: records of a decoded input, or an array of entries. It borrows. Iteration and `size`
/// give the entries as written, also those that a later one supersedes; everything else sees only
/// the last entry for each key.
template <class K, class V, Rule KeyRules = Rule::none, Rule ValueRules = Rule::none>
class Map
    : public detail::Sequence<
          Entry<K, V>,
          detail::Iterator<detail::RecordSource<detail::EntryReader<K, V, KeyRules, ValueRules>>>> {
  using Reader = detail::EntryReader<K, V, KeyRules, ValueRules>;
  using Base = detail::Sequence<Entry<K, V>, detail::Iterator<detail::RecordSource<Reader>>>;

 public:
  constexpr Map() = default;

  template <detail::ArrayOf<Entry<K, V>> R>
    requires detail::Lasting<R>
  constexpr Map(R&& entries)
      : Base(detail::View::of_objects(std::ranges::data(entries), std::ranges::size(entries))) {}

  template <detail::ArrayOf<Entry<K, V>> R>
    requires(!detail::Lasting<R>)
  Map(R&& temporary) = delete;  // Would dangle: name the array, or use arena.map(entries).

  /// Takes linear time on a decoded field.
  [[nodiscard]] std::size_t size() const { return this->count(); }

  /// The value for `key`, if there is one. Takes linear time: see `index`.
  Maybe<V> find(detail::Lookup<K> key) const {
    const detail::View view = this->view_;
    if (!view.is_wire()) {
      const auto* const entries = static_cast<const Entry<K, V>*>(view.data);
      for (std::size_t i = view.size; i-- != 0;) {
        if (entries[i].key == key) return entries[i].value;
      }
      return {};
    }
    using Wire = typename Reader::Wire;
    Maybe<Wire> last;
    detail::PayloadCursor cursor;
    for (bool more = cursor.start(view, WireType::length_delimited); more; more = cursor.next()) {
      const detail::Range payload = cursor.payload;
      const Wire entry = Codec<Wire>::fill(payload.begin, payload.end, cursor.limit);
      if (entry.key == key && Reader::admits(payload)) last = entry;
    }
    return last ? Maybe<V>(Reader::value_of(*last)) : Maybe<V>();
  }

  /// Takes linear time.
  [[nodiscard]] bool contains(detail::Lookup<K> key) const { return find(key).has_value(); }

  /// Reads the entries into the arena, one level deep, and sorts them.
  [[nodiscard]] MapIndex<K, V> index(Arena& arena) const {
    using Element = Entry<K, V>;
    const std::span<const Element> written = arena.array(*this);
    auto* const order = static_cast<const Element**>(arena.allocate(written.size(), sizeof(void*)));
    for (std::size_t i = 0; i < written.size(); ++i) order[i] = &written[i];
    std::sort(order, order + written.size(), [](const Element* a, const Element* b) {
      return a->key != b->key ? a->key < b->key : a > b;
    });
    auto* const sorted = static_cast<Element*>(arena.allocate(written.size(), sizeof(Element)));
    std::size_t kept = 0;
    for (std::size_t i = 0; i < written.size(); ++i) {
      if (i == 0 || order[i]->key != order[i - 1]->key) new (sorted + kept++) Element(*order[i]);
    }
    return {sorted, kept};
  }

  /// The value for `key`, inserted if need be, to be assigned or changed. It is valid until the
  /// next edit of this field. The key is copied into the arena. Takes linear time: `push_back` adds
  /// a new key in constant time.
  V& edit(Arena& arena, detail::Lookup<K> key) & {
    const Maybe<V> old = find(key);
    Map edited = *this;  // So that running out of memory midway changes nothing.
    if (old.has_value()) edited.erase(arena, key);
    if constexpr (std::same_as<K, String>) key = arena.copy(key);
    V& value = edited.push_back(arena, {key, old.value_or({})}).value;
    *this = edited;
    return value;
  }

  /// Copies the entries into the arena as `index` does, and returns the copies, to be changed. They
  /// are valid until the next edit of this field.
  std::span<Entry<K, V>> edit_all(Arena& arena) & {
    const MapIndex<K, V> entries = index(arena);
    this->view_ = detail::View::of_objects(entries.data(), entries.size());
    return this->own_elements();
  }

  /// Removes every entry for `key`, by copying the others into the arena. False if there was none.
  bool erase(Arena& arena, detail::Lookup<K> key) & {
    return this->erase_if(arena, [key](const Entry<K, V>& entry) { return entry.key == key; }) != 0;
  }
};

template <class K, class V, Rule KeyRules, Rule ValueRules>
struct Schema<detail::WireEntry<K, V, KeyRules, ValueRules>> {
  using M = detail::WireEntry<K, V, KeyRules, ValueRules>;
  static constexpr std::string_view name = "";
  static constexpr bool discards_unknown_fields = true;
  static constexpr bool map_entry = true;
  // An undeclared value makes the whole entry unknown, which is for the map to judge.
  using Fields =
      Table<Field<1, "key", &M::key, KeyRules>,
            Field<2, "value", &M::value, ValueRules == Rule::closed ? Rule::none : ValueRules>>;
};

namespace detail {

template <class K, class V, Rule KeyRules, Rule ValueRules>
struct MemberTraits<Map<K, V, KeyRules, ValueRules>>
    : MemberFacts<WireEntry<K, V, KeyRules, ValueRules>, Shape::map,
                  has_rule(ValueRules, Rule::closed) ? Rule::closed : Rule::none> {
  static_assert(std::same_as<K, String> || std::integral<K>,
                "wirespan: a map's key must be an integer, a bool or a String");
  using Reader = EntryReader<K, V, KeyRules, ValueRules>;
  using Key = Coding<K, KeyRules>;
  using Mapped = Coding<V, ValueRules>;
  static constexpr bool known = Simple<V> || Message<V>;
};

}
}

template <class K, class V, wirespan::Rule KeyRules, wirespan::Rule ValueRules>
inline constexpr bool
    std::ranges::enable_borrowed_range<wirespan::Map<K, V, KeyRules, ValueRules>> = true;
template <class K, class V>
inline constexpr bool std::ranges::enable_borrowed_range<wirespan::MapIndex<K, V>> = true;
