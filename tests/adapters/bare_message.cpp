// Must not compile: gRPC would read this message after what it borrows has gone.
#include <wirespan/google/protobuf/any.wirespan.hpp>
#include <wirespan/grpc.hpp>

void reply(grpc::ServerWriter<google::protobuf::wire::Any>& stream) { stream.Write({}); }
