#include <wirespan/tensorflow/core/protobuf/saved_model.wirespan.hpp>
#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>

#include "agreement.hpp"

// These are generated only where the corpus is at hand.
#if defined(WITH_CORPUS_SCHEMAS)
#include <google/protobuf/descriptor.wirespan.hpp>
#include <mvt/vector_tile.wirespan.hpp>
#include <onnx/onnx.wirespan.hpp>
#include <opentelemetry/proto/collector/metrics/v1/metrics_service.wirespan.hpp>
#include <opentelemetry/proto/collector/trace/v1/trace_service.wirespan.hpp>
#include <pprof/profile.wirespan.hpp>
#endif

namespace differential {
namespace {

template <wirespan::Message M>
CorpusType corpus_type() {
  return {wirespan::type_name<M>, [](std::string_view bytes, const Oracle& oracle) {
            expect_same_values(must(wirespan::decode<M>(bytes), "decode"), oracle);
          }};
}

}  // namespace

std::vector<CorpusType> corpus_types() {
  namespace tf = tensorflow::wire;
  return {
      corpus_type<tf::GraphDef>(),
      corpus_type<tf::RunMetadata>(),
      corpus_type<tf::ConfigProto>(),
      corpus_type<tf::DeviceAttributes>(),
      corpus_type<tf::RecvTensorRequest>(),
      corpus_type<tf::SavedModel>(),
#if defined(WITH_CORPUS_SCHEMAS)
      corpus_type<google::protobuf::wire::FileDescriptorSet>(),
      corpus_type<vector_tile::wire::Tile>(),
      corpus_type<onnx::wire::ModelProto>(),
      corpus_type<opentelemetry::proto::collector::trace::v1::wire::ExportTraceServiceRequest>(),
      corpus_type<
          opentelemetry::proto::collector::metrics::v1::wire::ExportMetricsServiceRequest>(),
      corpus_type<perftools::profiles::wire::Profile>(),
#endif
  };
}

}  // namespace differential
