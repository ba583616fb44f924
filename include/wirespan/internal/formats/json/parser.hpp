// The parser of ProtoJSON, written once for all messages.
#pragma once

#include "hex_fields.hpp"
#include "loose_syntax.hpp"
#include "scalars.hpp"
#include "times.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail::inline WIRESPAN_JSON_ABI {

class JsonParser {
 public:
  JsonParser(Source& source, Builder& builder)
      : source_(source), builder_(builder), in_(source), scalars_(in_, builder) {}

  bool root(MutableInstance instance, int depth) {
    const ParseOptions& options = builder_.options;
    const std::string fault =
        hex_fault(options.hex_fields, *instance.type, options.extensions, options.types);
    if (!fault.empty()) return source_.fail(0, {fault}, ErrorCode::no_such_field);
    if (!options.lenient) return document(instance, depth);
    const std::string_view original = source_.text;
    const StrictSyntax strict(original);
    source_.text = strict.text();
    const bool good = source_.validate_whole() && document(instance, depth);
    source_.restore(original, [&](std::size_t offset) { return strict.original_offset(offset); });
    return good;
  }

 private:
  bool document(MutableInstance instance, int depth) {
    // A level of messages is at most an array and an object.
    const auto levels = static_cast<std::size_t>((std::max)(depth, 0));
    return in_.document(2 * levels,
                        [&](JsonValue& value) { return message(instance, value, depth); });
  }

  struct PlacedKey {
    std::uint64_t bits;
    std::string_view text;
    std::size_t place;

    auto operator<=>(const PlacedKey&) const = default;
  };

  bool message(MutableInstance instance, JsonValue& value, int depth) {
    if (!builder_.validate_depth(depth, value.place)) return false;
    if (const WellKnown kind = well_known(*instance.type); kind != WellKnown::none) {
      const bool takes_objects = kind == WellKnown::any || kind == WellKnown::value ||
                                 instance.type->fields[0].shape == Shape::map;
      if (!builder_.options.lenient || takes_objects || value.kind != JsonKind::object)
        return special(kind, instance, value, depth);
    }
    simdjson::ondemand::object object;
    return in_.open(value, object) && members(instance, object, value.place, depth);
  }

  /// `type_place` is where the "@type" of an Any stands among them.
  bool members(MutableInstance instance, simdjson::ondemand::object& object, std::size_t place,
               int depth, std::size_t type_place = std::string_view::npos) {
    Draft draft = builder_.begin(instance, depth);
    const std::size_t first_given = given_.size();
    given_.resize(first_given + instance.type->fields.size() / 64 + 1);
    const bool good = in_.members(object, [&](JsonKey key, JsonValue& value) {
      return key.place == type_place || member(draft, first_given, key, value);
    });
    given_.resize(first_given);
    return good ? builder_.finish(draft, place) : redact_unread_value(*instance.type);
  }

  /// A value is read before its key is looked up. Always false.
  WIRESPAN_COLD bool redact_unread_value(const MessageDescriptor& type) {
    const std::string_view key = std::exchange(in_.key_of_bad_value, {});
    const FieldDescriptor* const field = field_for_key(type, key);
    return (key.starts_with('[') || (field != nullptr && field->has(Rule::debug_redact))) &&
           source_.redact();
  }

  bool member(Draft& draft, std::size_t first_given, JsonKey key, JsonValue& value) {
    Target target{field_for_key(*draft.message.type, key.text), draft.message, draft.depth};
    if (target.field == nullptr && !find_otherwise(draft, key, target)) return false;
    if (target.field == nullptr) return in_.skip(value, draft.depth);
    const FieldDescriptor& field = *target.field;
    if (value.kind == JsonKind::null && (field.shape >= Shape::repeated || !holds_null(field))) {
      return true;
    }
    if (was_given(target, first_given)) {
      if (!builder_.merges()) return builder_.given_twice(field, key.place);
    } else if (builder_.options.lenient && !builder_.options.merge) {
      // As in libprotobuf, a second object for one sub-message replaces the fields that it names.
      target.owner.clear(field);
    }
    if (!builder_.validate_oneof(target, key.place)) return false;
    if (builder_.options.lenient && field.shape == Shape::repeated && value.kind != JsonKind::array)
      return note_spelling(target), element(target, value) || source_.failed_in(field);
    return values(target, value);
  }

