// Every kind of call, from every client to every server.
#include <future>
#include <thread>

#include "notes.hpp"
#include "support/catch.hpp"

namespace services {
namespace {

using namespace std::chrono_literals;

constexpr MakeService servers[] = {stock_service, waiting_service, reacting_service};
constexpr Client clients[] = {stock_client, waiting_client, reacting_client};
constexpr Method methods[] = {Method::twice, Method::count, Method::sum, Method::chat};

struct Scene {
  explicit Scene(MakeService make)
      : service(make(activity)), loopback(grpc::ServerBuilder().RegisterService(service.get())) {}

  Outcome call(Client client, Method method, std::vector<Said> requests,
               grpc::ClientContext&& context = {}) const {
    return client({loopback.channel, context, method, std::move(requests)});
  }
  [[nodiscard]] bool all_calls_end() const {
    return comes_true([this] { return activity.ended == activity.begun; });
  }

  Activity activity;
  std::shared_ptr<grpc::Service> service;
  Loopback loopback;
};

/// `check(scene, client, method)` for each pair, but for gRPC's own two.
void for_each_pair(const std::function<void(Scene&, Client, Method)>& check) {
  for (std::size_t server = 0; server < 3; ++server) {
    Scene scene(servers[server]);
    for (std::size_t client = server == 0 ? 1 : 0; client < 3; ++client) {
      for (const Method method : methods) {
        INFO("server " << server << ", client " << client << ", method " << int(method));
        check(scene, clients[client], method);
        CHECK(scene.all_calls_end());
      }
    }
  }
}

std::vector<Said> right_responses(Method method, const std::vector<Said>& requests) {
  std::vector<Said> all;
  const auto add = [&](std::int64_t number) {
    all.push_back({number, requests[0].text, requests[0].payload});
  };
  if (method == Method::twice) add(2 * requests[0].number);
  for (std::int64_t i = 0; method == Method::count && i < requests[0].number; ++i) add(i);
  if (method == Method::sum) add(requests[0].number * std::ssize(requests));
  for (std::size_t i = 0; method == Method::chat && i < requests.size(); ++i)
    add(2 * requests[0].number);
  return all;
}

TEST_CASE("each kind of call carries its messages and its metadata") {
  for_each_pair([](Scene& scene, Client client, Method method) {
    for (const std::size_t size : {0U, 10U, 40'000U, 1'000'000U}) {
      const std::vector<Said> requests(3, {3, "é", std::string(size, 'p')});
      grpc::ClientContext context;
      context.AddMetadata("x-id", "7");
      const Outcome outcome = client({scene.loopback.channel, context, method, requests});
      REQUIRE(outcome.status.error_message().empty());
      CHECK((outcome.responses == right_responses(method, requests)));
      CHECK(context.GetServerInitialMetadata().count("x-first") == 1);
      CHECK(context.GetServerTrailingMetadata().count("x-last") == 1);
    }
    const std::size_t count = method == Method::sum || method == Method::chat ? 0 : 1;
    const Outcome empty = scene.call(client, method, std::vector<Said>(count));
    CHECK(empty.status.ok());
    CHECK(empty.responses ==
          std::vector<Said>(method == Method::twice || method == Method::sum ? 1 : 0));
  });
}

TEST_CASE("a handler's status, a deadline and a cancellation each end the call") {
  for_each_pair([](Scene& scene, Client client, Method method) {
    CHECK(scene.call(client, method, {{1, std::string(refuse)}}).status.error_message() ==
          "as asked");

    const std::vector<Said> stalling{{1, std::string(stall)}};
    const int begun = scene.activity.begun;
    grpc::ClientContext cancelled;
    auto outcome = std::async(std::launch::async, client,
                              Call{scene.loopback.channel, cancelled, method, stalling});
    CHECK(comes_true([&] { return scene.activity.begun > begun; }));
    cancelled.TryCancel();
    CHECK(outcome.get().status.error_code() == Code::CANCELLED);

    grpc::ClientContext hurried;
    hurried.set_deadline(std::chrono::system_clock::now() + 10ms);
    const Code code =
        client({scene.loopback.channel, hurried, method, stalling}).status.error_code();
    // The server's own clock may run out first.
    CHECK((code == Code::DEADLINE_EXCEEDED || code == Code::CANCELLED));
  });
}

TEST_CASE("a message that cannot cross fails its call, with the cause and the field") {
  for_each_pair([](Scene& scene, Client client, Method method) {
    const bool stock_server = dynamic_cast<wirespan::GrpcService*>(scene.service.get()) == nullptr;
    const grpc::Status asked = scene.call(client, method, {{.text = latin1}}).status;
    CHECK(asked.error_code() == Code::INTERNAL);
    CHECK(asked.error_message() ==
          (client == stock_client ? "cannot decode the request: invalid UTF-8 at byte 0, in text"
                                  : "cannot encode the request: invalid UTF-8, in text"));
    const grpc::Status answered = scene.call(client, method, {{1, std::string(mangle)}}).status;
    CHECK(answered.error_code() == Code::INTERNAL);
    CHECK(answered.error_message().starts_with(
        stock_server ? "cannot decode the response: invalid UTF-8 at byte"
                     : "cannot encode the response: invalid UTF-8"));
    CHECK(answered.error_message().ends_with(", in text"));
    CHECK(scene.call(client, method, {{1}}).status.ok());
  });
}

TEST_CASE("a slow reader holds the server back, and one that goes away lets it end") {
  for (const MakeService make : servers) {
    const Scene scene(make);
    const std::string payload(1 << 18, 'p');
    grpc::ClientContext context;
    {
      auto stream = wirespan::GrpcStub(scene.loopback.channel)
                        .open(Tally::Count, context, Note{.number = 4000, .payload = payload});
      Owned<Note> note;
      REQUIRE(stream.read(note));
      for (std::int64_t seen = -1; seen != scene.activity.written;
           std::this_thread::sleep_for(200ms))
        seen = scene.activity.written;
      CHECK(scene.activity.written < 400);
      CHECK(scene.activity.ended == 0);
    }
    CHECK(scene.all_calls_end());
    CHECK(scene.activity.written < 400);
  }
}

TEST_CASE("a server shuts down with calls in flight") {
  for (const MakeService make : servers) {
    const Scene scene(make);
    std::vector<std::future<Outcome>> calls;
    for (const Client client : clients) {
      for (const Method method : methods) {
        calls.push_back(std::async(std::launch::async, [=, &scene] {
          return scene.call(client, method, {{1, std::string(stall)}});
        }));
      }
    }
    CHECK(comes_true([&] { return scene.activity.begun == 12; }));
    scene.loopback.server->Shutdown(std::chrono::system_clock::now());
    for (auto& call : calls) CHECK_FALSE(call.get().status.ok());
    CHECK(scene.all_calls_end());
  }
}

void run_64_streams(MakeService make, Client client) {
  const Scene scene(make);
  std::array<std::future<bool>, 64> calls;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    calls[i] = std::async(std::launch::async, [=, &scene] {
      const Method method = methods[1 + i % 3];
      const std::vector<Said> requests(10, {10, std::to_string(i), std::string(i * 1000, 'p')});
      return scene.call(client, method, requests).responses == right_responses(method, requests);
    });
  }
  for (auto& call : calls) CHECK(call.get());
}

TEST_CASE("64 synchronous streams run at once") { run_64_streams(waiting_service, waiting_client); }

TEST_CASE("64 streams of reactors run at once") {
  run_64_streams(reacting_service, reacting_client);
}

}
}
