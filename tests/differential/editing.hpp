// Random edits and merges, made to a struct and to libprotobuf's message side by side.
#pragma once

#include <any>

#include "building.hpp"
#include "random_wire.hpp"

namespace differential {

/// Favours the fields that are set, so that edits pile up.
inline std::uint32_t choose_field(const wirespan::MessageDescriptor& type,
                                  wirespan::Extensions known, const Oracle& oracle, Dice& dice) {
  std::vector<std::uint32_t> numbers;
  for (const auto& field : type.fields) numbers.push_back(field.number);
  for (const auto& extension : known) {
    if (extension.extends(type)) numbers.push_back(extension.field().number);
  }
  std::vector<std::uint32_t> set = numbers;
  std::erase_if(set, [&](std::uint32_t number) { return oracle.values(number).empty(); });
  const auto& choices = set.empty() || dice.one_in(2) ? numbers : set;
  return choices.empty() ? 0 : choices[dice.below(choices.size())];
}

/// One field of libprotobuf's message.
struct Place {
  const Oracle& owner;
  std::uint32_t number;
  bool in_oneof = false;
};

/// Now and then it clears a oneof or the unknown fields. Otherwise it chooses a field, and calls
/// `change(member, place)`, or `change_extension(extension, place)`.
template <wirespan::Message M>
void change_a_field(auto& message, const Oracle& oracle, Dice& dice, auto change,
                    auto change_extension) {
  if (dice.one_in(40)) {
    message.unknown_fields = {};
    return oracle.drop_unknown_fields();
  }
  const std::uint32_t number = choose_field(wirespan::descriptor<M>(), known_to<M>, oracle, dice);
  wirespan::for_each_field(message, [&](auto field, auto& member) {
    if (field.number != number) return;
    if constexpr (decltype(field)::oneof != nullptr) {
      if (dice.one_in(6)) {
        message.*field.pointer = {};
        return oracle.clear_oneof_of(number);
      }
    }
    change(member, Place{oracle, number, field.oneof != nullptr});
  });
  for_each_extension<M>([&](auto extension) {
    if (extension.number == number) change_extension(extension, Place{oracle, number});
  });
}

class Editor {
 public:
  explicit Editor(Dice& dice) : dice_(dice) {}

  /// Makes one change, at any depth.
  template <wirespan::Message M>
  void edit(M& message, const Oracle& oracle) {
    if (dice_.one_in(8)) return merge_into(message, oracle);
    change_a_field<M>(
        message, oracle, dice_, [&](auto& member, Place place) { change(member, place); },
        [&](auto extension, Place place) {
          auto member = must(read_extension(message, extension, arena_), "get_extension");
          change(member, place);
          must(wirespan::set_extension(message, extension, member, arena_), "set_extension");
        });
  }

 private:
  /// A copy of a member, which later edits must leave as it was, and what it held.
  struct Part {
    std::any member;
    Oracle owner;
    std::uint32_t number;
  };

  template <wirespan::Message M>
  void merge_into(M& message, const Oracle& oracle) {
    const wirespan::MergeOptions options{
        .borrow = dice_.one_in(2), .partial = true, .extensions = known_to<M>};
    if (dice_.one_in(8)) {
      if (oracle.would_merge_by_spelling(encoded(message))) return;
      must(wirespan::merge(message, message, arena_, options), "merge with itself");
      return oracle.merge(oracle.copy());
    }
    std::string own = random_wire(oracle, dice_, 12);
    const wirespan::Bytes bytes = options.borrow ? arena_.copy(own) : wirespan::String(own);
    if (dice_.one_in(2) || oracle.would_merge_by_spelling(bytes)) {
      must(wirespan::merge(message, bytes, arena_, options), "merge from bytes");
      expect(oracle.merge(bytes), "random bytes are well-formed");
    } else {
      const Oracle source = oracle.fresh();
      expect(source.merge(bytes), "random bytes are well-formed");
      const M from = dice_.one_in(2) ? decoded<M>(bytes) : builder_.message<M>(source);
      must(wirespan::merge(message, from, arena_, options), "merge from a message");
      oracle.merge(source);
    }
    std::fill(own.begin(), own.end(), '\xff');
  }

  /// Keeps this member for later, and replaces it with one of its type that was kept before.
  template <class Member>
  void exchange_part(Member& member, Place place) {
    parts_.push_back({member, place.owner.copy(), place.number});
    std::vector<const Part*> fitting;
    for (const Part& part : parts_) {
      if (std::any_cast<Member>(&part.member) != nullptr) fitting.push_back(&part);
    }
    const Part& part = *fitting[dice_.below(fitting.size())];
    member = std::any_cast<Member>(part.member);
    place.owner.replace(place.number, part.owner.values(part.number));
  }

