// Messages that own their contents: `Mutable<M>`, and structs of standard types with a table by
// hand.
//
// With this header, `decode` and every operation that reads a whole message take them too. They use
// the heap, and running out of it throws as the standard containers do.
#pragma once

#include <map>

#include "internal/owning/extensions.hpp"
#include "internal/owning/form.hpp"
#include "internal/owning/merge.hpp"
#include "wirespan.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// `decode` into a message that exists, whose strings, vectors and sub-messages keep their memory.
/// After a failure it holds what was read until then. The bytes may lie inside it.
template <OwningMessage T>
Result<void> decode_into(T& target, detail::BytesArgument bytes,
                         const DecodeOptions& options = {}) {
  return detail::Form<T>::assign_apart(target, bytes, options, detail::Contents::replaced);
}

/// libprotobuf's `MergeFromString`. After a failure the target also holds what was read until then.
/// The bytes may lie inside it.
template <OwningMessage T>
Result<void> merge(T& target, detail::BytesArgument bytes, const DecodeOptions& options = {}) {
  return detail::Form<T>::assign_apart(target, bytes, options, detail::Contents::merged);
}

/// libprotobuf's `MergeFrom`. The source may be the target or a part of it, and its parts are taken
/// if it is moved in. It fails only if unknown fields outgrow a message.
template <OwningMessage T, class Source>
  requires std::same_as<std::remove_cvref_t<Source>, T>
Result<void> merge(T& target, Source&& source) {
  T taken(std::forward<Source>(source));
  if (!detail::merge_owned(target, taken)) return Error(ErrorCode::too_large);
  return {};
}

/// The same from a lazy struct, which is copied first. It also fails as `assign` does.
template <OwningMessage T, std::same_as<detail::LazyOf<T>> Source>
Result<void> merge(T& target, const Source& source) {
  Result<T> copy = detail::Form<T>::keep(source);
  if (!copy) return copy.error();
  return wirespan::merge(target, *std::move(copy));
}

/// Copies a lazy struct into an owning one, or a member of the first into a member of the second
/// that holds the same type. It fails only for a cycle or past the limits, and then changes
/// nothing.
template <class Part, class LazyPart>
  requires std::is_trivially_copyable_v<LazyPart>
Result<void> assign(Part& target, const LazyPart& source) {
  constexpr bool has_presence = detail::HasPresence<Part>;
  std::conditional_t<has_presence, std::optional<detail::ValueIn<Part>>, Part> copy{};
  detail::Keeper keeper;
  keeper.member(detail::blank(copy), source);
  if (keeper.fault != ErrorCode::ok) return Error(keeper.fault);
  if constexpr (!has_presence) {
    target = std::move(copy);
  } else if (copy) {
    target = *std::move(copy);
  } else {
    target = Part{};
  }
  return {};
}

/// The reverse. The copy refers to nothing but the arena.
template <detail::Plain LazyPart, class Part>
Result<void> assign(LazyPart& target, const Part& source, Arena& arena) {
  LazyPart copy{};
  detail::Lender lender(arena, true);
  lender.member(copy, source);
  if (lender.too_deep) return Error(ErrorCode::too_deep);
  // A member of a oneof takes only a temporary, and if that is absent leaves another that is
  // active.
  target = static_cast<LazyPart&&>(copy);
  return {};
}

/// A copy of a lazy struct that owns its contents. It fails as `assign` does.
template <Message M>
Result<Mutable<M>> to_mutable(const M& message) {
  return detail::Form<Mutable<M>>::keep(message);
}

/// A lazy copy in the arena, as for reflection. It fails only for nesting past `depth_ceiling`.
template <OwningMessage T>
Result<detail::LazyOf<T>> to_lazy(const T& message, Arena& arena) {
  detail::LazyOf<T> lazy{};
  if (const auto done = assign(lazy, message, arena); !done) return done.error();
  return lazy;
}

/// Compares as lazy structs do, through scratch memory.
template <class M>
bool operator==(const Mutable<M>& a, const Mutable<M>& b) {
  return equal(a, b, {});
}

template <Message M>
bool operator==(const Mutable<M>& a, const M& b) {
  return wirespan::operator==(detail::Form<Mutable<M>>(a).lazy, b);
}

/// The text format on one line, as for a lazy struct. Needs text.hpp.
template <class Sink, class M>
  requires detail::Printable<Mutable<M>>
void AbslStringify(Sink& sink, const Mutable<M>& message) {
  sink.Append(detail::PrintingNeedsTextHpp<Mutable<M>>::one_line(message));
}

}

template <class M>
struct std::hash<wirespan::Mutable<M>> {
  std::size_t operator()(const wirespan::Mutable<M>& message) const {
    return wirespan::hash(message);
  }
};
