// The types that a message can hold, for options that name a field wherever it occurs.
#pragma once

#include <set>

#include "names.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Calls `is_wanted` with each type at most once, until it is true. The types that the root's own
/// fields lead to come first, and then the holders of the extensions and what an Any may hold.
bool find_reachable(const MessageDescriptor& root, Extensions extensions, Types types,
                    std::predicate<const MessageDescriptor&> auto is_wanted) {
  std::set<const MessageDescriptor*> met{nullptr};
  const auto search_from = [&](const MessageDescriptor& start) {
    for (std::vector pending{&start}; !pending.empty();) {
      const MessageDescriptor* const type = pending.back();
      pending.pop_back();
      if (!met.insert(type).second) continue;
      if (is_wanted(*type)) return true;
      for (const FieldDescriptor& field : type->fields)
        pending.push_back(value_field(field).message());
    }
    return false;
  };
  return search_from(root) ||
         std::ranges::any_of(extensions,
                             [&](const auto& one) { return search_from(one.holder()); }) ||
         std::ranges::any_of(types, [&](const auto& type) { return search_from(*type); }) ||
         (types.loaded != nullptr && std::ranges::any_of(types.loaded->items, search_from));
}

}
