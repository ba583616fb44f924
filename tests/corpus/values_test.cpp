// The values in real files, against libprotobuf's.
#include <wirespan/tensorflow/core/protobuf/saved_model.wirespan.hpp>
#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>

#include "differential/agreement.hpp"
#include "support/corpus.hpp"
#include "support/linting.hpp"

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

struct CorpusType {
  std::string_view name;
  void (*read)(std::string_view bytes, const Oracle& oracle);
};

template <wirespan::Message M>
CorpusType corpus_type() {
  if constexpr (support::linting && !std::is_same_v<M, tensorflow::wire::DeviceAttributes>) {
    return {};
  } else {
    return {wirespan::type_name<M>, [](std::string_view bytes, const Oracle& oracle) {
              expect_same_values(must(wirespan::decode<M>(bytes), "decode"), oracle);
            }};
  }
}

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

TEST_CASE("corpus files have libprotobuf's values", "[corpus]") {
  if (support::skipped_without_corpus()) return;
  const std::vector<CorpusType> types = corpus_types();
  std::size_t count = 0;
  for (const support::CorpusFile& file : support::corpus_files()) {
    // tests/streams compares TensorFlow's framed files.
    if (file.framing != "none" && file.message.starts_with("tensorflow.")) continue;
    INFO(file.path << " (if its type is not found, configure again with WIRESPAN_CORPUS set)");
    const auto type = std::ranges::find(types, file.message, &CorpusType::name);
    REQUIRE(type != types.end());
    // The other schemas have no map, and only for maps does a DynamicMessage differ.
    const Oracle oracle =
        file.message.starts_with("tensorflow.")
            ? Oracle::generated(file.message)
            : Oracle::dynamic(file.message, support::read_corpus("schemas.binpb"));
    for (const std::string& bytes : file.messages) {
      const Oracle expected = oracle.fresh();
      REQUIRE(expected.merge(bytes));
      CHECK_NOTHROW(type->read(bytes, expected));
      ++count;
    }
  }
  CHECK(count >= (support::corpus_is_whole() ? 17U : 13U) + 40);
}

}  // namespace
}  // namespace differential
