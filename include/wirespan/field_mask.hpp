// Field masks, as libprotobuf's FieldMaskUtil has them, except that a mask never keeps or changes
// what it does not name. They use the heap for scratch.
#pragma once

#include "dynamic.hpp"
#include "google/protobuf/field_mask.wirespan.hpp"
#include "internal/owning/masks.hpp"
#include "owned.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// The options of `trim_to_mask`.
struct TrimOptions {
  /// Keep required fields too, in every message that the mask goes through. A required sub-message
  /// that the mask does not name keeps only its own required fields.
  bool keep_required = false;
};

/// The options of `merge_masked`.
struct MaskedMergeOptions {
  /// A sub-message that a path ends at replaces the target's, and does not merge into it.
  bool replace_messages = false;
  /// A repeated field or a map replaces the target's, and is not appended to it.
  bool replace_repeated = false;
};

/// The paths of a mask, for the length of one call: from a `FieldMask` in any form, from a range of
/// strings, or as `{"name", "locality.bus_id"}`.
class MaskPaths {
 public:
  MaskPaths(std::initializer_list<std::string_view> paths) : paths_(paths) {}

  template <std::ranges::forward_range R>
    requires detail::Textual<std::ranges::range_reference_t<const R>> &&
             detail::Lasting<std::ranges::range_reference_t<const R>>
  MaskPaths(const R& paths) {
    for (const auto& path : paths) paths_.emplace_back(path);
  }

  template <detail::FormOf<google::protobuf::wire::FieldMask> Mask>
  MaskPaths(const Mask& mask) : MaskPaths(detail::Form<Mask>(mask).lazy.paths) {}

  [[nodiscard]] const std::vector<std::string_view>& paths() const& { return paths_; }

 private:
  std::vector<std::string_view> paths_;
};

namespace detail {

inline Owned<google::protobuf::wire::FieldMask> mask_of(const Paths& paths) {
  const Paths canonical = canonical_paths(paths);
  const std::vector<String> texts(canonical.begin(), canonical.end());
  return Owned(google::protobuf::wire::FieldMask{.paths = texts});
}

inline Replacing replacing_of(const MaskedMergeOptions& options) {
  return {options.replace_messages, options.replace_repeated};
}

/// Lets `edit` change a copy of the message's top level, which replaces that only after success.
Result<void, FieldError> edit_by_mask(MessageRef message, const MaskPaths& mask,
                                      std::invocable<MutableInstance, const MaskNode&> auto edit) {
  const MessageDescriptor& type = message.descriptor();
  const auto tree = mask_tree(type, mask.paths());
  if (!tree) return tree.error();
  Scratch scratch;
  const View view = Access::view(message);
  const MutableInstance copy = make_instance(type, scratch, view);
  if (const ErrorCode fault = edit(copy, *tree); fault != ErrorCode::ok)
    return FieldError(fault, describe(fault));
  std::memcpy(const_cast<void*>(view.data), copy.object, type.layout.size);
  return {};
}

/// An `Owned` or an owning struct: one that is changed without an arena of the caller's.
template <class T>
concept SelfContained = is_owned<T> || OwningMessage<T>;

/// Lets `edit` change a copy of the struct, and after success makes the `Owned` anew from that.
template <Message M>
Result<void, FieldError> remake(Owned<M>& owned, std::invocable<M&, Arena&> auto edit) {
  Arena scratch;
  M changed = *owned;
  const Result<void, FieldError> done = edit(changed, scratch);
  if (done) owned = Owned<M>(changed, owned);
  return done;
}

template <OwningMessage T>
Result<void, FieldError> merge_masked_in_place(T& target, LazyOf<T> source, const MaskNode& mask,
                                               const MaskedMergeOptions& options) {
  Arena scratch;
  const MutableInstance part = mutable_instance_of(source);
  Result<T> taken = trim(part, mask, false, scratch, depth_ceiling) ? Form<T>::keep(source)
                                                                    : Error(ErrorCode::too_deep);
  if (taken && merge_owned_by_mask(target, *taken, *part.type, mask, replacing_of(options)))
    return {};
  const ErrorCode fault = taken ? ErrorCode::too_large : taken.error().code();
  return FieldError(fault, describe(fault));
}

}

/// Whether every path names a field, through singular sub-messages only. The error has the first
/// that does not, with `no_such_field` or `wrong_type`.
inline Result<void, FieldError> validate_mask(const MessageDescriptor& type,
                                              const MaskPaths& mask) {
  const auto tree = detail::mask_tree(type, mask.paths());
  if (!tree) return tree.error();
  return {};
}

template <detail::Decodable M>
Result<void, FieldError> validate_mask(const MaskPaths& mask) {
  return validate_mask(descriptor<detail::LazyOf<M>>(), mask);
}

/// The mask that names every field of a type, for a caller to whom an empty mask means that.
[[nodiscard]] inline Owned<google::protobuf::wire::FieldMask> all_fields(
    const MessageDescriptor& type) {
  detail::Paths names;
  for (const FieldDescriptor& field : type.fields) names.push_back(field.name);
  return detail::mask_of(names);
}

