// A read-only message that keeps alive all that it refers to.
#pragma once

#include <memory>
#include <vector>

#include "decode.hpp"
#include "operations.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// Bytes that an `Owned` may share instead of copying them. `owner` must keep them alive and
/// unchanged; for bytes that last as long as the program it may be null.
struct Pin {
  std::shared_ptr<const void> owner;
  Bytes bytes;
};

template <Message M>
class Owned;

namespace detail {

template <class T>
inline constexpr bool is_owned = false;
template <Message M>
inline constexpr bool is_owned<Owned<M>> = true;
template <Message M>
inline constexpr bool is_pointer_like<Owned<M>> = true;

template <class T>
concept SourceOfPins = std::same_as<T, Pin> || is_owned<T> || std::same_as<T, std::vector<Pin>>;

/// What an `Owned` that was not decoded refers to.
struct OwnedParts {
  Arena arena;
  std::vector<Pin> pins;
};

/// What keeps the contents of an `Owned` alive, whatever its type.
struct OwnedContents {
  /// The owner of it all. Its bytes are the input, if the message was decoded.
  Pin whole;
  /// Otherwise the pins that it was made with. They lie in the owner.
  std::span<const Pin> pins{};

  [[nodiscard]] std::span<const Pin> shareable() const {
    return whole.bytes.empty() ? pins : std::span(&whole, 1);
  }
};

/// Pins a copy of the bytes.
inline Pin pinned_copy(Bytes bytes) {
  auto copy = std::make_shared<const std::string>(std::string_view(bytes));
  const Bytes kept = *copy;
  return {std::move(copy), kept};
}

/// Makes an `Owned` of a struct that refers to nothing but what it is given with.
struct Adoption {
  template <Message M>
  static Owned<M> of(const M& message, Pin input) {
    return {OwnedContents{std::move(input)}, message};
  }

  template <Message M>
  static Owned<M> of(const M& message, OwnedParts parts) {
    auto kept = std::make_shared<const OwnedParts>(std::move(parts));
    const std::span<const Pin> pins = kept->pins;
    return {OwnedContents{{std::move(kept), {}}, pins}, message};
  }

  /// Copies all of a struct that does not lie in the pins.
  template <Message M>
  static Owned<M> of_copy(M message, std::vector<Pin> pins) {
    std::vector<Bytes> lasting;
    lasting.reserve(pins.size());
    for (const Pin& pin : pins) lasting.push_back(pin.bytes);
    Arena arena;
    Cloner cloner(arena, lasting);
    if (!cloner.adopt(mutable_instance_of(message), depth_ceiling)) abort_with(cloner.error());
    return of(message, OwnedParts{std::move(arena), std::move(pins)});
  }

  template <SourceOfPins... Sources>
  static std::vector<Pin> pins_of(const Sources&... sources) {
    std::vector<Pin> all;
    for (const std::span<const Pin> some : {std::span<const Pin>(), pins_in(sources)...}) {
      for (const Pin& pin : some) all.push_back(pin);
    }
    return all;
  }

 private:
  static std::span<const Pin> pins_in(const Pin& pin) { return {&pin, 1}; }
  static std::span<const Pin> pins_in(const std::vector<Pin>& pins) { return pins; }
  template <Message M>
  static std::span<const Pin> pins_in(const Owned<M>& other) {
    return Access::state(other).shareable();
  }
};

/// Decodes in place, into a message that keeps its input alive.
template <Message M>
Result<Owned<M>> decode_pinned(Pin input, const DecodeOptions& options) {
  const Result<M> message = decode<M>(input.bytes, options);
  if (!message) return message.error();
  return {std::in_place, [&] { return Adoption::of(*message, std::move(input)); }};
}

/// An owning struct copies instead.
template <OwningMessage T>
Result<T> decode_pinned(const Pin& input, const DecodeOptions& options) {
  return decode<T>(input.bytes, options);
}

}

/// A read-only message that borrows nothing: a value that can be returned, kept, and read by any
/// number of threads. Copies share their contents, in constant time, and a view of those lasts
/// until the last copy is gone. To change one, make a new one from a changed copy of its struct.
template <Message M>
class Owned {
 public:
  Owned() = default;

