// The walk over two messages that finds where they differ.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "../../reflect/field_error.hpp"
#include "digest.hpp"
#include "excerpt.hpp"
#include "pairing.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Each private function is false once the walk is to end. A value that one side lacks is a null
/// pointer. The walk holds nothing of a difference once it has reported it.
class DiffWalk {
 public:
  using Shown = std::optional<std::string>;
  using Report = std::function<void(std::string path, Shown first, Shown second)>;

  DiffWalk(const DiffRules& rules, Report report)
      : rules_(rules), state_(rules), report_(std::move(report)) {}

  /// The number of differences that it has reported.
  Answer<std::size_t> run(View a, View b) {
    messages(instance_in(scratch(), *rules_.type, a), instance_in(scratch(), *rules_.type, b),
             rules_.paths.root(), depth_ceiling);
    if (state_.too_deep) return FieldError(ErrorCode::too_deep, describe(ErrorCode::too_deep));
    if (refusal_) return *refusal_;
    return count_;
  }

 private:
  /// One step of the way from the root to a value.
  struct Step {
    const FieldDescriptor* field;
    bool is_extension;
    bool whole = true;      ///< The step is to no single element.
    std::size_t index = 0;  ///< In a list.
    Datum key{};            ///< In a map.
  };

  Scratch& scratch() { return state_.scratch; }
  [[nodiscard]] bool has_failed() const { return state_.too_deep || refusal_.has_value(); }
  static bool is_ignored(const PathPlace& place) { return place.is(PathUse::chosen); }

  WIRESPAN_NOINLINE static void advance(FieldList& list, ListedField& listed) {
    if (!list.next(listed)) listed = {};
  }

  static std::uint32_t number(const ListedField& listed) {
    return listed.field != nullptr ? listed.field->number : max_field_number + 1;
  }

  bool messages(Instance a, Instance b, const PathPlace& place, int depth) {
    state_.too_deep |= depth < 0;
    if (has_failed()) return false;
    const FieldDescriptor* const payload = is_any(*a.type) ? &a.type->fields[1] : nullptr;
    const Instance inner_a = state_.content_of(a, depth);
    const Instance inner_b = state_.content_of(b, depth);
    const bool opened = inner_a.type != nullptr && inner_a.type == inner_b.type;
    auto& left = scratch().create<FieldList>(a, rules_.extensions, scratch(), depth);
    auto& right = scratch().create<FieldList>(b, rules_.extensions, scratch(), depth);
    auto& x = scratch().create<ListedField>();
    auto& y = scratch().create<ListedField>();
    advance(left, x);
    advance(right, y);
    while (x.field != nullptr || y.field != nullptr) {
      const bool in_a = number(x) <= number(y);
      const bool in_b = number(y) <= number(x);
      const ListedField& listed = in_a ? x : y;
      if (listed.field != payload || !opened) {
        const bool secret = listed.field == payload || listed.field->has(Rule::debug_redact);
        if (!field(listed, secret, in_a ? &x.owner : nullptr, in_b ? &y.owner : nullptr, place,
                   depth))
          return false;
      }
      if (in_a) advance(left, x);
      if (in_b) advance(right, y);
    }
    if (opened && !rules_.paths.chooses_content(place, *a.type, *inner_a.type) &&
        !messages(inner_a, inner_b, place, depth - 1)) {
      return false;
    }
    return !rules_.unknown_fields || !(left.may_have_unknown() || right.may_have_unknown()) ||
           unknown(left, right, place, depth);
  }

  WIRESPAN_NOINLINE void step_to(const ListedField& listed) {
    steps_.push_back({listed.field, listed.is_extension});
  }

  /// A secret differs as a whole, as its keys, its length and its inner paths are secrets too.
  bool field(const ListedField& listed, bool secret, const Instance* a, const Instance* b,
             const PathPlace& outer, int depth) {
    step_to(listed);
    const bool hidden = secret && !rules_.show_secrets && !quiet_;
    if (hidden) quiet_ = true;
    bool more = listed.field->shape < Shape::repeated ? single(*listed.field, a, b, outer, depth)
                                                      : elements(*listed.field, a, b, outer, depth);
    if (hidden) quiet_ = false;
    if (hidden && !more) more = report_secret(a != nullptr, b != nullptr);
    steps_.pop_back();
    return more;
  }

  WIRESPAN_NOINLINE bool single(const FieldDescriptor& field, const Instance* a, const Instance* b,
                                const PathPlace& outer, int depth) {
    const Datum x = a != nullptr ? a->get(field) : Datum{};
    const Datum y = b != nullptr ? b->get(field) : Datum{};
    const bool always = field.shape == Shape::implicit;
    return values(field, always || a != nullptr ? &x : nullptr,
                  always || b != nullptr ? &y : nullptr, rules_.paths.enter(outer, field), depth);
  }

