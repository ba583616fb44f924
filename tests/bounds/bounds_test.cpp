// The largest encoded size is one that a message reaches, and none passes.
#include <wirespan/bounds.hpp>
#include <wirespan/wirespan.hpp>

#include "sensor.wirespan.hpp"
#include "support/catch.hpp"

namespace {

using sensor::wire::Numbers;
using sensor::wire::Reading;
using wirespan::max_encoded_size;
using wirespan::MaxCount;
using wirespan::MaxLength;

constexpr std::int32_t lowest = std::numeric_limits<std::int32_t>::min();
constexpr Numbers widest{-1, ~0U, lowest, std::numeric_limits<std::int64_t>::min(), true, 1.0F, 1U};

template <std::size_t Size>
void fills_exactly(const auto& message) {
  std::array<std::byte, Size> buffer{};
  CHECK(wirespan::encode(message, buffer).value().size() == Size);
}

}  // namespace

TEST_CASE("a message of numbers needs no bounds") {
  STATIC_REQUIRE(max_encoded_size<Numbers> == 11 + 6 + 6 + 11 + 2 + 5 + 11);
  fills_exactly<max_encoded_size<Numbers>>(widest);
}

TEST_CASE("every kind of field takes a bound") {
  using Bounds =
      wirespan::Bounds<MaxLength<&Reading::name, 128>, MaxCount<&Reading::samples, 26>,
                       MaxCount<&Reading::notes, 2>, MaxLength<&Reading::notes, 3>,
                       MaxCount<&Reading::parts, 1>, wirespan::MaxKeyLength<&Reading::parts, 100>,
                       MaxLength<Reading::Place::Case::address, 9>,
                       MaxCount<&Reading::Extra::values, 2>, MaxCount<&Reading::before, 0>>;
  const std::string name(128, 'n');
  const std::vector<std::int32_t> samples(26, lowest);
  const std::array<wirespan::Bytes, 2> notes{"abc", "def"};
  const std::array<wirespan::Entry<wirespan::String, Numbers>, 1> parts{
      {{std::string_view(name).substr(0, 100), widest}}};
  const std::array values{1.0, 2.0};
  const Reading::Extra extra{.values = values};
  fills_exactly<max_encoded_size<Reading, Bounds>>(Reading{.name = name,
                                                           .samples = samples,
                                                           .notes = notes,
                                                           .parts = parts,
                                                           .place = {.address = "123456789"},
                                                           .extra = &extra});
}
