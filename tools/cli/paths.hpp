// The paths that an option of the command gives.
#pragma once

#include <wirespan/internal/formats/diff/path_resolver.hpp>

#include "failure.hpp"
#include "nearest.hpp"

namespace wirespan::cli {

/// Cuts lists at the commas that are not inside a key, and drops spare commas and spaces.
inline std::vector<std::string> split_paths(std::span<const std::string> lists) {
  std::vector<std::string> paths;
  for (std::string_view rest : lists) {
    std::string* path = &paths.emplace_back();
    while (!rest.empty()) {
      const auto key = rest[0] == '[' ? detail::read_subscript(rest) : std::nullopt;
      const std::string_view part = rest.substr(0, key ? key->size : 1);
      rest.remove_prefix(part.size());
      if (part == ",") {
        if (!path->empty() && rest.find_first_not_of(", ") != rest.npos)
          path = &paths.emplace_back();
      } else if (part != " " || (!path->empty() && rest.find_first_not_of(' ') < rest.find(','))) {
        *path += part;
      }
    }
  }
  return paths;
}

/// Adds an option's paths. Throws `Failure`, with the option and the nearest name, for a bad one.
inline void resolve_paths(detail::PathResolver& resolver, const std::string& option,
                          std::span<const std::string> paths, detail::PathUse use) {
  for (const std::string& path : paths) {
    const auto added = resolver.add(path, use);
    if (added) continue;
    std::vector<std::string_view> names;
    if (const MessageDescriptor* const type = resolver.failure().lacking) {
      for (const FieldDescriptor& field : type->fields) names.push_back(field.name);
    }
    throw Failure(option + ": " + added.error().message() +
                  suggest(resolver.failure().name, names));
  }
}

/// The type of an Any's content, if the paths go on into that. Throws `BadInput` if they cannot, as
/// the bytes are not of the type that is named: the chosen fields would seem to be absent.
inline const MessageDescriptor* content_to_enter(const detail::PathSet& paths,
                                                 const detail::PathPlace& place,
                                                 const MessageDescriptor& any,
                                                 detail::TypeLookup& types, std::string_view url,
                                                 std::string_view bytes, int depth) {
  if (const auto* const content = detail::type_of_content(types, url, bytes, depth))
    return paths.chooses_content(place, any, *content) ? nullptr : content;
  const MessageDescriptor* const named = detail::find_type(types, url);
  const bool takes_any_as_it_is = std::ranges::any_of(any.fields, [&](const FieldDescriptor& own) {
    return paths.enter(place, own).is(detail::PathUse::chosen);
  });
  if (named != nullptr && !place.states.empty() && !takes_any_as_it_is)
    throw BadInput("a path leads into an Any that holds no valid " + std::string(named->name));
  return nullptr;
}

}
