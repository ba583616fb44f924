// The typed scan as `read`: it checks each value, and hands it to its handler.
//
// `Reader::read` makes a `Handing`, which is the scan's visitor for one occurrence of a message
// (see scan.hpp). For each field that gives a `HandingSink`, with the field's handler built in as a
// type, so that the compiler can inline it. A field without a handler gets `Nobody`, and is only
// checked.
//
// The recursion runs through the user's code. For a sub-message the sink makes a `Reader` and calls
// the handler, which may call `read` on it or may not. When the handler returns, `finish` checks
// the sub-message if it has not been opened. So every byte is checked, and only once.
//
// Invariants:
//
// 1. A value has been checked before its handler sees it. A sub-message has not: its own values
//    are checked one by one.
// 2. No level returns an error. The first thing that ends the read is noted in the one `ReadState`,
//    and every function after that returns false. `outcome_of` then works out the result.
// 3. Required fields and split sub-messages are only suspected here, by marks. The walk judges them
//    at the end.
//
// Decoding a small `Mutable` is this same code, with handlers that assign: see
// owning/assigners.hpp.
#pragma once

#include "handlers.hpp"

namespace wirespan::inline WIRESPAN_ABI {

template <class M>
class Reader;

namespace detail {

/// A `Reader` without its operations, for the library's own handlers, which work on the occurrence.
template <class M>
class BareReader {
 public:
  WIRESPAN_INLINE explicit BareReader(const Occurrence& occurrence) : value_(occurrence) {}

 private:
  friend struct Access;
  mutable Occurrence value_;
};

template <class OnValue>
concept TakesBareReaders = OnValue::takes_bare_readers;

template <class OnValue, class M>
using ReaderFor = std::conditional_t<TakesBareReaders<OnValue>, BareReader<M>, Reader<M>>;

/// The sink of one field. Each of its three handlers may be `Nobody`:
///
///   OnValue    gets each value. With a `take_run` it checks and takes a packed run as a whole.
///   OnCase     hears which member of a oneof has come, before that member's value.
///   OnUnknown  gets a value that the field's closed enum does not declare.
///
/// `Unread` is passed to `ValidatingSink`, where it chooses typed code or tables for a sub-message
/// that has no handler: see `below` in validator.hpp.
template <class OnValue, class OnCase, class OnUnknown, int Unread>
struct HandingSink : MarkingSink {
  static constexpr Varints varints =
      std::same_as<OnValue, Nobody> ? Varints::branchless : Varints::stepwise;
  WIRESPAN_NO_UNIQUE_ADDRESS OnValue on_value;
  WIRESPAN_NO_UNIQUE_ADDRESS OnCase on_case;
  WIRESPAN_NO_UNIQUE_ADDRESS OnUnknown on_unknown;
  bool in_later_fragment;  ///< Of the message that has this field.

  template <class Facts>
  WIRESPAN_INLINE bool number(const typename Facts::Value& content) {
    return value<Facts>(content);
  }

  template <class Facts, bool Packed>
  WIRESPAN_INLINE bool payload(Range bytes) {
    if constexpr (is_unread<Facts>) {
      return (state().skips || validating().template payload<Facts, Packed>(bytes)) &&
             announce_case<Facts>();
    } else if constexpr (Packed && requires { on_value.take_run(bytes, limit()); }) {
      return on_value.take_run(bytes, limit());
    } else {
      return Dispatch::payload<Facts, Packed>(*this, bytes);
    }
  }

  /// A group has no length, so its reader gets the rest of the parent, and finds the end by
  /// reading.
  template <class Facts>
  WIRESPAN_INLINE const Byte* group(Range rest) {
    const ReaderFor<OnValue, typename Facts::Value> child(
        Occurrence{{rest, end_tag_of(Facts::tag)}, state(), depth - 1, continues<Facts>()});
    const bool good = depth > 0 && announce<Facts>() && on_value(state(), child) && finish(child);
    return good ? Access::value(child).extent.bytes.end : rest.end;
  }

 private:
  friend struct Dispatch;

  /// No handler could get anything of this field.
  template <class Facts>
  static constexpr bool is_unread =
      std::same_as<OnValue, Nobody> &&
      (std::same_as<OnUnknown, Nobody> || !has_rule(Facts::rules, Rule::closed));

