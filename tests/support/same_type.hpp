// Holds a type that a pool has loaded to the one that the generator wrote.
#pragma once

#include <set>
#include <wirespan/schema_pool.hpp>

#include "catch.hpp"

namespace support {

inline std::string facts_of(const wirespan::MessageDescriptor& type,
                            const wirespan::FieldDescriptor& field) {
  std::ostringstream out;
  out << field.name << '=' << field.number << ' ' << int(field.type) << ' ' << int(field.shape)
      << ' ' << int(field.rules) << ' ' << int(field.wire_type) << ' '
      << (field.json_name != nullptr ? field.json_name : "") << ' '
      << (field.oneof != nullptr ? field.oneof : "") << ' '
      << (field.enumeration != nullptr ? field.enumeration->name : "");
  wirespan::Arena arena;
  std::visit(
      [&]<class T>(const T& value) {
        if constexpr (!std::same_as<T, wirespan::MessageView>) out << ' ' << std::hexfloat << value;
      },
      make_message(type, arena).get(field).value_or(false));
  return out.str();
}

inline void check_same_type(const wirespan::MessageDescriptor& loaded,
                            const wirespan::MessageDescriptor& compiled,
                            std::set<const void*>& seen) {
  if (!seen.insert(&loaded).second) return;
  INFO(compiled.name);
  CHECK(loaded.layout.size == compiled.layout.size);
  REQUIRE(loaded.fields.size() == compiled.fields.size());
  for (std::size_t i = 0; i < loaded.fields.size(); ++i) {
    REQUIRE(facts_of(loaded, loaded.fields[i]) == facts_of(compiled, compiled.fields[i]));
    if (const auto* const child = loaded.fields[i].message())
      check_same_type(*child, *compiled.fields[i].message(), seen);
  }
}

template <class... M>
void check_loaded_as_compiled(const wirespan::SchemaPool& pool) {
  std::set<const void*> seen;
  wirespan::Arena arena;
  const auto check = [&]<class T>() {
    const wirespan::MessageDescriptor& loaded = *pool.find_message(wirespan::type_name<T>);
    INFO(loaded.name);
    check_same_type(loaded, wirespan::descriptor<T>(), seen);
    CHECK(make_message(loaded, arena).template as<T>());
  };
  (check.template operator()<M>(), ...);
}

}  // namespace support
