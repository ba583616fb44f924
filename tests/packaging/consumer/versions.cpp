// Compiled three times: against each of two vendored copies, in the namespace COPY, and as main.
// The copies share the generated types, so each writes what the other has read.
#include <iostream>
#include <string>
#include <string_view>
#include <wirespan/tensorflow/core/framework/node_def.wirespan.hpp>
#include <wirespan/wirespan.hpp>

using tensorflow::wire::NodeDef;

#ifdef COPY

namespace COPY {

std::string read(std::string_view bytes, NodeDef& node) {
  const auto decoded = wirespan::decode<NodeDef>(bytes);
  if (!decoded) return std::string(decoded.error().message());
  node = *decoded;
  return "";
}

// Looks into each kind of view, and encodes the result from structs.
std::string write(const NodeDef& node) {
  wirespan::Arena arena;
  NodeDef copy = node;
  copy.input.edit(arena);
  copy.attr.edit(arena, "k").value.list.edit(arena).i.edit(arena);
  copy.experimental_type.edit(arena);
  return *wirespan::encode_to<std::string>(copy);
}

}  // namespace COPY

#else

namespace older {
std::string read(std::string_view bytes, NodeDef& node);
std::string write(const NodeDef& node);
}  // namespace older

namespace newer {
std::string read(std::string_view bytes, NodeDef& node);
std::string write(const NodeDef& node);
}  // namespace newer

int main() {
  const std::string name = "\x0a\x01n";
  const std::string input = "\x1a\x01i";
  const std::string attr = "\x2a\x0b\x0a\x01k\x12\x06\x0a\x04\x1a\x02\x01\x02";
  const std::string unknown = "\x78\x01";
  // The inputs are scattered, and the type is split into two fragments.
  const std::string bytes =
      input + "\x3a\x02\x08\x01" + name + unknown + attr + input + "\x3a\x02\x20\x05";
  const std::string tidy = name + input + input + attr + "\x3a\x04\x08\x01\x20\x05" + unknown;

  NodeDef from_older;
  NodeDef from_newer;
  std::cout << older::read("\x0a\x03g", from_older) << '\n'
            << newer::read("\x0a\x03g", from_newer) << '\n';
  if (!older::read(bytes, from_older).empty() || !newer::read(bytes, from_newer).empty()) return 1;
  return newer::write(from_older) == tidy && older::write(from_newer) == tidy ? 0 : 2;
}

#endif
