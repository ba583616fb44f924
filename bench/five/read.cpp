#include "five.wirespan.hpp"
#include "five/values.hpp"
#include "harness/part.hpp"
#include "sides/wirespan_read.hpp"

namespace bench::five {
namespace {

namespace tf = tensorflow::wire;
using wirespan_side::add_read_row;

void add_rows(Suite& suite, const Workloads& workloads) {
  add_read_row<tf::AllocatorMemoryUsed>(suite, *workloads.memory.encoded);
  add_read_row<tf::DeviceAttributes>(suite, *workloads.device.encoded);
  add_read_row<tf::ThreadPoolOptionProto>(suite, *workloads.pool.encoded);
  add_read_row<tf::ExperimentalDebugInfo>(suite, *workloads.debug_info.encoded);
  add_read_row<tf::RecvTensorRequest>(suite, *workloads.request.encoded);
}

const Part<Workloads> part(add_rows);

}
}
