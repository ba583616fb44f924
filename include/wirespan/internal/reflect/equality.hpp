// Equality by value, and a hash that agrees with it.
#pragma once

#include "../members/operators.hpp"
#include "../read/sorted_unknown.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

class Comparer {
 public:
  explicit Comparer(Extensions known) : extensions_(known) {}

  bool messages(Instance a, Instance b, int depth) {
    if (depth < 0) return false;
    auto& left = scratch_.create<FieldList>(a, extensions_, scratch_, depth);
    auto& right = scratch_.create<FieldList>(b, extensions_, scratch_, depth);
    ListedField x{};
    ListedField y{};
    while (left.next(x)) {
      if (!right.next(y) || x.field != y.field || !fields(*x.field, x.owner, y.owner, depth))
        return false;
    }
    if (right.next(y)) return false;
    return !(left.may_have_unknown() || right.may_have_unknown()) || unknown(left, right, depth);
  }

 private:
  bool fields(const FieldDescriptor& field, Instance a, Instance b, int depth) {
    if (field.shape == Shape::map) return maps(field, a.view(field), b.view(field), depth);
    if (field.shape == Shape::repeated) return lists(field, a.view(field), b.view(field), depth);
    return values(field, a.get(field), b.get(field), depth);
  }

  WIRESPAN_NOINLINE bool lists(const FieldDescriptor& field, View a, View b, int depth) {
    const Scratch::Scope scope(scratch_);
    auto& left = scratch_.create<ElementCursor>(field, a);
    auto& right = scratch_.create<ElementCursor>(field, b);
    Datum x;
    Datum y;
    while (left.next(x)) {
      if (!right.next(y) || !values(field, x, y, depth)) return false;
    }
    return !right.next(y);
  }

  WIRESPAN_NOINLINE bool maps(const FieldDescriptor& map, View a, View b, int depth) {
    const Scratch::Scope scope(scratch_);
    const auto& left = scratch_.create<SortedEntries>(map, a, scratch_);
    const auto& right = scratch_.create<SortedEntries>(map, b, scratch_);
    const FieldDescriptor& value = map.message()->fields[1];
    if (left.size() != right.size()) return false;
    for (std::size_t i = 0; i < left.size(); ++i) {
      const EntryData x = left[i];
      const EntryData y = right[i];
      if (!same_value(x.key, y.key) || !values(value, x.value, y.value, depth)) return false;
    }
    return true;
  }

  bool values(const FieldDescriptor& field, const Datum& a, const Datum& b, int depth) {
    const MessageDescriptor* const type = field.message();
    if (type == nullptr) return same_value(a, b);
    const Scratch::Scope scope(scratch_);
    return messages(instance_in(scratch_, *type, a.message),
                    instance_in(scratch_, *type, b.message), depth - 1);
  }

  /// For the fields of two messages, or the payloads of two groups.
  template <class Fields>
  WIRESPAN_NOINLINE bool unknown(const Fields& a, const Fields& b, int depth) {
    const Scratch::Scope scope(scratch_);
    SortedUnknown left(a, scratch_);
    SortedUnknown right(b, scratch_);
    if (depth < 0 || left.size() != right.size()) return false;
    for (std::size_t i = 0; i < left.size(); ++i) {
      const RawField x = left.next();
      const RawField y = right.next();
      const bool groups = x.wire_type == WireType::group && y.wire_type == WireType::group;
      if (!(groups ? x.number == y.number && unknown(x.payload, y.payload, depth - 1) : x == y))
        return false;
    }
    return true;
  }

  Extensions extensions_;
  Scratch scratch_;
};

/// Each function is false once the nesting has passed `depth`, which ends the walk.
class Hasher {
 public:
  bool message(Instance instance, int depth) {
    if (depth < 0) return false;
    auto& list = scratch_.create<FieldList>(instance, Extensions{}, scratch_, depth);
    for (ListedField listed{}; list.next(listed);) {
      mix(listed.field->number);
      if (!field(*listed.field, instance, depth)) return false;
    }
    return list.may_have_unknown() ? unknown(list, depth) : (mix(0), true);
  }

  [[nodiscard]] std::size_t result() const { return static_cast<std::size_t>(state_); }

 private:
  void mix(std::uint64_t bits) {
    state_ = (state_ ^ bits) * 0x9e3779b97f4a7c15;
    state_ ^= state_ >> 32;
  }

  bool field(const FieldDescriptor& field, Instance owner, int depth) {
    if (field.shape < Shape::repeated) return value(field, owner.get(field), depth);
    const Scratch::Scope scope(scratch_);
    if (field.shape == Shape::map) {
      const std::span<const FieldDescriptor> parts = field.message()->fields;
      const SortedEntries entries(field, owner.view(field), scratch_);
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const EntryData entry = entries[i];
        if (!value(parts[0], entry.key, depth) || !value(parts[1], entry.value, depth))
          return false;
      }
      return true;
    }
    auto& cursor = scratch_.create<ElementCursor>(field, owner.view(field));
    for (Datum element; cursor.next(element);) {
      if (!value(field, element, depth)) return false;
    }
    return true;
  }

  bool value(const FieldDescriptor& field, const Datum& datum, int depth) {
    const MessageDescriptor* const type = field.message();
    if (type != nullptr) {
      return with_instance(*type, datum.message, scratch_,
                           [&](Instance child) { return message(child, depth - 1); });
    }
    mix(is_scalar(field.type) ? datum.bits : std::hash<std::string_view>{}(datum.text));
    return true;
  }

  /// For the fields of a message, or the payload of a group.
  template <class Fields>
  WIRESPAN_NOINLINE bool unknown(const Fields& fields, int depth) {
    if (depth < 0) return false;
    const Scratch::Scope scope(scratch_);
    SortedUnknown sorted(fields, scratch_);
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      const RawField raw = sorted.next();
      mix(make_tag(raw.number, raw.wire_type));
      if (raw.wire_type != WireType::group) {
        mix(raw.value ^ std::hash<Bytes>{}(raw.payload));
      } else if (!unknown(raw.payload, depth - 1)) {
        return false;
      }
    }
    mix(sorted.size());
    return true;
  }

  std::uint64_t state_ = 1;
  Scratch scratch_;
};

template <class = CompiledOnce>
bool are_equal(Instance a, Instance b, Extensions known) {
  return Comparer(known).messages(a, b, depth_ceiling);
}

template <class M>
struct EqualityNeedsWirespanHpp {
  static bool equal(const M& a, const M& b, Extensions known = {}) {
    return are_equal(instance_of(Form<M>(a)), instance_of(Form<M>(b)), known);
  }
};

}
