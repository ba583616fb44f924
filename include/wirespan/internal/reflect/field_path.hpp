// From a mask's path, such as "locality.bus_id", to the fields that it names.
#pragma once

#include <vector>

#include "../schema/descriptor.hpp"
#include "field_error.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

using FieldPath = std::vector<const FieldDescriptor*>;

inline FieldError two_types(const MessageDescriptor& a, const MessageDescriptor& b) {
  return {ErrorCode::wrong_type, joined("two types: ", a.name, " and ", b.name)};
}

/// A `FieldMask` has a standard grammar: only names, through singular sub-messages.
inline Result<FieldPath, FieldError> resolve_mask_path(const MessageDescriptor& root,
                                                       std::string_view path) {
  FieldPath fields;
  const MessageDescriptor* type = &root;
  for (std::size_t start = 0; start <= path.size();) {
    const std::string_view name = path.substr(start, path.find('.', start) - start);
    start += name.size() + 1;
    if (type == nullptr) {
      return FieldError(ErrorCode::wrong_type,
                        joined("\"", fields.back()->name, "\" is not a singular message"), path);
    }
    const FieldDescriptor* const field = type->find(name);
    if (field == nullptr) {
      return FieldError(ErrorCode::no_such_field,
                        joined(type->name, " has no field \"", name, "\""), path);
    }
    if (fields.size() == depth_ceiling)
      return FieldError(ErrorCode::too_deep, describe(ErrorCode::too_deep), path);
    fields.push_back(field);
    type = field->shape < Shape::repeated ? field->message() : nullptr;
  }
  return fields;
}

}
