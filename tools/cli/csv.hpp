// Messages as the rows of a CSV file. It streams: the columns are settled before the first row.
#pragma once

#include <deque>
#include <map>

#include "cells.hpp"
#include "output.hpp"

namespace wirespan::cli {

class CsvTable {
 public:
  /// Throws `Failure` for a bad path.
  CsvTable(const Options& options, const Translator& translator, Output& output);

  /// Writes the rows of a valid message. Throws `BadInput`.
  void add(Bytes message);
  void finish();

 private:
  using Row = std::vector<std::string>;

  void choose_rows();
  void name_all_fields();
  void name_column(const std::string& path);

  void add_element(const Pick& element);
  void add_row(detail::View message);
  void fill_fields(detail::View message, Row& row);
  void fill_features(detail::View message, Row& row);
  void write(const Row& row);

  const Options& options_;
  const Translator& translator_;
  Output& output_;
  detail::Scratch arena_;
  Cells cells_;

  std::optional<Picker> rows_;
  const MessageDescriptor* row_type_;  ///< Null if each row is one number or text.
  const FieldDescriptor* features_ = nullptr;

  /// The columns' names, and three ways in which a column finds its values.
  std::vector<std::string> header_;
  std::map<const FieldDescriptor*, std::size_t> by_field_;
  std::multimap<std::string, std::size_t, std::less<>> by_feature_;
  std::deque<std::pair<Picker, std::size_t>> by_path_;

  std::set<std::string> features_not_met_;
  bool has_header_ = false;
};

}
