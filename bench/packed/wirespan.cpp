#include "sides/wirespan.hpp"

#include "packed.wirespan.hpp"
#include "packed/sides.hpp"

namespace bench::packed {
namespace {

namespace side = wirespan_side;
namespace wire = ::packed::wire;

template <class M>
void add_numbers(Suite& suite, const Input& input) {
  side::add_file_rows<M>(suite, input);
  auto& array = suite.make<std::vector<typename decltype(M::values)::value_type>>(input.largest);
  side::add_decoding<M>(suite, array_row, input, [&array](const M& message, Tally& tally) {
    tally.add_output(array.data(), message.values.copy_to(array));
  });
}

}

void add_wirespan(Suite& suite, const Input& input) {
  if (input.type == "packed.Int32s") add_numbers<wire::Int32s>(suite, input);
  if (input.type == "packed.Int64s") add_numbers<wire::Int64s>(suite, input);
  if (input.type == "packed.Floats") add_numbers<wire::Floats>(suite, input);
  if (input.type == "packed.Texts") side::add_file_rows<wire::Texts>(suite, input);
}

}
