// The member for a repeated field.
#pragma once

#include <algorithm>

#include "../schema/table.hpp"
#include "fixed_numbers.hpp"
#include "growable.hpp"
#include "numbers.hpp"
#include "singular.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <class R, class T>
concept ArrayOf = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
                  std::same_as<std::ranges::range_value_t<R>, T>;

/// An array that `Member` can be made from. Copying a `Member` also tries its constructors from
/// arrays, so that case is ruled out before the range concepts are instantiated.
template <class R, class T, class Member>
concept ArrayFor = !std::same_as<std::remove_cvref_t<R>, Member> && ArrayOf<R, T>;

/// What repeated fields and maps share: a range over a view, and the edits of its elements.
template <class T, class ElementIterator>
class Sequence {
 public:
  using value_type = T;
  using iterator = ElementIterator;

  [[nodiscard]] WIRESPAN_INLINE iterator begin() const { return iterator(view_); }
  [[nodiscard]] WIRESPAN_INLINE iterator end() const { return iterator(); }
  [[nodiscard]] bool empty() const {
    // On the wire, a run of numbers may be empty, but every other record is an element.
    return Scalar<T> && view_.is_wire() ? begin() == end() : view_.size == 0;
  }

  /// Appends in amortised constant time. Text is copied into the arena; what a message refers to
  /// stays borrowed. Other copies of the struct are not affected. In a map it does not look for the
  /// key, so an entry that it supersedes is still encoded: `edit` replaces one.
  NoReferenceFillTheValueFirstOrUseEdit push_back(Arena& arena, const T& value = {}) & {
    const T kept = arena.lasting<T>(value);
    View grown = view_.is_wire() ? unpack(arena, [](const T&) { return true; }) : view_;
    new (append_slot(grown, arena, sizeof(T))) T(kept);
    replace(arena, grown);
    return {};
  }
  template <Fleeting<T> Source>
  NoReferenceFillTheValueFirstOrUseEdit push_back(Arena& arena, Source&& temporary) & {
    return push_back(arena, T(temporary));
  }

  void push_back(const T& value) = delete;      // It needs memory: push_back(arena, value).
  void operator[](const auto&) const = delete;  // Would be linear: use index(arena), nth or find.

  void clear() & { view_ = {}; }

  /// Makes room for `capacity` elements, so that `push_back` copies nothing until then.
  void reserve(Arena& arena, std::size_t capacity) & {
    if (can_append(view_, arena) && header_of(view_).capacity >= capacity) return;
    replace(arena, unpack(arena, [](const T&) { return true; }, capacity));
  }

  /// Removes the elements for which `condition` holds, by copying the others into the arena.
  /// Returns how many went.
  template <std::predicate<const T&> Condition>
  std::size_t erase_if(Arena& arena, Condition condition) & {
    std::size_t erased = 0;
    const auto keep = [&](const T& value) {
      if (!condition(value)) return true;
      ++erased;
      return false;
    };
    replace(arena, unpack(arena, keep));
    return erased;
  }

 protected:
  constexpr Sequence() = default;
  constexpr explicit Sequence(View view) : view_(view) {}

  [[nodiscard]] std::size_t count() const {
    if (!view_.is_wire()) return view_.size;
    std::size_t total = 0;
    for (iterator at = begin(), last = end(); at != last; ++at) ++total;
    return total;
  }

  /// A growable copy of the elements that `keep` accepts.
  template <class Keep>
  View unpack(Arena& arena, Keep keep, std::size_t capacity = 0) const {
    View growable = make_growable(arena, (std::max)(capacity, count() + 1), sizeof(T));
    for (const T& value : *this) {
      if (keep(value)) new (append_slot(growable, arena, sizeof(T))) T(value);
    }
    return growable;
  }

  /// Only for elements that this object has just copied.
  std::span<T> own_elements() {
    return {static_cast<T*>(const_cast<void*>(view_.data)), view_.size};
  }

