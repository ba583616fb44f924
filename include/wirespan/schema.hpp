// What a schema's header needs: the member types with their accessors, and the field tables.
// The operations on whole messages are in wirespan.hpp.
#pragma once

#include <cstdint>
#include <limits>

#include "internal/members/comparisons.hpp"
#include "internal/members/maps/map.hpp"
#include "internal/members/operators.hpp"
#include "internal/members/streaming.hpp"
#include "internal/members/unknown.hpp"
#include "internal/read/filler.hpp"
#include "internal/schema/extension.hpp"
#include "internal/schema/introspect.hpp"
#include "internal/wire/raw.hpp"

// The names that this header gives. The comment at each definition has the rest of its contract.
namespace wirespan::inline WIRESPAN_ABI {

// ---- The members of a lazy struct. Each borrows what it holds, and none allocates. ----

/// A `string` field: a `std::string_view` that refuses a temporary.
class String;
/// A `bytes` field, and any input: a view of bytes.
class Bytes;
/// A number, an enum or a text with presence: `has_value()`, and `()` for the value or its default.
template <detail::Simple T, detail::Constant Default>
class Optional;
/// A sub-message: `has_value()`, and `()`, which reads one level of it.
template <class M>
class Lazy;
/// A repeated field: a forward range of values.
template <class T, Rule Rules>
class Repeated;
/// A map: a forward range of `Entry<K, V>`, with `find`.
template <class K, class V, Rule KeyRules, Rule ValueRules>
class Map;
/// The first member of a oneof, which says which of the others is active.
template <detail::Enum Case>
class Which;
/// The fields that a table does not have: a forward range of `RawField`.
template <class M>
class UnknownFields;
// A member of a oneof is an `Alternative<Case, T>`, which is used like an `Optional` or a `Lazy`.

// ---- Tables. The plugin writes them, and they can be written by hand. ----

/// Specialised for each message, with its `name` and its `Fields`, and for each enum.
template <class T>
struct Schema;
/// The fields of a message in order of number, each a `Field` or a `OneofField`.
template <class... Fields>
struct Table;
/// What a member's type leaves open about its field, such as `Rule::zigzag`.
enum class Rule : std::uint8_t;
/// A table as plain data, from `descriptor<M>()`, with a `FieldDescriptor` for each field.
struct MessageDescriptor;
// `Extension` declares an extension, and `extensions<a, b>` lists some for an operation.
// `type_name`, `field_name`, `field_number`, `enum_name`, `enum_from_name` and `for_each_field` ask
// a table at compile time.

// ---- Memory and outcomes. ----

/// Memory for what is built or edited, which is all given back at once.
class Arena;
/// A cause and a place. Making or copying one allocates nothing.
class Error;
/// A `T`, or the error that prevented it. Reading a value that is not there ends the program.
template <class T, class E>
class Result;

}
