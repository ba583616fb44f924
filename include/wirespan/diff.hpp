// Where two messages differ. It needs only the standard library.
#pragma once

#include <limits>
#include <memory>

#include "dynamic.hpp"
#include "internal/formats/diff/differ.hpp"
#include "internal/formats/diff/path_resolver.hpp"
#include "internal/reflect/field_path.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// A field is named by any path that a difference or an error gives, such as `node[2].attr["T"]`.
/// Without its index or key, a step names all elements. A full name, such as
/// "tensorflow.NodeDef.device", names a field wherever it occurs.
struct DiffOptions {
  /// What is not compared.
  std::vector<std::string> ignore{};
  /// Lists whose order does not count. How often an element occurs still does.
  std::vector<std::string> unordered{};
  /// Floats and doubles match if they differ by at most `margin`, or by at most `fraction` of the
  /// larger, which is below 1. With either, any NaN matches any other; with neither, bits count.
  double margin = 0;
  double fraction = 0;
  /// Compare unknown fields too.
  bool unknown_fields = true;
  /// Stop after this many, and after one at least.
  std::size_t max_differences = (std::numeric_limits<std::size_t>::max)();
  /// These are compared by value, and not as unknown fields.
  Extensions extensions{};
  /// An Any that holds one of these is compared by its fields, and not by its bytes.
  Types types{};
  /// Show the values that a log would have as `[REDACTED]`: those of fields with `debug_redact`, of
  /// unknown fields, and of an Any whose type is not listed. They are compared in any case.
  bool show_secrets = false;
};

/// A place where two messages differ, with both values in the text format. Each is one line with no
/// control characters. A long string is a window around the first byte that differs, and a long
/// message is cut.
struct Difference {
  /// Such as `node[2].attr["T"].type`. An unknown field has its number, and an extension its name
  /// in parentheses. An index is the first message's, unless only the second has the element.
  std::string path;
  std::optional<std::string> first;   ///< Nothing if only the second message has it.
  std::optional<std::string> second;  ///< Nothing if only the first has it.

  /// One line, with its end: `modified: path: first -> second`, `added: path: second` or
  /// `deleted: path: first`.
  [[nodiscard]] std::string report() const {
    const char* const verb = !first ? "added: " : !second ? "deleted: " : "modified: ";
    return detail::joined(verb, path, ": ", first.value_or(""), first && second ? " -> " : "",
                          second.value_or(""), "\n");
  }

  bool operator==(const Difference&) const = default;
};

/// In order of field number, index and key. It owns what it says.
class Differences : public std::vector<Difference> {
 public:
  /// A line for each.
  [[nodiscard]] std::string report() const {
    std::string text;
    for (const Difference& one : *this) text += one.report();
    return text;
  }
};

/// `diff` for many pairs of one type, or for more differences than should be kept. It borrows the
/// type and the lists in `.extensions` and `.types`. Copies are cheap, and threads may share one.
class Differ {
 public:
  /// Resolves the options' paths, once. It fails for a path that could select nothing, and for a
  /// tolerance out of range.
  static Result<Differ, FieldError> create(const MessageDescriptor& type,
                                           const DiffOptions& options = {}) {
    if (!(options.margin >= 0 && options.fraction >= 0 && options.fraction < 1)) {
      return FieldError(ErrorCode::wrong_type,
                        "a margin is at least 0, and a fraction at least 0 and below 1");
    }
    const auto rules = std::make_shared<detail::DiffRules>();
    rules->type = &type;
    rules->tolerance = {options.margin, options.fraction};
    rules->unknown_fields = options.unknown_fields;
    rules->show_secrets = options.show_secrets;
    rules->max_differences = options.max_differences;
    rules->extensions = options.extensions;
    rules->types = options.types;
    detail::PathResolver resolver(rules->paths, type, options.extensions, options.types);
    for (const auto& [paths, use] : {std::pair(&options.ignore, detail::PathUse::chosen),
                                     std::pair(&options.unordered, detail::PathUse::unordered)}) {
      for (const std::string& path : *paths) {
        if (const auto added = resolver.add(path, use); !added) return added.error();
      }
    }
    Differ differ;
    differ.rules_ = rules;
    return differ;
  }

  /// Calls `visit(Difference)` with each difference as it is found, and gives their number. It
  /// fails for another type, for a cycle or nesting past `depth_ceiling`, and where a path goes on
  /// through an index of an unordered list. Only maps, unordered lists and unknown fields take
  /// memory, in proportion to their size.
  template <std::invocable<Difference> Visit>
  Answer<std::size_t> for_each(MessageView first, MessageView second, Visit visit) const {
    if (rules_ == nullptr) return FieldError(ErrorCode::wrong_type, "this Differ has no type");
    for (const MessageDescriptor* type : {&first.descriptor(), &second.descriptor()}) {
      if (!detail::same_type(*rules_->type, *type)) return detail::two_types(*rules_->type, *type);
    }
    using Shown = std::optional<std::string>;
    const auto report = [&](std::string path, Shown a, Shown b) {
      visit(Difference{std::move(path), std::move(a), std::move(b)});
    };
    return detail::DiffWalk(*rules_, report)
        .run(detail::Access::view(first), detail::Access::view(second));
  }

  /// The same, with all the differences kept.
  Answer<Differences> compare(MessageView first, MessageView second) const {
    Differences found;
    const auto count =
        for_each(first, second, [&](Difference one) { found.push_back(std::move(one)); });
    if (!count.has_value()) return count.error();
    return found;
  }

 private:
  std::shared_ptr<const detail::DiffRules> rules_;
};

/// The differences between two messages of one type: without options, none if and only if `==`
/// holds. It fails as a `Differ` does, and uses the heap. It takes linear time, or n log n for maps
/// and unordered lists. Unordered messages can take longer within a tolerance, if each has many
/// others that nearly match it.
inline Answer<Differences> diff(MessageView first, MessageView second,
                                const DiffOptions& options = {}) {
  const auto differ = Differ::create(first.descriptor(), options);
  if (!differ) return differ.error();
  return differ->compare(first, second);
}

/// The same for lazy structs, `Owned` and `Mutable`, in any mixture.
template <detail::AnyForm A, detail::AnyForm B>
  requires Message<detail::LazyOf<A>> && Message<detail::LazyOf<B>>
Answer<Differences> diff(const A& first, const B& second, const DiffOptions& options = {}) {
  static_assert(std::same_as<detail::LazyOf<A>, detail::LazyOf<B>>,
                "wirespan: these two messages have different types");
  const detail::Form<A> a(first);
  const detail::Form<B> b(second);
  return wirespan::diff(MessageView(a.lazy), MessageView(b.lazy), options);
}

}
