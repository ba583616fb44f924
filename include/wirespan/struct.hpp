// Building and reading google.protobuf.Struct.
#pragma once

#include <cmath>
#include <limits>
#include <variant>

#include "google/protobuf/struct.wirespan.hpp"
#include "internal/members/form.hpp"
#include "internal/reflect/field_error.hpp"
#include "wirespan.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

using AnyValue = google::protobuf::wire::Value;
using ValueCase = AnyValue::Kind::Case;

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool> && !std::same_as<T, char>;

}

/// A value for `make_struct` or `make_list`, for the length of that call. A double cannot hold
/// every 64-bit integer, so those must be cast to one, or given as text.
class StructItem {
 public:
  StructItem(std::nullptr_t) { value_.kind.null_value = google::protobuf::wire::NullValue{}; }
  StructItem(std::same_as<bool> auto flag) { value_.kind.bool_value = flag; }
  template <class T>
    requires((detail::Integer<T> && sizeof(T) <= 4) || std::same_as<T, float> ||
             std::same_as<T, double>)
  StructItem(T number) {
    value_.kind.number_value = static_cast<double>(number);
  }
  StructItem(const detail::Textual auto& text) : pending_(std::string_view(text)) {}
  StructItem(const google::protobuf::wire::Struct& object) : pending_(object) {}
  StructItem(const google::protobuf::wire::ListValue& list) : pending_(list) {}
  StructItem(const google::protobuf::wire::Value& value) : value_(value) {}

  /// Text is copied into the arena. What a message refers to is borrowed.
  [[nodiscard]] google::protobuf::wire::Value in(Arena& arena) const {
    detail::AnyValue value = value_;
    if (const auto* text = std::get_if<1>(&pending_)) value.kind.string_value = arena.copy(*text);
    if (const auto* object = std::get_if<2>(&pending_))
      value.kind.struct_value = arena.make(*object);
    if (const auto* list = std::get_if<3>(&pending_)) value.kind.list_value = arena.make(*list);
    return value;
  }

 private:
  detail::AnyValue value_;
  std::variant<std::monostate, std::string_view, google::protobuf::wire::Struct,
               google::protobuf::wire::ListValue>
      pending_;
};

/// A `Struct` in the arena: `make_struct(arena, {{"name", "Ada"}, {"born", 1815}})`.
[[nodiscard]] inline google::protobuf::wire::Struct make_struct(
    Arena& arena, std::initializer_list<std::pair<std::string_view, StructItem>> members) {
  google::protobuf::wire::Struct object;
  for (const auto& [key, item] : members) {
    const detail::AnyValue given = item.in(arena);
    object.fields.edit(arena, key, [&](detail::AnyValue& value) { value = given; });
  }
  return object;
}

/// A `ListValue` in the arena, from a list in braces or from a range.
template <std::ranges::input_range R = std::initializer_list<StructItem>>
  requires std::convertible_to<std::ranges::range_reference_t<const R>, StructItem>
[[nodiscard]] google::protobuf::wire::ListValue make_list(Arena& arena, const R& items) {
  google::protobuf::wire::ListValue list;
  for (const auto& item : items) list.values.push_back(arena, StructItem(item).in(arena));
  return list;
}

namespace detail {

template <class T>
concept StructPart =
    std::same_as<T, google::protobuf::wire::Struct> ||
    std::same_as<T, google::protobuf::wire::ListValue> || std::same_as<T, AnyValue>;

template <class T>
concept StructLeaf = std::same_as<T, bool> || std::same_as<T, double> || Integer<T> ||
                     std::same_as<T, std::string> || std::is_null_pointer_v<T>;

template <class T>
using Found = std::conditional_t<std::same_as<T, bool>, Answer<T>, Result<T, FieldError>>;

/// Goes down from a value, and notes the way for an error.
class StructWalk {
 public:
  explicit StructWalk(const StructItem& root) : value_(root.in(scratch_)) {}

  bool step(std::string_view key) {
    if (!is(ValueCase::struct_value)) return false;
    path_.append(path_.empty() ? "" : ".").append(key);
    return enter(value_.kind.struct_value().fields.find(key), "no such key");
  }

