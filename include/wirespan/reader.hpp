// Reading a message in one checked pass, through handlers.
#pragma once

#include <tuple>

#include "frame.hpp"
#include "internal/read/handlers/handing.hpp"
#include "internal/read/peek/views.hpp"
#include "schema.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// The handler of one field, which is named by its member pointer, a member of a oneof by its
/// `Case`, and an extension by its constant. `function` gets each value in wire order: a number, an
/// enum, a `String` or `Bytes` that borrows the input, or a `const Reader<C>&`; for a map, a key
/// and a value. For a whole oneof it gets each `Case`, before that member's value.
///
/// It returns nothing, a `Flow`, or a `Result<void>` whose error ends the read. The handler keeps
/// its own copy of the function, and borrows one that is given as `std::ref(function)`. A named
/// function that changes its own state needs that, and does not compile without it.
template <auto Selector, class Function>
[[nodiscard]] WIRESPAN_INLINE constexpr detail::OnFor<Selector, Function> on(Function&& function) {
  return {detail::to_hold(std::forward<Function>(function))};
}

/// The handler of every field of the table that has none of its own. `function` gets the field
/// first, with constant `field.number` and `field.name`.
template <class Function>
[[nodiscard]] WIRESPAN_INLINE constexpr detail::OnFor<detail::AnyField{}, Function> on_any(
    Function&& function) {
  return {detail::to_hold(std::forward<Function>(function))};
}

/// The handler of unknown fields, each as a `RawField`. Extensions that have no handler are among
/// them, and so are undeclared values of a closed enum and the map entries that hold one.
template <class Function>
[[nodiscard]] WIRESPAN_INLINE constexpr detail::OnFor<detail::UnknownField{}, Function> on_unknown(
    Function&& function) {
  return {detail::to_hold(std::forward<Function>(function))};
}

/// One occurrence of a sub-message, for the length of its handler's call. That is the whole of an
/// element of a list or a value of a map. A singular sub-message may occur again, to be merged.
template <class M>
class Reader {
 public:
  WIRESPAN_INLINE explicit Reader(const detail::Occurrence& occurrence) : value_(occurrence) {}
  Reader(const Reader&) = delete;  // It ends with its handler's call: take a const Reader<M>&.
  Reader& operator=(const Reader&) = delete;

  /// Reads this message as `wirespan::read` does. It gives `Flow::stop` if the whole read has
  /// ended, here or before: then no handler runs again, and `wirespan::read` says why.
  template <detail::Handler... Handlers>
  WIRESPAN_INLINE Flow read(Handlers&&... handlers) const {
    if (WIRESPAN_UNLIKELY(value_.state.status != detail::ReadState::reading)) return Flow::stop;
    using Set = detail::HandlerSet<M, std::index_sequence_for<Handlers...>,
                                   std::remove_reference_t<Handlers>...>;
    detail::Handing<M, Set> handing(value_.state, value_.depth, Set{{handlers}...},
                                    value_.continues);
    return handing.read(value_) ? Flow::proceed : Flow::stop;
  }

  /// The last values of singular numbers, strings and oneofs in this occurrence, from one scan: one
  /// value, or a tuple of several, named and typed as in `Peek::get`. At a fault they are absent,
  /// and the read ends. So it does, with `too_fragmented`, in a later fragment of a singular
  /// sub-message, whose values may lie in an earlier one: handlers and `peek` can merge them.
  template <auto... Selectors>
    requires(sizeof...(Selectors) != 0)
  [[nodiscard]] WIRESPAN_INLINE auto get() const {
    static_assert((is_plain_value<Selectors> && ...),
                  "wirespan: Reader::get is for singular numbers, strings and oneofs. Give a "
                  "sub-message or a repeated field a handler");
    using Chosen = detail::Choice<M, Selectors...>;
    M fields = detail::default_instance<M>;
    if (WIRESPAN_UNLIKELY(!value_.extent.is_plain() || value_.continues ||
                          !detail::scan_level<Chosen>(fields, value_.extent.bytes,
                                                      value_.state.limit, value_.depth))) {
      fields = get_slowly(value_, Chosen::rows.numbers);
    }
    if constexpr (sizeof...(Selectors) == 1) {
      return detail::peeked_field<Selectors...>(fields, {});
    } else {
      return std::tuple(detail::peeked_field<Selectors>(fields, {})...);
    }
  }

 private:
  friend struct detail::Access;

  template <auto Selector, class Facts = typename detail::RowOf<M, Selector>::Facts>
  static constexpr bool is_plain_value =
      Facts::shape < Shape::repeated &&
      (Facts::type != FieldType::message ||
       (Facts::shape == Shape::oneof && !detail::Enum<decltype(Selector)>));

  WIRESPAN_NOINLINE static M get_slowly(detail::Occurrence message,
                                        std::span<const std::uint32_t> numbers) {
    M fields = detail::default_instance<M>;
    if (message.continues) {
      message.state.refuse_fragment(message.extent.bytes.begin);
    } else if ((message.extent.end_tag() == 0 || message.find_end()) &&
               detail::fill_level(detail::mutable_instance_of(fields), message.extent, numbers,
                                  message.state.limit, message.depth)) {
      return fields;
    }
    message.state.end(detail::ReadState::at_fault);
    return detail::default_instance<M>;
  }

  mutable detail::Occurrence value_;
};

/// Reads a record of a stream, with an error's offset in the whole stream.
template <Message M, std::derived_from<FrameView> Framed, detail::Handler... Handlers>
WIRESPAN_INLINE Result<void> read(const Framed& frame, const ReadOptions& options,
                                  Handlers&&... handlers) {
  if (WIRESPAN_UNLIKELY(frame.payload.size() > max_message_size))
    return Error(ErrorCode::too_large, {.offset = frame.offset});
  const detail::Range input = detail::range_of(frame.payload);
  detail::ReadState state(options.extensions, options.skip_unread);
  state.limit = input.end;
  Reader<M>({{input}, state, detail::clamp_depth(options.max_depth)}).read(handlers...);
  if (WIRESPAN_LIKELY(state.status == detail::ReadState::reading && !state.needs_walk)) return {};
  return detail::outcome_of(detail::descriptor_of<M>, input, state,
                            {options.partial, options.max_depth, options.extensions}, frame.offset);
}

template <Message M, std::derived_from<FrameView> Framed, detail::Handler... Handlers>
WIRESPAN_INLINE Result<void> read(const Framed& frame, Handlers&&... handlers) {
  return wirespan::read<M>(frame, ReadOptions{}, handlers...);
}

/// Checks the whole input in one pass, and calls the handlers with what it meets: every occurrence
/// of a field in wire order, and each element of a repeated one. A value is checked before its
/// handler sees it, and the verdict is that of `validate`. Takes linear time and allocates nothing.
///
/// HANDLERS MAY HAVE RUN ON A MESSAGE THAT IS THEN REFUSED: act on what they gathered only after
/// success. A handler that returns `Flow::stop` ends the read with success, and the rest unchecked.
template <Message M, detail::Handler... Handlers>
WIRESPAN_INLINE Result<void> read(Bytes bytes, const ReadOptions& options, Handlers&&... handlers) {
  return wirespan::read<M>(FrameView{bytes}, options, handlers...);
}

template <Message M, detail::Handler... Handlers>
WIRESPAN_INLINE Result<void> read(Bytes bytes, Handlers&&... handlers) {
  return wirespan::read<M>(FrameView{bytes}, ReadOptions{}, handlers...);
}

}
