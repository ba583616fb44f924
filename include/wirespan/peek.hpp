// Looking at a little of a large message, and checking only that.
#pragma once

#include "internal/read/peek/step.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// For `Peek::get`: calls `visit` with each element of a repeated field or a map, in order, as the
/// scan meets it. `visit` returns nothing, or a `Result` whose error ends the scan. It is
/// copied, or borrowed through `std::ref`, as the function of `on` is.
template <auto Pointer, class Visit>
  requires std::is_member_object_pointer_v<decltype(Pointer)>
WIRESPAN_INLINE detail::Each<Pointer, detail::HeldFunction<Visit>> each(Visit&& visit) {
  return {detail::to_hold(std::forward<Visit>(visit))};
}

/// A message that has not been checked yet. It borrows the input, and is cheap to copy. Where
/// `decode` succeeds, a peek gives the same values; where a peek fails, `decode` does too. Errors
/// have offsets in the whole input, and paths from this message down. Nothing allocates.
template <class M>
class Peek {
 public:
  Peek() = default;
  explicit Peek(const detail::Unchecked& message) : message_(message) {}

  /// False for a sub-message that is absent, which reads as the default instance.
  [[nodiscard]] bool has_value() const { return message_.view.data != nullptr; }

  /// Takes the chosen fields of this level in one scan: one value, or a tuple of several. Each is
  /// named by a member pointer or by the case of a oneof, and comes as its member would, but:
  /// messages come as `Peek`, `PeekRepeated` and `PeekMap`; a oneof's other members as an
  /// `Optional`; and a oneof itself as its case. The visitors, made by `each`, may be called
  /// before damage further on is found.
  template <auto... Selectors, detail::Visitor... Visitors>
  WIRESPAN_INLINE auto get(Visitors... visitors) const {
    return detail::PeekStep<M, Selectors...>::run(message_, visitors...);
  }

  /// Checks this message and all below it, as `wirespan::decode` does.
  Result<M> decode(const PeekOptions& options = {}) const {
    const auto checked =
        detail::validate_all_levels(detail::descriptor_of<M>, message_,
                                    {options.partial, options.max_depth, options.extensions});
    if (!checked) return checked.error();
    return {std::in_place, [&] { return Codec<M>::fill(message_.view); }};
  }

 private:
  detail::Unchecked message_;
};

/// The input as an unchecked message. It reads nothing yet.
template <Message M>
WIRESPAN_INLINE Peek<M> peek(Bytes bytes, int max_depth = default_max_depth) {
  const detail::Range input = detail::range_of(bytes.empty() ? Bytes("") : bytes);
  if (bytes.size() > max_message_size)
    return Peek<M>({{}, input.begin, detail::Unchecked::too_large});
  return Peek<M>(
      {detail::View::of_wire(input, input.end), input.begin, detail::clamp_depth(max_depth)});
}

/// A repeated message field, as a forward range of `Peek<M>`. It borrows the input.
template <class M>
class PeekRepeated : public detail::PeekRange<detail::PeekIterator<detail::MakePeek<M>>> {
 public:
  using detail::PeekRange<detail::PeekIterator<detail::MakePeek<M>>>::PeekRange;
};

/// A map of messages, as a forward range of `Entry<K, Peek<V>>`. It borrows the input. It gives
/// each key once, as `Map` does, and at the same cost.
template <class K, class V, Rule KeyRules>
class PeekMap : public detail::PeekRange<detail::PeekMapIterator<K, V, KeyRules>> {
  using Written = detail::PeekEntryIterator<K, V, KeyRules>;

 public:
  using detail::PeekRange<detail::PeekMapIterator<K, V, KeyRules>>::PeekRange;

  /// All entries, also those that a later one supersedes, with no pass over the keys.
  [[nodiscard]] detail::WrittenEntries<Written> as_written() const {
    const detail::Unchecked& field = this->field_;
    return detail::WrittenEntries<Written>(Written(field.view, field.origin, field.depth()));
  }

  /// The last value for `key`, if there is one. Takes linear time.
  Maybe<Peek<V>> find(detail::Lookup<K> key) const {
    Maybe<Peek<V>> last;
    for (const auto& entry : as_written()) {
      if (entry.key == key) last = entry.value;
    }
    return last;
  }
};

}

template <class M>
inline constexpr bool std::ranges::enable_borrowed_range<wirespan::PeekRepeated<M>> = true;
template <class K, class V, wirespan::Rule KeyRules>
inline constexpr bool std::ranges::enable_borrowed_range<wirespan::PeekMap<K, V, KeyRules>> = true;