  bool step(Integer auto index) {
    if (!is(ValueCase::list_value)) return false;
    path_ += joined("[", std::to_string(index), "]");
    return enter(std::in_range<std::size_t>(index)
                     ? value_.kind.list_value().values.nth(static_cast<std::size_t>(index))
                     : Maybe<AnyValue>(),
                 "no such element");
  }

  template <class T>
  Found<T> as() {
    const AnyValue::Kind& kind = value_.kind;
    if constexpr (std::same_as<T, AnyValue>) {
      return value_;
    } else if constexpr (std::same_as<T, google::protobuf::wire::Struct>) {
      if (is(ValueCase::struct_value)) return kind.struct_value();
    } else if constexpr (std::same_as<T, google::protobuf::wire::ListValue>) {
      if (is(ValueCase::list_value)) return kind.list_value();
    } else if constexpr (std::is_null_pointer_v<T>) {
      if (is(ValueCase::null_value)) return T{};
    } else if constexpr (std::same_as<T, bool>) {
      if (is(ValueCase::bool_value)) return kind.bool_value();
    } else if constexpr (std::is_arithmetic_v<T>) {
      if (is(ValueCase::number_value) && fits<T>(kind.number_value()))
        return static_cast<T>(kind.number_value());
    } else {
      if (is(ValueCase::string_value)) return T(kind.string_value());
    }
    return error;
  }

  FieldError error;

 private:
  bool fail(ErrorCode code, std::string_view cause) {
    error = FieldError(code, cause, path_);
    return false;
  }

  bool enter(const Maybe<AnyValue>& inner, const char* otherwise) {
    if (inner) value_ = *inner;
    return inner || fail(ErrorCode::no_such_field, otherwise);
  }

  bool is(ValueCase wanted) {
    constexpr const char* names[] = {"no value", "null",     "a number", "a string",
                                     "a bool",   "a Struct", "a list"};
    const ValueCase found = value_.kind.which();
    return found == wanted ||
           fail(ErrorCode::wrong_type, joined("expected ", names[static_cast<int>(wanted)],
                                              " but found ", names[static_cast<int>(found)]));
  }

  template <class T>
  bool fits(double number) {
    using Limits = std::numeric_limits<T>;
    if (std::floating_point<T>) return true;
    const bool in_range =
        number >= static_cast<double>((Limits::min)()) && number < std::ldexp(1.0, Limits::digits);
    if (!in_range || number != std::trunc(number))
      return fail(ErrorCode::wrong_type, "a number that this integer type cannot hold");
    return std::abs(number) < 0x1p53 ||
           fail(ErrorCode::wrong_type,
                "an integer of 2^53 or more, which a Value may have rounded: read it as a double");
  }

  Scratch scratch_;
  AnyValue value_;
  std::string path_;
};

}

/// The value that these keys and indices lead to from a `Struct`, `ListValue` or `Value`, as a
/// `bool`, a `double`, an integer (if it is whole and below 2^53), a `std::string` or
/// `std::nullptr_t`. From a lazy struct it can also be borrowed, as a `std::string_view` or as one
/// of those three messages. It gives a `Result<T, FieldError>`, or for a `bool` an `Answer`, and
/// fails with `no_such_field` or `wrong_type`. Each step takes linear time, and a `Mutable` is
/// first converted whole.
template <class T, detail::AnyForm Root, class... Steps>
  requires detail::StructPart<detail::LazyOf<Root>> &&
           (detail::StructLeaf<T> ||
            (Message<Root> && (detail::StructPart<T> || std::same_as<T, std::string_view>))) &&
           (sizeof...(Steps) != 0 || !detail::StructPart<T>) &&
           ((detail::Textual<const Steps&> || detail::Integer<Steps>) && ...)
detail::Found<T> value_at(const Root& root, const Steps&... steps) {
  const detail::Form<Root> form(root);
  detail::StructWalk walk(form.lazy);
  if (!(walk.step(steps) && ...)) return walk.error;
  return walk.as<T>();
}

}
