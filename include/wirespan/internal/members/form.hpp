// The forms in which a whole message is held, as the operations that take them all see them.
#pragma once

#include "instance.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Shows a message as its lazy struct, for as long as the `Form` lives. It is specialised for
/// `Owned` in reflect/owned.hpp, for owning structs in owning/form.hpp, and for views in
/// dynamic.hpp.
template <class T>
struct Form {};

template <Message M>
struct Form<M> {
  using Lazy = M;
  /// What the quick encoder takes.
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is used within the expression.
  static const M& encodable(const M& message) { return message; }

  explicit Form(const M& message) : lazy(message) {}
  const M& lazy;
};

/// A lazy struct, an `Owned` or an owning struct.
template <class T>
concept AnyForm = requires { typename Form<T>::Lazy; };

/// A form that bytes can be asked for in.
template <class T>
concept Decodable = Message<T> || OwningMessage<T>;

template <AnyForm T>
using LazyOf = typename Form<T>::Lazy;

template <class T, class M>
concept FormOf = AnyForm<T> && std::same_as<LazyOf<T>, M>;

inline Instance instance_of(Instance message) { return message; }

template <AnyForm T>
Instance instance_of(const Form<T>& form) {
  return instance_of(form.lazy);
}

}
