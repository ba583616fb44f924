// Builds a struct from libprotobuf's values by plain assignment, with no decoding.
#pragma once

#include "agreement.hpp"

namespace differential {

/// A `Lazy`, or the member of a oneof for one.
template <class Member>
concept HoldsMessage = wirespan::Message<std::remove_cv_t<std::invoke_result_t<const Member&>>>;

class Builder {
 public:
  explicit Builder(wirespan::Arena& arena) : arena_(arena) {}

  template <class T>
  T value(const Atom& atom) {
    if constexpr (wirespan::Message<T>) {
      return message<T>(atom.message);
    } else if constexpr (std::is_same_v<T, float>) {
      return std::bit_cast<float>(static_cast<std::uint32_t>(atom.bits));
    } else if constexpr (std::is_same_v<T, double>) {
      return std::bit_cast<double>(atom.bits);
    } else if constexpr (std::is_class_v<T>) {
      return arena_.copy(atom.text);
    } else {
      return static_cast<T>(atom.bits);
    }
  }

  template <wirespan::Message M>
  M message(const Oracle& oracle) {
    M built{};
    wirespan::for_each_field(
        built, [&](auto field, auto& member) { assign(member, oracle.values(field.number)); });
    // Unknown fields cannot be built, only taken over. Extensions come with them.
    built.unknown_fields = decoded<M>(arena_.copy(oracle.canonical())).unknown_fields;
    return built;
  }

  /// Leaves a singular member alone if there is no value.
  template <class Member>
  void assign(Member& member, const std::vector<Atom>& values) {
    if (values.empty()) return;
    if constexpr (!requires { member.has_value(); }) {
      member = value<Member>(values[0]);
    } else if constexpr (HoldsMessage<Member>) {
      member = arena_.make(value<std::remove_cv_t<decltype(member())>>(values[0]));
    } else {
      member = value<decltype(member())>(values[0]);
    }
  }

  template <class T, wirespan::Rule Rules>
  void assign(wirespan::Repeated<T, Rules>& field, const std::vector<Atom>& values) {
    const std::span<T> array = room<T>(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) array[i] = value<T>(values[i]);
    field = array;
  }

  template <class K, class V, wirespan::Rule KeyRules, wirespan::Rule ValueRules>
  void assign(wirespan::Map<K, V, KeyRules, ValueRules>& map, const std::vector<Atom>& entries) {
    const auto array = room<wirespan::Entry<K, V>>(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      array[i] = {value<K>(entries[i].message.get(1)), value<V>(entries[i].message.get(2))};
    }
    map = array;
  }

 private:
  template <class T>
  std::span<T> room(std::size_t count) {
    return {static_cast<T*>(arena_.allocate(count, sizeof(T))), count};
  }

  wirespan::Arena& arena_;
};

}  // namespace differential