  [[nodiscard]] WIRESPAN_INLINE ReadState& state() const {
    return static_cast<ReadState&>(validation);
  }
  [[nodiscard]] WIRESPAN_INLINE ValidatingSink<Unread> validating() const {
    return {static_cast<const MarkingSink&>(*this)};
  }

  /// Whether this occurrence of a singular sub-message may continue an earlier one, in which case
  /// `Reader::get` must refuse it. Ask before `announce`, which marks the field as met.
  template <class Facts>
  [[nodiscard]] WIRESPAN_INLINE bool continues() const {
    constexpr bool matters = Facts::shape < Shape::repeated && !TakesBareReaders<OnValue>;
    return matters && (in_later_fragment || (seen & bit) != 0);
  }

  template <class Facts>
  WIRESPAN_INLINE bool announce_case() {
    if constexpr (Facts::shape == Shape::oneof) {
      return on_case(state(), Facts::Traits::choice);
    } else {
      return true;
    }
  }

  template <class Facts>
  WIRESPAN_INLINE bool announce() {
    mark<Facts>();
    return announce_case<Facts>();
  }

  template <template <class> class AnyReader, class M>
  WIRESPAN_INLINE static bool finish(const AnyReader<M>& child) {
    return Access::value(child).template finish<M>();
  }

  // What `Dispatch` calls.

  [[nodiscard]] WIRESPAN_INLINE NumberBatch* batch() const { return &state().batch; }

  template <class Facts>
  WIRESPAN_INLINE bool undeclared(std::uint64_t bits) {
    return on_unknown(state(), RawField{Facts::number, WireType::varint, bits});
  }

  template <class Facts>
  WIRESPAN_INLINE bool value(const typename Facts::Value& content) {
    return announce<Facts>() && on_value(state(), content);
  }

  template <class Facts>
  WIRESPAN_INLINE bool message(Range bytes) {
    const ReaderFor<OnValue, typename Facts::Value> child(
        Occurrence{{bytes}, state(), depth - 1, continues<Facts>()});
    return depth > 0 && announce<Facts>() && on_value(state(), child) && finish(child);
  }

  /// An entry is read whole before its handler runs, as its key may come last, or twice.
  template <class Facts>
  WIRESPAN_INLINE bool entry(Range bytes) {
    using Wire = typename Facts::Value;
    using Mapped = typename Facts::Traits::Mapped;
    Wire wire{};
    bool unusual = false;
    if (WIRESPAN_UNLIKELY(!scan_entry(wire, bytes, limit(), depth))) {
      // A struct of its own, so that `wire` can stay in registers.
      Wire general{};
      if (depth <= 0 || !fill_level(mutable_instance_of(general), {bytes}, entry_field_numbers,
                                    limit(), depth - 1))
        return false;
      wire = general;
      unusual = true;
    }
    if constexpr (Mapped::type == FieldType::message) {
      const View view = Access::view(wire.value);
      Extent extent{view.bytes()};
      if (WIRESPAN_UNLIKELY(unusual) && view.is_split()) {
        extent = Extent::of_split_value(bytes);
        validation.needs_walk = true;
      }
      // The entry is one level, and its value another.
      if (WIRESPAN_UNLIKELY(depth <= 1) && view.data != nullptr) return false;
      const ReaderFor<OnValue, typename Mapped::Value> mapped(
          Occurrence{extent, state(), depth - 2});
      return on_value(state(), wire.key, mapped) && finish(mapped);
    } else {
      if (WIRESPAN_LIKELY(Mapped::admits(wire.value)))
        return on_value(state(), wire.key, wire.value);
      return on_unknown(state(), RawField{Facts::number, WireType::length_delimited, 0,
                                          as_text(bytes.begin, bytes.end)});
    }
  }
};

/// The visitor for one occurrence of an `M`. `Set` finds the handler of each row: see `HandlerSet`.
/// Its rows are those of the table, and then the extensions that have a handler.
template <class M, class Set>
class Handing {
  static constexpr std::size_t size = TableOf<M>::size;

  template <std::size_t Nth>
  using ExtensionAt = SelectorOf<typename Set::template HandlerAt<Set::extension_handler(Nth)>>;

