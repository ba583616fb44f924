// Listing the required fields that a message lacks.
#pragma once

#include <vector>

#include "../members/form.hpp"
#include "../read/field_list.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Each function is false once the nesting has passed `depth`.
class MissingFields {
 public:
  explicit MissingFields(Extensions known) : extensions_(known) {}

  bool message(Instance instance, int depth) {
    if (depth < 0) return false;
    for_each_missing(instance, [this](const FieldDescriptor& field) { add_path(field); });
    FieldList list(instance, extensions_, scratch_, depth);
    for (ListedField listed{}; list.next(listed);) {
      if (listed.field->type == FieldType::message && !children(listed, depth)) return false;
    }
    return true;
  }

  std::vector<std::string> paths;

 private:
  WIRESPAN_NOINLINE void add_path(const FieldDescriptor& field) {
    paths.push_back(prefix_ + std::string(field.name));
  }

  bool children(const ListedField& listed, int depth) {
    const FieldDescriptor& field = *listed.field;
    if (field.shape < Shape::repeated)
      return child(listed, PathStep::no_index, listed.owner.get(field).message, depth);
    const Scratch::Scope scope(scratch_);
    if (field.shape == Shape::map) {
      if (field.message()->fields[1].type != FieldType::message) return true;
      const SortedEntries entries(field, listed.owner.view(field), scratch_);
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const NumberedEntry entry = entries[i];
        if (!child(listed, entry.position, entry.value.message, depth)) return false;
      }
      return true;
    }
    auto& cursor = scratch_.create<ElementCursor>(field, listed.owner.view(field));
    std::uint32_t index = 0;
    for (Datum element; cursor.next(element); ++index) {
      if (!child(listed, index, element.message, depth)) return false;
    }
    return true;
  }

  WIRESPAN_NOINLINE void add_step(const ListedField& listed, std::uint32_t index) {
    prefix_.append(listed.is_extension ? "(" : "")
        .append(listed.field->name)
        .append(listed.is_extension ? ")" : "");
    if (index != PathStep::no_index) prefix_.append("[").append(std::to_string(index)).append("]");
    prefix_.append(listed.field->shape == Shape::map ? ".value." : ".");
  }

  bool child(const ListedField& listed, std::uint32_t index, View view, int depth) {
    const MessageDescriptor* type = listed.field->message();
    if (listed.field->shape == Shape::map) type = type->fields[1].message();
    const std::size_t before = prefix_.size();
    add_step(listed, index);
    const bool good = with_instance(
        *type, view, scratch_, [&](Instance instance) { return message(instance, depth - 1); });
    prefix_.resize(before);
    return good;
  }

  Extensions extensions_;
  Scratch scratch_;
  std::string prefix_;
};

}
