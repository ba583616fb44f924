// A typed streaming writer, for data that is not in structs.
#pragma once

#include "internal/write/streaming.hpp"
#include "wirespan.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// The field of `M` that a member pointer, a oneof's case or an extension names.
template <class M, auto Name>
struct WrittenField {
  static constexpr std::size_t index = row_index<M, Name>();
  using Row = FieldAt<M, index>;
  static_assert(Row::Facts::shape != Shape::oneof || Enum<decltype(Name)>,
                "wirespan: name a member of a oneof by its case, as in M::Kind::Case::field");
};

template <class M, ExtensionName auto Name>
  requires std::same_as<typename decltype(Name)::Extendee, M> &&
           (!requires { requires Schema<M>::message_set; })
struct WrittenField<M, Name> {
  static constexpr std::size_t index = TableOf<M>::size;
  using Row = FieldAt<typename decltype(Name)::Holder, 0>;
};

/// What `write` needs of a `Writer`. That function cannot be the friend, as clang 16 does not match
/// the constraints of a friend function.
struct TopWriter {
  template <class Writer>
  WIRESPAN_INLINE static Writer make(WriteCursor at) {
    return Writer(at, false);
  }
  WIRESPAN_INLINE static const Byte* position(const auto& writer) { return writer.at_.room.begin; }
};

template <class T>
inline constexpr bool is_unaligned = false;
template <class T>
inline constexpr bool is_unaligned<Unaligned<T>> = true;

/// Whether a range is known to read from `memory`: a decoded field, an array, or a view of either.
template <class Values>
bool lies_in(const Values& values, std::span<const Byte> memory) {
  if constexpr (std::ranges::contiguous_range<const Values> &&
                std::ranges::sized_range<const Values>) {
    const std::size_t size =
        std::ranges::size(values) * sizeof(std::ranges::range_value_t<const Values>);
    return size != 0 && overlaps(std::ranges::data(values), size, memory);
  } else if constexpr (MemberTraits<Values>::shape >= Shape::repeated) {
    const View view = Access::view(values);
    const std::size_t size = view.size * (view.is_wire() ? 1 : sizeof(typename Values::value_type));
    return size != 0 && overlaps(view.data, size, memory);
  } else if constexpr (is_unaligned<Values>) {
    return !values.empty() &&
           overlaps(Access::data(values), values.size() * sizeof(*values.begin()), memory);
  } else if constexpr (requires {
                         { values.base() } -> std::ranges::range;
                       }) {
    return lies_in(values.base(), memory);
  } else {
    return false;
  }
}

/// How the writer takes a value of type `T`.
template <class T>
using Argument = std::conditional_t<std::same_as<T, String>, std::string_view,
                                    std::conditional_t<std::same_as<T, Bytes>, BytesArgument,
                                                       std::conditional_t<Scalar<T>, T, const T&>>>;

}

struct WriteOptions {
  /// Accept a message that lacks required fields.
  bool partial = false;
  /// How many levels may lie below the root, up to `depth_ceiling`.
  int max_depth = default_max_depth;
  /// These are checked in spliced bytes, and for required fields.
  Extensions extensions{};
};

/// Writes the fields of one message in the order of the calls: see `write`. It borrows no value
/// past the call that takes it, and allocates nothing. The first error waits in `status`.
///
/// A field is named by its member pointer, a member of a oneof by its `Case`, and an extension by
/// its constant. As on the wire, the last value of a singular field wins, and a singular
/// sub-message that is opened twice is merged.
template <Message M>
class Writer {
  template <auto Name>
  using Row = typename detail::WrittenField<M, Name>::Row;
  template <auto Name>
  using Facts = typename Row<Name>::Facts;
  template <auto Name>
  using Value = typename Facts<Name>::Value;
  template <auto Name>
  using Key = typename Facts<Name>::Traits::Key::Value;
  template <auto Name>
  using Mapped = typename Facts<Name>::Traits::Mapped::Value;

 public:
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  /// Sets a singular number, enum, string or bytes.
  template <auto Name>
    requires(Facts<Name>::shape < Shape::repeated && detail::Simple<Value<Name>>)
  WIRESPAN_INLINE void set(detail::Argument<Value<Name>> value) {
    if constexpr (Facts<Name>::shape == Shape::implicit) {
      if (detail::is_zero(Value<Name>(value)) && (written_ & mark<Name>) == 0) return;
      written_ |= mark<Name>;
    }
    write_one<typename Facts<Name>::Code, Facts<Name>::number>(value, name<Name>);
  }

  /// Appends to a repeated field. In a packed field each call starts a run: prefer `add_all`.
  template <auto Name>
    requires(Facts<Name>::shape == Shape::repeated)
  WIRESPAN_INLINE void add(detail::Argument<Value<Name>> value) {
    if constexpr (Facts<Name>::packed) {
      add_run<Name>(&value, &value + 1);
    } else {
      write_one<typename Facts<Name>::Code, Facts<Name>::number>(value, name<Name>);
    }
  }