  /// The span of an edit of all elements that is under way, or null.
  std::span<T>* open_elements(Arena& arena) const {
    return OpenEdit::find<std::span<T>>(
        arena, this, OpenEdit::Part::elements,
        [this](std::span<T> elements) { return elements.data() == view_.data; });
  }

  /// Takes other elements. The span of an edit that is under way follows, as a vector would.
  void replace(Arena& arena, View elements) {
    std::span<T>* const open = open_elements(arena);
    view_ = elements;
    if (open != nullptr) *open = own_elements();
  }

  /// Calls `change` with the span of the elements, which `copy` copies unless they are open.
  void edit_elements(Arena& arena, auto& change, std::invocable auto copy) {
    if (std::span<T>* const open = open_elements(arena)) {
      change(*open);
      return;
    }
    view_ = copy();
    std::span<T> elements = own_elements();
    const OpenEdit open(arena, this, OpenEdit::Part::elements, &elements);
    change(elements);
  }

  View view_;

 private:
  friend struct Access;
};

template <class T, Rule Rules>
using NumberIterator =
    std::conditional_t<std::floating_point<T> || has_rule(Rules, Rule::fixed),
                       FixedIterator<Coding<T, Rules>>, VarintIterator<Coding<T, Rules>>>;

template <class T, Rule Rules>
using IteratorFor = std::conditional_t<Scalar<T>, NumberIterator<T, Rules>,
                                       Iterator<RecordSource<PayloadReader<T>>>>;

}

/// A repeated field: records of a decoded input, or an array. It borrows, and is a forward range
/// of values. `Rules` are those of its values: zigzag, fixed, closed or unchecked_utf8.
template <class T, Rule Rules = Rule::none>
class Repeated : public detail::Sequence<T, detail::IteratorFor<T, Rules>> {
  using Base = detail::Sequence<T, detail::IteratorFor<T, Rules>>;
  using Code = detail::Coding<T, Rules>;

 public:
  constexpr Repeated() = default;

  template <detail::ArrayFor<T, Repeated> R>
    requires detail::Lasting<R>
  constexpr Repeated(R&& values)
      : Base(detail::View::of_objects(std::ranges::data(values), std::ranges::size(values))) {}

  template <detail::ArrayFor<T, Repeated> R>
    requires(!detail::Lasting<R>)
  Repeated(R&& temporary) = delete;  // Would dangle: name the array, or use arena.array(values).

  /// Takes linear time on a decoded field.
  [[nodiscard]] std::size_t size() const {
    if constexpr (in_bulk) {
      if (this->view_.is_wire()) {
        std::size_t total = 0;
        for_each_run([&](detail::Range run) {
          total += varints ? detail::count_varints(run.begin, run.size()) : run.size() / sizeof(T);
        });
        return total;
      }
    }
    return this->count();
  }

  /// Element `index`, if there is one. Takes linear time on a decoded field: see `index`.
  Maybe<T> nth(std::size_t index) const {
    const detail::View view = this->view_;
    if (!view.is_wire()) {
      return index < view.size ? Maybe<T>(static_cast<const T*>(view.data)[index]) : Maybe<T>();
    }
    for (auto at = this->begin(), last = this->end(); at != last; ++at) {
      if (index-- == 0) return *at;
    }
    return {};
  }

  /// Copies as many elements as fit, and returns how many. Numbers are decoded in bulk.
  std::size_t copy_to(std::span<T> out) const {
    std::size_t copied = 0;
    if constexpr (in_bulk) {
      if (this->view_.is_wire()) {
        for_each_run([&](detail::Range run) { copied += copy_run(run, out.subspan(copied)); });
        return copied;
      }
    }
    for (auto at = this->begin(), last = this->end(); at != last && copied < out.size(); ++at) {
      out[copied++] = *at;
    }
    return copied;
  }

  /// The elements as an array, for indexing in constant time. A decoded field is read into the
  /// arena, one level deep.
  [[nodiscard]] std::span<const T> index(Arena& arena) const {
    const detail::View view = this->view_.is_wire() ? copy_into(arena) : this->view_;
    return {static_cast<const T*>(view.data), view.size};
  }

