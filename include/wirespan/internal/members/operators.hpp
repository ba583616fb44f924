// `==` and `<<` for messages. They are declared here so that generated headers can bring them into
// their namespaces, and cost nothing to compile unless the headers that do the work are included.
#pragma once

#include <iosfwd>

#include "form.hpp"

namespace wirespan::inline WIRESPAN_ABI {

struct TextOptions;

namespace detail {

/// Defined in text.hpp.
template <class = CompiledOnce>
std::string print_text(Instance message, const TextOptions& options);

// The names are what a compiler prints if the header is missing.
template <class M>
struct EqualityNeedsWirespanHpp;
template <class M>
struct PrintingNeedsTextHpp;

template <class M>
concept Printable = AnyForm<M> && requires { sizeof(PrintingNeedsTextHpp<M>); };

struct Unprintable {
  template <AnyForm M>
    requires(!Printable<M>)
  Unprintable(const M& message);
};

}

/// Compares by value, whatever the encodings: floats by their bits, maps by key, unknown fields by
/// number. A message with a cycle equals nothing. Needs wirespan.hpp, and may use the heap.
template <Message M>
bool operator==(const M& a, const M& b) {
  return detail::EqualityNeedsWirespanHpp<M>::equal(a, b);
}

/// Prints the text format on one line, redacted: see `TextOptions::redact`. Needs text.hpp.
template <class Traits, Message M>
  requires requires { sizeof(detail::PrintingNeedsTextHpp<M>); }
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const M& message) {
  return stream << detail::PrintingNeedsTextHpp<M>::one_line(message);
}

template <class Traits>
void operator<<(std::basic_ostream<char, Traits>&,  // To print a message, include text.hpp.
                detail::Unprintable) = delete;

/// Prints an enum's name, or its number if the schema gives it none.
template <class Traits, detail::NamedEnum E>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, E value) {
  const auto number = static_cast<std::int32_t>(value);
  const EnumValue* const declared = detail::number_index<E>.find(detail::values_of<E>, number);
  return declared != nullptr ? stream << declared->name : stream << number;
}

/// The same line of a message for `absl::StrCat`, `StrFormat` and `LOG`. Needs text.hpp, and
/// nothing of Abseil.
template <class Sink, Message M>
  requires requires { sizeof(detail::PrintingNeedsTextHpp<M>); }
void AbslStringify(Sink& sink, const M& message) {
  sink.Append(detail::PrintingNeedsTextHpp<M>::one_line(message));
}

}
