// How a field is written in wirespan's notation: its member's type and its rules.
#pragma once

#include <string>

#include "model.hpp"

namespace wirespan::plugin {

/// The name of a type from anywhere.
std::string qualified_name(const model::Type& type);

/// The name under which a type is defined, from its file's namespace.
std::string defined_name(const model::Type& type);

/// The rules that a table or an extension states because the member's type does not, or nothing.
std::string table_rules(const model::Field& field, const std::string& rule_enum);

/// The rule that says how one of its values is encoded or checked, or nothing.
std::string value_rules(const model::Field& field, const std::string& rule_enum);

/// The constant in `wirespan::detail` that an absent field reads as, or nothing if that is zero.
std::string default_constant(const model::Field& field);

/// The type of one of a field's values in a `Mutable`.
std::string mutable_value_type(const model::Field& field);

/// The type of a field's member in a `Mutable`.
std::string mutable_member_type(const model::Field& field);

/// Writes types as briefly as they can be written at one place in a header.
class Speller {
 public:
  /// The place is inside `message`, or in the file's namespace if that is null.
  Speller(const model::File& file, const model::Type* message) : file_(file), message_(message) {}

  [[nodiscard]] std::string name(const model::Type& type) const;
  [[nodiscard]] std::string member_type(const model::Field& field) const;

 private:
  [[nodiscard]] std::string value_type(const model::Field& field) const;
  [[nodiscard]] std::string with_default(const model::Field& field) const;
  [[nodiscard]] std::string map_type(const model::Type& entry) const;

  const model::File& file_;
  const model::Type* message_;
};

}  // namespace wirespan::plugin
