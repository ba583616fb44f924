// Compiled against each of two releases, in the namespace COPY, and as main against the newer one.
// The releases share no type, so only bytes can pass between them.
#include <iostream>
#include <string>
#include <string_view>
#include <wirespan/tensorflow/core/framework/versions.wirespan.hpp>
#include <wirespan/wirespan.hpp>

using tensorflow::wire::VersionDef;

#ifdef COPY

namespace COPY {

// Gives the bytes of the next version, or the error's message.
std::string advance(std::string_view bytes) {
  auto version = wirespan::decode<VersionDef>(bytes);
  if (!version) return std::string(version.error().message());
  ++version->producer;
  return wirespan::encode_to<std::string>(*version).value();
}

int producer_of(const VersionDef& version) { return version.producer; }

}  // namespace COPY

#else

namespace older {
std::string advance(std::string_view bytes);
int producer_of(const VersionDef& version);
}  // namespace older

namespace newer {
std::string advance(std::string_view bytes);
int producer_of(const VersionDef& version);
}  // namespace newer

int main() {
#ifdef PASS_A_STRUCT
  return older::producer_of({}) + newer::producer_of({});
#else
  std::cout << older::advance("\x08") << '\n' << newer::advance("\x08") << '\n';
  return newer::advance(older::advance("\x08\x01")) == "\x08\x03" ? 0 : 1;
#endif
}

#endif
