#include "protoc.hpp"

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <deque>
#include <filesystem>
#include <memory>

#include "failure.hpp"
#include "open_file.hpp"

extern "C" char** environ;

namespace wirespan::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

/// It has no name, so nothing is left behind.
using ScratchFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

ScratchFile scratch_file(std::string_view contents) {
  ScratchFile file(std::tmpfile(), std::fclose);
  if (!file || std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
      std::fseek(file.get(), 0, SEEK_SET) != 0) {
    fail_with_errno("write", "a temporary file");
  }
  return file;
}

std::string contents_of(const ScratchFile& file) {
  std::fseek(file.get(), 0, SEEK_END);
  std::string all(static_cast<std::size_t>(std::ftell(file.get())), '\0');
  if (std::fseek(file.get(), 0, SEEK_SET) != 0 ||
      std::fread(all.data(), 1, all.size(), file.get()) != all.size()) {
    fail_with_errno("read", "protoc's output");
  }
  return all;
}

/// Where protoc is to look, in the notation of its -I, and the files that it is to read.
struct Request {
  std::vector<std::string> search;
  std::vector<std::string> protos;
};

/// The folders of -I, which takes a list between colons, each perhaps after "PREFIX=".
std::vector<fs::path> folders_of(std::span<const std::string> search) {
  std::vector<fs::path> folders;
  for (const std::string& list : search) {
    for (const std::string& part : std::vector<std::string>(absl::StrSplit(list, ':'))) {
      folders.emplace_back(part.substr(part.find('=') + 1));
    }
  }
  return folders;
}

/// protoc compares paths as text, so a file in one of the folders is spelled as that folder is.
fs::path spelled_from(std::span<const fs::path> folders, const fs::path& proto) {
  std::error_code absent;
  if (!fs::exists(proto, absent)) return proto;
  for (const fs::path& folder : folders) {
    fs::path inner = proto.filename();
    for (fs::path outer = fs::absolute(proto).parent_path();; outer = outer.parent_path()) {
      if (fs::equivalent(outer, folder, absent)) return folder / inner;
      if (!outer.has_relative_path() || outer.filename() == "..") break;
      inner = outer.filename() / inner;
    }
  }
  return proto;
}

/// The folder of a file, as -I can name it. One with a colon is opened in `held`, for protoc to
/// inherit.
fs::path folder_of(const fs::path& proto, std::deque<OpenFile>& held) {
  fs::path folder = proto.has_parent_path() ? proto.parent_path() : ".";
  if (folder.native().find(':') == std::string::npos) return folder;
  if (!held.emplace_back().adopt(open(folder.c_str(), O_RDONLY))) fail_with_errno("read", folder);
  return "/dev/fd/" + std::to_string(held.back().number());
}

/// What to ask of protoc, in turn: just what the user has said, then with the files' own folders
/// after those of -I, and then with them first.
std::vector<Request> requests_for(std::span<const std::string> protos, const Options& options,
                                  std::deque<OpenFile>& held) {
  const bool has_search = !options.import_folders.empty();
  const std::vector<std::string> given = has_search ? options.import_folders : std::vector{"."s};
  std::vector<std::string> own;
  for (const std::string& proto : protos) {
    if (access(proto.c_str(), R_OK) == 0) {
      own.push_back("=" + folder_of(proto, held).string());  // So that it may hold a "=" itself.
    } else if (!has_search || errno != ENOENT) {
      fail_with_errno("read", proto);
    }
  }

  std::vector<Request> requests;
  const auto add = [&](std::vector<std::string> search, std::span<const std::string> more) {
    search.insert(search.end(), more.begin(), more.end());
    const std::vector<fs::path> folders = folders_of(search);
    Request& request = requests.emplace_back(Request{std::move(search), {}});
    for (const std::string& proto : protos) request.protos.push_back(spelled_from(folders, proto));
  };
  add(given, {});
  if (has_search) add(given, own);
  add(own, given);
  return requests;
}

struct Answer {
  bool good;
  std::string set;
  std::string complaints;
};

Answer run_protoc(const Request& request, std::string_view shipped, const Options& options) {
  std::vector<std::string> words{options.protoc, "--include_imports",
                                 "--descriptor_set_in=/dev/stdin",
                                 "--descriptor_set_out=/dev/stdout"};
  for (const std::string& folder : request.search) words.push_back("--proto_path=" + folder);
  for (const std::string& proto : request.protos) {
    const bool looks_like_option = proto.starts_with('-') || proto.starts_with('@');
    words.push_back(looks_like_option ? "./" + proto : proto);
  }
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  const ScratchFile in = scratch_file(shipped);
  const ScratchFile out = scratch_file("");
  const ScratchFile errors = scratch_file("");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(in.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(out.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors.get()), STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw Failure(
        "cannot run " + options.protoc + ": " + std::strerror(error) +
        " (a .proto file needs protoc: install it, or give --protoc or a descriptor set)");
  }
  int status = 0;
  const bool good = waitpid(child, &status, 0) == child && status == 0;
  return {good, contents_of(out), contents_of(errors)};
}

}

std::string compile_protos(std::span<const std::string> protos, std::string_view shipped,
                           const Options& options) {
  std::deque<OpenFile> held;
  Answer answer{};
  for (const Request& request : requests_for(protos, options, held)) {
    answer = run_protoc(request, shipped, options);
    if (answer.good) break;
  }
  for (const auto line : absl::StrSplit(answer.complaints, '\n', absl::SkipEmpty())) {
    say({line.data(), line.size()});
  }
  if (!answer.good) throw Failure(options.protoc + " could not read the schema");
  return std::move(answer.set);
}

}
