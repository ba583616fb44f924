// The values that one path names in a message.
#pragma once

#include <wirespan/internal/formats/diff/path_set.hpp>

#include "translator.hpp"

namespace wirespan::cli {

/// A value of a field, or all of a list or a map.
struct Pick {
  const MessageDescriptor* owner;
  const FieldDescriptor* field;
  detail::Datum value;  ///< For a whole list or map, its view stands in `message`.
  bool is_whole = false;
};

struct Picks {
  std::vector<Pick> all;
  std::size_t lists_passed = 0;  ///< If any, the path could have named any number of values.
  /// For each element of a list that lacks the value, how many values came before it.
  std::vector<std::size_t> gaps;
  /// A field on the path that has a value which the schema lacks, as a closed enum may.
  const FieldDescriptor* undeclared = nullptr;
};

/// A field as a whole. Nothing for one with presence that is absent.
std::optional<Pick> pick_field(const MessageDescriptor& type, const detail::ListedField& listed);

class Picker {
 public:
  /// Throws `Failure`, with the name of the `option`.
  Picker(const MessageDescriptor& type, const std::string& path, const std::string& option,
         const Translator& translator);

  /// The fields that the path can end at.
  [[nodiscard]] std::vector<const FieldDescriptor*> ends() const;

  /// For a valid message. The picks borrow from it and from the arena.
  Picks pick(detail::View message, Arena& arena);

 private:
  using Place = detail::PathPlace;

  void in_message(const MessageDescriptor& type, detail::View view, const Place& place, int depth);
  void in_field(const Pick& whole, const Place& place, int depth);
  void in_value(const Pick& value, const Place& place, int depth);

  const MessageDescriptor* type_;
  Extensions extensions_;
  detail::TypeLookup types_;
  detail::PathSet paths_;
  Arena* arena_ = nullptr;
  Picks picks_;
};

}
