// Real files: the corpus, Google's benchmark messages, or the user's own.
#include "corpus/sides.hpp"
#include "harness/part.hpp"

void bench::add_wirespan(Suite& suite, const Input& input) { Part<Input>::add_all(suite, input); }

void bench::add_cases(Suite& suite) {
  for (const Input& input : suite.inputs()) add_every_side(suite, input);
}