  /// Adds an entry to a map.
  template <auto Name>
    requires(Facts<Name>::shape == Shape::map)
  void add(detail::Argument<Key<Name>> key, detail::Argument<Mapped<Name>> value) {
    entry<Name>(key, [&](auto& pair) {
      pair.template write_one<typename Facts<Name>::Traits::Mapped, 2>(value, "value");
    });
  }

  /// Appends a range to a repeated field, or a range of pairs to a map, in one pass.
  template <auto Name, std::ranges::input_range Values>
    requires(Facts<Name>::shape >= Shape::repeated)
  void add_all(Values&& values) {
    if (detail::lies_in(values, at_.state->buffer))
      return at_.state->raise(ErrorCode::buffer_in_use, name<Name>, at_.depth);
    if constexpr (Facts<Name>::shape == Shape::map) {
      for (auto&& [key, value] : values) add<Name>(key, value);
    } else if constexpr (!Facts<Name>::packed) {
      for (auto&& value : values) add<Name>(value);
    } else if constexpr (!detail::ArrayOf<Values, Value<Name>>) {
      add_run<Name>(std::ranges::begin(values), std::ranges::end(values));
    } else if (!std::ranges::empty(values)) {
      at_.room.begin = detail::write_packed_array<typename Facts<Name>::Code>(
          at_.room, *at_.state, Facts<Name>::tag,
          {std::ranges::data(values), std::ranges::size(values)}, name<Name>, at_.depth);
    }
  }

  /// Calls `fill(Writer<Child>&)` for a sub-message, or for a new element of a repeated one. It is
  /// present even if it stays empty. Until `fill` returns, a write to this writer is the error
  /// `writer_busy`. `fill` is not called where there is no room or depth left for an empty one.
  template <auto Name, class Fill>
    requires(Facts<Name>::shape != Shape::map && std::invocable<Fill&, Writer<Value<Name>>&>)
  WIRESPAN_INLINE void open(Fill&& fill) {
    bool again = false;
    if constexpr (Facts<Name>::shape != Shape::repeated) {
      again = (std::exchange(written_, written_ | mark<Name>) & mark<Name>) != 0;
    }
    child<Value<Name>, Facts<Name>::tag>(name<Name>, again, fill);
  }

  /// The same for the value of a new entry in a map.
  template <auto Name, class Fill>
    requires(Facts<Name>::shape == Shape::map && std::invocable<Fill&, Writer<Mapped<Name>>&>)
  void open(detail::Argument<Key<Name>> key, Fill&& fill) {
    entry<Name>(key, [&](auto& pair) {
      pair.template child<Mapped<Name>, detail::make_tag(2, WireType::length_delimited)>(
          "value", false, fill);
    });
  }

  /// Merges an encoded `M` into this one, as bytes. It is checked first, and an error's offset is
  /// within `encoded`.
  void splice(detail::BytesArgument encoded) {
    const std::string_view bytes = encoded;
    const auto valid = validate<M>(bytes, {true, at_.depth, at_.state->extensions});
    if (!valid) return at_.state->raise(valid.error(), at_.depth);
    written_ = all_written;
    const detail::Written spliced =
        detail::write_any_text(at_.room, at_.state->buffer, 0, bytes, false);
    at_.room.begin = spliced.end;
    if (spliced.fault != ErrorCode::ok)
      at_.state->raise_in(at_.room, spliced.fault, nullptr, at_.depth);
  }

  /// Merges a struct into this message. It walks the struct twice.
  void merge(const M& message) {
    const EncodeOptions options{.partial = true, .max_depth = at_.depth};
    // Only this encoder can hold the struct against the part of the buffer that is written.
    const auto size = detail::GeneralEncoder<false>(detail::instance_of(message), options, nullptr)
                          .measure(at_.state->buffer);
    if (!size) return at_.state->raise(size.error(), at_.depth);
    if (*size > at_.room.size())
      return at_.state->raise_in(at_.room, ErrorCode::buffer_too_small, nullptr, at_.depth);
    if (*size == 0) return;
    written_ = all_written;
    detail::EncodeState part{{at_.room.begin, *size}};
    detail::write_quickly(message, part, options);
    at_.room.begin += *size;
  }

  /// The first error of any level. While there is none, all that is open can be closed in the
  /// buffer; required fields are judged only at the end.
  Result<void> status() const {
    if (at_.state->failed()) return at_.state->error;
    return {};
  }

  /// Moves this writer's checkpoint, which starts at its message's beginning, to here.
  void checkpoint() {
    if (in_turn()) checkpoint_ = here();
  }

