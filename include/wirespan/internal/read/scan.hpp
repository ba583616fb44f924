// The typed scan: the loop under `decode`, the accessors, `read` and `peek`.
//
// Nearly every writer sends a message's fields in order of their numbers. So the scan does not
// look a tag up. The compiler unrolls a message's table into straight-line code, which for the
// fields 1 and 2 comes to this:
//
//   for (;;) {
//     if (the next tag is that of field 1) take the record;
//     while (the next tag is that of field 2, a list) take the record;
//     if (the bytes have ended) break;
//     if (this round took nothing) visitor.other(scan);  // An unknown field, say.
//   }
//
// A message in order takes one round, and each field has a branch of its own for the processor to
// predict. Fields out of order take further rounds.
//
// Invariants:
//
// 1. The scan takes only records that are plainly good, and never says what is wrong with one. It
//    stops before it, and the caller sees that it has not reached the end.
// 2. While the scan goes on, two bytes lie at `Scan::p`, and `Scan::head` holds them. So a value's
//    first byte can be read with no further test.
// 3. Each round either moves `p` forward or calls `other`, which must move it, stop, or put the
//    short form of a padded tag into `head`: that tag is then *respelled*.
// 4. The functions here return whether to go on. False means the end of the bytes as well as a
//    fault, and only the position tells which.
//
// What becomes of a record is up to a *visitor*, which has:
//
//   Rows             the rows of the table to try, a row being one field
//   Facts<I>         the number, type and rules of row I
//   sink<I>()        the *sink* that gets the values of row I
//   other(scan)      deals with a record that no row took; false to stop
//
// A sink has these members. `number` and `payload` return false to stop.
//
//   varints                         the way to read them: see `Varints`
//   limit()                         the end of the whole input, up to which wide loads may go
//   number<Facts>(value)            takes a number
//   leaves<Facts, Packed>(payload)  true to refuse the record, which then goes to `other`
//   payload<Facts, Packed>(payload) takes a text, a sub-message or a packed run
//   group<Facts>(rest)              reads a group from its payload on; returns where it stopped
//   records(first, last)            hears of each unbroken series of a repeated field's records
//
// validator.hpp, filler.hpp, handlers/handing.hpp and peek/ have the visitors.
#pragma once

#include <algorithm>

#include "../members/numbers.hpp"
#include "table_scan.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// The tags below these take one byte, and two.
inline constexpr std::uint32_t one_byte_tags = 0x80;
inline constexpr std::uint32_t two_byte_tags = 0x4000;

/// The first two bytes of a tag of two bytes or more, as a little-endian load gives them.
constexpr std::uint16_t long_tag_head(std::uint32_t tag) {
  const std::uint32_t first = (tag & varint_digit) | varint_mark;
  const std::uint32_t second = (tag >> 7 & varint_digit) | (tag < two_byte_tags ? 0 : varint_mark);
  return static_cast<std::uint16_t>(first | second << 8);
}

/// A position in one fragment of a message.
struct Scan {
  /// In the place of `head`: no field has the number 0, so no row matches it.
  static constexpr std::uint64_t no_tag = 0;
  /// A respelled tag of over two bytes stands this far up in `head`, as it is not in the input.
  static constexpr int respelled_shift = 32;

  const Byte* p;
  const Byte* end;
  std::uint64_t head = no_tag;  ///< The two bytes at `p`, unless `leave` or `respelled` has set it.

  /// A tag may be padded to more bytes than it needs, and then matches no row. This scan takes the
  /// value at `value` as if the shortest form of `tag` stood before it.
  static Scan respelled(std::uint32_t tag, const Byte* value, const Byte* end) {
    const std::uint64_t head = tag < one_byte_tags   ? tag
                               : tag < two_byte_tags ? long_tag_head(tag)
                                                     : std::uint64_t{tag} << respelled_shift;
    return {value - varint_size(tag), end, head};
  }

  /// Looks at the next record. False if there is no room for one.
  WIRESPAN_INLINE bool advance() {
    if (!has_two(p, end)) return false;
    head = load_little<std::uint16_t>(p);
    return true;
  }

  /// Keeps all rows from taking this record, so that it comes to `other`. The scan goes on.
  WIRESPAN_INLINE bool leave() {
    head = no_tag;
    return true;
  }

