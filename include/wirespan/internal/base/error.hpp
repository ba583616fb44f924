// What went wrong, and where.
#pragma once

#include <string>

#include "error_details.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// The nesting that is allowed unless a caller says otherwise, as in libprotobuf.
inline constexpr int default_max_depth = 100;
/// The nesting that no operation exceeds, whatever a caller says.
inline constexpr int depth_ceiling = 1000;
/// The size of the largest message, as in libprotobuf.
inline constexpr std::size_t max_message_size = 0x7fffffff;

enum class ErrorCode : std::uint8_t {
  ok,
  truncated,          ///< The input, or the enclosing message, ends inside a value.
  invalid_tag,        ///< Field number 0, wire type 6 or 7, or a tag of over 32 bits.
  invalid_varint,     ///< A varint of over ten bytes.
  invalid_length,     ///< A length of over five bytes, or of 2 GiB or more.
  invalid_packed,     ///< A packed run that does not hold a whole number of values.
  invalid_utf8,       ///< A checked string that is not UTF-8.
  unmatched_group,    ///< An end-group tag that does not close the open group.
  missing_required,   ///< Required fields are absent after merging.
  too_deep,           ///< Nesting past the limit, or a cycle in a built message.
  too_large,          ///< A message or record past the size limit.
  too_fragmented,     ///< Valid bytes, in so many fragments that reading them would not be linear.
  buffer_too_small,   ///< See `Error::size_needed`.
  buffer_in_use,      ///< The message refers to bytes inside the output buffer.
  wrong_type,         ///< Another type than the one asked for; in text, any other value or syntax.
  no_such_field,      ///< A name or number that the message does not have.
  checksum_mismatch,  ///< A TFRecord checksum is wrong.
  io_failure,         ///< A stream or sink failed.
  writer_busy,        ///< A `Writer` was used while one of its sub-messages was open.
};

namespace detail {

struct Access;

constexpr const char* describe(ErrorCode code) {
  switch (code) {
    case ErrorCode::ok: return "no error";
    case ErrorCode::truncated: return "truncated";
    case ErrorCode::invalid_tag: return "invalid tag";
    case ErrorCode::invalid_varint: return "varint longer than 10 bytes";
    case ErrorCode::invalid_length: return "invalid length";
    case ErrorCode::invalid_packed: return "packed bytes that are not a whole number of values";
    case ErrorCode::invalid_utf8: return "invalid UTF-8";
    case ErrorCode::unmatched_group: return "end-group tag without its start";
    case ErrorCode::missing_required: return "missing required";
    case ErrorCode::too_deep: return "nesting past the depth limit";
    case ErrorCode::too_large: return "size past the limit";
    case ErrorCode::too_fragmented: return "too many split or superseded sub-messages";
    case ErrorCode::buffer_too_small: return "buffer too small";
    case ErrorCode::buffer_in_use: return "the message refers to bytes inside the output buffer";
    case ErrorCode::wrong_type: return "wrong type";
    case ErrorCode::no_such_field: return "no such field";
    case ErrorCode::checksum_mismatch: return "checksum mismatch";
    case ErrorCode::io_failure: return "input or output failed";
    case ErrorCode::writer_busy: return "a writer was used while its sub-message was open";
  }
  return "unknown error";
}

inline void append_name(std::string& text, Letters name) {
  for (char c = name.next(); c != 0; c = name.next()) text += c;
}

/// See `Error::path`.
WIRESPAN_COLD inline std::string path_of(const ErrorDetails& all) {
  std::string text;
  for (std::uint32_t i = 0; i < all.step_count && i < ErrorDetails::kept_steps; ++i) {
    const bool gap = i == ErrorDetails::kept_steps / 2 && all.step_count > ErrorDetails::kept_steps;
    if (i != 0) text += gap ? "..." : ".";
    const auto [name, index] = all.steps[i];
    if (name == nullptr) {
      text += std::to_string(index);
      continue;
    }
    append_name(text, Letters(name));
    if (index != PathStep::no_index) text.append("[").append(std::to_string(index)) += ']';
  }
  return text;
}

}

/// A cause and a place. It never points into the input or a `SchemaPool`, so it may outlive them,
/// and only `path` and `message` allocate.
class Error {
 public:
  /// No error. This writes three bytes, so that results are cheap on the path of success.
  constexpr Error() : none_{} {}
  constexpr explicit Error(ErrorCode code) : code_(code), none_{} {}
  Error(ErrorCode code, const detail::ErrorDetails& details)
      : code_(code), has_details_(code != ErrorCode::ok), details_(details) {}

  [[nodiscard]] constexpr ErrorCode code() const { return code_; }

  /// Where the record at fault starts in the caller's input; 0 where there is no such place.
  [[nodiscard]] std::uint64_t offset() const {
    const std::uint64_t at = has_details_ ? details_.offset() : 0;
    return at == detail::ErrorDetails::nowhere ? 0 : at;
  }

  /// For `buffer_too_small`, the size that would have been enough.
  [[nodiscard]] std::size_t size_needed() const {
    return has_details_ ? details_.size_needed() : 0;
  }

  /// Such as "links.link[1].type". Unknown fields appear by number, and the middle of a path of
  /// over eight steps as "...".
  [[nodiscard]] std::string path() const { return detail::path_of(details()); }

  /// Such as "truncated string at byte 57, in client_locality.links.link[1].type".
  [[nodiscard]] WIRESPAN_COLD std::string message() const {
    using detail::ErrorDetails;
    const ErrorDetails all = details();
    std::string text = detail::describe(code_);
    if (all.subject != nullptr) text.append(" ").append(all.subject);
    if (const std::string_view type = all.type_name; !type.empty())
      append_name(text += ' ', detail::Letters(type.data(), type.size()));
    if (all.missing_count != 0) text += all.missing_count == 1 ? " field" : " fields";
    for (std::uint32_t i = 0; i < all.missing_count && i < ErrorDetails::kept_missing; ++i) {
      append_name(text += i == 0 ? " " : ", ", detail::Letters(all.missing[i]));
    }
    if (all.missing_count > ErrorDetails::kept_missing) {
      text.append(" and ").append(std::to_string(all.missing_count - ErrorDetails::kept_missing));
      text += " more";
    }
    if (all.size_needed != 0) {
      text.append(": ").append(std::to_string(all.size_needed)).append(" bytes are needed");
    }
    if (all.offset != ErrorDetails::nowhere) {
      text.append(" at byte ").append(std::to_string(all.offset));
    }
    if (all.step_count != 0) text.append(", in ").append(path_of(all));
    if (all.hint != nullptr) text.append(" (").append(all.hint).append(")");
    return text;
  }

  /// The same error, for input that began `bytes` later in a larger whole.
  [[nodiscard]] Error shifted(std::uint64_t bytes) const {
    detail::ErrorDetails moved = details();
    moved.offset = offset() + bytes;
    return Error(code_, moved);
  }

 private:
  friend struct detail::Access;

  /// Its names may lie in this error, and serve only to make another.
  [[nodiscard]] detail::ErrorDetails details() const {
    return has_details_ ? details_.unpack() : detail::ErrorDetails();
  }

  ErrorCode code_ = ErrorCode::ok;
  bool has_details_ = false;
  union {
    char none_;
    detail::PackedDetails details_;
  };
};

}