  /// A deep copy, except for the payloads that lie in one of `sources`, which it keeps alive. A
  /// source is a `Pin`, a vector of them, or another `Owned`, of which the bytes that it was
  /// decoded from and its pins count. Cords and gRPC send such payloads without a copy. Each
  /// payload is looked for in each pin. A cycle aborts: `clone` reports one instead.
  template <detail::SourceOfPins... Sources>
  explicit Owned(const M& message, const Sources&... sources)
      : Owned(detail::Adoption::of_copy(message, detail::Adoption::pins_of(sources...))) {}

  /// Takes a deep copy, as the constructor does. The struct may refer to the old contents.
  template <std::same_as<M> Struct = M>
  Owned& operator=(const Struct& message) {
    *this = Owned(message);
    return *this;
  }

  Owned(const Owned&) = default;
  Owned& operator=(const Owned&) = default;
  Owned(Owned&& other) noexcept
      : state_(std::exchange(other.state_, {})), message_(std::exchange(other.message_, {})) {}
  Owned& operator=(Owned&& other) noexcept {
    state_ = std::exchange(other.state_, {});
    message_ = std::exchange(other.message_, {});
    return *this;
  }
  ~Owned() = default;

  /// Decodes a copy of the bytes, so they may be a temporary.
  static Result<Owned> decode(detail::BytesArgument input, const DecodeOptions& options = {}) {
    const Bytes bytes = input;
    const bool fits = bytes.size() <= max_message_size;
    return decode(fits ? detail::pinned_copy(bytes) : Pin{nullptr, bytes}, options);
  }

  /// Decodes pinned bytes in place, and allocates nothing.
  static Result<Owned> decode(Pin input, const DecodeOptions& options = {}) {
    return detail::decode_pinned<M>(std::move(input), options);
  }

  const M& operator*() const& {  // Read-only: assign a struct to the Owned, or use a Mutable.
    return message_;
  }
  const M* operator->() const& {  // Read-only: assign a struct to the Owned, or use a Mutable.
    return &message_;
  }
  void operator*() && = delete;       // Would dangle: give the Owned a name.
  const M* operator->() && = delete;  // Would dangle: give the Owned a name.

  /// Lets go of the contents.
  void clear() { *this = Owned(); }

  template <class Never = void>
  [[nodiscard]] Arena& arena() const {
    static_assert(!std::is_void_v<Never>,
                  "wirespan: an Owned is read-only. Fill a struct, with an Arena of your own, and "
                  "assign it to the Owned, which copies it; or use a Mutable");
    std::abort();
  }

  template <class Owner>
  [[nodiscard]] Bytes pin(const Owner& /*owner*/, Bytes bytes) const {
    static_assert(sizeof(Owner) == 0,
                  "wirespan: an Owned is read-only. Put the bytes in a struct, and write "
                  "Owned(message, Pin{owner, bytes})");
    return bytes;
  }

  friend bool operator==(const Owned& a, const Owned& b) { return wirespan::operator==(*a, *b); }

 private:
  friend struct detail::Access;
  friend struct detail::Adoption;

  Owned(detail::OwnedContents contents, const M& message)
      : state_(std::move(contents)), message_(message) {}

  detail::OwnedContents state_;
  M message_{};
};

namespace detail {

template <Message M>
struct Form<Owned<M>> : Form<M> {
  static const M& encodable(const Owned<M>& owned) { return *owned; }
  explicit Form(const Owned<M>& owned) : Form<M>(*owned) {}
};

template <class T>
struct KeptAs {
  using Type = T;
};
template <Message M>
struct KeptAs<M> {
  using Type = Owned<M>;
};

/// What a call returns whose input does not last: a lazy struct needs an `Owned` around it.
template <Decodable T>
using Kept = typename KeptAs<T>::Type;

}

}

template <wirespan::Message M>
struct std::hash<wirespan::Owned<M>> {
  std::size_t operator()(const wirespan::Owned<M>& owned) const { return wirespan::hash(*owned); }
};
