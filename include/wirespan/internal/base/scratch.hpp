// Memory for a recursion, which would otherwise take a small thread's stack.
#pragma once

#include "arena.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// An arena that starts inside this object, goes on to the heap, and is given back level by level.
class Scratch : public Arena {
 public:
  /// Ends the life of what was allocated during its own.
  class Scope {
   public:
    explicit Scope(Scratch& scratch)
        : scratch_(scratch), block_(scratch.state_.current), room_(scratch.state_.room) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { scratch_.go_back(block_, room_); }

   private:
    Scratch& scratch_;
    Block* block_;
    std::size_t room_;
  };

  Scratch() { add_block(start_, sizeof start_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    state_.first = state_.first->next;
    mark(start_, sizeof start_, true);
  }

  template <class T, class... Arguments>
    requires std::is_trivially_destructible_v<T>
  T& create(Arguments&&... arguments) {
    return *new (allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }

  [[nodiscard]] bool holds(const void* memory) const {
    for (const Block* block = state_.first; block != nullptr; block = block->next) {
      if (address(memory) - address(block) < block->size) return true;
    }
    return false;
  }

 private:
  void go_back(Block* block, std::size_t room) {
    Byte* const next = reinterpret_cast<Byte*>(block) + (block->size - room);
    mark(next, block == state_.current ? room - state_.room : room, false);
    state_.current = block;
    state_.next = next;
    state_.room = room;
  }

  alignas(8) Byte start_[2048];
};

}
