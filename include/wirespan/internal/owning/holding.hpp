// One way to read and change an owning member, whether it is wirespan's or the standard library's.
#pragma once

#include <optional>

#include "tables/describe.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

template <class T>
inline constexpr bool is_byte_vector = false;
template <ByteLike T, class Allocator>
inline constexpr bool is_byte_vector<std::vector<T, Allocator>> = true;

template <class T>
concept OwnedText = std::same_as<T, std::string> || is_byte_vector<T>;

/// Like `std::map` and `std::unordered_map`.
template <class Member>
concept OwnedMap = !Tabled<Member> && requires { typename Member::mapped_type; };

/// Like `std::vector`.
template <class Member>
concept OwnedList = !Tabled<Member> && !OwnedText<Member> && !OwnedMap<Member> &&
                    requires(Member& list) { list.reserve(list.capacity()); };

template <class Member>
inline constexpr bool is_nullable = false;
template <class T>
inline constexpr bool is_nullable<std::optional<T>> = true;
template <class T>
inline constexpr bool is_nullable<std::unique_ptr<T>> = true;

/// In wirespan's notation: `has_value()`, a call to read it, and `edit()`.
template <class Member>
concept HasPresence = requires { typename Presence<Member>::Value; };

/// False only for a member with presence that is absent.
template <class Member>
WIRESPAN_INLINE bool is_present([[maybe_unused]] const Member& member) {
  if constexpr (is_nullable<Member>) {
    return static_cast<bool>(member);
  } else if constexpr (HasPresence<Member>) {
    return member.has_value();
  } else {
    return true;
  }
}

/// The value of a singular member that is present.
template <class Member>
WIRESPAN_INLINE decltype(auto) value_in(const Member& member) {
  if constexpr (is_nullable<Member>) {
    return std::as_const(*member);
  } else if constexpr (HasPresence<Member>) {
    return member();
  } else {
    return member;
  }
}

template <class Member>
using ValueIn = std::remove_cvref_t<decltype(value_in(std::declval<const Member&>()))>;

/// The text or the message of a singular member, which is made present.
template <class Member>
WIRESPAN_INLINE ValueIn<Member>& opened(Member& member) {
  if constexpr (HasPresence<Member>) {
    return member.edit();
  } else if constexpr (!is_nullable<Member>) {
    return member;
  } else if constexpr (std::same_as<Member, std::optional<ValueIn<Member>>>) {
    // clang may have judged a nested struct not default-constructible, before its owner was
    // complete.
    return member ? *member : member.emplace(ValueIn<Member>{});
  } else {
    return member ? *member : *(member = std::make_unique<ValueIn<Member>>());
  }
}

template <OwnedText T>
WIRESPAN_INLINE std::string_view text_in(const T& text) {
  return {reinterpret_cast<const char*>(text.data()), text.size()};
}

template <OwnedText T>
WIRESPAN_INLINE T make_text(std::string_view text) {
  const auto* const first = reinterpret_cast<const typename T::value_type*>(text.data());
  return T(first, first + text.size());
}

/// Keeps the capacity of `target` where that is enough.
template <OwnedText T>
WIRESPAN_NOINLINE void assign_text(T& target, std::string_view text) {
  const auto* const first = reinterpret_cast<const typename T::value_type*>(text.data());
  if (text.size() > target.capacity()) {
    target = make_text<T>(text);
  } else if constexpr (std::same_as<T, std::string>) {
    target.clear();
    target.append(first, text.size());
  } else {
    target.assign(first, first + text.size());
  }
}

/// A value as the code for lazy structs takes it: text as a `Value`, which borrows.
template <class Value, class T>
WIRESPAN_INLINE decltype(auto) borrowed(const T& value) {
  if constexpr (OwnedText<T>) {
    return Value(text_in(value));
  } else {
    return value;
  }
}

/// The reverse, for a number or text.
template <class T, class Value>
WIRESPAN_INLINE T owned(const Value& value) {
  if constexpr (OwnedText<T>) {
    return make_text<T>(value);
  } else {
    return value;
  }
}

}
