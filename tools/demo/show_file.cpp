// Reads the user's own file: binary, or by its extension text format or JSON.
#include <filesystem>
#include <fstream>
#include <iostream>

#include <wirespan/tensorflow/core/example/example.wirespan.hpp>
#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>
#include <wirespan/tensorflow/core/util/event.wirespan.hpp>
#include <wirespan/text.hpp>
#include <wirespan/wirespan.hpp>

#if defined(WIRESPAN_DEMO_PARSERS)
#include <wirespan/json.hpp>
#include <wirespan/text_parser.hpp>
#endif

#include "demo.hpp"

namespace demo {
namespace {

int fail(std::string_view path, std::string_view reason) {
  std::cerr << path << ": " << reason << '\n';
  return 1;
}

template <class M, class E>
int print(const std::string& path, const wirespan::Result<M, E>& message) {
  if (!message) return fail(path, message.error().message());
  if constexpr (requires { summarise(*message); }) {
    summarise(*message);
  } else {
    std::cout << wirespan::to_text(*message);
  }
  return 0;
}

template <class M>
int show(const std::string& path, const std::string& contents) {
  const bool json = path.ends_with(".json");
  const bool text =
      path.ends_with(".pbtxt") || path.ends_with(".txtpb") || path.ends_with(".textproto");
  if (!json && !text) return print(path, wirespan::decode<M>(contents));
#if defined(WIRESPAN_DEMO_PARSERS)
  wirespan::Arena arena;
  return print(path, json ? wirespan::from_json<M>(contents, arena)
                          : wirespan::from_text<M>(contents, arena));
#else
  return fail(path,
              "text and JSON need pkg-config, Abseil and simdjson: install them and try again");
#endif
}

struct Type {
  std::string_view name;
  int (*show)(const std::string& path, const std::string& contents);
};

template <class... M>
constexpr std::array<Type, sizeof...(M)> types_of{Type{wirespan::type_name<M>, show<M>}...};

constexpr auto types =
    types_of<tf::AllocatorMemoryUsed, tf::ConfigProto, tf::DeviceAttributes, tf::Event, tf::Example,
             tf::GraphDef, tf::NodeDef::ExperimentalDebugInfo, tf::RecvTensorRequest,
             tf::RecvTensorResponse, tf::RunMetadata, tf::SavedModel, tf::SequenceExample,
             tf::ThreadPoolOptionProto>;

}

int show_file(std::string_view type, const std::string& path) {
  const auto known = std::ranges::find_if(types, [&](const Type& candidate) {
    return candidate.name == type || candidate.name.ends_with("." + std::string(type));
  });
  if (known == types.end()) {
    std::cerr << "unknown type " << type << ". The demo reads:\n";
    for (const Type& candidate : types) std::cerr << "  " << candidate.name << '\n';
    return 2;
  }
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return fail(path, error.message());
  if (size > wirespan::max_message_size) return fail(path, "a message cannot be larger than 2 GiB");
  std::string contents(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(contents.data(), std::ssize(contents))) {
    return fail(path, "cannot be read");
  }
  return known->show(path, contents);
}

}
