// `Mutable<M>` beside libprotobuf's message: reading any bytes, and random edits and merges.
#pragma once

#include <wirespan/mutable.hpp>

#include "building.hpp"
#include "editing.hpp"
#include "glance.hpp"

namespace differential {

using wirespan::Mutable;

template <class M>
inline constexpr wirespan::DecodeOptions lenient{.partial = true, .extensions = known_to<M>};

template <class M>
Mutable<M> owned(std::string_view bytes) {
  return must(wirespan::decode<Mutable<M>>(bytes, lenient<M>), "decode");
}

/// The values, the quick encoder's output, and the way to the lazy struct and back.
template <class M>
void expect_same_owned(const Mutable<M>& message, const Oracle& oracle) {
  wirespan::Arena arena;
  const M lazy = must(wirespan::to_lazy(Mutable<M>(message), arena), "to_lazy");
  const bool exact = expect_same_values(lazy, oracle);

  const wirespan::EncodeOptions partial{.partial = true, .extensions = known_to<M>};
  const auto bytes = must(wirespan::encode_to<std::string>(message, partial), "encode_to");
  expect_same(bytes, encoded(lazy), "the bytes of the two forms");
  const Oracle reread = oracle.fresh();
  expect(reread.merge(bytes), "libprotobuf reads what was encoded");
  expect_same(reread.list().text, oracle.list().text, "the values after encoding");
  if (exact) expect_same(encoded(lazy, true), oracle.canonical(), "the canonical bytes");

  std::vector<char> buffer(bytes.size());
  const auto written = wirespan::encode(message, buffer, {.extensions = known_to<M>});
  if (written.error().code() != wirespan::ErrorCode::too_fragmented)
    expect(written.has_value() == oracle.complete(), "encode judges required fields");
  expect(message == lazy, "the forms are equal");
  expect(wirespan::hash(message) == wirespan::hash(lazy), "the forms have one hash");
  expect(must(wirespan::to_mutable(decoded<M>(bytes)), "to_mutable") == message,
         "to_mutable gives an equal message");
}

/// Takes any bytes, and returns whether they were well-formed.
template <class M>
bool expect_same_owned_reading(std::string_view input, Dice& dice) {
  using wirespan::ErrorCode;
  const std::vector<char> exact(input.begin(), input.end());  // So that ASan sees an over-read.
  const Oracle oracle = oracle_for<M>();
  const Verdict verdict = expect_same_verdict<M>(input, oracle);
  if (verdict == Verdict::past_a_limit) return false;

  const wirespan::DecodeOptions strict{.extensions = known_to<M>};
  const wirespan::Error error = wirespan::decode<Mutable<M>>(exact, strict).error();
  expect_same(error.message(), wirespan::validate<M>(exact, strict).error().message(),
              "the errors of the two forms");

  Mutable<M> reused = owned<M>(random_wire(oracle, dice));
  const bool good = wirespan::decode_into(reused, exact, lenient<M>).has_value();
  expect(good == (verdict != Verdict::rejected), "decode_into gives decode's verdict");
  if (good) {
    expect_same_owned(reused, oracle);
    expect(owned<M>({exact.data(), exact.size()}) == reused, "a fresh message is equal");
  } else {
    const auto left = wirespan::encode_to<std::string>(reused, {.partial = true});
    expect(left.has_value(), "a failure leaves a message that encodes");
    expect(wirespan::validate<M>(*left, {.partial = true}).has_value(),
           "a failure leaves a valid message");
  }
  return good;
}

class OwningEditor {
 public:
  explicit OwningEditor(Dice& dice) : dice_(dice) {}

  /// Makes one change, at any depth.
  template <class M>
  void edit(Mutable<M>& message, const Oracle& oracle) {
    if (dice_.one_in(8)) return merge_into(message, oracle);
    change_a_field<M>(
        message, oracle, dice_,
        [&](auto& member, Place place) {
          if (!dice_.one_in(3) || !trade_with_part(message, member, place)) change(member, place);
        },
        [&](auto extension, Place place) {
          auto member =
              must(wirespan::get_extension(message, extension, lenient<M>), "get_extension");
          change(member, place);
          must(wirespan::set_extension(message, extension, member), "set_extension");
        });
  }

 private:
  template <class T>
  T value(const Atom& atom) {
    if constexpr (wirespan::OwningMessage<T>) {
      return message(std::type_identity<T>{}, atom.message);
    } else if constexpr (std::is_same_v<T, std::string>) {
      return atom.text;
    } else {
      return builder_.value<T>(atom);
    }
  }

  template <class M>
  Mutable<M> message(std::type_identity<Mutable<M>>, const Oracle& oracle) {
    if (dice_.one_in(2)) return owned<M>(oracle.canonical());
    return must(wirespan::to_mutable(builder_.message<M>(oracle)), "to_mutable");
  }

