#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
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

bool is_standard_container(const model::Field& field) {
  return absl::StartsWith(mutable_member_type(field), "std::vector") ||
         (!field.oneof && !is_map(field) && mutable_value_type(field) == "std::string");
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
                  "> unknown_fields{};\n");
  if (!graph.is_recursive(message) && std::ranges::any_of(message.fields, is_standard_container)) {
    // The type is spelled in full, as a field may be named `Mutable`.
    absl::StrAppend(&out,
                    "  WIRESPAN_NO_UNIQUE_ADDRESS wirespan::detail::MovesApart WIRESPAN_self{};\n"
                    "  template <class = void> auto& operator=(",
                    mutable_name(message),
                    "&& WIRESPAN_other) noexcept {\n"
                    "    return wirespan::detail::move_apart(*this, WIRESPAN_other);\n  }\n");
  }
  out += "};\n";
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

// The members as plain data, for the code that serves every `Mutable`.
void write_members(std::string& out, const model::Type& message, const TypeGraph& graph) {
  const auto write_member = [&](std::string* rows, const model::Field& field) {
    absl::StrAppend(rows, "\n      {offsetof(M, ",
                    field.oneof ? message.oneofs[*field.oneof].cpp_name : field.cpp_name, ")");
    const model::Field& value = is_map(field) ? field.type->fields.at(1) : field;
    if (is_message(value)) {
      absl::StrAppend(rows, ", &OwningTableOf<", qualified_name(*value.type), ">::table");
    } else if (value.repeated && mutable_value_type(value) != "std::string") {
      absl::StrAppend(rows, ", vector_of<", mutable_value_type(value), ">");
    }
    absl::StrAppend(rows, "}");
  };
  const std::string name = qualified_name(message);
  absl::StrAppend(
      &out, "template <> struct wirespan::detail::MembersOf<", name, "> {\n",
      "  using M = ", mutable_name(message), ";\n", "  static constexpr StatedMember list[] = {",
      message.fields.empty() ? "0" : absl::StrJoin(message.fields, ",", write_member),
      "};\n  static constexpr std::uint32_t unknown_fields = offsetof(M, unknown_fields);\n",
      "  static constexpr bool is_recursive = ", graph.is_recursive(message) ? "true" : "false",
      ";\n};\n",
      "inline constinit const wirespan::detail::OwningTable wirespan::detail::OwningTableOf<", name,
      ">::table = describe_mutable<", name, ">();\n");
}

}  // namespace

std::string write_mutable_types(const model::File& file, const TypeGraph& graph) {
  std::string declarations;
  std::string structs;
  std::string tables;
  for_each_type(file, [&](const model::Type& type) {
    if (type.is_enum) return;
    absl::StrAppend(&declarations, "template <> struct ", mutable_name(type), ";\n",
                    "template <> struct wirespan::detail::OwningTableOf<", qualified_name(type),
                    "> { static const OwningTable table; };\n");
    write_struct(structs, type, graph);
    write_table(tables, type);
    write_members(tables, type, graph);
  });
  return declarations.empty()
             ? ""
             : absl::StrCat("\n", declarations, structs, "\nWIRESPAN_OFFSETS_BEGIN", tables,
                            "WIRESPAN_OFFSETS_END\n");
}

}  // namespace wirespan::plugin
