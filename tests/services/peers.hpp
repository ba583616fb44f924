// Three servers of tally.proto, and three clients, that behave alike.
#pragma once

#include <grpcpp/grpcpp.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace services {

using Code = grpc::StatusCode;

/// The limit is only there to end a test that has failed.
inline bool comes_true(const std::function<bool()>& condition) {
  for (int turn = 0; turn < 60'000 && !condition(); ++turn)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return condition();
}

enum class Method : std::uint8_t { twice, count, sum, chat };

struct Said {
  std::int64_t number = 0;
  std::string text{};
  std::string payload{};

  bool operator==(const Said&) const = default;
};

/// What a server does for a request with this text, in place of its answer.
inline constexpr std::string_view refuse = "refuse", stall = "stall", mangle = "mangle";
inline constexpr const char* latin1 = "caf\xe9";

/// What a server's calls have done.
struct Activity {
  std::atomic<int> begun = 0;
  std::atomic<int> ended = 0;
  std::atomic<std::int64_t> written = 0;
};

/// Lasts as long as a call. It sends the metadata `x-id` back, first and last.
class Visit {
 public:
  Visit(Activity& activity, grpc::ServerContextBase& context) : activity_(activity) {
    for (const auto& [key, value] : context.client_metadata()) {
      if (key != "x-id") continue;
      context.AddInitialMetadata("x-first", {value.data(), value.size()});
      context.AddTrailingMetadata("x-last", {value.data(), value.size()});
    }
    ++activity_.begun;
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() { ++activity_.ended; }

 private:
  Activity& activity_;
};

/// What a synchronous handler returns for this text, or OK if it goes on.
grpc::Status obey(grpc::ServerContext& context, std::string_view text);
inline grpc::Status refusal() { return {grpc::StatusCode::NOT_FOUND, "as asked"}; }

using MakeService = std::shared_ptr<grpc::Service> (*)(Activity&);
std::shared_ptr<grpc::Service> stock_service(Activity& activity);
std::shared_ptr<grpc::Service> waiting_service(Activity& activity);
std::shared_ptr<grpc::Service> reacting_service(Activity& activity);

struct Outcome {
  std::vector<Said> responses;
  grpc::Status status;
};

struct Call {
  std::shared_ptr<grpc::Channel> channel;
  grpc::ClientContext& context;
  Method method;
  std::vector<Said> requests;  ///< One, unless the method takes a stream.
};

using Client = Outcome (*)(const Call&);
Outcome stock_client(const Call& call);
Outcome waiting_client(const Call& call);
Outcome reacting_client(const Call& call);

/// A server on the loopback interface, and a channel to it.
class Loopback {
 public:
  explicit Loopback(grpc::ServerBuilder& builder) {
    server = builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
                 .BuildAndStart();
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    channel = grpc::CreateCustomChannel("ipv4:127.0.0.1:" + std::to_string(port),
                                        grpc::InsecureChannelCredentials(), arguments);
  }

  int port = 0;
  std::unique_ptr<grpc::Server> server;
  std::shared_ptr<grpc::Channel> channel;
};

}
