// Getting and setting fields that are named at run time.
#pragma once

#include <variant>

#include "internal/read/sorted_entries.hpp"
#include "internal/reflect/mutate.hpp"
#include "internal/reflect/same_type.hpp"
#include "internal/schema/introspect.hpp"
#include "schema.hpp"

namespace wirespan::inline WIRESPAN_ABI {

class MessageView;

/// One value of any field. An enum is its `int32_t`, and bytes are a `String`.
using Value = std::variant<bool, std::int32_t, std::int64_t, std::uint32_t, std::uint64_t, float,
                           double, String, MessageView>;

namespace detail {

inline Error wrong_type(const FieldDescriptor& field, const char* subject) {
  ErrorDetails details{.subject = subject};
  details.append(step_into(field));
  return Error(ErrorCode::wrong_type, details);
}

}

/// Names a field by its name, its number or its descriptor, for the length of one call.
class FieldKey {
 public:
  FieldKey(const detail::Textual auto& name) : name_(name) {}
  FieldKey(std::integral auto number)
      : number_(std::in_range<std::uint32_t>(number) ? static_cast<std::uint32_t>(number) : 0) {}
  FieldKey(const FieldDescriptor& field) : name_(field.name), number_(field.number) {}

 private:
  friend class MessageView;
  friend class MessageRef;

  /// The field, if the message has it and its shape lies from `first` to `last`.
  Result<const FieldDescriptor*> in(const MessageDescriptor& type, Shape first, Shape last) const {
    const FieldDescriptor* const field = number_ != 0 ? type.find(number_) : type.find(name_);
    if (field == nullptr || (!name_.empty() && field->name != name_)) {
      return Error(ErrorCode::no_such_field,
                   {.subject = "in", .type_name = type.name, .fleeting = type.layout.is_loaded});
    }
    if (field->shape < first || field->shape > last)
      return detail::wrong_type(*field, "of field for this call");
    return field;
  }

  std::string_view name_;
  std::uint32_t number_ = 0;
};

/// A message of any type, to be read. It borrows. Calls fail with `no_such_field` or `wrong_type`.
/// On a sub-message that is still encoded each call reads that level anew: see `unpack`.
class MessageView {
 public:
  /// Refers to nothing, and may only be assigned to.
  MessageView() = default;
  template <Message M>
  MessageView(const M& message) : type_(&wirespan::descriptor<M>()), view_{&message} {}
  template <Message M>
  MessageView(const M&& temporary) = delete;  // Would dangle: name the message.
  explicit MessageView(const MessageDescriptor& type, detail::View view)
      : type_(&type), view_(view) {}

  [[nodiscard]] const MessageDescriptor& descriptor() const {
    WIRESPAN_ASSERT(type_ != nullptr, "a MessageView that refers to nothing was used");
    return *type_;
  }

  /// Whether the message has such a field, and it would be written.
  [[nodiscard]] bool is_set(FieldKey key) const { return has(key).value_or(false); }
  /// The same, but it tells a wrong name from a field that is not set. It is no condition: the
  /// answer is its value.
  Result<bool> has(FieldKey key) const;
  /// A singular field's value, or its default.
  Result<Value> get(FieldKey key) const;
  /// The elements of a repeated field, in the arena.
  Result<std::span<const Value>> elements(FieldKey key, Arena& arena) const;
  /// The entries of a map, in the arena: in key order, each key once.
  Result<std::span<const Entry<Value, Value>>> entries(FieldKey key, Arena& arena) const;

  /// The same message with its top level read into the arena, so that calls on it are cheap.
  [[nodiscard]] MessageView unpack(Arena& arena) const {
    return MessageView(descriptor(), {detail::make_instance(descriptor(), arena, view_).object});
  }

  /// The message as its struct, if it is an `M`.
  template <Message M>
  Maybe<M> as() const {
    return detail::same_type(descriptor(), wirespan::descriptor<M>())
               ? Maybe<M>(Codec<M>::fill(view_))
               : Maybe<M>();
  }

 private:
  friend struct detail::Access;

  /// Calls `read(Instance, field)` for a field whose shape lies from `first` to `last`.
  template <class T>
  Result<T> with_field(FieldKey key, Shape first, Shape last, auto read) const {
    const auto field = key.in(descriptor(), first, last);
    if (!field) return field.error();
    T value{};
    detail::with_instance(*type_, view_, [&](detail::Instance instance) {
      value = read(instance, **field);
      return true;
    });
    return value;
  }

