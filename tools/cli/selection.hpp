// Cutting a message down to chosen field paths, without reading the rest.
#pragma once

#include <wirespan/internal/formats/diff/path_set.hpp>

#include "fields.hpp"
#include "source.hpp"

namespace wirespan::cli {

class Selection {
 public:
  /// Each list is of paths between commas. Throws `Failure`.
  Selection(std::span<const std::string> lists, Translator& translator);

  [[nodiscard]] bool empty() const { return paths_.empty(); }

  /// The message with only those fields, and the sub-messages around them. An entry keeps its key,
  /// and an Any its URL. Throws `BadInput`.
  std::string apply(const Item& item);

  /// For a fault in what `apply` has read or given: throws the error that has its place in `item`.
  [[noreturn]] void refuse(const Item& item) const;

 private:
  using Place = detail::PathPlace;
  /// The parts of one message, which may be split over several records.
  using Fragments = std::span<const Range>;
  struct Level;

  // Each appends to `out_`, and is false for bad bytes.
  bool cut(const MessageDescriptor* type, Fragments message, const Place& place, int depth);
  bool cut_record(Level& level, const FieldDescriptor* field, const Record& record);
  bool cut_numbers(Level& level, const FieldDescriptor& field, const Record& record);
  bool cut_entry(const FieldDescriptor& map, const Record& entry, const Place& place, int depth);
  bool cut_any(const MessageDescriptor& any, Fragments message, const Place& place, int depth);
  bool cut_child(const MessageDescriptor* type, std::uint32_t tag, Fragments child,
                 const Place& place, int depth);

  void enclose(std::size_t start, std::uint32_t tag);

  Translator* translator_;
  Extensions extensions_;
  detail::TypeLookup types_;
  detail::PathSet paths_;
  std::string out_;
};

}
