// A schema as the generator sees it: features resolved, comments attached, C++ names chosen.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <vector>
#include <wirespan/internal/pool/features.hpp>

namespace wirespan::plugin::model {

using detail::proto::Kind;

/// Anything that a schema names.
struct Named {
  std::string schema_name;
  std::string full_name;  // with its package and enclosing messages
  std::string cpp_name;   // within its C++ scope
  std::string comment;
};

struct File;
struct Type;

struct Field : Named, detail::proto::FieldTraits {
  std::int32_t number = 0;
  Kind kind = Kind::int32;
  const Type* type = nullptr;      // of a message, map or enum field
  const Type* extendee = nullptr;  // of an extension
  std::optional<std::size_t> oneof;
  std::optional<std::string> default_value;  // as the descriptor spells it
  std::optional<std::string> json_name;      // if it is not the usual one
  std::string options;                       // its encoded FieldOptions
};

struct Oneof : Named {
  std::string union_name;
  std::vector<std::size_t> fields;  // indexes, ascending; none if it only gives a field presence
};

struct Enumerator : Named {
  std::int32_t number = 0;
  std::optional<std::string> json_name;
};

/// What a file or a message declares.
struct Scope {
  std::list<Type> types;  // a list, because fields point at them
  std::vector<Field> extensions;
  absl::flat_hash_set<std::string> cpp_names;  // every name that may hide another in here
};

/// A message or an enum.
struct Type : Named, Scope {
  const File* file = nullptr;
  const Type* parent = nullptr;
  std::string cpp_path;   // as users write it: Outer::Inner
  std::string flat_name;  // as it is defined: Outer_Inner

  bool is_enum = false;
  bool closed = false;
  std::vector<Enumerator> values;
  absl::flat_hash_map<std::string, std::size_t> value_indexes;  // by schema name
  absl::flat_hash_set<std::int32_t> redacting_numbers;  // whose first value is `debug_redact`

  bool map_entry = false;
  bool message_set = false;
  std::vector<Field> fields;  // by number
  std::vector<Oneof> oneofs;
  absl::flat_hash_set<std::string> names_in_unions;
  std::vector<std::string> reserved_names;
  std::vector<NumberRange> extension_ranges;
};

struct Method : Named {
  const Type* request = nullptr;
  const Type* response = nullptr;
  bool streams_requests = false;
  bool streams_responses = false;
};

struct Service : Named {
  std::vector<Method> methods;
};

struct File : Scope {
  std::string path;
  std::string package;
  std::string cpp_namespace;
  std::string comment;
  bool has_known_edition = false;
  std::vector<Service> services;
  std::vector<const File*> public_imports;
};

/// Visits the types that get a C++ definition, each before those nested in it.
template <class Visitor>
void for_each_type(const Scope& scope, const Visitor& visit) {
  for (const Type& type : scope.types) {
    if (type.map_entry) continue;
    visit(type);
    for_each_type(type, visit);
  }
}

/// Visits the fields of those types, and all extensions.
template <class Visitor>
void for_each_field(const File& file, const Visitor& visit) {
  for (const Field& extension : file.extensions) visit(extension);
  for_each_type(file, [&](const Type& type) {
    for (const Field& field : type.fields) visit(field);
    for (const Field& extension : type.extensions) visit(extension);
  });
}

inline bool has_json_names(const Type& type) {
  return std::ranges::any_of(type.values, [](auto& value) { return value.json_name.has_value(); });
}

/// True for a group and a map too.
inline bool is_message(const Field& field) { return field.type != nullptr && !field.type->is_enum; }

inline bool is_map(const Field& field) { return field.type != nullptr && field.type->map_entry; }

}  // namespace wirespan::plugin::model
