// What went wrong, and where.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "config.hpp"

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
  wrong_type,         ///< Another type than the one asked for.
  no_such_field,      ///< A name or number that the message does not have.
  checksum_mismatch,  ///< A TFRecord checksum is wrong.
  io_failure,         ///< A stream or sink failed.
  writer_busy,        ///< A `Writer` was used while one of its sub-messages was open.
};

namespace detail {

struct Access;

/// One step of a field path. Without a name, `index` is the number of an unknown field.
struct PathStep {
  static constexpr std::uint32_t no_index = 0xffffffff;
  const char* name;
  std::uint32_t index;
};

/// Every text in here is a constant of the schema or the library, never a part of the input.
struct ErrorDetails {
  static constexpr std::uint32_t kept_steps = 8;
  static constexpr std::uint32_t kept_missing = 6;
  static constexpr std::uint64_t nowhere = ~std::uint64_t{0};

  std::uint64_t offset = nowhere;
  std::size_t size_needed = 0;
  const char* subject = nullptr;  ///< What was being read: "string", "record", ...
  std::string_view type_name{};   ///< Follows the subject.
  const char* hint = nullptr;
  std::uint32_t step_count = 0;
  std::uint32_t missing_count = 0;
  PathStep steps[kept_steps] = {};
  const char* missing[kept_missing] = {};

  /// Adds a step at the inner end of the path. A full path loses its middle.
  void append(PathStep step) {
    if (step_count++ < kept_steps) {
      steps[step_count - 1] = step;
      return;
    }
    for (std::uint32_t i = kept_steps / 2; i + 1 < kept_steps; ++i) steps[i] = steps[i + 1];
    steps[kept_steps - 1] = step;
  }

  /// Adds a step at the outer end of the path.
  void prepend(PathStep step) {
    const std::uint32_t dropped = step_count < kept_steps ? step_count : kept_steps / 2 - 1;
    for (std::uint32_t i = dropped; i > 0; --i) steps[i] = steps[i - 1];
    steps[0] = step;
    ++step_count;
  }

  void add_missing(const char* name) {
    if (missing_count < kept_missing) missing[missing_count] = name;
    ++missing_count;
  }
};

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

}

/// A cause and a place. It never points into the input, so it may outlive it, and only `path` and
/// `message` allocate.
class Error {
 public:
  /// No error. This writes two bytes, so that results are cheap on the path of success.
  constexpr Error() : none_{} {}
  constexpr explicit Error(ErrorCode code, const detail::ErrorDetails& details = {})
      : code_(code), details_(details) {}

  [[nodiscard]] constexpr ErrorCode code() const { return code_; }

  /// Where the record at fault starts in the caller's input; 0 where there is no such place.
  [[nodiscard]] std::uint64_t offset() const {
    const std::uint64_t at = details().offset;
    return at == detail::ErrorDetails::nowhere ? 0 : at;
  }

  /// For `buffer_too_small`, the size that would have been enough.
  [[nodiscard]] std::size_t size_needed() const { return details().size_needed; }

  /// Such as "links.link[1].type". Unknown fields appear by number, and the middle of a path of
  /// over eight steps as "...".
  [[nodiscard]] std::string path() const {
    using detail::ErrorDetails;
    const ErrorDetails all = details();
    std::string text;
    for (std::uint32_t i = 0; i < all.step_count && i < ErrorDetails::kept_steps; ++i) {
      const bool gap =
          i == ErrorDetails::kept_steps / 2 && all.step_count > ErrorDetails::kept_steps;
      if (i != 0) text += gap ? "..." : ".";
      const auto [name, index] = all.steps[i];
      if (name == nullptr) {
        text += std::to_string(index);
        continue;
      }
      text += name;
      if (index != detail::PathStep::no_index)
        text.append("[").append(std::to_string(index)) += ']';
    }
    return text;
  }

  /// Such as "truncated string at byte 57, in client_locality.links.link[1].type".
  [[nodiscard]] std::string message() const {
    using detail::ErrorDetails;
    const ErrorDetails all = details();
    std::string text = detail::describe(code_);
    if (all.subject != nullptr) text.append(" ").append(all.subject);
    if (!all.type_name.empty()) text.append(" ").append(all.type_name);
    if (all.missing_count != 0) text += all.missing_count == 1 ? " field" : " fields";
    for (std::uint32_t i = 0; i < all.missing_count && i < ErrorDetails::kept_missing; ++i) {
      text.append(i == 0 ? " " : ", ").append(all.missing[i]);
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
    if (all.step_count != 0) text.append(", in ").append(path());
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

  [[nodiscard]] detail::ErrorDetails details() const {
    return code_ == ErrorCode::ok ? detail::ErrorDetails{} : details_;
  }

  ErrorCode code_ = ErrorCode::ok;
  union {
    char none_;
    detail::ErrorDetails details_;
  };
};

}
