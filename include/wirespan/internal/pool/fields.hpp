// Loading one field or extension.
#pragma once

#include "../formats/json/names.hpp"
#include "declarations.hpp"
#include "defaults.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

constexpr Rule rule_if(bool condition, Rule rule) { return condition ? rule : Rule::none; }

/// The types that fields can name, in the order of `Declarations`. Enums and the entries of maps
/// must be loaded before a field names them.
struct FieldTypes {
  std::span<const MessageDescriptor> messages;
  std::span<const MessageDescriptor> map_entries;
  std::vector<bool> closed_enums{};
  std::vector<bool> closed_entries{};  ///< Whether its value is of a closed enum.
};

class FieldLoader {
 public:
  enum Owner : std::uint8_t { message, map_entry, extension };

  FieldLoader(Loading& loading, Declarations& declared, const FieldTypes& types)
      : in_(loading), declared_(declared), types_(types) {}

  /// Sets all but its oneof and its member. It must have its name, and be the place of errors.
  bool load(const proto::Field& source, const SourceFile& file, Owner owner,
            FieldDescriptor& field) {
    if (!has_good_number(source) || !find_kind(source)) return false;
    const bool is_map = named_ != nullptr && named_->kind == Symbol::map_entry;
    const bool is_enum = kind_ == proto::Kind::enumeration;
    traits = proto::resolve(
        source,
        {kind_, is_enum && types_.closed_enums[named_->place], is_map || owner == map_entry},
        file.features);
    if (is_map && (!traits.repeated || owner != message || kind_ != proto::Kind::message))
      return in_.refuse(
          {"only a repeated field of a message can hold the map entry ", named_->name});
    if (owner == map_entry) traits.has_presence = false;
    const proto::KindFacts facts = proto::facts_of(kind_);
    field.number = static_cast<std::uint32_t>(source.number);
    field.type = facts.type;
    field.shape = is_map ? Shape::map : shape_of(facts.type);
    // An undeclared value makes the whole entry unknown, which is for the map to judge.
    const bool closed =
        is_map ? types_.closed_entries[named_->place] : traits.closed && owner != map_entry;
    field.rules = facts.rules | rule_if(closed, Rule::closed) |
                  rule_if(traits.unchecked_utf8, Rule::unchecked_utf8) |
                  rule_if(traits.group, Rule::group) | rule_if(traits.required, Rule::required) |
                  rule_if(traits.unpacked, Rule::unpacked) |
                  rule_if(traits.redacted && owner != map_entry, Rule::debug_redact);
    field.wire_type = wire_type_of(field.type, field.rules);
    link(field);
    return is_possible(source, file, owner, field) && set_default(source, field) &&
           (owner != message || set_json_name(source, field));
  }

  proto::FieldTraits traits;  ///< Of the last field.

 private:
  bool has_good_number(const proto::Field& source) {
    const std::int32_t number = source.number;
    if (number >= 19000 && number <= 19999)
      return in_.refuse({"the number ", std::to_string(number), " is reserved by protobuf"});
    return (number >= 1 && static_cast<std::uint32_t>(number) <= max_field_number) ||
           in_.refuse(
               {"the number ", std::to_string(number), " does not lie between 1 and 536,870,911"});
  }

  /// A descriptor that names a type need not say of what kind that is.
  bool find_kind(const proto::Field& source) {
    const bool implied = source.type == 0 && !source.type_name.empty();
    if (!implied && !proto::is_kind(source.type))
      return in_.refuse({"the type number ", std::to_string(source.type), " is not known"});
    kind_ = implied ? proto::Kind::message : static_cast<proto::Kind>(source.type);
    named_ = nullptr;
    if (!proto::names_a_type(kind_))
      return source.type_name.empty() || in_.refuse({"a field of a plain type has a type name"});
    named_ = declared_.find_type(source.type_name);
    if (named_ == nullptr) return false;
    const bool is_enum = named_->kind == Symbol::enumeration;
    if (implied && is_enum) kind_ = proto::Kind::enumeration;
    return is_enum == (kind_ == proto::Kind::enumeration) ||
           in_.refuse({named_->name, is_enum ? " is not a message" : " is not an enum"});
  }

  [[nodiscard]] Shape shape_of(FieldType type) const {
    if (traits.repeated) return Shape::repeated;
    if (traits.in_oneof) return Shape::oneof;
    return traits.has_presence || type == FieldType::message ? Shape::optional : Shape::implicit;
  }

  void link(FieldDescriptor& field) const {
    field.layout = {.is_loaded = true};
    if (named_ == nullptr) return;
    if (named_->kind == Symbol::enumeration) {
      field.enumeration = &in_.pool.enums[named_->place];
    } else if (named_->kind == Symbol::message) {
      field.layout.message = &types_.messages[named_->place];
    } else {
      field.layout.message = &types_.map_entries[named_->place];
      field.enumeration = field.message()->fields[1].enumeration;
    }
  }

  bool is_possible(const proto::Field& source, const SourceFile& file, Owner owner,
                   const FieldDescriptor& field) {
    if (source.label < 0 || source.label > proto::label_repeated)
      return in_.refuse({"the label number ", std::to_string(source.label), " is not known"});
    if (source.extendee.empty() == (owner == extension))
      return in_.refuse(
          {"an extension must name the message that it extends, and a field must not"});
    if (source.oneof_index.has_value() &&
        (traits.repeated || (traits.in_oneof && owner != message)))
      return in_.refuse({"this field cannot be a member of a oneof"});
    if (traits.required && (field.shape != Shape::optional || owner != message ||
                            file.edition == proto::edition_proto3))
      return in_.refuse({"this field cannot be required"});
    return !(field.has(Rule::closed) && field.shape == Shape::implicit) ||
           in_.refuse({"a field without presence cannot hold the closed enum ", named_->name});
  }

  bool set_default(const proto::Field& source, FieldDescriptor& field) {
    const bool can_have = (field.shape == Shape::optional || field.shape == Shape::oneof) &&
                          field.type != FieldType::message;
    Datum value;
    if (source.default_value.has_value()) {
      if (!can_have) return in_.refuse({"this field cannot have a default"});
      if (!read_default(field, source.default_value(), in_.pool.arena, value))
        return in_.refuse({in_quotes(source.default_value()), " is not a default for its type"});
    } else if (can_have && field.type == FieldType::enumeration) {
      value.bits = static_cast<std::uint32_t>(field.enumeration->values[0].number);
    }
    if (value.bits == 0 && value.text.empty()) return true;
    void* const kept = in_.pool.arena.allocate(value_size(field.type));
    store_value(field.type, kept, value);
    field.layout.default_value = kept;
    return true;
  }

  bool set_json_name(const proto::Field& source, FieldDescriptor& field) {
    const std::string_view name = source.json_name();
    if (!source.json_name.has_value() || is_camel_case_of(field, name)) return true;
    if (name.size() > max_name_size || name.find('\0') != std::string_view::npos ||
        !is_utf8(first_byte(name), name.size()))
      return in_.refuse({in_quotes(name), " cannot be a name in JSON"});
    field.json_name = in_.keep(name).data();
    return true;
  }

  Loading& in_;
  Declarations& declared_;
  const FieldTypes& types_;
  proto::Kind kind_{};
  const Symbol* named_ = nullptr;
};

}
