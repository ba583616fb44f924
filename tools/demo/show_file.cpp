// Reads the user's own file: one binary message or, by its name, records, text format or JSON.
#include <cctype>
#include <filesystem>
#include <fstream>
#include <iostream>

#include <wirespan/records.hpp>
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

constexpr std::string_view formats =
    "Other formats go by the file's name: *.pbtxt, *.json, *.delimited, *tfrecord*, *tfevents*.\n";

int fail(std::string_view path, std::string_view reason) {
  std::cerr << path << ": " << reason << '\n';
  return 1;
}

std::string lower_case_name(const std::string& path) {
  std::string name = std::filesystem::path(path).filename().string();
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return name;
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
int show_records(const std::string& path, const std::string& contents, wirespan::Framing framing) {
  for (wirespan::RecordReader reader(contents, framing); !reader.done();) {
    const auto frame = reader.next();
    if (!frame) return fail(path, frame.error().message());
    std::cout << "# The record at byte " << frame->offset << '\n';
    if (const int status = print(path, frame->template decode<M>())) return status;
  }
  return 0;
}

template <class M>
int show_binary(const std::string& path, const std::string& contents) {
  const std::string name = lower_case_name(path);
  if (name.ends_with(".delimited")) {
    return show_records<M>(path, contents, wirespan::Framing::delimited);
  }
  // A shard or a host may follow these words.
  if (name.find("tfrecord") != std::string::npos || name.find("tfevents") != std::string::npos) {
    return show_records<M>(path, contents, wirespan::Framing::tfrecord);
  }
  const int status = print(path, wirespan::decode<M>(contents));
  if (status != 0)
    std::cerr << "It was read as one binary " << wirespan::type_name<M> << ". " << formats;
  return status;
}

template <class M>
int show(const std::string& path, const std::string& contents) {
  const std::string name = lower_case_name(path);
  const bool json = name.ends_with(".json");
  const bool text =
      name.ends_with(".pbtxt") || name.ends_with(".txtpb") || name.ends_with(".textproto");
  if (!json && !text) return show_binary<M>(path, contents);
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
             tf::TensorProto, tf::ThreadPoolOptionProto>;

}

void print_usage(std::ostream& out) {
  out << "usage: tools/dev demo [TYPE FILE]\n\nTYPE is one of these, with or without its "
         "package:\n";
  for (const Type& type : types) out << "  " << type.name << '\n';
  out << "FILE holds one binary message. " << formats;
}

int show_file(std::string_view type, const std::string& path) {
  const auto known = std::ranges::find_if(types, [&](const Type& candidate) {
    return candidate.name == type || candidate.name.ends_with("." + std::string(type));
  });
  if (known == types.end()) {
    print_usage(std::cerr << "unknown type " << type << '\n');
    return 2;
  }
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return fail(path, error.message());
  if (size > wirespan::max_message_size) return fail(path, "the demo reads up to 2 GiB");
  std::string contents(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(contents.data(), std::ssize(contents))) {
    return fail(path, "cannot be read");
  }
  return known->show(path, contents);
}

}
