// A generated `Mutable` as plain data, and the ways into the code that follows that data.
//
// No function is compiled for a `Mutable` that a program does not name. Its members are made,
// copied, decoded and destroyed by their offsets, which each kind of member allows by keeping its
// state in a class that is no template. Those classes are empty when their bytes are all zero.
#pragma once

#include "../../read/handlers/occurrence.hpp"
#include "../../schema/rows.hpp"

namespace wirespan::inline WIRESPAN_ABI {

template <class M>
struct Mutable;

namespace detail {

struct OwningTable;

/// What a field's member is.
enum class Holding : std::uint8_t {
  number,           ///< Without presence.
  optional_number,  ///< An `Optional`.
  string,           ///< A `std::string`.
  optional_text,    ///< A `MutableText`, which is a `TextSlot`.
  child,            ///< A `MutableChild`, which is a pointer.
  oneof,            ///< A `OneofValue`, shared with the other members.
  numbers,          ///< A `std::vector`, used through its `VectorOps`.
  strings,          ///< A `std::vector<std::string>`.
  list,             ///< A `MutableRepeated`, which is a `ListStorage`.
  map,              ///< A `MutableMap`, which is a `Tree`.
};

/// Vectors of numbers have a type for each enum, so they are reached through these.
struct VectorOps {
  struct Elements {
    const Byte* first;  ///< Null for bools, which are no array.
    std::size_t count;
  };

  Elements (*elements)(const void* vector);
  /// Adds zeros, and returns the first of them as `elements` would.
  Byte* (*grow)(void* vector, std::size_t more);
  enum Change : std::uint8_t { construct, clear, destroy, swap };
  void (*change)(Change what, void* vector, void* other);
  /// Only for bools. With `set`, it makes the element true first.
  bool (*flag)(void* vector, std::size_t index, bool set);
};

struct OwnedMember {
  const FieldDescriptor* field = nullptr;
  const OwningTable* child =
      nullptr;  ///< Of its messages; for a map, of those that are its values.
  const VectorOps* vector = nullptr;
  std::uint32_t offset = 0;
  Holding holder = Holding::number;
};

struct OwningTable {
  const MessageDescriptor* type;
  const OwnedMember* members;  ///< By the index of the field.
  const Row<OwnedMember>* rows;
  const Row<OwnedMember>* rows_end;  ///< Of those to write.
  /// The offsets of its `std::string`s, which alone are not empty when they are all zeros.
  const std::uint32_t* strings;
  const std::uint32_t* strings_end;
  /// The other members that can hold heap memory, with each oneof once. They hold none while their
  /// first word is zero.
  const OwnedMember* holders;
  const OwnedMember* holders_end;
  std::uint32_t size;
  std::uint32_t unknown_fields;  ///< The offset of that member.
  std::uint8_t alignment;
  bool is_recursive;  ///< It can hold another of its type, at some depth.
};

/// Has the `table` of `Mutable<M>`. The generated header specialises it.
template <class M>
struct OwningTableOf {
  static const OwningTable table;
};

template <class T>
inline constexpr bool is_generated = false;
template <class M>
inline constexpr bool is_generated<Mutable<M>> = true;

template <class M>
constexpr const OwningTable& owning_table(const Mutable<M>* /*message*/) {
  return OwningTableOf<M>::table;
}
template <class T>
constexpr const OwningTable& owning_table() {
  return owning_table(static_cast<const T*>(nullptr));
}

struct ListStorage;
class Tree;

/// The keys and the values of a map, whose entries are a `std::pair` of them.
struct MapKind {
  FieldType key;
  FieldType value;
  const OwningTable* child;
};

/// What is done to two parts of one type.
enum class Transfer : std::uint8_t {
  copy,  ///< The target keeps the memory that it can reuse. Either may be a part of the other.
  move,  ///< The same, but the source is left empty unless it holds the target.
};

/// What becomes of the contents that the target of a decoding has.
enum class Contents : std::uint8_t { none, replaced, merged };

/// The code for all generated `Mutable`s. It is a template so that compiled.hpp can leave it out.
template <class = CompiledOnce>
struct ByTable {
  // Defined in owning/tables/lifetime.hpp.
  static void construct(const OwningTable& table, void* memory);
  static void destroy(const OwningTable& table, void* object);
  static void* create(const OwningTable& table);
  static void discard(const OwningTable& table, void* object);
  static void truncate(const OwningTable& table, ListStorage& list, std::size_t size);
  static void erase(MapKind kind, Tree& map, void* node);
  static void clear(MapKind kind, Tree& map);

  // Defined in owning/tables/copy.hpp.
  static void* clone(const OwningTable& table, const void* object);
  static void swap(const OwningTable& table, void* a, void* b);
  static bool holds(const OwningTable& table, const void* object, const void* target);
  static bool holds_bytes(const OwningTable& table, const void* object, Range bytes);
  static void copy(const OwningTable& table, void* target, const void* source);
  static void transfer(Transfer way, const OwningTable& table, void*& target, void*& source);
  static void transfer(Transfer way, const OwningTable& table, ListStorage& target,
                       ListStorage& source);
  static void transfer(Transfer way, MapKind kind, Tree& target, Tree& source);

  // Defined in owning/tables/decode.hpp.
  static bool decode(const OwningTable& table, void* object, Occurrence& bytes, bool replaces);

  // Defined in owning/tables/write.hpp.
  static Byte* write(const OwningTable& table, const void* object, Byte* end, EncodeState& state,
                     int depth);
  static std::uint64_t measure(const OwningTable& table, const void* object, std::uint64_t size,
                               EncodeState& state, int depth);

  // Defined in owning/tables/convert.hpp.
  static bool lend(const OwningTable& table, const void* object, void* lazy, Arena& arena,
                   bool copies, int depth);
  static ErrorCode keep(const OwningTable& table, void* object, const void* lazy, int depth);

  // Defined in owning/tables/merge.hpp.
  static bool merge(const OwningTable& table, void* target, void* source);
  static bool merge(const OwnedMember& member, void* target, void* source);
};

/// Whether `member` would go along if `message` were moved, so that the message could not be moved
/// into it: it would then own itself.
template <class M>
bool lies_below(const void* member, const Mutable<M>& message) {
  const OwningTable& table = owning_table(&message);
  return table.is_recursive && address(member) - address(&message) >= sizeof message &&
         ByTable<>::holds(table, &message, member);
}

/// A message for `member` to hold, made from the arguments. One that it lies below is copied.
template <class T, class... Arguments>
T made_for(const void* member, Arguments&&... arguments) {
  if constexpr (is_generated<T> && sizeof...(Arguments) == 1 &&
                (std::same_as<Arguments, T> && ...)) {
    if (lies_below(member, arguments...)) return T(std::as_const(arguments)...);
  }
  return T(std::forward<Arguments>(arguments)...);
}

}
}
