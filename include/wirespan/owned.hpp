// A message that owns what it refers to.
#pragma once

#include <memory>
#include <vector>

#include "decode.hpp"
#include "operations.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// A message with its arena: a value that can be returned, copied and kept. Whatever is assigned
/// to its fields must lie in `arena()`, be pinned, or outlive it. Moving it keeps all views valid.
template <Message M>
class Owned {
 public:
  Owned() = default;
  /// An empty message that takes its memory from this arena.
  explicit Owned(Arena&& memory) : arena_(std::move(memory)) {}
  /// A deep copy. A cycle aborts: `clone` reports one instead.
  explicit Owned(const M& message) : message_(*clone(message, arena_)) {}

  Owned(const Owned& other) : Owned(other.message_) {}
  Owned& operator=(const Owned& other) {
    if (this != &other) *this = Owned(other);
    return *this;
  }
  Owned(Owned&& other) noexcept
      : arena_(std::move(other.arena_)),
        pins_(std::move(other.pins_)),
        message_(std::exchange(other.message_, {})) {}
  Owned& operator=(Owned&& other) noexcept {
    arena_ = std::move(other.arena_);
    pins_ = std::exchange(other.pins_, {});
    message_ = std::exchange(other.message_, {});
    return *this;
  }
  ~Owned() = default;

  /// Decodes a copy of the bytes, so they may be a temporary.
  template <class Input>
    requires std::convertible_to<const Input&, Bytes>
  static Result<Owned> decode(const Input& input, const DecodeOptions& options = {}) {
    const Bytes bytes = input;
    Owned owned;
    const auto message = wirespan::decode<M>(
        bytes.size() <= max_message_size ? owned.arena_.copy(bytes) : bytes, options);
    if (!message) return message.error();
    owned.message_ = *message;
    return owned;
  }

  M& operator*() & { return message_; }
  const M& operator*() const& { return message_; }
  M* operator->() & { return &message_; }
  const M* operator->() const& { return &message_; }
  void operator*() const&& = delete;       // Would dangle: give the Owned a name.
  const M* operator->() const&& = delete;  // Would dangle: give the Owned a name.

  [[nodiscard]] Arena& arena() & { return arena_; }

  /// Empties the message, and keeps the arena's blocks for the next use.
  void clear() {
    message_ = {};
    arena_.reset();
    pins_.clear();
  }

  /// Keeps `owner` alive as long as the message, and returns `bytes`, which `owner` must keep
  /// alive and unchanged. Cords and gRPC then send them without a copy.
  Bytes pin(std::shared_ptr<const void> owner, Bytes bytes) & {
    pins_.push_back({std::move(owner), bytes});
    return bytes;
  }

  [[nodiscard]] bool has_pins() const { return !pins_.empty(); }

  /// The owner of the pinned bytes that hold all of `part`, or null. Linear in the number of pins.
  [[nodiscard]] std::shared_ptr<const void> pinned(Bytes part) const {
    for (const Pin& candidate : pins_) {
      const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(part.data()) -
                                    reinterpret_cast<std::uintptr_t>(candidate.bytes.data());
      const std::size_t size = candidate.bytes.size();
      if (offset <= size && part.size() <= size - offset) return candidate.owner;
    }
    return nullptr;
  }

  friend bool operator==(const Owned& a, const Owned& b) { return wirespan::operator==(*a, *b); }

 private:
  struct Pin {
    std::shared_ptr<const void> owner;
    Bytes bytes;
  };

  Arena arena_;
  std::vector<Pin> pins_;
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
