// A summary of a message that spares an unordered list from comparing every pair of elements.
#pragma once

#include "rules.hpp"
#include "unknown.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Hashes all that must be equal for two messages to match, and lists the floats that need only be
/// near. Two that match have as many of those, and each is near its counterpart.
class Digester {
 public:
  /// Appends to `floats`.
  Digester(DiffState& state, std::vector<double>& floats)
      : state_(state), rules_(state.rules), floats_(floats) {}

  std::uint64_t value(const FieldDescriptor& field, const Datum& datum, const PathPlace& place,
                      int depth) {
    if (field.type == FieldType::message) {
      const Scratch::Scope scope(state_.scratch);
      return message(instance_in(state_.scratch, *field.message(), datum.message), place,
                     depth - 1);
    }
    if (!rules_.tolerance.applies_to(field.type)) return plain(datum);
    const Real number(field.type, datum.bits);
    if (!number.is_finite()) return number.is_nan() ? 1 : datum.bits;
    floats_.push_back(to_double(number));
    return 0;
  }

 private:
  static std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
    const auto stir = [](std::uint64_t x) { return (x ^ x >> 32) * 0x9e3779b97f4a7c15; };
    return stir(stir(stir(a + 1) + b));
  }

  static std::uint64_t plain(const Datum& datum) {
    return datum.text.empty() ? datum.bits : std::hash<std::string_view>{}(datum.text);
  }

  std::uint64_t message(Instance instance, const PathPlace& place, int depth) {
    state_.too_deep |= depth < 0;
    if (state_.too_deep) return 0;
    std::uint64_t hash = 0;
    const Instance content = state_.content_of(instance, depth);
    const bool opened = content.type != nullptr;
    if (opened && !rules_.paths.chooses_content(place, *instance.type, *content.type))
      hash = mix(0, message(content, place, depth - 1));
    auto& list =
        state_.scratch.create<FieldList>(instance, rules_.extensions, state_.scratch, depth);
    for (ListedField listed{}; list.next(listed, true);) {
      const FieldDescriptor& field = *listed.field;
      // A float without presence may match one that is zero, so that has its place in the list.
      const bool always = field.shape == Shape::implicit && rules_.tolerance.applies_to(field.type);
      if (!always && !is_set(listed.owner, field)) continue;
      if (opened && &field == &instance.type->fields[1]) continue;
      hash += field.shape < Shape::repeated
                  ? single(field, listed.owner, place, depth)
                  : elements(field, listed.owner.view(field), place, depth);
    }
    const bool has_unknown = list.may_have_unknown() && rules_.unknown_fields;
    return has_unknown ? hash + unknown(list, place, depth) : hash;
  }

  WIRESPAN_NOINLINE std::uint64_t single(const FieldDescriptor& field, Instance owner,
                                         const PathPlace& outer, int depth) {
    const PathPlace place = rules_.paths.enter(outer, field);
    if (place.is(PathUse::chosen)) return 0;
    return mix(field.number, value(field, owner.get(field), place, depth));
  }

  /// An element that is ignored adds nothing, like one that is absent.
  WIRESPAN_NOINLINE std::uint64_t elements(const FieldDescriptor& field, View view,
                                           const PathPlace& outer, int depth) {
    ElementPlaces places(rules_.paths, outer, field);
    if (places.whole.is(PathUse::chosen)) return 0;
    const Scratch::Scope scope(state_.scratch);
    std::uint64_t hash = 0;
    const auto add = [&](std::uint64_t key, const Datum& element, const PathPlace& place) {
      if (!place.is(PathUse::chosen))
        hash += mix(mix(field.number, key), value(value_field(field), element, place, depth));
    };
    if (field.shape == Shape::map) {
      const SortedEntries entries(field, view, state_.scratch);
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const NumberedEntry entry = entries[i];
        add(plain(entry.key), entry.value, places.at(entry.position, &entry.key));
      }
      return hash;
    }
    const bool unordered = places.whole.is(PathUse::unordered);
    const auto first_float = static_cast<std::ptrdiff_t>(floats_.size());
    auto& cursor = state_.scratch.create<ElementCursor>(field, view);
    Datum element;
    for (std::size_t index = 0; cursor.next(element); ++index)
      add(unordered ? 0 : index, element, places.at(index));
    // If floats can be paired off in any way, they can be in rising order.
    if (unordered) std::sort(floats_.begin() + first_float, floats_.end());
    return hash;
  }

  /// For the fields of a message, or the payload of an unknown field.
  template <class Fields>
  WIRESPAN_NOINLINE std::uint64_t unknown(const Fields& fields, const PathPlace& outer, int depth) {
    state_.too_deep |= depth < 0;
    if (state_.too_deep) return 0;
    const Scratch::Scope scope(state_.scratch);
    std::uint64_t hash = 0;
    for (auto& walk = state_.scratch.create<UnknownWalk>(fields, state_.scratch); !walk.done();
         walk.advance()) {
      const RawField& field = walk.field;
      const PathPlace place = rules_.paths.enter(outer, PathField(field.number), walk.index);
      if (place.is(PathUse::chosen)) continue;
      const std::uint64_t content = is_opened(field, place)
                                        ? unknown(field.payload, place, depth - 1)
                                        : plain({field.value, field.payload});
      hash += mix(mix(field.number, walk.index), content);
    }
    return hash;
  }

  DiffState& state_;
  const DiffRules& rules_;
  std::vector<double>& floats_;
};

}
