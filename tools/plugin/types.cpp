#include <absl/strings/str_cat.h>

#include <string>
#include <utility>

#include "body.hpp"
#include "literals.hpp"
#include "names.hpp"
#include "spelling.hpp"

namespace wirespan::plugin {
namespace {

// Argument-dependent lookup searches only the namespace that really holds a struct.
constexpr const char* operators =
    "using ::wirespan::operator==;\nusing ::wirespan::operator<<;\nusing "
    "::wirespan::AbslStringify;\n";

// Every type is declared first and every enum defined next, so that the structs can refer to one
// another in any order. That is why a nested type is defined outside its message, and aliased in
// it.
class TypeWriter {
 public:
  TypeWriter(const model::File& file, Comments comments) : file_(file), comments_(comments) {}

  std::string write() && {
    declare_all();
    for_each_type(file_, [this](const model::Type& type) {
      if (type.is_enum) define_enum(type);
    });
    for_each_type(file_, [this](const model::Type& type) {
      if (!type.is_enum) define_struct(type);
    });
    if (!file_.extensions.empty()) line("");
    for (const model::Field& extension : file_.extensions) {
      define_extension("", "inline", extension, Speller(file_, nullptr));
    }
    return std::move(out_);
  }

 private:
  template <class... Pieces>
  void line(const Pieces&... pieces) {
    absl::StrAppend(&out_, pieces..., "\n");
  }

  void comment(const std::string& indent, const model::Named& named) {
    if (comments_ == Comments::keep) out_ += comment_lines(indent + "///", named.comment);
  }

  void declare_all() {
    std::string outer;
    std::string nested;
    for_each_type(file_, [&](const model::Type& type) {
      if (!type.is_enum) {
        absl::StrAppend(type.parent == nullptr ? &outer : &nested, "struct ", type.flat_name,
                        ";\n");
      } else if (type.parent != nullptr) {
        absl::StrAppend(&nested, "enum class ", type.flat_name, " : std::int32_t;\n");
      }
    });
    if (!outer.empty()) absl::StrAppend(&out_, "\n", operators, outer);
    if (!nested.empty()) line("\nnamespace ", nested_namespace, " {\n", operators, nested, "}");
  }

  void define_enum(const model::Type& type) {
    line("");
    comment("", type);
    line("enum class ", defined_name(type), " : std::int32_t {");
    for (const model::Enumerator& value : type.values) {
      comment("  ", value);
      line("  ", value.cpp_name, " = ", value.number, ",");
    }
    line("};");
  }

  void define_struct(const model::Type& message) {
    const Speller speller(file_, &message);
    line("");
    comment("", message);
    line("struct ", defined_name(message), " {");
    const std::size_t start = out_.size();
    for (const model::Type& type : message.types) {
      if (!type.map_entry) line("  using ", type.cpp_name, " = ", defined_name(type), ";");
    }
    for (const model::Field& extension : message.extensions) {
      define_extension("  ", "static", extension, speller);
    }
    if (out_.size() != start) line("");
    for (std::size_t index = 0; index < message.fields.size(); ++index) {
      const model::Field& field = message.fields[index];
      if (!field.oneof) {
        comment("  ", field);
        line("  ", speller.member_type(field), " ", field.cpp_name, "{};");
      } else if (const auto& oneof = message.oneofs[*field.oneof]; oneof.fields.front() == index) {
        define_oneof(message, oneof, speller);
      }
    }
    line("  wirespan::UnknownFields<", message.flat_name, "> unknown_fields{};");
    line("};");
  }

  void define_oneof(const model::Type& message, const model::Oneof& oneof, const Speller& speller) {
    line("  union ", oneof.union_name, " {");
    line("    enum class Case : std::uint32_t {");
    line("      none = 0,");
    for (const std::size_t index : oneof.fields) {
      line("      ", message.fields[index].cpp_name, " = ", message.fields[index].number, ",");
    }
    line("    };");
    line("    wirespan::Which<Case> which{};");
    for (const std::size_t index : oneof.fields) {
      const model::Field& field = message.fields[index];
      comment("    ", field);
      line("    ", speller.member_type(field), " ", field.cpp_name, ";");
    }
    line("  };");
    comment("  ", oneof);
    line("  ", oneof.union_name, " ", oneof.cpp_name, "{};");
  }

  void define_extension(const std::string& indent, const char* storage, const model::Field& field,
                        const Speller& speller) {
    const std::string rules = table_rules(field, "wirespan::Rule");
    comment(indent, field);
    line(indent, storage, " constexpr wirespan::Extension<", speller.name(*field.extendee), ", ",
         field.number, ", ", string_literal(field.full_name), ", ", speller.member_type(field),
         rules.empty() ? "" : ", ", rules, "> ", field.cpp_name, "{};");
  }

  const model::File& file_;
  Comments comments_;
  std::string out_;
};

}  // namespace

std::string write_types(const model::File& file, Comments comments) {
  return TypeWriter(file, comments).write();
}

}  // namespace wirespan::plugin
