// What the text format and JSON need to know of a schema beyond its descriptors.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "../read/field_list.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// The messages that an operation can find inside a `google.protobuf.Any`.
using Types = std::span<const detail::DescriptorGetter>;

/// A constant list for an operation's `.types`: `wirespan::types<pkg::A, pkg::B>`.
template <Message... M>
inline constexpr std::array<detail::DescriptorGetter, sizeof...(M)> types{&Codec<M>::descriptor...};

namespace detail {

inline bool is_any(const MessageDescriptor& type) {
  return type.name == "google.protobuf.Any" && type.fields.size() == 2;
}

/// The listed type that is named after the last slash of `url`, or null.
inline DescriptorGetter find_type(Types known, std::string_view url) {
  const std::size_t slash = url.rfind('/');
  if (slash == std::string_view::npos) return nullptr;
  for (const DescriptorGetter type : known) {
    if (type().name == url.substr(slash + 1)) return type;
  }
  return nullptr;
}

/// Whether a full name stands directly inside `scope`.
inline bool is_member_of(std::string_view scope, std::string_view name) {
  return name.rfind('.') == scope.size() && name.starts_with(scope);
}

constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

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

/// An arena for each level of a recursion, so that scratch is reused while it is in the cache.
class ScratchLevels {
 public:
  /// Ends the life of what was taken from this level before.
  Arena& fresh(std::size_t level) {
    while (arenas_.size() <= level) arenas_.push_back(std::make_unique<Arena>());
    arenas_[level]->reset();
    return *arenas_[level];
  }

 private:
  std::vector<std::unique_ptr<Arena>> arenas_;
};

}
}
