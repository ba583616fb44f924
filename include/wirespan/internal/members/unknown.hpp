// The member that keeps the fields that a schema does not know.
#pragma once

#include "../schema/by_hand.hpp"
#include "../schema/ownership.hpp"
#include "../wire/raw.hpp"
#include "iterators.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// Sorts a view's records by the table, and yields those that are not the table's.
class UnknownCursor {
 public:
  UnknownCursor() = default;
  UnknownCursor(const MessageDescriptor& type, View view) : type_(&type) {
    if (view.is_wire()) records_ = RecordCursor(view);
  }

  bool next() {
    for (;;) {
      for (std::uint64_t value = 0; take_varint(run_, value);) {
        if (is_declared(*run_field_, value)) continue;
        field = {run_field_->number, WireType::varint, value};
        record = {};
        position = run_.begin;
        return true;
      }
      Record read{};
      if (!records_.next(read)) {
        position = nullptr;
        return false;
      }
      const FieldDescriptor* const owner = field_for(*type_, read.tag);
      if (wire_type_of(read.tag) == WireType::end_group || !ownership(owner, read).unknown)
        continue;
      if (owner != nullptr && owner->shape == Shape::repeated) {
        run_field_ = owner;
        run_ = read.payload;
        continue;
      }
      field = to_raw_field(read);
      record = {read.begin, read.end};
      position = read.end;
      return true;
    }
  }

  RawField field;
  Range record{};  ///< The field's own bytes; null for a value out of a run of a closed enum.
  const Byte* position = nullptr;

 private:
  const MessageDescriptor* type_ = nullptr;
  const FieldDescriptor* run_field_ = nullptr;
  Range run_{};
  RecordCursor records_;
};

template <class M>
class UnknownSource {
 public:
  using Value = RawField;

  bool start(View view) {
    cursor_ = UnknownCursor(descriptor_of<M>, view);
    return next();
  }
  bool next() { return cursor_.next(); }
  [[nodiscard]] const RawField read() const { return cursor_.field; }
  [[nodiscard]] const void* position() const { return cursor_.position; }

 private:
  UnknownCursor cursor_;
};

}

/// The fields of an `M` that its table does not have, extensions and undeclared values of closed
/// enums among them: a forward range of `RawField`. It borrows. Assign `{}` to drop them.
template <class M>
class UnknownFields {
 public:
  using value_type = RawField;
  using iterator = detail::Iterator<detail::UnknownSource<M>>;

  [[nodiscard]] iterator begin() const { return iterator(view_); }
  [[nodiscard]] iterator end() const { return iterator(); }
  [[nodiscard]] constexpr bool empty() const { return view_.data == nullptr; }

 private:
  friend struct detail::Access;
  detail::View view_;
};

namespace detail {

template <class M>
inline constexpr bool is_unknown_fields_of<UnknownFields<M>, M> = true;

template <class M>
WIRESPAN_INLINE const View& unknown_view(const UnknownFields<M>& fields) {
  return Access::view(fields);
}

}

}

template <class M>
inline constexpr bool std::ranges::enable_borrowed_range<wirespan::UnknownFields<M>> = true;
