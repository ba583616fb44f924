// Every row of cases.tsv, through `Mutable`.
#include "support/wire_cases.hpp"
#include "helpers.hpp"

namespace {

template <class M>
void check_owning_case(const support::WireCase& row) {
  const wirespan::Extensions known =
      wirespan::extensions<p2::x_i32, p2::x_leaf, p2::x_packed, p2::x_hue>;
  const auto message = wirespan::decode<Mutable<M>>(row.input, {.extensions = known});
  const auto lazy = wirespan::decode<M>(row.input, {.extensions = known});
  REQUIRE(message.has_value() == (row.verdict == "ok"));
  CHECK(message.error().message() == lazy.error().message());
  if (!message) return;

  const wirespan::EncodeOptions canonical{.canonical = true, .extensions = known};
  const std::string expected =
      row.canonical.value_or(wirespan::encode_to<std::string>(*lazy, canonical).value());
  CHECK(wirespan::encode_to<std::string>(*message, canonical).value() == expected);
  const std::string plain = bytes_of(*message);
  CHECK(wirespan::encode_to<std::string>(wirespan::decode<M>(plain).value(), canonical).value() ==
        expected);
  CHECK(wirespan::to_mutable(*lazy).value() == *message);
}

TEST_CASE("the wire cases get their verdicts and canonical bytes through Mutable") {
  support::check_wire_cases(
      []<class M>(const support::WireCase& row) { check_owning_case<M>(row); });
}

}
