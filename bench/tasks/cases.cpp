// Whole jobs, from bytes to an answer or from values to bytes, on graphs and on traces.
#include "tasks/sides.hpp"

void bench::add_cases(Suite& suite) {
  const std::size_t files = suite.inputs().size();
  for (std::size_t index = 0; index < files; ++index) {
    const Input& input = suite.inputs()[index];
    if (input.type == "tensorflow.GraphDef") {
      tasks::add_protobuf(suite, input);
#ifdef BENCH_UPB
      tasks::add_upb(suite, input);
#endif
      tasks::add_protozero(suite, input);
      tasks::add_wirespan(suite, input);
    } else {
      const auto& batches = suite.make<tasks::Batches>(tasks::extract_spans(suite, input));
      add_protobuf(suite, batches);
      add_protozero(suite, batches);
      add_wirespan(suite, batches);
    }
  }
}
