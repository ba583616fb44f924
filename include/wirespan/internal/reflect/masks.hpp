// The paths of a field mask as a tree, and what it does to a message.
#pragma once

#include <algorithm>

#include "../../operations.hpp"
#include "field_path.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

using Paths = std::vector<std::string_view>;

/// Whether `inner` is `outer`, or lies below it.
inline bool covers(std::string_view outer, std::string_view inner) {
  return inner.starts_with(outer) && (inner.size() == outer.size() || inner[outer.size()] == '.');
}

/// By their names in turn, so that what a path covers follows it directly.
inline bool comes_before(std::string_view a, std::string_view b) {
  const auto rank = [](char c) { return c == '.' ? -1 : static_cast<Byte>(c); };
  return std::ranges::lexicographical_compare(a, b, {}, rank, rank);
}

/// Sorted, and without those that are empty or that another covers.
inline Paths canonical_paths(Paths paths) {
  std::ranges::sort(paths, comes_before);
  Paths kept;
  for (const std::string_view path : paths) {
    if (!path.empty() && (kept.empty() || !covers(kept.back(), path))) kept.push_back(path);
  }
  return kept;
}

/// A field that a mask names: the whole of it, if it has no children. They are in order of number.
struct MaskNode {
  const FieldDescriptor* field = nullptr;
  std::vector<MaskNode> children{};

  [[nodiscard]] const MaskNode* find(const FieldDescriptor& wanted) const {
    const auto at = std::ranges::lower_bound(children, &wanted, {}, &MaskNode::field);
    return at != children.end() && at->field == &wanted ? &*at : nullptr;
  }
};

/// The root stands for no field, so without children it names nothing.
inline Result<MaskNode, FieldError> mask_tree(const MessageDescriptor& type, const Paths& paths) {
  std::vector<FieldPath> resolved;
  for (const std::string_view path : paths) {
    auto fields = resolve_mask_path(type, path);
    if (!fields) return fields.error();
    resolved.push_back(std::move(*fields));
  }
  std::ranges::sort(resolved);  // What a path covers then follows it directly.
  MaskNode root;
  const FieldPath* last = nullptr;
  for (const FieldPath& path : resolved) {
    if (last != nullptr && std::ranges::mismatch(*last, path).in1 == last->end()) continue;
    last = &path;
    MaskNode* node = &root;
    for (const FieldDescriptor* field : path) {
      if (node->children.empty() || node->children.back().field != field)
        node->children.push_back({field});
      node = &node->children.back();
    }
  }
  return root;
}

/// What a trim leaves of a field: nothing, all, or in a sub-message what `part` covers.
struct Remainder {
  bool any;
  const MaskNode* part = nullptr;
};

inline Remainder remainder_of(const FieldDescriptor& field, const MaskNode& mask,
                              bool keep_required) {
  static const MaskNode only_required;
  if (const MaskNode* const named = mask.find(field))
    return {true, named->children.empty() ? nullptr : named};
  if (!keep_required || !field.has(Rule::required)) return {false};
  return {true, field.type == FieldType::message ? &only_required : nullptr};
}

/// Every level below `message` is copied before it is changed. False past `depth`.
inline bool trim(MutableInstance message, const MaskNode& mask, bool keep_required, Arena& arena,
                 int depth) {
  if (depth < 0) return false;
  message.set_unknown_fields({});
  for (const FieldDescriptor& field : message.type->fields) {
    const auto [any, part] = remainder_of(field, mask, keep_required);
    if (!any) message.clear(field);
    if (part != nullptr && message.has(field) &&
        !trim(edit_child(message, field, arena), *part, keep_required, arena, depth - 1)) {
      return false;
    }
  }
  return true;
}

/// Which fields a masked merge empties first, if a path ends at them.
struct Replacing {
  bool messages;
  bool lists;

  [[nodiscard]] bool applies_to(const FieldDescriptor& field) const {
    return field.shape >= Shape::repeated ? lists : messages || field.type != FieldType::message;
  }
};

class MaskedMerger {
 public:
  MaskedMerger(Arena& arena, Replacing replacing)
      : arena_(arena), replacing_(replacing), merger_(arena, false) {}

  /// Copies into the arena what the mask takes from `source`, and merges that.
  ErrorCode run(MutableInstance target, View source, const MaskNode& mask) {
    const MutableInstance taken = make_instance(*target.type, arena_, source);
    Cloner cloner(arena_);
    if (!trim(taken, mask, false, arena_, depth_ceiling)) return ErrorCode::too_deep;
    if (!cloner.adopt(taken, depth_ceiling)) return cloner.error().code();
    return merge(target, taken, mask) ? ErrorCode::ok : merger_.fault;
  }

 private:
  bool merge(MutableInstance target, Instance source, const MaskNode& mask) {
    for (const MaskNode& node : mask.children) {
      const FieldDescriptor& field = *node.field;
      // Opening a sub-message that neither has would make it present, and could switch a oneof.
      if (!node.children.empty() && !source.has(field) && !target.has(field)) continue;
      const Scratch::Scope scope(scratch_);
      const bool good =
          node.children.empty()
              ? merge_whole(target, source, field)
              : merge(edit_child(target, field, arena_),
                      instance_in(scratch_, *field.message(), source.get(field).message), node);
      if (!good) return false;
    }
    return true;
  }

  bool merge_whole(MutableInstance target, Instance source, const FieldDescriptor& field) {
    if (replacing_.applies_to(field)) target.clear(field);
    return !is_set(source, field) || merger_.merge_field(target, source, field, depth_ceiling);
  }

  Arena& arena_;
  Replacing replacing_;
  Merger merger_;
  Scratch scratch_;
};

}
