// A value or an error, and a value or nothing.
#pragma once

#include <concepts>
#include <iterator>
#include <utility>

#include "assert.hpp"
#include "error.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// The library's key to the insides of its own types.
struct Access {
  static constexpr auto& view(auto& member) { return member.view_; }
  static constexpr auto& value(auto& holder) { return holder.value_; }
  static constexpr auto data(const auto& range) { return range.data_; }
  template <class Map>
  static constexpr auto tree(Map& map) -> decltype((map.tree_)) {
    return map.tree_;
  }
  static constexpr auto& state(auto& arena) { return arena.state_; }
  template <class T>
  static T make(const auto& part) {
    return T(part);
  }
  static ErrorDetails details(const Error& error) { return error.details(); }
};

template <class E>
[[noreturn]] WIRESPAN_COLD void abort_with(const E& error) {
  abort_because(("wirespan: value() of a failed Result: " + error.message() + "\n").c_str());
}

/// Whether `->` on a result goes on through its value, to what that points to.
template <class T>
inline constexpr bool is_pointer_like = false;

/// What `Result` and `Maybe` share. A temporary hands out only values, as a reference into it would
/// dangle in a range-for. Reading a value that is not there aborts.
template <std::default_initializable T>
class Holder {
 public:
  [[nodiscard]] constexpr bool has_value() const { return has_value_; }
  constexpr explicit operator bool() const
    requires(!std::is_same_v<T, bool>)
  {
    return has_value_;
  }
  /// With a `bool` inside, a condition could mean either of two things.
  explicit operator bool() const  // No condition: ask has_value(), or read the bool with *.
    requires std::is_same_v<T, bool>
  = delete;

  template <std::same_as<T> Same>
    requires(!std::is_same_v<T, bool>)
  operator Same() const = delete;  // Test the result, and then take its value: *r, or r.value().

  constexpr T& operator*() & { return require_value(), value_; }
  constexpr const T& operator*() const& { return require_value(), value_; }
  constexpr T operator*() && { return require_value(), std::move(value_); }
  constexpr T operator*() const&& { return require_value(), value_; }

  constexpr auto* operator->() & { return pointer_to(**this); }
  constexpr const auto* operator->() const& { return pointer_to(**this); }
  const T* operator->() const&& = delete;  // Would dangle: name the result, or write (*result).

  [[nodiscard]] constexpr T value_or(const T& fallback) const {
    return has_value_ ? value_ : fallback;
  }

 protected:
  constexpr Holder() : value_{}, has_value_(false) {}
  constexpr explicit Holder(const T& value) : value_(value) {}
  constexpr explicit Holder(T&& value) : value_(std::move(value)) {}
  template <std::invocable Make>
  WIRESPAN_INLINE constexpr Holder(std::in_place_t, Make make) : value_(make()) {}

 private:
  friend struct Access;

  static constexpr auto* pointer_to(auto& value) {
    if constexpr (is_pointer_like<T>) {
      return &*value;
    } else {
      return &value;
    }
  }

  constexpr void require_value() const {
    if (WIRESPAN_UNLIKELY(!has_value_)) {
      abort_because("wirespan: read a Result or Maybe that has no value: test it first\n");
    }
  }

  T value_;
  bool has_value_ = true;
};

}

/// A `T`, or the error that prevented it. Test it before reading it: as a condition, or
/// with `has_value()`, which is the only way for a `Result<bool>`. `->` on a result of an
/// `Owned` reaches the message.
template <class T, class E = Error>
class [[nodiscard]] Result : public detail::Holder<T> {
 public:
  constexpr Result(const T& value) : detail::Holder<T>(value) {}
  constexpr Result(T&& value) : detail::Holder<T>(std::move(value)) {}
  constexpr Result(const E& error) : error_(error) {}
  /// Holds what `make` returns, without a copy.
  template <std::invocable Make>
  WIRESPAN_INLINE constexpr Result(std::in_place_t tag, Make make) : detail::Holder<T>(tag, make) {}

  [[nodiscard]] constexpr E error() const { return error_; }

  /// As `*`, but without a value it prints the error before it aborts.
  constexpr T& value() & { return require_success(), **this; }
  constexpr const T& value() const& { return require_success(), **this; }
  constexpr T value() && { return require_success(), *std::move(*this); }
  constexpr T value() const&& { return require_success(), **this; }

 private:
  constexpr void require_success() const {
    if (WIRESPAN_UNLIKELY(!this->has_value())) detail::abort_with(error_);
  }

  E error_;
};

/// Success, or an error.
template <class E>
class [[nodiscard]] Result<void, E> {
 public:
  constexpr Result() : has_value_(true) {}
  constexpr Result(const E& error) : error_(error), has_value_(false) {}

  [[nodiscard]] constexpr bool has_value() const { return has_value_; }
  constexpr explicit operator bool() const { return has_value_; }
  [[nodiscard]] constexpr E error() const { return error_; }
  /// After a failure, prints the error and aborts.
  constexpr void value() const {
    if (WIRESPAN_UNLIKELY(!has_value_)) detail::abort_with(error_);
  }

 private:
  E error_;
  bool has_value_;
};

/// The outcome of a search: a `T`, or nothing. It is a copy, so it is const: a change would be
/// lost.
template <class T>
class [[nodiscard]] Maybe : public detail::Holder<T> {
 public:
  constexpr Maybe() = default;
  constexpr Maybe(const T& value) : detail::Holder<T>(value) {}

  constexpr const T& operator*() const& { return detail::Holder<T>::operator*(); }
  constexpr const T operator*() const&& { return detail::Holder<T>::operator*(); }
  constexpr const T* operator->() const& { return &**this; }
  const T* operator->() const&& = delete;  // Would dangle: name the result, or write (*result).

  bool operator==(const std::input_iterator auto&) const = delete;  // Write if (found) instead.
};

}
