// Output in pieces, against `encode_to`, which agreement.hpp holds to libprotobuf.
#pragma once

#include <memory>
#include <wirespan/pieces.hpp>

#include "agreement.hpp"
#include "random_wire.hpp"
#include "support/guarded_buffer.hpp"

namespace differential {

/// `memory` holds the arena and all that the message refers to.
template <wirespan::Message M>
void expect_same_gather_list(const M& message, const wirespan::EncodeOptions& options,
                             wirespan::Arena& arena, std::span<const std::byte> memory) {
  std::string joined;
  for (const wirespan::Bytes piece :
       must(wirespan::encode_to_pieces(message, arena, options), "encode_to_pieces")) {
    expect(!piece.empty(), "no piece is empty");
    expect(std::less_equal()(memory.data(), piece.data()) &&
               std::less_equal()(piece.data() + piece.size(), memory.data() + memory.size()),
           "a piece lies in the message or in the arena");
    joined += piece;
  }
  expect_same(joined, encoded(message, options.canonical), "the gathered bytes");
}

template <wirespan::Message M>
void expect_same_sinking(const M& message, const wirespan::EncodeOptions& options, Dice& dice) {
  const std::string expected = encoded(message, options.canonical);
  const std::size_t stages[] = {1 + dice.below(20), size_near_a_threshold(dice),
                                std::max<std::size_t>(expected.size(), 2) - 1 + dice.below(3)};
  const std::size_t size = stages[dice.below(std::size(stages))];
  const support::GuardedBuffer memory(size);
  const std::span<std::uint8_t> stage = dice.one_in(2) ? memory.first(size) : memory.last(size);

  std::string joined;
  std::size_t calls = 0;
  const auto keep = [&](wirespan::Bytes piece) { return joined += piece, ++calls, true; };
  expect(must(wirespan::encode_to_sink(message, stage, keep, options), "encode_to_sink") ==
             expected.size(),
         "encode_to_sink gives the size");
  expect_same(joined, expected, "the bytes given to a sink");

  if (calls == 0) return;
  std::size_t left = 1 + dice.bits() % calls;
  const auto give_up = [&](wirespan::Bytes) { return --left != 0; };
  const auto stopped = wirespan::encode_to_sink(message, stage, give_up, options);
  expect(stopped.error().code() == wirespan::ErrorCode::io_failure,
         "a sink that fails is reported");
  expect(left == 0, "a sink that fails is not called again");
}

/// For the message as decoded and as structs. Returns whether the bytes were good.
template <wirespan::Message M>
bool expect_same_pieces(std::string_view input, Dice& dice) {
  if (!wirespan::validate<M>(input, {.partial = true, .extensions = known_to<M>})) return false;
  // Only short inputs are dense in sub-messages, each of which becomes a struct.
  const std::size_t size =
      4096 * (16 + std::min<std::size_t>(input.size(), 1024)) + 64 * input.size();
  const auto storage = std::make_unique_for_overwrite<std::byte[]>(size);
  const std::span memory(storage.get(), size);
  wirespan::Arena arena(memory);
  const M lazy = decoded<M>(arena.copy(input));
  for (const M& message : {lazy, must(wirespan::clone(lazy, arena), "clone")}) {
    for (const bool canonical : {false, true}) {
      const wirespan::EncodeOptions options{
          .canonical = canonical, .partial = true, .extensions = known_to<M>};
      expect_same_gather_list(message, options, arena, memory);
      expect_same_sinking(message, options, dice);
    }
  }
  return true;
}

}  // namespace differential
