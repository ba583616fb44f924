// What a value looks like in a cell of a CSV file. docs/command.md states each form.
#pragma once

#include "picker.hpp"

namespace wirespan::cli {

/// The map of a `tf.Example` that holds its features, or null for any other type.
const FieldDescriptor* features_of(const MessageDescriptor& type);

/// Text as a cell: in quotes if need be, and behind an apostrophe if a spreadsheet would run it.
std::string text_cell(std::string_view text, bool for_terminal);

/// Its calls throw `BadInput`.
class Cells {
 public:
  Cells(const Translator& translator, const Options& options, Arena& arena, bool for_terminal)
      : translator_(translator),
        keeps_all_(!options.drop_unknown),
        arena_(arena),
        for_terminal_(for_terminal) {}

  /// The cell of a column, as it stands in the file.
  [[nodiscard]] std::string of(const Picks& picks) const;
  [[nodiscard]] std::string of(const Pick& pick) const;

  /// Unless the user has allowed it, refuses a message with fields that the schema lacks.
  void require_known(const MessageDescriptor& type, detail::View message,
                     std::string_view path) const;
  void require_known(const Picks& picks) const;

 private:
  [[nodiscard]] std::string json(const Pick& pick) const;
  [[nodiscard]] std::optional<Pick> values_of_feature(const Pick& pick) const;
  [[nodiscard]] std::string of_feature(const Pick& values) const;
  [[nodiscard]] std::string of_json(const std::string& json, const FieldDescriptor& field) const;

  const Translator& translator_;
  bool keeps_all_;
  Arena& arena_;
  bool for_terminal_;
};

}
