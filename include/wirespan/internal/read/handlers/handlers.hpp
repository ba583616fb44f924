// The handlers of `read`: which field each is for, whether it fits, and how it is called.
#pragma once

#include "../../schema/extension.hpp"
#include "held_function.hpp"
#include "occurrence.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// What a handler may return, and what `Reader::read` does.
enum class Flow : std::uint8_t { proceed, stop };

namespace detail {

struct AnyField {};
struct UnknownField {};

/// `Function` is a reference if it was given as `std::ref`.
template <auto Selector, class Function>
struct On {
  static constexpr auto selector = Selector;
  Function function;
};

template <auto Selector, class Given>
using OnFor = On<Selector, HeldFunction<Given>>;

template <class T>
inline constexpr bool is_handler = false;
template <auto Selector, class Function>
inline constexpr bool is_handler<On<Selector, Function>> = true;

template <class T>
concept Handler = is_handler<std::remove_cvref_t<T>>;

template <class H>
using SelectorOf = std::remove_const_t<decltype(H::selector)>;

/// Whether the handler takes the values of row `F`. That of a whole oneof takes only its cases.
template <class H, class F>
inline constexpr bool takes_values_of =
    selects<F, H::selector> && (F::Facts::shape != Shape::oneof || Enum<SelectorOf<H>>);
template <class H, class F>
  requires ExtensionName<SelectorOf<H>>
inline constexpr bool takes_values_of<H, F> =
    std::same_as<typename F::Owner, typename SelectorOf<H>::Holder>;

template <class M, class H>
consteval bool belongs_in() {
  using Selector = SelectorOf<H>;
  if constexpr (std::same_as<Selector, AnyField> || std::same_as<Selector, UnknownField>) {
    return true;
  } else if constexpr (ExtensionName<Selector>) {
    return std::same_as<typename Selector::Extendee, M>;
  } else {
    return find_row<H::selector>(typename Schema<M>::Fields{}) < TableOf<M>::size;
  }
}

template <auto Selector, class... Handlers>
inline constexpr std::size_t count_of =
    (std::size_t{same_constant<Selector, Handlers::selector>} + ... + 0);

/// Adds an overload that takes a number by conversion, and so loses only to one that needs none.
template <class Function, class... Parameters>
struct WithRival : Function {
  using Function::operator();
  UnknownField operator()(const Parameters&...) const;
};

template <class Function>
concept Overloaded =
    std::is_class_v<Function> && !std::is_final_v<Function> && !requires { &Function::operator(); };

/// For a set of overloads, of which braces may find another than a call does.
template <class Function, class Rivals, class... Arguments>
concept BeatsRival =
    Overloaded<Function> && requires(Rivals& rivals, const Arguments&... arguments) {
      requires !std::same_as<decltype(rivals(arguments...)), UnknownField>;
    };

/// Braces refuse to narrow. A parameter that is deduced takes no braces at all, and cannot narrow.
template <class Function, class T, class... Before>
concept NarrowsLast =
    std::is_arithmetic_v<T> && requires(Function& function, const Before&... before) {
      function(before..., {});
    } && !requires(Function& function, const Before&... before, const T& value) {
      function(before..., {value});
    } && !BeatsRival<Function, WithRival<Function, Before..., long double>, Before..., T>;

template <class Function, class K, class V, class... Before>
concept NarrowsKey =
    std::is_arithmetic_v<K> &&
    requires(Function& function, const Before&... before, const V& value) {
      function(before..., {}, value);
    } && !requires(Function& function, const Before&... before, const K& key, const V& value) {
      function(before..., {key}, value);
    } && !BeatsRival<Function, WithRival<Function, Before..., long double, V>, Before..., K, V>;

/// False if the function has ended the read.
template <class Function, class... Arguments>
WIRESPAN_INLINE bool call(ReadState& state, Function& function, const Arguments&... arguments) {
  if constexpr (!requires { function(arguments...); }) {
    static_assert(!keeps_its_state<Function, Arguments...>(),
                  "wirespan: this handler's parameters do not fit its field. A handler takes the "
                  "field's number, enum, String or Bytes, "
                  "or a const Reader<M>& for a sub-message; a map's takes a key and a value; that "
                  "of on_any takes the field first");
    return false;
  } else {
    using Returned = std::remove_cvref_t<decltype(function(arguments...))>;
    if constexpr (std::same_as<Returned, Flow>) {
      return WIRESPAN_LIKELY(function(arguments...) == Flow::proceed) ||
             state.end(ReadState::stopped);
    } else if constexpr (std::same_as<Returned, Result<void>>) {
      const Result<void> result = function(arguments...);
      return WIRESPAN_LIKELY(result) || state.end(result.error());
    } else {
      static_assert(std::is_void_v<Returned>,
                    "wirespan: a handler returns nothing, a Flow or a Result<void>");
      return function(arguments...), true;
    }
  }
}

/// Calls a handler with a value, or with a map's key and value, after the arguments `Before`.
template <class Function, class... Before>
struct Caller {
  Function& function;

