#include "input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include "failure.hpp"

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
      stored_(detail::compression_step / 2) {
  struct stat facts{};
  if (!file_.adopt(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) ||
      fstat(file_.number(), &facts) != 0) {
    fail_with_errno("read", name_);
  }
  if (S_ISREG(facts.st_mode)) stored_size_ = static_cast<std::uint64_t>(facts.st_size);

  if (options.armor != Armor::none) armor_.emplace(options.armor, options.reads_records());

  std::optional<Packing> packing = options.packing;
  while (!packing) {
    const std::string_view more = next_unarmored();
    head_ += more;
    packing = packing_of_input(head_, more.empty(), options);
  }
  may_be_zlib_ = packing == Packing::plain && inflates_as_zlib(head_);
  if (packing != Packing::plain) unpacker_.emplace(*packing);
}

std::string_view Input::next_stored() {
  if (ended_) return {};
  if (pollfd wanted{file_.number(), POLLIN, 0}; poll(&wanted, 1, 0) <= 0) {
    before_waiting_();
    poll(&wanted, 1, -1);  // `read` would not wait if the parent has set O_NONBLOCK.
  }
  const ssize_t count = ::read(file_.number(), stored_.data(), stored_.size());
  if (count < 0) fail_with_errno("read", name_);
  ended_ = count == 0;
  stored_offset_ += static_cast<std::uint64_t>(count);
  if (!ended_) progress_.update(stored_offset_, stored_size_);
  return {stored_.data(), static_cast<std::size_t>(count)};
}

std::string_view Input::next_unarmored() {
  if (!armor_) return next_stored();
  try {
    do {
      const std::string_view text = next_stored();
      unarmored_ = text.empty() ? armor_->finish() : armor_->feed(text);
    } while (unarmored_.empty() && !ended_);
  } catch (const BadInput& fault) {
    throw BadInput(name_ + ": " + fault.what());
  }
  return unarmored_;
}

std::string_view Input::next_packed() {
  if (!std::exchange(head_is_given_, true) && !head_.empty()) return head_;
  return next_unarmored();
}

std::string_view Input::next() {
  const std::string_view bytes =
      unpacker_ ? unpacker_->next([this] { return next_packed(); }) : next_packed();
  if (bytes.empty() && unpacker_ && !unpacker_->status())
    throw BadInput(name_ + ": " + unpacker_->status().error().message());
  offset_ += bytes.size();
  return bytes;
}

std::string Input::rest() {
  std::string all;
  if (!unpacker_ && !armor_) {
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
