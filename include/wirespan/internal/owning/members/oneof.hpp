// An owning oneof. Its members lie in an anonymous union, and each of them is one `OneofValue`, so
// that any may be asked or assigned whichever was set last.
#pragma once

#include <memory>
#include <new>

#include "optional.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// The number of a field with its value: a number, text, or a message on the heap.
///
/// It has room for two values. `edit()` on another member builds in the spare room and leaves the
/// *displaced* value alive until the next change, so that one statement can fill the new member
/// from the old.
template <class Once>
class BasicOneofValue {
  using Code = ByTable<Once>;

 public:
  BasicOneofValue() {}  // NOLINT(modernize-use-equals-default): the rooms need no zeros.
  BasicOneofValue(const BasicOneofValue& other) {
    const Room& from = other.room();
    if (other.kind() == text) {
      set_text(other.number_, std::string(from.text));
    } else if (other.kind() == message) {
      set_message(other.number_, Code::clone(*from.boxed.table, from.boxed.object),
                  *from.boxed.table);
    } else if (other.number_ != 0) {
      set_bits(other.number_, from.bits);
    }
  }
  BasicOneofValue(BasicOneofValue&& other) noexcept { take(other); }
  ~BasicOneofValue() { clear(); }

  /// Reuses the value if the same member is active. Either side may be a part of the other.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): each way below handles it.
  BasicOneofValue& operator=(const BasicOneofValue& other) {
    const bool is_alike = number_ == other.number_ && kind() == other.kind();
    if (is_alike && kind() == text) {
      room().text = other.room().text;
    } else if (is_alike && kind() == message) {
      Code::copy(*room().boxed.table, slot(), other.slot());
    } else {
      replace_with(BasicOneofValue(other));
    }
    return *this;
  }
  BasicOneofValue& operator=(BasicOneofValue&& other) noexcept {
    // To take a source that holds this would make it own itself.
    replace_with(other.holds(this) ? BasicOneofValue(other) : BasicOneofValue(std::move(other)));
    return *this;
  }

  [[nodiscard]] std::uint32_t number() const { return number_; }
  [[nodiscard]] bool has_displaced() const { return kinds_[!active_] != plain; }
  /// Where the number, the string, or the pointer to the message lies.
  [[nodiscard]] const void* storage() const { return &room(); }
  /// Where the number, the string or the message lies.
  [[nodiscard]] void* slot() const {
    return kind() == message ? room().boxed.object : const_cast<Room*>(&room());
  }

  /// As `ByTable::holds`, for its messages.
  [[nodiscard]] bool holds(const void* target) const {
    const auto in = [&](bool which) {
      const Boxed& boxed = rooms_[which].boxed;
      return kinds_[which] == message && Code::holds(*boxed.table, boxed.object, target);
    };
    return in(false) || in(true);
  }

  WIRESPAN_INLINE void clear() {
    if (kinds_[0] != plain || kinds_[1] != plain) destroy_both();
    number_ = 0;
  }

  // These destroy the old value, unless `displace` has come just before.
  WIRESPAN_INLINE void set_bits(std::uint32_t number, std::uint64_t bits) {
    begin(number, plain).bits = bits;
  }
  WIRESPAN_INLINE void set_text(std::uint32_t number, std::string&& value) {
    new (&begin(number, text).text) std::string(std::move(value));
  }
  WIRESPAN_INLINE void set_message(std::uint32_t number, void* object, const OwningTable& table) {
    begin(number, message).boxed = {object, &table};
  }

  /// Turns to the spare room, and leaves no member active.
  WIRESPAN_INLINE void displace() {
    if (number_ == 0) return;
    active_ = !active_;
    destroy(active_);
    number_ = 0;
  }

  /// Requires that it holds a `T`.
  template <class T>
  [[nodiscard]] decltype(auto) get() const {
    if constexpr (Scalar<T>) {
      return load<T>(&room().bits);
    } else if constexpr (std::same_as<T, std::string>) {
      return (room().text);
    } else {
      return *static_cast<const T*>(room().boxed.object);
    }
  }

  /// Makes the new value before it destroys or displaces the old.
  template <class T, bool Displaces = false, class... Source>
  WIRESPAN_INLINE void set(std::uint32_t number, Source&&... source) {
    if constexpr (Scalar<T>) {
      std::uint64_t bits = 0;
      store(&bits, T(source...));
      set_bits(number, bits);
    } else if constexpr (std::same_as<T, std::string>) {
      std::string value(std::forward<Source>(source)...);
      if (Displaces) displace();
      set_text(number, std::move(value));
    } else {
      T* const object = new T{std::forward<Source>(source)...};
      if (Displaces) displace();
      set_message(number, object, owning_table<T>());
    }
  }

