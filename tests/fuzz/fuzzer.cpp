// libFuzzer's entry points. WIRESPAN_FUZZ_TARGET names the target.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "targets.hpp"

namespace {

const fuzz::Target& chosen_target() {
  static const fuzz::Target chosen = [] {
    const char* const name = std::getenv("WIRESPAN_FUZZ_TARGET");
    for (const fuzz::Target& target : fuzz::all_targets()) {
      if (name != nullptr && target.name == name) return target;
    }
    std::fputs("set WIRESPAN_FUZZ_TARGET to one of these:\n", stderr);
    for (const fuzz::Target& target : fuzz::all_targets()) {
      std::fprintf(stderr, "  %s\n", std::string(target.name).c_str());
    }
    std::_Exit(2);
  }();
  return chosen;
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

/// Refuses a wrong name before any input is blamed for it.
extern "C" int LLVMFuzzerInitialize(int*, char***) {
  chosen_target();
  return 0;
}

/// Now and then it starts from a fresh good input, so there are no seed files to keep.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  fuzz::Dice dice(seed);
  if (!dice.one_in(16)) return LLVMFuzzerMutate(data, size, max_size);
  return chosen_target().seed(dice).copy(data, max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen_target().run({data, size});
  return 0;
}
