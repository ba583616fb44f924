// Compiled three times: against each of two vendored copies, as the function COPY, and as main.
#include <iostream>
#include <string>
#include <string_view>

#ifdef COPY

#include <wirespan/tensorflow/core/framework/device_attributes.wirespan.hpp>
#include <wirespan/wirespan.hpp>

std::string COPY(std::string_view bytes) {
  const auto device = wirespan::decode<tensorflow::wire::DeviceAttributes>(bytes);
  if (!device) return std::string(device.error().message());
  return *wirespan::encode_to<std::string>(*device);
}

#else

std::string older(std::string_view bytes);
std::string newer(std::string_view bytes);

int main() {
  const std::string_view whole = "\x0a\x03gpu";
  std::cout << older(whole.substr(0, 4)) << '\n' << newer(whole.substr(0, 4)) << '\n';
  return older(whole) == whole && newer(whole) == whole ? 0 : 1;
}

#endif
