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
      M fields{};  // Only the chosen members are ever used, so the compiler drops the others.
      Error stop;
      PeekScanner scanner{{{view.begin(), view.end(), view.limit()}, nullptr, message.depth}};
      const auto in_order = [&]<std::size_t... I>(std::index_sequence<I...>)
                                WIRESPAN_INLINE_LAMBDA {
                                  return (take<FieldAt<M, Chosen::rows.indices[I]>>(
                                              scanner, fields, message, stop, visitors...) &&
                                          ...);
                                };
      for (bool going = scanner.more(); going;) {
        const Byte* const before = scanner.p;
        going = in_order(std::make_index_sequence<Chosen::rows.indices.size()>{}) &&
                scanner.skip_others<Chosen>() && scanner.p != before;
      }
      if (WIRESPAN_LIKELY(scanner.p == view.end())) return values_of(fields, message);
      if (stop.code() != ErrorCode::ok) return stop;
      resume = scanner.p;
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
    M fields{};
    fill(mutable_instance_of(fields), message.view);
    if constexpr (sizeof...(Visitors) != 0) {
      M rest = fields;
      if (resume != message.view.begin()) {
        rest = {};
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

  template <class Row>
  WIRESPAN_INLINE static bool take(PeekScanner& scanner, M& fields, const Unchecked&, Error&) {
    return scanner.take<typename Row::Facts>(member_of<Row>(fields));
  }

  template <class Row, class First, class... Others>
  WIRESPAN_INLINE static bool take(PeekScanner& scanner, M& fields, const Unchecked& message,
                                   Error& stop, First& first, Others&... others) {
    using Facts = typename Row::Facts;
    if constexpr (!selects<Row, First::pointer>) {
      return take<Row>(scanner, fields, message, stop, others...);
    } else {
      if constexpr (is_scannable<Facts>) {
        while (scanner.at<Facts::tag>()) {
          if (!visit_record<Facts>(scanner, message, stop, first) || !scanner.more()) return false;
        }
      }
      return true;
    }
  }

  /// Hands over the elements of the record at the scanner, and passes it.
  template <class Facts, class Each>
  WIRESPAN_INLINE static bool visit_record(PeekScanner& scanner, const Unchecked& message,
                                           Error& stop, Each& visitor) {
    using Code = typename Facts::Code;
    using Value = typename Facts::Value;
    const Byte* const after_tag = scanner.p + tag_size<Facts::tag>;
    Range payload{};
    if constexpr (is_scalar(Facts::type) && !Facts::packed) {
      Value value{};
      payload.end = scanner.read_number<Code>(after_tag, value);
      if (payload.end == nullptr || !visitor.hand_over(value, stop)) return false;
    } else {
      if (!read_payload(after_tag, scanner.end, payload)) return false;
      if (!visit_payload<Facts>({payload.begin, payload.end, scanner.limit}, message, stop,
                                visitor))
        return false;
    }
    scanner.p = payload.end;
    return true;
  }

  template <class Facts, class Each>
  WIRESPAN_INLINE static bool visit_payload(Cursor payload,
                                            [[maybe_unused]] const Unchecked& message, Error& stop,
                                            Each& visitor) {
    using Value = typename Facts::Value;
    const Range bytes{payload.p, payload.end};
    if constexpr (Facts::packed) {
      for (Value value{}; payload.p != payload.end;) {
        payload.p = payload.read_number<typename Facts::Code>(payload.p, value);
        if (payload.p == nullptr || !visitor.hand_over(value, stop)) return false;
      }
      return true;
    } else if constexpr (Text<Value>) {
      if (Facts::Code::checked_text && !is_utf8(bytes, payload.limit)) return false;
      return visitor.hand_over(Value(as_text(bytes.begin, bytes.end)), stop);
    } else if constexpr (Facts::shape == Shape::repeated) {
      return visitor.hand_over(Peek<Value>(message.child(View::of_wire(bytes, payload.limit))),
                               stop);
    } else {
      Value entry{};
      Scanner<Checking::this_level, true> inner{payload, nullptr, 0};
      scan_fields(&entry, inner, std::make_index_sequence<2>{});
      if (inner.p != payload.end || message.depth <= 0) return false;
      const auto value = peeked(entry.value, message.child({}));
      return visitor.hand_over(
          Entry<decltype(entry.key), std::remove_const_t<decltype(value)>>{entry.key, value}, stop);
    }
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
  /// given still applies.
  Result<M> decode(const DecodeOptions& options = {.max_depth = depth_ceiling}) const {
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
