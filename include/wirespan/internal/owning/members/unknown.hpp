// The owning member for the fields that a schema does not know.
#pragma once

#include <memory>
#include <string>

#include "../../members/unknown.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// Work that waits for the end of a struct's assignment: see assignment.hpp.
class Deferred {
 public:
  /// `last_source` is the member that the assignment reads last.
  explicit Deferred(const void* last_source) : last_source_(last_source) {}
  Deferred(const Deferred&) = delete;
  Deferred& operator=(const Deferred&) = delete;
  virtual ~Deferred() = default;

  /// An assignment that has thrown leaves its work behind, and no other may do it.
  void finish_after(const void* source) noexcept {
    if (source == last_source_) finish();
  }

 private:
  virtual void finish() noexcept = 0;

  const void* last_source_;
};

/// Whole records on the heap. Few messages have any, so it is one pointer.
class UnknownRecords {
 public:
  UnknownRecords() = default;
  UnknownRecords(const UnknownRecords& other) : held_(other.copy()) {}
  UnknownRecords(UnknownRecords&& other) noexcept : held_(std::exchange(other.held_, nullptr)) {}
  ~UnknownRecords() {
    if (held_ != nullptr) replace(nullptr, nullptr);
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies first.
  UnknownRecords& operator=(const UnknownRecords& other) {
    replace(other.copy(), &other);
    return *this;
  }
  UnknownRecords& operator=(UnknownRecords&& other) noexcept {
    // A message that is moved to itself has its deferred work here, and nothing else.
    if (this != &other) {
      replace(std::exchange(other.held_, nullptr), &other);
    } else if (held_ != nullptr && held_->deferred != nullptr) {
      replace(nullptr, &other);
    }
    return *this;
  }

  [[nodiscard]] WIRESPAN_INLINE View view() const {
    if (WIRESPAN_LIKELY(held_ == nullptr) || held_->bytes.empty()) return {};
    const Range bytes = range_of(held_->bytes);
    return View::of_wire(bytes, bytes.end);
  }

  /// Adds what `write(Output&)` writes. False if that would be more than a message can hold.
  template <std::invocable<Output&> Write>
  WIRESPAN_NOINLINE bool append(Write write) {
    Output counter;
    write(counter);
    const std::size_t before = view().size;
    if (counter.size() > max_message_size - before) return false;
    if (counter.size() == 0) return true;
    std::string& bytes = held().bytes;
    bytes.resize(before + static_cast<std::size_t>(counter.size()));
    Output out(writable(bytes).subspan(before));
    write(out);
    return true;
  }

  void swap(UnknownRecords& other) noexcept { std::swap(held_, other.held_); }
  void defer(std::unique_ptr<Deferred> work) { held().deferred = std::move(work); }

 private:
  struct Held {
    std::string bytes{};
    std::unique_ptr<Deferred> deferred{};
  };

  Held& held() {
    if (held_ == nullptr) held_ = new Held;
    return *held_;
  }

  [[nodiscard]] Held* copy() const { return view().size != 0 ? new Held{held_->bytes} : nullptr; }

  /// `source` is what is being assigned, if anything.
  WIRESPAN_NOINLINE void replace(Held* held, const UnknownRecords* source) noexcept {
    const std::unique_ptr<Held> old(std::exchange(held_, held));
    if (old != nullptr && old->deferred != nullptr) old->deferred->finish_after(source);
  }

  // A plain pointer, as with a `std::unique_ptr` no `Mutable` would have a standard layout.
  Held* held_ = nullptr;
};

struct RawFieldSource {
  using Value = RawField;
  bool start(View view) { return rest = view.bytes(), next(); }
  bool next() {
    if (!read_record(rest.begin, rest.end, record)) return false;
    rest.begin = record.end;
    return true;
  }
  [[nodiscard]] const RawField read() const { return to_raw_field(record); }
  [[nodiscard]] const void* position() const { return rest.begin; }

  Range rest;
  Record record;
};

}

/// The fields of a `T` that its table does not have, as `UnknownFields` gives them. Assign `{}` to
/// drop them.
template <class T>
class MutableUnknownFields {
 public:
  using value_type = RawField;
  using iterator = detail::Iterator<detail::RawFieldSource>;

  [[nodiscard]] iterator begin() const { return iterator(value_.view()); }
  [[nodiscard]] iterator end() const { return iterator(); }
  [[nodiscard]] bool empty() const { return value_.view().size == 0; }

 private:
  friend struct detail::Access;
  WIRESPAN_INLINE friend detail::View unknown_view(const MutableUnknownFields& fields) {
    return fields.value_.view();
  }

  detail::UnknownRecords value_;
};

template <class T>
inline constexpr bool detail::is_unknown_fields_of<MutableUnknownFields<T>, T> = true;

}
