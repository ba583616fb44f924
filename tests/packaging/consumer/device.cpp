// The consumer: prints the name and bus of the DeviceAttributes on standard input.
#include <wirespan/tensorflow/core/framework/device_attributes.wirespan.hpp>
#include <wirespan/wirespan.hpp>

#include <iostream>
#include <iterator>
#include <string>
#include <string_view>

int main() {
  const std::string bytes(std::istreambuf_iterator<char>(std::cin), {});
  const auto device = wirespan::decode<tensorflow::wire::DeviceAttributes>(bytes);
  if (!device) return 1;
  std::cout << std::string_view(device->name) << " on bus " << device->locality().bus_id << '\n';
}
