// Members that hold one value or none: optional values and sub-messages.
#pragma once

#include <optional>

#include "../schema/table.hpp"
#include "open_edit.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// The value that a declared default stands for. The default `0` means zero or empty.
template <class T, Constant Default>
consteval T default_as() {
  if constexpr (!Text<T>) {
    return static_cast<T>(Default.values[0]);
  } else if constexpr (std::same_as<decltype(+Default.values), const char*>) {
    return T(Default.text());
  } else {
    return T{};
  }
}

template <class T, Constant Default>
inline constexpr T default_value = default_as<T, Default>();

/// Text that would be gone before a `T` could be used.
template <class Source, class T>
concept Fleeting = Text<T> && !Lasting<Source> && (Textual<Source> || ByteSource<Source>);

/// What a member that holds the text `T` is made from, other than a `T`. A literal for `Bytes`
/// cannot be passed on, and has a constructor of its own.
template <class Source, class T>
concept OtherText =
    Text<T> && !std::same_as<std::remove_cvref_t<Source>, T> &&
    (std::same_as<T, String> ? Textual<Source> : ByteSource<Source>) && Lasting<Source>;

/// What a `std::optional` may hold that a member with a `T` converts to. Numbers do not narrow.
template <class U, class T>
concept Receives =
    (std::is_class_v<U> == std::is_class_v<T>) && requires(const T& value) { U{value}; };

/// The sub-message to change: the one that is open in this field, or else a new copy.
template <class M>
M* open_message(Arena& arena, const void* field, View view) {
  if (OpenEdit::has_message(arena, field, view.data))
    return static_cast<M*>(const_cast<void*>(view.data));
  return new (arena.allocate(1, sizeof(M))) M(Codec<M>::fill(view));
}

}

/// A number, enum, string or bytes with presence. It is no condition, which for a bool field would
/// be misread as the value. It converts from and to `std::optional`, and habits.hpp has its
/// operators.
template <detail::Simple T, detail::Constant Default = 0>
class Optional {
 public:
  constexpr Optional() = default;
  constexpr Optional(T value) : value_(value), present_(true) {}
  template <detail::OtherText<T> Source>
  constexpr Optional(Source&& text) : value_(std::forward<Source>(text)), present_(true) {}
  template <detail::Fleeting<T> Source>
  Optional(Source&& temporary) = delete;  // Would dangle: name the string, or use arena.copy(text).
  template <std::size_t N>
    requires std::same_as<T, Bytes>
  consteval Optional(const char (&literal)[N]) : value_(literal), present_(true) {}

  constexpr Optional(std::nullopt_t) {}
  template <class U>
    requires std::convertible_to<const U&, T>
  constexpr Optional(const std::optional<U>& value)
      : Optional(value.has_value() ? Optional(*value) : Optional()) {}
  template <detail::Fleeting<T> U>
  Optional(const std::optional<U>&&) = delete;  // Would dangle: name it, or use arena.copy(text).

  template <detail::Receives<T> U>
  constexpr operator std::optional<U>() const {
    return present_ ? std::optional<U>(U{value_}) : std::nullopt;
  }

  [[nodiscard]] constexpr bool has_value() const { return present_; }
  /// The value, or the schema's default.
  constexpr T operator()() const { return present_ ? value_ : detail::default_value<T, Default>; }
  [[nodiscard]] constexpr T value_or(T fallback) const { return present_ ? value_ : fallback; }

  operator T() const = delete;   // Call it to read it, m.field(), or ask m.field.has_value().
  T operator*() const = delete;  // Call it to read it: m.field(), not *m.field.
  T value() const = delete;      // Call it to read it: m.field(), not m.field.value().

 private:
  // The untyped operations know this layout.
  T value_{};
  bool present_ = false;
};

/// A sub-message: absent, bytes of a decoded input, or a pointer to a struct. It borrows.
template <class M>
class Lazy {
 public:
  constexpr Lazy() = default;
  constexpr Lazy(const M* message) : view_{message} {}
  template <std::same_as<M> Struct>
  Lazy(const Struct& message) = delete;  // Write &message to borrow it, or arena.make(message).

  [[nodiscard]] constexpr bool has_value() const { return view_.data != nullptr; }

  /// The message, or the default instance. Each call reads this one level anew, so keep the result
  /// to use several fields. It is const because a change to it would be lost: see `edit`.
  WIRESPAN_INLINE const M operator()() const { return Codec<M>::fill(view_); }

  const M* operator->() const = delete;  // Call it to read it: m.child().field.
  template <std::same_as<M> Struct>
  operator Struct() const = delete;         // Call it to read it: M child = m.child().
  explicit operator bool() const = delete;  // It is no condition: ask m.child.has_value().

  /// Makes the message present, copies this one level of it into the arena, and calls `change` with
  /// the copy, which is for use during that call. Earlier copies of the struct are not affected. An
  /// edit of this field from within `change`, with the same arena, reaches the same object.
  template <class Change>
  void edit(Arena& arena, Change&& change) & {
    M* const message = detail::open_message<M>(arena, this, view_);
    view_ = {message};
    const detail::OpenEdit open(arena, this, detail::OpenEdit::Part::message, message);
    detail::apply_change(change, *message);
  }
  M& edit(Arena&) = delete;  // Edits are scoped: m.child.edit(arena, [](auto& child) { ... }).

 private:
  friend struct detail::Access;
  detail::View view_;
};

namespace detail {

template <class T, Constant Default>
struct MemberTraits<Optional<T, Default>> : MemberFacts<T, Shape::optional> {
  static constexpr const void* default_address = &default_value<T, Default>;
};
template <class M>
struct MemberTraits<Lazy<M>> : MemberFacts<M, Shape::optional> {
  static constexpr bool known = Message<M>;
};

template <class T>
inline constexpr bool is_lazy = false;
template <class M>
inline constexpr bool is_lazy<Lazy<M>> = true;

/// A lazy member of type `Member` over this view.
template <class Member>
WIRESPAN_INLINE Member from_view(View view) {
  Member member;
  Access::view(member) = view;
  return member;
}

}
}
