// Borrowed text, and the test for what may be borrowed.
#pragma once

#include <concepts>
#include <span>  // With the range concepts that it needs itself; <ranges> is far slower to compile.
#include <string_view>
#include <type_traits>

#include "assert.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// An argument whose contents outlive the expression: an lvalue, a pointer, or itself a view.
template <class T>
concept Lasting = std::is_lvalue_reference_v<T> || std::is_pointer_v<std::remove_cvref_t<T>> ||
                  std::ranges::enable_borrowed_range<std::remove_cvref_t<T>>;

template <class T>
concept Textual =
    std::convertible_to<T, std::string_view> && !std::is_null_pointer_v<std::remove_cvref_t<T>>;

}

/// The member for a `string` field: a `std::string_view` that refuses a temporary `std::string`.
class String : public std::string_view {
 public:
  constexpr String() = default;
  constexpr String(const char* text, std::size_t count) : std::string_view(text, count) {
    WIRESPAN_ASSERT(text != nullptr || count == 0, "String was given a null pointer with a size");
  }

  template <detail::Textual T>
    requires(detail::Lasting<T> && !std::same_as<std::remove_cvref_t<T>, String>)
  constexpr String(T&& text) : std::string_view(static_cast<std::string_view>(text)) {}

  template <detail::Textual T>
    requires(!detail::Lasting<T> && !std::same_as<std::remove_cvref_t<T>, String>)
  String(T&& temporary) = delete;  // Would dangle: name the string, or use arena.copy(text).
};

}

template <>
inline constexpr bool std::ranges::enable_borrowed_range<wirespan::String> = true;

template <>
struct std::hash<wirespan::String> : std::hash<std::string_view> {};
