// Equality by value, and a hash that agrees with it.
#pragma once

#include "../members/operators.hpp"
#include "../read/field_list.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

struct NumberedField : RawField {
  std::size_t position;
};

/// Unknown fields by number and wire type. Only among fields that share both does order count.
class SortedUnknown {
 public:
  SortedUnknown(std::span<const RawField> fields, Arena& scratch) {
    for (const RawField& field : fields) list_.add(scratch, {field, items().size()});
    sort();
  }

  SortedUnknown(Bytes group, Arena& scratch) {
    Range rest = range_of(group);
    for (Record record{}; read_record(rest.begin, rest.end, record); rest.begin = record.end) {
      list_.add(scratch, {to_raw_field(record), items().size()});
    }
    sort();
  }

  [[nodiscard]] std::span<NumberedField> items() const { return list_.items(); }

 private:
  void sort() const {
    std::sort(items().data(), items().data() + items().size(),
              [](const NumberedField& a, const NumberedField& b) {
                const std::uint32_t first = make_tag(a.number, a.wire_type);
                const std::uint32_t second = make_tag(b.number, b.wire_type);
                return first != second ? first < second : a.position < b.position;
              });
  }

  ScratchList<NumberedField> list_;
};

class Comparer {
 public:
  explicit Comparer(Extensions known) : extensions_(known) {}

  bool messages(Instance a, Instance b, int depth) {
    if (depth < 0) return false;
    FieldList left(a, extensions_, scratch_, depth);
    FieldList right(b, extensions_, scratch_, depth);
    ListedField x{};
    ListedField y{};
    while (left.next(x)) {
      if (!right.next(y) || x.field != y.field || !fields(*x.field, x.owner, y.owner, depth))
        return false;
    }
    return !right.next(y) &&
           unknown({left.unknown(), scratch_}, {right.unknown(), scratch_}, depth);
  }

 private:
  bool fields(const FieldDescriptor& field, Instance a, Instance b, int depth) {
    if (field.shape == Shape::map) return maps(field, a.view(field), b.view(field), depth);
    if (field.shape != Shape::repeated) return values(field, a.get(field), b.get(field), depth);
    ElementCursor left(field, a.view(field));
    ElementCursor right(field, b.view(field));
    Datum x;
    Datum y;
    while (left.next(x)) {
      if (!right.next(y) || !values(field, x, y, depth)) return false;
    }
    return !right.next(y);
  }

  bool maps(const FieldDescriptor& map, View a, View b, int depth) {
    const auto left = sorted_entries(map, a, scratch_);
    const auto right = sorted_entries(map, b, scratch_);
    const FieldDescriptor& value = map.message()->fields[1];
    return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                      [&](const EntryData& x, const EntryData& y) {
                        return same_value(x.key, y.key) && values(value, x.value, y.value, depth);
                      });
  }

  bool values(const FieldDescriptor& field, const Datum& a, const Datum& b, int depth) {
    const MessageDescriptor* const type = field.message();
    if (type == nullptr) return same_value(a, b);
    return with_instance(*type, a.message, [&](Instance x) {
      return with_instance(*type, b.message, [&](Instance y) { return messages(x, y, depth - 1); });
    });
  }

  bool unknown(const SortedUnknown& a, const SortedUnknown& b, int depth) {
    const auto left = a.items();
    const auto right = b.items();
    return depth >= 0 &&
           std::equal(left.begin(), left.end(), right.begin(), right.end(),
                      [&](const RawField& x, const RawField& y) {
                        if (x.wire_type != WireType::group) return x == y;
                        return x.number == y.number && y.wire_type == WireType::group &&
                               unknown({x.payload, scratch_}, {y.payload, scratch_}, depth - 1);
                      });
  }

  Extensions extensions_;
  Arena scratch_;
};

/// Each function is false once the nesting has passed `depth`, which ends the walk.
class Hasher {
 public:
  bool message(Instance instance, int depth) {
    if (depth < 0) return false;
    FieldList list(instance, {}, scratch_, depth);
    for (ListedField listed{}; list.next(listed);) {
      mix(listed.field->number);
      if (!field(*listed.field, instance, depth)) return false;
    }
    return unknown({list.unknown(), scratch_}, depth);
  }

  [[nodiscard]] std::size_t result() const { return static_cast<std::size_t>(state_); }

 private:
  void mix(std::uint64_t bits) {
    state_ = (state_ ^ bits) * 0x9e3779b97f4a7c15;
    state_ ^= state_ >> 32;
  }

  bool field(const FieldDescriptor& field, Instance owner, int depth) {
    if (field.shape == Shape::map) {
      const EntryLayout layout(field);
      for (const EntryData& entry : sorted_entries(field, owner.view(field), scratch_)) {
        if (!value(layout.key, entry.key, depth) || !value(layout.value, entry.value, depth))
          return false;
      }
      return true;
    }
    if (field.shape != Shape::repeated) return value(field, owner.get(field), depth);
    ElementCursor cursor(field, owner.view(field));
    for (Datum element; cursor.next(element);) {
      if (!value(field, element, depth)) return false;
    }
    return true;
  }

  bool value(const FieldDescriptor& field, const Datum& datum, int depth) {
    const MessageDescriptor* const type = field.message();
    if (type != nullptr) {
      return with_instance(*type, datum.message,
                           [&](Instance child) { return message(child, depth - 1); });
    }
    mix(is_scalar(field.type) ? datum.bits : std::hash<std::string_view>{}(datum.text));
    return true;
  }

  bool unknown(const SortedUnknown& fields, int depth) {
    if (depth < 0) return false;
    for (const RawField& raw : fields.items()) {
      mix(make_tag(raw.number, raw.wire_type));
      if (raw.wire_type != WireType::group) {
        mix(raw.value ^ std::hash<Bytes>{}(raw.payload));
      } else if (!unknown({raw.payload, scratch_}, depth - 1)) {
        return false;
      }
    }
    mix(fields.items().size());
    return true;
  }

  std::uint64_t state_ = 1;
  Arena scratch_;
};

template <class M>
struct EqualityNeedsWirespanHpp {
  static bool equal(const M& a, const M& b, Extensions known = {}) {
    return Comparer(known).messages(instance_of(a), instance_of(b), depth_ceiling);
  }
};

}

/// `==`, with the listed extensions compared by value instead of as unknown fields.
template <Message M>
[[nodiscard]] bool equal(const M& a, const M& b, Extensions known) {
  return detail::EqualityNeedsWirespanHpp<M>::equal(a, b, known);
}

/// Agrees with `==`, and is what `std::hash<M>` gives. It may differ between builds, and is no
/// defence against chosen collisions. May use the heap.
template <Message M>
[[nodiscard]] std::size_t hash(const M& message) {
  detail::Hasher hasher;
  hasher.message(detail::instance_of(message), depth_ceiling);
  return hasher.result();
}

}

template <wirespan::Message M>
struct std::hash<M> {
  std::size_t operator()(const M& message) const { return wirespan::hash(message); }
};
