// The quick scan for chosen fields of one level. It checks those, only the bounds of the others,
// and nothing inside a sub-message but a map's entry. It serves `peek`, `Reader::get` and map
// entries.
#pragma once

#include "../../schema/introspect.hpp"
#include "../filler.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

inline bool is_among(std::span<const std::uint32_t> numbers, std::uint32_t tag) {
  return std::find(numbers.begin(), numbers.end(), number_of(tag)) != numbers.end();
}

inline constexpr std::uint32_t entry_field_numbers[] = {1, 2};

/// The general twin of the scan, for the fields in `numbers`. It alone reports a fault.
WIRESPAN_NOINLINE inline bool validate_level(const MessageDescriptor& type, Range rest,
                                             std::span<const std::uint32_t> numbers,
                                             Validation& validation, int depth) {
  for (Record record{}; rest.begin != rest.end; rest.begin = record.end) {
    if (!validate_record(rest.begin, rest.end, depth, record, validation.fault)) return false;
    const bool chosen =
        wire_type_of(record.tag) == WireType::length_delimited && is_among(numbers, record.tag);
    const FieldDescriptor* const field = chosen ? field_for(type, record.tag) : nullptr;
    if (field == nullptr) continue;
    if (field->shape == Shape::map) {
      if (depth <= 0) return validation.fault.raise(ErrorCode::too_deep, record.begin);
      if (!validate_level(*field->message(), record.payload, entry_field_numbers, validation,
                          depth - 1))
        return false;
    } else if (field->type != FieldType::message &&
               !validate_payload(*field, record, validation, depth)) {
      return false;
    }
  }
  return true;
}

/// The end of the record at `p`. Null if it is chosen, or bad.
WIRESPAN_NOINLINE inline const Byte* skip_record(const Byte* p, const Byte* end, int depth,
                                                 std::span<const std::uint32_t> numbers) {
  Record record{};
  Fault fault;
  return validate_record(p, end, depth, record, fault) && !is_among(numbers, record.tag)
             ? record.end
             : nullptr;
}

/// Checks the bounds in a group from its payload on. Returns where its end tag is, or `rest.end`.
WIRESPAN_NOINLINE inline const Byte* skip_group(std::uint32_t tag, Range rest, int depth) {
  Record group{tag, rest.begin, {rest.begin, rest.begin}, rest.begin};
  Fault fault;
  return validate_group(group, rest.end, depth, fault) ? group.payload.end : rest.end;
}

/// The rows that a scan must heed for these selectors: for the case of a oneof, all its members.
template <class M, auto... Selectors>
struct Choice {
  template <class F>
  static constexpr bool heeds = (same_constant<F::pointer, RowOf<M, Selectors>::pointer> || ...);

  template <class... Fields>
  static consteval auto find_rows(Table<Fields...>) {
    constexpr std::array<bool, sizeof...(Fields)> heeded{heeds<Fields>...};
    constexpr std::array<std::uint32_t, sizeof...(Fields)> all_numbers{Fields::number...};
    constexpr auto count = static_cast<std::size_t>(std::count(heeded.begin(), heeded.end(), true));
    struct {
      std::array<std::size_t, count> indices;
      std::array<std::uint32_t, count> numbers;
      std::uint32_t short_numbers;  ///< A bit for each number with a one-byte tag, and for 0.
    } found{{}, {}, 1};
    for (std::size_t i = 0, next = 0; i < heeded.size(); ++i) {
      if (!heeded[i]) continue;
      found.indices[next] = i;
      found.numbers[next++] = all_numbers[i];
      if (all_numbers[i] < 16) found.short_numbers |= 1U << all_numbers[i];
    }
    return found;
  }

  static constexpr auto rows = find_rows(typename Schema<M>::Fields{});

  template <std::size_t... I>
  static auto list(std::index_sequence<I...>) -> std::index_sequence<rows.indices[I]...>;
  using Rows = decltype(list(std::make_index_sequence<rows.indices.size()>{}));
};

template <class Entry>
using WholeEntry = Choice<Entry, &Entry::key, &Entry::value>;

template <class Entry>
WIRESPAN_INLINE bool scan_entry(Entry& entry, Range payload, const Byte* limit, int depth);

struct LevelSink : PlainSink {
  const Byte* loadable_end;
  int depth;

  [[nodiscard]] WIRESPAN_INLINE const Byte* limit() const { return loadable_end; }

  template <class Facts, bool Packed>
  WIRESPAN_INLINE bool payload(Range bytes) const {
    if constexpr (Facts::shape == Shape::map) {
      typename Facts::Value entry{};
      return scan_entry(entry, bytes, limit(), depth);
    } else {
      return is_valid_flat<Facts, Packed>(bytes, limit());
    }
  }

  template <class Facts>
  WIRESPAN_INLINE const Byte* group(Range rest) const {
    return skip_group(Facts::tag, rest, depth);
  }
};

/// Stops at any chosen record that is not plain, and so never hands `fields` to general code: a
/// compiler can then keep the chosen members in registers, and drop the others.
template <class M, class Chosen>
struct LevelFiller {
  using Rows = typename Chosen::Rows;
  template <std::size_t I>
  using Facts = typename FieldAt<M, I>::Facts;

  M& fields;
  LevelSink level;

  template <std::size_t I>
  WIRESPAN_INLINE FillingSink<typename Facts<I>::Member, LevelSink> sink() {
    return {member_of<FieldAt<M, I>>(fields), level};
  }

  /// Passes records up to the next that may be chosen.
  WIRESPAN_INLINE bool other(Scan& scan) const {
    if (may_be_chosen(scan)) return false;
    const Byte* const first = scan.p;
    do {
      if (Range payload{};
          WIRESPAN_LIKELY(is_short_tag_with_length(static_cast<Byte>(scan.head)))) {
        if (WIRESPAN_UNLIKELY(!read_payload(scan.p + 1, scan.end, payload))) return false;
        scan.p = payload.end;
      } else if ((scan.head & (type_and_mark | varint_mark << 8)) ==
                 0) {  // A tag and a varint of a byte each.
        scan.p += 2;
      } else {
        return scan.p != first ||
               go_on_at(scan, skip_record(scan.p, scan.end, level.depth, Chosen::rows.numbers));
      }
      if (!scan.advance()) return false;
    } while (!may_be_chosen(scan));
    return true;
  }

 private:
  /// For a longer tag it is false, and `skip_record` then looks closer.
  WIRESPAN_INLINE static bool may_be_chosen(const Scan& scan) {
    return (std::uint64_t{Chosen::rows.short_numbers} >> (scan.head >> 3 & 31) & 1) != 0;
  }
};

/// False if the bytes must be left to the general code. `depth` levels may be opened in them.
template <class Chosen, class M>
WIRESPAN_INLINE bool scan_level(M& fields, Range bytes, const Byte* limit, int depth) {
  LevelFiller<M, Chosen> filler{fields, {{}, limit, depth}};
  return scan_records(bytes, filler) == bytes.end;
}

/// The same for a map's entry, where `depth` is that of the map's message.
template <class Entry>
WIRESPAN_INLINE bool scan_entry(Entry& entry, Range payload, const Byte* limit, int depth) {
  return depth > 0 && scan_level<WholeEntry<Entry>>(entry, payload, limit, depth - 1);
}

}
