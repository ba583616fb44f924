// Whether two descriptors describe one C++ type. A shared library has its own copy of each, and two
// versions of a schema have the same names.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "../members/instance.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

inline bool same_enum(const EnumDescriptor* a, const EnumDescriptor* b) {
  if (a == b || a == nullptr || b == nullptr) return a == b;
  return a->name == b->name &&
         std::equal(a->values.begin(), a->values.end(), b->values.begin(), b->values.end(),
                    [](const EnumValue& x, const EnumValue& y) {
                      return x.number == y.number && x.name == y.name;
                    });
}

/// Leaves out the types of sub-messages.
inline bool same_level(const MessageDescriptor& a, const MessageDescriptor& b) {
  const auto same_field = [](const FieldDescriptor& x, const FieldDescriptor& y) {
    return x.number == y.number && x.name == y.name && x.type == y.type && x.shape == y.shape &&
           x.rules == y.rules && x.layout.offset == y.layout.offset &&
           same_enum(x.enumeration, y.enumeration);
  };
  return a.name == b.name && a.message_set == b.message_set && a.layout.size == b.layout.size &&
         a.layout.alignment == b.layout.alignment &&
         a.layout.unknown_fields == b.layout.unknown_fields &&
         std::equal(a.fields.begin(), a.fields.end(), b.fields.begin(), b.fields.end(), same_field);
}

/// By address, and failing that by the structure of all that the two can hold, which uses the heap.
inline bool same_type(const MessageDescriptor& a, const MessageDescriptor& b) {
  if (&a == &b || a.name != b.name) return &a == &b;
  using Pair = std::pair<const MessageDescriptor*, const MessageDescriptor*>;
  std::vector<Pair> pending{{&a, &b}};
  std::set<std::pair<std::uintptr_t, std::uintptr_t>> met;
  while (!pending.empty()) {
    const auto [x, y] = pending.back();
    pending.pop_back();
    if (x == y || !met.emplace(address(x), address(y)).second) continue;
    if (!same_level(*x, *y)) return false;
    for (std::size_t i = 0; i < x->fields.size(); ++i)
      pending.emplace_back(x->fields[i].message(), y->fields[i].message());
  }
  return true;
}

}
