// Handlers that must not compile: see support/mistakes.cmake.
#include <wirespan/google/protobuf/duration.wirespan.hpp>
#include <wirespan/google/protobuf/empty.wirespan.hpp>
#include <wirespan/grpc.hpp>

namespace {

using google::protobuf::wire::Duration;
using google::protobuf::wire::Empty;
using wirespan::GrpcKind;
using wirespan::Owned;

constexpr wirespan::GrpcMethod<Empty, Duration> once{"/a.B/Once"};
constexpr wirespan::GrpcMethod<Empty, Duration, GrpcKind::server_streaming> often{"/a.B/Often"};

struct Silent : wirespan::GrpcServerReactor<often> {
  void on_read(Owned<Empty> /*request*/) override {}
};

constexpr auto backward = [](grpc::ServerContext&, const Owned<Duration>&, Owned<Empty>&) {
  return grpc::Status::OK;
};
// NOLINTBEGIN(performance-unnecessary-value-param)
constexpr auto copying = [](auto&, const auto&, auto) { return grpc::Status::OK; };

template <class Handler>
constexpr bool is_accepted =
    requires(wirespan::GrpcService service, Handler handler) { service.add(once, handler); };
static_assert(!is_accepted<decltype(backward)>);

constexpr auto forwarding = [](auto&&, auto&&, auto&&) { return grpc::Status::OK; };
constexpr auto copying_by_name = [](grpc::ServerContext&, const Owned<Empty>&, Owned<Duration>) {
  return grpc::Status::OK;
};
static_assert(!is_accepted<decltype(copying)>);
static_assert(!is_accepted<decltype(copying_by_name)>);
static_assert(is_accepted<decltype(forwarding)>);
// NOLINTEND(performance-unnecessary-value-param)

[[maybe_unused]] void add_methods(wirespan::GrpcService& service) {
  const auto unary = [](grpc::ServerContext&, const Owned<Empty>&, Owned<Duration>&) {
    return grpc::Status::OK;
  };
  service.add(once, unary);
  service.add<Empty, Duration, decltype(unary)>({"/a.B/Again"}, unary);
  static_assert(often.kind != once.kind);
#if defined(MISTAKES)
  // says: the handler of a server-streaming method is
  service.add(often, unary);
  // says: A unary handler is Status(ServerContext&
  service.add(once, backward);
  // says: the handler of a client-streaming method is
  service.add(wirespan::GrpcMethod<Empty, Duration, GrpcKind::client_streaming>{"/a.B/Many"},
              [](auto&, auto&, auto) { return grpc::Status::OK; });
  // says: on_write_done if it streams responses
  service.add_reactor<Silent>();
  // says: add_reactor takes a class that derives publicly from
  service.add_reactor<Empty>();
#endif
}

}
