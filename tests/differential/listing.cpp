#include "listing.hpp"

#include <algorithm>

#include "support/files.hpp"

namespace differential {
namespace {

std::string printable(std::string_view bytes) {
  std::string text;
  for (const char& c : bytes) {
    const bool plain = (c >= ' ' && c <= '~') || c == '\n';
    text += plain ? std::string(1, c == '\n' ? '|' : c) : "\\x" + support::to_hex({&c, 1});
  }
  return text;
}

}  // namespace

void expect_same(std::string_view ours, std::string_view theirs, const char* subject) {
  if (ours == theirs) return;
  const auto at = static_cast<std::size_t>(
      std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end()).first - ours.begin());
  const std::size_t from = at - std::min<std::size_t>(at, 100);
  throw Mismatch(std::string(subject) + " differ at " + std::to_string(at) +
                 "\n after:    " + printable(ours.substr(from, at - from)) +
                 "\n got:      " + printable(ours.substr(at, 100)) +
                 "\n expected: " + printable(theirs.substr(at, 100)));
}

}  // namespace differential
