#include "cells.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "failure.hpp"

namespace wirespan::cli {
namespace {

using detail::Datum;

/// Apostrophes before a formula count too, so that taking one off always gives the text back.
bool is_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("' \n"), text.size()));
  // The last four are the full-width forms, which spreadsheets take in East Asian locales.
  constexpr std::string_view starts[] = {"=",  "+",      "-",      "@",      "\t",
                                         "\r", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
  return std::ranges::any_of(starts,
                             [text](std::string_view start) { return text.starts_with(start); });
}

bool is_number(std::string_view text) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  double ignored = 0;
  const char* const end = text.data() + text.size();
  return text.size() > sign && text[sign] >= '0' && text[sign] <= '9' &&
         std::from_chars(text.data(), end, ignored).ptr == end;
}

std::string json_array(const std::vector<std::string>& items) {
  return "[" + absl::StrJoin(items, ",") + "]";
}

/// Features hold both text and binary data as bytes.
std::string text_of_feature(std::string_view bytes) {
  constexpr std::string_view mark = "base64:";
  if (detail::is_plain_text(bytes) && !bytes.starts_with(mark)) return std::string(bytes);
  return std::string(mark) + absl::Base64Escape({bytes.data(), bytes.size()});
}

[[noreturn]] void refuse_unknown(std::string_view path) {
  throw BadInput("the schema does not know what field " + std::string(path) +
                 " holds: give a --schema that does, or --drop-unknown to leave it out");
}

}

const FieldDescriptor* features_of(const MessageDescriptor& type) {
  if (type.name != "tensorflow.Example" || type.fields.size() != 1) return nullptr;
  const MessageDescriptor* const features = type.fields[0].message();
  const FieldDescriptor* const map = features != nullptr ? features->find("feature") : nullptr;
  const bool fits = map != nullptr && map->shape == Shape::map && features->fields.size() == 1 &&
                    type.fields[0].shape == Shape::optional &&
                    map->message()->fields[0].type == FieldType::string;
  return fits ? map : nullptr;
}

std::string text_cell(std::string_view text, bool for_terminal) {
  std::string cell = is_formula(text) ? "'" : "";
  cell += for_terminal ? detail::printable(text) : std::string(text);
  // Some spreadsheets part cells at a semicolon or a tab.
  if (!cell.empty() && cell.find_first_of(",;\t\"\r\n") == cell.npos) return cell;
  return '"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"';
}

std::string Cells::of(const Picks& picks) const {
  require_known(picks);
  if (picks.lists_passed == 0 && picks.all.size() <= 1)
    return picks.all.empty() ? "" : of(picks.all[0]);
  std::vector<std::string> items;
  // The nulls keep the columns of one list in step.
  auto gap = picks.gaps.begin();
  for (std::size_t i = 0; i <= picks.all.size(); ++i) {
    for (; gap != picks.gaps.end() && *gap == i; ++gap) items.emplace_back("null");
    if (i < picks.all.size()) items.push_back(json(picks.all[i]));
  }
  return text_cell(json_array(items), for_terminal_);
}

std::string Cells::of(const Pick& pick) const {
  if (pick.is_whole) return text_cell(json(pick), for_terminal_);
  const FieldDescriptor& field = detail::value_field(*pick.field);
  if (field.message() != nullptr && field.message()->name == "tensorflow.Feature") {
    require_known(*field.message(), pick.value.message, pick.field->name);
    const std::optional<Pick> values = values_of_feature(pick);
    if (!values) return "";
    return values->is_whole ? of_feature(*values) : of(*values);
  }
  return of_json(json(pick), field);
}

std::string Cells::of_json(const std::string& json, const FieldDescriptor& field) const {
  const std::string text = json.starts_with('"') ? text_of_json_string(json) : json;
  const bool is_text = field.type == FieldType::string || field.type == FieldType::bytes;
  return !is_text && is_number(text) ? text : text_cell(text, for_terminal_);
}

/// The one list in the one member of a feature that is set.
std::optional<Pick> Cells::values_of_feature(const Pick& pick) const {
  const MessageDescriptor& type = *detail::value_field(*pick.field).message();
  const detail::Instance feature = detail::instance_in(arena_, type, pick.value.message);
  for (const FieldDescriptor& kind : type.fields) {
    const MessageDescriptor* const list = kind.message();
    if (kind.shape != Shape::oneof || list == nullptr || list->fields.size() != 1 ||
        list->fields[0].shape != Shape::repeated) {
      throw BadInput("this schema's tensorflow.Feature is not TensorFlow's");
    }
    if (!feature.has(kind)) continue;
    return pick_field(
        *list, {list->fields.data(), detail::instance_in(arena_, *list, feature.get(kind).message),
                false});
  }
  return std::nullopt;
}

std::string Cells::of_feature(const Pick& values) const {
  const FieldDescriptor& field = *values.field;
  std::vector<std::string> items;
  detail::ElementCursor elements(field, values.value.message);
  for (Datum element; elements.next(element);) {
    items.push_back(field.type == FieldType::bytes ? json_string(text_of_feature(element.text))
                                                   : json({values.owner, &field, element}));
  }
  // One text that looks like a list stays in its own.
  if (items.size() == 1 && !items[0].starts_with("\"[")) return of_json(items[0], field);
  return text_cell(json_array(items), for_terminal_);
}

std::string Cells::json(const Pick& pick) const {
  const FieldDescriptor& field = *pick.field;
  const FieldDescriptor& value = detail::value_field(field);
  if (pick.is_whole && field.shape == Shape::repeated) {
    std::vector<std::string> items;
    detail::ElementCursor elements(field, pick.value.message);
    for (Datum element; elements.next(element);)
      items.push_back(json({pick.owner, &field, element}));
    return json_array(items);
  }
  if (pick.is_whole) {
    detail::ElementCursor entries(field, pick.value.message);
    for (Datum entry; entries.next(entry);)
      require_known(*field.message(), entry.message, field.name);
  } else if (value.message() != nullptr) {
    require_known(*value.message(), pick.value.message, field.name);
  }
  const std::string text = translator_.json(*pick.owner, field, pick.value, pick.is_whole);
  // JSON has integers of 64 bits in quotes only for JavaScript's sake.
  const bool is_quoted_integer = !pick.is_whole && detail::is_scalar(value.type) &&
                                 !detail::is_real(value.type) &&
                                 detail::value_size(value.type) == sizeof(std::uint64_t);
  return is_quoted_integer ? text.substr(1, text.size() - 2) : text;
}

void Cells::require_known(const MessageDescriptor& type, detail::View message,
                          std::string_view path) const {
  if (!keeps_all_ || !message.is_wire()) return;
  detail::for_each_fragment(message, [&](detail::Range fragment) {
    if (const auto unknown =
            translator_.first_unknown(type, detail::as_text(fragment.begin, fragment.end)))
      refuse_unknown(path.empty() ? unknown->path : std::string(path) + "." + unknown->path);
    return true;
  });
}

void Cells::require_known(const Picks& picks) const {
  if (keeps_all_ && picks.undeclared != nullptr) refuse_unknown(picks.undeclared->name);
}

}
