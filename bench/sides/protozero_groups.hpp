// `pbf_reader` throws at a group. A message that is a group, or has one, is read with this cursor
// instead, which stands on protozero's varint functions and checks no more than `pbf_reader` does.
#pragma once

#include <cstring>
#include <protozero/data_view.hpp>
#include <protozero/exception.hpp>
#include <protozero/varint.hpp>

namespace bench::protozero_side {

class Cursor {
 public:
  explicit Cursor(protozero::data_view bytes)
      : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  [[nodiscard]] bool more() const { return next_ != end_; }

  std::uint64_t varint() { return protozero::decode_varint(&next_, end_); }
  std::uint32_t varint32() { return static_cast<std::uint32_t>(varint()); }
  protozero::data_view view() { return take(varint32()); }

  template <class T>
  T fixed() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  /// Passes over the value that follows `tag`, a whole group too.
  void skip(std::uint32_t tag) {
    for (int open_groups = 0;; tag = varint32()) {
      switch (tag & 7U) {
        case 0: protozero::skip_varint(&next_, end_); break;
        case 1: take(8); break;
        case 2: view(); break;
        case 3: ++open_groups; break;
        case 4:
          if (--open_groups < 0) throw protozero::invalid_tag_exception{};
          break;
        case 5: take(4); break;
        default: throw protozero::unknown_pbf_wire_type_exception{};
      }
      if (open_groups == 0) return;
    }
  }

 private:
  protozero::data_view take(std::size_t size) {
    if (static_cast<std::size_t>(end_ - next_) < size) throw protozero::end_of_buffer_exception{};
    const protozero::data_view taken(next_, size);
    next_ += size;
    return taken;
  }

  const char* next_;
  const char* end_;
};

}
