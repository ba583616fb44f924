// How a handler or a visitor holds the function that it is given.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "../../base/config.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// What `std::ref` and `std::cref` give, named by shape because their header is slow to compile.
template <class F>
concept ReferenceWrapper = requires(const F& wrapper) {
  { wrapper.get() } -> std::same_as<typename F::type&>;
};

/// A function that has a name and a state of its own is held as const, since a change to the copy
/// would be lost.
template <class Given, class F = std::decay_t<Given>>
struct HeldAs {
  static constexpr bool is_named = std::is_lvalue_reference_v<Given>;
  static_assert(
      !is_named || std::is_copy_constructible_v<F>,
      "wirespan: this function cannot be copied. Give it as std::ref(function), or move it");
  using Type = std::conditional_t<is_named && !std::is_empty_v<F>, const F, F>;
};
template <class Given, ReferenceWrapper F>
struct HeldAs<Given, F> {
  using Type = typename F::type&;
};

/// `Given` is as a forwarding reference deduces it.
template <class Given>
using HeldFunction = typename HeldAs<Given>::Type;

template <class Given>
WIRESPAN_INLINE constexpr decltype(auto) to_hold(Given&& function) {
  if constexpr (ReferenceWrapper<std::decay_t<Given>>) {
    return function.get();
  } else {
    return std::forward<Given>(function);
  }
}

/// False, with an explanation, where only its being const keeps a held function from being called.
template <class Function, class... Arguments>
consteval bool keeps_its_state() {
  constexpr bool loses_state =
      !std::is_invocable_v<Function&, const Arguments&...> &&
      std::is_invocable_v<std::remove_const_t<Function>&, const Arguments&...>;
  static_assert(!loses_state,
                "wirespan: this function may change its own state, and a copy of it is kept. Give "
                "it as std::ref(function), or make its operator() const");
  return !loses_state;
}

}
