#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>

#include "subject.hpp"

namespace differential {

std::vector<Subject> tensorflow_subjects() {
  namespace tf = tensorflow::wire;
  return {subject<tf::AllocatorMemoryUsed>(), subject<tf::DeviceAttributes>(),
          subject<tf::ThreadPoolOptionProto>(), subject<tf::NodeDef::ExperimentalDebugInfo>(),
          subject<tf::RecvTensorRequest>()};
}

}  // namespace differential
