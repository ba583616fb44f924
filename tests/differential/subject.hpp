// The checks for one message type with the type erased, so that each schema is compiled once.
#pragma once

#include "editing.hpp"
#include "peeking.hpp"
#include "subjects.hpp"

namespace differential {

template <wirespan::Message M>
void expect_same_building(const Oracle& oracle) {
  wirespan::Arena arena;
  const M built = Builder(arena).message<M>(oracle);
  // Extensions are written with the unknown fields, which only canonical output sorts in.
  expect_same(encoded(built, !known_to<M>.empty()), oracle.canonical(), "the bytes from values");
  expect_same_message(built, oracle);
}

template <wirespan::Message M>
Verdict expect_same_verdict_alone(std::string_view input) {
  const std::vector<char> exact(input.begin(), input.end());
  return expect_same_verdict<M>({exact.data(), exact.size()}, oracle_for<M>());
}

/// `Peeks` costs an instance of `peek` for every field of every type that an `M` can hold.
template <wirespan::Message M, bool Peeks = true>
Subject subject() {
  Subject made{wirespan::type_name<M>,
               expect_same_verdict_alone<M>,
               expect_same_reading<M>,
               expect_same_building<M>,
               expect_same_edits<M>,
               nullptr,
               [](std::string_view bytes) { return encoded(decoded<M>(bytes)); }};
  if constexpr (Peeks) made.peek = expect_peek_agrees<M>;
  return made;
}

}  // namespace differential
