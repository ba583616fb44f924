// Must not compile: gRPC would read the response after what it borrows has gone.
#include <grpcpp/support/async_unary_call.h>

#include <wirespan/google/protobuf/any.wirespan.hpp>
#include <wirespan/grpc.hpp>

using google::protobuf::wire::Any;

void reply(grpc::ServerAsyncResponseWriter<Any>& call) {
  call.Finish(Any{}, grpc::Status::OK, nullptr);
}
