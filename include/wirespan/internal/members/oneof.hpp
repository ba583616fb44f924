// The members of a oneof. A oneof is a union of one `Which` and its `Alternative`s, which all have
// one layout and read it as bytes, so that any of them may be asked whichever was set last.
#pragma once

#include "singular.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

struct OneofStorage {
  std::uint64_t value[2];
  std::uint64_t number;
};
static_assert(offsetof(OneofStorage, number) == oneof_number_offset);

WIRESPAN_INLINE std::uint32_t active_number(const void* oneof) {
  const Byte* const number = static_cast<const Byte*>(oneof) + offsetof(OneofStorage, number);
  return static_cast<std::uint32_t>(load<std::uint64_t>(number));
}

WIRESPAN_INLINE void set_active_number(void* oneof, std::uint32_t number) {
  store(static_cast<Byte*>(oneof) + offsetof(OneofStorage, number), std::uint64_t{number});
}

/// Only `{}` converts to it, and does so more readily than to any class.
enum class EmptyBraces {};

}

/// The first member of a oneof: `switch (m.kind.which())`.
template <detail::Enum Case>
class Which {
 public:
  Case operator()() const { return static_cast<Case>(detail::active_number(&storage_)); }

 private:
  detail::OneofStorage storage_;
};

/// A member of a oneof, used like an `Optional` or a `Lazy`. Assigning to it switches the oneof.
/// `T` is a number, an enum, `String`, `Bytes` or a `Lazy`; `Case` has the field's number.
template <detail::Enum auto Case, class T, detail::Constant Default = 0>
  requires detail::Simple<T> || detail::is_lazy<T>
class Alternative {
 public:
  Alternative() = default;
  WIRESPAN_INLINE Alternative(T value) : storage_{{}, number} { detail::store(&storage_, value); }
  template <class Source>
    requires(!detail::Scalar<T> && !std::same_as<std::remove_cvref_t<Source>, T> &&
             !std::same_as<std::remove_cvref_t<Source>, Alternative> &&
             std::convertible_to<Source, T>)
  Alternative(Source&& source) : Alternative(T(std::forward<Source>(source))) {}
  template <detail::Fleeting<T> Source>
  Alternative(Source&& temporary) = delete;  // Would dangle: name it, or use arena.copy(text).

  /// `= {}` clears this member, and so leaves the oneof as it is if another is active.
  Alternative& operator=(detail::EmptyBraces) & {
    if (has_value()) storage_ = {};
    return *this;
  }

  [[nodiscard]] bool has_value() const { return detail::active_number(&storage_) == number; }

  /// The value, or its default if another member is active.
  WIRESPAN_INLINE T operator()() const
    requires detail::Simple<T>
  {
    return has_value() ? detail::load<T>(&storage_) : detail::default_value<T, Default>;
  }

  [[nodiscard]] T value_or(T fallback) const
    requires detail::Simple<T>
  {
    return has_value() ? (*this)() : fallback;
  }
  bool operator==(const T& value) const = delete;  // Call it to read it: m.kind.member() == value.

  /// The message, as `Lazy` reads it.
  WIRESPAN_INLINE decltype(auto) operator()() const
    requires detail::is_lazy<T>
  {
    return T(*this)();
  }

  /// The message unread, to be assigned to another field. Absent if another member is active.
  template <std::same_as<T> Same>
    requires detail::is_lazy<T>
  WIRESPAN_INLINE operator Same() const {
    return has_value() ? detail::load<T>(&storage_) : T{};
  }

  /// Switches the oneof to this member, and opens it as `Lazy::edit` does.
  auto& edit(Arena& arena) &
    requires detail::is_lazy<T>
  {
    T lazy = *this;
    auto& message = lazy.edit(arena);
    detail::store(&storage_, lazy);
    detail::set_active_number(&storage_, number);
    return message;
  }

 private:
  static constexpr auto number = static_cast<std::uint32_t>(Case);
  detail::OneofStorage storage_;
};

namespace detail {

template <auto Case, class T, Constant Default>
struct MemberTraits<Alternative<Case, T, Default>> : MemberFacts<T, Shape::oneof> {
  static constexpr auto choice = Case;
  static constexpr const void* default_address = &default_value<T, Default>;
};
template <auto Case, class M, Constant Default>
struct MemberTraits<Alternative<Case, Lazy<M>, Default>> : MemberFacts<M, Shape::oneof> {
  static constexpr auto choice = Case;
  static constexpr bool known = Message<M>;
};

}
}
