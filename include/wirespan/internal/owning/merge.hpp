// Merging one owning struct into another.
#pragma once

#include "../write/quick.hpp"
#include "table.hpp"
#include "tables/merge.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Takes the parts of `from`. False if unknown fields have outgrown a message.
template <Tabled T>
bool merge_owned(T& to, T& from);

template <class M>
bool merge_owned(Mutable<M>& to, Mutable<M>& from) {
  return ByTable<>::merge(owning_table(&to), &to, &from);
}

template <class Facts, class Member>
bool merge_member(Member& to, Member& from) {
  if constexpr (Facts::shape == Shape::map) {
    for (auto& [key, value] : from) to.insert_or_assign(key, std::move(value));
  } else if constexpr (Facts::shape == Shape::repeated) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
  } else if constexpr (Facts::shape == Shape::implicit) {
    if (!is_zero<typename Facts::Value>(borrowed<typename Facts::Value>(from)))
      to = std::move(from);
  } else if (is_present(from)) {
    if constexpr (Facts::type == FieldType::message) {
      if (is_present(to)) return merge_owned(opened(to), opened(from));
    }
    to = std::move(from);
  }
  return true;
}

template <Tabled T>
bool merge_owned(T& to, T& from) {
  bool good = true;
  for_each_row<T>([&](auto row) {
    good &= merge_member<typename FieldAt<T, row>::Facts>(member_at<row>(to), member_at<row>(from));
  });
  if constexpr (KeepsUnknownFields<T>) {
    const Range added = unknown_view(from.unknown_fields).bytes();
    good &= Access::value(to.unknown_fields).append([added](Output& out) { out.payload(added); });
  }
  return good;
}

}
