// What `peek` returns for fields that hold messages: ranges of further peeks, never a `Lazy`, so
// that unchecked bytes cannot get into a struct.
#pragma once

#include "unchecked.hpp"

namespace wirespan::inline WIRESPAN_ABI {

template <class M>
class Peek;
template <class M>
class PeekRepeated;
template <class K, class V, Rule KeyRules = Rule::none>
class PeekMap;

namespace detail {

/// Makes elements of the payloads of a repeated field or a map, with `Make::from(Unchecked)`.
template <class Make>
class PeekSource {
 public:
  using Value = decltype(Make::from(Unchecked{}));

  WIRESPAN_INLINE bool start(View view, const Byte* origin, int depth) {
    origin_ = origin;
    depth_ = depth;
    return cursor_.start(view, WireType::length_delimited);
  }
  WIRESPAN_INLINE bool next() { return cursor_.next(); }
  [[nodiscard]] WIRESPAN_INLINE const Value read() const {
    return Make::from({View::of_wire(cursor_.payload, cursor_.limit), origin_, depth_});
  }
  [[nodiscard]] const void* position() const { return cursor_.payload.begin; }

 private:
  PayloadCursor cursor_;
  const Byte* origin_;
  int depth_;
};

template <class M>
struct MakePeek {
  WIRESPAN_INLINE static Peek<M> from(const Unchecked& message) { return Peek<M>(message); }
};

template <class K, class V, class Wire>
struct MakePeekEntry {
  WIRESPAN_INLINE static Entry<K, Peek<V>> from(const Unchecked& entry) {
    const Wire wire = Codec<Wire>::fill(entry.view);
    return {wire.key, Peek<V>(entry.child(Access::view(wire.value)))};
  }
};

template <class Make>
using PeekIterator = Iterator<PeekSource<Make>>;

template <class K, class V, Rule KeyRules>
using PeekEntryIterator = PeekIterator<MakePeekEntry<K, V, WireEntry<K, V, KeyRules, Rule::none>>>;

template <class K, class V, Rule KeyRules>
using PeekMapIterator =
    LastEntries<PeekEntryIterator<K, V, KeyRules>, KeysOf<K, V, KeyRules, Rule::none>>;

template <class ElementIterator>
class PeekRange {
 public:
  using iterator = ElementIterator;
  using value_type = typename iterator::value_type;

  PeekRange() = default;
  explicit PeekRange(const Unchecked& field) : field_(field) {}

  [[nodiscard]] WIRESPAN_INLINE iterator begin() const {
    return iterator(field_.view, field_.origin, field_.depth());
  }
  [[nodiscard]] WIRESPAN_INLINE iterator end() const { return iterator(); }
  [[nodiscard]] bool empty() const { return field_.view.data == nullptr; }
  /// Takes linear time.
  [[nodiscard]] std::size_t size() const {
    return static_cast<std::size_t>(std::distance(begin(), end()));
  }

 protected:
  Unchecked field_;
};

/// What `peek` returns for a member of a message in `parent`.
template <class Member>
WIRESPAN_INLINE Member peeked(const Member& member, const Unchecked& /*parent*/) {
  return member;
}
template <class M>
WIRESPAN_INLINE Peek<M> peeked(const Lazy<M>& member, const Unchecked& parent) {
  return Peek<M>(parent.child(Access::view(member)));
}
template <Message M>
WIRESPAN_INLINE PeekRepeated<M> peeked(const Repeated<M>& member, const Unchecked& parent) {
  return PeekRepeated<M>(parent.child(Access::view(member)));
}
template <class K, Message V, Rule KeyRules>
WIRESPAN_INLINE PeekMap<K, V, KeyRules> peeked(const Map<K, V, KeyRules>& member,
                                               const Unchecked& parent) {
  return PeekMap<K, V, KeyRules>(parent.child(Access::view(member)));
}
template <auto Case, class M, Constant Default>
WIRESPAN_INLINE Peek<M> peeked(const Alternative<Case, Lazy<M>, Default>& member,
                               const Unchecked& parent) {
  const Lazy<M> lazy = member;
  return peeked(lazy, parent);
}
template <auto Case, Simple T, Constant Default>
WIRESPAN_INLINE Optional<T, Default> peeked(const Alternative<Case, T, Default>& member,
                                            const Unchecked& /*parent*/) {
  return member.has_value() ? Optional<T, Default>(member()) : Optional<T, Default>();
}

template <auto Selector, class M>
WIRESPAN_INLINE auto peeked_field(const M& fields, const Unchecked& parent) {
  using Row = RowOf<M, Selector>;
  if constexpr (Row::Facts::shape == Shape::oneof && !Enum<decltype(Selector)>) {
    return (fields.*Selector).which();
  } else {
    return peeked(member_of<Row>(fields), parent);
  }
}

}
}