  template <class T>
  WIRESPAN_INLINE bool operator()(ReadState& state, const T& value) const {
    static_assert(!NarrowsLast<Function, T, Before...>,
                  "wirespan: this handler's parameter cannot hold every value of its field");
    return call(state, function, Before{}..., value);
  }

  template <class K, class V>
  WIRESPAN_INLINE bool operator()(ReadState& state, const K& key, const V& value) const {
    static_assert(!NarrowsKey<Function, K, V, Before...> && !NarrowsLast<Function, V, Before..., K>,
                  "wirespan: this handler's parameter cannot hold every key or value of its map");
    return call(state, function, Before{}..., key, value);
  }
};

/// Stands for a handler that was not given.
struct Nobody {
  WIRESPAN_INLINE bool operator()(ReadState&, const auto&...) const { return true; }
};

template <std::size_t I, class H>
struct HeldHandler {
  H& handler;
};

template <std::size_t I, class H>
WIRESPAN_INLINE auto& function_at(const HeldHandler<I, H>& held) {
  return held.handler.function;
}

/// The handlers of one call, for a message `M`.
template <class M, class Indices, class... Handlers>
struct HandlerSet;

template <class M, std::size_t... I, class... Handlers>
struct HandlerSet<M, std::index_sequence<I...>, Handlers...> : HeldHandler<I, Handlers>... {
  static_assert(all({belongs_in<M, Handlers>()...}),
                "wirespan: this handler is for a field of another message. Name a field by its "
                "member pointer, a member of a oneof "
                "by its Case and an extension by its constant; unknown fields go to on_unknown");
  static_assert(all({count_of<Handlers::selector, Handlers...> == 1 ...}),
                "wirespan: two handlers are given for the same field");

  static constexpr std::size_t none = sizeof...(Handlers);
  static constexpr std::size_t extension_count =
      (std::size_t{ExtensionName<SelectorOf<Handlers>>} + ... + 0);

  /// The index of the handler of the `nth` extension.
  static constexpr std::size_t extension_handler(std::size_t nth) {
    return first_true({(ExtensionName<SelectorOf<Handlers>> && nth-- == 0)...});
  }

  template <std::size_t Which>
  using HandlerAt = decltype(row_at<Which>(
      static_cast<const NumberedRows<std::index_sequence<I...>, std::remove_const_t<Handlers>...>*>(
          nullptr)));

  template <class F, std::size_t /*Row*/>
  [[nodiscard]] WIRESPAN_INLINE auto for_values() const {
    constexpr std::size_t own = first_true({takes_values_of<Handlers, F>...});
    if constexpr (own != none) {
      return caller<own>();
    } else {
      return caller<index_of_selector<AnyField{}>, F>();
    }
  }

  template <class F>
  [[nodiscard]] WIRESPAN_INLINE auto for_case() const {
    if constexpr (F::Facts::shape == Shape::oneof) {
      return caller<index_of_selector<F::pointer>>();
    } else {
      return Nobody{};
    }
  }

  [[nodiscard]] WIRESPAN_INLINE auto for_unknown() const {
    return caller<index_of_selector<UnknownField{}>>();
  }

 private:
  template <auto Selector>
  static constexpr std::size_t index_of_selector =
      first_true({same_constant<Selector, Handlers::selector>...});

  template <std::size_t Which, class... Before>
  [[nodiscard]] WIRESPAN_INLINE auto caller() const {
    if constexpr (Which == none) {
      return Nobody{};
    } else {
      auto& function = function_at<Which>(*this);
      return Caller<std::remove_reference_t<decltype(function)>, Before...>{function};
    }
  }
};

}
}
