// Looking at a little of a large message, and checking only that.
#pragma once

#include <tuple>

#include "peek_views.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <auto Pointer, class Visit>
struct Each {
  static constexpr auto pointer = Pointer;
  Visit visit;

  /// False, with `stop` set, if the visitor returned an error.
  template <class Element>
  WIRESPAN_INLINE bool hand_over(const Element& element, Error& stop) {
    if constexpr (std::is_void_v<decltype(visit(element))>) {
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

/// `DecodeOptions`, for braces in which a depth that is not given is no limit.
struct PeekDecodeOptions {
  bool partial = false;
  int max_depth = depth_ceiling;
  Extensions extensions{};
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
  WIRESPAN_INLINE bool number(const typename Facts::Value& value) {
    return visitor.hand_over(value, visits.stop);
  }

  template <class Facts, bool Packed>
  WIRESPAN_INLINE bool payload(Range bytes) {
    using Value = typename Facts::Value;
    if constexpr (Packed) {
      for (Value value{}; bytes.begin != bytes.end;) {
        bytes.begin = read_value<typename Facts::Code>(bytes.begin, bytes.end, limit(), value);
        if (bytes.begin == nullptr || (Facts::Code::admits(value) && !number<Facts>(value)))
          return false;
      }
      return true;
    } else if constexpr (Text<Value>) {
      return is_valid_flat<Facts, false>(bytes, limit()) &&
             visitor.hand_over(Value(as_text(bytes.begin, bytes.end)), visits.stop);
    } else if constexpr (Facts::shape == Shape::repeated) {
      return visitor.hand_over(Peek<Value>(visits.message.child(View::of_wire(bytes, limit()))),
                               visits.stop);
    } else {
      Value entry{};
      if (!scan_entry(entry, bytes, limit(), depth)) return false;
      if constexpr (has_rule(Facts::rules, Rule::closed)) {
        if (!Facts::Traits::Mapped::admits(entry.value)) return true;
      }
      const auto value = peeked(entry.value, visits.message.child({}));
      return visitor.hand_over(
          Entry<decltype(entry.key), std::remove_const_t<decltype(value)>>{entry.key, value},
          visits.stop);
    }
  }

  template <class Facts>
  WIRESPAN_INLINE const Byte* group(Range rest) {
    const Byte* const stop = LevelSink::group<Facts>(rest);
    return stop != rest.end && payload<Facts, false>({rest.begin, stop}) ? stop : rest.end;
  }

  WIRESPAN_INLINE void records(const Byte*, const Byte* last) { visits.resume = last; }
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
    if (WIRESPAN_LIKELY(!view.is_split() && message.depth >= 0)) {
      M fields = default_instance<M>;
      Error stop;
      Visits visits{message, stop, resume};
      Peeker<M, Chosen, Visitors...> peeker{
          {fields, {{}, view.limit(), message.depth}}, visits, {visitors...}};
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

  WIRESPAN_INLINE static Result<Values> values_of([[maybe_unused]] const M& fields,
                                                  [[maybe_unused]] const Unchecked& message) {
    if constexpr (sizeof...(Selectors) == 0) {
      return {};
    } else {
      return Values(peeked_field<Selectors>(fields, message)...);
    }
  }

  /// The visitors have had the elements before `resume`.
  template <class Chosen, class... Visitors>
  WIRESPAN_NOINLINE static Result<Values> run_generally(const Unchecked& message,
                                                        const Byte* resume, Visitors&... visitors) {
    const auto checked = validate_chosen(Codec<M>::descriptor(), message, Chosen::rows.numbers);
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

/// For `Peek::get`: calls `visit` with each element of a repeated field or a map, in order, as the
/// scan meets it. `visit` returns nothing, or a `Result` whose error ends the scan.
template <auto Pointer, class Visit>
  requires std::is_member_object_pointer_v<decltype(Pointer)>
WIRESPAN_INLINE detail::Each<Pointer, Visit> each(Visit visit) {
  return {std::move(visit)};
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

  /// Checks this message and all below it, as `wirespan::decode` does. The depth that `peek` was
  /// given still applies, and a `.max_depth` here can only lower it.
  Result<M> decode(const detail::PeekDecodeOptions& options = {}) const {
    return decode(DecodeOptions{options.partial, options.max_depth, options.extensions});
  }

  template <std::convertible_to<DecodeOptions> Options>
  Result<M> decode(const Options& options) const {
    const auto checked = detail::validate_all_levels(Codec<M>::descriptor(), message_, options);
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
  if (bytes.size() > max_message_size) return Peek<M>({{}, input.begin, -1, true});
  return Peek<M>(
      {detail::View::of_wire(input, input.end), input.begin, detail::clamp_depth(max_depth)});
}

}
