// The extensions that a message type has, for the checks that are written for any type.
#pragma once

#include <tuple>
#include <wirespan/wirespan.hpp>

namespace differential {

/// Specialised as a tuple of the type's extensions.
template <class M>
inline constexpr std::tuple<> extensions_of{};

/// Specialised as the list for `.extensions`: those of all types that an `M` can hold.
template <class M>
inline constexpr wirespan::Extensions known_to{};

template <class M>
void for_each_extension(auto visit) {
  std::apply([&](auto... extension) { (visit(extension), ...); }, extensions_of<M>);
}

template <class M, class Extension>
auto read_extension(const M& message, Extension extension, wirespan::Arena& arena) {
  const wirespan::DecodeOptions options{.partial = true, .extensions = known_to<M>};
  if constexpr (requires { wirespan::Schema<M>::message_set; }) {
    return wirespan::get_extension(message, extension, arena, options);
  } else {
    return wirespan::get_extension(message, extension, options);
  }
}

}  // namespace differential