  /// Whether this tag comes next, with a byte after it.
  template <std::uint32_t Tag>
  [[nodiscard]] WIRESPAN_INLINE bool at() const {
    if constexpr (Tag < one_byte_tags) {
      return static_cast<Byte>(head) == Tag;
    } else if constexpr (Tag < two_byte_tags) {
      return head == long_tag_head(Tag) && end - p > 2;
    } else {
      if (head != long_tag_head(Tag)) return head == std::uint64_t{Tag} << respelled_shift;
      if (distance(p, end) <= tag_size<Tag>) return false;
      for (std::size_t i = 2; i < tag_size<Tag>; ++i) {
        if (p[i] != tag_byte<Tag>(i)) return false;
      }
      return true;
    }
  }

  [[nodiscard]] WIRESPAN_INLINE bool at_end_tag() const {
    return wire_type_of(static_cast<std::uint32_t>(head)) == WireType::end_group;
  }

  /// The number in the tag that comes next, or 0.
  [[nodiscard]] WIRESPAN_INLINE std::uint32_t number() const {
    const std::uint32_t first = static_cast<Byte>(head);
    const std::uint32_t second = static_cast<Byte>(head >> 8);
    // `head` has a short tag in its low byte or a respelled one in its high half, never both.
    if (first < varint_mark)
      return number_of(first | static_cast<std::uint32_t>(head >> respelled_shift));
    return number_of(second < varint_mark ? (first & varint_digit) | second << 7 : tag_at(p, end));
  }
};

template <class Facts, bool Packed>
inline constexpr std::uint32_t tag_for =
    make_tag(Facts::number, Packed ? WireType::length_delimited : Facts::Code::wire_type);

/// Takes the record that comes next, whose tag has matched. A value that its closed enum lacks is
/// left to `other`, as it belongs among the unknown fields.
template <class Facts, bool Packed, class Sink>
WIRESPAN_INLINE bool take_record(Scan& scan, Sink& sink) {
  using Code = typename Facts::Code;
  constexpr std::uint32_t tag = tag_for<Facts, Packed>;
  const Byte* next = scan.p + tag_size<tag>;
  if constexpr (wire_type_of(tag) == WireType::length_delimited) {
    Range payload{};
    if (WIRESPAN_UNLIKELY(!read_payload(next, scan.end, payload))) return false;
    if (WIRESPAN_UNLIKELY((sink.template leaves<Facts, Packed>(payload)))) return scan.leave();
    if (WIRESPAN_UNLIKELY((!sink.template payload<Facts, Packed>(payload)))) return false;
    next = payload.end;
  } else if constexpr (wire_type_of(tag) == WireType::group) {
    if (WIRESPAN_UNLIKELY((sink.template leaves<Facts, false>({})))) return scan.leave();
    next = after_tag(end_tag_of(tag), sink.template group<Facts>({next, scan.end}), scan.end);
    if (WIRESPAN_UNLIKELY(next == nullptr)) return false;
  } else {
    typename Code::Value value{};
    next = read_value<Code, Sink::varints>(next, scan.end, sink.limit(), value);
    if (WIRESPAN_UNLIKELY(next == nullptr)) return false;
    if (WIRESPAN_UNLIKELY(!Code::admits(value))) return scan.leave();
    if (WIRESPAN_UNLIKELY(!sink.template number<Facts>(value))) return false;
  }
  scan.p = next;
  return scan.advance();
}

/// Takes the field's records, if they come next.
template <class Facts, bool Packed, class Sink>
WIRESPAN_INLINE bool take_field(Scan& scan, Sink sink) {
  if (!scan.at<tag_for<Facts, Packed>>()) return true;
  if constexpr (Facts::shape < Shape::repeated) {
    return take_record<Facts, false>(scan, sink);
  } else {
    const Byte* const first = scan.p;
    bool going = false;
    do {
      going = take_record<Facts, Packed>(scan, sink);
    } while (going && scan.at<tag_for<Facts, Packed>>());
    sink.records(first, scan.p);
    return going;
  }
}

/// Repeated numbers may come packed or not, whatever their field declares.
template <class Facts, class Sink>
WIRESPAN_INLINE bool take_other_packing([[maybe_unused]] Scan& scan, [[maybe_unused]] Sink sink) {
  if constexpr (Facts::shape == Shape::repeated && is_scalar(Facts::type)) {
    return take_field<Facts, !Facts::packed>(scan, sink);
  } else {
    return true;
  }
}

