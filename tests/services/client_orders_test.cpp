// A client's reactors, in every order and from any thread, against gRPC's own server.
#include "scripted.hpp"
#include "support/catch.hpp"

namespace services {
namespace {

struct StockPeer {
  Activity activity;
  std::shared_ptr<grpc::Service> service = stock_service(activity);
  Loopback loopback{grpc::ServerBuilder().RegisterService(service.get())};
  wirespan::GrpcStub stub{loopback.channel};
};

TEST_CASE("a client's writes are queued, and the end of its requests comes after them") {
  const StockPeer peer;
  const auto burst = [](auto& call) {
    for (const std::int64_t number : numbers_below(1000)) call.start_write({.number = number});
    call.writes_done();
    call.writes_done();
    call.start_write({.number = -1});
  };
  std::vector<bool> expected(1000, true);
  expected.push_back(false);

  ScriptedClient<Tally::Sum> within({.start = burst});
  CHECK(within.run(peer.stub).ok());
  CHECK(within.received == Numbers{499'500});
  CHECK(within.writes == expected);

  ScriptedClient<Tally::Chat> before;
  burst(before);
  CHECK(before.run(peer.stub).ok());
  CHECK(before.received.size() == 1000);
  CHECK(before.writes == expected);

  ScriptedClient<Tally::Sum> last({.start = [](auto& call) {
    call.start_write({.number = 1});
    call.start_write({.number = 2}, grpc::WriteOptions().set_last_message());
    call.start_write({.number = 4});
    call.writes_done();
  }});
  CHECK(last.run(peer.stub).ok());
  CHECK(last.received == Numbers{3});
  CHECK(last.writes == std::vector{true, true, false});
}

TEST_CASE("a client whose queue is full does not pass a part off as the whole") {
  const StockPeer peer;
  ScriptedClient<narrow_chat> client;
  for (int i = 0; i < 10; ++i) client.start_write({});
  client.writes_done();
  CHECK_FALSE(client.can_write());
  CHECK(client.run(peer.stub).error_code() == Code::RESOURCE_EXHAUSTED);
  CHECK(client.writes.size() == 10);
}

TEST_CASE("a client may ask for several responses at once") {
  const StockPeer peer;
  int ends = 0;
  ScriptedClient<Tally::Count> client(
      {.read = [](auto&, auto) {}, .reads_done = [&](auto&) { ++ends; }});
  for (int i = 0; i < 200; ++i) client.start_read();
  CHECK(client.run(peer.stub, {.number = 100}).ok());
  CHECK(client.received == numbers_below(100));
  CHECK(ends == 1);
}

TEST_CASE("a hold keeps on_done back, also when the request cannot be encoded") {
  const StockPeer peer;
  for (const bool is_good : {true, false}) {
    const Note request = is_good ? Note{.number = 2} : unencodable;
    std::atomic<bool> has_read_all = false;
    ScriptedClient<Tally::Count> stream({.start = [](auto& call) { call.add_hold(); },
                                         .reads_done = [&](auto&) { has_read_all = true; }});
    ScriptedClient<Tally::Twice> unary;
    unary.add_hold();
    unary.start(peer.stub, request);
    stream.start(peer.stub, request);
    stream.start_read();
    CHECK(comes_true([&] { return has_read_all.load(); }));
    const auto expect_end = [&](auto& client) {
      CHECK(client.done.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout);
      client.remove_hold();
      CHECK(client.done.get().error_code() == (is_good ? Code::OK : Code::INTERNAL));
    };
    expect_end(stream);
    expect_end(unary);
  }
}

TEST_CASE("an exception from any reaction of a client fails its call") {
  const StockPeer peer;
  const auto write = [](auto& call) { call.start_write({}); };
  for (const grpc::Status& status : {
           ScriptedClient<Tally::Twice>({.start = throw_secret}).run(peer.stub),
           ScriptedClient<Tally::Twice>({.read = throw_secret}).run(peer.stub),
           ScriptedClient<Tally::Count>({.read = throw_secret}).run(peer.stub, {.number = 9}),
           ScriptedClient<Tally::Count>({.metadata = throw_secret}).run(peer.stub),
           ScriptedClient<Tally::Count>({.reads_done = throw_secret}).run(peer.stub),
           ScriptedClient<Tally::Sum>({.start = write, .write_done = throw_secret}).run(peer.stub),
           ScriptedClient<Tally::Chat>({.start = throw_secret}).run(peer.stub),
       }) {
    CHECK(status.error_code() == Code::UNKNOWN);
    CHECK(status.error_message() == thrown_status);
  }
}

TEST_CASE("an exception from the last reaction does not end the process") {
  const StockPeer peer;
  ScriptedClient<Tally::Twice> client({.end = throw_secret});
  CHECK(client.run(peer.stub, unencodable).error_code() == Code::INTERNAL);

  grpc::ClientContext context;
  const auto alive = std::make_shared<int>();
  peer.stub.start(Tally::Twice, context, unencodable, [alive](auto&&...) { throw_secret(); });
  CHECK(comes_true([&] { return alive.use_count() == 1; }));
}

TEST_CASE("a client's reactor ignores what comes after its end, and can be started again") {
  const StockPeer peer;
  ScriptedClient<Tally::Sum> client({.start = [](auto& call) {
    call.start_write({.number = 3});
    call.writes_done();
  }});
  CHECK(client.run(peer.stub).ok());
  client.start_write({.number = 1});
  client.writes_done();
  client.add_hold();
  client.remove_hold();
  client.remove_hold();
  CHECK(client.run(peer.stub).ok());
  CHECK(client.received == Numbers{3, 3});
  CHECK(client.writes == std::vector{true, true});
}

TEST_CASE("a client that is reading may write from any thread while the server ends the call") {
  const StockPeer peer;
  for (int round = 0; round < 50; ++round) {
    ScriptedClient<Tally::Chat> client;
    client.start(peer.stub);
    const auto feed = [&] {
      client.start_write({.text = refuse});
      for (int i = 0; i < 2000 && client.can_write(); ++i) {
        client.start_write({});
        std::this_thread::yield();
      }
      client.writes_done();
    };
    const auto other = std::async(std::launch::async, feed);
    feed();
    other.wait();
    CHECK(client.done.get().error_message() == "as asked");
  }
}

TEST_CASE("a call that owes one response fails if it gets none or two") {
  const Served served([](wirespan::GrpcService& service) {
    const std::remove_const_t<decltype(Tally::Chat)> as_stream{Tally::Sum.path};
    service.add(as_stream, [](auto&, GrpcReader<Note>& in, GrpcWriter<Note>& out) {
      for (Owned<Note> note; in.read(note);) out.write(note);
      return grpc::Status::OK;
    });
  });
  for (const Client client : {waiting_client, reacting_client}) {
    for (const std::size_t count : {0U, 2U}) {
      grpc::ClientContext context;
      const Call call{served.loopback.channel, context, Method::sum, std::vector<Said>(count)};
      CHECK(
          client(call).status.error_message() ==
          (count == 0 ? "the server sent no response" : "the server sent more than one response"));
    }
  }
}

}
}