  const MessageDescriptor* type_ = nullptr;
  detail::View view_;
};

namespace detail {

inline Value to_value(const FieldDescriptor& field, const Datum& datum) {
  const auto low = static_cast<std::uint32_t>(datum.bits);
  switch (field.type) {
    case FieldType::message: return MessageView(*field.message(), datum.message);
    case FieldType::string:
    case FieldType::bytes: return String(datum.text);
    case FieldType::boolean: return datum.bits != 0;
    case FieldType::float32: return std::bit_cast<float>(low);
    case FieldType::float64: return std::bit_cast<double>(datum.bits);
    default: break;
  }
  if (value_size(field.type) == 4)
    return is_signed(field.type) ? Value(static_cast<std::int32_t>(low)) : Value(low);
  return is_signed(field.type) ? Value(static_cast<std::int64_t>(datum.bits)) : Value(datum.bits);
}

/// Whether the field's type can hold this integer.
template <std::integral T>
bool holds_integer(const FieldDescriptor& field, T number) {
  if (!is_scalar(field.type) || field.type == FieldType::boolean ||
      field.type == FieldType::float32 || field.type == FieldType::float64) {
    return false;
  }
  if (value_size(field.type) == 8) {
    return is_signed(field.type) ? std::in_range<std::int64_t>(number)
                                 : std::in_range<std::uint64_t>(number);
  }
  if (!is_signed(field.type)) return std::in_range<std::uint32_t>(number);
  return std::in_range<std::int32_t>(number) &&
         (!field.has(Rule::closed) || is_declared(field, static_cast<std::uint64_t>(number)));
}

/// Integers convert where they fit. Nothing else converts.
template <class T>
Maybe<Datum> convert(const FieldDescriptor& field, const T& value) {
  if constexpr (std::same_as<T, MessageView>) {
    const MessageDescriptor* const type = field.message();
    if (type == nullptr || !same_type(*type, value.descriptor())) return {};
    const View view = Access::view(value);
    return Datum{.message = view.data != nullptr ? view : View{type->layout.default_instance}};
  } else if constexpr (Text<T>) {
    const bool fits = field.type == FieldType::bytes || field.type == FieldType::string;
    return fits ? Maybe<Datum>({.text = value}) : Maybe<Datum>();
  } else if constexpr (std::integral<T> && !std::same_as<T, bool>) {
    return holds_integer(field, value) ? Maybe<Datum>({static_cast<std::uint64_t>(value)})
                                       : Maybe<Datum>();
  } else {
    return field.type == field_type<T>(Rule::none) ? Maybe<Datum>(load_value(field.type, &value))
                                                   : Maybe<Datum>();
  }
}

inline Result<Datum> to_datum(const FieldDescriptor& field, const Value& value) {
  const Maybe<Datum> datum =
      std::visit([&](const auto& held) { return convert(field, held); }, value);
  if (!datum) return detail::wrong_type(field, "or range of value");
  return *datum;
}

}

inline Result<bool> MessageView::has(FieldKey key) const {
  return with_field<bool>(key, Shape::implicit, Shape::map, detail::is_set);
}

inline Result<Value> MessageView::get(FieldKey key) const {
  return with_field<Value>(key, Shape::implicit, Shape::oneof,
                           [](auto instance, const auto& field) {
                             return detail::to_value(field, instance.get(field));
                           });
}

inline Result<std::span<const Value>> MessageView::elements(FieldKey key, Arena& arena) const {
  return with_field<std::span<const Value>>(
      key, Shape::repeated, Shape::repeated, [&](auto instance, const auto& field) {
        detail::ScratchList<Value> list;
        detail::ElementCursor cursor(field, instance.view(field));
        for (detail::Datum element; cursor.next(element);)
          list.add(arena, detail::to_value(field, element));
        return list.items();
      });
}

inline Result<std::span<const Entry<Value, Value>>> MessageView::entries(FieldKey key,
                                                                         Arena& arena) const {
  return with_field<std::span<const Entry<Value, Value>>>(
      key, Shape::map, Shape::map, [&](auto instance, const auto& map) {
        detail::ScratchList<Entry<Value, Value>> list;
        const detail::EntryLayout layout(map);
        const detail::SortedEntries sorted(map, instance.view(map), arena);
        for (std::size_t i = 0; i < sorted.size(); ++i) {
          const detail::EntryData entry = sorted[i];
          list.add(arena, {detail::to_value(layout.key, entry.key),
                           detail::to_value(layout.value, entry.value)});
        }
        return list.items();
      });
}

/// A message of any type, to be changed. It borrows the struct. A call that takes an arena copies
/// its text there; a message that it is given stays borrowed. Integers convert where they fit. A
/// call that fails changes nothing.
class MessageRef : public MessageView {
 public:
  MessageRef() = default;
  template <Message M>
  MessageRef(M& message) : MessageRef(detail::mutable_instance_of(message)) {}