  WIRESPAN_NOINLINE bool elements(const FieldDescriptor& field, const Instance* a,
                                  const Instance* b, const PathPlace& outer, int depth) {
    ElementPlaces places(rules_.paths, outer, field);
    if (is_ignored(places.whole)) return true;
    const Scratch::Scope scope(scratch());
    const View x = a != nullptr ? a->view(field) : View{};
    const View y = b != nullptr ? b->view(field) : View{};
    steps_.back().whole = false;
    if (field.shape == Shape::map) return maps(field, x, y, places, depth);
    if (!places.whole.is(PathUse::unordered)) return lists(field, x, y, places, depth);
    return field.type == FieldType::message ? message_sets(field, x, y, places, depth)
                                            : value_sets(field, x, y, places);
  }

  bool values(const FieldDescriptor& field, const Datum* a, const Datum* b, const PathPlace& place,
              int depth) {
    if (is_ignored(place)) return true;
    if (a == nullptr || b == nullptr) return report(field, a, b);
    if (field.type != FieldType::message) {
      const bool match = rules_.tolerance.applies_to(field.type)
                             ? rules_.tolerance.match({field.type, a->bits}, {field.type, b->bits})
                             : same_value(*a, *b);
      return match || report(field, a, b);
    }
    return children(*field.message(), a->message, b->message, place, depth);
  }

  WIRESPAN_INLINE bool children(const MessageDescriptor& type, const View& a, const View& b,
                                const PathPlace& place, int depth) {
    const Scratch::Scope scope(scratch());
    return messages(instance_in(scratch(), type, a), instance_in(scratch(), type, b), place,
                    depth - 1);
  }

  WIRESPAN_NOINLINE bool lists(const FieldDescriptor& field, View a, View b, ElementPlaces& places,
                               int depth) {
    auto& left = scratch().create<ElementCursor>(field, a);
    auto& right = scratch().create<ElementCursor>(field, b);
    for (Datum x, y;; ++steps_.back().index) {
      const bool in_a = left.next(x);
      const bool in_b = right.next(y);
      if (!in_a && !in_b) return true;
      const PathPlace& place = places.at(steps_.back().index);
      if (!values(field, in_a ? &x : nullptr, in_b ? &y : nullptr, place, depth)) return false;
    }
  }

  WIRESPAN_NOINLINE bool maps(const FieldDescriptor& map, View a, View b, ElementPlaces& places,
                              int depth) {
    const auto& left = scratch().create<SortedEntries>(map, a, scratch());
    const auto& right = scratch().create<SortedEntries>(map, b, scratch());
    const std::uint64_t sign =
        is_signed(map.message()->fields[0].type) ? std::uint64_t{1} << 63 : 0;
    const auto rank = [sign](const Datum& key) { return std::pair(key.bits ^ sign, key.text); };
    for (std::size_t i = 0, j = 0; i < left.size() || j < right.size();) {
      const NumberedEntry x = i < left.size() ? left[i] : NumberedEntry{};
      const NumberedEntry y = j < right.size() ? right[j] : NumberedEntry{};
      const bool in_a = i < left.size() && (j == right.size() || rank(x.key) <= rank(y.key));
      const bool in_b = j < right.size() && (i == left.size() || rank(y.key) <= rank(x.key));
      const NumberedEntry& entry = in_a ? x : y;
      steps_.back().key = entry.key;
      if (!values(value_field(map), in_a ? &x.value : nullptr, in_b ? &y.value : nullptr,
                  places.at(entry.position, &entry.key), depth)) {
        return false;
      }
      i += in_a ? 1 : 0;
      j += in_b ? 1 : 0;
    }
    return true;
  }

  /// What a pairing of messages holds. It lies on the heap, as lists can nest deeply.
  struct Sides {
    Digests left;
    Digests right;
    std::optional<Pairing> pairing{};
  };

  WIRESPAN_NOINLINE bool message_sets(const FieldDescriptor& field, View a, View b,
                                      ElementPlaces& places, int depth) {
    const auto sides = std::make_unique<Sides>();
    digest(field, a, places, depth, sides->left);
    digest(field, b, places, depth, sides->right);
    if (has_failed()) return false;
    const auto match = [&field, &places, depth, this](const View& x, const View& y) {
      return children(*field.message(), x, y, places.whole, depth);
    };
    Pairing& pairing =
        sides->pairing.emplace(sides->left, sides->right, rules_.tolerance, std::ref(match));
    const bool was_quiet = std::exchange(quiet_, true);
    pairing.run();
    quiet_ = was_quiet;
    return !has_failed() && unpaired(field, a, b, pairing.paired, places);
  }

  WIRESPAN_NOINLINE bool value_sets(const FieldDescriptor& field, View a, View b,
                                    ElementPlaces& places) {
    return unpaired(field, a, b, pair_values(field, {a, b}, rules_.tolerance), places);
  }

