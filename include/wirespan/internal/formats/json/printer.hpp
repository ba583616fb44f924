// The printer of ProtoJSON, written once for all messages.
#pragma once

#include "../../../decode.hpp"
#include "../parse_error.hpp"
#include "hex_fields.hpp"
#include "times.hpp"
#include "writer.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// json.hpp gives it `JsonOptions` and `PrintError`.
template <class Options, class Failure>
class JsonPrinter {
 public:
  explicit JsonPrinter(const Options& options)
      : options_(options), json_(options.indent), types_(options.types) {}

  Result<std::string, Failure> print(Instance root) {
    cause_ = hex_fault(options_.hex_fields, *root.type, options_.extensions, options_.types);
    if (!cause_.empty()) return Failure(cause_, "", ErrorCode::no_such_field);
    json_.out.reserve_for(root, 3);
    if (message(root, clamp_depth(options_.max_depth))) return json_.out.take();
    return Failure(cause_, path_of(path_), code_);
  }

  /// One value of a field of `owner`, or with `whole_map` all of a map, whose view the datum holds.
  Result<std::string, Failure> print(const MessageDescriptor& owner, const FieldDescriptor& field,
                                     const Datum& datum, bool whole_map = false) {
    in_hex_ = !options_.hex_fields.empty() && is_in_hex(options_.hex_fields, owner, field);
    const int depth = clamp_depth(options_.max_depth);
    if (whole_map ? entries(field, datum.message, depth) : value(value_field(field), datum, depth))
      return json_.out.take();
    return Failure(cause_, path_of(path_), code_);
  }

 private:
  WIRESPAN_COLD bool fail(ErrorCode cause) { return fail({describe(cause)}, cause); }
  WIRESPAN_COLD bool fail(std::initializer_list<std::string_view> cause,
                          ErrorCode code = ErrorCode::wrong_type) {
    code_ = code;
    for (const std::string_view part : cause) cause_ += part;
    return false;
  }

  WIRESPAN_COLD bool failed_in(const FieldDescriptor& field,
                               std::size_t index = PathStep::no_index) {
    if (field.has(Rule::debug_redact)) excerpts_.redact(cause_);
    path_.prepend(step_into(field, static_cast<std::uint32_t>(index)));
    return false;
  }

  bool child(const MessageDescriptor& type, View view, int depth) {
    if (depth < 0) return fail(ErrorCode::too_deep);
    return with_instance(type, view, scratch_,
                         [&](Instance instance) { return message(instance, depth); });
  }

  bool message(Instance instance, int depth) {
    if (const WellKnown kind = well_known(*instance.type); kind != WellKnown::none) {
      return special(kind, instance, depth);
    }
    json_.open('{');
    if (!members(instance, depth)) return false;
    json_.close('}');
    return true;
  }

  bool members(Instance instance, int depth) {
    FieldList list(instance, options_.extensions, scratch_, depth);
    if (list.fault != ErrorCode::ok)
      return fail({describe(list.fault), " in an extension"}, list.fault);
    if (list.may_have_unknown() && !options_.drop_unlisted_extensions &&
        !has_only_listed(*instance.type, list))
      return false;
    for (ListedField listed{}; list.next(listed, options_.print_defaults);) {
      const FieldDescriptor& field = *listed.field;
      const bool has_presence = field.shape == Shape::optional || field.shape == Shape::oneof;
      if (options_.print_defaults && has_presence && !listed.owner.has(field)) continue;
      key(listed);
      if (!values(listed.owner, field, depth)) return false;
    }
    return true;
  }

  /// An unknown field is left out, as the mapping says. But an extension is a part of the schema,
  /// which libprotobuf would have found by itself.
  WIRESPAN_NOINLINE bool has_only_listed(const MessageDescriptor& type, const FieldList& list) {
    std::uint64_t first = 0;
    list.for_each_unknown(scratch_, [&](const RawField& field) {
      const std::uint32_t number = extension_number(type, field);
      if (first == 0 && find_extension(options_.extensions, type, number) == nullptr)
        first = number;
    });
    return first == 0 || fail({"the extension ", std::to_string(first), " of ", type.name,
                               " is not in .extensions: list it, or set .drop_unlisted_extensions"},
                              ErrorCode::no_such_field);
  }

