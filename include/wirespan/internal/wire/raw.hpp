// Reading and writing fields by number, for those who have no schema.
#pragma once

#include "output.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// One field as the wire has it.
struct RawField {
  std::uint32_t number{};
  WireType wire_type{};
  std::uint64_t value{};  ///< A varint, or the bits of a fixed32 or fixed64.
  Bytes payload{};        ///< The contents of a length-delimited field or a group.

  bool operator==(const RawField&) const = default;
};

namespace detail {

constexpr bool has_payload(WireType type) {
  return type == WireType::length_delimited || type == WireType::group;
}

inline RawField to_raw_field(const Record& record) {
  RawField field{number_of(record.tag), wire_type_of(record.tag)};
  if (has_payload(field.wire_type)) {
    field.payload = as_text(record.payload.begin, record.payload.end);
  } else if (field.wire_type != WireType::end_group) {
    field.value = read_number(field.wire_type, record.payload);
  }
  return field;
}

inline void write_raw_field(Output& out, const RawField& field) {
  const std::uint32_t tag = make_tag(field.number, field.wire_type);
  if (has_payload(field.wire_type)) {
    out.open(tag, field.payload.size());
    out.payload(range_of(field.payload));
    out.close(tag);
  } else {
    out.varint(tag);
    out.number(field.wire_type, field.value);
  }
}

}

/// A cursor over the fields of one level. It borrows the input, is cheap to copy, and checks each
/// field as it comes to it. For a sub-message, make another over its payload.
class RawReader {
 public:
  explicit RawReader(Bytes input) : input_(detail::range_of(input)), next_(input_.begin) {}

  [[nodiscard]] bool done() const { return next_ == input_.end; }
  [[nodiscard]] std::size_t offset() const { return detail::distance(input_.begin, next_); }

  /// The next field. After an error the reader is done, and reading then gives `truncated`.
  Result<RawField> next() {
    detail::Record record{};
    detail::Fault fault{ErrorCode::truncated, next_};
    if (!done() && detail::validate_record(next_, input_.end, default_max_depth, record, fault)) {
      next_ = record.end;
      return detail::to_raw_field(record);
    }
    next_ = input_.end;
    detail::ErrorDetails details{.offset = detail::distance(input_.begin, fault.where)};
    if (fault.code == ErrorCode::truncated) details.subject = "field";
    if (record.tag != 0) details.append({nullptr, detail::number_of(record.tag)});
    return Error(fault.code, details);
  }

 private:
  detail::Range input_;
  const detail::Byte* next_;
};

/// Writes fields into a borrowed buffer. Errors wait for `finish`.
class RawWriter {
 public:
  template <detail::ByteBuffer Buffer>
  explicit RawWriter(Buffer&& buffer) : buffer_(detail::writable(buffer)), out_(buffer_) {}

  void write(const RawField& field) {
    const bool valid = field.number != 0 && field.number <= max_field_number &&
                       field.wire_type <= WireType::fixed32 &&
                       field.wire_type != WireType::end_group;
    if (valid) {
      detail::write_raw_field(out_, field);
    } else {
      invalid_tag_ = true;
    }
  }
  void varint(std::uint32_t number, std::uint64_t value) {
    write({number, WireType::varint, value});
  }
  void fixed32(std::uint32_t number, std::uint32_t bits) {
    write({number, WireType::fixed32, bits});
  }
  void fixed64(std::uint32_t number, std::uint64_t bits) {
    write({number, WireType::fixed64, bits});
  }
  /// A string, bytes, a packed run or an encoded sub-message.
  void bytes(std::uint32_t number, Bytes payload) {
    write({number, WireType::length_delimited, 0, payload});
  }

  /// The bytes written, or the first error; `buffer_too_small` has the size needed.
  Result<std::span<std::byte>> finish() const {
    if (invalid_tag_) return Error(ErrorCode::invalid_tag);
    if (out_.size() > max_message_size) return Error(ErrorCode::too_large);
    const auto size = static_cast<std::size_t>(out_.size());
    if (out_.fault() == ErrorCode::buffer_too_small) {
      return Error(out_.fault(), {.size_needed = size});
    }
    if (out_.fault() != ErrorCode::ok) return Error(out_.fault());
    return std::as_writable_bytes(buffer_.first(size));
  }

 private:
  std::span<detail::Byte> buffer_;
  detail::Output out_;
  bool invalid_tag_ = false;
};

}
