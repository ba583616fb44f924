// The names that JSON gives to fields, and the types that it treats in a way of their own.
#pragma once

#include "../names.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

enum class WellKnown : std::uint8_t {
  none,
  any,
  timestamp,
  duration,
  field_mask,
  value,
  one_field,  ///< Written as its only field: a wrapper, Struct or ListValue.
};

WIRESPAN_NOINLINE inline WellKnown well_known_in_package(std::string_view name,
                                                         std::size_t fields) {
  if (fields == 6) return name == "Value" ? WellKnown::value : WellKnown::none;
  if (fields == 2) {
    if (name == "Timestamp") return WellKnown::timestamp;
    if (name == "Duration") return WellKnown::duration;
    return name == "Any" ? WellKnown::any : WellKnown::none;
  }
  if (fields != 1) return WellKnown::none;
  for (const std::string_view plain :
       {"Struct", "ListValue", "DoubleValue", "FloatValue", "Int64Value", "UInt64Value",
        "Int32Value", "UInt32Value", "BoolValue", "StringValue", "BytesValue"}) {
    if (name == plain) return WellKnown::one_field;
  }
  return name == "FieldMask" ? WellKnown::field_mask : WellKnown::none;
}

WIRESPAN_INLINE WellKnown well_known(const MessageDescriptor& type) {
  constexpr std::string_view package = "google.protobuf.";
  if (type.name.size() < package.size() ||
      std::memcmp(type.name.data(), package.data(), package.size()) != 0) {
    return WellKnown::none;
  }
  return well_known_in_package(type.name.substr(package.size()), type.fields.size());
}

/// The indices of the fields of `google.protobuf.Value`.
enum ValueKind : std::uint8_t {
  null_kind,
  number_kind,
  string_kind,
  bool_kind,
  struct_kind,
  list_kind
};

inline bool is_null_value(const FieldDescriptor& field) {
  return field.type == FieldType::enumeration &&
         field.enumeration->name == "google.protobuf.NullValue";
}

/// Whether `null` is a value of the field's type, and not the lack of one.
inline bool holds_null(const FieldDescriptor& field) {
  return is_null_value(field) ||
         (field.type == FieldType::message && well_known(*field.message()) == WellKnown::value);
}

constexpr char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c; }

/// Writes `name` without its underscores and with a capital after each. Returns the end.
inline char* write_camel_case(char* to, std::string_view name) {
  bool capital = false;
  for (const char c : name) {
    if (c != '_') *to++ = capital ? to_upper(c) : c;
    capital = c == '_';
  }
  return to;
}

inline bool has_json_name(const FieldDescriptor& field, std::string_view key) {
  if (field.json_name != nullptr) return key == field.json_name;
  if (key.size() > field.name.size()) return false;
  std::size_t matched = 0;
  bool capital = false;
  for (const char c : field.name) {
    if (c != '_' && (matched == key.size() || key[matched] != (capital ? to_upper(c) : c))) {
      return false;
    }
    capital = c == '_';
    matched += capital ? 0 : 1;
  }
  return matched == key.size();
}

/// Appends a path of a FieldMask as JSON has it. False if it could not be read back.
inline bool append_json_path(std::string& text, std::string_view path) {
  for (std::size_t i = 0; i < path.size(); ++i) {
    const char next = i + 1 < path.size() ? path[i + 1] : '\0';
    if (path[i] == ',' || to_lower(path[i]) != path[i] ||
        (path[i] == '_' && to_upper(next) == next)) {
      return false;
    }
    text += path[i] == '_' ? to_upper(path[++i]) : path[i];
  }
  return true;
}

inline std::string schema_path(std::string_view json_path) {
  std::string path;
  for (const char c : json_path) {
    if (to_lower(c) != c) path += '_';
    path += to_lower(c);
  }
  return path;
}

}
