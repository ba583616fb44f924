// How the steps and the memory of `diff` grow.
#include <cmath>
#include <random>
#include <tangle3.wirespan.hpp>
#include <wirespan/diff.hpp>

#include "support/catch.hpp"
#include "support/heap.hpp"
#include "support/steps.hpp"

namespace {

using tangle::wire::Plain;
using wirespan::DiffOptions;
using Place = std::array<double, 2>;

/// How the steps grow for two unordered lists of points, with a margin of 1. `place` gets the index
/// of a point, the side of a square that would hold them all, and whether it is the second list's.
double growth_of_clouds(const std::function<Place(double, double, bool)>& place) {
  return support::growth(400, [&](std::size_t count) {
    std::array<std::vector<Plain>, 2> clouds;
    for (const bool second : {false, true}) {
      std::vector<Plain>& cloud = clouds[second ? 1 : 0];
      for (std::size_t i = 0; i < count; ++i) {
        const auto [x, y] = place(static_cast<double>(i), std::sqrt(count), second);
        cloud.push_back({.real = x, .pick = {.ratio = static_cast<float>(y)}});
      }
      if (second) std::ranges::reverse(cloud);
    }
    return support::steps_of([&] {
      CHECK(wirespan::diff(Plain{.parts = clouds[0]}, Plain{.parts = clouds[1]},
                           {.unordered = {"parts"}, .margin = 1})
                .has_value());
    });
  });
}

TEST_CASE("unordered messages within a margin take n log n steps") {
  const auto moved = [](double distance, auto place) {
    return growth_of_clouds([=](double i, double side, bool second) {
      Place point = place(i, side);
      point[1] += second ? distance : 0;
      return point;
    });
  };
  const auto line = [](double i, double) { return Place{5 * i, 0}; };
  const auto slope = [](double i, double) { return Place{5 * i, -5 * i}; };
  const auto heap = [](double, double) { return Place{3, 3}; };
  const auto grid = [](double i, double side) {
    return Place{5 * std::fmod(i, side), 5 * std::floor(i / side)};
  };
  for (const double distance : {0.0, 0.5, 1.5}) {
    INFO(distance);
    CHECK(moved(distance, line) < support::n_log_n);
    CHECK(moved(distance, slope) < support::n_log_n);
    CHECK(moved(distance, heap) < support::n_log_n);
    CHECK(moved(distance, grid) < support::n_log_n);
  }

  std::mt19937 engine(1);
  const auto noise = [&] { return static_cast<double>(engine() % 1000) / 1000; };
  CHECK(growth_of_clouds([&](double i, double side, bool) {
          return Place{3 * std::fmod(i, side) + noise(), 3 * std::floor(i / side) + noise()};
        }) < support::n_log_n);
  CHECK(growth_of_clouds([&](double, double, bool second) {
          return Place{noise() / 2, noise() + (second ? 0.8 : 0)};
        }) < support::n_log_n);
}

TEST_CASE("unordered lists in unordered lists are not tried again at each level") {
  const auto growth = support::growth(10, [](std::size_t depth) {
    std::array<std::vector<Plain>, 2> chains;
    for (const std::size_t side : {0U, 1U}) {
      std::vector<Plain>& chain = chains[side];
      chain.resize(depth);
      for (std::size_t i = 0; i + 1 < depth; ++i) chain[i].parts = std::span(&chain[i + 1], 1);
      chain.back().real = side == 0 ? 0 : 9;
      chain.back().pick = {.ratio = side == 0 ? 9.0F : 0.0F};
    }
    return support::steps_of([&] {
      const DiffOptions options{.unordered = {"tangle.Plain.parts"}, .margin = 1};
      CHECK(wirespan::diff(chains[0][0], chains[1][0], options).value().size() == 2);
    });
  });
  CHECK(growth < 20);  // Each level digests those below, so it is quadratic in the depth.
}

TEST_CASE("ignoring each element by its own path takes n log n steps") {
  const auto growth = support::growth(300, [](std::size_t count) {
    const std::vector<Plain> ones(count, {.count = 1});
    const std::vector<Plain> twos(count, {.count = 2});
    DiffOptions options;
    for (std::size_t i = 0; i < count; ++i)
      options.ignore.push_back("parts[" + std::to_string(i) + "].count");
    return support::steps_of([&] {
      CHECK(wirespan::diff(Plain{.parts = ones}, Plain{.parts = twos}, options).value().empty());
    });
  });
  CHECK(growth < support::n_log_n);
}

TEST_CASE("a comparison allocates a small multiple of its inputs") {
  const auto bytes_for_each_byte = [](const std::string& bytes, const DiffOptions& options) {
    const auto differ = wirespan::Differ::create(wirespan::descriptor<Plain>(), options).value();
    const Plain message = wirespan::decode<Plain>(bytes).value();
    const std::size_t before = support::heap.bytes;
    CHECK(differ.compare(message, message).value().empty());
    return (support::heap.bytes - before) / (2 * bytes.size());
  };
  const std::vector<std::uint64_t> numbers(50'000, 1);
  const std::string list = wirespan::encode_to<std::string>(Plain{.wide = numbers}).value();
  CHECK(bytes_for_each_byte(list, {}) == 0);
  CHECK(bytes_for_each_byte(list, {.unordered = {"wide"}}) <= 8);
  std::string unknown;
  for (int i = 0; i < 20'000; ++i) unknown += "\xa0\x01\x01";
  CHECK(bytes_for_each_byte(unknown, {}) <= 3);
}

}