  /// Calls `open` with an edit that makes the change. Now and then that first opens the field
  /// again, which must not cut it off from the object that it holds.
  void edit_within(auto open, auto make_change) {
    open([&](auto& object) {
      if (dice_.one_in(3)) open([](auto&) {});
      make_change(object);
    });
  }

  template <class Member>
  void change(Member& member, Place place) {
    if constexpr (HoldsMessage<Member>) {
      using M = std::remove_cv_t<decltype(member())>;
      if (dice_.one_in(2)) {
        return edit_within([&](auto inner) { member.edit(arena_, inner); },
                           [&](M& child) { edit(child, place.owner.edit(place.number)); });
      }
      if (dice_.one_in(2)) {
        wirespan::Lazy<M> lazy = member;
        exchange_part(lazy, place);
        member = lazy;
        return;
      }
    }
    std::vector<Atom> value;
    if (place.in_oneof || !dice_.one_in(4)) value.push_back(random_atom(place));
    if (value.empty()) member = Member{};
    builder_.assign(member, value);
    place.owner.replace(place.number, value);
  }

  template <class T, wirespan::Rule Rules>
  void change(wirespan::Repeated<T, Rules>& field, Place place) {
    std::vector<Atom> values = place.owner.values(place.number);
    const std::size_t index = dice_.below(values.size() + 1);
    const bool exists = index < values.size();
    const std::size_t how = dice_.below(8);
    if (how <= 1) return exchange_part(field, place);
    if (how == 2) {
      expect(field.erase(arena_, index) == exists, "erase says whether it erased");
      if (exists) values.erase(values.begin() + static_cast<std::ptrdiff_t>(index));
    } else if (how == 3) {
      values.resize(index);
      builder_.assign(field, values);
    } else if (how <= 5 && exists) {
      edit_within([&](auto inner) { field.edit(arena_, inner); },
                  [&](std::span<T> elements) {
                    if constexpr (wirespan::Message<T>) {
                      edit(elements[index], place.owner.edit_element(place.number, index));
                    } else {
                      elements[index] = builder_.value<T>(values[index] = random_atom(place));
                    }
                  });
      if constexpr (wirespan::Message<T>) return;
    } else {
      field.push_back(arena_, builder_.value<T>(values.emplace_back(random_atom(place))));
    }
    place.owner.replace(place.number, values);
  }

  template <class K, class V, wirespan::Rule KeyRules, wirespan::Rule ValueRules>
  void change(wirespan::Map<K, V, KeyRules, ValueRules>& map, Place place) {
    const std::size_t how = dice_.below(8);
    if (how <= 1) return exchange_part(map, place);
    const std::vector<Atom> entries = place.owner.values(place.number);
    const Atom key = entries.empty() || dice_.one_in(3)
                         ? random_value(place.owner.fresh_child(place.number), 1, dice_)
                         : entries[dice_.below(entries.size())].message.get(1);
    const K typed_key = builder_.value<K>(key);
    if (how == 2) {
      const bool erased = place.owner.erase_entry(place.number, key);
      return expect(map.erase(arena_, typed_key) == erased, "erase says whether it erased");
    }
    const Oracle entry = place.owner.edit_entry(place.number, key);
    const auto open = [&](auto inner) { map.edit(arena_, typed_key, inner); };
    if constexpr (wirespan::Message<V>) {
      if (how >= 5) return edit_within(open, [&](V& child) { edit(child, entry.edit(2)); });
    }
    const Atom value = random_value(entry, 2, dice_);
    entry.put(2, value);
    if (how == 3) {
      map.push_back(arena_, {typed_key, builder_.value<V>(value)});
    } else {
      edit_within(open, [&](V& held) { held = builder_.value<V>(value); });
    }
  }

  Atom random_atom(Place place) { return random_value(place.owner, place.number, dice_); }

  Dice& dice_;
  wirespan::Arena arena_;
  Builder builder_{arena_};
  std::vector<Part> parts_;
};

/// Edits the message in these well-formed bytes `count` times, and checks it on the way.
template <wirespan::Message M>
void expect_same_edits(std::string_view bytes, Dice& dice, std::size_t count) {
  const Oracle oracle = oracle_for<M>();
  expect(oracle.merge(bytes), "the bytes to edit are well-formed");
  M message = decoded<M>(bytes);
  Editor editor(dice);
  M earlier = message;
  Oracle earlier_oracle = oracle.copy();
  for (std::size_t step = 0; step < count; ++step) {
    editor.edit(message, oracle);
    if (step != count / 2) continue;
    earlier = message;
    earlier_oracle = oracle.copy();
  }
  expect_same_message(message, oracle);
  expect_same(list(earlier).text, earlier_oracle.list().text,
              "the values of a copy made on the way");
  const bool differ = oracle.list(false).text != earlier_oracle.list(false).text;
  expect(!differ || !(message == earlier), "== sees a change");
}

}  // namespace differential
