// What the text format and JSON need to know of a schema beyond its descriptors.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "../read/field_list.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// A list with an index by `name`.
template <class Item>
struct NamedList {
  std::span<const Item> items{};
  Index index{};

  [[nodiscard]] const Item* find(std::string_view name) const {
    return index.find(items, name, [name](const Item& item) { return item.name == name; });
  }
};

}

/// The messages that an operation can find inside a `google.protobuf.Any`: a list of compiled ones,
/// or those of a `SchemaPool`.
struct Types : std::span<const MessageDescriptor* const> {
  using span::span;
  constexpr Types(span compiled) : span(compiled) {}

  [[nodiscard]] constexpr bool empty() const { return span::empty() && loaded == nullptr; }

  const detail::NamedList<MessageDescriptor>* loaded = nullptr;
};

/// A constant list for an operation's `.types`: `wirespan::types<pkg::A, pkg::B>`.
template <detail::Tabled... M>
inline constexpr std::array<const MessageDescriptor*, sizeof...(M)> types{
    &detail::descriptor_of<M>...};

namespace detail {

/// What stands in the place of a value that must not be logged.
inline constexpr std::string_view redaction = "[REDACTED]";

/// Whether a type has just these fields, numbered from 1. A name alone says nothing of a layout.
inline bool has_fields(const MessageDescriptor& type, Shape shape,
                       std::initializer_list<FieldType> kinds) {
  std::uint32_t number = 0;
  return std::equal(
      type.fields.begin(), type.fields.end(), kinds.begin(), kinds.end(),
      [&](const FieldDescriptor& field, FieldType kind) {
        const Shape found = field.shape == Shape::optional ? Shape::implicit : field.shape;
        const bool text = kind == FieldType::string && field.type == FieldType::bytes;
        return field.number == ++number && (field.type == kind || text) && found == shape;
      });
}

inline bool is_any(const MessageDescriptor& type) {
  return type.name == "google.protobuf.Any" &&
         has_fields(type, Shape::implicit, {FieldType::string, FieldType::string});
}

inline Index own_index(std::span<const MessageDescriptor* const>) { return {}; }
inline Index own_index(Extensions known) {
  return !known.empty() && known[0].listing.covers(known) ? known[0].listing.by_name : Index{};
}

/// Finds the items of a caller's list by name. Unless the list has an index, it searches it a few
/// times, and then makes one.
template <class Item>
class NameLookup {
 public:
  explicit NameLookup(std::span<const Item> items) : items_(items) {}

  /// The first item that is `accepted` and for which `names_of`, an array, has `name`.
  const Item* find(std::string_view name, auto names_of,
                   std::predicate<const Item&> auto accepted) {
    const Index index = own_index(items_);
    if (index.table != nullptr || items_.size() <= longest_unindexed_list || ++searches_ <= 8) {
      return index.find(items_, name, [&](const Item& item) {
        const auto names = names_of(item);
        return std::find(names.begin(), names.end(), name) != names.end() && accepted(item);
      });
    }
    if (sorted_.empty()) {
      for (const Item& item : items_) {
        for (const std::string_view known : names_of(item)) sorted_.emplace_back(known, &item);
      }
      std::sort(sorted_.begin(), sorted_.end());
    }
    auto at = std::partition_point(sorted_.begin(), sorted_.end(),
                                   [name](const auto& known) { return known.first < name; });
    for (; at != sorted_.end() && at->first == name; ++at) {
      if (accepted(*at->second)) return at->second;
    }
    return nullptr;
  }

 private:
  std::span<const Item> items_;
  std::size_t searches_ = 0;
  std::vector<std::pair<std::string_view, const Item*>> sorted_;
};

struct TypeLookup {
  explicit TypeLookup(Types known) : compiled(known), loaded(known.loaded) {}

  NameLookup<const MessageDescriptor*> compiled;
  const NamedList<MessageDescriptor>* loaded;
};

/// The listed type that is named after the last slash of `url`, or null.
WIRESPAN_NOINLINE inline const MessageDescriptor* find_type(TypeLookup& known,
                                                            std::string_view url) {
  const std::size_t slash = url.rfind('/');
  if (slash == std::string_view::npos) return {};
  const std::string_view name = url.substr(slash + 1);
  if (known.loaded != nullptr) return known.loaded->find(name);
  const MessageDescriptor* const* const found = known.compiled.find(
      name, [](const MessageDescriptor* type) { return std::array{type->name}; },
      [](const MessageDescriptor*) { return true; });
  return found != nullptr ? *found : nullptr;
}

/// Whether a full name stands directly inside `scope`.
inline bool is_member_of(std::string_view scope, std::string_view name) {
  return name.rfind('.') == scope.size() && name.starts_with(scope);
}

constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

constexpr bool is_continuation(char c) { return (static_cast<Byte>(c) & 0xc0) == 0x80; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || c == '_'; }

/// What may stand between brackets in the text format.
constexpr bool is_url_character(char c) {
  constexpr std::string_view marks = "-.~!$&()*+,;=%/";
  return is_letter(c) || is_digit(c) || marks.find(c) != std::string_view::npos;
}

/// Whether the rest of a URL starts with a "%" that lacks its two hexadecimal digits.
constexpr bool starts_with_broken_escape(std::string_view rest) {
  return rest.starts_with('%') &&
         (rest.size() < 3 ||
          rest.substr(1, 2).find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos);
}

/// A field's name in the text format. A group, or a delimited field that is declared like one, has
/// the name of its type.
WIRESPAN_INLINE std::string_view text_name(const MessageDescriptor& parent,
                                           const FieldDescriptor& field) {
  if (!field.has(Rule::group) || !is_member_of(parent.name, field.message()->name)) {
    return field.name;
  }
  const std::string_view type = field.message()->name.substr(parent.name.size() + 1);
  const bool alike = std::equal(type.begin(), type.end(), field.name.begin(), field.name.end(),
                                [](char a, char b) { return to_lower(a) == b; });
  return alike ? type : field.name;
}

/// An extension's name between the brackets. An item of a MessageSet that is declared inside its
/// own type has the name of that type.
inline std::string_view bracketed_name(const MessageDescriptor& parent,
                                       const FieldDescriptor& extension) {
  const MessageDescriptor* const type = extension.message();
  const bool by_type =
      parent.message_set && type != nullptr && is_member_of(type->name, extension.name);
  return by_type ? type->name : extension.name;
}

/// The message that checked bytes hold.
inline View view_of_encoding(std::string_view bytes) {
  const Range range = range_of(bytes);
  return bytes.empty() ? View{} : View::of_wire(range, range.end);
}

}
}
