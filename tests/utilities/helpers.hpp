// What the tests of the utilities share.
#pragma once

#include <tangle2.pb.h>

#include <tangle2.wirespan.hpp>
#include <wirespan/google/protobuf/any.wirespan.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/wirespan.hpp>

#include "differential/random_wire.hpp"
#include "support/cases.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace utilities {

namespace pb = google::protobuf;
namespace known = google::protobuf::wire;
namespace p2 = wirecases::p2::wire;
namespace p3 = wirecases::p3::wire;
using differential::Dice;
using wirespan::ErrorCode;

template <class M>
wirespan::Owned<M> parsed(std::string_view text, const wirespan::ParseOptions& options = {}) {
  return wirespan::from_text<M>(text, options).value();
}

/// Well-formed bytes in any spelling, for libprotobuf's class `Theirs`.
template <class Theirs>
std::string random_bytes(Dice& dice, std::size_t records = 40) {
  const auto type = differential::Oracle::generated(Theirs::descriptor()->full_name());
  return differential::random_wire(type, dice, records);
}

template <class Theirs>
Theirs their_message(const std::string& bytes) {
  Theirs message;
  REQUIRE(message.ParsePartialFromString(bytes));
  return message;
}

template <class M>
wirespan::Owned<M> our_message(const std::string& bytes) {
  return wirespan::Owned<M>::decode(bytes, {.partial = true}).value();
}

}
