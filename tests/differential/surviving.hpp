// Every operation on a message whose bytes have changed. Values are unspecified then, so this
// checks only what still holds; a guard page or a sanitizer checks the rest.
#pragma once

#include <wirespan/pieces.hpp>
#include <wirespan/text.hpp>

#include "agreement.hpp"

namespace differential {

/// Unpacks and grows each part of one level.
template <wirespan::Message M>
void open_parts(M& message, wirespan::Arena& arena) {
  wirespan::for_each_field(message, [&](auto, auto& member) {
    const auto nothing = [](auto&) {};
    if constexpr (requires { member.edit(arena, nothing); }) member.edit(arena, nothing);
    if constexpr (requires { member.push_back(arena); }) member.push_back(arena);
  });
}

template <wirespan::Message M>
void use_in_every_way(const M& message, const M& other) {
  for (const Way way : all_ways) {
    Listing out;
    Walk(out, way, false).value(message);
  }
  for (const bool canonical : {false, true}) {
    const wirespan::EncodeOptions options{.canonical = canonical, .extensions = known_to<M>};
    const auto size = wirespan::encoded_size(message, options);
    std::vector<char> buffer(size.value_or(100));
    const auto written = wirespan::encode(message, buffer, options);
    expect(!written || written->size() == size.value_or(0), "encoded_size is the size");
  }
  expect(wirespan::equal(message, message, known_to<M>), "a message equals itself");
  expect(!(message == other) || wirespan::hash(message) == wirespan::hash(other), "hashes agree");
  expect(wirespan::to_text(message, {.extensions = known_to<M>}).size() < 1 << 26, "text ends");
  must(wirespan::missing_required(message, known_to<M>), "missing_required");
}

/// Decodes `bytes`, which must be well-formed, calls `change` to alter them, and uses the message
/// and its parts. `change` is called again while the message is being written to a sink.
template <wirespan::Message M>
void expect_survives(std::string_view bytes, const std::function<void()>& change) {
  wirespan::Arena arena;
  const M message = decoded<M>(bytes);
  M opened = message;
  open_parts(opened, arena);
  const M before = must(wirespan::clone(message, arena), "clone");
  change();

  M merged = message;
  open_parts(merged, arena);
  must(wirespan::merge(merged, opened, arena, {.borrow = true}), "merge");
  use_in_every_way(message, before);
  use_in_every_way(merged, must(wirespan::clone(opened, arena), "clone"));
  for (const bool canonical : {false, true}) {
    char stage[16];
    const auto sink = [&](wirespan::Bytes) { return change(), true; };
    static_cast<void>(wirespan::encode_to_sink(
        opened, stage, sink, {.canonical = canonical, .partial = true, .extensions = known_to<M>}));
  }
}

}  // namespace differential