  template <std::size_t I, bool = (I < size)>
  struct RowAt {
    using Type = FieldAt<M, I>;
  };
  template <std::size_t I>
  struct RowAt<I, false> {
    using Type = FieldAt<typename ExtensionAt<I - size>::Holder, 0>;
  };

  using ExtensionIndices = std::make_index_sequence<Set::extension_count>;

  /// The extensions that have a handler, as a list for the general code.
  template <std::size_t... Nth>
  static Extensions named(std::index_sequence<Nth...>) {
    if constexpr (sizeof...(Nth) == 0)
      return {};
    else
      return extensions<ExtensionAt<Nth>{}...>;
  }

 public:
  using Rows = AllRows<size, Set::extension_count>;
  template <std::size_t I>
  using Facts = typename RowAt<I>::Type::Facts;

  /// `continues` is that of the occurrence to be read.
  WIRESPAN_INLINE Handing(ReadState& state, int depth, Set handlers, bool continues = false)
      : state_(state), depth_(depth), continues_(continues), handlers_(handlers) {}

  /// Reads an occurrence. False if the read has ended.
  WIRESPAN_INLINE bool read(Occurrence& message) {
    const bool good = message.scan_with([this](Range part) WIRESPAN_INLINE_LAMBDA {
      const Byte* const stop = scan_records(part, *this);
      if (Set::extension_count != 0 && stop != part.end) {
        find_fault_in_extension(descriptor_of<M>, named(ExtensionIndices{}), {stop, part.end},
                                state_, depth_);
      }
      return stop;
    });
    marks_.suspect_missing(state_);
    message.opened = true;
    return good;
  }

  /// `levels` are those that lie between the message and an extension, as a MessageSet's item does.
  template <std::size_t I>
  WIRESPAN_INLINE auto sink(int levels = 0) {
    using Row = typename RowAt<I>::Type;
    const auto on_value = handlers_.template for_values<Row, I>();
    const auto on_case = handlers_.template for_case<Row>();
    const auto on_unknown = handlers_.for_unknown();
    using Sink =
        HandingSink<std::remove_const_t<decltype(on_value)>, std::remove_const_t<decltype(on_case)>,
                    std::remove_const_t<decltype(on_unknown)>, below<M, 0>>;
    if constexpr (I < size) {
      // The inner braces make the `MarkingSink`, with this field's bit in its word of marks.
      return Sink{{{}, state_, depth_, marks_.words[I / 64], seen_bit(I)},
                  on_value,
                  on_case,
                  on_unknown,
                  continues_};
    } else {
      return Sink{
          {{}, state_, depth_ - levels, extension_marks_[(I - size) / 64], seen_bit(I - size)},
          on_value,
          on_case,
          on_unknown,
          continues_};
    }
  }

  /// A record that no row took is bad, a known field with a padded tag, an item of a MessageSet, or
  /// unknown.
  WIRESPAN_INLINE bool other(Scan& scan) {
    const auto [kind, record] =
        sort_other(descriptor_of<M>, named(ExtensionIndices{}), {scan.p, scan.end}, state_, depth_);
    if (kind == Other::respelled) {
      scan = Scan::respelled(record.tag, record.payload.begin, scan.end);
      return true;
    }
    if (kind == Other::bad) return false;
    if constexpr (MessageSet<M>) {
      if (kind == Other::item)
        return item(record, ExtensionIndices{}) && go_on_at(scan, record.end);
    }
    if constexpr (!std::same_as<decltype(handlers_.for_unknown()), Nobody>) {
      if (!handlers_.for_unknown()(state_, to_raw_field(record))) return false;
    }
    return go_on_at(scan, record.end);
  }

 private:
  /// Hands an item of a MessageSet to the row of its extension.
  template <std::size_t... Nth>
  bool item([[maybe_unused]] const Record& record, std::index_sequence<Nth...>) {
    state_.needs_walk = true;
    return ((Facts<size + Nth>::tag == record.tag &&
             sink<size + Nth>(1).template payload<Facts<size + Nth>, false>(record.payload)) ||
            ...);
  }

  ReadState& state_;
  int depth_;
  bool continues_;
  Set handlers_;
  Marks<M> marks_;
  std::uint64_t extension_marks_[Set::extension_count / 64 + 1] = {};
};

}
}
