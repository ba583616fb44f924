// What gRPC's interceptors and metrics see of a client's calls.
#include <dlfcn.h>
#include <grpcpp/support/client_interceptor.h>

#include <set>

#include "scripted.hpp"
#include "support/catch.hpp"

namespace services {
namespace {

using Hook = grpc::experimental::InterceptionHookPoints;

/// What a hijacker answers with. It gives its response to as many reads as `answers` says.
struct Canned {
  grpc::Status status{};
  int answers = 0;
  bool fails_other_reads = false;
};

class Hijacker : public grpc::experimental::Interceptor {
 public:
  explicit Hijacker(Canned canned) : canned_(std::move(canned)) {}

  void Intercept(grpc::experimental::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(Hook::PRE_SEND_INITIAL_METADATA)) return batch->Hijack();
    if (batch->QueryInterceptionHookPoint(Hook::PRE_RECV_MESSAGE)) {
      if (canned_.answers-- > 0) {
        *static_cast<grpc::ByteBuffer*>(batch->GetRecvMessage()) =
            wirespan::encode_to_byte_buffer(Note{.number = 7}).value();
      } else if (canned_.fails_other_reads) {
        batch->FailHijackedRecvMessage();
      }
    }
    if (batch->QueryInterceptionHookPoint(Hook::PRE_RECV_STATUS))
      *batch->GetRecvStatus() = canned_.status;
    batch->Proceed();
  }

 private:
  Canned canned_;
};

class Hijackers : public grpc::experimental::ClientInterceptorFactoryInterface {
 public:
  explicit Hijackers(Canned canned) : canned_(std::move(canned)) {}
  Hijacker* CreateClientInterceptor(grpc::experimental::ClientRpcInfo* /*call*/) override {
    return new Hijacker(canned_);
  }

 private:
  Canned canned_;
};

Outcome hijacked(const Canned& canned, Client client, Method method, const Said& request = {1}) {
  Activity activity;
  const auto service = stock_service(activity);
  const auto server = grpc::ServerBuilder().RegisterService(service.get()).BuildAndStart();
  std::vector<std::unique_ptr<grpc::experimental::ClientInterceptorFactoryInterface>> factories;
  factories.push_back(std::make_unique<Hijackers>(canned));
  grpc::ClientContext context;
  return client({server->experimental().InProcessChannelWithInterceptors({}, std::move(factories)),
                 context,
                 method,
                 {request}});
}

TEST_CASE("a hijacked call of any kind ends as its interceptor says") {
  for (const Client client : {waiting_client, reacting_client}) {
    for (const Method method : {Method::twice, Method::count, Method::sum, Method::chat}) {
      INFO("method " << int(method) << ", waiting " << (client == waiting_client));
      for (const bool fails_reads : {false, true}) {
        const Outcome refused = hijacked({refusal(), 0, fails_reads}, client, method);
        CHECK(refused.status.error_message() == "as asked");
        CHECK(refused.responses.empty());
      }
      // A cache of single responses answers every read that it sees.
      const bool is_single = method == Method::twice || method == Method::sum;
      const Outcome cached = hijacked({{}, is_single ? 1000 : 1, true}, client, method);
      CHECK(cached.status.ok());
      CHECK(cached.responses == std::vector<Said>{{7}});
      CHECK(hijacked({}, client, method, {.text = latin1}).status.error_code() == Code::INTERNAL);
    }
  }
}

TEST_CASE("a hijacked call that ends well without a response has an empty one") {
  CHECK(hijacked({}, waiting_client, Method::twice).responses == std::vector<Said>(1));
  CHECK(hijacked({}, waiting_client, Method::sum).responses == std::vector<Said>(1));
  CHECK(hijacked({}, reacting_client, Method::sum).responses == std::vector<Said>(1));
}

std::mutex registry_mutex;
std::set<std::string>* registry = nullptr;

void record_registrations(std::set<std::string>* paths) {
  const std::lock_guard lock(registry_mutex);
  registry = paths;
}

TEST_CASE("every kind of call registers its method with the channel") {
  Activity activity;
  const auto service = stock_service(activity);
  const Loopback loopback(grpc::ServerBuilder().RegisterService(service.get()));
  for (const Client client : {waiting_client, reacting_client}) {
    std::set<std::string> paths;
    record_registrations(&paths);
    for (const Method method : {Method::twice, Method::count, Method::sum, Method::chat}) {
      grpc::ClientContext context;
      CHECK(client({loopback.channel, context, method, {{1}}}).status.ok());
    }
    record_registrations(nullptr);
    CHECK(paths == std::set<std::string>{Tally::Twice.path, Tally::Count.path, Tally::Sum.path,
                                         Tally::Chat.path});
  }
}

}
}

/// gRPC's C++ library reaches its core's function of this name through here.
extern "C" void* grpc_channel_register_call(grpc_channel* channel, const char* method,
                                            const char* host, void* reserved) {
  const std::lock_guard lock(services::registry_mutex);
  if (services::registry != nullptr) services::registry->insert(method);
  void* const next = dlsym(RTLD_NEXT, "grpc_channel_register_call");
  return reinterpret_cast<decltype(&grpc_channel_register_call)>(next)(channel, method, host,
                                                                       reserved);
}
