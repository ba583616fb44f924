// protozero, which has no schema: it checks neither UTF-8 nor what it skips, and merges nothing.
#pragma once

#include <protozero/basic_pbf_writer.hpp>
#include <protozero/buffer_fixed.hpp>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "harness/suite.hpp"

namespace bench::protozero_side {

/// A view, unlike a `pbf_reader`, is passed in registers.
using Reader = std::uint64_t (*)(protozero::data_view);

template <Reader read>
void add_reading(Suite& suite, Row row, const Input& input) {
  suite.add(row, input, "protozero", [](std::string_view bytes, Tally& tally) {
    tally.add(read({bytes.data(), bytes.size()}));
  });
}

template <Reader read>
void add_file_rows(Suite& suite, const Input& input) {
  add_reading<read>(suite, rows::read, input);
}

template <Reader read>
void add_peek_row(Suite& suite, const Input& input) {
  add_reading<read>(suite, rows::peek, input);
}

/// Adds `write(item, writer)` twice: into a fixed buffer and into a string that is reused. Callers
/// mark their functions `flatten`, because protozero is fast only when it is inlined.
template <class Items, class Write>
void add_writing(Suite& suite, Row row, const Input& input, const Items& items, Write write) {
  suite.add(row, input, "protozero:fixed", items,
            [buffer = suite.output_buffer(input), write](const auto& item, Tally& tally) {
              protozero::fixed_size_buffer_adaptor out(buffer.data(), buffer.size());
              protozero::basic_pbf_writer<protozero::fixed_size_buffer_adaptor> writer(out);
              write(item, writer);
              tally.add_output(out.data(), out.size());
            });
  suite.add(row, input, "protozero:string", items,
            [&out = suite.make<std::string>(), write](const auto& item, Tally& tally) {
              out.clear();
              protozero::pbf_writer writer(out);
              write(item, writer);
              tally.add_output(out.data(), out.size());
            });
}

}
