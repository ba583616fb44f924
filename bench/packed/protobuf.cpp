#include "packed/sides.hpp"
#include "protobuf_readers.hpp"

namespace bench::packed {
namespace {

namespace side = protobuf_side;

template <class M>
void add_numbers(Suite& suite, const Input& input) {
  side::add_file_rows<M>(suite, input);
  side::add_decoding<M>(suite, array_row, input, [](const M& message, Tally& tally) {
    tally.add_output(message.values().data(), static_cast<std::size_t>(message.values_size()));
  });
}

}

void add_protobuf(Suite& suite, const Input& input) {
  if (input.type == "packed.Int32s") add_numbers<::packed::Int32s>(suite, input);
  if (input.type == "packed.Int64s") add_numbers<::packed::Int64s>(suite, input);
  if (input.type == "packed.Floats") add_numbers<::packed::Floats>(suite, input);
  if (input.type == "packed.Texts") side::add_file_rows<::packed::Texts>(suite, input);
}

}
