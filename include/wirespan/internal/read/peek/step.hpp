// One call of `Peek::get`: a scan for the chosen fields, and the general code where that stops.
#pragma once

#include <tuple>

#include "../handlers/dispatch.hpp"
#include "../handlers/held_function.hpp"
#include "views.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

template <auto Pointer, class Visit>
struct Each {
  static constexpr auto pointer = Pointer;
  Visit visit;

  /// False, with `stop` set, if the visitor returned an error.
  template <class Element>
  WIRESPAN_INLINE bool hand_over(const Element& element, Error& stop) {
    if constexpr (!keeps_its_state<Visit, Element>()) {
      return false;
    } else if constexpr (std::is_void_v<decltype(visit(element))>) {
      visit(element);
    } else if (const auto result = visit(element); WIRESPAN_UNLIKELY(!result)) {
      stop = result.error();
      return false;
    }
    return true;
  }
};

template <class T>
inline constexpr bool is_each = false;
template <auto Pointer, class Visit>
inline constexpr bool is_each<Each<Pointer, Visit>> = true;

template <class T>
concept Visitor = is_each<T>;

template <class... Values>
struct Together {
  using Type = std::tuple<Values...>;
};
template <class Value>
struct Together<Value> {
  using Type = Value;
};
template <>
struct Together<> {
  using Type = void;
};

/// How far the visitors of one call have come.
struct Visits {
  const Unchecked& message;
  Error& stop;
  const Byte* resume;  ///< They have had the elements before this.
};

/// Hands the elements of a repeated field or a map to a visitor.
template <class Each>
struct VisitingSink : LevelSink {
  Each& visitor;
  Visits& visits;

  template <class Facts>
  WIRESPAN_INLINE bool number(const typename Facts::Value& content) {
    return value<Facts>(content);
  }

  template <class Facts, bool Packed>
  WIRESPAN_INLINE bool payload(Range bytes) {
    if constexpr (Packed && Facts::Code::wire_type == WireType::varint) {
      if (bytes.size() > shortest_batch) return in_batches<Facts>(*this, bytes);
    }
    return Dispatch::payload<Facts, Packed>(*this, bytes);
  }

  template <class Facts>
  WIRESPAN_INLINE const Byte* group(Range rest) {
    const Byte* const stop = LevelSink::group<Facts>(rest);
    return stop != rest.end && payload<Facts, false>({rest.begin, stop}) ? stop : rest.end;
  }

  WIRESPAN_INLINE void records(const Byte*, const Byte* last) { visits.resume = last; }

  static constexpr std::size_t shortest_batch = 16;

  /// A function of its own, so that a recursion of peeks has no batch in its frames.
  template <class Facts>
  WIRESPAN_NOINLINE static bool in_batches(VisitingSink sink, Range bytes) {
    NumberBatch batch;
    return Dispatch::batches<Facts>(sink, bytes, batch);
  }

  // What `Dispatch` calls.

  static std::nullptr_t batch() { return nullptr; }

  template <class Facts>
  WIRESPAN_INLINE static bool undeclared(std::uint64_t) {
    return true;
  }

  template <class Facts>
  WIRESPAN_INLINE bool value(const typename Facts::Value& content) {
    return visitor.hand_over(content, visits.stop);
  }

  template <class Facts>
  WIRESPAN_INLINE bool message(Range bytes) {
    return visitor.hand_over(
        Peek<typename Facts::Value>(visits.message.child(View::of_wire(bytes, limit()))),
        visits.stop);
  }

  template <class Facts>
  WIRESPAN_INLINE bool entry(Range bytes) {
    typename Facts::Value wire{};
    if (!scan_entry(wire, bytes, limit(), depth)) return false;
    if constexpr (has_rule(Facts::rules, Rule::closed)) {
      if (!Facts::Traits::Mapped::admits(wire.value)) return true;
    }
    const auto mapped = peeked(wire.value, visits.message.child({}));
    return visitor.hand_over(
        Entry<decltype(wire.key), std::remove_const_t<decltype(mapped)>>{wire.key, mapped},
        visits.stop);
  }
};

template <class M, class Chosen, class... Visitors>
struct Peeker : LevelFiller<M, Chosen> {
  Visits& visits;
  std::tuple<Visitors&...> visitors;

