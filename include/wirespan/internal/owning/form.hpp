// An owning struct as the operations on whole messages see it.
#pragma once

#include "../../operations.hpp"
#include "assigners.hpp"
#include "convert.hpp"
#include "write.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Whether any of the bytes, which must not be empty, lie in memory that a value has or owns.
template <class T>
bool holds_bytes(const T& value, Range bytes) {
  const auto meets = [bytes](const void* first, std::size_t size) {
    return size != 0 && overlaps(first, size, {bytes.begin, bytes.end});
  };
  const auto in_part = [bytes](const auto& part) { return holds_bytes(part, bytes); };
  if constexpr (is_generated<T>) {
    return ByTable<>::holds_bytes(owning_table(&value), &value, bytes);
  } else if constexpr (Tabled<T>) {
    bool found = meets(&value, sizeof value);
    for_each_row<T>([&](auto row) { found = found || in_part(member_at<row>(value)); });
    if constexpr (KeepsUnknownFields<T>) {
      const View unknown = unknown_view(value.unknown_fields);
      found = found || meets(unknown.data, unknown.size);
    }
    return found;
  } else if constexpr (OwnedMap<T>) {
    return std::any_of(value.begin(), value.end(), [&](const auto& entry) {
      return in_part(entry.first) || in_part(entry.second);
    });
  } else if constexpr (OwnedText<T> || OwnedList<T>) {
    using Element = typename T::value_type;
    if constexpr (std::is_class_v<Element>) {
      return std::any_of(value.begin(), value.end(), in_part);
    } else if constexpr (std::ranges::contiguous_range<T>) {
      return meets(value.data(), value.size() * sizeof(Element));
    }
  } else if constexpr (is_nullable<T> || HasPresence<T>) {
    return is_present(value) && in_part(value_in(value));
  }
  return false;
}

template <OwningMessage T>
struct Form<T> {
  using Lazy = typename TwinOf<T>::Type;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is used within the expression.
  static const T& encodable(const T& message) { return message; }

  /// Takes time and scratch memory linear in the number of fields, and copies no text.
  explicit Form(const T& message) { Lender(scratch, false).member(lazy, message); }

  static Result<T> keep(const Lazy& source) {
    T message{};
    Keeper keeper;
    keeper.member(blank(message), source);
    if (keeper.fault != ErrorCode::ok) return Error(keeper.fault);
    return message;
  }

  static Result<T> decode(Bytes bytes, const DecodeOptions& options) {
    Result<T> result(std::in_place, [] { return T{}; });
    const Result<void> done = assign(blank(*result), bytes, options, Contents::none);
    if (WIRESPAN_UNLIKELY(!done)) result = done.error();
    return result;
  }

  WIRESPAN_INLINE static Result<void> assign(T& target, Bytes bytes, const DecodeOptions& options,
                                             Contents contents) {
    if (WIRESPAN_UNLIKELY(bytes.size() > max_message_size))
      return validate_as(descriptor_of<T>, bytes, options);  // Which refuses them unread.
    const Range input = range_of(bytes);
    ReadState state(options.extensions, false);
    state.limit = input.end;
    Occurrence whole{{input}, state, clamp_depth(options.max_depth)};
    assign_message(target, whole, contents == Contents::replaced);
    if (WIRESPAN_UNLIKELY(state.status != ReadState::reading))
      return outcome_of(descriptor_of<T>, input, state, options, 0);
    if (WIRESPAN_LIKELY(!state.needs_walk && contents != Contents::merged)) return {};
    return validate_finished(target, bytes, options, contents);
  }

  /// The same for a target that may hold the bytes, which are then copied first. To search a target
  /// that grows with each merge would be quadratic, so a merge always copies.
  static Result<void> assign_apart(T& target, Bytes bytes, const DecodeOptions& options,
                                   Contents contents) {
    if (bytes.empty() || bytes.size() > max_message_size ||
        (contents == Contents::replaced && !holds_bytes(target, range_of(bytes))))
      return assign(target, bytes, options, contents);
    Scratch copy;
    return assign(target, copy.copy(bytes), options, contents);
  }

  Scratch scratch;
  Lazy lazy{};

 private:
  WIRESPAN_NOINLINE static Result<void> validate_finished(const T& message, Bytes bytes,
                                                          const DecodeOptions& options,
                                                          Contents contents) {
    if (options.partial || (!can_lack_required<Lazy> && options.extensions.empty())) return {};
    const Result<void> complete = validate_required(instance_of(Form(message)), bytes.size(),
                                                    {.extensions = options.extensions});
    if (complete || contents == Contents::merged) return complete;
    // The bytes can also tell the place, unless they are too split for that.
    const Result<void> placed = validate_as(descriptor_of<T>, bytes, options);
    return placed.error().code() == complete.error().code() ? placed : complete;
  }
};

}
