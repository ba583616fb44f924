#include "input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include "failure.hpp"
#include "packing.hpp"

namespace wirespan::cli {
namespace {

/// Not where it would mix with the output.
bool shows_progress(const Options& options) {
  const bool streams = options.command == Command::print || options.command == Command::convert;
  return isatty(STDERR_FILENO) != 0 &&
         !(streams && options.output == "-" && isatty(STDOUT_FILENO) != 0);
}

}

Input::Input(const std::string& path, const Options& options, std::function<void()> before_waiting)
    : name_(name_of_input(path)),
      max_size_(options.max_size),
      may_lack_framing_(options.from == Format::binary && !options.reads_records() &&
                        options.max_size == max_message_size),
      before_waiting_(std::move(before_waiting)),
      progress_(shows_progress(options)),
      stored_(detail::zlib_step / 2) {
  struct stat facts{};
  if (!file_.adopt(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) ||
      fstat(file_.number(), &facts) != 0) {
    fail_with_errno("read", name_);
  }
  if (S_ISREG(facts.st_mode)) stored_size_ = static_cast<std::uint64_t>(facts.st_size);

  std::optional<bool> compressed;
  if (options.packing) compressed = options.packing != Packing::plain;
  while (!compressed.has_value()) {
    head_ = {stored_.data(), head_.size() + read_into(std::span(stored_).subspan(head_.size()))};
    compressed = looks_compressed(head_, ended_, options);
  }
  may_be_zlib_ = !*compressed && inflates_as_zlib(head_);
  if (*compressed) {
    inflater_.emplace();
    inflated_.resize(detail::zlib_step);
  }
}

std::size_t Input::read_into(std::span<char> room) {
  if (ended_) return 0;
  if (pollfd wanted{file_.number(), POLLIN, 0}; poll(&wanted, 1, 0) <= 0) {
    before_waiting_();
    poll(&wanted, 1, -1);  // `read` would not wait if the parent has set O_NONBLOCK.
  }
  const ssize_t count = ::read(file_.number(), room.data(), room.size());
  if (count < 0) fail_with_errno("read", name_);
  ended_ = count == 0;
  stored_offset_ += static_cast<std::uint64_t>(count);
  if (!ended_) progress_.update(stored_offset_, stored_size_);
  return static_cast<std::size_t>(count);
}

std::string_view Input::next_stored() {
  if (!head_.empty()) return std::exchange(head_, {});
  return {stored_.data(), read_into(stored_)};
}

std::string_view Input::next() {
  std::string_view bytes;
  if (inflater_) {
    bytes = {inflated_.data(), inflater_->read(inflated_, [this] { return next_stored(); })};
    if (const auto status = inflater_->status(); bytes.empty() && !status) {
      throw BadInput(name_ + ": " + status.error().message());
    }
  } else {
    bytes = next_stored();
  }
  offset_ += bytes.size();
  return bytes;
}

std::string Input::rest() {
  std::string all;
  if (!inflater_) {
    require_within_limit(stored_size_);
    all.reserve(static_cast<std::size_t>(stored_size_));
  }
  for (std::string_view bytes = next(); !bytes.empty(); bytes = next()) {
    require_within_limit(all.size() + bytes.size());
    all += bytes;
  }
  return all;
}

void Input::require_within_limit(std::uint64_t size) const {
  if (size <= max_size_) return;
  throw BadInput(name_ + ": a message is larger than the limit of " + std::to_string(max_size_) +
                 " bytes" +
                 (may_lack_framing_ ? " (a file of many messages needs --framing)" : ""));
}

}
