// Real files through both formats, between wirespan and libprotobuf in every direction.

#include "support/corpus.hpp"
#include "support/linting.hpp"

#if defined(WITH_CORPUS_SCHEMAS)

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include <google/protobuf/descriptor.wirespan.hpp>
#include <mvt/vector_tile.wirespan.hpp>
#include <onnx/onnx.wirespan.hpp>
#include <opentelemetry/proto/collector/trace/v1/trace_service.wirespan.hpp>
#include <pprof/profile.wirespan.hpp>
#include <wirespan/json.hpp>
#include <wirespan/tensorflow/core/protobuf/config.wirespan.hpp>
#include <wirespan/tensorflow/core/protobuf/saved_model.wirespan.hpp>
#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/wirespan.hpp>

namespace {

namespace pb = google::protobuf;
namespace tf = tensorflow::wire;

/// What `protoc --decode` uses: messages made from the descriptor set, and the default printer.
class Oracle {
 public:
  Oracle() {
    pb::FileDescriptorSet set;
    REQUIRE(set.ParseFromString(support::read_corpus("schemas.binpb")));
    for (const pb::FileDescriptorProto& file : set.file())
      REQUIRE(pool_.BuildFile(file) != nullptr);
  }

  std::unique_ptr<pb::Message> make(const std::string& type) {
    return std::unique_ptr<pb::Message>(
        factory_.GetPrototype(pool_.FindMessageTypeByName(type))->New());
  }

 private:
  pb::DescriptorPool pool_;
  pb::DynamicMessageFactory factory_;
};

// The doubled parentheses keep Catch2 from printing megabytes.
template <class M>
bool check_as(const support::CorpusFile& file, pb::Message& theirs) {
  if (file.message != wirespan::Schema<M>::name) return false;
  const auto decoded = wirespan::decode<M>(file.messages.at(0));
  REQUIRE(decoded);
  REQUIRE(theirs.ParseFromString(file.messages[0]));
  std::string their_text;
  REQUIRE(pb::TextFormat::PrintToString(theirs, &their_text));
  CHECK((wirespan::to_text(*decoded) == their_text));

  // Neither format can carry unknown fields back.
  theirs.DiscardUnknownFields();
  const std::string known = theirs.SerializeAsString();
  const auto canonical = [](const M& message) {
    return *wirespan::encode_to<std::string>(message, {.canonical = true});
  };
  const std::string expected = canonical(*wirespan::decode<M>(known));
  const auto we_read = [&](const auto& parsed) {
    if (!parsed) FAIL(parsed.error().message());
    return canonical(**parsed) == expected;
  };
  const auto they_read = [&](bool parsed) {
    const std::string bytes = theirs.SerializeAsString();
    return parsed && canonical(*wirespan::decode<M>(bytes)) == expected;
  };

  std::string their_json;
  REQUIRE(pb::util::MessageToJsonString(theirs, &their_json).ok());
  CHECK(we_read(wirespan::from_json<M>(their_json)));

  const std::string text = wirespan::to_text(*decoded, {.unknown_fields = false});
  CHECK(we_read(wirespan::from_text<M>(text)));
  CHECK(they_read(pb::TextFormat::ParseFromString(text, &theirs)));

  const auto json = wirespan::to_json(*decoded);
  if (!json) FAIL(json.error().message());
  CHECK(we_read(wirespan::from_json<M>(*json)));
  CHECK(they_read(pb::util::JsonStringToMessage(*json, &theirs).ok()));
  return true;
}

template <class... M>
bool check_as_one_of(const support::CorpusFile& file, pb::Message& theirs) {
  if constexpr (support::linting) {
    return check_as<tf::DeviceAttributes>(file, theirs);
  } else {
    return (check_as<M>(file, theirs) || ...);
  }
}

}

TEST_CASE("every unframed corpus file survives text and JSON", "[corpus]") {
  if (support::skipped_without_corpus()) return;
  Oracle oracle;
  std::size_t count = 0;
  for (const support::CorpusFile& file : support::corpus_files()) {
    if (file.framing != "none") continue;
    INFO(file.path);
    const bool listed = check_as_one_of<
        tf::GraphDef, tf::RunMetadata, tf::ConfigProto, tf::DeviceAttributes, tf::RecvTensorRequest,
        tf::SavedModel, vector_tile::wire::Tile, onnx::wire::ModelProto,
        perftools::profiles::wire::Profile, pb::wire::FileDescriptorSet,
        opentelemetry::proto::collector::trace::v1::wire::ExportTraceServiceRequest>(
        file, *oracle.make(file.message));
    CHECK(listed);
    ++count;
  }
  CHECK(count >= (support::corpus_is_whole() ? 17U : 13U));
}

#else

TEST_CASE("every unframed corpus file survives text and JSON", "[corpus]") {
  if (support::skipped_without_corpus()) return;
  FAIL("WIRESPAN_CORPUS was not set when this build was configured: configure it again");
}

#endif