/// One round over the rows from `First` on. The rare packing is tried after all the usual ones.
template <std::size_t First, class Visitor, std::size_t... I>
WIRESPAN_INLINE bool take_rows([[maybe_unused]] Scan& scan, [[maybe_unused]] Visitor& visitor,
                               std::index_sequence<I...>) {
  return (take_field<typename Visitor::template Facts<First + I>,
                     Visitor::template Facts<First + I>::packed>(
              scan, visitor.template sink<First + I>()) &&
          ...) &&
         (take_other_packing<typename Visitor::template Facts<First + I>>(
              scan, visitor.template sink<First + I>()) &&
          ...);
}

/// More rows than this are not tried one after another, but found by their number.
inline constexpr std::size_t longest_chain = 64;

/// The rows of a wide table, cut into sections of 32 with a function each. The next tag's number
/// finds its section, so a record costs no more than one section however wide the table is.
template <class Visitor, std::size_t Size>
class Sections {
 public:
  WIRESPAN_NOINLINE static bool take(Scan& scan, Visitor& visitor) {
    for (const Byte* before = nullptr; scan.p != before;) {
      const std::uint32_t number = scan.number();
      const auto found = std::partition_point(
          all.begin(), all.end(),
          [number](const Section& section) { return section.last_number < number; });
      if (found == all.end()) break;
      before = scan.p;
      if (!found->take(scan, visitor)) return false;
    }
    return true;
  }

 private:
  static constexpr std::size_t rows_each = 32;

  struct Section {
    std::uint32_t last_number;
    bool (*take)(Scan&, Visitor&);
  };

  template <std::size_t First>
  static constexpr std::size_t rows_from = Size - First < rows_each ? Size - First : rows_each;

  template <std::size_t First>
  static bool take_section(Scan& shared, Visitor& visitor) {
    Scan scan = shared;
    const bool going =
        take_rows<First>(scan, visitor, std::make_index_sequence<rows_from<First>>{});
    shared = scan;
    return going;
  }

  template <std::size_t... I>
  static constexpr std::array<Section, sizeof...(I)> list(std::index_sequence<I...>) {
    return {Section{Visitor::template Facts<I * rows_each + rows_from<I * rows_each> - 1>::number,
                    &take_section<I * rows_each>}...};
  }

  static constexpr auto all = list(std::make_index_sequence<(Size + rows_each - 1) / rows_each>{});
};

/// A visitor's `Rows` for a whole table of `Size` rows, and for `More` after them, which are
/// extensions and in no order. A visitor of only some rows lists their indices instead.
template <std::size_t Size, std::size_t More = 0>
struct AllRows {};

template <class Visitor, std::size_t Size, std::size_t More>
WIRESPAN_INLINE bool take_all(Scan& scan, Visitor& visitor, AllRows<Size, More>) {
  if constexpr (Size <= longest_chain) {
    return take_rows<0>(scan, visitor, std::make_index_sequence<Size + More>{});
  } else {
    return Sections<Visitor, Size>::take(scan, visitor) &&
           take_rows<Size>(scan, visitor, std::make_index_sequence<More>{});
  }
}

template <class Visitor, std::size_t... I>
WIRESPAN_INLINE bool take_all(Scan& scan, Visitor& visitor, std::index_sequence<I...> rows) {
  return take_rows<0>(scan, visitor, rows);
}

/// Returns where it stopped: the end of the bytes, an end tag, or the record at fault.
template <class Visitor>
WIRESPAN_INLINE const Byte* scan_records(Range bytes, Visitor& visitor) {
  Scan scan{bytes.begin, bytes.end};
  for (bool going = scan.advance(); going;) {
    const Byte* const before = scan.p;
    if (WIRESPAN_LIKELY(!take_all(scan, visitor, typename Visitor::Rows{})) || scan.at_end_tag())
      break;
    going = scan.p != before || visitor.other(scan);
  }
  return scan.p;
}

/// For `other`: goes on at `next`, or stops if that is null.
WIRESPAN_INLINE bool go_on_at(Scan& scan, const Byte* next) {
  if (next == nullptr) return false;
  scan.p = next;
  return scan.advance();
}

}
