#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <string>
#include <vector>

#include "body.hpp"
#include "literals.hpp"
#include "refusal.hpp"
#include "spelling.hpp"

namespace wirespan::plugin {
namespace {

std::string table_row(const model::Type& message, const model::Field& field) {
  std::string row = absl::StrCat("Field<", field.number, ", ", string_literal(field.schema_name));
  if (field.oneof) {
    const model::Oneof& oneof = message.oneofs[*field.oneof];
    row = absl::StrCat("Oneof", row, ", ", string_literal(oneof.schema_name),
                       ", &M::", oneof.cpp_name, ", &M::", oneof.union_name, "::", field.cpp_name);
  } else {
    absl::StrAppend(&row, ", &M::", field.cpp_name);
  }
  const std::string rules = table_rules(field, "Rule");
  if (field.json_name) {
    if (field.json_name->empty()) refuse(field.full_name, ": its json_name is empty");
    absl::StrAppend(&row, ", ", rules.empty() ? "Rule::none" : rules, ", ",
                    string_literal(*field.json_name));
  } else if (!rules.empty()) {
    absl::StrAppend(&row, ", ", rules);
  }
  return row + ">";
}

void write_values(std::string& out, const model::Type& type) {
  out += "  static constexpr EnumValue values[] = {\n";
  for (const model::Enumerator& value : type.values) {
    absl::StrAppend(&out, "      {", string_literal(value.schema_name), ", ", value.number, "},\n");
  }
  out += "  };\n";
}

void write_fields(std::string& out, const model::Type& message) {
  const auto write_row = [&](std::string* rows, const model::Field& field) {
    absl::StrAppend(rows, "\n      ", table_row(message, field));
  };
  absl::StrAppend(&out, "  using M = ", qualified_name(message), ";\n  using Fields = Table<",
                  absl::StrJoin(message.fields, ",", write_row), ">;\n");
  if (!message.reserved_names.empty()) {
    const auto quote = [](std::string* names, const std::string& name) {
      *names += string_literal(name);
    };
    absl::StrAppend(&out, "  static constexpr std::string_view reserved_names[] = {",
                    absl::StrJoin(message.reserved_names, ", ", quote), "};\n");
  }
  if (message.message_set) out += "  static constexpr bool message_set = true;\n";
}

}  // namespace

std::string write_tables(const model::File& file) {
  std::string out;
  // Enums come first: a message's table may look at theirs.
  for (const bool enums : {true, false}) {
    for_each_type(file, [&](const model::Type& type) {
      if (type.is_enum != enums) return;
      absl::StrAppend(&out, "\ntemplate <> struct wirespan::Schema<", qualified_name(type), "> {\n",
                      "  static constexpr std::string_view name = ", string_literal(type.full_name),
                      ";\n");
      (enums ? write_values : write_fields)(out, type);
      out += "};\n";
    });
  }
  return out;
}

}  // namespace wirespan::plugin
