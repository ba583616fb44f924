// Pairing the numbers or strings of two lists whose order does not count.
#pragma once

#include <array>
#include <vector>

#include "../../read/cursors.hpp"
#include "tolerance.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// For each of two lists, which of its elements have a partner in the other.
using Paired = std::array<std::vector<bool>, 2>;

inline std::size_t count_elements(const FieldDescriptor& field, View list) {
  std::size_t count = 0;
  ElementCursor cursor(field, list);
  for (Datum element; cursor.next(element);) ++count;
  return count;
}

/// Pairs as many elements as can be, by a merge of their sorted keys. Of equal elements the first
/// get the partners. It keeps one key for each element.
template <class Key>
Paired pair_by_keys(const FieldDescriptor& field, std::array<View, 2> lists,
                    std::invocable<const Datum&> auto key_of, std::predicate<Key, Key> auto match) {
  std::array<std::vector<Key>, 2> keys;
  for (const std::size_t side : {0U, 1U}) {
    keys[side].reserve(count_elements(field, lists[side]));
    ElementCursor cursor(field, lists[side]);
    for (Datum element; cursor.next(element);) keys[side].push_back(key_of(element));
    std::ranges::sort(keys[side]);
  }
  auto& [left, right] = keys;
  std::size_t pairs = 0;  // Their keys move to the front.
  for (std::size_t i = 0, j = 0; i < left.size() && j < right.size();) {
    if (match(left[i], right[j])) {
      left[pairs] = left[i++];
      right[pairs++] = right[j++];
    } else {
      ++(left[i] < right[j] ? i : j);
    }
  }
  Paired paired;
  for (const std::size_t side : {0U, 1U}) {
    const std::span<const Key> kept(keys[side].data(), pairs);
    paired[side].reserve(keys[side].size());
    if (pairs == keys[side].size()) {
      paired[side].assign(pairs, true);
      continue;
    }
    std::vector<bool> taken(pairs);
    ElementCursor cursor(field, lists[side]);
    for (Datum element; cursor.next(element);) {
      const Key key = key_of(element);
      const auto place_of = [&](const Key& one) {
        return static_cast<std::size_t>(&one - kept.data());
      };
      const auto vacant = std::ranges::partition_point(
          kept, [&](const Key& one) { return one < key || (one == key && taken[place_of(one)]); });
      const bool found = vacant != kept.end() && *vacant == key;
      if (found) taken[place_of(*vacant)] = true;
      paired[side].push_back(found);
    }
  }
  return paired;
}

/// For a list of anything but messages.
WIRESPAN_NOINLINE inline Paired pair_values(const FieldDescriptor& field, std::array<View, 2> lists,
                                            Tolerance tolerance) {
  if (!is_scalar(field.type)) {
    return pair_by_keys<std::string_view>(
        field, lists, [](const Datum& element) { return element.text; }, std::equal_to());
  }
  // With a tolerance, a key is a number's bits, changed so that they rise with its value.
  const bool by_value = tolerance.applies_to(field.type);
  const std::uint64_t sign = std::uint64_t{1} << (8 * value_size(field.type) - 1);
  const std::uint64_t all = sign | (sign - 1);
  const auto key_of = [&](const Datum& element) {
    if (!by_value) return element.bits;
    const Real number(field.type, element.bits);
    return number.is_nan() ? all : element.bits ^ (number.is_negative() ? all : sign);
  };
  const auto number_of = [&](std::uint64_t key) {
    return Real(field.type, key ^ ((key & sign) != 0 ? sign : all));
  };
  return pair_by_keys<std::uint64_t>(field, lists, key_of, [&](std::uint64_t a, std::uint64_t b) {
    return by_value ? tolerance.match(number_of(a), number_of(b)) : a == b;
  });
}

}
