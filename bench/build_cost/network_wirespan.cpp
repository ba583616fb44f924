// Decodes a network, copies and changes a layer, and prints and encodes the result.
#include <cstdio>
#include <string>
#include <wirespan/text.hpp>

#include "network.wirespan.mutable.hpp"

int main() {
  static char input[1 << 22];
  const std::string_view bytes(input, std::fread(input, 1, sizeof input, stdin));
  auto net = wirespan::decode<wirespan::Mutable<network::wire::Net>>(bytes).value();
  auto layer = net.layer[0];
  layer.name = "copy";
  layer.convolution.edit().kernel_size.push_back(3);
  net.layer.push_back(layer);
  const std::string text = wirespan::to_text(net);
  std::printf("%s%zu\n", text.c_str(), wirespan::encode_to<std::string>(net).value().size());
}
