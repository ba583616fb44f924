// Listing the required fields that a message lacks.
#pragma once

#include <vector>

#include "../read/field_list.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// Each function is false once the nesting has passed `depth`.
class MissingFields {
 public:
  explicit MissingFields(Extensions known) : extensions_(known) {}

  bool message(Instance instance, int depth) {
    if (depth < 0) return false;
    for (const FieldDescriptor& field : instance.type->fields) {
      if (field.has(Rule::required) && !instance.has(field)) {
        paths.push_back(prefix_ + std::string(field.name));
      }
    }
    FieldList list(instance, extensions_, scratch_, depth);
    for (ListedField listed{}; list.next(listed);) {
      if (listed.field->type == FieldType::message && !children(listed, depth)) return false;
    }
    return true;
  }

  std::vector<std::string> paths;

 private:
  bool children(const ListedField& listed, int depth) {
    const FieldDescriptor& field = *listed.field;
    std::string name(field.name);
    if (listed.is_extension) name = "(" + name + ")";
    const auto indexed = [&](std::size_t index) {
      return name + "[" + std::to_string(index) + "]";
    };
    if (field.shape == Shape::map) {
      const FieldDescriptor& value = field.message()->fields[1];
      if (value.type != FieldType::message) return true;
      for (const NumberedEntry& entry : sorted_entries(field, listed.owner.view(field), scratch_)) {
        if (!child(value, indexed(entry.position) + ".value", entry.value, depth)) return false;
      }
      return true;
    }
    if (field.shape != Shape::repeated) return child(field, name, listed.owner.get(field), depth);
    ElementCursor cursor(field, listed.owner.view(field));
    std::size_t index = 0;
    for (Datum element; cursor.next(element); ++index) {
      if (!child(field, indexed(index), element, depth)) return false;
    }
    return true;
  }

  bool child(const FieldDescriptor& field, const std::string& step, const Datum& value, int depth) {
    const std::size_t before = prefix_.size();
    prefix_.append(step) += '.';
    const bool good = with_instance(*field.message(), value.message, [&](Instance instance) {
      return message(instance, depth - 1);
    });
    prefix_.resize(before);
    return good;
  }

  Extensions extensions_;
  Arena scratch_;
  std::string prefix_;
};

}

/// The paths of all required fields that are absent, such as "many[1].id". It fails only for a
/// cycle.
template <Message M>
Result<std::vector<std::string>> missing_required(const M& message, Extensions known = {}) {
  detail::MissingFields missing(known);
  if (!missing.message(detail::instance_of(message), depth_ceiling))
    return Error(ErrorCode::too_deep);
  return std::move(missing.paths);
}

}
