// The one quick scan: straight-line code that tries a message's fields in order, as nearly all
// writers send them, and goes round again while that gets on. It takes only records that are
// plainly good, and never says what is wrong with one: it just stops there.
//
// A visitor says what becomes of the records:
//
//   Rows             the indices of the rows to try
//   Facts<I>         what row I is
//   sink<I>()        where its values go
//   other(scan)      deals with a record that no row took; false to stop
//
// A sink has these members. Those that return a bool return false to stop.
//
//   varints                         the way to read them
//   limit()                         the end of what may be loaded
//   number<Facts>(value)
//   leaves<Facts, Packed>(payload)  true if the record is for `other`; a group shows no payload
//   payload<Facts, Packed>(payload)
//   group<Facts>(rest)              reads a group from its payload on; returns where it stopped
//   records(first, last)            follows each series of a repeated field's records
#pragma once

#include <algorithm>

#include "../members/numbers.hpp"
#include "table_scan.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// The first two bytes of a tag of two bytes or more.
constexpr std::uint16_t long_tag_head(std::uint32_t tag) {
  return static_cast<std::uint16_t>((tag & 0x7f) | 0x80 | (tag >> 7 & 0x7f) << 8 |
                                    (tag < 0x4000 ? 0 : 0x8000));
}

/// A position in one fragment of a message.
struct Scan {
  const Byte* p;
  const Byte* end;
  std::uint64_t head = 0;  ///< The two bytes at `p`, but see `leave` and `respelled`.

  /// A scan that takes the value at `value` as if the shortest form of `tag` stood before it.
  static Scan respelled(std::uint32_t tag, const Byte* value, const Byte* end) {
    const std::uint64_t head = tag < 0x80     ? tag
                               : tag < 0x4000 ? long_tag_head(tag)
                                              : std::uint64_t{tag} << 32;
    return {value - varint_size(tag), end, head};
  }

  /// Looks at the next record. False if there is no room for one.
  WIRESPAN_INLINE bool advance() {
    return has_two(p, end) && (head = load_little<std::uint16_t>(p), true);
  }

  /// Keeps all rows from taking this record. Returns true, as the scan goes on.
  WIRESPAN_INLINE bool leave() { return head = 0, true; }

  /// Whether this tag comes next, with a byte after it.
  template <std::uint32_t Tag>
  [[nodiscard]] WIRESPAN_INLINE bool at() const {
    if constexpr (Tag < 0x80) {
      return static_cast<Byte>(head) == Tag;
    } else if constexpr (Tag < 0x4000) {
      return head == long_tag_head(Tag) && end - p > 2;
    } else {
      if (head != long_tag_head(Tag)) return head == std::uint64_t{Tag} << 32;
      if (distance(p, end) <= tag_size<Tag>) return false;
      for (std::size_t i = 2; i < tag_size<Tag>; ++i) {
        if (p[i] != tag_byte<Tag>(i)) return false;
      }
      return true;
    }
  }

  [[nodiscard]] WIRESPAN_INLINE bool at_end_tag() const { return (head & 7) == 4; }

  /// The number in the tag that comes next, or 0.
  [[nodiscard]] WIRESPAN_INLINE std::uint32_t number() const {
    const auto two = static_cast<std::uint32_t>(head);
    if ((two & 0x80) == 0) return number_of((two & 0x7f) | static_cast<std::uint32_t>(head >> 32));
    return number_of(two < 0x8000 ? (two & 0x7f) | (two >> 8) << 7 : tag_at(p, end));
  }
};

template <class Facts, bool Packed>
inline constexpr std::uint32_t tag_for =
    make_tag(Facts::number, Packed ? WireType::length_delimited : Facts::Code::wire_type);

/// Takes the record that comes next. Like the functions that follow, it returns false at the end of
/// the bytes, and where the scan must stop.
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
    next = after_tag(tag + 1, sink.template group<Facts>({next, scan.end}), scan.end);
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

/// The rows of a wide table, with a function for each section.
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

/// `Rows` for a whole table of `Size` rows, and for `More` after them that have no order.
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
  return next != nullptr && (scan.p = next, scan.advance());
}

}
