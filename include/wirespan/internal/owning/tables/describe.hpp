// Makes the table of a generated `Mutable` from the offsets that its header states.
#pragma once

#include "../members/assignment.hpp"
#include "../members/map.hpp"
#include "../members/oneof.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Whether a vector is just its three pointers, and so is empty if they are zero. One that checks
/// its iterators is not: it is constructed, and always visited.
inline constexpr bool has_plain_vectors = sizeof(std::vector<int>) == 3 * sizeof(void*);

template <Scalar T>
struct VectorCode {
  using Vector = std::vector<T>;
  static constexpr bool is_array = !std::same_as<T, bool>;

  static VectorOps::Elements elements(const void* vector) {
    const Vector& values = *static_cast<const Vector*>(vector);
    if constexpr (is_array) {
      return {reinterpret_cast<const Byte*>(values.data()), values.size()};
    } else {
      return {nullptr, values.size()};
    }
  }

  static Byte* grow(void* vector, std::size_t more) {
    Vector& values = *static_cast<Vector*>(vector);
    const std::size_t before = values.size();
    values.resize(before + more);
    if constexpr (is_array) {
      return reinterpret_cast<Byte*>(values.data() + before);
    } else {
      return nullptr;
    }
  }

  static void change(VectorOps::Change what, void* vector, void* other) {
    auto* const values = static_cast<Vector*>(vector);
    switch (what) {
      case VectorOps::destroy: return values->~Vector();
      case VectorOps::clear: return values->clear();
      case VectorOps::swap: return values->swap(*static_cast<Vector*>(other));
      case VectorOps::construct: new (vector) Vector;
    }
  }

  static bool flag(void* vector, std::size_t index, bool set) {
    Vector& values = *static_cast<Vector*>(vector);
    if (set) values[index] = true;
    return values[index];
  }
};

template <Scalar T>
inline constexpr VectorOps vector_of{&VectorCode<T>::elements, &VectorCode<T>::grow,
                                     &VectorCode<T>::change, nullptr};
template <std::same_as<bool> T>
  requires Scalar<T>
inline constexpr VectorOps vector_of<T>{&VectorCode<T>::elements, &VectorCode<T>::grow,
                                        &VectorCode<T>::change, &VectorCode<T>::flag};

/// A member as a generated header states it.
struct StatedMember {
  constexpr StatedMember(std::size_t at, const OwningTable* messages = nullptr)
      : offset(static_cast<std::uint32_t>(at)), child(messages) {}
  constexpr StatedMember(std::size_t at, const VectorOps& numbers)
      : offset(static_cast<std::uint32_t>(at)), vector(&numbers) {}

  std::uint32_t offset;
  const OwningTable* child = nullptr;
  const VectorOps* vector = nullptr;
};

/// Has the `list` of the members of `Mutable<M>`, the offset of its `unknown_fields`, and whether
/// it `is_recursive`. The generated header specialises it.
template <class M>
struct MembersOf;

constexpr Holding holder_for(const FieldDescriptor& field) {
  const bool is_number = is_scalar(field.type);
  const bool is_message = field.type == FieldType::message;
  switch (field.shape) {
    case Shape::implicit: return is_number ? Holding::number : Holding::string;
    case Shape::oneof: return Holding::oneof;
    case Shape::map: return Holding::map;
    case Shape::optional:
      if (is_message) return Holding::child;
      return is_number ? Holding::optional_number : Holding::optional_text;
    default:
      if (is_message) return Holding::list;
      return is_number ? Holding::numbers : Holding::strings;
  }
}

constexpr Telltale telltale_of(const OwnedMember& member) {
  const auto number = static_cast<std::uint32_t>(value_size(member.field->type));
  switch (member.holder) {
    case Holding::number: return {member.offset, number};
    case Holding::optional_number: return {member.offset + number, sizeof(bool)};
    case Holding::string: return {};
    case Holding::optional_text:
      return {member.offset + std::uint32_t{sizeof(std::string)}, sizeof(bool)};
    case Holding::numbers:
    case Holding::strings:
      return {member.offset, has_plain_vectors ? std::uint32_t{sizeof(void*)} : 0};
    case Holding::oneof: return {member.offset, sizeof(std::uint32_t)};
    default: return {member.offset, sizeof(void*)};
  }
}

