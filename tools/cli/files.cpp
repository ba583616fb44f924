#include "files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <wirespan/internal/formats/whole_number.hpp>

#include "failure.hpp"

namespace wirespan::cli {
namespace {

namespace fs = std::filesystem;

/// What a file is under all of its names. A file that is not there has a `kind` of 0.
struct Identity {
  mode_t kind = 0;
  dev_t device = 0;
  ino_t node = 0;

  bool operator==(const Identity&) const = default;
  /// Terminals and sockets do not give back what is written to them.
  [[nodiscard]] bool holds_data() const { return S_ISREG(kind) || S_ISBLK(kind) || S_ISFIFO(kind); }
};

/// "-" stands for the descriptor `standard`.
Identity identify(const std::string& path, int standard) {
  struct stat facts{};
  if ((path == "-" ? fstat(standard, &facts) : stat(path.c_str(), &facts)) != 0) return {};
  return {facts.st_mode & S_IFMT, facts.st_dev, facts.st_ino};
}

/// The number in a name such as /dev/fd/1 or /proc/77/fd/1.
std::optional<int> descriptor_in(const fs::path& path) {
  int number = 0;
  if (!detail::read_whole_number(path.filename().native(), number)) return std::nullopt;
  std::error_code absent;
  const std::string folder = fs::canonical(fs::absolute(path).parent_path(), absent);
  const bool lists_descriptors =
      folder == "/dev/fd" || (folder.starts_with("/proc/") && folder.ends_with("/fd"));
  return lists_descriptors ? std::optional(number) : std::nullopt;
}

/// The name of a descriptor that is closed now would later lead to a file of this run.
void require_open(const std::string& path, int number) {
  const Identity named = identify(path, number);
  const bool is_own = named == identify("-", number);
  if (named.kind == 0 || (is_own && (fcntl(number, F_GETFL) & O_ACCMODE) == O_WRONLY)) {
    errno = EBADF;
    fail_with_errno("read", name_of_input(path));
  }
}

/// Whether the output holds all of the input, and nothing else.
bool converts_one_file_whole(const Options& options) {
  const bool reads_back = !options.type.empty() || options.to == Format::binary;
  const bool takes_all_records = options.skip == 0 && !options.limit && !options.skip_corrupt;
  const bool takes_all_fields = options.fields.empty() && !options.drop_unknown &&
                                !options.ignore_unknown && options.prefix.empty();
  return options.command == Command::convert && options.files.size() == 1 && reads_back &&
         options.to != Format::csv && takes_all_records && takes_all_fields;
}

/// Returns whether the input is standard input.
bool protect(const std::string& path, bool may_be_replaced, const Options& options) {
  const Identity input = identify(path, STDIN_FILENO);
  if (input.holds_data() && input == identify("-", STDERR_FILENO)) {
    close(STDERR_FILENO);  // The complaint itself would be added to the input.
    throw Failure("standard error is an input");
  }
  if (input.holds_data() && input == identify(options.output, STDOUT_FILENO) && !may_be_replaced) {
    throw Failure(name_of_input(path) + " is both an input and the output: write to another file");
  }
  const auto descriptor = path == "-" ? STDIN_FILENO : descriptor_in(behind_links(path));
  if (descriptor) require_open(path, *descriptor);
  return descriptor == STDIN_FILENO;
}

}

void reserve_standard_descriptors() {
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(number, F_GETFD) >= 0) continue;
    const int useless_mode = number == STDIN_FILENO ? O_WRONLY : O_RDONLY;
    if (open("/dev/null", useless_mode) != number) fail_with_errno("open", "/dev/null");
  }
}

fs::path behind_links(fs::path path) {
  constexpr int longest_chain = 40;  // The system gives up there too.
  for (int links = 0; links < longest_chain && !descriptor_in(path); ++links) {
    std::error_code no_link;
    const fs::path target = fs::read_symlink(path, no_link);
    if (no_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

std::optional<int> descriptor_of_output(const std::string& path) {
  const auto number = path == "-" ? STDOUT_FILENO : descriptor_in(behind_links(path));
  if (number && identify(path, *number) == identify("-", *number)) return number;
  return std::nullopt;
}

bool is_replaced(const std::string& output) {
  if (output == "-" || descriptor_in(behind_links(output))) return false;
  struct stat facts{};
  return stat(output.c_str(), &facts) == 0 ? S_ISREG(facts.st_mode) : errno == ENOENT;
}

void protect_inputs(const Options& options) {
  const bool replaces = is_replaced(options.output);
  int from_standard_input = 0;
  for (const std::string& path : options.files) {
    if (protect(path, replaces && converts_one_file_whole(options), options)) ++from_standard_input;
  }
  for (const std::string& path : options.schemas) {
    if (protect(path, false, options)) ++from_standard_input;
  }
  if (from_standard_input > 1) throw Failure("only one of the files can be standard input");

  // Only protoc knows all the files that it reads.
  if (std::ranges::any_of(options.schemas, is_proto_file) &&
      is_proto_file(behind_links(options.output)) && identify(options.output, -1).kind != 0) {
    throw Failure(options.output + " may be a part of the schema: write to another file");
  }
}

}
