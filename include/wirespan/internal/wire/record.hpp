// Tags, lengths and the bounds of one record: a tag with its value.
#pragma once

#include "../base/error.hpp"
#include "varint.hpp"

namespace wirespan::inline WIRESPAN_ABI {

enum class WireType : std::uint8_t {
  varint = 0,
  fixed64 = 1,
  length_delimited = 2,
  group = 3,
  end_group = 4,
  fixed32 = 5,
};

inline constexpr std::uint32_t max_field_number = (1U << 29) - 1;

namespace detail {

constexpr std::uint32_t make_tag(std::uint32_t number, WireType type) {
  return number << 3 | static_cast<std::uint32_t>(type);
}
constexpr std::uint32_t number_of(std::uint32_t tag) { return tag >> 3; }
constexpr WireType wire_type_of(std::uint32_t tag) { return static_cast<WireType>(tag & 7); }
constexpr std::uint32_t with_wire_type(std::uint32_t tag, WireType type) {
  return make_tag(number_of(tag), type);
}

/// The tag that closes the group which this one opens.
constexpr std::uint32_t end_tag_of(std::uint32_t start_tag) { return start_tag + 1; }

/// In the first byte of a tag: its wire type, and the mark that says that more bytes follow.
inline constexpr std::uint32_t type_and_mark = 0x87;

inline constexpr std::uint32_t max_tag = 0xffffffff;

/// Whether this first byte is a whole tag, after which a length comes.
constexpr bool is_short_tag_with_length(std::uint32_t first_byte) {
  return (first_byte & type_and_mark) == static_cast<std::uint32_t>(WireType::length_delimited);
}

template <std::uint32_t Tag>
inline constexpr std::size_t tag_size = varint_size(Tag);

template <std::uint32_t Tag>
constexpr Byte tag_byte(std::size_t index) {
  return static_cast<Byte>(Tag >> (7 * index) | (index + 1 < tag_size<Tag> ? 0x80 : 0));
}

/// Bytes of the input. `begin` is null where there are none to be had.
struct Range {
  const Byte* begin;
  const Byte* end;