constexpr bool has_string(Holding holder) {
  return holder == Holding::string || holder == Holding::optional_text;
}

/// Tells which fields are among their table's `holders`, if it is asked for each in turn. For a
/// oneof, its first member stands.
struct HolderFinder {
  constexpr bool is_holder(const FieldDescriptor* fields, std::size_t index) {
    const Holding holder = holder_for(fields[index]);
    if (holder != Holding::oneof) return holder >= Holding::child;
    const std::uint32_t offset = fields[index].layout.offset;
    if (offset >= past_oneofs) {
      past_oneofs = offset + 1;
      return true;
    }
    for (std::size_t earlier = index; earlier-- != 0;) {
      if (fields[earlier].layout.offset == offset) return false;
    }
    return true;
  }

  std::uint32_t past_oneofs = 0;  ///< No oneof that was met lies here or later.
};

constexpr std::uint32_t make_owning_rows(const FieldDescriptor* fields, const OwnedMember* members,
                                         std::size_t count, std::uint32_t size,
                                         std::uint32_t unknown_fields, Row<OwnedMember>* rows,
                                         Row<OwnedMember>* end) {
  const auto place_of = [members](std::size_t index) -> MemberPlace<OwnedMember> {
    return {members[index].offset, telltale_of(members[index]), members + index};
  };
  return make_rows(
      fields, count, size, place_of,
      MemberPlace<OwnedMember>{unknown_fields, {unknown_fields, sizeof(void*)}, nullptr}, rows,
      end);
}

/// The members of a struct with so many fields, and how many of them its other arrays list.
template <std::size_t Count>
struct OwnedMembers {
  constexpr OwnedMembers(const FieldDescriptor* fields, const StatedMember* stated) {
    HolderFinder finder;
    for (std::size_t index = 0; index != Count; ++index) {
      const auto [offset, child, vector] = stated[index];
      all[index] = {fields + index, child, vector, offset, holder_for(fields[index])};
      if (has_string(all[index].holder)) ++strings;
      if (finder.is_holder(fields, index)) ++holders;
    }
  }

  OwnedMember all[Count + 1]{};
  std::size_t strings = 0;
  std::size_t holders = 0;
};

template <std::size_t Strings, std::size_t Holders, std::size_t Rows>
struct OwningArrays {
  constexpr OwningArrays(const FieldDescriptor* fields, const OwnedMember* members,
                         std::size_t count, std::uint32_t size, std::uint32_t unknown_fields) {
    std::uint32_t* next_string = strings;
    OwnedMember* next_holder = holders;
    HolderFinder finder;
    for (std::size_t index = 0; index != count; ++index) {
      if (has_string(members[index].holder)) *next_string++ = members[index].offset;
      if (finder.is_holder(fields, index)) *next_holder++ = members[index];
    }
    written = make_owning_rows(fields, members, count, size, unknown_fields, rows, rows + Rows);
  }

  Row<OwnedMember> rows[Rows]{};
  OwnedMember holders[Holders + 1]{};
  std::uint32_t strings[Strings + 1]{};
  std::uint32_t written = 0;
};

template <class M>
inline constexpr OwnedMembers<FieldsOf<M>::count> members_of{FieldsOf<M>::list, MembersOf<M>::list};

template <class M>
inline constexpr OwningArrays<members_of<M>.strings, members_of<M>.holders,
                              count_rows(FieldsOf<M>::list, FieldsOf<M>::count)>
    arrays_of{FieldsOf<M>::list, members_of<M>.all, FieldsOf<M>::count, sizeof(Mutable<M>),
              MembersOf<M>::unknown_fields};

template <class M>
constexpr OwningTable describe_mutable() {
  const auto& arrays = arrays_of<M>;
  return {&Schema<M>::descriptor,
          members_of<M>.all,
          arrays.rows,
          arrays.rows + arrays.written,
          arrays.strings,
          arrays.strings + members_of<M>.strings,
          arrays.holders,
          arrays.holders + members_of<M>.holders,
          sizeof(Mutable<M>),
          MembersOf<M>::unknown_fields,
          alignof(Mutable<M>),
          MembersOf<M>::is_recursive};
}

}
