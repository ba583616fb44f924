#include "redaction.hpp"

#include <algorithm>
#include <vector>
#include <wirespan/wirespan.hpp>

namespace wirespan::plugin {
namespace {

bool holds_redacting_value(const model::Type& enumeration, const RawField& field) {
  const auto redacts = [&](std::uint64_t varint) {
    return enumeration.redacting_numbers.contains(static_cast<std::int32_t>(varint));
  };
  if (field.wire_type == WireType::varint) return redacts(field.value);
  // A packed run.
  std::uint64_t varint = 0;
  unsigned shift = 0;
  for (const char c : std::string_view(field.payload)) {
    const auto byte = static_cast<unsigned char>(c);
    if (shift < 64) varint |= std::uint64_t{byte & 0x7fU} << shift;
    shift += 7;
    if (byte >= 0x80) continue;
    if (redacts(varint)) return true;
    varint = shift = 0;
  }
  return false;
}

}  // namespace

void OptionReader::add_extension(const model::Field& extension) {
  extensions_[{extension.extendee, extension.number}] = extension.type;
}

bool OptionReader::redacts(const model::Type& type, std::string_view options) const {
  std::vector<std::pair<const model::Type*, Bytes>> unread = {{&type, Bytes(options)}};
  while (!unread.empty()) {
    const auto [message, bytes] = unread.back();
    unread.pop_back();
    for (RawReader reader(bytes); const auto field = reader.next();) {
      const model::Type* held = type_at(*message, static_cast<std::int32_t>(field->number));
      if (held == nullptr) continue;
      if (!held->is_enum) {
        unread.emplace_back(held, field->payload);
      } else if (holds_redacting_value(*held, *field)) {
        return true;
      }
    }
  }
  return false;
}

const model::Type* OptionReader::type_at(const model::Type& message, std::int32_t number) const {
  const auto field = std::ranges::lower_bound(message.fields, number, {}, &model::Field::number);
  if (field != message.fields.end() && field->number == number) return field->type;
  const auto extension = extensions_.find({&message, number});
  return extension != extensions_.end() ? extension->second : nullptr;
}

}  // namespace wirespan::plugin
