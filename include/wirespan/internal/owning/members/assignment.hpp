// Assignment between a message and itself or a part of itself, as in `m = m.child()`.
//
// A `Mutable` must stay an aggregate, so it is assigned member by member, and one member could
// destroy the source of the next. If it can hold itself, its first member is a `MutableRecursive`,
// which checks whether the two sides are related. If they are:
//
//   1. It makes the new value on the heap, and moves the target's old contents to the heap too,
//      where they keep a source that lies in them alive.
//   2. It leaves both with the target's unknown fields, and the members are assigned in vain.
//   3. The unknown fields, which are assigned last, swap the new value in and destroy the rest.
#pragma once

#include "../tables/layout.hpp"
#include "unknown.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// A generated `Mutable` on the heap.
class Boxed {
 public:
  Boxed(const OwningTable& table, void* object) : table_(table), object_(object) {}
  Boxed(const Boxed&) = delete;
  Boxed& operator=(const Boxed&) = delete;
  ~Boxed() {
    if (object_ != nullptr) discard();
  }

  [[nodiscard]] void* get() const { return object_; }
  [[nodiscard]] void* release() { return std::exchange(object_, nullptr); }

 private:
  template <class Once = CompiledOnce>
  void discard() {
    ByTable<Once>::discard(table_, object_);
  }

  const OwningTable& table_;
  void* object_;
};

template <class Once = CompiledOnce>
class DeferredAssignment final : public Deferred {
  using Code = ByTable<Once>;

 public:
  /// Begins the assignment, if the two sides are related.
  WIRESPAN_NOINLINE static void consider(Transfer way, const OwningTable& table, void* target,
                                         void* source) {
    const bool is_inside = Code::holds(table, target, source);
    if (!is_inside && !Code::holds(table, source, target)) return;
    auto made = std::make_unique<DeferredAssignment>(table, target, source);
    DeferredAssignment& work = *made;
    const bool takes = way == Transfer::move && is_inside;
    if (!takes) Code::copy(table, work.value_.get(), source);
    UnknownRecords carrier;
    carrier.defer(std::move(made));
    // Nothing fails from here on.
    if (takes) Code::swap(table, work.value_.get(), source);
    Code::swap(table, work.old_.get(), target);
    unknown_of(table, target).swap(carrier);
  }

  DeferredAssignment(const OwningTable& table, void* target, void* source)
      : Deferred(&unknown_of(table, source)),
        table_(table),
        target_(target),
        value_(table, Code::create(table)),
        old_(table, Code::create(table)) {}

 private:
  static UnknownRecords& unknown_of(const OwningTable& table, void* object) {
    return *reinterpret_cast<UnknownRecords*>(static_cast<Byte*>(object) + table.unknown_fields);
  }

  void finish() noexcept override { Code::swap(table_, target_, value_.get()); }

  const OwningTable& table_;
  void* target_;
  Boxed value_;
  Boxed old_;
};

/// The last member of any other `Mutable` that has a standard container, which a move to itself
/// would empty. It withholds the struct's own move assignment, so that the struct can have a
/// template in its place, which calls `move_apart`, and still be an aggregate.
struct MovesApart {
  MovesApart() = default;
  MovesApart(const MovesApart&) = default;
  MovesApart(MovesApart&&) = default;
  ~MovesApart() = default;
  MovesApart& operator=(const MovesApart&) = default;
  MovesApart& operator=(MovesApart&&) = delete;
};

/// Requires that neither side is a part of the other, though they may be one.
template <class M>
Mutable<M>& move_apart(Mutable<M>& target, Mutable<M>& source) noexcept {
  if (&target == &source) return target;
  std::destroy_at(&target);
  return *new (&target) Mutable<M>(std::move(source));
}

}

/// The first member of a `Mutable<M>` that can hold another, which lets either be assigned to the
/// other. It is at the address of its struct, which has a standard layout.
/// To find out how the two are related, an assignment visits the recursive parts of both. It is not
/// for callers. As a base it would make g++ warn at designated initialisers.
template <class M>
class MutableRecursive {
 public:
  // With a trivial constructor here, clang 16 initialises the other members at a wrong address.
  constexpr MutableRecursive() noexcept {}  // NOLINT(modernize-use-equals-default)
  MutableRecursive(const MutableRecursive&) = default;
  MutableRecursive(MutableRecursive&&) noexcept = default;
  ~MutableRecursive() = default;

  MutableRecursive& operator=(const MutableRecursive& other) {
    if (this != &other)
      detail::DeferredAssignment<>::consider(detail::Transfer::copy, table(), this,
                                             const_cast<MutableRecursive*>(&other));
    return *this;
  }

  MutableRecursive& operator=(MutableRecursive&& other) noexcept {
    detail::DeferredAssignment<>::consider(detail::Transfer::move, table(), this, &other);
    return *this;
  }

 private:
  static const detail::OwningTable& table() { return detail::OwningTableOf<M>::table; }
};

}
