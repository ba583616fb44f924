// The parser of the text format, written once for all messages.
#pragma once

#include "../builder.hpp"
#include "../numbers.hpp"
#include "scanner.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

class TextParser {
 public:
  TextParser(Source& source, Builder& builder) : source_(source), builder_(builder), in_(source) {}

  bool root(MutableInstance message, int depth) {
    Draft draft = builder_.begin(message, depth);
    while (!in_.done()) {
      if (!field(draft)) return false;
    }
    return builder_.finish(draft, in_.place());
  }

 private:
  /// Calls `field` until the mark that closes the block which comes next.
  bool block(int depth, std::predicate auto field) {
    if (!builder_.validate_depth(depth, in_.place())) return false;
    const char closing = in_.take('{') ? '}' : in_.take('<') ? '>' : '\0';
    if (closing == '\0') return in_.expected("\"{\"");
    while (!in_.take(closing)) {
      if (in_.done()) return in_.expected(closing == '}' ? "\"}\"" : "\">\"");
      if (!field()) return false;
    }
    return true;
  }

  /// Calls `element` for each one of a list, after its "[".
  bool list(std::predicate auto element) {
    if (in_.take(']')) return true;
    do {
      if (!element()) return false;
    } while (in_.take(','));
    return in_.take(']') || in_.expected("\",\" or \"]\"");
  }

  bool message(MutableInstance instance, int depth) {
    const std::size_t place = in_.place();
    Draft draft = builder_.begin(instance, depth);
    return block(depth, [&] { return field(draft); }) && builder_.finish(draft, place);
  }

  bool field(Draft& draft) {
    const std::size_t place = in_.place();
    if (!(in_.take('[') ? bracketed_field(draft, place) : named_field(draft, place))) return false;
    if (!in_.take(',')) in_.take(';');
    return true;
  }

  bool named_field(Draft& draft, std::size_t place) {
    const std::string_view name = in_.word();
    const MessageDescriptor& type = *draft.message.type;
    const FieldDescriptor* const found =
        type.layout.by_name.find(type.fields, name, [&](const FieldDescriptor& field) {
          return field.name == name || (field.has(Rule::group) && text_name(type, field) == name);
        });
    if (found != nullptr) return values({found, draft.message, draft.depth}, place);
    if (name.empty()) return in_.expected("a field name");
    const bool reserved = type.layout.reserved.find(
                              type.reserved_names, name,
                              [name](std::string_view known) { return known == name; }) != nullptr;
    if (reserved || builder_.options.ignore_unknown_fields) return skip_values(draft.depth);
    return builder_.no_such_field(draft, name, place);
  }

  WIRESPAN_NOINLINE bool bracketed_field(const Draft& draft, std::size_t place) {
    std::string name;
    if (!in_.bracketed(name)) return false;
    if (is_any(*draft.message.type)) return any_content(draft, name, place);
    const Target target = builder_.find_extension(draft, name);
    if (target.field != nullptr) return values(target, place);
    if (builder_.options.ignore_unknown_fields) return skip_values(draft.depth);
    return builder_.no_such_extension(draft, name, place);
  }

  bool any_content(const Draft& any, std::string_view url, std::size_t place) {
    const MessageDescriptor* const type = find_type(builder_.types, url);
    if (type == nullptr) return builder_.no_such_type(url, place);
    for (const FieldDescriptor& field : any.message.type->fields) {
      if (any.message.has(field) && !builder_.options.merge)
        return builder_.given_twice(field, place);
    }
    in_.take(':');
    const MutableInstance content = make_instance(*type, builder_.arena);
    return message(content, any.depth - 1) && builder_.pack(any.message, url, content, place);
  }

  /// All that follows a field's name, which stands at `place`.
  bool values(const Target& target, std::size_t place) {
    const FieldDescriptor& field = *target.field;
    if (field.shape < Shape::repeated && !builder_.options.merge) {
      // A part of an entry counts as given even if it is zero.
      const bool again = is_in_entry(target) ? std::exchange(entry_.given[field.number - 1], true)
                                             : target.owner.has(field);
      if (again) return builder_.given_twice(field, place);
      if (!builder_.validate_oneof(target, place)) return false;
    }
    if (!in_.take(':') && field.type != FieldType::message) {
      return in_.expected("\":\"") || source_.failed_in(field);
    }
    if (field.shape < Shape::repeated || !in_.take('[')) return value(target);
    return list([&] { return value(target); }) ||
           (field.has(Rule::debug_redact) && source_.redact());
  }

  bool value(const Target& target) {
    const FieldDescriptor& field = *target.field;
    const std::uint32_t index = next_index(target);
    bool good = false;
    if (field.shape == Shape::map) {
      good = entry(target);
    } else if (field.type == FieldType::message) {
      good = message(builder_.open_child(target), target.depth - 1);
    } else {
      good = scalar(target);
    }
    return good || source_.failed_in(field, index);
  }

  [[nodiscard]] bool is_in_entry(const Target& target) const {
    return target.owner.object == entry_.object;
  }