 private:
  enum Kind : std::uint8_t { plain, text, message };  // A plain room has nothing to destroy.

  struct Boxed {
    void* object;
    const OwningTable* table;
  };
  union Room {
    Room() {}   // NOLINT(modernize-use-equals-default)
    ~Room() {}  // NOLINT(modernize-use-equals-default)
    std::uint64_t bits;
    std::string text;
    Boxed boxed;
  };

  [[nodiscard]] Kind kind() const { return kinds_[active_]; }
  [[nodiscard]] Room& room() { return rooms_[active_]; }
  [[nodiscard]] const Room& room() const { return rooms_[active_]; }

  WIRESPAN_INLINE Room& begin(std::uint32_t number, Kind kind) {
    if (number_ != 0) clear();
    number_ = number;
    kinds_[active_] = kind;
    return room();
  }

  WIRESPAN_INLINE void destroy(bool which) {
    const Kind kind = std::exchange(kinds_[which], plain);
    if (kind == text) std::destroy_at(&rooms_[which].text);
    if (kind == message) Code::discard(*rooms_[which].boxed.table, rooms_[which].boxed.object);
  }

  WIRESPAN_NOINLINE void destroy_both() {
    destroy(false);
    destroy(true);
  }

  void replace_with(BasicOneofValue value) {
    clear();
    take(value);
  }

  /// Requires that this is empty, and leaves `other` empty. The displaced value moves too.
  void take(BasicOneofValue& other) {
    active_ = other.active_;
    if (other.number_ != 0 && other.kind() == plain) room().bits = other.room().bits;
    number_ = std::exchange(other.number_, 0);
    for (const bool which : {false, true}) {
      Room& from = other.rooms_[which];
      kinds_[which] = std::exchange(other.kinds_[which], plain);
      if (kinds_[which] == message) rooms_[which].boxed = from.boxed;
      if (kinds_[which] != text) continue;
      new (&rooms_[which].text) std::string(std::move(from.text));
      std::destroy_at(&from.text);
    }
  }

  // The first word is zero when nothing is on the heap: see `OwningTable::holders`.
  std::uint32_t number_ = 0;
  Kind kinds_[2] = {};
  bool active_ = false;
  bool unused_ = false;  ///< So that the first word has no padding.
  Room rooms_[2];
};

using OneofValue = BasicOneofValue<CompiledOnce>;

/// The base of each member of the union. The value lies in bytes, so that no compiler takes what is
/// reached through two members for two objects. The struct around the union releases it: clang does
/// not initialise an aggregate whose anonymous union has members with destructors.
class OneofMember {
 public:
  OneofMember(const OneofMember&) = delete;  // Copy the oneof, or the value: m.kind.a().
  OneofMember& operator=(const OneofMember&) = delete;

 protected:
  OneofMember() { new (bytes_) OneofValue; }

  OneofValue& held() { return *std::launder(reinterpret_cast<OneofValue*>(bytes_)); }
  [[nodiscard]] const OneofValue& held() const {
    return *std::launder(reinterpret_cast<const OneofValue*>(bytes_));
  }

 private:
  template <class>
  friend class OwningOneof;

  alignas(OneofValue) std::byte bytes_[sizeof(OneofValue)];
};

// The user's fields are inherited here, and any parameter may shadow one.
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

/// `Members` must be an aggregate around the union, so it cannot define copying: this class adds
/// that. It adds no name but its own, as any would hide a field's.
template <class Members>
class OwningOneof : public Members {
 public:
  OwningOneof() : Members{} {}
  OwningOneof(Members&& one) noexcept : Members{} {
    this->which.held() = std::move(one.which.held());
  }
  OwningOneof(const OwningOneof& other) : Members{} { *this = other; }
  OwningOneof(OwningOneof&& other) noexcept : OwningOneof(static_cast<Members&&>(other)) {}
  ~OwningOneof() = default;

  OwningOneof& operator=(const OwningOneof& other) {
    this->which.held() = other.which.held();
    return *this;
  }
  OwningOneof& operator=(OwningOneof&& other) noexcept {
    this->which.held() = std::move(other.which.held());
    return *this;
  }
  /// `m.kind = {.a = 5}`. It is a template so that `{}` chooses the one above.
  template <class = void>
  OwningOneof& operator=(Members&& one) noexcept {
    this->which.held() = std::move(one.which.held());
    return *this;
  }
};

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

}

/// The member for a oneof. Initialise it with one field, `.kind = {{.a = 5}}`; `= {}` clears it.
template <class Members>
using MutableOneof = detail::OwningOneof<Members>;

