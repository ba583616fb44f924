// The largest encoding of a message as a constant, to size a buffer at compile time.
//
//   using Bounds = wirespan::Bounds<MaxLength<&Reading::name, 16>, MaxCount<&Reading::samples, 8>>;
//   std::array<std::byte, wirespan::max_encoded_size<Reading, Bounds>> buffer;
//
// A field is named by its member pointer, and a member of a oneof by its case. A bound holds for
// that field at every level. `encode` does not check the bounds: a message that does not fit its
// buffer gives `buffer_too_small`, as always.
#pragma once

#include "schema.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

enum class Bounded : std::uint8_t { length, key_length, count };

template <Bounded What, auto Selector, std::size_t Limit>
struct Bound {};

}

/// The most bytes of a string or bytes field, of each one in a list, or of each value in a map.
template <auto Selector, std::size_t Limit>
using MaxLength = detail::Bound<detail::Bounded::length, Selector, Limit>;

/// The most bytes of each key of a map.
template <auto Selector, std::size_t Limit>
using MaxKeyLength = detail::Bound<detail::Bounded::key_length, Selector, Limit>;

/// The most elements of a list or entries of a map. With 0 it says of any field that it is not
/// used.
template <auto Selector, std::size_t Limit>
using MaxCount = detail::Bound<detail::Bounded::count, Selector, Limit>;

/// Any number of those three. Of several for one field, the largest counts.
template <class... Each>
struct Bounds {};

namespace detail {

// A compiler prints the field as the argument of each of these, just before the message.
template <auto Field>
constexpr std::uint64_t needs_length() {
  static_assert(
      sizeof(Field) == 0,
      "wirespan: this field has no bound. Give max_encoded_size a MaxLength<field, bytes>");
  return 0;
}
template <auto Field>
constexpr std::uint64_t needs_key_length() {
  static_assert(sizeof(Field) == 0,
                "wirespan: the keys of this map have no bound. Give max_encoded_size a "
                "MaxKeyLength<field, bytes>");
  return 0;
}
template <auto Field>
constexpr std::uint64_t needs_count() {
  static_assert(
      sizeof(Field) == 0,
      "wirespan: this field has no bound. Give max_encoded_size a MaxCount<field, elements>");
  return 0;
}
template <auto Field>
constexpr std::uint64_t needs_no_cycle() {
  static_assert(sizeof(Field) == 0,
                "wirespan: this field has no bound, as its type can hold itself. If it is not "
                "used, give max_encoded_size a MaxCount<field, 0>");
  return 0;
}

template <class Row>
constexpr auto selector_of() {
  if constexpr (Row::Facts::shape == Shape::oneof) {
    return Row::Facts::Traits::choice;
  } else {
    return Row::pointer;
  }
}

/// Sizes stop growing here, so that no sum or product of two overflows.
constexpr std::uint64_t capped(std::uint64_t size) {
  return size <= max_message_size ? size : max_message_size + std::uint64_t{1};
}

constexpr std::uint64_t size_with_length(std::uint64_t size) { return varint_size(size) + size; }

/// Any value counts, also one that an enum does not declare.
constexpr std::uint64_t longest_number(FieldType type, WireType wire_type) {
  if (wire_type != WireType::varint || type == FieldType::boolean) return value_size(type);
  return type == FieldType::uint32 || type == FieldType::sint32 ? 5 : max_varint_size;
}

/// `Outer` are the types around an `M`, in which a cycle shows.
template <class M, class AllBounds, class... Outer>
class LargestSize;

template <class M, Bounded... What, auto... Selector, std::size_t... Limit, class... Outer>
class LargestSize<M, Bounds<Bound<What, Selector, Limit>...>, Outer...> {
 public:
  /// The sum of the fields, with only the largest member of each oneof.
  template <class... Rows>
  static constexpr std::uint64_t of(Table<Rows...> /*table*/) {
    constexpr std::size_t count = sizeof...(Rows);
    const std::array<std::uint64_t, count> sizes{of_field<Rows>()...};
    const std::array<std::size_t, count> members{row_index<M, Rows::pointer>()...};
    std::array<std::uint64_t, count> largest{};
    for (std::size_t i = 0; i < count; ++i)
      largest[members[i]] = (std::max)(largest[members[i]], sizes[i]);
    std::uint64_t sum = 0;
    for (const std::uint64_t size : largest) sum += size;
    return capped(sum);
  }