  /// Notes that it is given now.
  bool was_given(const Target& target, std::size_t first_given) {
    if (target.given != nullptr) return std::exchange(*target.given, true);
    const auto index = static_cast<std::size_t>(target.field - target.owner.type->fields.data());
    std::uint64_t& word = given_[first_given + index / 64];
    return (std::exchange(word, word | seen_bit(index)) & seen_bit(index)) != 0;
  }

  /// As an extension. It leaves `target` empty for a field to ignore.
  WIRESPAN_NOINLINE bool find_otherwise(Draft& draft, JsonKey key, Target& target) {
    const bool bracketed = key.text.starts_with('[') && key.text.ends_with(']');
    const std::string_view name = bracketed ? key.text.substr(1, key.text.size() - 2) : key.text;
    if (bracketed) target = builder_.find_extension(draft, name);
    if (target.field != nullptr || builder_.options.ignore_unknown_fields) return true;
    return bracketed ? builder_.no_such_extension(draft, name, key.place)
                     : builder_.no_such_field(draft, name, key.place);
  }

  void note_spelling(const Target& target) {
    const std::string_view hex = builder_.options.hex_fields;
    if (!hex.empty()) scalars_.in_hex = is_in_hex(hex, *target.owner.type, *target.field);
  }

  bool values(const Target& target, JsonValue& value) {
    const FieldDescriptor& field = *target.field;
    note_spelling(target);
    if (field.shape == Shape::map) return entries(target, value);
    if (field.shape != Shape::repeated) return one_value(target, value) || source_.failed_in(field);
    std::uint32_t index = PathStep::no_index;
    const bool good = in_.elements(value, [&](JsonValue& item) {
      const std::uint32_t next = next_index(target);
      return element(target, item) || (index = next, false);
    });
    return good || source_.failed_in(field, index);
  }

  WIRESPAN_INLINE bool element(const Target& list, JsonValue& value) {
    return WIRESPAN_UNLIKELY(builder_.options.lenient) ? loose_element(list, value)
                                                       : one_value(list, value);
  }

  /// A null is an empty element, and the elements of an inner array are the list's own.
  WIRESPAN_NOINLINE bool loose_element(const Target& list, JsonValue& value) {
    const FieldDescriptor& field = *list.field;
    const MessageDescriptor* const type = field.message();
    if (value.kind == JsonKind::null && !holds_null(field)) {
      if (type != nullptr)
        return builder_.validate_depth(list.depth - 1, value.place) &&
               builder_.finish(builder_.begin(builder_.open_child(list), list.depth - 1),
                               value.place);
      if (field.has(Rule::closed) && !is_declared(field, 0)) return one_value(list, value);
      return builder_.add(list, {}), true;
    }
    const bool takes_arrays =
        type != nullptr && (holds_null(field) || type->name == "google.protobuf.ListValue");
    if (value.kind != JsonKind::array || takes_arrays) return one_value(list, value);
    Target inner = list;
    return builder_.validate_depth(--inner.depth, value.place) &&
           in_.elements(value, [&](JsonValue& item) { return loose_element(inner, item); });
  }

  bool one_value(const Target& target, JsonValue& value) {
    if (target.field->type == FieldType::message) {
      return message(builder_.open_child(target), value, target.depth - 1);
    }
    Datum datum;
    const JsonScalars::Outcome outcome = scalars_.read(*target.field, value, datum);
    if (outcome == JsonScalars::good) builder_.add(target, datum);
    return outcome != JsonScalars::failed;
  }

