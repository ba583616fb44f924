// Unknown fields as `diff` sees them: by number, then by wire type, then in order of arrival.
#pragma once

#include "../../read/sorted_unknown.hpp"
#include "path_set.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Goes through the unknown fields of a message, or through the records in the payload of one.
class UnknownWalk {
 public:
  UnknownWalk(const auto& fields, Scratch& scratch)
      : sorted_(fields, scratch), left_(sorted_.size()) {
    ahead_ = take();
    advance();
  }

  /// Past the end, it is above every field's number.
  [[nodiscard]] std::uint32_t number() const { return field.number; }
  [[nodiscard]] bool done() const { return number() > max_field_number; }
  /// Whether other fields have this one's number.
  [[nodiscard]] bool is_one_of_several() const { return index != 0 || ahead_.number == number(); }

  WIRESPAN_NOINLINE void advance() {
    index = ahead_.number == number() ? index + 1 : 0;
    field = std::exchange(ahead_, take());
  }

  RawField field{};
  std::size_t index = 0;  ///< Among the fields with its number.

 private:
  RawField take() {
    if (left_ == 0) return {max_field_number + 1};
    --left_;
    return sorted_.next();
  }

  SortedUnknown sorted_;
  std::size_t left_;
  RawField ahead_{};
};

/// Whether an unknown field is compared by the records in it. Bytes are so only for a path that
/// goes into them, as nothing else says that they are a message.
inline bool is_opened(const RawField& field, const PathPlace& place) {
  return field.wire_type == WireType::group ||
         (field.wire_type == WireType::length_delimited && !place.states.empty() &&
          holds_records(range_of(field.payload)));
}

}
