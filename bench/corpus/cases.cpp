// Real files: the corpus, or the user's own.
#include "corpus/sides.hpp"

void bench::add_cases(Suite& suite) {
  for (const Input& input : suite.inputs()) add_every_side(suite, input);
}
