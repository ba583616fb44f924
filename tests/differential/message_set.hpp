// Tells the damage to a MessageSet that libprotobuf can judge from the damage that it cannot.
#pragma once

#include <cstdint>
#include <string_view>

namespace differential {

enum class Oddity : std::uint8_t {
  none,
  /// libprotobuf drops such a field when it writes the set, or makes an item of it.
  field_between_items,
  /// An item holds a tag other than one type id and one payload, each in its shortest form, or ends
  /// without both. libprotobuf takes such fields as the set's own.
  irregular_item,
};

/// The gravest one, as far as the bytes can be read.
Oddity oddity_of_message_set(std::string_view bytes);

}  // namespace differential