  WIRESPAN_NOINLINE bool entries(const Target& map, JsonValue& object) {
    const EntryLayout layout(*map.field);
    const std::size_t first_key = keys_.size();
    View view = map.owner.view(*map.field);
    std::uint32_t index = PathStep::no_index;
    const bool good = in_.members(object, [&](JsonKey key, JsonValue& value) {
      const std::uint32_t next = view.size;
      return entry(view, *map.field, layout, key, value, map.depth - 1) || (index = next, false);
    });
    map.owner.set_view(*map.field, view);
    return (good && validate_keys(first_key)) || source_.failed_in(*map.field, index);
  }

  bool entry(View& view, const FieldDescriptor& map, const EntryLayout& layout, JsonKey key,
             JsonValue& value, int depth) {
    EntryData data;
    if (!builder_.validate_depth(depth, key.place)) return false;
    if (!scalars_.read_key(layout.key, key, data.key)) return source_.failed_in(layout.key);
    keys_.push_back({data.key.bits, data.key.text, key.place});
    if (builder_.options.lenient && value.kind == JsonKind::null && !holds_null(layout.value)) {
      Byte* const slot = append_entry(view, layout, data, builder_.arena);
      const MessageDescriptor* const type = layout.value.message();
      return type == nullptr ||
             builder_.finish(builder_.begin({type, slot}, depth - 1), value.place);
    }
    if (const MessageDescriptor* const type = layout.value.message()) {
      Byte* const slot = append_entry(view, layout, data, builder_.arena);
      return message({type, slot}, value, depth - 1) || source_.failed_in(layout.value);
    }
    const JsonScalars::Outcome outcome = read_mapped(map, value, data.value);
    if (outcome == JsonScalars::good) append_entry(view, layout, data, builder_.arena);
    return outcome != JsonScalars::failed || source_.failed_in(layout.value);
  }

  WIRESPAN_NOINLINE JsonScalars::Outcome read_mapped(const FieldDescriptor& map,
                                                     const JsonValue& value, Datum& datum) {
    return scalars_.read(judged_value(map), value, datum);
  }

  /// Refuses a key that a map has twice, and forgets that map's keys.
  bool validate_keys(std::size_t first) {
    const std::span<PlacedKey> keys = std::span(keys_).subspan(first);
    std::sort(keys.begin(), keys.end());
    for (std::size_t i = 1; i < keys.size() && !builder_.options.merge; ++i) {
      if (keys[i].bits == keys[i - 1].bits && keys[i].text == keys[i - 1].text) {
        return source_.fail(keys[i].place, {"a map's key is given twice"});
      }
    }
    keys_.resize(first);
    return true;
  }

  WIRESPAN_NOINLINE bool special(WellKnown kind, MutableInstance instance, JsonValue& value,
                                 int depth) {
    const std::span<const FieldDescriptor> fields = instance.type->fields;
    switch (kind) {
      case WellKnown::any: return any(instance, value, depth);
      case WellKnown::timestamp:
      case WellKnown::duration: return time(kind == WellKnown::timestamp, instance, value);
      case WellKnown::field_mask: return field_mask(instance, value);
      case WellKnown::value:
        return values({&fields[kind_of_value(value.kind)], instance, depth}, value);
      default: return values({fields.data(), instance, depth}, value);
    }
  }

  static ValueKind kind_of_value(JsonKind kind) {
    constexpr ValueKind kinds[] = {struct_kind, list_kind, string_kind,
                                   number_kind, bool_kind, null_kind};
    return kinds[static_cast<std::size_t>(kind)];
  }