  /// The number of the extension that an unknown field is, or 0.
  static std::uint32_t extension_number(const MessageDescriptor& type, const RawField& field) {
    if (type.message_set && make_tag(field.number, field.wire_type) == message_set_item_tag)
      return ItemParts(range_of(field.payload)).type_id;
    const std::span<const NumberRange> ranges = type.extension_ranges;
    const auto range = std::partition_point(
        ranges.begin(), ranges.end(), [&](NumberRange each) { return each.last < field.number; });
    return range != ranges.end() && range->first <= field.number ? field.number : 0;
  }

  WIRESPAN_NOINLINE void extension_key(std::string_view name) {
    json_.key(std::string("[").append(name).append("]"));
  }

  void key(const ListedField& listed) {
    const FieldDescriptor& field = *listed.field;
    if (listed.is_extension) return extension_key(field.name);
    if (options_.schema_names) return json_.key(field.name);
    if (field.json_name != nullptr) return json_.key(field.json_name);
    json_.next();
    char* to = json_.out.room(field.name.size() + 2);
    *to = '"';
    to = write_camel_case(to + 1, field.name);
    *to = '"';
    json_.out.advance_to(to + 1);
    json_.colon();
  }

  bool values(Instance owner, const FieldDescriptor& field, int depth) {
    if (!options_.hex_fields.empty()) in_hex_ = is_in_hex(options_.hex_fields, *owner.type, field);
    if (field.shape < Shape::repeated)
      return value(field, owner.get(field), depth) || failed_in(field);
    if (field.shape == Shape::map) return entries(field, owner.view(field), depth - 1);
    return elements(field, owner.view(field), depth);
  }

  WIRESPAN_NOINLINE bool elements(const FieldDescriptor& field, View view, int depth) {
    json_.open('[');
    ElementCursor cursor(field, view);
    std::size_t index = 0;
    for (Datum element; cursor.next(element); ++index) {
      json_.next();
      if (!value(field, element, depth)) return failed_in(field, index);
    }
    json_.close(']');
    return true;
  }

