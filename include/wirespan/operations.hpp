// What is done to a whole message: copying, merging, comparing and hashing it, listing what it
// lacks, and getting and setting its extensions.
#pragma once

#include "decode.hpp"
#include "encode.hpp"
#include "internal/reflect/clone.hpp"
#include "internal/reflect/equality.hpp"
#include "internal/reflect/extensions.hpp"
#include "internal/reflect/merge.hpp"
#include "internal/reflect/required.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// A copy that refers to nothing but the arena. It fails only for a cycle, or past the limits.
/// Takes linear time.
template <Message M>
Result<M> clone(const M& message, Arena& arena) {
  M copy = message;
  detail::Cloner cloner(arena);
  if (!cloner.adopt(detail::mutable_instance_of(copy), depth_ceiling)) return cloner.error();
  return copy;
}

/// libprotobuf's `MergeFrom`: set values replace, sub-messages merge, repeated fields append,
/// and a map's entries replace those with their keys, for which the map is copied. Extensions
/// append as unknown fields do. It fails only for a cycle or past the limits, and then `target` is
/// unchanged.
template <Message M>
Result<void> merge(M& target, const M& source, Arena& arena, const MergeOptions& options = {}) {
  const Result<M> from = options.borrow ? Result<M>(source) : clone(source, arena);
  if (!from) return from.error();
  M merged = target;
  detail::Merger merger(arena, false);
  if (!merger.merge(detail::mutable_instance_of(merged), {&*from}, depth_ceiling))
    return Error(merger.fault);
  target = merged;
  return {};
}

/// libprotobuf's `MergeFromString`. Required fields are judged after merging. On failure `target`
/// is unchanged.
template <Message M>
Result<void> merge(M& target, Bytes bytes, Arena& arena, const MergeOptions& options = {}) {
  const auto valid = validate<M>(bytes, {true, options.max_depth, options.extensions});
  if (!valid) return valid;
  M merged = target;
  const auto done = detail::merge_bytes(
      detail::mutable_instance_of(merged), bytes, arena, options, detail::can_lack_required<M>,
      [&] { return encoded_size(merged, {.max_depth = depth_ceiling}); });
  if (!done) return done;
  target = merged;
  return {};
}

/// `==`, with the listed extensions compared by value instead of as unknown fields.
template <detail::AnyForm M>
[[nodiscard]] bool equal(const M& a, const M& b, Extensions known) {
  return detail::EqualityNeedsWirespanHpp<M>::equal(a, b, known);
}

/// Agrees with `==`, and is what `std::hash<M>` gives. It may differ between builds, and is no
/// defence against chosen collisions. May use the heap.
template <detail::AnyForm M>
[[nodiscard]] std::size_t hash(const M& message) {
  detail::Hasher hasher;
  hasher.message(detail::instance_of(detail::Form<M>(message)), depth_ceiling);
  return hasher.result();
}

/// The paths of all required fields that are absent, such as "many[1].id". It fails only for a
/// cycle.
template <detail::AnyForm M>
Result<std::vector<std::string>> missing_required(const M& message, Extensions known = {}) {
  detail::MissingFields missing(known);
  if (!missing.message(detail::instance_of(detail::Form<M>(message)), depth_ceiling))
    return Error(ErrorCode::too_deep);
  return std::move(missing.paths);
}

/// Checks and reads an extension, as the member that a field of its kind would be. It borrows
/// what the message does, takes time linear in the unknown fields, and allocates nothing.
template <detail::ExtensionName E>
Result<typename E::Member> get_extension(const typename E::Extendee& message, E /*extension*/,
                                         const DecodeOptions& options = {}) {
  static_assert(
      !detail::MessageSet<typename E::Extendee>,
      "wirespan: reading a MessageSet needs an arena: get_extension(message, name, arena)");
  return detail::extension_in<E>(detail::Access::view(message.unknown_fields), options);
}

/// The same for a MessageSet, whose items are first copied into the arena.
template <detail::ExtensionName E>
  requires detail::MessageSet<typename E::Extendee>
Result<typename E::Member> get_extension(const typename E::Extendee& message, E /*extension*/,
                                         Arena& arena, const DecodeOptions& options = {}) {
  return detail::extension_in<E>(detail::plain_unknown_fields(detail::instance_of(message), arena),
                                 options);
}

/// Replaces an extension by encoding `value`, with the other unknown fields, into the arena; `{}`
/// clears it. It fails as `encode` with `.partial` does, and then the message is unchanged.
template <detail::ExtensionName E>
Result<void> set_extension(typename E::Extendee& message, E /*extension*/,
                           const typename E::Member& value, Arena& arena) {
  const typename E::Holder holder{value};
  return detail::replace_extension(detail::mutable_instance_of(message),
                                   detail::instance_of(holder), arena);
}

}

template <wirespan::Message M>
struct std::hash<M> {
  std::size_t operator()(const M& message) const { return wirespan::hash(message); }
};
