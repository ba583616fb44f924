// protoc-gen-wirespan: reads protoc's request from standard input and answers on standard output.
#include <cstdio>
#include <exception>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <utility>
#include <vector>
#include <wirespan/wirespan.hpp>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "header.hpp"
#include "names.hpp"
#include "reader.hpp"
#include "refusal.hpp"
#include "type_graph.hpp"

namespace wirespan::plugin {
namespace {

constexpr const char* usage =
    "protoc-gen-wirespan is run by protoc:\n"
    "  protoc --plugin=PATH/protoc-gen-wirespan --wirespan_out=FOLDER FILE.proto...\n"
    "Options, each given as --wirespan_opt=OPTION:\n"
    "  namespace=NAME          the namespace of the types; the default is {package}::wire\n"
    "  namespace=PACKAGE=NAME  the same, for one package\n"
    "  runtime=FOLDER          wirespan's folder, from the output folder, for use without -I\n"
    "  mutable                 also write FILE.wirespan.mutable.hpp, with each Mutable<M>\n"
    "  grpc                    also write FILE.wirespan.grpc.hpp, with each service's methods\n"
    "  compiled                also write FILE.wirespan.compiled.hpp and .cpp, to compile codecs "
    "once\n";

// The contents of each header, by path.
using Headers = std::map<std::string, std::string>;

Headers generate(const protocol::Request& request) {
  const Options options = parse_options(text_of(request.parameter));
  Pool pool;
  TypeGraph graph;
  // An import comes with all its options, and a file must have one hash in either role.
  std::map<std::string_view, proto::File> with_all_options;
  for (const auto descriptor : request.source_file_descriptors)
    with_all_options.emplace(std::string_view(descriptor.name), descriptor);
  for (const auto descriptor : request.proto_file) {
    const auto whole = with_all_options.find(std::string_view(descriptor.name));
    model::File& file = pool.add(whole != with_all_options.end() ? whole->second : descriptor);
    choose_names(file, options);
    graph.add(file);
  }

  HeaderWriter writer(options, graph);
  Headers headers;
  for (const Bytes path : request.file_to_generate) {
    const model::File& file = pool.file(text_of(path));
    const auto add = [&](const std::string& name, std::string content) {
      const auto [header, is_new] = headers.try_emplace(name);
      // protoc repeats a file that its command line names twice.
      if (!is_new && header->second != content) {
        refuse(file.path, ": another file also gives ", header->first);
      }
      header->second = std::move(content);
    };
    add(header_path(file), writer.write(file));
    if (options.with_mutable) add(header_path(file, ".mutable"), writer.write_mutable(file));
    if (options.with_grpc) add(header_path(file, ".grpc"), writer.write_grpc(file));
    if (!options.compiled) continue;
    add(header_path(file, ".compiled"), writer.write_compiled(file));
    add(header_path(file, ".compiled", ".cpp"), writer.write_compiled_source(file));
  }
  return headers;
}

std::string answer(const std::string& input) {
  const auto request = decode<protocol::Request>(input);
  if (!request) refuse("the input is not a request from protoc: ", request.error().message());
  Headers headers;
  std::string error;
  try {
    headers = generate(*request);
  } catch (const Refusal& refusal) {
    error = refusal.what();
  }
  std::vector<protocol::OutputFile> files;
  for (const auto& [path, content] : headers) files.push_back({.name = path, .content = content});

  constexpr std::uint64_t supports_proto3_optional = 1;
  constexpr std::uint64_t supports_editions = 2;
  const auto output = encode_to<std::string>(
      protocol::Response{.error = error,
                         .supported_features = supports_proto3_optional | supports_editions,
                         .minimum_edition = proto::edition_proto2,
                         .maximum_edition = proto::newest_edition,
                         .file = files});
  if (!output) refuse("cannot encode the headers: ", output.error().message());
  return *output;
}

}  // namespace
}  // namespace wirespan::plugin

int main(int argc, char** /*argv*/) try {
  if (argc > 1) {
    std::cerr << wirespan::plugin::usage;
    return 2;
  }
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
#endif
  std::ios::sync_with_stdio(false);
  std::ostringstream input;
  input << std::cin.rdbuf();
  std::cout << wirespan::plugin::answer(input.str()) << std::flush;
  return std::cout ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << "protoc-gen-wirespan: " << failure.what() << '\n';
  return 1;
}