  [[nodiscard]] std::size_t size() const { return distance(begin, end); }
  explicit operator bool() const { return begin != nullptr; }
};

/// A tag or a length: at most five bytes, with a value up to `largest`.
inline Varint read_short_varint(const Byte* p, const Byte* end, std::uint64_t largest) {
  const Varint read = read_varint_bytewise(p, end - p > 5 ? p + 5 : end);
  return read.value <= largest ? read : Varint{nullptr, 0};
}

WIRESPAN_NOINLINE inline Range read_long_payload(const Byte* p, const Byte* end) {
  const auto [begin, size] = read_short_varint(p, end, max_message_size);
  if (begin == nullptr || size > distance(begin, end)) return {};
  return {begin, begin + size};
}

/// Whether two bytes lie between `p` and `end`: enough for a short tag and the start of its value.
WIRESPAN_INLINE bool has_two(const Byte* p, const Byte* end) {
  return address(p) + 1 < address(end);
}

/// Reads the length at `p`, which must lie before `end`, and the bytes that it covers.
WIRESPAN_INLINE bool read_payload(const Byte* p, const Byte* end, Range& payload) {
  std::size_t size = *p++;
  if (WIRESPAN_UNLIKELY(size >= 0x80)) {
    const std::size_t second = p == end ? 0x80 : *p;
    if (WIRESPAN_UNLIKELY(second >= 0x80)) {
      payload = read_long_payload(p - 1, end);
      return static_cast<bool>(payload);
    }
    size += (second << 7) - 0x80;
    ++p;
  }
  // Only with 32 bits can data lie so high in memory that the sum wraps.
  const bool fits =
      sizeof(void*) == 8 ? address(p) + size <= address(end) : size <= distance(p, end);
  if (WIRESPAN_UNLIKELY(!fits)) return false;
  payload = {p, p + size};
  return true;
}

struct Record {
  std::uint32_t tag;
  const Byte* begin;  ///< The tag.
  Range payload;      ///< The value, without a length or the tags of a group.
  const Byte* end;
};

/// The value of a tag that was checked before.
inline std::uint32_t tag_at(const Byte* p, const Byte* end) {
  return *p < 0x80 ? *p : static_cast<std::uint32_t>(read_short_varint(p, end, max_tag).value);
}

/// A varint that failed although it had all the bytes that it may use is too long.
constexpr ErrorCode cut_or(ErrorCode too_long, std::ptrdiff_t available, std::ptrdiff_t allowed) {
  return available < allowed ? ErrorCode::truncated : too_long;
}

/// Reads the record at `p`, which must lie before `end`. The tags of a group count as records with
/// no payload. On failure `record.tag` is 0 unless the tag was good.
WIRESPAN_INLINE ErrorCode read_flat_record(const Byte* p, const Byte* end, Record& record) {
  record = {*p, p, {}, nullptr};
  if (record.tag < 0x80) {
    ++p;
  } else if (has_two(p, end) && p[1] < 0x80) {
    record.tag += (std::uint32_t{p[1]} << 7) - 0x80;
    p += 2;
  } else {
    const Varint tag = read_short_varint(p, end, max_tag);
    record.tag = static_cast<std::uint32_t>(tag.value);
    if (tag.next == nullptr) return cut_or(ErrorCode::invalid_tag, end - p, 5);
    p = tag.next;
  }
  if (number_of(record.tag) == 0 || (record.tag & 7) > 5) {
    record.tag = 0;
    return ErrorCode::invalid_tag;
  }
  const WireType type = wire_type_of(record.tag);
  record.payload = {p, p};
  if (type == WireType::length_delimited) {
    if (p == end) return ErrorCode::truncated;
    if (!read_payload(p, end, record.payload)) {
      if (read_short_varint(p, end, max_message_size).next != nullptr) return ErrorCode::truncated;
      return cut_or(ErrorCode::invalid_length, end - p, 5);
    }
  } else if (type == WireType::varint) {
    if (p == end) return ErrorCode::truncated;
    record.payload.end = read_varint(p, end, end).next;
    if (record.payload.end == nullptr) {
      return cut_or(ErrorCode::invalid_varint, end - p, max_varint_size);
    }
  } else if (type == WireType::fixed64 || type == WireType::fixed32) {
    const std::ptrdiff_t size = type == WireType::fixed64 ? 8 : 4;
    if (end - p < size) return ErrorCode::truncated;
    record.payload.end = p + size;
  }
  record.end = record.payload.end;
  return ErrorCode::ok;
}

/// Where the end tag of the group with this payload stands, or `end`. It only counts tags: see
/// `validate_group`.
WIRESPAN_NOINLINE inline const Byte* find_group_end(const Byte* p, const Byte* end) {
  for (std::size_t open = 1; p < end;) {
    const Byte* const record = p;
    const auto type = static_cast<WireType>(*p & 7);
    if (type == WireType::end_group && --open == 0) return record;
    p = skip_varint(p, end);
    if (type == WireType::varint) {
      p = skip_varint(p, end);
    } else if (Range payload{}; type == WireType::length_delimited) {
      p = p != end && read_payload(p, end, payload) ? payload.end : end;
    } else if (type == WireType::fixed32 || type == WireType::fixed64) {
      const std::size_t size = type == WireType::fixed32 ? 4 : 8;
      p = distance(p, end) < size ? end : p + size;
    } else if (type == WireType::group) {
      ++open;
    }
  }
  return end;
}

/// Extends a group's start tag over the whole group.
inline bool extend_over_group(Record& group, const Byte* end) {
  group.payload.end = find_group_end(group.end, end);
  group.end = skip_varint(group.payload.end, end);
  return group.payload.end != end;
}

/// Reads a record of bytes that were checked before, a group as a whole. False at `end`, and if
/// the bytes have been damaged since.
WIRESPAN_NOINLINE inline bool read_record(const Byte* p, const Byte* end, Record& record) {
  if (p >= end || read_flat_record(p, end, record) != ErrorCode::ok) return false;
  return wire_type_of(record.tag) != WireType::group || extend_over_group(record, end);
}

/// The varint or the fixed-width bits in a payload.
inline std::uint64_t read_number(WireType type, Range payload) {
  if (type == WireType::fixed32) return load_little<std::uint32_t>(payload.begin);
  if (type == WireType::fixed64) return load_little<std::uint64_t>(payload.begin);
  return read_varint(payload.begin, payload.end, payload.end).value;
}

/// The first thing found wrong with some bytes, and the record where it was found.
struct Fault {
  ErrorCode code = ErrorCode::ok;
  const Byte* where = nullptr;

  /// Always false, for the caller to return.
  bool raise(ErrorCode cause, const Byte* record) {
    code = cause;
    where = record;
    return false;
  }
};

/// Checks a group of unknown fields from its start tag, and extends `group` over it. `depth` is
/// the number of levels that may still be opened.
WIRESPAN_NOINLINE inline bool validate_group(Record& group, const Byte* end, int depth,
                                             Fault& fault) {
  if (depth <= 0) return fault.raise(ErrorCode::too_deep, group.begin);
  Record inner{};
  for (const Byte* p = group.end; p != end; p = inner.end) {
    if (const ErrorCode code = read_flat_record(p, end, inner); code != ErrorCode::ok) {
      return fault.raise(code, p);
    }
    if (wire_type_of(inner.tag) == WireType::end_group) {
      if (inner.tag != end_tag_of(group.tag)) return fault.raise(ErrorCode::unmatched_group, p);
      group.payload.end = p;
      group.end = inner.end;
      return true;
    }
    if (wire_type_of(inner.tag) == WireType::group &&
        !validate_group(inner, end, depth - 1, fault)) {
      return false;
    }
  }
  return fault.raise(ErrorCode::truncated, group.begin);
}

/// Reads and checks a record without a schema, a group as a whole. Requires `p < end`.
WIRESPAN_NOINLINE inline bool validate_record(const Byte* p, const Byte* end, int depth,
                                              Record& record, Fault& fault) {
  if (const ErrorCode code = read_flat_record(p, end, record); code != ErrorCode::ok) {
    return fault.raise(code, p);
  }
  const WireType type = wire_type_of(record.tag);
  if (type == WireType::end_group) return fault.raise(ErrorCode::unmatched_group, p);
  return type != WireType::group || validate_group(record, end, depth, fault);
}

}
}
