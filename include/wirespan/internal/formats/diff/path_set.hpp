// Resolved paths, as a machine that a walk over a message steps along.
#pragma once

#include <map>
#include <set>

#include "../../../decode.hpp"
#include "path_syntax.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// What a path is for. Paths with different uses can share one set.
enum class PathUse : std::uint8_t { chosen = 1, unordered = 2 };

/// Where a walk stands among the paths.
struct PathPlace {
  /// The starts of paths that lead here and go on. Without any, nothing below is named.
  std::vector<std::uint32_t> states{};
  std::uint8_t uses = 0;  ///< Of the paths that end here.
  bool named = false;     ///< Some path spells this step, and does not just search through it.

  [[nodiscard]] bool is(PathUse use) const { return (uses & static_cast<unsigned>(use)) != 0; }
};

/// A field, or else the number of an unknown one.
struct PathField {
  PathField(const FieldDescriptor& field) : known(&field) {}
  explicit PathField(std::uint32_t unknown) : number(unknown) {}
  auto operator<=>(const PathField&) const = default;

  const FieldDescriptor* known = nullptr;
  std::uint32_t number = 0;
};

/// Each start of a path is a state, and each step leads from one to the next. Paths that start
/// alike share their states, so a step of a walk takes logarithmic time in the number of paths.
/// `PathResolver` fills it.
class PathSet {
 public:
  PathSet() = default;
  PathSet(const PathSet&) = delete;
  PathSet& operator=(const PathSet&) = delete;

  [[nodiscard]] bool empty() const { return steps_.empty(); }

  [[nodiscard]] PathPlace root() const { return {starts_}; }

  /// The place of a field as a whole. It is also that of each element which no path singles out.
  [[nodiscard]] WIRESPAN_NOINLINE PathPlace enter(const PathPlace& from, PathField field) const {
    PathPlace to;
    const bool has_fields = field.known != nullptr && field.known->message() != nullptr;
    for (const std::uint32_t state : from.states) {
      if (has_fields && searches_.contains(state)) add_once(to.states, state);
      follow({state, field}, to);
    }
    return to;
  }

  /// The place of an element of a list, or with `key` of the map's entry that was written there.
  [[nodiscard]] WIRESPAN_NOINLINE PathPlace enter(const PathPlace& from, PathField field,
                                                  std::size_t index,
                                                  const Datum* key = nullptr) const {
    PathPlace to = enter(from, field);
    for (const std::uint32_t state : from.states) {
      follow({state, field, Which::index, index}, to);
      if (key == nullptr) continue;
      follow({state, field, Which::key, key->bits, key->text}, to);
      if (key->text.size() > longest_key)
        follow({state, field, Which::cut_key, 0, key->text.substr(0, longest_key)}, to);
    }
    return to;
  }

  /// Whether some path gives this field an index or a key.
  [[nodiscard]] bool singles_out(const PathPlace& from, PathField field) const {
    return std::ranges::any_of(from.states, [&](std::uint32_t state) {
      const auto next = steps_.upper_bound({state, field});
      return next != steps_.end() && next->first.from == state && next->first.field == field;
    });
  }

  /// The fields that the paths end at. An unknown one has only its number.
  [[nodiscard]] std::vector<PathField> ends() const {
    std::vector<PathField> fields;
    for (const auto& [step, place] : steps_) {
      if (place.uses != 0) fields.push_back(step.field);
    }
    return fields;
  }

  /// Whether all that an Any holds is chosen. The content's fields follow the Any in a path, so one
  /// that is called `value` hides the Any's own.
  [[nodiscard]] bool chooses_content(const PathPlace& place, const MessageDescriptor& any,
                                     const MessageDescriptor& content) const {
    return enter(place, any.fields[1]).is(PathUse::chosen) && content.find("value") == nullptr;
  }

 private:
  friend class PathResolver;

  enum class Which : std::uint8_t { all, index, key, cut_key };

  struct Step {
    std::uint32_t from;
    PathField field;
    Which which = Which::all;
    std::uint64_t bits = 0;
    std::string_view text{};

    auto operator<=>(const Step&) const = default;
  };

  static void add_once(std::vector<std::uint32_t>& states, std::uint32_t state) {
    if (std::ranges::find(states, state) == states.end()) states.push_back(state);
  }

  void follow(const Step& step, PathPlace& to) const {
    const auto found = steps_.find(step);
    if (found == steps_.end()) return;
    to.named = true;
    to.uses |= found->second.uses;
    for (const std::uint32_t state : found->second.states) add_once(to.states, state);
  }

  std::map<Step, PathPlace> steps_;
  std::vector<std::uint32_t> starts_;
  std::set<std::uint32_t> searches_;  ///< The states after "...", which hold at every level below.
  std::set<std::string> keys_;        ///< What the steps' texts point to.
};

/// The type of what an Any holds, if a walk can go into it: it is listed and the bytes are good.
inline const MessageDescriptor* type_of_content(TypeLookup& types, std::string_view url,
                                                std::string_view bytes, int depth) {
  const auto type = find_type(types, url);
  if (type == nullptr || depth <= 0) return nullptr;
  return validate_as(*type, bytes, {.partial = true, .max_depth = depth - 1}) ? type : nullptr;
}

/// Whether the value of an unknown field could be a message, which is all that can be known.
inline bool holds_records(Range bytes) {
  for (Record record{}; read_record(bytes.begin, bytes.end, record);) bytes.begin = record.end;
  return bytes.size() == 0;
}

}
