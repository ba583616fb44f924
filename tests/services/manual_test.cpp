// Calls of each kind, and what a server and its tools see of each other.
#include <grpcpp/generic/generic_stub.h>

#include <cstdio>
#include <wirespan/grpc_reflection.hpp>

#include "notes.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace services {
namespace {

class Doubler : public wirespan::GrpcServerReactor<Tally::Chat> {
  void on_read(Owned<Note> note) override { start_write(Note{.number = 2 * note->number}); }
  void on_write_done(bool ok) override { ok ? start_read() : finish(grpc::Status::CANCELLED); }
};

void add_methods(wirespan::GrpcService& service) {
  service.add(Tally::Twice, [](grpc::ServerContext&, const Owned<Note>& note, Owned<Note>& reply) {
    reply = {.number = 2 * note->number};
    return grpc::Status::OK;
  });
  service.add(Tally::Count, [](auto&, const Owned<Note>& note, GrpcWriter<Note>& out) {
    for (int i = 0; i < note->number; ++i) {
      if (!out.write({.number = i})) break;
    }
    return grpc::Status::OK;
  });
  service.add(Tally::Sum, [](grpc::ServerContext&, GrpcReader<Note>& in, Mutable<Note>& total) {
    for (Owned<Note> note; in.read(note);) total.number += note->number;
    return grpc::Status::OK;
  });
  service.add_reactor<Doubler>();
}

TEST_CASE("the manual's client calls the manual's server") {
  wirespan::GrpcService service;
  add_methods(service);
  const Loopback loopback(grpc::ServerBuilder().RegisterService(&service));
  const auto& channel = loopback.channel;
  std::int64_t sum = 0;
  const wirespan::GrpcStub stub(channel);
  grpc::ClientContext first;
  Owned<Note> reply;
  const grpc::Status status = stub.call(Tally::Twice, first, {.number = 4}, reply);

  grpc::ClientContext second;
  auto stream = stub.open(Tally::Count, second, reply);
  for (Owned<Note> note; stream.read(note);) sum += note->number;
  const grpc::Status end = stream.finish();
  CHECK(status.ok());
  CHECK(end.ok());
  CHECK(sum == 28);
  grpc::ClientContext third;
  CHECK(stock_client({channel, third, Method::chat, {{1}, {2}}}).responses ==
        std::vector<Said>{{2}, {4}});
}

TEST_CASE("a stock service and wirespan's share a server") {
  Activity activity;
  const auto stock = stock_service(activity);
  wirespan::GrpcService own;
  constexpr wirespan::GrpcMethod<Note, Note> other{"/tally.Other/Nine"};
  own.add(other, [](auto&, const auto&, Owned<Note>& reply) {
    reply = {.number = 9};
    return grpc::Status();
  });
  const Loopback loopback(grpc::ServerBuilder().RegisterService(stock.get()).RegisterService(&own));
  for (const auto& [method, expected] : {std::pair(Tally::Twice, 2), std::pair(other, 9)}) {
    grpc::ClientContext context;
    Mutable<Note> reply;
    REQUIRE(wirespan::GrpcStub(loopback.channel).call(method, context, {.number = 1}, reply).ok());
    CHECK(reply.number == expected);
  }
}

TEST_CASE("a method's options limit what is sent and what is received") {
  using Nested = wirespan::detail::reflection::Request;
  using Echo = wirespan::GrpcMethod<Nested, Nested>;
  wirespan::GrpcService service;
  service.add(Echo{"/a.B/Echo"}, [](auto&, const Owned<Nested>& request, Owned<Nested>& reply) {
    reply = request;
    return grpc::Status::OK;
  });
  const Loopback loopback(grpc::ServerBuilder().RegisterService(&service));
  const auto failure_of = [&](const Echo& method) {
    const wirespan::detail::reflection::ExtensionKey inner{.extension_number = 1};
    grpc::ClientContext context;
    Owned<Nested> reply;
    return wirespan::GrpcStub(loopback.channel)
        .call(method, context, {.file_containing_extension = &inner}, reply)
        .error_message();
  };
  CHECK(failure_of({.path = "/a.B/Echo"}).empty());
  CHECK(failure_of({.path = "/a.B/Echo", .decode_options = {.max_depth = 0}})
            .starts_with("cannot decode the response: nesting past"));
  CHECK(failure_of({.path = "/a.B/Echo", .encode_options = {.max_depth = 0}})
            .starts_with("cannot encode the request: nesting past"));
}

TEST_CASE("gRPC's own asynchronous client survives a message that cannot be encoded") {
  wirespan::GrpcService service;
  add_methods(service);
  const Loopback loopback(grpc::ServerBuilder().RegisterService(&service));
  grpc::TemplatedGenericStub<Mutable<Note>, Mutable<Note>> stub(loopback.channel);
  grpc::ClientContext context;
  grpc::CompletionQueue queue;
  const auto call = stub.PrepareUnaryCall(&context, Tally::Twice.path, {.text = latin1}, &queue);
  call->StartCall();
  Mutable<Note> reply;
  grpc::Status status;
  call->Finish(&reply, &status, nullptr);
  void* tag = nullptr;
  bool ok = false;
  REQUIRE(queue.Next(&tag, &ok));
  CHECK(status.error_message() ==
        "cannot decode the request: its sender could not encode it: invalid UTF-8, in text");
}

TEST_CASE("a small message lets go of gRPC's buffer, and a large payload is not copied") {
  const grpc::ServerBuilder starts_grpc;
  for (const std::size_t size : {64U, 100'000U}) {
    const auto shared =
        std::make_shared<const Mutable<Note>>(Mutable<Note>{.payload = std::string(size, 'p')});
    const grpc::Slice slice(wirespan::encode_to<std::string>(*shared).value());
    const auto kept = wirespan::decode_byte_buffer<Note>(grpc::ByteBuffer(&slice, 1)).value();
    const void* const in_slice = slice.end() - size;
    CHECK((kept->payload.data() == in_slice) == (size > 64));

    std::vector<grpc::Slice> slices;
    REQUIRE(wirespan::encode_to_byte_buffer(shared).value().Dump(&slices).ok());
    const void* const in_message = shared->payload.data();
    CHECK((slices.back().begin() == in_message) == (size > 64));
  }
}

TEST_CASE("a message behind a pointer that can change it may be changed once it is encoded") {
  const grpc::ServerBuilder starts_grpc;
  const std::string first(100'000, 'p');
  const auto shared = std::make_shared<Mutable<Note>>(Mutable<Note>{.payload = first});
  const grpc::ByteBuffer sent = wirespan::encode_to_byte_buffer(shared).value();
  shared->payload[0] = 'q';
  const Owned<Note> received = wirespan::decode_byte_buffer<Note>(sent).value();
  CHECK((received->payload == first));
}

TEST_CASE("a reply takes its handler's locals in time, and sends a pinned tensor as it lies") {
  const auto tensor = std::make_shared<const std::string>(16 << 20, 't');
  const auto reply_with = [&](const std::string& text) {
    return Owned(Note{.text = text, .payload = *tensor}, wirespan::Pin{tensor, *tensor});
  };
  const std::string text(100, 'l');
  const Owned<Note> reply = reply_with(std::string(text));
  CHECK(reply->text == text);
  const grpc::ServerBuilder starts_grpc;
  std::vector<grpc::Slice> slices;
  REQUIRE(wirespan::encode_to_byte_buffer(reply).value().Dump(&slices).ok());
  CHECK(static_cast<const void*>(slices.back().begin()) == tensor->data());
}

std::string output_of(const std::string& command) {
  std::FILE* const pipe = popen((command + " 2>&1").c_str(), "r");
  std::string text(4096, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), pipe));
  pclose(pipe);
  return text;
}

TEST_CASE("grpcurl lists, describes and calls a service") {
  wirespan::GrpcService service;
  add_methods(service);
  const std::string descriptor_set = support::read_built("tests/services/tally.binpb");
  grpc::ServerBuilder builder;
  wirespan::GrpcReflection reflection;  // It must outlive the server.
  REQUIRE(reflection.load(descriptor_set).ok());
  reflection.register_with(builder);
  CHECK(reflection.load("\xff").error_code() == grpc::StatusCode::INVALID_ARGUMENT);
  CHECK(reflection.load(descriptor_set, {"tally.Absent"}).error_message() ==
        "the descriptor set has no service tally.Absent");
  const Loopback loopback(builder.RegisterService(&service));

  const char* const program = std::getenv("GRPCURL");
  if (program == nullptr || *program == 0) {
    WARN("grpcurl is left out: GRPCURL is not set");
    return;
  }
  const auto grpcurl = [&](const std::string& options, const std::string& words) {
    return output_of("\"$GRPCURL\" -plaintext " + options +
                     " 127.0.0.1:" + std::to_string(loopback.port) + " " + words);
  };
  CHECK(grpcurl("", "list") == "tally.Tally\n");
  CHECK(grpcurl("", "describe tally.Tally.Count") ==
        "tally.Tally.Count is a method:\nrpc Count ( .tally.Note ) returns ( stream .tally.Note "
        ");\n");
  CHECK(grpcurl("", "describe tally.Note").find("bytes payload = 3;") != std::string::npos);
  CHECK(grpcurl(R"(-d '{"number":2} {"number":5}')", "tally.Tally/Sum") ==
        "{\n  \"number\": \"7\"\n}\n");
  CHECK(grpcurl("", "describe tally.Absent").find("Symbol not found") != std::string::npos);
}

}
}
