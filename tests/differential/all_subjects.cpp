#include "subjects.hpp"

namespace differential {

std::vector<Subject> all_subjects() {
  std::vector<Subject> all = tangle_subjects();
#if !defined(TANGLE_ONLY)
  for (const auto& more : {wire_case_subjects(), tensorflow_subjects()}) {
    all.insert(all.end(), more.begin(), more.end());
  }
#endif
  return all;
}

}  // namespace differential
