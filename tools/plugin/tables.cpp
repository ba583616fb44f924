#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <string>
#include <utility>
#include <vector>

#include "body.hpp"
#include "literals.hpp"
#include "names.hpp"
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

// The names as initialisers of string views. Compilers limit the steps of a constant expression,
// and counting a character is a step, so a long list states its lengths.
std::vector<std::string> name_literals(std::vector<std::string> names, const Hints* hints) {
  constexpr std::size_t most_characters_to_count = 8192;
  std::size_t characters = 0;
  for (const std::string& name : names) characters += name.size();
  const bool with_lengths = hints != nullptr && characters > most_characters_to_count;
  for (std::string& name : names) {
    name = with_lengths ? absl::StrCat("{", string_literal(name), ", ", name.size(), "}")
                        : string_literal(name);
  }
  return names;
}

void write_values(std::string& out, const model::Type& type, const Hints* hints) {
  for (const bool in_json : {false, true}) {
    if (in_json && !has_json_names(type)) return;
    std::vector<std::string> names;
    names.reserve(type.values.size());
    for (const model::Enumerator& value : type.values)
      names.push_back(in_json ? value.json_name.value_or(value.schema_name) : value.schema_name);
    absl::StrAppend(&out, "  static constexpr EnumValue ", in_json ? "json_" : "",
                    "values[] = {\n");
    for (std::size_t index = 0; const std::string& name : name_literals(std::move(names), hints)) {
      absl::StrAppend(&out, "      {", name, ", ", type.values[index++].number, "},\n");
    }
    out += "  };\n";
  }
}

void write_reach(std::string& out, const model::Type& message, const Hints& hints) {
  if (const auto lacks = hints.graph.may_lack_required(message); lacks.has_value()) {
    absl::StrAppend(&out, "  static constexpr bool may_lack_required = ", *lacks ? "true" : "false",
                    ";\n");
  }
  if (hints.graph.is_deep(message)) {
    absl::StrAppend(&out, "  using DeepTypes = ", hints.inline_namespace, "::", deep_types_name,
                    ";\n");
  }
}

void write_fields(std::string& out, const model::Type& message, const Hints* hints) {
  const auto write_row = [&](std::string* rows, const model::Field& field) {
    absl::StrAppend(rows, "\n      ", table_row(message, field));
  };
  absl::StrAppend(&out, "  using M = ", qualified_name(message), ";\n  using Fields = Table<",
                  absl::StrJoin(message.fields, ",", write_row), ">;\n");
  if (!message.reserved_names.empty()) {
    absl::StrAppend(&out, "  static constexpr std::string_view reserved_names[] = {",
                    absl::StrJoin(name_literals(message.reserved_names, hints), ", "), "};\n");
  }
  if (!message.extension_ranges.empty()) {
    absl::StrAppend(&out, "  static constexpr NumberRange extension_ranges[] = {{",
                    absl::StrJoin(message.extension_ranges, "}, {", absl::PairFormatter(", ")),
                    "}};\n");
  }
  if (message.message_set) out += "  static constexpr bool message_set = true;\n";
  if (hints != nullptr) write_reach(out, message, *hints);
}

}  // namespace

std::string write_deep_types(const model::File& file, const TypeGraph& graph) {
  const std::vector<const model::Type*> types = graph.deep_types(file);
  if (types.empty()) return "";
  const auto write_row = [](std::string* rows, const model::Type* type) {
    absl::StrAppend(rows, "\n      ", qualified_name(*type));
  };
  return absl::StrCat("\nstruct ", deep_types_name, " {\n  using List = wirespan::Table<",
                      absl::StrJoin(types, ",", write_row), ">;\n};\n");
}

std::string write_tables(const model::File& file, const Hints* hints) {
  std::string out;
  // Enums come first: a message's table may look at theirs.
  for (const bool enums : {true, false}) {
    for_each_type(file, [&](const model::Type& type) {
      if (type.is_enum != enums) return;
      absl::StrAppend(&out, "\ntemplate <> struct wirespan::Schema<", qualified_name(type), "> {\n",
                      "  static constexpr std::string_view name = ", string_literal(type.full_name),
                      ";\n");
      (enums ? write_values : write_fields)(out, type, hints);
      out += "};\n";
    });
  }
  return out;
}

}  // namespace wirespan::plugin
