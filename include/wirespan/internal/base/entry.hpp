// A key with its value.
#pragma once

#include "config.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// An element of a map.
template <class K, class V>
struct Entry {
  K key{};
  V value{};
};

}
