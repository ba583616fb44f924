// wirespan's lazy struct. Its tables are constant expressions, so templates do here what generated
// readers do for the peers: each message gets one function that calls its members' accessors.
#pragma once

#include <memory>

#include <wirespan/wirespan.hpp>

#include "harness/second_rows.hpp"
#include "sides/wirespan_check.hpp"

namespace bench::wirespan_side {

template <class T>
concept Message = requires { typename wirespan::Schema<T>::Fields; };

template <class T>
concept MayBeAbsent = requires(const T& member) { member.has_value(); };

template <class T>
concept Sequence = requires(T& member, wirespan::Arena& arena) { member.push_back(arena); };

template <class Field, class M>
[[gnu::always_inline]] inline auto& member_of(M& message) {
  if constexpr (requires { Field::alternative; }) {
    return message.*Field::pointer.*Field::alternative;
  } else {
    return message.*Field::pointer;
  }
}

template <Message M>
std::uint64_t read(const M& message);

template <class T>
[[gnu::always_inline]] inline std::uint64_t read_value(const T& value) {
  if constexpr (Message<T>) {
    return 1 + read(value);
  } else {
    return weigh(value);
  }
}

template <class K, class V>
[[gnu::always_inline]] inline std::uint64_t read_value(const wirespan::Entry<K, V>& entry) {
  return (Message<V> ? 0 : 1) + weigh(entry.key) + read_value(entry.value);
}

template <class T>
[[gnu::always_inline]] inline std::uint64_t read_member(const T& member) {
  if constexpr (Sequence<T>) {
    std::uint64_t sum = 0;
    for (const auto& element : member) sum += read_value(element);
    return sum;
  } else if constexpr (MayBeAbsent<T>) {
    return member.has_value() ? read_value(member()) : 0;
  } else {
    return weigh(member);
  }
}

template <class M, class... Fields>
[[gnu::always_inline]] inline std::uint64_t read_members([[maybe_unused]] const M& message,
                                                         wirespan::Table<Fields...> /*table*/) {
  std::uint64_t sum = 0;
  ((sum += read_member(member_of<Fields>(message))), ...);
  return sum;
}

/// The checksum of every field.
template <Message M>
std::uint64_t read(const M& message) {
  return read_members(message, typename wirespan::Schema<M>::Fields{});
}

/// Replaces every view of wire bytes, at every depth, with structs and arrays in the arena.
template <class T>
void materialise(T& part, wirespan::Arena& arena) {
  if constexpr (Message<T>) {
    [&]<class... Fields>(wirespan::Table<Fields...>) {
      (materialise(member_of<Fields>(part), arena), ...);
    }(typename wirespan::Schema<T>::Fields{});
  } else if constexpr (Sequence<T>) {
    if (part.empty()) return;
    // Not by Arena::array, which would move the text out of the input too.
    using Element = typename T::value_type;
    const std::size_t size = part.size();
    const std::span elements(static_cast<Element*>(arena.allocate(size, sizeof(Element))), size);
    std::uninitialized_copy(part.begin(), part.end(), elements.begin());
    for (auto& element : elements) materialise(element, arena);
    part = elements;
  } else if constexpr (requires { requires Message<std::remove_cv_t<decltype(part())>>; }) {
    if (part.has_value()) part.edit(arena, [&](auto& child) { materialise(child, arena); });
  } else if constexpr (requires { part.key; }) {
    materialise(part.value, arena);
  }
}

template <class M>
void serialize(const M& message, std::span<char> buffer, Tally& tally) {
  const auto written = wirespan::encode(message, buffer);
  check(written);
  tally.add_output(written->data(), written->size());
}

/// Adds a row that decodes each message and then calls `work(message, tally)`.
template <class M, class Work>
void add_decoding(Suite& suite, Row row, const Input& input, Work work) {
  suite.add(row, input, "wirespan", [work](std::string_view bytes, Tally& tally) {
    auto message = wirespan::decode<M>(bytes);
    check(message);
    work(*message, tally);
  });
}

template <class M>
std::vector<M>& decode_all(Suite& suite, const Input& input) {
  auto& messages = suite.make<std::vector<M>>();
  for (const auto bytes : input.messages) {
    const auto message = wirespan::decode<M>(bytes);
    if (!message) fail(input.name + ": " + std::string(message.error().message()));
    messages.push_back(*message);
  }
  return messages;
}

template <class M>
void add_reading_rows(Suite& suite, const Input& input) {
  add_decoding<M>(suite, rows::decode, input, [](const M& message, Tally& tally) {
    keep(message);
    tally.add(1);
  });
  add_decoding<M>(suite, rows::accessors, input,
                  [](const M& message, Tally& tally) { tally.add(read(message)); });
}

template <class M>
void add_file_rows(Suite& suite, const Input& input) {
  add_reading_rows<M>(suite, input);
  auto& arena = suite.make<wirespan::Arena>();
  std::vector<M>& messages = decode_all<M>(suite, input);
  for (M& message : messages) materialise(message, arena);
  suite.add(rows::encode, input, "wirespan", messages,
            [buffer = suite.output_buffer(input)](const M& message, Tally& tally) {
              serialize(message, buffer, tally);
            });
}

}
