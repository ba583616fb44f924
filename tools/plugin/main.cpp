// protoc-gen-wirespan: reads protoc's request from standard input and answers on standard output.
#include <absl/container/flat_hash_set.h>
#include <absl/strings/match.h>

#include <cstdio>
#include <exception>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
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

namespace wirespan::plugin {
namespace {

constexpr const char* usage =
    "protoc-gen-wirespan is run by protoc:\n"
    "  protoc --plugin=PATH/protoc-gen-wirespan --wirespan_out=FOLDER FILE.proto...\n"
    "Options, each given as --wirespan_opt=OPTION:\n"
    "  namespace=NAME          the namespace of the types; the default is {package}::wire\n"
    "  namespace=PACKAGE=NAME  the same, for one package\n"
    "  runtime=FOLDER          wirespan's folder, from the output folder, for use without -I\n";

// The contents of each header, by path.
using Headers = std::map<std::string, std::string>;

Headers generate(const protocol::Request& request) {
  const Options options = parse_options(text_of(request.parameter));
  Pool pool;
  for (const auto descriptor : request.proto_file) choose_names(pool.add(descriptor), options);

  std::vector<const model::File*> queue;
  for (const Bytes path : request.file_to_generate) queue.push_back(&pool.file(text_of(path)));
  HeaderWriter writer(options);
  Headers headers;
  absl::flat_hash_set<const model::File*> done;
  while (!queue.empty()) {
    const model::File& file = *queue.back();
    queue.pop_back();
    if (!done.insert(&file).second) continue;
    if (!headers.emplace(header_path(file), writer.write(file)).second) {
      refuse(file.path, ": another file also gives ", header_path(file));
    }
    // The rest of protoc's own files, such as descriptor.proto, are neither shipped nor the user's.
    for (const model::File* needed : needed_files(file)) {
      if (absl::StartsWith(needed->path, "google/protobuf/") && !is_well_known(*needed)) {
        queue.push_back(needed);
      }
    }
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
                         .minimum_edition = model::edition_proto2,
                         .maximum_edition = model::edition_2024,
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