template <detail::Decodable M>
[[nodiscard]] Owned<google::protobuf::wire::FieldMask> all_fields() {
  return all_fields(descriptor<detail::LazyOf<M>>());
}

/// Whether the mask has this path, or one that it lies below.
[[nodiscard]] inline bool mask_covers(const MaskPaths& mask, std::string_view path) {
  return std::ranges::any_of(mask.paths(), [path](auto one) { return detail::covers(one, path); });
}

/// What either covers: sorted, and with no path that another covers.
[[nodiscard]] inline Owned<google::protobuf::wire::FieldMask> mask_union(const MaskPaths& a,
                                                                         const MaskPaths& b) {
  detail::Paths both = a.paths();
  both.insert(both.end(), b.paths().begin(), b.paths().end());
  return detail::mask_of(both);
}

/// What both cover, in the same form.
[[nodiscard]] inline Owned<google::protobuf::wire::FieldMask> mask_intersection(
    const MaskPaths& a, const MaskPaths& b) {
  const detail::Paths left = detail::canonical_paths(a.paths());
  const detail::Paths right = detail::canonical_paths(b.paths());
  detail::Paths shared;
  for (auto x = left.begin(), y = right.begin(); x != left.end() && y != right.end();) {
    if (detail::covers(*x, *y)) {
      shared.push_back(*y++);
    } else if (detail::covers(*y, *x)) {
      shared.push_back(*x++);
    } else {
      ++(detail::comes_before(*x, *y) ? x : y);
    }
  }
  return detail::mask_of(shared);
}

/// Clears all that the mask does not cover, so an empty mask keeps nothing. Extensions and unknown
/// fields stay only inside a field that is named whole. It fails as `validate_mask` does, and then
/// changes nothing.
inline Result<void, FieldError> trim_to_mask(MessageRef message, const MaskPaths& mask,
                                             Arena& arena, const TrimOptions& options = {}) {
  return detail::edit_by_mask(message, mask, [&](auto instance, const auto& tree) {
    return detail::trim(instance, tree, options.keep_required, arena, depth_ceiling)
               ? ErrorCode::ok
               : ErrorCode::too_deep;
  });
}

/// The same for a `Mutable`, which is changed in place, or for an `Owned`, which is replaced by a
/// new one as by assignment.
template <detail::SelfContained T>
Result<void, FieldError> trim_to_mask(T& message, const MaskPaths& mask,
                                      const TrimOptions& options = {}) {
  if constexpr (OwningMessage<T>) {
    const MessageDescriptor& type = descriptor<detail::LazyOf<T>>();
    const auto tree = detail::mask_tree(type, mask.paths());
    if (!tree) return tree.error();
    detail::trim_owned(message, type, *tree, options.keep_required);
    return {};
  } else {
    return detail::remake(message, [&](auto& changed, Arena& arena) {
      return trim_to_mask(changed, mask, arena, options);
    });
  }
}

/// Applies an update. A number or string that the mask names gets the source's value, or is cleared
/// if that has none; sub-messages merge, and repeated fields and maps append. A path through a
/// sub-message that neither has changes nothing. What is taken is copied into the arena. It fails
/// for two types, as `validate_mask` does or as `merge` does, and then changes nothing.
inline Result<void, FieldError> merge_masked(MessageRef target, MessageView source,
                                             const MaskPaths& mask, Arena& arena,
                                             const MaskedMergeOptions& options = {}) {
  if (!detail::same_type(target.descriptor(), source.descriptor()))
    return detail::two_types(target.descriptor(), source.descriptor());
  return detail::edit_by_mask(target, mask, [&](auto instance, const auto& tree) {
    return detail::MaskedMerger(arena, detail::replacing_of(options))
        .run(instance, detail::Access::view(source), tree);
  });
}

/// The same with a source in any form, which may be a temporary.
template <detail::AnyForm Source>
  requires Message<detail::LazyOf<Source>>
Result<void, FieldError> merge_masked(detail::LazyOf<Source>& target, const Source& source,
                                      const MaskPaths& mask, Arena& arena,
                                      const MaskedMergeOptions& options = {}) {
  const detail::Form<Source> form(source);
  return merge_masked(MessageRef(target), MessageView(form.lazy), mask, arena, options);
}

/// The same for an `Owned`, which is replaced by a new one as by assignment, or for a `Mutable`,
/// which is changed in place. If that runs out of memory, or its unknown fields outgrow a message,
/// it keeps a part of the update.
template <detail::SelfContained T, detail::AnyForm Source>
  requires std::same_as<detail::LazyOf<T>, detail::LazyOf<Source>>
Result<void, FieldError> merge_masked(T& target, const Source& source, const MaskPaths& mask,
                                      const MaskedMergeOptions& options = {}) {
  if constexpr (OwningMessage<T>) {
    const auto tree = detail::mask_tree(descriptor<detail::LazyOf<T>>(), mask.paths());
    if (!tree) return tree.error();
    return detail::merge_masked_in_place(target, detail::Form<Source>(source).lazy, *tree, options);
  } else {
    return detail::remake(target, [&](auto& changed, Arena& arena) {
      return merge_masked(changed, source, mask, arena, options);
    });
  }
}

}
