// Constant hash tables that stand beside lists, which so keep their declared order.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "../base/config.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Never 0, which stands for no key. An index uses the high bits.
constexpr std::uint32_t hash_of(std::int32_t number) {
  return (static_cast<std::uint32_t>(number) * 0x9e3779b1U) | 1;
}

/// Ignores case and underscores, so that one index serves every spelling of a field's name.
constexpr std::uint32_t hash_of(std::string_view name) {
  std::uint32_t hash = 0;
  for (const char *p = name.data(), *end = p + name.size(); p != end; ++p) {
    if (*p != '_') hash = (hash + (static_cast<unsigned char>(*p) | 0x20U)) * 0x01000193U;
  }
  return hash_of(static_cast<std::int32_t>(hash ^ hash >> 15));
}

/// Finds the items of one list by a key. Without a table, as for a short list, it tries them all.
struct Index {
  const std::uint32_t* table = nullptr;  ///< Positions from 1, and 0 where a search ends.
  std::uint32_t shift = 0;

  /// The first item that `matches`, or null. Only items with this key may match.
  template <class Item, class Key, class Matches>
  [[nodiscard]] constexpr const Item* find(std::span<const Item> items, const Key& key,
                                           Matches matches) const {
    if (table == nullptr) {
      for (const Item& item : items) {
        if (matches(item)) return &item;
      }
      return nullptr;
    }
    const std::uint32_t mask = ~std::uint32_t{0} >> shift;
    for (std::uint32_t at = hash_of(key) >> shift; table[at] != 0; at = (at + 1) & mask) {
      if (table[at] <= items.size() && matches(items[table[at] - 1])) return &items[table[at] - 1];
    }
    return nullptr;
  }
};

/// The keys of a list: `hash(item, which)` for each of `items` items and `keys_each` keys.
template <class K>
concept Keys = requires { K::items *K::keys_each, K::hash(0, 0); };

inline constexpr std::size_t longest_unindexed_list = 12;

/// Compilers limit the steps of one constant expression, so each hashes only so many items.
inline constexpr std::size_t hashed_together = 256;

template <Keys K, std::size_t First>
inline constexpr auto hashes_from = [] {
  constexpr std::size_t items =
      K::items - First < hashed_together ? K::items - First : hashed_together;
  struct {
    std::uint32_t all[items * K::keys_each];
  } hashes{};
  for (std::size_t i = 0; i < items * K::keys_each; ++i) {
    hashes.all[i] = K::hash(First + i / K::keys_each, i % K::keys_each);
  }
  return hashes;
}();

/// The table for so many keys has two to this power entries.
constexpr int bits_for(std::size_t keys) { return static_cast<int>(std::bit_width(keys * 3 / 2)); }

/// Enters a key of item `position`, from 1, unless its hash is 0.
constexpr void add_key(std::uint32_t* table, int bits, std::uint32_t hash, std::size_t position) {
  if (hash == 0) return;
  std::uint32_t at = hash >> (32 - bits);
  while (table[at] != 0) at = (at + 1) & ((std::uint32_t{1} << bits) - 1);
  table[at] = static_cast<std::uint32_t>(position);
}

template <Keys K>
inline constexpr int table_bits = bits_for(K::items * K::keys_each);

template <Keys K, std::size_t... Part>
constexpr auto make_table(std::index_sequence<Part...>) {
  constexpr std::size_t keys_in_part = hashed_together * K::keys_each;
  const std::uint32_t* const parts[] = {hashes_from<K, Part * hashed_together>.all...};
  struct {
    std::uint32_t all[std::size_t{1} << table_bits<K>];
  } table{};
  for (std::size_t i = 0; i < K::items * K::keys_each; ++i) {
    add_key(table.all, table_bits<K>, parts[i / keys_in_part][i % keys_in_part],
            i / K::keys_each + 1);
  }
  return table;
}

template <Keys K>
inline constexpr auto table_of =
    make_table<K>(std::make_index_sequence<(K::items + hashed_together - 1) / hashed_together>{});

/// The index whose table a generated header states.
template <std::size_t Size>
constexpr Index stated_index(const std::uint32_t (&table)[Size]) {
  return {table, static_cast<std::uint32_t>(32 - std::countr_zero(Size))};
}

template <Keys K>
inline constexpr Index index_of{};
template <Keys K>
  requires(K::items > longest_unindexed_list)
inline constexpr Index index_of<K>{table_of<K>.all, 32 - table_bits<K>};

}
