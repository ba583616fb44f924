// What every step of loading a pool needs: memory, names, indexes, and a way to refuse.
#pragma once

#include "contents.hpp"
#include "features.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

inline constexpr std::size_t max_name_size = 1024;

/// How far an index may have to search. Only names or numbers that are made to collide reach it.
inline constexpr std::size_t max_collisions = 1024;

/// Untrusted text, made short and safe to show.
WIRESPAN_COLD inline std::string shown(std::string_view text) {
  const std::string_view start = text.substr(0, 200);
  return printable(start) + (start.size() == text.size() ? "" : "...");
}

inline std::string in_quotes(std::string_view text) {
  return std::string("\"").append(shown(text)).append("\"");
}

constexpr bool is_identifier(std::string_view name) {
  return !name.empty() && is_letter(name[0]) &&
         std::all_of(name.begin(), name.end(), [](char c) { return is_letter(c) || is_digit(c); });
}

/// The declaration that is being read.
struct Place {
  std::string_view file{};
  std::string_view scope{};
  std::string_view name{};
};

/// Everything that fails returns false, and leaves `error` set.
class Loading {
 public:
  explicit Loading(PoolContents& target) : pool(target) {}

  WIRESPAN_COLD bool refuse(std::initializer_list<std::string_view> cause) {
    std::string text;
    for (const std::string_view part : cause) text += part;
    const bool both = !place.scope.empty() && !place.name.empty();
    error = {text, shown(place.file), shown(place.scope) + (both ? "." : "") + shown(place.name)};
    return false;
  }

  /// Goes to a declaration in the current scope, and checks its name.
  bool enter(std::string_view name) {
    place.name = name;
    if (place.scope.size() + name.size() >= max_name_size)
      return refuse({"a full name may have ", std::to_string(max_name_size), " bytes at most"});
    return is_identifier(name) || refuse({"the name ", in_quotes(name), " is not an identifier"});
  }

  template <Plain T>
  std::span<T> array(std::size_t count) {
    T* const first = static_cast<T*>(pool.arena.allocate(count, sizeof(T)));
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }

  /// A lasting copy with a zero after it, and with its scope before it if that is not empty.
  std::string_view keep(std::string_view name, std::string_view scope = {}) {
    const std::size_t start = scope.empty() ? 0 : scope.size() + 1;
    char* const text = static_cast<char*>(pool.arena.allocate(start + name.size() + 1));
    text[scope.copy(text, scope.size())] = '.';
    text[start + name.copy(text + start, name.size())] = 0;
    return {text, start + name.size()};
  }

  template <class Options>
  void keep_options(const void* declaration, Lazy<Options> options) {
    const std::string_view bytes = proto::encoding_of(options, pool.arena);
    if (!bytes.empty()) pool.options.emplace(declaration, bytes);
  }

  /// Indexes a list by `hashes_of(item)`, an array in which 0 stands for no key.
  template <class Item, std::invocable<const Item&> Hashes>
  bool make_index(Index& index, std::span<Item> items, Hashes hashes_of) {
    if (items.size() <= longest_unindexed_list) return true;
    constexpr std::size_t keys_each = std::tuple_size_v<std::invoke_result_t<Hashes, const Item&>>;
    const auto bits = static_cast<std::uint32_t>(std::bit_width(items.size() * keys_each * 2));
    if (bits >= 32) return refuse({"there are too many declarations"});
    const std::span<std::uint32_t> table = array<std::uint32_t>(std::size_t{1} << bits);
    index = {table.data(), 32 - bits};
    for (std::uint32_t position = 0; const Item& item : items) {
      ++position;
      for (const std::uint32_t hash : hashes_of(item)) {
        std::size_t at = hash >> index.shift;
        for (std::size_t tried = 0; hash != 0 && table[at] != 0;
             at = (at + 1) & (table.size() - 1)) {
          if (++tried > max_collisions) return refuse({"too many names or numbers hash alike"});
        }
        if (hash != 0) table[at] = position;
      }
    }
    return true;
  }

  template <class Item>
  bool index_by_name(Index& index, std::span<Item> items) {
    return make_index(index, items,
                      [](const Item& item) { return std::array{hash_of(item.name)}; });
  }

  /// Refuses a name that the members of one declaration have twice.
  template <class Item>
  bool has_each_once(NamedList<Item> members) {
    for (const Item& member : members.items) {
      place.name = member.name;
      if (members.find(member.name) != &member) return refuse({"this name is declared twice"});
    }
    place.name = {};
    return true;
  }

  PoolContents& pool;
  Place place;
  SchemaError error;
};

}
