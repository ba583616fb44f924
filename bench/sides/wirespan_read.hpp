// Reading every field with `wirespan::read`, as a user would write it: one recursive handler, and
// no hints for the compiler.
#pragma once

#include <wirespan/reader.hpp>

#include "sides/wirespan_check.hpp"

namespace bench::wirespan_side {

/// Adds the checksum of every field to `sum`.
struct AddFields {
  std::uint64_t& sum;

  void operator()(auto /*field*/, const auto& value) const { sum += weigh(value); }

  template <class M>
  void operator()(auto /*field*/, const wirespan::Reader<M>& message) const {
    ++sum;
    message.read(wirespan::on_any(*this));
  }

  void operator()(auto /*field*/, const auto& key, const auto& value) const {
    sum += 1 + weigh(key) + weigh(value);
  }

  template <class M>
  void operator()(auto /*field*/, const auto& key, const wirespan::Reader<M>& value) const {
    sum += 1 + weigh(key);
    value.read(wirespan::on_any(*this));
  }
};

template <class M>
void add_read_row(Suite& suite, const Input& input) {
  suite.add(rows::read, input, "wirespan", [](std::string_view bytes, Tally& tally) {
    std::uint64_t sum = 0;
    check(wirespan::read<M>(bytes, wirespan::on_any(AddFields{sum})));
    tally.add(sum);
  });
}

}
