// The scans behind `peek`, which check one level of a message and only the chosen fields in it.
#pragma once

#include "../schema/introspect.hpp"
#include "decode.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A message in the caller's input that has not been checked.
struct Unchecked {
  View view{};
  const Byte* origin = nullptr;
  int depth = 0;  ///< The levels that may lie below it; negative if it is too deep itself.
  bool too_large = false;

  [[nodiscard]] Unchecked child(View part, int levels = 1) const {
    return {part, origin, depth - levels};
  }

  /// What rules it out before a byte is read.
  [[nodiscard]] WIRESPAN_NOINLINE Result<void> refusal() const {
    if (too_large) return Error(ErrorCode::too_large, {.offset = 0});
    if (view.data == nullptr || (depth >= 0 && !is_split_too_deep(view))) return {};
    return Error(depth < 0 ? ErrorCode::too_deep : ErrorCode::too_fragmented,
                 {.offset = distance(origin, view.is_split() ? view.anchor() : view.begin())});
  }

  /// Runs `check(Range, Checker&)` on each fragment, and explains its failure.
  template <class Validate>
  Result<void> validate_fragments(const MessageDescriptor& type, Validation& validation,
                                  Validate validate) const {
    Result<void> result = refusal();
    if (!result || view.data == nullptr) return result;
    validation.limit = view.end();
    for_each_fragment(view, [&](Range fragment) {
      if (!validate(fragment))
        result = locate_fault(type, fragment, origin, validation.fault, validation.extensions);
      return result.has_value();
    });
    return result;
  }
};

inline constexpr std::uint32_t entry_field_numbers[] = {1, 2};

/// Checks the bounds of every record, and the values of the fields in `numbers`, but nothing inside
/// a sub-message other than a map's entry.
WIRESPAN_NOINLINE inline bool validate_level(const MessageDescriptor& type, Range rest,
                                             std::span<const std::uint32_t> numbers,
                                             Validation& validation, int depth) {
  for (Record record{}; rest.begin != rest.end; rest.begin = record.end) {
    if (!validate_record(rest.begin, rest.end, depth, record, validation.fault)) return false;
    const bool chosen =
        wire_type_of(record.tag) == WireType::length_delimited &&
        std::find(numbers.begin(), numbers.end(), number_of(record.tag)) != numbers.end();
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

WIRESPAN_NOINLINE inline Result<void> validate_chosen(const MessageDescriptor& type,
                                                      const Unchecked& message,
                                                      std::span<const std::uint32_t> numbers) {
  Validation validation{};
  return message.validate_fragments(type, validation, [&](Range fragment) {
    return validate_level(type, fragment, numbers, validation, message.depth);
  });
}

/// The verdict of `decode` on a message and all below it.
WIRESPAN_NOINLINE inline Result<void> validate_all_levels(const MessageDescriptor& type,
                                                          const Unchecked& message,
                                                          const DecodeOptions& options) {
  Validation validation{nullptr, options.extensions};
  const int depth = (std::min)(message.depth, options.max_depth);
  const auto checked = message.validate_fragments(type, validation, [&](Range fragment) {
    return type.layout.validate(fragment.begin, fragment.end, validation, depth);
  });
  if (!checked || !(validation.needs_walk || message.view.is_split())) return checked;
  Walk walk({message.view.size, options.partial, options.extensions, message.origin});
  if (!walk.suspect(type, message.view, depth)) return walk.error();
  return {};
}

/// Passes one record that is not length-delimited with a one-byte tag. Null if it is chosen, or not
/// plainly good.
WIRESPAN_NOINLINE inline const Byte* skip_unusual(const Byte* p, const Byte* end,
                                                  std::span<const std::uint32_t> numbers) {
  Record record{};
  if (read_flat_record(p, end, record) != ErrorCode::ok) return nullptr;
  const WireType type = wire_type_of(record.tag);
  if (type == WireType::group || type == WireType::end_group) return nullptr;
  const bool chosen =
      std::find(numbers.begin(), numbers.end(), number_of(record.tag)) != numbers.end();
  return chosen ? nullptr : record.end;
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
};

/// Takes chosen fields in any order and passes the others. Like the quick scan, it stops at the
/// first record that is not plain.
struct PeekScanner : Scanner<Checking::this_level, true> {
  /// False when the scan must end.
  template <class Facts>
  WIRESPAN_INLINE bool take(typename Facts::Member& member) {
    if constexpr (!is_scannable<Facts>) {
      return true;
    } else {
      if (!at<Facts::tag>()) return true;
      if constexpr (Facts::shape == Shape::map) {
        if (Access::view(member).data != nullptr) return false;
      } else if constexpr (Facts::shape != Shape::repeated && Facts::type == FieldType::message) {
        if (member.has_value()) return false;
      }
      if constexpr (Facts::shape == Shape::map) {
        return take_entries<Facts>(member);
      } else {
        return field<Facts>(&member, 0);
      }
    }
  }

  /// Passes records up to the next that may be chosen. False when the scan must end.
  template <class Chosen>
  WIRESPAN_INLINE bool skip_others() {
    do {
      const std::uint32_t tag = *p;
      if (tag < 0x80 && (Chosen::rows.short_numbers >> number_of(tag) & 1) != 0) return true;
      if (Range payload{}; WIRESPAN_LIKELY((tag & 0x87) == 2)) {
        if (WIRESPAN_UNLIKELY(!read_payload(p + 1, end, payload))) return false;
        p = payload.end;
      } else if ((tag & 0x87) == 0 && p[1] < 0x80) {
        p += 2;
      } else if (const Byte* const next = skip_unusual(p, end, Chosen::rows.numbers)) {
        p = next;
      } else {
        return true;
      }
    } while (more());
    return false;
  }

 private:
  template <class Facts>
  WIRESPAN_INLINE bool take_entries(typename Facts::Member& map) {
    const Byte* const first = p;
    do {
      Range entry{};
      if (depth <= 0 || !read_payload(p + tag_size<Facts::tag>, end, entry)) return false;
      Scanner<Checking::this_level, false> inner{{entry.begin, entry.end, limit}, nullptr, 0};
      scan_fields<typename Facts::Value>(nullptr, inner, std::make_index_sequence<2>{});
      if (inner.p != entry.end) return false;
      p = entry.end;
      Access::view(map) = View::of_wire({first, p}, limit);
    } while (more() && at<Facts::tag>());
    return more();
  }
};

}