  template <std::size_t I>
  WIRESPAN_INLINE auto sink() {
    constexpr std::size_t which = first_true({selects<FieldAt<M, I>, Visitors::pointer>...});
    if constexpr (which == sizeof...(Visitors)) {
      return LevelFiller<M, Chosen>::template sink<I>();
    } else {
      return VisitingSink<std::tuple_element_t<which, std::tuple<Visitors...>>>{
          this->level, std::get<which>(visitors), visits};
    }
  }
};

/// One call of `Peek::get`.
template <class M, auto... Selectors>
struct PeekStep {
  using Values = typename Together<decltype(peeked_field<Selectors>(M{}, {}))...>::Type;

  template <Visitor... Visitors>
  WIRESPAN_INLINE static Result<Values> run(const Unchecked& message, Visitors&... visitors) {
    static_assert(((RowOf<M, Visitors::pointer>::Facts::shape >= Shape::repeated) && ...),
                  "wirespan: each<...> is for a repeated field or a map");
    static_assert(!(is_selected<Visitors::pointer> || ...),
                  "wirespan: name a field in get<...> or in each<...>, not in both");
    using Chosen = Choice<M, Selectors..., Visitors::pointer...>;
    const View view = message.view;
    const Byte* resume = view.begin();
    if (WIRESPAN_LIKELY(!view.is_split() && message.levels >= 0)) {
      M fields = default_instance<M>;
      Error stop;
      Visits visits{message, stop, resume};
      Peeker<M, Chosen, Visitors...> peeker{
          {fields, {{}, view.limit(), message.depth()}}, visits, {visitors...}};
      if (WIRESPAN_LIKELY(scan_records(view.bytes(), peeker) == view.end()))
        return values_of(fields, message);
      if (stop.code() != ErrorCode::ok) return stop;
      resume = visits.resume;
    }
    // The slow way works on copies, so that the quick way's variables can stay in registers.
    Result<Values> result = run_generally<Chosen>(Unchecked(message), resume, visitors...);
    return result;
  }

 private:
  template <auto Pointer>
  static constexpr bool is_selected = (same_constant<Pointer, Selectors> || ...);

  /// Becomes a field's value where the tuple has it. A copy of a value that has just been written
  /// in parts would wait for those stores.
  template <auto Selector>
  struct InPlace {
    const M& fields;
    const Unchecked& message;
    WIRESPAN_INLINE operator decltype(peeked_field<Selector>(fields, message))() const {
      return peeked_field<Selector>(fields, message);
    }
  };

  template <auto Selector>
  WIRESPAN_INLINE static auto element(const M& fields, const Unchecked& message) {
    if constexpr (Simple<decltype(peeked_field<Selector>(fields, message))>) {
      return peeked_field<Selector>(fields, message);
    } else {
      return InPlace<Selector>{fields, message};
    }
  }

  WIRESPAN_INLINE static Result<Values> values_of([[maybe_unused]] const M& fields,
                                                  [[maybe_unused]] const Unchecked& message) {
    if constexpr (sizeof...(Selectors) == 0) {
      return {};
    } else if constexpr (sizeof...(Selectors) == 1) {
      return peeked_field<Selectors...>(fields, message);
    } else {
      return {std::in_place, [&]() WIRESPAN_INLINE_LAMBDA {
                return Values(element<Selectors>(fields, message)...);
              }};
    }
  }

  /// The visitors have had the elements before `resume`.
  template <class Chosen, class... Visitors>
  WIRESPAN_NOINLINE static Result<Values> run_generally(const Unchecked& message,
                                                        const Byte* resume, Visitors&... visitors) {
    const auto checked = validate_chosen(descriptor_of<M>, message, Chosen::rows.numbers);
    if (!checked) return checked.error();
    M fields = default_instance<M>;
    fill(mutable_instance_of(fields), message.view);
    if constexpr (sizeof...(Visitors) != 0) {
      M rest = fields;
      if (resume != message.view.begin()) {
        rest = default_instance<M>;
        fill(mutable_instance_of(rest),
             View::of_wire({resume, message.view.end()}, message.view.limit()));
      }
      Error stop;
      const auto hand_over_all = [&]<class Each>(Each& visitor) {
        for (const auto& element : peeked(rest.*Each::pointer, message)) {
          if (!visitor.hand_over(element, stop)) return false;
        }
        return true;
      };
      if (!(hand_over_all(visitors) && ...)) return stop;
    }
    return values_of(fields, message);
  }
};

}
