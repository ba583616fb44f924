#include "spelling.hpp"

#include <absl/strings/str_cat.h>

#include "literals.hpp"
#include "names.hpp"

namespace wirespan::plugin {
namespace {

using model::Kind;

// The rule, if any, that says how one value is encoded or checked.
std::string value_rule(const model::Field& field) {
  switch (field.kind) {
    case Kind::sint32:
    case Kind::sint64: return "zigzag";
    case Kind::fixed32:
    case Kind::fixed64:
    case Kind::sfixed32:
    case Kind::sfixed64: return "fixed";
    default:
      if (field.closed) return "closed";
      return field.unchecked_utf8 ? "unchecked_utf8" : "";
  }
}

std::string rule_argument(const std::string& rule) {
  return rule.empty() ? "" : ", wirespan::Rule::" + rule;
}

// For a kind that names no type.
const char* plain_type(Kind kind) {
  switch (kind) {
    case Kind::int32:
    case Kind::sint32:
    case Kind::sfixed32: return "std::int32_t";
    case Kind::int64:
    case Kind::sint64:
    case Kind::sfixed64: return "std::int64_t";
    case Kind::uint32:
    case Kind::fixed32: return "std::uint32_t";
    case Kind::uint64:
    case Kind::fixed64: return "std::uint64_t";
    case Kind::float32: return "float";
    case Kind::float64: return "double";
    case Kind::boolean: return "bool";
    case Kind::string: return "wirespan::String";
    default: return "wirespan::Bytes";
  }
}

// A template argument with its comma, or nothing. `type` is the value's.
std::string default_argument(const model::Field& field, const std::string& type) {
  const std::string literal = default_literal(field);
  if (literal.empty()) return "";
  return absl::StrCat(", ", field.kind == Kind::enumeration ? type + "::" : "", literal);
}

bool is_text(const model::Field& field) {
  return field.kind == Kind::string || field.kind == Kind::bytes;
}

}  // namespace

std::string qualified_name(const model::Type& type) {
  return absl::StrCat("::", type.file->cpp_namespace, "::", type.cpp_path);
}

std::string defined_name(const model::Type& type) {
  return type.parent == nullptr ? type.flat_name
                                : absl::StrCat(nested_namespace, "::", type.flat_name);
}

std::string table_rules(const model::Field& field, const std::string& rule_enum) {
  std::string rules;
  const auto add = [&](const std::string& rule) {
    if (!rule.empty()) absl::StrAppend(&rules, rules.empty() ? "" : " | ", rule_enum, "::", rule);
  };
  if (!field.repeated) add(value_rule(field));
  if (field.group) add("group");
  if (field.required) add("required");
  if (field.unpacked) add("unpacked");
  if (field.redacted) add("debug_redact");
  return rules;
}

std::string value_rules(const model::Field& field, const std::string& rule_enum) {
  const std::string rule = value_rule(field);
  return rule.empty() ? "" : absl::StrCat(rule_enum, "::", rule);
}

std::string default_constant(const model::Field& field) {
  if (field.repeated || is_message(field) || !(field.has_presence || field.oneof)) return "";
  const std::string type =
      field.type != nullptr ? qualified_name(*field.type) : plain_type(field.kind);
  const std::string argument = default_argument(field, type);
  return argument.empty() ? "" : absl::StrCat("default_value<", type, argument, ">");
}

std::string mutable_value_type(const model::Field& field) {
  if (is_message(field))
    return absl::StrCat("wirespan::Mutable<", qualified_name(*field.type), ">");
  if (field.type != nullptr) return qualified_name(*field.type);
  return is_text(field) ? "std::string" : plain_type(field.kind);
}

std::string mutable_member_type(const model::Field& field) {
  if (is_map(field)) {
    return absl::StrCat("wirespan::MutableMap<", mutable_value_type(field.type->fields.at(0)), ", ",
                        mutable_value_type(field.type->fields.at(1)), ">");
  }
  std::string value = mutable_value_type(field);
  if (field.repeated) {
    return absl::StrCat(is_message(field) ? "wirespan::MutableRepeated<" : "std::vector<", value,
                        ">");
  }
  const std::string fallback = is_message(field) ? "" : default_argument(field, value);
  if (field.oneof) {
    return absl::StrCat("wirespan::MutableAlternative<Case::", field.cpp_name, ", ", value,
                        fallback, ">");
  }
  if (is_message(field)) return absl::StrCat("wirespan::MutableChild<", value, ">");
  if (!field.has_presence) return value;
  if (is_text(field)) return absl::StrCat("wirespan::MutableText<", default_literal(field), ">");
  return absl::StrCat("wirespan::Optional<", value, fallback, ">");
}

std::string Speller::name(const model::Type& type) const {
  const bool is_local = type.file == &file_;
  if (message_ != nullptr && (&type == message_ || type.parent == message_)) {
    const std::string& own_name = &type == message_ ? type.flat_name : type.cpp_name;
    if (!message_->names_in_unions.contains(own_name)) return own_name;
  }
  // Its enclosing message may not be defined yet.
  if (is_local && type.parent != nullptr) return defined_name(type);

  const std::string outermost = type.cpp_path.substr(0, type.cpp_path.find(':'));
  const bool is_hidden = (message_ != nullptr && message_->cpp_names.contains(outermost)) ||
                         (!is_local && file_.cpp_names.contains(outermost));
  const bool is_near = type.file->cpp_namespace == file_.cpp_namespace;
  return is_near && !is_hidden ? type.cpp_path : qualified_name(type);
}

std::string Speller::member_type(const model::Field& field) const {
  if (is_map(field)) return map_type(*field.type);
  if (field.repeated) {
    return absl::StrCat("wirespan::Repeated<", value_type(field), rule_argument(value_rule(field)),
                        ">");
  }
  std::string value = is_message(field) ? absl::StrCat("wirespan::Lazy<", value_type(field), ">")
                                        : with_default(field);
  if (field.oneof) {
    return absl::StrCat("wirespan::Alternative<Case::", field.cpp_name, ", ", value, ">");
  }
  if (is_message(field)) return value;
  return field.has_presence ? absl::StrCat("wirespan::Optional<", value, ">") : value_type(field);
}

std::string Speller::value_type(const model::Field& field) const {
  return field.type != nullptr ? name(*field.type) : plain_type(field.kind);
}

std::string Speller::with_default(const model::Field& field) const {
  const std::string type = value_type(field);
  return type + default_argument(field, type);
}

std::string Speller::map_type(const model::Type& entry) const {
  const model::Field& key = entry.fields.at(0);
  const model::Field& value = entry.fields.at(1);
  std::string key_rule = value_rule(key);
  if (key_rule.empty() && !value_rule(value).empty()) key_rule = "none";
  return absl::StrCat("wirespan::Map<", value_type(key), ", ", value_type(value),
                      rule_argument(key_rule), rule_argument(value_rule(value)), ">");
}

}  // namespace wirespan::plugin
