// Custom options that keep a field out of logs.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string_view>
#include <utility>

#include "model.hpp"

namespace wirespan::plugin {

/// Reads encoded options by the schemas of the request.
class OptionReader {
 public:
  void add_extension(const model::Field& extension);

  /// Whether `options`, a message of `type`, holds an enum value marked `debug_redact`, at any
  /// depth. libprotobuf redacts a field that has such options.
  [[nodiscard]] bool redacts(const model::Type& type, std::string_view options) const;

 private:
  /// The enum or message that this field or extension holds, or null.
  [[nodiscard]] const model::Type* type_at(const model::Type& message, std::int32_t number) const;

  absl::flat_hash_map<std::pair<const model::Type*, std::int32_t>, const model::Type*> extensions_;
};

}  // namespace wirespan::plugin
