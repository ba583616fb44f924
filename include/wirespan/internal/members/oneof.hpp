// The members of a oneof. A oneof is a union of one `Which` and its `Alternative`s, which all have
// one layout and read it as the bytes at `this`, never as a member, so that any of them may be
// asked whichever was set last.
#pragma once

#include "singular.hpp"

// A union copies its members with no regard to this, but no other code may.
#if defined(__has_attribute)
#if __has_attribute(unavailable)
#define WIRESPAN_ONLY_FOR_UNION(advice) __attribute__((unavailable(advice)))
#endif
#endif
#if !defined(WIRESPAN_ONLY_FOR_UNION)
#define WIRESPAN_ONLY_FOR_UNION(advice) [[deprecated(advice)]]
#endif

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

/// What a member of a oneof gives when it is called.
template <class T>
struct ReadAs {
  using Type = T;
};
template <class M>
struct ReadAs<Lazy<M>> {
  using Type = M;
};

}

/// The first member of a oneof: `switch (m.kind.which())`.
template <detail::Enum Case>
class Which {
 public:
  Case operator()() const { return static_cast<Case>(detail::active_number(this)); }

 private:
  [[maybe_unused]] detail::OneofStorage storage_;
};

/// A member of a oneof, used like an `Optional` or a `Lazy`. Assigning to it switches the oneof.
/// `T` is a number, an enum, `String`, `Bytes` or a `Lazy`; `Case` has the field's number.
template <detail::Enum auto Case, class T, detail::Constant Default = 0>
  requires detail::Simple<T> || detail::is_lazy<T>
class Alternative {
  using Read = typename detail::ReadAs<T>::Type;

 public:
  Alternative() = default;
  constexpr Alternative()
    requires std::same_as<T, Bytes>
      : words_{}, number_(0) {}
  /// An absent `Lazy` leaves the oneof with no member.
  WIRESPAN_INLINE Alternative(T value) : words_{}, number_(number) {
    detail::store(words_, value);
    if constexpr (detail::is_lazy<T>) number_ = value.has_value() ? number : 0;
  }
  template <class Source>
    requires detail::OtherText<Source, T> ||
             (detail::is_lazy<T> && !std::same_as<std::remove_cvref_t<Source>, T> &&
              !std::same_as<std::remove_cvref_t<Source>, Alternative> &&
              std::convertible_to<Source, T>)
  Alternative(Source&& source) : Alternative(converted(std::forward<Source>(source))) {}
  template <detail::Fleeting<T> Source>
  Alternative(Source&& temporary) = delete;  // Would dangle: name it, or use arena.copy(text).
  template <std::size_t N>
    requires std::same_as<T, Bytes>
  consteval Alternative(const char (&literal)[N]) : literal_(literal), number_(number) {}

  Alternative(std::nullopt_t) : words_{}, number_(0) {}
  template <class U>
    requires detail::Simple<T> && std::convertible_to<const U&, T>
  Alternative(const std::optional<U>& value) : Alternative(std::nullopt) {
    if (value.has_value()) *this = Alternative(*value);
  }
  template <detail::Fleeting<T> U>
  Alternative(const std::optional<U>&&) =
      delete;  // Would dangle: name it, or use arena.copy(text).

  // These must stay trivial, and so would copy whichever member is active.
  WIRESPAN_ONLY_FOR_UNION("copy the value, m.kind.a(), or the whole oneof, m.kind")
  Alternative(const Alternative&) = default;
  WIRESPAN_ONLY_FOR_UNION("assign the value, m.kind.a(), or the whole oneof, m.kind")
  Alternative& operator=(const Alternative&) = default;

  /// Takes whatever a constructor does. One that is absent, as `{}` is, clears this member, and so
  /// leaves the oneof as it is if another is active. As a template it is not the union's concern.
  template <class = void>
  WIRESPAN_INLINE Alternative& operator=(Alternative&& other) {
    if (other.has_value()) {
      new (this) Alternative(detail::load<T>(&other));
    } else if (has_value()) {
      new (this) Alternative(std::nullopt);
    }
    return *this;
  }

  [[nodiscard]] bool has_value() const { return detail::active_number(this) == number; }

  /// The value, or its default if another member is active.
  WIRESPAN_INLINE T operator()() const
    requires detail::Simple<T>
  {
    return has_value() ? detail::load<T>(this) : detail::default_value<T, Default>;
  }

  [[nodiscard]] T value_or(T fallback) const
    requires detail::Simple<T>
  {
    return has_value() ? (*this)() : fallback;
  }
  template <detail::Receives<T> U>
    requires detail::Simple<T>
  operator std::optional<U>() const {
    return has_value() ? std::optional<U>(U{(*this)()}) : std::nullopt;
  }

  operator Read() const = delete;           // Call it to read it, m.kind.a(), or ask has_value().
  void operator*() const = delete;          // Call it to read it: m.kind.a(), not *m.kind.a.
  void value() const = delete;              // Call it to read it: m.kind.a(), not m.kind.a.value().
  const Read* operator->() const = delete;  // Call it to read it: m.kind.a().field.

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
    return has_value() ? detail::load<T>(this) : T{};
  }

  /// Switches the oneof to this member, and edits it as `Lazy::edit` does.
  template <class Change>
    requires detail::is_lazy<T>
  void edit(Arena& arena, Change&& change) & {
    const T old = *this;
    Read* const message = detail::open_message<Read>(arena, this, detail::Access::view(old));
    new (this) Alternative(T(message));
    const detail::OpenEdit open(arena, this, detail::OpenEdit::Part::message, message);
    detail::apply_change(change, *message);
  }
  void edit(Arena&) = delete;  // Edits are scoped: m.kind.a.edit(arena, [](auto& a) { ... }).

 private:
  static constexpr auto number = static_cast<std::uint32_t>(Case);

  static T converted(T value) { return value; }

  // The layout is that of `OneofStorage`. A literal is stored at compile time, and so by its type.
  union {
    std::uint64_t words_[2];
    std::conditional_t<std::same_as<T, Bytes>, Bytes, char> literal_;
  };
  std::uint64_t number_;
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

#undef WIRESPAN_ONLY_FOR_UNION