  WIRESPAN_NOINLINE void digest(const FieldDescriptor& field, View list, ElementPlaces& places,
                                int depth, Digests& all) {
    all.elements.reserve(count_elements(field, list));
    auto& cursor = scratch().create<ElementCursor>(field, list);
    for (Datum element; !has_failed() && cursor.next(element);) {
      if (places.at(all.elements.size()).states.size() != places.whole.states.size()) {
        refusal_.emplace(ErrorCode::wrong_type,
                         "no path can go on through an index of an unordered list", field.name);
      }
      const std::uint64_t hash =
          Digester(state_, all.floats).value(field, element, places.whole, depth);
      all.elements.push_back({element.message, hash, all.floats.size()});
    }
  }

  WIRESPAN_NOINLINE bool unpaired(const FieldDescriptor& field, View a, View b,
                                  const Paired& paired, ElementPlaces& places) {
    for (const bool is_first : {true, false}) {
      const std::vector<bool>& has_partner = paired[is_first ? 0 : 1];
      auto& cursor = scratch().create<ElementCursor>(field, is_first ? a : b);
      Datum value;
      for (std::size_t index = 0; index < has_partner.size() && cursor.next(value); ++index) {
        if (has_partner[index] || is_ignored(places.at(index))) continue;
        steps_.back().index = index;
        if (!report(field, is_first ? &value : nullptr, is_first ? nullptr : &value)) return false;
      }
    }
    return true;
  }

  /// For the fields of two messages, or the payloads of two unknown fields.
  template <class Fields>
  WIRESPAN_NOINLINE bool unknown(const Fields& a, const Fields& b, const PathPlace& outer,
                                 int depth) {
    state_.too_deep |= depth < 0;
    if (has_failed()) return false;
    const Scratch::Scope scope(scratch());
    auto& left = scratch().create<UnknownWalk>(a, scratch());
    auto& right = scratch().create<UnknownWalk>(b, scratch());
    while (!left.done() || !right.done()) {
      const bool in_a = left.number() <= right.number();
      const bool in_b = right.number() <= left.number();
      const UnknownWalk& one = in_a ? left : right;
      const PathPlace place = rules_.paths.enter(outer, PathField(one.number()), one.index);
      const bool same =
          is_ignored(place) || (in_a && in_b && match(left.field, right.field, place, depth));
      if (!same && !report(in_a ? &left : nullptr, in_b ? &right : nullptr)) return false;
      if (in_a) left.advance();
      if (in_b) right.advance();
    }
    return true;
  }

  bool match(const RawField& a, const RawField& b, const PathPlace& place, int depth) {
    if (a.wire_type != b.wire_type || !is_opened(a, place) || !is_opened(b, place)) return a == b;
    const bool was_quiet = std::exchange(quiet_, true);
    const bool same = unknown(a.payload, b.payload, place, depth - 1);
    quiet_ = was_quiet;
    return same;
  }

  [[nodiscard]] bool may_report() const { return !quiet_ && !has_failed(); }

  WIRESPAN_NOINLINE bool report(const FieldDescriptor& field, const Datum* a, const Datum* b) {
    const auto shown = [&](const Datum* value, const Datum* other) {
      return value != nullptr ? Shown(excerpt_of(field, *value, other, rules_)) : std::nullopt;
    };
    return may_report() && add(path(), shown(a, b), shown(b, a));
  }

  WIRESPAN_NOINLINE bool report(const UnknownWalk* a, const UnknownWalk* b) {
    if (!may_report()) return false;
    const auto shown = [&](const UnknownWalk* one, const UnknownWalk* other) -> Shown {
      if (one == nullptr) return std::nullopt;
      return excerpt_of(one->field, other != nullptr ? &other->field : nullptr, rules_);
    };
    const UnknownWalk& one = a != nullptr ? *a : *b;
    const bool several = one.is_one_of_several() || (b != nullptr && b->is_one_of_several());
    return add(joined(path(), steps_.empty() ? "" : ".", std::to_string(one.number()),
                      several ? spell_index(one.index) : ""),
               shown(a, b), shown(b, a));
  }

  WIRESPAN_NOINLINE bool report_secret(bool in_a, bool in_b) {
    steps_.back().whole = true;
    const bool always = steps_.back().field->shape == Shape::implicit;
    const auto shown = [&](bool has) { return always || has ? Shown(redaction) : std::nullopt; };
    return may_report() && add(path(), shown(in_a), shown(in_b));
  }

  bool add(std::string path, Shown first, Shown second) {
    report_(std::move(path), std::move(first), std::move(second));
    return ++count_ < rules_.max_differences;
  }

  [[nodiscard]] std::string path() const {
    std::string text;
    for (const Step& step : steps_) {
      const FieldDescriptor& field = *step.field;
      if (!text.empty()) text += '.';
      text += spell_name(field, step.is_extension);
      if (step.whole) continue;
      text += field.shape == Shape::map ? spell_key(field.message()->fields[0].type, step.key)
                                        : spell_index(step.index);
    }
    return text;
  }

  const DiffRules& rules_;
  DiffState state_;
  Report report_;
  std::vector<Step> steps_;
  std::size_t count_ = 0;
  bool quiet_ = false;  ///< Whether two values match: the first difference ends that, unsaid.
  std::optional<FieldError> refusal_;
};

}
