// The checks for one message type with the type erased, so that each schema is compiled once.
#pragma once

#include "editing.hpp"
#include "peeking.hpp"
#include "pieces.hpp"
#include "rebuilding.hpp"
#include "reflecting.hpp"
#include "subjects.hpp"
#include "support/linting.hpp"
#include "writing.hpp"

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

template <wirespan::Message M>
Subject subject() {
  if constexpr (support::linting && !wirespan::type_name<M>.starts_with("tangle.")) {
    return {};
  } else {
    return {.name = wirespan::type_name<M>,
            .judge = expect_same_verdict_alone<M>,
            .read = expect_same_reading<M>,
            .build = expect_same_building<M>,
            .edit = expect_same_edits<M>,
            .reflect = expect_same_reflection<M>,
            .write = expect_same_writing<M>,
            .rebuild = expect_read_rebuilds<M>,
            .peek = expect_peek_agrees<M>,
            .pieces = expect_same_pieces<M>,
            .forward = [](std::string_view bytes) { return encoded(decoded<M>(bytes)); }};
  }
}

}  // namespace differential
