// Inputs made to provoke more than linear cost, each at two sizes. Field numbers are those of
// tests/schemas/cases2.proto and cases3.proto.
#include <protozero/varint.hpp>

#include "shapes/sides.hpp"

namespace bench::shapes {
namespace {

using Number = std::uint64_t;

std::string varint(Number value) {
  std::string bytes;
  protozero::write_varint(std::back_inserter(bytes), value);
  return bytes;
}

std::string scalar(Number field, Number value) { return varint(field * 8) + varint(value); }

std::string nested(Number field, const std::string& payload) {
  return varint((field * 8) + 2) + varint(payload.size()) + payload;
}

std::string group(Number field, const std::string& payload) {
  return varint((field * 8) + 3) + payload + varint((field * 8) + 4);
}

std::string wrapped(int times, std::string (*wrap)(const std::string&)) {
  std::string bytes = scalar(1, 1);
  for (int level = 0; level < times; ++level) bytes = wrap(bytes);
  return bytes;
}

/// Distinct for distinct indices, and in no order.
Number scrambled(Number index) { return (index * 2654435761U) % (Number{1} << 31U); }

std::string in_child(const std::string& payload) { return nested(18, payload); }

std::string fragment(Number index) { return nested(17, scalar(1, index) + scalar(4, 1)); }
std::string chain_of_8(Number /*index*/) { return wrapped(8, in_child); }
std::string chain_of_40(Number /*index*/) { return wrapped(40, in_child); }

std::string interleaved(Number index) {
  return scalar(41, index) + nested(55, "text") + nested(57, scalar(1, 1)) + scalar(42, index);
}

std::string distinct_entry(Number index) {
  return nested(71, scalar(1, scrambled(index)) + scalar(2, 1));
}

std::string repeated_entry(Number index) {
  return nested(71, scalar(1, scrambled(index % 1000)) + scalar(2, index));
}

std::string superseded_entry(Number index) {
  const std::string key = scalar(1, scrambled(index));
  return nested(3, key + nested(2, scalar(1, 1))) +
         nested(3, key + nested(2, scalar(1, 1) + scalar(2, 1)));
}

std::string known_groups(Number /*index*/) {
  return nested(58, wrapped(49, [](const std::string& in) { return group(91, nested(3, in)); }));
}

std::string unknown_groups(Number /*index*/) {
  return wrapped(100, [](const std::string& in) { return group(900, in); });
}

std::string unknown_field(Number index) { return scalar(900 + (index % 100), index); }

/// Adds `count` and then ten times `count` parts, end to end, as one message.
void add_shape(Suite& suite, const std::string& name, std::string_view type, Number count,
               std::string (*part)(Number), void (*add)(Suite&, const Input&) = add_operations) {
  for (const Number scale : {1U, 10U}) {
    std::string bytes;
    for (Number index = 0; index < count * scale; ++index) bytes += part(index);
    add(suite,
        suite.add_input(name + " x" + std::to_string(scale), std::string(type), {&bytes, 1}));
  }
}

void add_shapes(Suite& suite) {
  add_shape(suite, "fragments of one sub-message", proto3_all, 100'000, fragment);
  add_shape(suite, "fragments at each of 8 levels", proto3_all, 12'500, chain_of_8);
  add_shape(suite, "fragments at each of 40 levels", proto3_all, 2'500, chain_of_40, add_refusal);
  add_shape(suite, "interleaved repeated fields", proto3_all, 25'000, interleaved);
  add_shape(suite, "map entries with distinct keys", proto3_all, 100'000, distinct_entry);
  add_shape(suite, "map entries with 1,000 keys", proto3_all, 100'000, repeated_entry);
  add_shape(suite, "incomplete superseded entries", need_box, 50'000, superseded_entry);
  add_shape(suite, "groups and messages 99 deep", proto2_all, 250, known_groups);
  add_shape(suite, "unknown groups 100 deep", proto2_all, 250, unknown_groups);
  add_shape(suite, "unknown fields", proto3_all, 100'000, unknown_field);
}

}
}

void bench::add_cases(Suite& suite) { shapes::add_shapes(suite); }