  /// Copies the elements into the arena, one level deep, and calls `change` with a `std::span<T>`
  /// of the copies, which is for use during that call. It takes linear time and memory, so put a
  /// loop inside it. An edit of this field from within `change` reaches the same span, and copies
  /// nothing.
  template <class Change>
  void edit(Arena& arena, Change&& change) & {
    this->edit_elements(arena, change, [&] { return copy_into(arena); });
  }
  void edit(Arena&) = delete;  // Edits are scoped: m.list.edit(arena, [](auto& elements) { ... }).

  /// Puts `value` before element `index`, or last if there is none, by copying the elements into
  /// the arena. Text is copied too.
  detail::NoReferenceFillTheValueFirstOrUseEdit insert(Arena& arena, std::size_t index,
                                                       const T& value = {}) & {
    this->replace(arena, copy_into(arena));
    this->push_back(arena, value);
    const std::span<T> all = this->own_elements();
    std::rotate(&all[(std::min)(index, all.size() - 1)], &all.back(), all.data() + all.size());
    return {};
  }
  template <detail::Fleeting<T> Source>
  auto insert(Arena& arena, std::size_t index, Source&& temporary) & {
    return insert(arena, index, T(temporary));
  }

  /// Removes the last element. False if there is none. A decoded field is first read into the
  /// arena, and the next `push_back` copies the others, as a copy of the struct may still hold this
  /// one.
  bool pop_back(Arena& arena) & {
    if (this->empty()) return false;
    detail::View rest = this->view_.is_wire() ? copy_into(arena) : this->view_;
    if (rest.size != 0) --rest.size;
    this->replace(arena, rest);
    return true;
  }

  /// Removes element `index`, by copying the others into the arena. False if there is none.
  bool erase(Arena& arena, std::size_t index) & {
    std::size_t at = 0;
    return this->erase_if(arena, [&](const T&) { return at++ == index; }) != 0;
  }

 private:
  static constexpr bool in_bulk =
      detail::Scalar<T> && !std::same_as<T, bool> && !detail::has_rule(Rules, Rule::closed);
  static constexpr bool varints = Code::wire_type == WireType::varint;

  void for_each_run(auto visit) const {
    detail::PayloadCursor cursor;
    for (bool more = cursor.start(this->view_, Code::wire_type); more; more = cursor.next()) {
      visit(cursor.payload);
    }
  }

  static std::size_t copy_run(detail::Range run, std::span<T> out) {
    if constexpr (varints) {
      constexpr detail::VarintKind kind = detail::varint_kind<Code>();
      return detail::decode_varints<kind>(run.begin, run.size(), out.data(), out.size());
    } else {
      const std::size_t available = run.size() / sizeof(T);
      const std::size_t taken = available < out.size() ? available : out.size();
      detail::copy_little<T>(out.data(), run.begin, taken);
      return taken;
    }
  }

  detail::View copy_into(Arena& arena) const {
    const std::size_t capacity = size();
    detail::View growable = detail::make_growable(arena, capacity + 1, sizeof(T));
    T* const first = static_cast<T*>(const_cast<void*>(growable.data));
    if constexpr (in_bulk) {
      growable.size = static_cast<std::uint32_t>(copy_to({first, capacity}));
    } else {
      for (auto at = this->begin(), last = this->end(); at != last && growable.size < capacity;
           ++at) {
        new (first + growable.size++) T(*at);
      }
    }
    detail::header_of(growable).used = growable.size;
    return growable;
  }
};

namespace detail {

template <class T, Rule R>
struct MemberTraits<Repeated<T, R>> : MemberFacts<T, Shape::repeated, R> {
  static constexpr bool known = Simple<T> || Message<T>;
};

}
}

template <class T, wirespan::Rule Rules>
inline constexpr bool std::ranges::enable_borrowed_range<wirespan::Repeated<T, Rules>> = true;
