#include "picker.hpp"

#include "paths.hpp"

namespace wirespan::cli {

using detail::Datum;
using detail::PathUse;

std::optional<Pick> pick_field(const MessageDescriptor& type, const detail::ListedField& listed) {
  const FieldDescriptor& field = *listed.field;
  if (field.shape >= Shape::repeated)
    return Pick{&type, &field, {.message = listed.owner.view(field)}, true};
  if (field.shape != Shape::implicit && !listed.owner.has(field)) return std::nullopt;
  return Pick{&type, &field, listed.owner.get(field)};
}

Picker::Picker(const MessageDescriptor& type, const std::string& path, const std::string& option,
               const Translator& translator)
    : type_(&type), extensions_(translator.extensions()), types_(translator.types()) {
  detail::PathResolver resolver(paths_, type, extensions_, translator.types());
  resolve_paths(resolver, option, {&path, 1}, PathUse::chosen);
  if (ends().empty()) throw Failure(option + ": CSV has no form for the unknown field " + path);
}

std::vector<const FieldDescriptor*> Picker::ends() const {
  std::vector<const FieldDescriptor*> fields;
  for (const detail::PathField end : paths_.ends()) {
    if (end.known != nullptr) fields.push_back(end.known);
  }
  return fields;
}

Picks Picker::pick(detail::View message, Arena& arena) {
  arena_ = &arena;
  in_message(*type_, message, paths_.root(), depth_ceiling);
  return std::exchange(picks_, {});
}

void Picker::in_message(const MessageDescriptor& type, detail::View view, const Place& place,
                        int depth) {
  const detail::Instance message = detail::instance_in(*arena_, type, view);
  if (detail::is_any(type)) {
    const std::string_view bytes = message.get(type.fields[1]).text;
    const FieldDescriptor& url = type.fields[0];
    if (const auto* const content =
            content_to_enter(paths_, place, type, types_, message.get(url).text, bytes, depth)) {
      if (paths_.enter(place, url).is(PathUse::chosen))
        picks_.all.push_back({&type, &url, message.get(url)});
      return in_message(*content, detail::view_of_encoding(bytes), {place.states}, depth - 1);
    }
  }
  detail::FieldList fields(message, extensions_, *arena_, depth);
  for (detail::ListedField listed{}; fields.next(listed, true);) {
    if (const auto whole = pick_field(type, listed)) in_field(*whole, place, depth);
  }
  if (!message.unknown_fields().is_wire()) return;
  for (detail::UnknownCursor unknown(type, message.unknown_fields()); unknown.next();) {
    const FieldDescriptor* const field = type.find(unknown.field.number);
    if (field != nullptr &&
        (paths_.enter(place, *field).named || paths_.singles_out(place, *field)))
      picks_.undeclared = field;
  }
}

void Picker::in_field(const Pick& whole, const Place& place, int depth) {
  const FieldDescriptor& field = *whole.field;
  const Place of_all = paths_.enter(place, field);
  if (!whole.is_whole || of_all.is(PathUse::chosen)) return in_value(whole, of_all, depth);
  if (of_all.states.empty() && !paths_.singles_out(place, field)) return;
  if (!of_all.states.empty()) ++picks_.lists_passed;
  const auto in_element = [&](const Datum& element, const Place& at) {
    const std::pair before(picks_.all.size(), picks_.lists_passed);
    in_value({whole.owner, &field, element}, at, depth);
    if (of_all.named && before == std::pair(picks_.all.size(), picks_.lists_passed))
      picks_.gaps.push_back(picks_.all.size());
  };
  if (field.shape == Shape::map) {
    const detail::SortedEntries entries(field, whole.value.message, *arena_);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const detail::NumberedEntry entry = entries[i];
      in_element(entry.value, paths_.enter(place, field, entry.position, &entry.key));
    }
    return;
  }
  detail::ElementCursor elements(field, whole.value.message);
  std::size_t index = 0;
  for (Datum element; elements.next(element); ++index)
    in_element(element, paths_.enter(place, field, index));
}

void Picker::in_value(const Pick& value, const Place& place, int depth) {
  const MessageDescriptor* const type = detail::value_field(*value.field).message();
  if (place.is(PathUse::chosen)) {
    picks_.all.push_back(value);
  } else if (type != nullptr && !place.states.empty()) {
    in_message(*type, value.value.message, place, depth - 1);
  }
}

}
