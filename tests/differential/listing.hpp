// Every value of a message as lines of text, so that two readings can be compared and a difference
// can be read.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace differential {

/// A check that failed. It is not one of Catch2's, as the fuzzers make the same checks.
struct Mismatch : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void expect(bool condition, const char* claim) {
  if (!condition) throw Mismatch(std::string("expected that ") + claim);
}

/// Throws with the first difference and what leads up to it.
void expect_same(std::string_view ours, std::string_view theirs, const char* subject);

class Listing {
 public:
  explicit Listing(bool lists_unknown_fields = true) : with_unknown(lists_unknown_fields) {}

  /// Starts the line of a field that has no presence, or is present.
  void field(std::string_view name) { text.append("\n").append(name) += ':'; }
  void absent() { text += " absent"; }
  /// An integer, sign-extended; a float or double as its bits.
  void number(std::uint64_t bits) { text.append(" ").append(std::to_string(bits)); }
  void bytes(std::string_view value) {
    text.append(" ").append(std::to_string(value.size())).append("'").append(value);
  }
  void open() { text += " {"; }
  void close() { text += " }"; }

  /// An undeclared value of a closed enum may be kept whole or cut to 32 bits.
  void undeclared(std::uint64_t bits) {
    const auto cut = static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(bits)});
    bytes_may_differ |= cut != bits;
    number(cut);
  }

  std::string text;
  bool with_unknown;  ///< Unknown fields and extensions are listed too.
  bool bytes_may_differ = false;
};

}  // namespace differential
