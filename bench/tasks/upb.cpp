#include "tasks/sides.hpp"
#include "upb_readers.hpp"

namespace bench::tasks {

void add_upb(Suite& suite, const Input& graph) {
  namespace side = upb_side;
  using Graph = tensorflow_GraphDef;
  side::add_decoding<Graph>(
      suite, rename_row, graph, [](Graph* message, upb_Arena* arena, Tally& tally) {
        std::size_t count = 0;
        auto** const nodes = tensorflow_GraphDef_mutable_node(message, &count);
        tensorflow_NodeDef_set_name(nodes[count / 2], side::view(new_name));
        side::serialize(message, arena, tally);
      });
}

}
