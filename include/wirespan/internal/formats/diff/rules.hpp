// The options of `diff` once they are resolved, and the state that its two walks share.
#pragma once

#include "path_set.hpp"
#include "tolerance.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// See `DiffOptions`. In `paths`, what is chosen is ignored.
struct DiffRules {
  const MessageDescriptor* type = nullptr;
  Tolerance tolerance{};
  bool unknown_fields = true;
  bool show_secrets = false;
  std::size_t max_differences = 0;
  Extensions extensions{};
  Types types{};
  PathSet paths{};
};

/// One comparison of two messages.
struct DiffState {
  explicit DiffState(const DiffRules& resolved) : rules(resolved), types(resolved.types) {}

  /// What an Any holds, in `scratch`. It has no type unless a walk can go into it.
  WIRESPAN_NOINLINE Instance content_of(Instance any, int depth) {
    if (!is_any(*any.type)) return {};
    const std::string_view bytes = any.get(any.type->fields[1]).text;
    const MessageDescriptor* const type =
        type_of_content(types, any.get(any.type->fields[0]).text, bytes, depth);
    return type != nullptr ? instance_in(scratch, *type, view_of_encoding(bytes)) : Instance{};
  }

  const DiffRules& rules;
  TypeLookup types;
  Scratch scratch;
  bool too_deep = false;
};

/// The places of the elements of one list or map. They are looked up only if they can differ.
class ElementPlaces {
 public:
  WIRESPAN_NOINLINE ElementPlaces(const PathSet& paths, const PathPlace& outer,
                                  const FieldDescriptor& field)
      : whole(paths.enter(outer, field)),
        varies_(paths.singles_out(outer, field)),
        paths_(paths),
        outer_(outer),
        field_(field) {}

  /// It lasts until the next call.
  const PathPlace& at(std::size_t index, const Datum* key = nullptr) {
    return varies_ ? look_up(index, key) : whole;
  }

  const PathPlace whole;

 private:
  WIRESPAN_NOINLINE const PathPlace& look_up(std::size_t index, const Datum* key) {
    one_ = paths_.enter(outer_, field_, index, key);
    return one_;
  }

  bool varies_;
  const PathSet& paths_;
  const PathPlace& outer_;
  const FieldDescriptor& field_;
  PathPlace one_;
};

}
