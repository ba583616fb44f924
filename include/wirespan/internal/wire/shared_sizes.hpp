// Structs may share their children, so that 40 small ones encode to terabytes. Remembering sizes
// finds that out without counting to the limit.
#pragma once

#include "../base/endian.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// The encoded sizes of some large structs. It costs nothing until it is first asked.
class SharedSizes {
 public:
  /// The output from which on asking is worth its time.
  static constexpr std::uint64_t worthwhile = std::uint64_t{1} << 23;

  struct Key {
    const void* object;
    const void* type;
    int depth;

    bool operator==(const Key&) const = default;
  };

  /// The size, or 0 if it is not known.
  [[nodiscard]] std::uint64_t find(const Key& key) const {
    const std::size_t at = place_of(key);
    return (known_ >> at & 1) != 0 && sizes_[at].key == key ? sizes_[at].size : 0;
  }

  void note(const Key& key, std::uint64_t size) {
    if (size < 256) return;
    const std::size_t at = place_of(key);
    known_ |= std::uint64_t{1} << at;
    sizes_[at] = {key, size};
  }

 private:
  static std::size_t place_of(const Key& key) {
    return static_cast<std::size_t>(std::uint64_t{address(key.object)} * 0x9e3779b97f4a7c15 >> 58);
  }

  std::uint64_t known_ = 0;
  struct {
    Key key;
    std::uint64_t size;
  } sizes_[64];
};

}
