// Whether a type can lack a required field, at any level.
#pragma once

#include "table.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A search of the types that a message can hold. A generated table that reaches many types states
/// the answer. Where others are too many to search, it is yes, which costs only time.
class RequiredSearch {
 public:
  template <class M>
  constexpr bool finds_in([[maybe_unused]] int depth) {
    if constexpr (std::is_void_v<M>) {
      return false;
    } else if constexpr (requires { Schema<M>::may_lack_required; }) {
      return Schema<M>::may_lack_required;
    } else {
      constexpr std::string_view name = Schema<M>::name;  // Empty for a map's entry.
      for (std::size_t i = 0; i < count_ && !name.empty(); ++i) {
        if (hashes_[i] == hash<M> && names_[i] == name) return false;
      }
      if (count_ == capacity || depth == max_depth) return true;
      hashes_[count_] = hash<M>;
      names_[count_++] = name;
      return finds_among(typename Schema<M>::Fields{}, depth + 1);
    }
  }

 private:
  static constexpr std::size_t capacity = 512;
  static constexpr int max_depth = 100;

  template <class M>
  static constexpr std::uint32_t hash = hash_of(Schema<M>::name);

  template <class... Fields>
  constexpr bool finds_among(Table<Fields...>, [[maybe_unused]] int depth) {
    return !all({!has_rule(Fields::Facts::rules, Rule::required)...}) ||
           !all({!finds_in<std::conditional_t<Fields::Facts::type == FieldType::message,
                                              typename Fields::Facts::Value, void>>(depth)...});
  }

  std::uint32_t hashes_[capacity] = {};
  std::string_view names_[capacity] = {};
  std::size_t count_ = 0;
};

template <class M>
inline constexpr bool can_lack_required = RequiredSearch().finds_in<M>(0);

}
