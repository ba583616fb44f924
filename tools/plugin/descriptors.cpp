// A message's descriptor as plain data. To derive it from the table would cost a compiler far more,
// and would lead it from each type to the next, past its limit on the depth of templates.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <string>
#include <vector>
#include <wirespan/internal/schema/describe.hpp>

#include "body.hpp"
#include "literals.hpp"
#include "spelling.hpp"

namespace wirespan::plugin {
namespace {

std::string type_of(const model::Field& field) {
  static constexpr const char* names[] = {
      "int32",    "int64",       "uint32",  "uint64",   "sint32",  "sint64",
      "boolean",  "enumeration", "fixed32", "sfixed32", "float32", "fixed64",
      "sfixed64", "float64",     "string",  "bytes",    "message"};
  const FieldType type = detail::proto::facts_of(field.kind).type;
  return absl::StrCat("FieldType::", names[static_cast<std::size_t>(type)]);
}

const char* shape_of(const model::Field& field) {
  if (is_map(field)) return "Shape::map";
  if (field.repeated) return "Shape::repeated";
  if (field.oneof) return "Shape::oneof";
  return field.has_presence || is_message(field) ? "Shape::optional" : "Shape::implicit";
}

// The members of `FieldExtras`, which must stand in its order.
class Extras {
 public:
  void add(const char* member, const std::string& value) {
    if (!value.empty()) given_.push_back(absl::StrCat(".", member, " = ", value));
  }

  void add_type_of(const model::Field& value, bool with_message) {
    if (value.type == nullptr) return;
    const std::string name = qualified_name(*value.type);
    if (value.type->is_enum) add("enumeration", absl::StrCat("&enum_descriptor<", name, ">"));
    if (!value.type->is_enum && with_message)
      add("message", absl::StrCat("&Schema<", name, ">::descriptor"));
  }

  [[nodiscard]] std::string argument() const {
    return given_.empty() ? "" : absl::StrCat(", {", absl::StrJoin(given_, ", "), "}");
  }

 private:
  std::vector<std::string> given_;
};

std::string row(const model::Field& field, const char* shape, const std::string& offset,
                const Extras& extras) {
  return absl::StrCat("\n      described(", field.number, ", ", string_literal(field.schema_name),
                      ", ", type_of(field), ", ", shape, ", ", offset, extras.argument(), ")");
}

std::string entry_name(const model::Field& map) { return absl::StrCat("entry_", map.number); }

// An undeclared value of a closed enum makes the whole entry unknown, so the rule is the map's.
void write_entry(std::string& out, const model::Field& map) {
  const model::Field& key = map.type->fields.at(0);
  const model::Field& value = map.type->fields.at(1);
  const auto part = [](const model::Field& field, const std::string& offset) {
    Extras extras;
    if (!field.closed) extras.add("rules", value_rules(field, "Rule"));
    extras.add_type_of(field, true);
    return row(field, is_message(field) ? "Shape::optional" : "Shape::implicit", offset, extras);
  };
  absl::StrAppend(
      &out, "  static constexpr FieldDescriptor ", entry_name(map), "[] = {", part(key, "0"), ",",
      part(value, absl::StrCat("after_key(", type_of(key), ", ", type_of(value), ")")), "};\n");
}

std::string field_row(const model::Type& message, const model::Field& field) {
  std::vector<std::string> rules = {table_rules(field, "Rule")};
  const model::Field& value = is_map(field) ? field.type->fields.at(1) : field;
  if (field.repeated && (!is_map(field) || value.closed))
    rules.push_back(value_rules(value, "Rule"));
  std::erase(rules, "");

  Extras extras;
  extras.add("rules", absl::StrJoin(rules, " | "));
  if (is_map(field))
    extras.add("message", absl::StrCat("&entry_descriptor<", entry_name(field), ">"));
  extras.add_type_of(value, !is_map(field));
  if (const std::string fallback = default_constant(field); !fallback.empty())
    extras.add("default_value", "&" + fallback);
  if (field.oneof) extras.add("oneof", absl::StrCat("oneof_", *field.oneof));
  if (field.json_name) extras.add("json_name", string_literal(*field.json_name));
  const std::string& member = field.oneof ? message.oneofs[*field.oneof].cpp_name : field.cpp_name;
  return row(field, shape_of(field), absl::StrCat("offsetof(M, ", member, ")"), extras);
}

void write_descriptor(std::string& out, const model::Type& message) {
  const std::string name = qualified_name(message);
  absl::StrAppend(&out, "\ntemplate <> struct wirespan::detail::FieldsOf<", name, "> {\n",
                  "  using M = ", name, ";\n");
  for (std::size_t index = 0; index < message.oneofs.size(); ++index) {
    if (message.oneofs[index].fields.empty()) continue;
    absl::StrAppend(&out, "  static constexpr char oneof_", index,
                    "[] = ", string_literal(message.oneofs[index].schema_name), ";\n");
  }
  std::vector<std::string> rows;
  std::vector<std::vector<std::uint32_t>> names;
  for (const model::Field& field : message.fields) {
    if (is_map(field)) write_entry(out, field);
    rows.push_back(field_row(message, field));
    names.push_back({detail::hash_of(field.schema_name),
                     field.json_name ? detail::hash_of(*field.json_name) : 0});
  }
  std::vector<std::vector<std::uint32_t>> reserved;
  reserved.reserve(message.reserved_names.size());
  for (const std::string& text : message.reserved_names)
    reserved.push_back({detail::hash_of(text)});
  absl::StrAppend(&out, "  static constexpr std::size_t count = ", rows.size(), ";\n",
                  "  static constexpr FieldDescriptor list[", rows.empty() ? "1" : "", "] = {",
                  absl::StrJoin(rows, ","), "};\n", write_index("by_name", names),
                  write_index("reserved", reserved), "};\n",
                  "inline constinit const wirespan::MessageDescriptor wirespan::Schema<", name,
                  ">::descriptor = detail::describe_generated<M>();\n");
}

}  // namespace

std::string write_index(const char* name, const std::vector<std::vector<std::uint32_t>>& hashes) {
  if (hashes.size() <= detail::longest_unindexed_list) return "";
  const int bits = detail::bits_for(hashes.size() * hashes[0].size());
  std::vector<std::uint32_t> table(std::size_t{1} << bits);
  for (std::size_t item = 0; item < hashes.size(); ++item) {
    for (const std::uint32_t hash : hashes[item])
      detail::add_key(table.data(), bits, hash, item + 1);
  }
  std::string out = absl::StrCat("  static constexpr std::uint32_t ", name, "[] = {");
  for (std::size_t at = 0; at < table.size(); ++at)
    absl::StrAppend(&out, at % 32 == 0 ? "\n      " : " ", table[at], ",");
  return out + "\n  };\n";
}

std::string write_descriptors(const model::File& file) {
  std::string out;
  for_each_type(file, [&](const model::Type& type) {
    if (!type.is_enum) write_descriptor(out, type);
  });
  return out;
}

}  // namespace wirespan::plugin