  WIRESPAN_NOINLINE bool entries(const FieldDescriptor& map, View view, int depth) {
    const std::span<const FieldDescriptor> parts = map.message()->fields;
    json_.open('{');
    const Scratch::Scope scope(scratch_);
    const SortedEntries sorted(map, view, scratch_);
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      const NumberedEntry entry = sorted[i];
      json_.next();
      if (is_scalar(parts[0].type)) {
        quoted_integer(parts[0].type, entry.key.bits);
      } else if (!text(entry.key.text)) {
        return failed_in(parts[0]) || failed_in(map, entry.position);
      }
      json_.colon();
      // An absent value opens no level.
      if (!value(parts[1], entry.value, entry.value.message.data != nullptr ? depth : 1)) {
        return failed_in(parts[1]) || failed_in(map, entry.position);
      }
    }
    json_.close('}');
    return true;
  }

  bool value(const FieldDescriptor& field, const Datum& datum, int depth) {
    if (field.type == FieldType::message) return child(*field.message(), datum.message, depth - 1);
    if (field.type == FieldType::string) return text(datum.text);
    scalar(field, datum);
    return true;
  }

  bool text(std::string_view content) {
    json_.string(content);
    return is_utf8_text(content) || fail(ErrorCode::invalid_utf8);
  }

  WIRESPAN_NOINLINE void scalar(const FieldDescriptor& field, const Datum& datum) {
    switch (field.type) {
      case FieldType::bytes:
        return quoted(in_hex_ ? absl::BytesToHexString({datum.text.data(), datum.text.size()})
                              : absl::Base64Escape({datum.text.data(), datum.text.size()}));
      case FieldType::float32:
      case FieldType::float64: return real({field.type, datum.bits});
      case FieldType::enumeration: return enumerator(field, static_cast<std::int32_t>(datum.bits));
      default:
        if (value_size(field.type) == 8) return quoted_integer(field.type, datum.bits);
        return write_integer(json_.out, field.type, datum.bits);
    }
  }

  /// For text that needs no escapes.
  void quoted(std::string_view plain) {
    json_.out.write('"');
    json_.out.write(plain);
    json_.out.write('"');
  }

  void quoted_integer(FieldType type, std::uint64_t bits) {
    json_.out.write('"');
    write_integer(json_.out, type, bits);
    json_.out.write('"');
  }

  /// Some readers take "-0" for an integer.
  void real(Real number) {
    if (number.is_nan()) return quoted("NaN");
    if (!number.is_finite()) return quoted(number.is_negative() ? "-Infinity" : "Infinity");
    if (number.is_zero() && number.is_negative()) return json_.out.write("-0.0");
    write_real(json_.out, number, Subnormals::shortest);
  }

  void enumerator(const FieldDescriptor& field, std::int32_t number) {
    if (is_null_value(field)) return json_.out.write("null");
    const EnumValue* const known =
        options_.enums_as_numbers ? nullptr : field.enumeration->find(number);
    if (known == nullptr) return json_.out.write_number(number);
    const EnumDescriptor* const renamed = field.enumeration->in_json;
    renamed != nullptr ? json_.string(renamed->find(number)->name) : quoted(known->name);
  }

  WIRESPAN_NOINLINE bool special(WellKnown kind, Instance instance, int depth) {
    switch (kind) {
      case WellKnown::any: return any(instance, depth);
      case WellKnown::timestamp:
      case WellKnown::duration: return time(kind == WellKnown::timestamp, instance);
      case WellKnown::field_mask: return field_mask(instance);
      case WellKnown::value: return dynamic_value(instance, depth);
      default: return values(instance, instance.type->fields[0], depth);
    }
  }

  /// Null, after a failure, unless the bytes are a listed type's.
  WIRESPAN_NOINLINE const MessageDescriptor* type_in_any(std::string_view url,
                                                         std::string_view bytes, int depth) {
    const MessageDescriptor* const type = find_type(types_, url);
    if (type == nullptr)
      return fail({"the type ", excerpts_.of(url), " is not in .types"}), nullptr;
    if (depth <= 0) return fail(ErrorCode::too_deep), nullptr;
    const auto valid = validate_as(*type, bytes, {.partial = true, .max_depth = depth - 1});
    if (valid) return type;
    return fail({"an Any with an invalid ", type->name, " (", valid.error().message(), ")"},
                valid.error().code()),
           nullptr;
  }

  WIRESPAN_NOINLINE bool any(Instance instance, int depth) {
    const std::string_view url = instance.get(instance.type->fields[0]).text;
    const std::string_view bytes = instance.get(instance.type->fields[1]).text;
    if (url.empty() && bytes.empty()) return json_.out.write("{}"), true;
    const MessageDescriptor* const type = type_in_any(url, bytes, depth);
    if (type == nullptr) return false;
    json_.open('{');
    json_.key("@type");
    const bool good =
        text(url) && with_instance(*type, view_of_encoding(bytes), scratch_, [&](Instance content) {
          if (well_known(*type) == WellKnown::none) return members(content, depth - 1);
          json_.key("value");
          return message(content, depth - 1);
        });
    json_.close('}');
    return good;
  }

  WIRESPAN_NOINLINE bool time(bool is_point, Instance instance) {
    const auto part = [instance](std::size_t index) {
      return static_cast<std::int64_t>(instance.get(instance.type->fields[index]).bits);
    };
    const SecondsAndNanos parts{part(0), part(1)};
    if (!(is_point ? is_timestamp(parts) : is_duration(parts))) {
      return fail({is_point ? "a Timestamp" : "a Duration", " out of range"});
    }
    quoted(is_point ? format_timestamp(parts) : format_duration(parts));
    return true;
  }

  WIRESPAN_NOINLINE bool field_mask(Instance instance) {
    const FieldDescriptor& paths = instance.type->fields[0];
    ElementCursor cursor(paths, instance.view(paths));
    std::string joined;
    for (Datum path; cursor.next(path);) {
      // It would vanish, and a mask with no paths often means all fields.
      if (path.text.empty()) return fail({"a FieldMask with an empty path"});
      if (!joined.empty()) joined += ',';
      if (!append_json_path(joined, path.text)) {
        return fail(
            {"the path ", excerpts_.of(path.text), " has no camel case that gives it back"});
      }
    }
    return text(joined);
  }

  bool dynamic_value(Instance instance, int depth) {
    const FieldDescriptor& number = instance.type->fields[number_kind];
    if (!Real(number.type, instance.get(number).bits).is_finite()) {
      return fail({"a Value that is infinite or NaN"});
    }
    const FieldDescriptor* const kind = instance.type->find(active_number(instance.member(number)));
    return kind != nullptr ? values(instance, *kind, depth) : fail({"a Value with no kind"});
  }

  Options options_;
  JsonWriter json_;
  TypeLookup types_;
  Scratch scratch_;
  Excerpts excerpts_;
  std::string cause_;
  ErrorCode code_ = ErrorCode::ok;
  ErrorDetails path_;
  bool in_hex_ = false;  ///< Of the innermost field.
};

}
