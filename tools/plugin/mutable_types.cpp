#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <string>

#include "body.hpp"
#include "literals.hpp"
#include "spelling.hpp"

namespace wirespan::plugin {
namespace {

std::string mutable_name(const model::Type& message) {
  return absl::StrCat("wirespan::Mutable<", qualified_name(message), ">");
}

// The lazy struct's name for it, unless that is the name of the class around it.
std::string members_name(const model::Type& message, const model::Oneof& oneof) {
  std::string name = oneof.union_name;
  if (name != "Mutable") return name;
  while (message.cpp_names.contains(name)) name += '_';
  return name;
}

void write_oneof(std::string& out, const model::Type& message, const model::Oneof& oneof) {
  const std::string name = members_name(message, oneof);
  absl::StrAppend(&out, "  struct ", name, " {\n    using Case = ", qualified_name(message),
                  "::", oneof.union_name, "::Case;\n    union {\n",
                  "      wirespan::MutableWhich<Case> which{};\n");
  for (const std::size_t index : oneof.fields) {
    const model::Field& field = message.fields[index];
    absl::StrAppend(&out, "      ", mutable_member_type(field), " ", field.cpp_name, ";\n");
  }
  absl::StrAppend(&out, "    };\n    ~", name, "() { which.clear(); }\n  };\n",
                  "  wirespan::MutableOneof<", name, "> ", oneof.cpp_name, "{};\n");
}

void write_struct(std::string& out, const model::Type& message, const TypeGraph& graph) {
  absl::StrAppend(&out, "\ntemplate <> struct ", mutable_name(message), " {\n");
  if (graph.is_recursive(message)) {
    absl::StrAppend(&out, "  WIRESPAN_NO_UNIQUE_ADDRESS wirespan::MutableRecursive<",
                    qualified_name(message), "> WIRESPAN_self{};\n");
  }
  for (std::size_t index = 0; index < message.fields.size(); ++index) {
    const model::Field& field = message.fields[index];
    if (!field.oneof) {
      absl::StrAppend(&out, "  ", mutable_member_type(field), " ", field.cpp_name, "{};\n");
    } else if (const auto& oneof = message.oneofs[*field.oneof]; oneof.fields.front() == index) {
      write_oneof(out, message, oneof);
    }
  }
  absl::StrAppend(&out, "  wirespan::MutableUnknownFields<", mutable_name(message),
                  "> unknown_fields{};\n};\n");
}

void write_table(std::string& out, const model::Type& message) {
  const auto write_row = [&](std::string* rows, const model::Field& field) {
    absl::StrAppend(rows, "\n      MutableField<&M::");
    if (field.oneof) {
      const model::Oneof& oneof = message.oneofs[*field.oneof];
      absl::StrAppend(rows, oneof.cpp_name, ", &M::", members_name(message, oneof), "::");
    }
    absl::StrAppend(rows, field.cpp_name, ">");
  };
  absl::StrAppend(&out, "\ntemplate <> struct wirespan::Schema<", mutable_name(message), "> {\n",
                  "  static constexpr std::string_view name = ", string_literal(message.full_name),
                  ";\n  using M = ", mutable_name(message), ";\n  using Fields = Table<",
                  absl::StrJoin(message.fields, ",", write_row), ">;\n};\n");
}

}  // namespace

std::string write_mutable_types(const model::File& file, const TypeGraph& graph) {
  std::string declarations;
  std::string structs;
  std::string tables;
  for_each_type(file, [&](const model::Type& type) {
    if (type.is_enum) return;
    absl::StrAppend(&declarations, "template <> struct ", mutable_name(type), ";\n");
    write_struct(structs, type, graph);
    write_table(tables, type);
  });
  return declarations.empty() ? "" : absl::StrCat("\n", declarations, structs, tables);
}

}  // namespace wirespan::plugin
