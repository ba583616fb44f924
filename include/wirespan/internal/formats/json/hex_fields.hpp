// The bytes fields that a caller wants in hex, as names with commas between them.
#pragma once

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "../../../parsing.hpp"
#include "../reachable.hpp"
#include "names.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// The names in a list that is not empty, which may have spaces around them.
inline auto hex_names(std::string_view list) {
  return absl::StrSplit(absl::string_view(list.data(), list.size()), ',');
}

inline std::string_view without_spaces(absl::string_view name) {
  name = absl::StripAsciiWhitespace(name);
  return {name.data(), name.size()};
}

/// Whether `name` is a key of the field, alone or after the full name of its message.
inline bool is_name_of(const MessageDescriptor& type, const FieldDescriptor& field,
                       std::string_view name) {
  if (name == field.name) return true;
  if (is_member_of(type.name, name)) name.remove_prefix(type.name.size() + 1);
  return name == field.name || is_camel_case_of(field, name) ||
         (field.json_name != nullptr && name == field.json_name);
}

WIRESPAN_NOINLINE inline bool is_in_hex(std::string_view list, const MessageDescriptor& type,
                                        const FieldDescriptor& field) {
  if (value_field(field).type != FieldType::bytes) return false;
  for (const absl::string_view name : hex_names(list)) {
    if (is_name_of(type, field, without_spaces(name))) return true;
  }
  return false;
}

/// Empty, unless a name fits no bytes field that the root can hold. That field would be taken for
/// base64, which most hex also is.
inline std::string hex_fault(const HexFields& list, const MessageDescriptor& root,
                             Extensions extensions, Types types) {
  if (list.empty() || list.resolved_for == &root) return {};
  std::vector<std::string_view> left;
  for (const absl::string_view name : hex_names(list)) left.push_back(without_spaces(name));
  const auto has_the_last = [&left](const MessageDescriptor& type) {
    for (const FieldDescriptor& field : type.fields) {
      if (value_field(field).type != FieldType::bytes) continue;
      std::erase_if(left, [&](auto name) { return is_name_of(type, field, name); });
    }
    return left.empty();
  };
  if (find_reachable(root, extensions, types, has_the_last)) return {};
  return joined(root.name, " holds no bytes field \"", left[0], "\" to spell in hex");
}

}
