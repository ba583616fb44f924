// A gRPC server and its client: docs/grpc.md. Generate tally.proto with the options `mutable` and
// `grpc`. The argument is the file that `protoc --include_imports -o tally.binpb tally.proto`
// writes.
#include <grpcpp/grpcpp.h>

#include <fstream>
#include <iostream>
#include <sstream>
#include <wirespan/grpc_reflection.hpp>

#include "tally.wirespan.grpc.hpp"
#include "tally.wirespan.mutable.hpp"

namespace Tally = tally::wire::Tally;
using tally::wire::Note;
using wirespan::GrpcReader, wirespan::GrpcWriter, wirespan::Mutable, wirespan::Owned;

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

void call_methods(const std::shared_ptr<grpc::Channel>& channel) {
  std::int64_t sum = 0;
  const wirespan::GrpcStub stub(channel);
  grpc::ClientContext first;
  Owned<Note> reply;
  const grpc::Status status = stub.call(Tally::Twice, first, {.number = 4}, reply);

  grpc::ClientContext second;
  auto stream = stub.open(Tally::Count, second, reply);
  for (Owned<Note> note; stream.read(note);) sum += note->number;
  const grpc::Status end = stream.finish();
  if (status.ok()) std::cout << "twice 4 is " << reply->number << '\n';
  if (end.ok()) std::cout << "the numbers below that add up to " << sum << '\n';
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ostringstream descriptor_set;
  descriptor_set << std::ifstream(argv[1], std::ios::binary).rdbuf();

  wirespan::GrpcService service;
  add_methods(service);
  grpc::ServerBuilder builder;
  builder.RegisterService(&service);

  wirespan::GrpcReflection reflection;  // It must outlive the server.
  if (!reflection.load(descriptor_set.str()).ok()) return 1;
  reflection.register_with(builder);

  // To serve other processes, call builder.AddListeningPort before this, and server->Wait() after.
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  call_methods(server->InProcessChannel({}));
  server->Shutdown();
}

// Output:
// twice 4 is 8
// the numbers below that add up to 28
