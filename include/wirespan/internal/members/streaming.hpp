// `<<` for errors, members, and the forms of a message other than its lazy struct.
#pragma once

#include "comparisons.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <class T>
concept PrintableValue = !Tabled<T> || Printable<T>;

/// In double quotes, with C's escapes for all but printable ASCII.
template <class Stream>
void stream_quoted(Stream& stream, std::string_view text) {
  stream << '"';
  for (const char c : text) {
    const auto byte = static_cast<Byte>(c);
    if (byte < ' ' || byte > '~') {
      for (const char part : octal_escape(byte)) stream << part;
    } else {
      stream << (c == '"' || c == '\\' ? "\\" : "") << c;
    }
  }
  stream << '"';
}

template <class Stream, class T>
void stream_value(Stream& stream, const T& value) {
  if constexpr (Tabled<T>) {
    stream << '{' << PrintingNeedsTextHpp<T>::one_line(value) << '}';
  } else if constexpr (std::is_class_v<T>) {
    stream_quoted(stream, value);
  } else if constexpr (std::same_as<T, bool>) {
    stream << (value ? "true" : "false");
  } else if constexpr (Enum<T> && !NamedEnum<T>) {
    stream << static_cast<std::int32_t>(value);
  } else {
    using wirespan::operator<<;
    stream << value;
  }
}

}

/// Prints an error's message.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const Error& error) {
  return stream << error.message();
}

/// Prints an `Owned` or a `Mutable` as its lazy struct. Needs text.hpp.
template <class Traits, detail::Printable T>
  requires(!Message<T>)
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const T& message) {
  return stream << detail::PrintingNeedsTextHpp<T>::one_line(message);
}

/// Prints a repeated field as `[1, 2]`. Messages need text.hpp.
template <class Traits, class T>
  requires detail::is_repeated<T> && detail::PrintableValue<typename T::value_type>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const T& list) {
  stream << '[';
  for (const char* comma = ""; const auto& element : list)
    detail::stream_value(stream << std::exchange(comma, ", "), element);
  return stream << ']';
}

/// Prints a member with presence as its value, or as `absent`. Messages need text.hpp.
template <class Traits, class T>
  requires detail::PrintableValue<typename detail::Presence<T>::Value>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const T& member) {
  if (!member.has_value()) return stream << "absent";
  detail::stream_value(stream, member());
  return stream;
}

/// For GoogleTest, which would list the characters.
template <detail::Text T>
void PrintTo(const T& text, std::ostream* stream) {
  detail::stream_quoted(*stream, text);
}

}
