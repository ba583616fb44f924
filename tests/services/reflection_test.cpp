// The descriptor sets that server reflection takes, and what outside text becomes in a status.
#include <google/protobuf/descriptor.pb.h>

#include <wirespan/grpc_reflection.hpp>

#include "notes.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace services {
namespace {

namespace protocol = wirespan::detail::reflection;
using FileProto = google::protobuf::FileDescriptorProto;

/// The test's descriptor set, after a change to its only file.
std::string tally_set(const std::function<void(FileProto&)>& change) {
  google::protobuf::FileDescriptorSet set;
  REQUIRE(set.ParseFromString(support::read_built("tests/services/tally.binpb")));
  set.mutable_file(0)->clear_source_code_info();
  change(*set.mutable_file(0));
  return set.SerializeAsString();
}

Owned<protocol::Response> ask_for_symbol(const std::string& set, std::string_view symbol) {
  wirespan::GrpcReflection reflection;
  REQUIRE(reflection.load(set).error_message().empty());
  grpc::ServerBuilder builder;
  reflection.register_with(builder);
  const Loopback loopback(builder);
  constexpr wirespan::GrpcMethod<protocol::Request, protocol::Response,
                                 wirespan::GrpcKind::bidirectional>
      info{"/grpc.reflection.v1.ServerReflection/ServerReflectionInfo"};
  grpc::ClientContext context;
  auto stream = wirespan::GrpcStub(loopback.channel).open(info, context);
  stream.write({.file_containing_symbol = symbol});
  Owned<protocol::Response> response;
  REQUIRE(stream.read(response));
  return response;
}

TEST_CASE("joined sets may share a file, whose fullest copy is served") {
  const std::string plain = tally_set([](FileProto&) {});
  const std::string commented = tally_set([](FileProto& file) {
    file.mutable_source_code_info()->add_location()->set_leading_comments("A tally.");
  });
  const std::string with_option =
      tally_set([](FileProto& file) { file.mutable_options()->set_go_package("tally"); });
  const std::string with_inner_option = tally_set([](FileProto& file) {
    file.mutable_message_type(0)->mutable_field(0)->mutable_options()->set_deprecated(true);
  });
  for (const std::string& fuller : {plain, commented, with_option, with_inner_option}) {
    for (const std::string& joined : {plain + fuller, fuller + plain}) {
      const Owned<protocol::Response> response = ask_for_symbol(joined, "tally.Tally.Sum");
      CHECK(wirespan::encode_to<std::string>(response->file_descriptor_response()).value() ==
            fuller);
    }
  }
}

TEST_CASE("joined sets that contradict each other are refused") {
  const std::string plain = tally_set([](FileProto&) {});
  wirespan::GrpcReflection reflection;
  const std::string renumbered = tally_set(
      [](FileProto& file) { file.mutable_message_type(0)->mutable_field(0)->set_number(9); });
  const std::string shorter =
      tally_set([](FileProto& file) { file.mutable_service(0)->mutable_method()->RemoveLast(); });
  const std::string streaming = tally_set([](FileProto& file) {
    file.mutable_service(0)->mutable_method(0)->set_client_streaming(true);
  });
  for (const std::string& other : {renumbered, shorter, streaming}) {
    CHECK(reflection.load(plain + other).error_message() ==
          "the set has two different files tally.proto");
  }
  const std::string renamed = tally_set([](FileProto& file) { file.set_name("\x1b[2J\xc2\x9b"); });
  CHECK(reflection.load(plain + renamed).error_message() ==
        R"(tally.Note is declared in tally.proto and again in \033[2J\302\233)");
}

TEST_CASE("outside text in a status has its control characters escaped") {
  const std::string plain = tally_set([](FileProto&) {});
  CHECK(wirespan::GrpcReflection().load(plain, {"a\nb"}).error_message() ==
        R"(the descriptor set has no service a\nb)");
  const Owned<protocol::Response> response = ask_for_symbol(plain, "\x1b]0;é");
  CHECK(std::string_view(response->error_response().error_message) ==
        R"(there is no symbol \033]0;é)");

  const grpc::ServerBuilder starts_grpc;
  const grpc::Slice slice(std::string(wirespan::detail::unencodable_mark) + "\r\xc2\x85\xff");
  grpc::ByteBuffer payload(&slice, 1);
  Owned<Note> note;
  CHECK(grpc::SerializationTraits<Owned<Note>>::Deserialize(&payload, &note).error_message() ==
        R"(its sender could not encode it: \r\302\205\377)");
}

}
}
