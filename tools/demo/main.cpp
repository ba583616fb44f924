// With no arguments, a tour: build, encode, decode, edit and print a TensorFlow message.
#include <array>
#include <iostream>

#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>
#include <wirespan/text.hpp>
#include <wirespan/wirespan.hpp>

#include "demo.hpp"

namespace demo {
namespace {

int fail(const wirespan::Error& error) {
  std::cerr << error.message() << '\n';
  return 1;
}

int tour() {
  const tf::InterconnectLink links[] = {{.device_id = 1, .type = "NVLink", .strength = 2}};
  const tf::LocalLinks local_links{.link = links};
  const tf::DeviceLocality locality{.bus_id = 1, .links = &local_links};
  const tf::RecvTensorRequest built{.step_id = 7,
                                    .rendezvous_key = "/job:worker/device:GPU:0;edge_5_MatMul",
                                    .client_locality = &locality};

  std::array<std::byte, 256> buffer;
  const auto bytes = wirespan::encode(built, buffer);
  if (!bytes) return fail(bytes.error());
  std::cout << "Encoded a RecvTensorRequest into " << bytes->size() << " bytes.\n";

  auto request = wirespan::decode<tf::RecvTensorRequest>(*bytes);
  if (!request) return fail(request.error());
  std::cout << "Decoded it in place: step " << request->step_id;
  for (const auto link : request->client_locality().links().link)
    std::cout << ", over " << link.type;

  request->step_id = 8;
  const auto forwarded = wirespan::encode_to<std::string>(*request);
  if (!forwarded) return fail(forwarded.error());
  const auto received = wirespan::decode<tf::RecvTensorRequest>(*forwarded);
  if (!received) return fail(received.error());
  std::cout << ".\nChanged the step, and encoded and decoded it again:\n\n"
            << wirespan::to_text(*received);

  buffer[bytes->size() - 3] = std::byte{0xff};
  std::cout << "\nWith one byte damaged: "
            << wirespan::validate<tf::RecvTensorRequest>(*bytes).error().message()
            << "\nTo read a file of your own: tools/dev demo GraphDef model.pb\n";
  return 0;
}

}
}

int main(int argc, char** argv) {
  if (argc == 1) return demo::tour();
  if (argc == 3) return demo::show_file(argv[1], argv[2]);
  const bool asked = argc == 2 && std::string_view(argv[1]) == "--help";
  demo::print_usage(asked ? std::cout : std::cerr);
  return asked ? 0 : 2;
}