  /// "@type" may come last, so the members are passed over once to find it.
  WIRESPAN_NOINLINE bool any(MutableInstance instance, JsonValue& value, int depth) {
    simdjson::ondemand::object object;
    if (!in_.open(value, object)) return false;
    std::string url;
    std::size_t type_place = std::string_view::npos;
    bool empty = true;
    const bool passed_all = in_.members(object, [&](JsonKey key, JsonValue& member) {
      empty = false;
      if (key.text != "@type") return in_.skip(member, 2 * depth);
      if (member.kind != JsonKind::string) return in_.expected(member, "the URL of a type");
      url = member.text;
      type_place = key.place;
      return false;
    });
    if (passed_all) return empty || source_.fail(value.place, {"an Any without \"@type\""});
    // Without the type, any value may be a secret.
    if (type_place == std::string_view::npos)
      return !in_.key_of_bad_value.empty() && source_.redact();
    const MessageDescriptor* const type = find_type(builder_.types, url);
    if (type == nullptr) return builder_.no_such_type(url, type_place);
    if (!builder_.validate_depth(depth - 1, value.place) || !in_.rewind(object)) return false;
    const MutableInstance content = make_instance(*type, builder_.arena);
    return (well_known(*type) == WellKnown::none
                ? members(content, object, value.place, depth - 1, type_place)
                : wrapped_content(content, object, depth - 1, type_place)) &&
           builder_.pack(instance, url, content, value.place);
  }

  /// In an Any, a type with a form of its own stands under the key "value".
  bool wrapped_content(MutableInstance content, simdjson::ondemand::object& object, int depth,
                       std::size_t type_place) {
    bool given = false;
    const bool good = in_.members(object, [&](JsonKey key, JsonValue& value) {
      if (key.text == "value" && !std::exchange(given, true)) return message(content, value, depth);
      if (key.place == type_place) return true;
      if (builder_.options.ignore_unknown_fields && key.text != "value")
        return in_.skip(value, depth);
      return source_.fail(
          key.place, {"expected one \"value\" in this Any but found ", source_.excerpt(key.text)});
    });
    return good && (given || source_.fail(type_place, {"an Any of this type without \"value\""}));
  }

  WIRESPAN_NOINLINE bool time(bool is_point, MutableInstance instance, const JsonValue& value) {
    SecondsAndNanos parts{};
    if (value.kind != JsonKind::string ||
        !(is_point ? parse_timestamp(value.text, parts) : parse_duration(value.text, parts))) {
      return in_.expected(
          value, is_point ? "a time like \"1972-01-01T10:00:20.021Z\", in the years 1 to 9999,"
                          : "a duration like \"1.5s\", of up to 10,000 years,");
    }
    instance.set(instance.type->fields[0], {static_cast<std::uint64_t>(parts.seconds)});
    instance.set(instance.type->fields[1], {static_cast<std::uint64_t>(parts.nanos)});
    return true;
  }

  WIRESPAN_NOINLINE bool field_mask(MutableInstance instance, const JsonValue& value) {
    if (value.kind != JsonKind::string ||
        (!builder_.options.lenient && value.text.find('_') != std::string_view::npos)) {
      return in_.expected(value, "paths in camel case, like \"a.fooBar,b\",");
    }
    // An empty path would vanish, and a mask with no paths often means all fields.
    const bool has_empty_path = value.text.starts_with(',') || value.text.ends_with(',') ||
                                value.text.find(",,") != std::string_view::npos;
    if (has_empty_path && !builder_.options.lenient)
      return source_.fail(value.place, {"a FieldMask with an empty path"});
    for (std::string_view rest = value.text; !rest.empty();) {
      const std::string_view path = rest.substr(0, rest.find(','));
      rest.remove_prefix((std::min)(rest.size(), path.size() + 1));
      if (path.empty()) continue;
      builder_.add({instance.type->fields.data(), instance},
                   {.text = builder_.arena.copy(schema_path(path))});
    }
    return true;
  }

  Source& source_;
  Builder& builder_;
  JsonReader in_;
  JsonScalars scalars_;
  std::vector<std::uint64_t> given_;  ///< A bit for each field of every open message.
  std::vector<PlacedKey> keys_;       ///< The keys of every open map so far.
};

}
