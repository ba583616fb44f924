// Each adds its library's rows for one file. driver/generate.py writes them, since they name the
// types of whichever schema is being measured.
#pragma once

#include "harness/suite.hpp"

namespace bench {

void add_wirespan(Suite& suite, const Input& input);
void add_protobuf(Suite& suite, const Input& input);
void add_upb(Suite& suite, const Input& input);
void add_protozero(Suite& suite, const Input& input);

inline void add_every_side(Suite& suite, const Input& input) {
  add_protobuf(suite, input);
#ifdef BENCH_UPB
  add_upb(suite, input);
#endif
  add_protozero(suite, input);
  add_wirespan(suite, input);
}

}
