// A matcher for Catch2's CHECK_THAT and for GoogleTest's EXPECT_THAT and EXPECT_CALL. Both find it
// by the names of its members, so this header includes neither.
#pragma once

#include <ostream>

#include "diff.hpp"
#include "owned.hpp"
#include "text.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// What `equals_message` returns. It has its own copy of the expected message, and borrows the
/// lists in `.extensions` and `.types`. What it prints is short and redacted, as a `Difference` is.
template <Message M>
class MessageMatcher {
 public:
  MessageMatcher(const M& expected, DiffOptions options)
      : expected_(expected),
        options_(limited(std::move(options))),
        differ_(Differ::create(descriptor<M>(), options_)) {}

  /// Catch2's negation. Unlike GoogleTest's `Not`, it does not match where `diff` fails.
  MessageMatcher operator!() const {
    MessageMatcher opposite = *this;
    opposite.negated_ = !negated_;
    return opposite;
  }

  // NOLINTBEGIN(readability-identifier-naming): the frameworks look for these names.
  bool match(const auto& actual) const { return judge(actual, last_explanation_); }
  [[nodiscard]] std::string toString() const {
    return detail::joined(description(negated_), "\n", last_explanation_);
  }

  using is_gtest_matcher = void;
  bool MatchAndExplain(const auto& actual, std::ostream* out) const {
    std::string explanation;
    const bool matches = judge(actual, explanation);
    if (out != nullptr) *out << explanation;
    return matches;
  }
  void DescribeTo(std::ostream* out) const { *out << description(negated_); }
  void DescribeNegationTo(std::ostream* out) const { *out << description(!negated_); }
  // NOLINTEND(readability-identifier-naming)

 private:
  static constexpr std::size_t most_shown = 100;

  static DiffOptions limited(DiffOptions options) {
    options.max_differences = (std::min)(options.max_differences, most_shown);
    return options;
  }

  template <detail::AnyForm Actual>
    requires Message<detail::LazyOf<Actual>>
  Answer<Differences> compare(const Actual& actual) const {
    static_assert(std::same_as<detail::LazyOf<Actual>, M>,
                  "wirespan: these two messages have different types");
    const detail::Form<Actual> form(actual);
    return compare(MessageView(form.lazy));
  }

  Answer<Differences> compare(MessageView actual) const {
    if (!differ_) return differ_.error();
    return differ_->compare(*expected_, actual);
  }

  bool judge(const auto& actual, std::string& explanation) const {
    const auto found = compare(actual);
    if (!found.has_value()) {
      explanation = detail::joined("which cannot be compared: ", found.error().message());
      return false;
    }
    explanation = found->empty() ? "" : "with these changes to what was expected:\n";
    explanation += found->report();
    if (found->size() == options_.max_differences) explanation += "and perhaps more\n";
    return found->empty() != negated_;
  }

  [[nodiscard]] std::string description(bool negated) const {
    return detail::joined(negated ? "differs from " : "equals ",
                          detail::excerpt_of_message(detail::instance_of(*expected_), options_));
  }

  Owned<M> expected_;
  DiffOptions options_;
  Result<Differ, FieldError> differ_;
  bool negated_ = false;
  mutable std::string last_explanation_;  ///< Catch2 asks for it after the match.
};

/// Matches a message in any form in which `diff` finds no difference, and else prints the first
/// 100.
template <detail::AnyForm M>
[[nodiscard]] MessageMatcher<detail::LazyOf<M>> equals_message(const M& expected,
                                                               DiffOptions options = {}) {
  return {detail::Form<M>(expected).lazy, std::move(options)};
}

}
