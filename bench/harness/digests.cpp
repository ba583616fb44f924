// Outputs may differ in map order or white space, so libprotobuf judges what they mean.
#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include "harness/suite.hpp"

namespace bench {
namespace {

namespace pb = google::protobuf;

std::unique_ptr<pb::Message> new_message(const Input& input) {
  const auto* type = pb::DescriptorPool::generated_pool()->FindMessageTypeByName(input.type);
  if (type == nullptr) fail("libprotobuf does not know " + input.type);
  return std::unique_ptr<pb::Message>(
      pb::MessageFactory::generated_factory()->GetPrototype(type)->New());
}

std::uint64_t digest(const Input& input, bool parsed, const pb::Message& message) {
  if (!parsed) fail("libprotobuf cannot read the output");
  std::string bytes;
  {
    pb::io::StringOutputStream stream(&bytes);
    pb::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    require(message.SerializeToCodedStream(&coded));
  }
  return same_bytes(input, bytes);
}

}

std::uint64_t same_message(const Input& input, std::string_view output) {
  const auto message = new_message(input);
  return digest(input, message->ParseFromString(std::string(output)), *message);
}

std::uint64_t same_text_message(const Input& input, std::string_view output) {
  const auto message = new_message(input);
  const bool parsed = pb::TextFormat::ParseFromString(std::string(output), message.get());
  return digest(input, parsed, *message);
}

std::uint64_t same_json_message(const Input& input, std::string_view output) {
  const auto message = new_message(input);
  const bool parsed = pb::util::JsonStringToMessage(std::string(output), message.get()).ok();
  return digest(input, parsed, *message);
}

}
