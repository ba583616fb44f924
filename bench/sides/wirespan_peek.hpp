// Reading every field in one pass: for each message one `get` that names all of its singular
// fields, with an `each` for every repeated one.
#pragma once

#include <tuple>

#include "sides/wirespan.hpp"

namespace bench::wirespan_side {

template <class M>
std::uint64_t scan(const wirespan::Peek<M>& message);

template <class T>
[[gnu::always_inline]] inline std::uint64_t scan_value(const T& value) {
  return read_member(value);
}

template <class M>
[[gnu::always_inline]] inline std::uint64_t scan_value(const wirespan::Peek<M>& message) {
  return message.has_value() ? 1 + scan(message) : 0;
}

template <class K, class V>
[[gnu::always_inline]] inline std::uint64_t scan_value(const wirespan::Entry<K, V>& entry) {
  if constexpr (MayBeAbsent<V>) {
    return 1 + weigh(entry.key) + scan(entry.value);
  } else {
    return read_value(entry);
  }
}

template <class... Values>
[[gnu::always_inline]] inline std::uint64_t scan_value(const std::tuple<Values...>& values) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
    return (scan_value(std::get<I>(values)) + ...);
  }(std::index_sequence_for<Values...>{});
}

/// What names a field to `get`: its member pointer or, in a oneof, its case.
template <class M, class Field>
constexpr auto selector() {
  if constexpr (requires { Field::alternative; }) {
    return static_cast<decltype((M{}.*Field::pointer).which())>(Field::number);
  } else {
    return Field::pointer;
  }
}

template <class M, class... Singular, class... Repeated>
[[gnu::always_inline]] inline std::uint64_t scan_fields(const wirespan::Peek<M>& message,
                                                        wirespan::Table<Singular...> /*singular*/,
                                                        wirespan::Table<Repeated...> /*repeated*/) {
  std::uint64_t sum = 0;
  [[maybe_unused]] const auto add = [&sum](const auto& element) { sum += scan_value(element); };
  const auto values =
      message.template get<selector<M, Singular>()...>(wirespan::each<Repeated::pointer>(add)...);
  check(values);
  if constexpr (sizeof...(Singular) != 0) sum += scan_value(*values);
  return sum;
}

template <class... First, class... Second>
wirespan::Table<First..., Second...> operator+(wirespan::Table<First...> /*first*/,
                                               wirespan::Table<Second...> /*second*/) {
  return {};
}

template <class M, class Field>
concept RepeatedIn = Sequence<std::remove_cvref_t<decltype(M{}.*Field::pointer)>>;

/// The rows of `M`'s table that are repeated, or those that are not.
template <class M, bool repeated, class... Fields>
auto rows_of(wirespan::Table<Fields...> /*table*/) {
  using None = wirespan::Table<>;
  return (None{} + ... + std::conditional_t < RepeatedIn<M, Fields> == repeated,
          wirespan::Table<Fields>, None > {});
}

/// The checksum of every field.
template <class M>
std::uint64_t scan(const wirespan::Peek<M>& message) {
  const typename wirespan::Schema<M>::Fields table;
  return scan_fields(message, decltype(rows_of<M, false>(table)){},
                     decltype(rows_of<M, true>(table)){});
}

template <class M>
void add_peek_row(Suite& suite, const Input& input) {
  suite.add(rows::peek, input, "wirespan", [](std::string_view bytes, Tally& tally) {
    tally.add(scan(wirespan::peek<M>(bytes)));
  });
}

}
