// Changing a request on its way, and passing the rest on as it came: docs/recipes.md.
#include <iostream>
#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>
#include <wirespan/text.hpp>
#include <wirespan/wirespan.hpp>

namespace tf = tensorflow::wire;

wirespan::Result<std::string> forward_request(wirespan::Bytes received, std::int32_t numa_node) {
  auto request = wirespan::decode<tf::RecvTensorRequest>(received);
  if (!request) return request.error();

  wirespan::Arena arena;
  request->server_locality.edit(arena, [&](auto& locality) { locality.numa_node = numa_node; });
  request->client_locality.edit(arena, [](auto& locality) { locality.links = {}; });
  return wirespan::encode_to<std::string>(*request);
}

int main() {
  wirespan::Arena arena;
  tf::RecvTensorRequest request{.step_id = 7};
  request.client_locality.edit(arena, [&](auto& locality) {
    locality.links.edit(arena,
                        [&](auto& links) { links.link.push_back(arena, {.type = "secret"}); });
    locality.bus_id = 1;
  });
  request.server_locality.edit(arena, [](auto& locality) { locality.bus_id = 2; });
  const std::string once = wirespan::encode_to<std::string>(request).value();
  const std::string unknown = "\xa0\x38\x01";          // Field 900, from a newer schema.
  const std::string received = once + unknown + once;  // Each sub-message comes in two fragments.

  const std::string sent = forward_request(received, 3).value();
  std::cout << wirespan::to_text(wirespan::decode<tf::RecvTensorRequest>(sent).value());
  std::cout << sent.size() << " bytes\n";
  std::cout << forward_request(std::string_view(once).substr(0, 5), 3).error() << '\n';
}

// Output:
// step_id: 7
// client_locality {
//   bus_id: 1
// }
// server_locality {
//   bus_id: 2
//   numa_node: 3
// }
// 900: 1
// 15 bytes
// truncated message at byte 2, in client_locality