 private:
  template <class Row, Bounded Wanted>
  static constexpr bool has =
      first_true({(What == Wanted && selects<Row, Selector>)...}) != sizeof...(What);

  template <class Row, Bounded Wanted>
  static constexpr std::uint64_t limit = capped(
      (std::max)({std::size_t{0}, (What == Wanted && selects<Row, Selector> ? Limit : 0)...}));

  template <class Row, Bounded Wanted>
  static constexpr std::uint64_t required() {
    if constexpr (has<Row, Wanted>) {
      return limit<Row, Wanted>;
    } else if constexpr (Wanted == Bounded::count) {
      return needs_count<selector_of<Row>()>();
    } else if constexpr (Wanted == Bounded::length) {
      return needs_length<selector_of<Row>()>();
    } else {
      return needs_key_length<selector_of<Row>()>();
    }
  }

  /// One value without its tag. For a group, its fields.
  template <class Row, class Code, Bounded Length = Bounded::length>
  static constexpr std::uint64_t of_value() {
    using Value = typename Code::Value;
    if constexpr (is_scalar(Code::type)) {
      return longest_number(Code::type, Code::wire_type);
    } else if constexpr (Code::type != FieldType::message) {
      return size_with_length(required<Row, Length>());
    } else if constexpr (std::same_as<Value, M> || (std::same_as<Value, Outer> || ...)) {
      return needs_no_cycle<selector_of<Row>()>();
    } else {
      using Inner = LargestSize<Value, Bounds<Bound<What, Selector, Limit>...>, M, Outer...>;
      const std::uint64_t size = Inner::of(typename Schema<Value>::Fields{});
      return Code::wire_type == WireType::group ? size : size_with_length(size);
    }
  }

  template <class Row>
  static constexpr std::uint64_t of_field() {
    using Facts = typename Row::Facts;
    constexpr std::uint64_t tags =
        tag_size<Facts::tag> * (wire_type_of(Facts::tag) == WireType::group ? 2 : 1);
    if constexpr (has<Row, Bounded::count> && limit<Row, Bounded::count> == 0) {
      return 0;
    } else if constexpr (Facts::shape < Shape::repeated) {
      return capped(tags + of_value<Row, typename Facts::Code>());
    } else if constexpr (Facts::shape == Shape::map) {
      const std::uint64_t entry =
          1 + of_value<Row, typename Facts::Traits::Key, Bounded::key_length>() + 1 +
          of_value<Row, typename Facts::Traits::Mapped>();
      return capped(required<Row, Bounded::count>() * capped(tags + size_with_length(entry)));
    } else {
      const std::uint64_t count = required<Row, Bounded::count>();
      const std::uint64_t each = of_value<Row, typename Facts::Code>();
      return capped(Facts::packed ? tags + size_with_length(count * each)
                                  : count * capped(tags + each));
    }
  }
};

template <class M, class AllBounds>
constexpr std::size_t largest_encoding() {
  constexpr std::uint64_t size = LargestSize<M, AllBounds>::of(typename Schema<M>::Fields{});
  static_assert(size <= max_message_size, "wirespan: these bounds allow a message of over 2 GiB");
  return static_cast<std::size_t>(size);
}

}

/// The most bytes that `encode` writes for an `M` that is built from values within the bounds, and
/// has no unknown fields or extensions. A string, a list
/// or a map without a bound is a compile error that names the field, and so is a recursive field.
template <Message M, class AllBounds = Bounds<>>
inline constexpr std::size_t max_encoded_size = detail::largest_encoding<M, AllBounds>();

}
