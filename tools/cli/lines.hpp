// The lines of an input, which end in LF, CRLF or CR.
#pragma once

#include "input.hpp"

namespace wirespan::cli {

class Lines {
 public:
  /// `taken` is what has been read from the input already.
  explicit Lines(Input& input, std::string_view taken = {}) : input_(&input), rest_(taken) {}

  /// The next line, without its end or a byte order mark. It lasts until the next call.
  std::optional<std::string_view> next() {
    line_.clear();
    for (bool ended = false; !ended;) {
      if (rest_.empty()) rest_ = input_->next();
      if (rest_.empty() && line_.empty()) return std::nullopt;
      if (rest_.empty()) break;
      if (std::exchange(after_cr_, false) && rest_.front() == '\n') rest_.remove_prefix(1);
      const auto size = static_cast<std::size_t>(
          std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) -
          rest_.begin());
      input_->require_within_limit(line_.size() + size);
      line_ += rest_.substr(0, size);
      ended = size != rest_.size();
      after_cr_ = ended && rest_[size] == '\r';
      rest_.remove_prefix(size + (ended ? 1 : 0));
    }
    ++number_;
    // On any line, as files that each have one may have been joined.
    constexpr std::string_view mark = "\xef\xbb\xbf";
    return std::string_view(line_).substr(line_.starts_with(mark) ? mark.size() : 0);
  }

  /// Of the last line, from 1.
  [[nodiscard]] std::uint64_t number() const { return number_; }

 private:
  Input* input_;
  std::string_view rest_;
  std::string line_;
  std::uint64_t number_ = 0;
  bool after_cr_ = false;
};

}