  bool entry(const Target& map) {
    return with_stack_instance(*map.field->message(), [&](MutableInstance parts) {
      const std::size_t place = in_.place();
      skipped_value_ = false;
      const OpenEntry outer = std::exchange(entry_, {parts.object, map.field});
      const bool good = message(parts, map.depth - 1);
      entry_ = outer;
      if (!good) return false;
      const FieldDescriptor& value = parts.type->fields[1];
      if (skipped_value_ && value.type == FieldType::enumeration) return true;
      Byte* const slot =
          push_entry(map.owner, *map.field, {parts.get(parts.type->fields[0]), parts.get(value)},
                     builder_.arena);
      return value.type != FieldType::message || parts.has(value) ||
             builder_.finish(builder_.begin({value.message(), slot}, 0), place) ||
             source_.failed_in(value);
    });
  }

  WIRESPAN_NOINLINE bool scalar(const Target& target) {
    const FieldDescriptor& field = *target.field;
    if (field.type == FieldType::enumeration) {
      if (!is_in_entry(target)) return enumerator(target);
      const FieldDescriptor mapped = judged_value(*entry_.map);
      return enumerator({&mapped, target.owner, target.depth});
    }
    Datum datum;
    bool good = false;
    if (!is_scalar(field.type)) {
      good = text(field, datum.text);
    } else if (field.type == FieldType::boolean) {
      good = boolean(datum.bits);
    } else if (is_real(field.type)) {
      good = real(field.type, datum.bits);
    } else {
      good = integer(field.type, datum.bits);
    }
    if (good) builder_.add(target, datum);
    return good;
  }

  bool text(const FieldDescriptor& field, std::string_view& value) {
    const std::size_t place = in_.place();
    if (!in_.string(value)) return false;
    const bool checked = field.type == FieldType::string && !field.has(Rule::unchecked_utf8);
    if (checked && !is_utf8_text(value)) {
      return source_.fail(place, ErrorCode::invalid_utf8);
    }
    value = builder_.arena.copy(value);
    return true;
  }

  bool boolean(std::uint64_t& bits) {
    const std::size_t place = in_.place();
    const std::string_view token = in_.number();
    bits = token == "true" || token == "True" || token == "t" ? 1 : 0;
    return bits != 0 || token == "false" || token == "False" || token == "f" ||
           (read_c_integer(token, bits) && bits <= 1) || source_.expected(place, "true or false");
  }

  bool real(FieldType type, std::uint64_t& bits) {
    const std::size_t place = in_.place();
    const bool negative = in_.take('-');
    Real magnitude;
    if (!read_text_real(in_.number(), magnitude)) return source_.expected(place, "a number");
    bits = magnitude.negated(negative).as(type).bits();
    return true;
  }

  bool integer(FieldType type, std::uint64_t& bits) {
    const std::size_t place = in_.place();
    const bool negative = is_signed(type) && in_.take('-');
    std::uint64_t magnitude = 0;
    return (read_c_integer(in_.number(), magnitude) &&
            fit_integer(type, negative, magnitude, bits)) ||
           source_.expected(place, describe_integer(type));
  }

  bool enumerator(const Target& target) {
    const FieldDescriptor& field = *target.field;
    const std::size_t place = in_.place();
    std::uint64_t bits = 0;
    if (is_letter(in_.peek())) {
      const std::string_view name = in_.word();
      const EnumValue* const known = field.enumeration->find(name);
      if (known == nullptr) return undeclared(field, name, place);
      bits = widen(field.type, static_cast<std::uint32_t>(known->number));
    } else if (!is_digit(in_.peek()) && in_.peek() != '-') {
      return in_.expected("the name or number of an enum value");
    } else if (!integer(field.type, bits)) {
      return false;
    } else if (field.has(Rule::closed) && !is_declared(field, bits)) {
      return undeclared(field, std::to_string(static_cast<std::int64_t>(bits)), place);
    }
    builder_.add(target, {bits});
    return true;
  }

  bool undeclared(const FieldDescriptor& field, std::string_view name, std::size_t place) {
    skipped_value_ = true;
    return builder_.options.ignore_unknown_fields || builder_.no_such_value(field, name, place);
  }

  /// All that follows the name of a field that the schema does not have.
  WIRESPAN_NOINLINE bool skip_values(int depth) {
    const bool colon = in_.take(':');
    if (in_.take('[')) return list([&] { return skip_value(colon, depth); });
    return skip_value(colon, depth);
  }

  bool skip_value(bool after_colon, int depth) {
    if (!after_colon || in_.peek() == '{' || in_.peek() == '<') {
      return block(depth - 1, [&] { return skip_field(depth - 1); });
    }
    if (std::string_view ignored; in_.at_string()) return in_.string(ignored);
    const std::size_t place = in_.place();
    const bool named = !in_.take('-') && is_letter(in_.peek());
    const std::string_view token = named ? in_.word() : in_.number();
    std::uint64_t whole = 0;
    Real fraction;
    return named || read_c_integer(token, whole) || read_text_real(token, fraction) ||
           source_.expected(place, "a value");
  }

  bool skip_field(int depth) {
    if (std::string name; in_.take('[')) {
      if (!in_.bracketed(name)) return false;
    } else if (in_.word().empty()) {
      return in_.expected("a field name");
    }
    if (!skip_values(depth)) return false;
    if (!in_.take(',')) in_.take(';');
    return true;
  }

  struct OpenEntry {
    const Byte* object = nullptr;
    const FieldDescriptor* map = nullptr;
    bool given[2] = {};
  };

  Source& source_;
  Builder& builder_;
  TextScanner in_;
  OpenEntry entry_;
  bool skipped_value_ = false;  ///< An undeclared enum value takes its map entry with it.
};

}