  /// Sets a singular field. It borrows text, as assignment to a member does.
  Result<void> set(FieldKey key, const Value& value) const { return assign(key, value, nullptr); }
  /// The same, with text copied into the arena.
  Result<void> set(FieldKey key, Arena& arena, const Value& value) const {
    return assign(key, value, &arena);
  }

  Result<void> clear(FieldKey key) const {
    const auto field = key.in(descriptor(), Shape::implicit, Shape::map);
    if (!field) return field.error();
    instance_.clear(**field);
    return {};
  }

  /// Edits a singular sub-message as `Lazy::edit` does: `change` gets a `MessageRef` for use during
  /// that call. It returns nothing, or a `Result<void>`, which is passed on; what it changed before
  /// it failed stays changed.
  template <class Change>
  Result<void> edit(FieldKey key, Arena& arena, Change&& change) const {
    const auto found = key.in(descriptor(), Shape::optional, Shape::oneof);
    if (!found) return found.error();
    const FieldDescriptor& field = **found;
    if (field.type != FieldType::message)
      return detail::wrong_type(field, "of field for this call");
    const detail::MutableInstance child = open_child(field, arena);
    const detail::OpenEdit open(arena, instance_.member(field), detail::OpenEdit::Part::message,
                                child.object);
    MessageRef message(child);
    if constexpr (std::is_void_v<decltype(change(message))>) {
      change(message);
      return {};
    } else {
      return change(message);
    }
  }
  void edit(FieldKey, Arena&) const =  // Edits are scoped: edit(field, arena, [](auto& child) {}).
      delete;

  /// Appends to a repeated field.
  Result<void> push_back(FieldKey key, Arena& arena, const Value& value) const {
    const auto field = key.in(descriptor(), Shape::repeated, Shape::repeated);
    if (!field) return field.error();
    const auto datum = detail::to_datum(**field, value);
    if (!datum) return datum.error();
    detail::push_element(instance_, **field, lasting(*datum, arena), arena);
    return {};
  }

  /// Appends to a map, superseding any entry with this key.
  Result<void> push_back(FieldKey key, Arena& arena, const Value& entry_key,
                         const Value& value) const {
    const auto map = key.in(descriptor(), Shape::map, Shape::map);
    if (!map) return map.error();
    const detail::EntryLayout layout(**map);
    const auto first = detail::to_datum(layout.key, entry_key);
    const auto second = detail::to_datum(detail::judged_value(**map), value);
    if (!first || !second)
      return detail::wrong_type(**map, first ? "or range of value" : "or range of key");
    detail::push_entry(instance_, **map, {lasting(*first, arena), lasting(*second, arena)}, arena);
    return {};
  }

 private:
  friend struct detail::Access;

  explicit MessageRef(detail::MutableInstance instance)
      : MessageView(*instance.type, {instance.object}), instance_(instance) {}

  static detail::Datum lasting(detail::Datum datum, Arena& arena) {
    datum.text = arena.copy(datum.text);
    return datum;
  }

  Result<void> assign(FieldKey key, const Value& value, Arena* arena) const {
    const auto field = key.in(descriptor(), Shape::implicit, Shape::oneof);
    if (!field) return field.error();
    const auto datum = detail::to_datum(**field, value);
    if (!datum) return datum.error();
    instance_.set(**field, arena != nullptr ? lasting(*datum, *arena) : *datum);
    return {};
  }

  detail::MutableInstance open_child(const FieldDescriptor& field, Arena& arena) const {
    const detail::View view = instance_.get(field).message;
    if (!detail::OpenEdit::has_message(arena, instance_.member(field), view.data))
      return detail::edit_child(instance_, field, arena);
    return {field.message(), const_cast<detail::Byte*>(view.begin())};
  }

  detail::MutableInstance instance_{};
};

}
