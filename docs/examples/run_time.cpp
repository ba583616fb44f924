// A schema that is loaded at run time: docs/run-time.md. Its argument is the file that
// `protoc --include_imports -o order.binpb order.proto` writes.
#include <fstream>
#include <iostream>
#include <sstream>
#include <wirespan/dynamic.hpp>
#include <wirespan/schema_pool.hpp>
#include <wirespan/text.hpp>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ostringstream descriptor_set;
  descriptor_set << std::ifstream(argv[1], std::ios::binary).rdbuf();
  const std::string bytes = "\x08\x07";  // An Order whose id is 7.

  const auto pool = wirespan::SchemaPool::load(descriptor_set.str()).value();
  const wirespan::MessageDescriptor* const type = pool.find_message("shop.Order");
  if (type == nullptr) return 1;

  wirespan::Arena arena;
  const wirespan::MessageRef order = wirespan::decode(*type, bytes, arena).value();
  std::cout << std::get<std::int64_t>(order.get("id").value()) << '\n';
  order.set("card", "1234").value();
  std::cout << wirespan::to_text(order, {.extensions = pool, .types = pool});
  const std::string changed = wirespan::encode_to<std::string>(order).value();
  std::cout << changed.size() << " bytes\n";
}

// Output:
// 7
// id: 7
// card: "1234"
// 8 bytes
