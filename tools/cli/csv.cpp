#include "csv.hpp"

#include <absl/strings/str_join.h>

#include "paths.hpp"

namespace wirespan::cli {

using detail::Datum;
using detail::View;

CsvTable::CsvTable(const Options& options, const Translator& translator, Output& output)
    : options_(options),
      translator_(translator),
      output_(output),
      cells_(translator, options, arena_, output.is_terminal()),
      row_type_(&translator.type()) {
  if (!options.rows.empty()) choose_rows();
  if (row_type_ == nullptr) return;
  features_ = features_of(*row_type_);
  for (const std::string& path : split_paths(options.fields)) name_column(path);
  if (options.fields.empty() && features_ == nullptr) name_all_fields();
}

void CsvTable::choose_rows() {
  const auto ends = rows_.emplace(translator_.type(), options_.rows, "--rows", translator_).ends();
  const FieldDescriptor& list = *ends[0];
  if (std::ranges::any_of(ends, [&](const FieldDescriptor* end) { return end != &list; }))
    throw Failure("--rows: " + options_.rows + " may name several fields: give its whole path");
  row_type_ = list.message();
  // Of a map, one key names its value, and the map as a whole its entries.
  if (list.shape == Shape::map && options_.rows.ends_with(']'))
    row_type_ = detail::value_field(list).message();
  if (row_type_ != nullptr) return;
  if (!options_.fields.empty()) throw Failure("--fields: " + options_.rows + " holds no messages");
  header_.emplace_back(list.name);
}

void CsvTable::name_all_fields() {
  for (const FieldDescriptor& field : row_type_->fields) {
    by_field_.emplace(&field, header_.size());
    header_.emplace_back(field.name);
  }
  for (const ExtensionDescriptor& extension : translator_.extensions()) {
    if (!extension.extends(*row_type_)) continue;
    by_field_.emplace(&extension.field(), header_.size());
    header_.push_back(detail::spell_name(extension.field(), true));
  }
}

void CsvTable::name_column(const std::string& path) {
  // A path may start at the row, or at the root as it does for any other format.
  const std::string start = options_.rows + ".";
  const bool is_from_root =
      rows_ && path.starts_with(start) &&
      row_type_->find(std::string_view(path).substr(0, path.find_first_of(".["))) == nullptr;
  std::string name = is_from_root ? path.substr(start.size()) : path;
  if (features_ == nullptr || name.starts_with("features.feature[") || name == "features.feature") {
    by_path_.emplace_back(std::piecewise_construct,
                          std::forward_as_tuple(*row_type_, name, "--fields", translator_),
                          std::forward_as_tuple(header_.size()));
    return header_.push_back(path);
  }
  if (const auto key = name.starts_with('[') ? detail::read_subscript(name) : std::nullopt;
      key && key->size == name.size())
    name = key->text;
  by_feature_.emplace(name, header_.size());
  features_not_met_.insert(name);
  header_.push_back(name);
}

void CsvTable::add(Bytes message) {
  const detail::Scratch::Scope scope(arena_);
  const View root = detail::view_of_encoding(message);
  if (!rows_) return add_row(root);
  const Picks lists = rows_->pick(root, arena_);
  cells_.require_known(lists);
  for (const Pick& list : lists.all) {
    if (!list.is_whole) {
      add_element(list);
    } else if (list.field->shape == Shape::repeated) {
      detail::ElementCursor elements(*list.field, list.value.message);
      for (Datum element; elements.next(element);) add_element({list.owner, list.field, element});
    } else {
      const detail::SortedEntries entries(*list.field, list.value.message, arena_);
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const detail::MutableInstance entry = detail::make_instance(*row_type_, arena_);
        entry.set(row_type_->fields[0], entries[i].key);
        entry.set(row_type_->fields[1], entries[i].value);
        add_row({entry.object});
      }
    }
  }
}

void CsvTable::add_element(const Pick& element) {
  if (row_type_ == nullptr) return write({cells_.of(element)});
  if (detail::value_field(*element.field).message() != row_type_)
    throw BadInput("--rows names one value of a map: give its key in brackets at the path's end");
  add_row(element.value.message);
}

void CsvTable::add_row(View message) {
  const detail::Scratch::Scope scope(arena_);
  if (options_.fields.empty()) cells_.require_known(*row_type_, message, options_.rows);
  Row row(header_.size());
  if (features_ != nullptr) fill_features(message, row);
  if (!by_field_.empty()) fill_fields(message, row);
  for (auto& [picker, column] : by_path_) row[column] = cells_.of(picker.pick(message, arena_));
  write(row);
}

void CsvTable::fill_fields(View message, Row& row) {
  detail::FieldList fields(detail::instance_in(arena_, *row_type_, message),
                           translator_.extensions(), arena_, depth_ceiling);
  for (detail::ListedField listed{}; fields.next(listed, true);) {
    if (const auto pick = pick_field(*row_type_, listed))
      row[by_field_.at(listed.field)] = cells_.of(*pick);
  }
}

void CsvTable::fill_features(View message, Row& row) {
  const FieldDescriptor& outer = row_type_->fields[0];
  const View features = detail::instance_in(arena_, *row_type_, message).get(outer).message;
  const detail::SortedEntries entries(
      *features_, detail::instance_in(arena_, *outer.message(), features).view(*features_), arena_);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const detail::EntryData entry = entries[i];
    const std::string_view name = entry.key.text;
    if (options_.fields.empty() && !by_feature_.contains(name)) {
      if (has_header_) {
        throw BadInput("the feature " + detail::quoted_text(name) +
                       " has no column, as the first row lacks it: name the columns with --fields; "
                       "`wirespan sizes --by-key` lists the features");
      }
      by_feature_.emplace(name, header_.size());
      header_.emplace_back(name);
      row.emplace_back();
    }
    if (!features_not_met_.empty()) features_not_met_.erase(std::string(name));
    for (auto [column, end] = by_feature_.equal_range(name); column != end; ++column)
      row[column->second] = cells_.of(Pick{outer.message(), features_, entry.value});
  }
}

void CsvTable::write(const Row& row) {
  if (!std::exchange(has_header_, true)) {
    Row names;
    for (const std::string& name : header_) names.push_back(text_cell(name, output_.is_terminal()));
    write(names);
  }
  if (row.empty()) return;
  // Readers pass over a blank line.
  output_.write(row.size() == 1 && row[0].empty() ? "\"\"\n" : absl::StrJoin(row, ",") + '\n');
}

void CsvTable::finish() {
  const bool has_rows = has_header_;
  write({});
  if (!has_rows) return;
  output_.flush();
  for (const std::string& name : features_not_met_)
    say("warning: no record has the feature " + detail::quoted_text(name));
}

}
