// What the tests of both formats share.
#pragma once

#include <kinds.wirespan.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/wirespan.hpp>

#include "support/cases.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace formats {

namespace known = google::protobuf::wire;
namespace p2 = wirecases::p2::wire;
namespace p3 = wirecases::p3::wire;
using kinds::wire::Kinds;

inline constexpr wirespan::Extensions extensions =
    wirespan::extensions<p2::x_i32, p2::x_leaf, p2::x_packed, p2::x_hue, kinds::wire::Item::item>;
inline constexpr wirespan::Types types =
    wirespan::types<p3::All, p2::Need, known::Any, known::Duration>;
inline constexpr wirespan::ParseOptions listed{.extensions = extensions, .types = types};

/// A parser's result: the message on one line, or the error.
template <class Parsed>
std::string outcome(const Parsed& parsed) {
  if (!parsed) return parsed.error().message();
  return wirespan::to_text(**parsed, {.one_line = true, .extensions = extensions, .types = types});
}

/// An input and its outcome.
struct Case {
  std::string_view input;
  std::string_view expected;
};

inline std::string repeat(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- != 0) all += text;
  return all;
}

/// Calls `check(message, row)` with each good wire case, decoded.
void for_each_wire_case(auto check) {
  std::size_t count = 0;
  for (const support::WireCase& row : support::wire_cases()) {
    const auto attempt = [&]<class M>(const M&) {
      if (row.verdict != "ok" || row.message != wirespan::Schema<M>::name) return;
      INFO(row.name);
      const auto message = wirespan::decode<M>(row.input, {.extensions = extensions});
      REQUIRE(message);
      check(*message, row);
      ++count;
    };
    attempt(p2::All{});
    attempt(p2::NeedBox{});
    attempt(p3::All{});
  }
  CHECK(count > 50);
}

}