/// The first member of a oneof: `switch (m.kind.which())`.
template <detail::Enum Case>
class MutableWhich : public detail::OneofMember {
 public:
  MutableWhich() noexcept {}  // NOLINT(modernize-use-equals-default): `{}` would zero it first.
  Case operator()() const { return static_cast<Case>(held().number()); }
  WIRESPAN_INLINE void clear() { held().clear(); }
};

/// A member of a oneof, used like an `Optional`, a `MutableText` or a `MutableChild`. Giving it a
/// value switches the oneof, which ends the life of the member that was active.
template <detail::Enum auto Case, class T, detail::Constant Default = 0>
class MutableAlternative : public detail::OneofMember {
  static constexpr bool is_text = std::same_as<T, std::string>;
  static constexpr auto number = static_cast<std::uint32_t>(Case);

 public:
  MutableAlternative() noexcept {}  // NOLINT(modernize-use-equals-default): as above.
  MutableAlternative(const T& value) { held().template set<T>(number, value); }
  MutableAlternative(T&& value) { held().template set<T>(number, std::move(value)); }
  template <detail::TextSource Source>
    requires is_text
  MutableAlternative(Source&& text) {
    held().template set<T>(number, std::forward<Source>(text));
  }
  MutableAlternative(std::nullopt_t) noexcept {}
  template <class U>
    requires(is_text ? detail::TextSource<U> : detail::Scalar<T> && std::convertible_to<U, T>)
  MutableAlternative(std::optional<U> value) {
    if (value.has_value()) held().template set<T>(number, *std::move(value));
  }
  MutableAlternative(const MutableAlternative&) = delete;  // Copy the value: m.kind.a().

  MutableAlternative& operator=(const MutableAlternative& other) {
    if (!other.has_value()) return *this = MutableAlternative();
    held() = other.held();
    return *this;
  }
  /// An absent one, as `{}` is, clears this member, and leaves the oneof as it is if another is
  /// active.
  MutableAlternative& operator=(MutableAlternative&& other) noexcept {
    if (other.has_value()) {
      held() = std::move(other.held());
    } else if (has_value()) {
      held().clear();
    }
    return *this;
  }
  template <class = void>
    requires(!detail::Scalar<T> && !is_text)
  MutableAlternative& operator=(const T& message) {
    if (!has_value()) return *this = MutableAlternative(message);
    detail::ByTable<>::copy(detail::owning_table<T>(), held().slot(), &message);
    return *this;
  }
  template <class = void>
    requires(!detail::Scalar<T> && !is_text)
  MutableAlternative& operator=(T&& message) {
    T taken = detail::made_for<T>(this, std::move(message));
    if (!has_value()) return *this = MutableAlternative(std::move(taken));
    edit() = std::move(taken);
    return *this;
  }
  template <std::same_as<T> Same>
    requires detail::Scalar<T>
  WIRESPAN_INLINE MutableAlternative& operator=(Same value) {
    held().template set<T>(number, value);
    return *this;
  }

  [[nodiscard]] bool has_value() const { return held().number() == number; }
  /// The value, or its default if another member is active.
  std::conditional_t<detail::Scalar<T>, T, const T&> operator()() const& {
    if (has_value()) return held().template get<T>();
    if constexpr (detail::Scalar<T>) {
      return detail::default_value<T, Default>;
    } else {
      return detail::absent_value<T, Default>();
    }
  }
  [[nodiscard]] T value_or(std::conditional_t<is_text, std::string_view, const T&> fallback) const {
    return has_value() ? (*this)() : T(fallback);
  }
  template <detail::Receives<T> U>
    requires(detail::Scalar<T> || is_text)
  operator std::optional<U>() const {
    return has_value() ? std::optional<U>(U{(*this)()}) : std::nullopt;
  }
  // clang-format off
  T operator()() && requires(!detail::Scalar<T>) {
    return has_value() ? T(std::move(edit())) : T(std::as_const(*this)());
  }
  /// Switches the oneof to this text or message, with its default, unless it is active already.
  /// The value that was active stays readable until the oneof next changes.
  WIRESPAN_INLINE T& edit() & requires(!detail::Scalar<T>) {
    if (!has_value()) {
      if constexpr (is_text) {
        held().template set<T, true>(number, detail::default_value<String, Default>);
      } else {
        held().template set<T, true>(number);
      }
    }
    return const_cast<T&>(held().template get<T>());
  }
  const T* operator->() const = delete;  // Call it to read it, m.kind.a().b, or use edit().
  operator T() const = delete;           // Call it to read it, m.kind.a(), or ask has_value().
  void operator*() const = delete;       // Call it to read it: m.kind.a(), not *m.kind.a.
  void value() const = delete;           // Call it to read it: m.kind.a(), not m.kind.a.value().
};
// clang-format on

template <auto Case, class T, detail::Constant Default>
struct detail::Presence<MutableAlternative<Case, T, Default>> {
  using Value = T;
};

}
