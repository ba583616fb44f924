// Finding the fields that a schema lacks.
#pragma once

#include <optional>
#include <wirespan/schema_pool.hpp>

namespace wirespan::cli {

/// A field, an extension or a value of a closed enum that the schema lacks.
struct Unknown {
  std::string path;    ///< Such as "items.15", which `--fields` accepts.
  std::size_t offset;  ///< Of its record in the message.
};

/// The first that a valid message holds. With `opens_any` it also looks inside each Any that holds
/// a valid message of the pool. It takes linear time for each level of Anys.
std::optional<Unknown> find_unknown(const MessageDescriptor& type, Bytes message,
                                    const SchemaPool& pool, bool opens_any, int max_depth);

}