  /// Takes back all that was written since the checkpoint, and any error since then.
  void roll_back() {
    if (!in_turn()) return;
    at_.room.begin = checkpoint_.position;
    written_ = checkpoint_.written;
    if (!checkpoint_.failed) at_.state->fault_depth = detail::WriteState::no_fault;
  }

 private:
  template <Message>
  friend class Writer;
  friend struct detail::TopWriter;

  struct Checkpoint {
    detail::Byte* position;
    std::uint64_t written;
    bool failed;
  };

  static constexpr std::uint64_t all_written = ~std::uint64_t{0};
  template <auto Name>
  static constexpr std::uint64_t mark = detail::seen_bit(detail::WrittenField<M, Name>::index);
  template <auto Name>
  static constexpr const char* name = Row<Name>::name.data();

  WIRESPAN_INLINE Writer(detail::WriteCursor at, bool again)
      : at_(at), written_(again ? all_written : 0), checkpoint_(here()) {}

  [[nodiscard]] WIRESPAN_INLINE Checkpoint here() const {
    return {at_.room.begin, written_, at_.state->failed()};
  }

  bool in_turn() {
    if (at_.room.begin == nullptr) at_.state->raise(ErrorCode::writer_busy, nullptr, at_.depth);
    return at_.room.begin != nullptr;
  }

  template <class Code, std::uint32_t Number>
  WIRESPAN_INLINE void write_one(detail::Argument<typename Code::Value> value, const char* field) {
    if constexpr (Code::type == FieldType::message) {
      const auto fill = [&](auto& writer) { writer.merge(value); };
      child<typename Code::Value, detail::make_tag(Number, Code::wire_type)>(field, false, fill);
    } else {
      at_.value<Code, Number>(value, field);
    }
  }

  template <class Child, std::uint32_t Tag, class Fill>
  WIRESPAN_INLINE void child(const char* field, bool again, Fill& fill) {
    at_.nested<Tag>(field, [&](detail::WriteCursor inside) {
      Writer<Child> writer(inside, again);
      fill(writer);
      return writer.at_.room.begin;
    });
  }

  template <auto Name, class PutValue>
  void entry(detail::Argument<Key<Name>> key, PutValue write_value) {
    const auto fill = [&](Writer<Value<Name>>& pair) {
      pair.template write_one<typename Facts<Name>::Traits::Key, 1>(key, "key");
      write_value(pair);
    };
    child<Value<Name>, Facts<Name>::tag>(name<Name>, false, fill);
  }

  template <auto Name, class Iterator, class Sentinel>
  void add_run(Iterator next, Sentinel end) {
    if (next == end) return;
    at_.nested<Facts<Name>::tag, 0>(name<Name>, [&](detail::WriteCursor run) {
      for (; next != end; ++next)
        run.value<typename Facts<Name>::Code, 0, Value<Name>>(*next, nullptr);
      return run.room.begin;
    });
  }

  detail::WriteCursor at_;
  /// The singular fields that may have a value already, which a later zero must overwrite.
  std::uint64_t written_;
  Checkpoint checkpoint_;
};

/// Calls `fill(Writer<M>&)` to write a message into the start of `buffer`, and returns the bytes
/// written or the first error. A buffer of exactly their size is enough; a shorter one gives
/// `buffer_too_small`, without a size. Lengths are the shortest, for which a sub-message of 128
/// bytes or more is moved once as it closes.
template <Message M, detail::ByteBuffer Buffer, std::invocable<Writer<M>&> Fill>
Result<std::span<std::byte>> write(Buffer&& buffer, Fill&& fill, const WriteOptions& options) {
  const std::span<detail::Byte> bytes = detail::writable(buffer);
  const std::size_t capacity = (std::min)(bytes.size(), max_message_size);
  detail::Byte nothing = 0;
  detail::Byte* const first = bytes.empty() ? &nothing : bytes.data();
  detail::WriteState state{{first, capacity}, options.extensions};
  auto writer = detail::TopWriter::make<Writer<M>>(
      {{first, first + capacity}, &state, detail::clamp_depth(options.max_depth)});
  fill(writer);
  if (state.failed()) return state.error;
  const auto written = std::as_writable_bytes(
      bytes.first(detail::distance(first, detail::TopWriter::position(writer))));
  if (!options.partial && (detail::can_lack_required<M> || !options.extensions.empty())) {
    const auto complete = validate<M>(written, {false, options.max_depth, options.extensions});
    if (!complete) return complete.error();
  }
  return written;
}

template <Message M, detail::ByteBuffer Buffer, std::invocable<Writer<M>&> Fill>
Result<std::span<std::byte>> write(Buffer&& buffer, Fill&& fill) {
  return write<M>(buffer, fill, {});
}

}
