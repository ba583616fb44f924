// Whole jobs, from bytes to an answer or from values to bytes, on graphs, Examples and traces.
#include "harness/part.hpp"
#include "tasks/sides.hpp"

void bench::add_cases(Suite& suite) {
  const std::size_t files = suite.inputs().size();
  for (std::size_t index = 0; index < files; ++index) {
    const Input& input = suite.inputs()[index];
    if (input.type == tasks::graph_type) {
      tasks::add_protobuf(suite, input);
#ifdef BENCH_UPB
      tasks::add_upb(suite, input);
#endif
      tasks::add_protozero(suite, input);
      Part<Input>::add_all(suite, input);
    } else if (input.type == tasks::example_type) {
      const tasks::Examples examples{input};
      add_protobuf(suite, examples);
      Part<tasks::Examples>::add_all(suite, examples);
    } else {
      const auto& batches = suite.make<tasks::Batches>(tasks::extract_spans(suite, input));
      add_protobuf(suite, batches);
      add_protozero(suite, batches);
      Part<tasks::Batches>::add_all(suite, batches);
    }
  }
}
