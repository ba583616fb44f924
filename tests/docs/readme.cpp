#include <iostream>
#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>
#include <wirespan/text.hpp>
#include <wirespan/wirespan.hpp>

namespace tf = tensorflow::wire;

int main() {
  // Write a plain struct into your buffer.
  std::array<std::byte, 256> buffer;
  tf::DeviceLocality locality{.bus_id = 1};
  auto bytes = wirespan::encode(
      tf::RecvTensorRequest{.step_id = 7, .rendezvous_key = "edge_5", .client_locality = &locality},
      buffer);
  if (!bytes) return 1;

  // Read it in place. decode checks everything once; after that nothing can fail.
  auto request = wirespan::decode<tf::RecvTensorRequest>(*bytes);
  if (!request) {
    std::cerr << request.error().message();  // "truncated string at byte 2, in rendezvous_key"
    return 1;
  }
  std::cout << request->rendezvous_key << " on bus " << request->client_locality().bus_id << '\n';

  // Edit it. When it is encoded again, the untouched parts are copied as bytes.
  request->step_id = 8;
  std::cout << *request << '\n';
}
