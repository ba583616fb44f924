// The twin of network_wirespan.cpp.
#include <google/protobuf/text_format.h>

#include <cstdio>
#include <string>

#include "network.pb.h"

int main() {
  static char input[1 << 22];
  const std::size_t size = std::fread(input, 1, sizeof input, stdin);
  network::Net net;
  if (!net.ParseFromArray(input, static_cast<int>(size))) return 1;
  network::Layer layer = net.layer(0);
  layer.set_name("copy");
  layer.mutable_convolution()->add_kernel_size(3);
  *net.add_layer() = layer;
  std::string text;
  if (!google::protobuf::TextFormat::PrintToString(net, &text)) return 1;
  std::printf("%s%zu\n", text.c_str(), net.SerializeAsString().size());
}
