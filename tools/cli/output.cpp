#include "output.hpp"

#include <fcntl.h>

#include "failure.hpp"
#include "files.hpp"

namespace wirespan::cli {

Output::Output(const Options& options)
    : name_(options.output == "-" ? "standard output" : options.output) {
  const Packing packing = packing_of_output(options);
  if (is_replaced(options.output)) {
    draft_.emplace(options.output, file_);
  } else {
    // A copy of a descriptor shares its position with the others who write there.
    const std::optional<int> descriptor = descriptor_of_output(options.output);
    if (!file_.adopt(descriptor ? dup(*descriptor) : open(name_.c_str(), O_WRONLY | O_APPEND))) {
      fail_with_errno("write", name_);
    }
  }
  if (packing == Packing::zstd) {
    zstd_.emplace(ZSTD_CLEVEL_DEFAULT);
  } else if (packing != Packing::plain) {
    deflater_.emplace(packing == Packing::gzip ? Compression::gzip : Compression::zlib,
                      Z_DEFAULT_COMPRESSION);
  }
  if ((packing != Packing::plain || options.to == Format::binary) && is_terminal()) {
    throw Failure("binary output is not for a terminal: redirect it, or give --output");
  }
}

bool Output::is_terminal() const { return isatty(file_.number()) != 0; }

void Output::write(std::string_view bytes) {
  constexpr std::size_t buffer_size = 1 << 16;
  flushed_ = flushed_ && bytes.empty();
  if (buffer_.size() + bytes.size() > buffer_size) empty_buffer(Flush::nothing);
  if (bytes.size() > buffer_size) return pass_on(bytes);
  buffer_ += bytes;
}

void Output::flush() {
  // Nobody reads a draft.
  if (!draft_ && !std::exchange(flushed_, true)) empty_buffer(Flush::all);
}

void Output::empty_buffer(Flush how) {
  pass_on(buffer_, how);
  buffer_.clear();
}

void Output::commit() {
  empty_buffer(Flush::end);
  const bool safe = !draft_ || fsync(file_.number()) == 0;
  if (!safe || !file_.close() || (draft_ && !draft_->replace_target())) {
    fail_with_errno("write", name_);
  }
}

void Output::pass_on(std::string_view bytes, Flush how) {
  const auto sink = [this](Bytes part) { return store(part); };
  const bool stored = deflater_ ? deflater_->write(bytes, how, sink)
                      : zstd_   ? zstd_->write(bytes, how, sink)
                                : store(bytes);
  if (!stored) fail_with_errno("write", name_);
}

bool Output::store(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file_.number(), bytes.data(), bytes.size());
    if (count < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

}
