// Writes libprotobuf's values through `Writer`, and has libprotobuf read the result.
#pragma once

#include <wirespan/writer.hpp>

#include "building.hpp"
#include "selector.hpp"
#include "support/guarded_buffer.hpp"

namespace differential {

/// Chooses among the calls that can write each value. The same dice give the same calls.
class Scribe {
 public:
  explicit Scribe(Dice dice) : dice_(dice) {}

  template <wirespan::Message M>
  void fields(wirespan::Writer<M>& writer, const Oracle& oracle) {
    const std::string whole = oracle.canonical();
    if (dice_.one_in(12)) return writer.splice(whole);
    if (dice_.one_in(12)) return writer.merge(decoded<M>(whole));
    const M blank{};
    wirespan::for_each_field(blank, [&](auto field, const auto& member) {
      const std::vector<Atom> values = oracle.values(field.number);
      if (values.empty()) return;
      if (dice_.one_in(8)) take_back(writer, whole);
      put<selector<decltype(field)>()>(writer, member, values);
    });
    M rest{};
    rest.unknown_fields = decoded<M>(whole).unknown_fields;
    writer.merge(rest);
  }

  /// False once a choice was made that libprotobuf would spell in another way.
  bool is_canonical = true;

 private:
  /// In a buffer of the exact size this often overflows, which must be taken back too.
  static void take_back(auto& writer, const std::string& bytes) {
    writer.checkpoint();
    writer.splice(bytes);
    writer.roll_back();
  }

  template <class Member>
  static auto value_of(const Member& member) {
    if constexpr (requires { member.has_value(); }) {
      return member();
    } else {
      return member;
    }
  }

  template <class Child>
  auto filling(const Oracle& oracle) {
    return [this, oracle](wirespan::Writer<Child>& child) { fields(child, oracle); };
  }

  template <auto Name, class Member>
  void put(auto& writer, const Member& member, const std::vector<Atom>& values) {
    using T = decltype(value_of(member));
    if constexpr (wirespan::Message<T>) {
      writer.template open<Name>(filling<T>(values[0].message));
    } else {
      writer.template set<Name>(builder_.value<T>(values[0]));
    }
  }

  template <auto Name, class T, wirespan::Rule Rules>
  void put(auto& writer, const wirespan::Repeated<T, Rules>&, const std::vector<Atom>& values) {
    if constexpr (wirespan::Message<T>) {
      if (dice_.one_in(2)) {
        for (const Atom& value : values) writer.template open<Name>(filling<T>(value.message));
        return;
      }
    }
    wirespan::Repeated<T, Rules> built;
    builder_.assign(built, values);
    const std::size_t how = dice_.below(5);
    if (how < 2) return writer.template add_all<Name>(built.index(arena_));  // an array
    if (how < 4) return writer.template add_all<Name>(built);                // any other range
    for (const T& element : built) writer.template add<Name>(element);
    is_canonical &= std::is_class_v<T> || values.size() == 1;  // Each call starts a packed run.
  }

  template <auto Name, class K, class V, wirespan::Rule KeyRules, wirespan::Rule ValueRules>
  void put(auto& writer, const wirespan::Map<K, V, KeyRules, ValueRules>&,
           const std::vector<Atom>& entries) {
    for (const Atom& entry : entries) {
      const K key = builder_.value<K>(entry.message.get(1));
      const Atom value = entry.message.get(2);
      if constexpr (wirespan::Message<V>) {
        if (dice_.one_in(2)) {
          writer.template open<Name>(key, filling<V>(value.message));
          continue;
        }
      }
      writer.template add<Name>(key, builder_.value<V>(value));
    }
  }

  Dice dice_;
  wirespan::Arena arena_;
  Builder builder_{arena_};
};

/// The values are libprotobuf's; a buffer of the exact size is enough, and a shorter one is
/// refused.
template <wirespan::Message M>
void expect_same_writing(const Oracle& oracle, Dice& dice) {
  const std::string canonical = oracle.canonical();
  const std::size_t plenty = 8 * canonical.size() + 64;
  const support::GuardedBuffer memory(plenty);
  bool is_canonical = known_to<M>.empty();  // Extensions are written with the unknown fields.
  const auto write = [&, calls = dice](std::span<std::uint8_t> buffer, bool partial) {
    Scribe scribe(calls);
    const auto fill = [&](wirespan::Writer<M>& writer) { scribe.fields(writer, oracle); };
    const auto written =
        wirespan::write<M>(buffer, fill, {.partial = partial, .extensions = known_to<M>});
    is_canonical &= scribe.is_canonical;
    return written;
  };

  const std::string bytes(wirespan::Bytes(must(write(memory.first(plenty), true), "write")));
  const Oracle reread = oracle.fresh();
  expect(reread.merge(bytes), "libprotobuf reads what was written");
  expect_same(reread.canonical(), canonical, "the written values");
  if (is_canonical) expect_same(bytes, canonical, "the written bytes");

  const auto exact = write(memory.last(bytes.size()), false);
  if (oracle.complete()) {
    expect_same(wirespan::Bytes(must(exact, "write")), bytes, "the bytes in an exact buffer");
  } else {
    expect(exact.error().code() == wirespan::ErrorCode::missing_required,
           "write refuses an incomplete message");
  }
  if (bytes.empty()) return;
  const std::size_t cut = dice.one_in(2) ? bytes.size() - 1 : dice.bits() % bytes.size();
  expect(write(memory.last(cut), true).error().code() == wirespan::ErrorCode::buffer_too_small,
         "write refuses a short buffer");
}

}  // namespace differential