  template <class M>
  void merge_into(Mutable<M>& target, const Oracle& oracle) {
    if (dice_.one_in(8)) {
      const auto own = wirespan::encode_to<std::string>(target, {.partial = true});
      if (oracle.would_merge_by_spelling(must(own, "encode_to"))) return;
      must(wirespan::merge(target, target), "merge with itself");
      return oracle.merge(oracle.copy());
    }
    const std::string bytes = random_wire(oracle, dice_, 12);
    if (dice_.one_in(2) || oracle.would_merge_by_spelling(bytes)) {
      must(wirespan::merge(target, bytes, lenient<M>), "merge from bytes");
      return expect(oracle.merge(bytes), "random bytes are well-formed");
    }
    const Oracle source = oracle.fresh();
    expect(source.merge(bytes), "random bytes are well-formed");
    must(wirespan::merge(target, owned<M>(bytes)), "merge from a message");
    oracle.merge(source);
  }

  /// Assigns a message to its own child, or that child to it. False for any other member.
  template <class T, class Member>
  bool trade_with_part(T& whole, Member& member, Place place) {
    if constexpr (requires { requires std::same_as<decltype(member.edit()), T&>; }) {
      T& part = member.edit();
      const Oracle their_part = place.owner.edit(place.number);
      switch (dice_.below(4)) {
        case 0: whole = part; break;
        case 1: whole = std::move(part); break;
        case 2: return part = whole, their_part.assign(place.owner), true;
        default: return member = whole, their_part.assign(place.owner), true;
      }
      return place.owner.assign(their_part), true;
    } else {
      return false;
    }
  }

  template <class Member>
  void change(Member& member, Place place) {
    std::vector<Atom> values;
    if (!dice_.one_in(4)) values.push_back(random_atom(place));
    if constexpr (requires { member.has_value(); }) {
      using T = std::remove_cvref_t<decltype(member())>;
      if constexpr (wirespan::OwningMessage<T>) {
        if (dice_.one_in(2)) return edit(member.edit(), place.owner.edit(place.number));
      }
      if (!values.empty()) member = value<T>(values[0]);
    } else if (!values.empty()) {
      member = value<Member>(values[0]);
    }
    if (values.empty()) member = Member{};
    place.owner.replace(place.number, values);
  }

  template <class List>
    requires(std::ranges::random_access_range<List> && !std::same_as<List, std::string>)
  void change(List& list, Place place) {
    using T = typename List::value_type;
    std::vector<Atom> values = place.owner.values(place.number);
    const auto index = static_cast<std::ptrdiff_t>(dice_.below(values.size() + 1));
    const std::size_t how = index < std::ssize(values) ? dice_.below(6) : 0;
    if (how <= 1) {
      list.insert(list.begin() + index,
                  value<T>(*values.insert(values.begin() + index, random_atom(place))));
    } else if (how == 2) {
      list.erase(list.begin() + index);
      values.erase(values.begin() + index);
    } else if (how == 3) {
      std::iter_swap(list.begin(), list.begin() + index);
      std::iter_swap(values.begin(), values.begin() + index);
    } else if constexpr (wirespan::OwningMessage<T>) {
      return edit(list.begin()[index],
                  place.owner.edit_element(place.number, static_cast<std::size_t>(index)));
    } else {
      list.begin()[index] = value<T>(values.begin()[index] = random_atom(place));
    }
    place.owner.replace(place.number, values);
  }

  template <class K, class V>
  void change(wirespan::MutableMap<K, V>& map, Place place) {
    const std::vector<Atom> entries = place.owner.values(place.number);
    const Atom key = entries.empty() || dice_.one_in(3)
                         ? random_value(place.owner.fresh_child(place.number), 1, dice_)
                         : entries[dice_.below(entries.size())].message.get(1);
    if (dice_.one_in(5)) {
      const bool erased = place.owner.erase_entry(place.number, key);
      return expect((map.erase(value<K>(key)) == 1) == erased, "erase says whether it erased");
    }
    const Oracle entry = place.owner.edit_entry(place.number, key);
    if constexpr (wirespan::OwningMessage<V>) {
      if (dice_.one_in(2)) return edit(map[value<K>(key)], entry.edit(2));
    }
    const Atom mapped = random_value(entry, 2, dice_);
    entry.put(2, mapped);
    map[value<K>(key)] = value<V>(mapped);
  }

  Atom random_atom(Place place) { return random_value(place.owner, place.number, dice_); }

  Dice& dice_;
  wirespan::Arena arena_;
  Builder builder_{arena_};
};

/// Edits the message in these well-formed bytes `count` times. A copy made on the way stays.
template <class M>
void expect_same_owned_edits(std::string_view bytes, Dice& dice, std::size_t count) {
  const Oracle oracle = oracle_for<M>();
  expect(oracle.merge(bytes), "the bytes to edit are well-formed");
  Mutable<M> message = owned<M>(bytes);
  OwningEditor editor(dice);
  Mutable<M> earlier = message;
  Oracle earlier_oracle = oracle.copy();
  for (std::size_t step = 0; step < count; ++step) {
    editor.edit(message, oracle);
    if (step != count / 2) continue;
    earlier = message;
    earlier_oracle = oracle.copy();
  }
  expect_same_owned(message, oracle);
  expect_same_owned(earlier, earlier_oracle);
}

/// Adds the checks of `Mutable<M>` to the subject for `M`.
template <wirespan::Message M>
Subject with_owning(Subject subject) {
  subject.read_owned = expect_same_owned_reading<M>;
  subject.edit_owned = expect_same_owned_edits<M>;
  subject.glance = glance<M>;
  return subject;
}

}  // namespace differential
