// A message that `peek` has not checked yet, and the general code that checks it.
#pragma once

#include <limits>

#include "../verdict.hpp"
#include "level.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A message in the caller's input that has not been checked.
struct Unchecked {
  View view{};
  const Byte* origin = nullptr;
  /// The levels that may lie below it; negative if it is too deep itself. It fills its word, so
  /// that a copy of this struct never waits for two stores.
  std::ptrdiff_t levels = 0;

  /// In the place of `levels`, for an input past the size limit.
  static constexpr std::ptrdiff_t too_large = (std::numeric_limits<int>::min)() / 2;

  [[nodiscard]] int depth() const { return static_cast<int>(levels); }
  [[nodiscard]] WIRESPAN_INLINE Unchecked child(View part) const {
    return {part, origin, levels - 1};
  }

  /// What rules it out before a byte is read.
  [[nodiscard]] WIRESPAN_NOINLINE Result<void> refusal() const {
    if (levels == too_large) return Error(ErrorCode::too_large, {.offset = 0});
    if (view.data == nullptr || (levels >= 0 && !is_split_too_deep(view))) return {};
    return Error(levels < 0 ? ErrorCode::too_deep : ErrorCode::too_fragmented,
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

WIRESPAN_NOINLINE inline Result<void> validate_chosen(const MessageDescriptor& type,
                                                      const Unchecked& message,
                                                      std::span<const std::uint32_t> numbers) {
  Validation validation{};
  return message.validate_fragments(type, validation, [&](Range fragment) {
    return validate_level(type, fragment, numbers, validation, message.depth());
  });
}

/// The verdict of `decode` on a message and all below it.
WIRESPAN_NOINLINE inline Result<void> validate_all_levels(const MessageDescriptor& type,
                                                          const Unchecked& message,
                                                          const DecodeOptions& options) {
  Validation validation{nullptr, options.extensions};
  const int depth = (std::min)(message.depth(), options.max_depth);
  const auto checked = message.validate_fragments(type, validation, [&](Range fragment) {
    return validate_whole(type, fragment, validation, depth);
  });
  if (!checked || !(validation.needs_walk || message.view.is_split())) return checked;
  Walk walk({message.view.size, options.partial, options.extensions, message.origin},
            &walk_extensions<>);
  if (!walk.suspect(type, message.view, depth)) return walk.error();
  return {};
}

}
