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
std::vector<std::string> name_literals(std::vector<std::string> names) {
  constexpr std::size_t most_characters_to_count = 8192;
  std::size_t characters = 0;
  for (const std::string& name : names) characters += name.size();
  const bool with_lengths = characters > most_characters_to_count;
  for (std::string& name : names) {
    name = with_lengths ? absl::StrCat("{", string_literal(name), ", ", name.size(), "}")
                        : string_literal(name);
  }
  return names;
}

void write_values(std::string& out, const model::Type& type) {
  for (const bool in_json : {false, true}) {
    if (in_json && !has_json_names(type)) return;
    std::vector<std::string> names;
    names.reserve(type.values.size());
    for (const model::Enumerator& value : type.values)
      names.push_back(in_json ? value.json_name.value_or(value.schema_name) : value.schema_name);
    absl::StrAppend(&out, "  static constexpr EnumValue ", in_json ? "json_" : "",
                    "values[] = {\n");
    for (std::size_t index = 0; const std::string& name : name_literals(std::move(names))) {
      absl::StrAppend(&out, "      {", name, ", ", type.values[index++].number, "},\n");
    }
    out += "  };\n";
  }
}

void write_indexes(std::string& out, const model::Type& type) {
  std::vector<std::vector<std::uint32_t>> names;
  std::vector<std::vector<std::uint32_t>> numbers;
  std::vector<EnumValue> values;
  for (const model::Enumerator& value : type.values) {
    names.push_back({detail::hash_of(value.schema_name)});
    numbers.push_back({detail::hash_of(value.number)});
    values.push_back({value.schema_name, value.number});
  }
  out += write_index("by_name", names);
  if (!detail::are_consecutive(values)) out += write_index("by_number", numbers);
}

void write_reach(std::string& out, detail::Reach reach) {
  absl::StrAppend(&out, "  static constexpr detail::Reach reach{", reach.fields, ", ", reach.levels,
                  reach.may_lack_required ? ", true" : ", false",
                  "};\n  static const MessageDescriptor descriptor;\n");
}

void write_fields(std::string& out, const model::Type& message) {
  const auto write_row = [&](std::string* rows, const model::Field& field) {
    absl::StrAppend(rows, "\n      ", table_row(message, field));
  };
  absl::StrAppend(&out, "  using M = ", qualified_name(message), ";\n  using Fields = Table<",
                  absl::StrJoin(message.fields, ",", write_row), ">;\n");
  if (!message.reserved_names.empty()) {
    absl::StrAppend(&out, "  static constexpr std::string_view reserved_names[] = {",
                    absl::StrJoin(name_literals(message.reserved_names), ", "), "};\n");
  }
  if (!message.extension_ranges.empty()) {
    const auto write_range = [](std::string* ranges, NumberRange range) {
      absl::StrAppend(ranges, "{", range.first, ", ", range.last, "}");
    };
    absl::StrAppend(&out, "  static constexpr NumberRange extension_ranges[] = {",
                    absl::StrJoin(message.extension_ranges, ", ", write_range), "};\n");
  }
  if (message.message_set) out += "  static constexpr bool message_set = true;\n";
}

}  // namespace

std::string write_tables(const model::File& file, const TypeGraph* graph) {
  std::string out;
  // Enums come first: a message's table may look at theirs.
  for (const bool enums : {true, false}) {
    for_each_type(file, [&](const model::Type& type) {
      if (type.is_enum != enums) return;
      absl::StrAppend(&out, "\ntemplate <> struct wirespan::Schema<", qualified_name(type), "> {\n",
                      "  static constexpr std::string_view name = ", string_literal(type.full_name),
                      ";\n");
      (enums ? write_values : write_fields)(out, type);
      if (graph != nullptr && enums) write_indexes(out, type);
      if (graph != nullptr && !enums) write_reach(out, graph->reach(type));
      out += "};\n";
    });
  }
  return graph != nullptr ? out + write_descriptors(file) : out;
}

}  // namespace wirespan::plugin
