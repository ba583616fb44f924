// The member for a map.
#pragma once

#include <algorithm>

#include "../repeated.hpp"
#include "superseded.hpp"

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
    if constexpr (Text<K> && !Scalar<V>) {
      if (Range key{}, value{}; WIRESPAN_LIKELY(split_usual_entry(payload, key, value)))
        return {as_text(key.begin, key.end), PayloadReader<V>::read(value, limit)};
    }
    return read_any(payload, limit);
  }

  WIRESPAN_NOINLINE static Value read_any(Range payload, const Byte* limit) {
    const Wire entry = Codec<Wire>::fill(payload.begin, payload.end, limit);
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

template <class K, class V, Rule KeyRules, Rule ValueRules>
inline constexpr KeyFormat key_format{
    Coding<K, KeyRules>::type, Coding<K, KeyRules>::wire_type, sizeof(Entry<K, V>),
    has_rule(ValueRules, Rule::closed) ? &EntryReader<K, V, KeyRules, ValueRules>::admits
                                       : nullptr};

/// Names the keys' format without needing `V`, which is incomplete where a map is declared.
template <class K, class V, Rule KeyRules, Rule ValueRules>
struct KeysOf {
  static const KeyFormat& format() { return key_format<K, V, KeyRules, ValueRules>; }
};

template <class K, class V, Rule KeyRules, Rule ValueRules>
using WrittenIterator = Iterator<RecordSource<EntryReader<K, V, KeyRules, ValueRules>>>;

template <class K, class V, Rule KeyRules, Rule ValueRules>
using MapSequence = Sequence<Entry<K, V>, LastEntries<WrittenIterator<K, V, KeyRules, ValueRules>,
                                                      KeysOf<K, V, KeyRules, ValueRules>>>;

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

/// A map: records of a decoded input, or an array of entries. It borrows. It is a forward range
/// that gives each key once, with its last value, in the order in which those were written.
///
/// `begin` first passes over the keys. That needs no memory if they are in order, and only the
/// stack for up to 4,096 others. Beyond that it takes n log n time, and scratch from the heap.
template <class K, class V, Rule KeyRules = Rule::none, Rule ValueRules = Rule::none>
class Map : public detail::MapSequence<K, V, KeyRules, ValueRules> {
  using Reader = detail::EntryReader<K, V, KeyRules, ValueRules>;
  using Base = detail::MapSequence<K, V, KeyRules, ValueRules>;
  using Written = detail::WrittenIterator<K, V, KeyRules, ValueRules>;

 public:
  constexpr Map() = default;

  template <detail::ArrayFor<Entry<K, V>, Map> R>
    requires detail::Lasting<R>
  constexpr Map(R&& entries)
      : Base(detail::View::of_objects(std::ranges::data(entries), std::ranges::size(entries))) {}

  template <detail::ArrayFor<Entry<K, V>, Map> R>
    requires(!detail::Lasting<R>)
  Map(R&& temporary) = delete;  // Would dangle: name the array, or use arena.map(entries).

  /// The number of keys. It costs as much as to iterate.
  [[nodiscard]] std::size_t size() const {
    return static_cast<std::size_t>(std::distance(this->begin(), this->end()));
  }

  /// A forward range of all entries, also those that a later one supersedes. It borrows what the
  /// map does, and needs neither a pass over the keys nor memory.
  [[nodiscard]] detail::WrittenEntries<Written> as_written() const {
    return detail::WrittenEntries<Written>(Written(this->view_));
  }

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
    const std::span<const Element> written = written_array(arena);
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

  /// Calls `change` with the value for `key`, inserted if need be, which is for use during that
  /// call. A new key is copied into the arena, in amortised constant time. For a key that is there
  /// the entries are copied, so use `edit_all` to change many. An edit of this key from within
  /// `change` reaches the same object.
  template <class Change>
  void edit(Arena& arena, detail::Lookup<K> key, Change&& change) & {
    using detail::OpenEdit;
    const auto has_key = [key](const Entry<K, V>& entry) { return entry.key == key; };
    if (auto* const open =
            OpenEdit::find<Entry<K, V>>(arena, this, OpenEdit::Part::entry, has_key)) {
      if (contains(key)) return detail::apply_change(change, open->value);
      OpenEdit::detach(arena, open);
    }
    Entry<K, V>& entry = own_entry(arena, key);
    const void* const entries = this->view_.data;
    const OpenEdit open(arena, this, OpenEdit::Part::entry, &entry);
    detail::apply_change(change, entry.value);
    // An edit of another key from within has moved the entries, and left this one behind.
    if (this->view_.data != entries && !open.is_detached() && contains(entry.key))
      own_entry(arena, entry.key).value = entry.value;
  }
  void edit(Arena&, detail::Lookup<K>) =  // Edits are scoped: edit(arena, key, [](auto& value) {}).
      delete;

  /// Copies the entries into the arena as `index` does, and calls `change` with a
  /// `std::span<Entry<K, V>>` of the copies, as `Repeated::edit` does.
  template <class Change>
  void edit_all(Arena& arena, Change&& change) & {
    this->edit_elements(arena, change, [&] {
      const MapIndex<K, V> entries = index(arena);
      return detail::View::of_objects(entries.data(), entries.size());
    });
  }
  void edit_all(Arena&) = delete;  // Edits are scoped: edit_all(arena, [](auto& entries) { ... }).

  /// Removes every entry for `key`, by copying the others into the arena. False if there was none.
  bool erase(Arena& arena, detail::Lookup<K> key) & {
    return this->erase_if(arena, [key](const Entry<K, V>& entry) { return entry.key == key; }) != 0;
  }

 private:
  std::span<const Entry<K, V>> written_array(Arena& arena) const {
    const detail::View view = this->view_;
    if (!view.is_wire()) return {static_cast<const Entry<K, V>*>(view.data), view.size};
    const std::size_t capacity = as_written().size();
    auto* const first = static_cast<Entry<K, V>*>(arena.allocate(capacity, sizeof(Entry<K, V>)));
    std::size_t size = 0;
    for (Written at(view); at != Written() && size < capacity; ++at)
      new (first + size++) Entry<K, V>(*at);
    return {first, size};
  }

  /// The entry for `key`, inserted if need be, where no other copy of the struct sees it.
  Entry<K, V>& own_entry(Arena& arena, detail::Lookup<K> key) {
    const detail::KeyFormat& format = detail::key_format<K, V, KeyRules, ValueRules>;
    const K wanted = key;
    const auto sought = detail::MapKey::of_entry(format.type, &wanted);
    if (!detail::KeyTable::shows_distinct(this->view_, format, arena, &sought) && contains(key)) {
      if (this->open_elements(arena) == nullptr)
        this->view_ = this->unpack(arena, [](const Entry<K, V>&) { return true; });
      const std::span<Entry<K, V>> entries = this->own_elements();
      for (std::size_t i = entries.size(); i-- != 0;) {
        if (entries[i].key == key) return entries[i];
      }
    }
    this->push_back(arena, {wanted, {}});
    return this->own_elements().back();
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
