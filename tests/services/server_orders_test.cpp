// A server's calls, in every order and from any thread.
#include "scripted.hpp"
#include "support/catch.hpp"

namespace services {
namespace {

struct Answered {
  Numbers numbers;
  grpc::Status status;
};

/// Serves one call by the script. The client ends its requests only if `ends_requests`, so that
/// otherwise nothing but the server can end the call.
template <const auto& Method>
Answered serve_once(const Script<ScriptedServer<Method>>& script, const Numbers& requests = {1},
                    bool ends_requests = false) {
  const Served served(
      [&](auto& service) { service.template add_reactor<ScriptedServer<Method>>(&script); });
  const std::remove_const_t<decltype(Tally::Chat)> as_stream{Method.path};
  grpc::ClientContext context;
  auto stream = served.stub.open(as_stream, context);
  for (const std::int64_t number : requests) stream.write({.number = number});
  if (ends_requests || !Method.streams_requests) stream.writes_done();
  Answered answered;
  for (Owned<Note> note; stream.read(note);) answered.numbers.push_back(note->number);
  answered.status = stream.finish();
  return answered;
}

constexpr auto finish_well = [](auto& call, auto...) { call.finish(grpc::Status::OK); };

TEST_CASE("a server's writes are queued, and its status comes after them") {
  std::atomic<int> written = 0;
  const auto burst = [](auto& call, auto...) {
    for (const std::int64_t number : numbers_below(1000)) call.start_write({.number = number});
    call.finish(refusal());
    call.start_write({.number = -1});
    call.finish(grpc::Status::OK);
  };
  const auto count = [&](auto&, bool ok) { written += ok ? 1 : 0; };
  for (const Answered& answered : {serve_once<Tally::Count>({.read = burst, .write_done = count}),
                                   serve_once<Tally::Chat>({.read = burst, .write_done = count}),
                                   serve_once<Tally::Chat>({.made = burst, .write_done = count})}) {
    CHECK(answered.numbers == numbers_below(1000));
    CHECK(answered.status.error_message() == "as asked");
  }
  CHECK(written == 3000);
}

TEST_CASE("hints on a server's writes do not keep its status back") {
  for (const auto options :
       {grpc::WriteOptions().set_last_message(), grpc::WriteOptions().set_buffer_hint()}) {
    const Answered answered = serve_once<Tally::Count>({.read = [&](auto& call, auto) {
      call.start_write({.number = 1}, options);
      call.start_write({.number = 2}, options);
      call.finish(grpc::Status::OK);
    }});
    CHECK(answered.numbers == (options.is_last_message() ? Numbers{1} : Numbers{1, 2}));
    CHECK(answered.status.ok());
  }
}

TEST_CASE("a full queue or a bad message looks like a cancellation to a server's reactor") {
  std::atomic<int> refused = 0;
  const auto count = [&](auto&, bool ok) { refused += ok ? 0 : 1; };
  const Answered flooded = serve_once<narrow_chat>({.start =
                                                        [](auto& call) {
                                                          for (int i = 0; i < 10; ++i)
                                                            call.start_write({});
                                                        },
                                                    .write_done = count,
                                                    .cancel = finish_well});
  CHECK(flooded.numbers.size() == 4);
  CHECK(refused == 6);
  CHECK(flooded.status.error_code() == Code::RESOURCE_EXHAUSTED);
  CHECK(flooded.status.error_message() ==
        "more than 1000 bytes of messages wait to be sent (see max_queued_bytes)");

  // Only the read that is under way can end this call.
  const Answered spoilt = serve_once<Tally::Chat>({.read = [](auto& call, auto) {
    call.start_read();
    call.start_write({.number = 7});
    call.start_write(unencodable);
    call.start_write({.number = 8});
  }});
  CHECK(spoilt.numbers == Numbers{7});
  CHECK(spoilt.status.error_code() == Code::INTERNAL);
}

TEST_CASE("a server may ask for several requests at once") {
  Numbers seen;
  const Answered answered =
      serve_once<Tally::Sum>({.start =
                                  [](auto& call) {
                                    for (int i = 0; i < 200; ++i) call.start_read();
                                  },
                              .read = [&](auto&, std::int64_t number) { seen.push_back(number); },
                              .reads_done =
                                  [&](auto& call) {
                                    seen.push_back(100);
                                    call.finish(Note{.number = 5});
                                  }},
                             numbers_below(100), true);
  CHECK(seen == numbers_below(101));
  CHECK(answered.numbers == Numbers{5});
}

TEST_CASE("an exception from any reaction of a server fails its call, and its text stays there") {
  const auto write = [](auto& call, auto) { call.start_write({}); };
  for (const Answered& answered : {
           serve_once<Tally::Twice>({.made = throw_secret}),
           serve_once<Tally::Twice>({.start = throw_secret}),
           serve_once<Tally::Twice>({.read = throw_secret}),
           serve_once<Tally::Count>({.read = throw_secret}),
           serve_once<Tally::Count>({.read = write, .write_done = throw_secret}),
           serve_once<Tally::Sum>({.read = throw_secret}),
           serve_once<Tally::Sum>({.reads_done = throw_secret}, {}, true),
           serve_once<Tally::Chat>({.made = throw_secret}),
           serve_once<Tally::Chat>({.start = throw_secret}),
           serve_once<Tally::Chat>({.read = throw_secret, .cancel = throw_secret}),
       }) {
    CHECK(answered.status.error_code() == Code::UNKNOWN);
    CHECK(answered.status.error_message() == thrown_status);
  }
  const auto exhaust = [](auto&, auto) { throw std::bad_alloc(); };
  CHECK(serve_once<Tally::Chat>({.read = exhaust}).status.error_code() == Code::RESOURCE_EXHAUSTED);
  const auto cancel = [](auto& call, auto) { call.context().TryCancel(); };
  CHECK(serve_once<Tally::Twice>({.read = cancel, .cancel = throw_secret}).status.error_code() ==
        Code::CANCELLED);
  const auto too_late = [](auto& call, auto) {
    call.finish(Note{.number = 3});
    throw_secret();
  };
  CHECK(serve_once<Tally::Twice>({.read = too_late}).numbers == Numbers{3});
}

TEST_CASE("an exception from a synchronous handler fails its call in the same way") {
  const auto handler = [](auto&, auto&, auto&) -> grpc::Status {
    throw std::logic_error("password");
  };
  const Served served([&](auto& service) {
    service.add(Tally::Twice, handler);
    service.add(Tally::Count, handler);
    service.add(Tally::Sum, handler);
    service.add(Tally::Chat, handler);
  });
  for (const Method method : {Method::twice, Method::count, Method::sum, Method::chat}) {
    grpc::ClientContext context;
    CHECK(stock_client({served.loopback.channel, context, method, {{1}}}).status.error_message() ==
          thrown_status);
  }
}

TEST_CASE("a reactor may answer in its constructor, and send its metadata any number of times") {
  const auto reply = [](auto& call, auto...) {
    call.send_initial_metadata();
    call.send_initial_metadata();
    call.finish(Note{.number = 4});
    call.send_initial_metadata();
  };
  CHECK(serve_once<Tally::Twice>({.made = reply}).numbers == Numbers{4});
  CHECK(serve_once<Tally::Sum>({.read = reply}).numbers == Numbers{4});
  const Answered answered = serve_once<Tally::Chat>({.read = [](auto& call, auto) {
    call.start_write({.number = 4});
    call.send_initial_metadata();
    call.finish(grpc::Status::OK);
  }});
  CHECK(answered.numbers == Numbers{4});
  CHECK(serve_once<Tally::Sum>({}, {}, true).status.error_message() ==
        "the handler finished without a response");
}

TEST_CASE("a hold keeps a served call open for another thread") {
  std::future<void> worker;
  const auto hand_over = [&](auto& call) {
    call.add_hold();
    call.start_read();
    worker = std::async(std::launch::async, [&call] {
      for (const std::int64_t number : numbers_below(200)) {
        if (!call.context().IsCancelled()) call.start_write({.number = number});
        std::this_thread::sleep_for(std::chrono::microseconds(100));
      }
      call.remove_hold();
    });
  };
  const Answered answered = serve_once<Tally::Chat>({.start = hand_over}, {}, true);
  CHECK(answered.numbers == numbers_below(200));
  CHECK(answered.status.ok());

  const auto hold_and_throw = [](auto& call, auto) {
    call.add_hold();
    throw_secret();
  };
  const auto let_go = [](auto& call) { call.remove_hold(); };
  CHECK(serve_once<Tally::Count>({.read = hold_and_throw, .cancel = let_go}).status.error_code() ==
        Code::UNKNOWN);
}

TEST_CASE("threads may write, read and finish while the call ends by itself") {
  for (int round = 0; round < 30; ++round) {
    std::vector<std::thread> threads;
    const auto meddle = [&](auto& call) {
      call.start_read();
      for (int i = 0; i < 3; ++i) {
        threads.emplace_back([&call, round] {
          for (int turn = 0; turn < 10 * round && call.can_write(); ++turn) {
            call.start_write({.number = 1});
            call.start_read();
            std::this_thread::yield();
          }
          call.start_write({.number = 1});
          call.finish(grpc::Status::OK);
        });
      }
    };
    const auto join = [&](auto&) {
      for (std::thread& thread : threads) thread.join();
    };
    std::atomic<std::size_t> written = 0;
    const auto count = [&](auto&, bool ok) { written += ok ? 1 : 0; };
    const Answered answered =
        serve_once<Tally::Chat>({.start = meddle, .write_done = count, .end = join}, {}, true);
    CHECK(answered.status.ok());
    CHECK(answered.numbers.size() == written);
  }
}

TEST_CASE("a client that goes away gets every queued write of its server refused") {
  std::atomic<int> reactions = 0;
  std::atomic<int> refused = 0;
  {
    const Script<ScriptedServer<Tally::Count>> script{
        .read =
            [](auto& call, auto) {
              const std::string payload(1 << 20, 'p');
              for (int i = 0; i < 60; ++i) call.start_write({.payload = payload});
              call.finish(grpc::Status::OK);
            },
        .write_done =
            [&](auto&, bool ok) {
              ++reactions;
              refused += ok ? 0 : 1;
            }};
    const Served served([&](wirespan::GrpcService& service) {
      service.add_reactor<ScriptedServer<Tally::Count>>(&script);
    });
    grpc::ClientContext context;
    auto stream = served.stub.open(Tally::Count, context, Note{});
    Owned<Note> note;
    REQUIRE(stream.read(note));
  }
  CHECK(reactions == 60);
  CHECK(refused > 0);
}

TEST_CASE("threads share the synchronous streams of both sides, and metadata may be asked twice") {
  const auto write_from_threads = [](auto& stream) {
    std::array<std::future<void>, 3> threads;
    for (auto& thread : threads) {
      thread = std::async(std::launch::async, [&] {
        for (int i = 0; i < 100; ++i) stream.write({.number = 1});
      });
    }
  };
  const Served served([&](wirespan::GrpcService& service) {
    service.add(Tally::Chat, [&](auto&, GrpcReader<Note>& in, GrpcWriter<Note>& out) {
      std::int64_t sum = 0;
      for (Owned<Note> note; in.read(note);) sum += note->number;
      out.write({.number = sum});
      in.send_initial_metadata();
      out.send_initial_metadata();
      write_from_threads(out);
      return grpc::Status::OK;
    });
  });
  grpc::ClientContext context;
  auto stream = served.stub.open(Tally::Chat, context);
  write_from_threads(stream);
  stream.writes_done();
  stream.wait_for_initial_metadata();
  std::int64_t sum = 0;
  for (Owned<Note> note; stream.read(note); stream.wait_for_initial_metadata()) sum += note->number;
  CHECK(sum == 600);
  CHECK(stream.finish().ok());
  CHECK_FALSE(stream.write({}));
}

}
}
