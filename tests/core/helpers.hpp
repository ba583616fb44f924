// Short ways to spell inputs and compare outputs.
#pragma once

#include <string>
#include <vector>

#include <wirespan/wirespan.hpp>

#include "support/cases.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace p2 = wirecases::p2::wire;
namespace p3 = wirecases::p3::wire;
using support::from_hex;
using wirespan::ErrorCode;

/// The encoding in hex, or the error's message.
template <wirespan::Message M>
std::string hex_of(const M& message, const wirespan::EncodeOptions& options = {}) {
  const auto bytes = wirespan::encode_to<std::string>(message, options);
  return bytes ? support::to_hex(*bytes) : bytes.error().message();
}

template <wirespan::Message M>
wirespan::Owned<M> parse_hex(std::string_view hex, const wirespan::DecodeOptions& options = {}) {
  auto message = wirespan::Owned<M>::decode(from_hex(hex), options);
  if (!message) FAIL(message.error().message());
  return *std::move(message);
}

template <std::ranges::range R>
auto to_vector(const R& values) {
  return std::vector<std::ranges::range_value_t<R>>(values.begin(), values.end());
}

/// A length-delimited record.
inline std::string record(std::uint32_t number, const std::string& payload) {
  std::string bytes(payload.size() + 10, '\0');
  wirespan::RawWriter writer(bytes);
  writer.bytes(number, payload);
  bytes.resize((*writer.finish()).size());
  return bytes;
}
