// The owning members that hold one value or none: text with presence, and sub-messages.
#pragma once

#include <string>

#include "../../members/comparisons.hpp"
#include "../tables/layout.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// What an absent member reads as. It is never destroyed, so other statics may use it to the end.
template <class T, Constant Default = 0>
const T& absent_value() {
  union Lasting {
    Lasting() : value{} {
      if constexpr (std::same_as<T, std::string>) value = default_value<String, Default>;
    }
    ~Lasting() {}  // NOLINT(modernize-use-equals-default)
    T value;
  };
  static const Lasting lasting;
  return lasting.value;
}

template <class Source>
concept TextSource = Textual<Source> && std::constructible_from<std::string, Source>;

/// The state of every `MutableText`.
struct TextSlot {
  std::string text{};
  bool present = false;
};

}

/// A string or bytes with presence. `= {}` clears it.
template <detail::Constant Default = 0>
class MutableText {
 public:
  MutableText() = default;
  template <detail::TextSource Source>
  MutableText(Source&& text) : slot_{std::string(std::forward<Source>(text)), true} {}
  MutableText(std::nullopt_t) {}
  template <detail::TextSource Source>
  MutableText(std::optional<Source> text)
      : MutableText(text.has_value() ? MutableText(*std::move(text)) : MutableText()) {}

  template <detail::Receives<std::string> U>
  operator std::optional<U>() const {
    return slot_.present ? std::optional<U>(U{slot_.text}) : std::nullopt;
  }

  [[nodiscard]] bool has_value() const { return slot_.present; }
  /// The value, or the schema's default.
  const std::string& operator()() const& {
    return slot_.present ? slot_.text : detail::absent_value<std::string, Default>();
  }
  std::string operator()() && { return std::move(edit()); }
  [[nodiscard]] std::string value_or(std::string_view fallback) const {
    return slot_.present ? slot_.text : std::string(fallback);
  }
  /// Makes it present, with the default if it was not, and returns the value.
  std::string& edit() & {
    if (!slot_.present && (!slot_.text.empty() || !detail::default_value<String, Default>.empty()))
      slot_.text = detail::default_value<String, Default>;
    slot_.present = true;
    return slot_.text;
  }

  operator std::string() const = delete;  // Call it to read it, m.text(), or ask has_value().
  void operator*() const = delete;        // Call it to read it: m.text(), not *m.text.
  void value() const = delete;            // Call it to read it: m.text(), not m.text.value().

 private:
  detail::TextSlot slot_;
};

/// A sub-message on the heap, or none. `= {}` clears it, and `= {{}}` makes it present and empty. A
/// new value may be a part of the old one.
template <class T>
class MutableChild {
  using Code = detail::ByTable<>;

 public:
  MutableChild() = default;
  MutableChild(const T& message) : message_(Code::clone(table(), &message)) {}
  MutableChild(T&& message) : message_(new T(std::move(message))) {}
  MutableChild(const MutableChild& other) : message_(Code::clone(table(), other.message_)) {}
  MutableChild(MutableChild&& other) noexcept : message_(std::exchange(other.message_, nullptr)) {}
  ~MutableChild() {
    if (has_value()) Code::discard(table(), message_);
  }

  /// Where both are present, the message is reused, and a reference from `edit` stays good.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): `transfer` handles it.
  MutableChild& operator=(const MutableChild& other) {
    Code::transfer(detail::Transfer::copy, table(), message_, const_cast<void*&>(other.message_));
    return *this;
  }
  MutableChild& operator=(MutableChild&& other) noexcept {
    Code::transfer(detail::Transfer::move, table(), message_, other.message_);
    return *this;
  }
  /// A reference from `edit` stays good. They are templates so that `{}` chooses the one above.
  template <class = void>
  MutableChild& operator=(const T& message) {
    if (!has_value()) return *this = MutableChild(message);
    Code::copy(table(), message_, &message);
    return *this;
  }
  template <class = void>
  MutableChild& operator=(T&& message) {
    T taken = detail::made_for<T>(this, std::move(message));
    edit() = std::move(taken);
    return *this;
  }

  [[nodiscard]] bool has_value() const { return message_ != nullptr; }
  /// The message, or an empty one.
  const T& operator()() const& {
    return has_value() ? *static_cast<const T*>(message_) : detail::absent_value<T>();
  }
  T operator()() && { return has_value() ? std::move(edit()) : T{}; }
  const T* operator->() const =  // Call it to read it, m.child().a, or m.child.edit().a = 1.
      delete;
  /// Makes it present. It gives the same object each time, also after its owner has been moved.
  T& edit() & {
    if (!has_value()) message_ = new T{};
    return *static_cast<T*>(message_);
  }

 private:
  static const detail::OwningTable& table() { return detail::owning_table<T>(); }

  void* message_ = nullptr;
};

namespace detail {

template <Constant Default>
struct Presence<MutableText<Default>> {
  using Value = std::string;
};
template <class T>
struct Presence<MutableChild<T>> {
  using Value = T;
};

}

/// Appends to what the field reads as, and makes it present.
template <class Member, class Text>
  requires std::same_as<detail::HeldBy<Member>, std::string> &&
           requires(std::string& text, const Text& more) { text += more; }
Member& operator+=(Member& field, const Text& more) {
  field.edit() += more;
  return field;
}

}
