#include "packed/sides.hpp"
#include "upb_readers.hpp"

namespace bench::packed {
namespace {

namespace side = upb_side;

template <class M, auto values_of>
void add_numbers(Suite& suite, const Input& input) {
  side::add_file_rows<M>(suite, input);
  side::add_decoding<M>(suite, array_row, input, [](const M* message, upb_Arena*, Tally& tally) {
    std::size_t count = 0;
    const auto* const values = values_of(message, &count);
    tally.add_output(values, count);
  });
}

}

void add_upb(Suite& suite, const Input& input) {
  if (input.type == "packed.Int32s") add_numbers<packed_Int32s, packed_Int32s_values>(suite, input);
  if (input.type == "packed.Int64s") add_numbers<packed_Int64s, packed_Int64s_values>(suite, input);
  if (input.type == "packed.Floats") add_numbers<packed_Floats, packed_Floats_values>(suite, input);
  if (input.type == "packed.Texts") side::add_file_rows<packed_Texts>(suite, input);
}

}
