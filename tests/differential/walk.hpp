// Lists a message through the public typed accessors.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "extensions.hpp"
#include "listing.hpp"

namespace differential {

/// How repeated fields and maps are read, at every level.
enum class Way : std::uint8_t { iterating, looking_up, copying, indexing };
inline constexpr std::array all_ways{Way::iterating, Way::looking_up, Way::copying, Way::indexing};

/// Lists the fields of an unknown group.
inline void list_raw_fields(wirespan::Bytes bytes, Listing& out);

inline void list_raw_value(const wirespan::RawField& field, Listing& out) {
  if (field.wire_type == wirespan::WireType::group) {
    list_raw_fields(field.payload, out);
  } else if (field.wire_type == wirespan::WireType::length_delimited) {
    out.bytes(field.payload);
  } else {
    out.number(field.value);
  }
}

inline void list_raw_tag(const wirespan::RawField& field, Listing& out) {
  out.field(std::to_string(field.number));
  out.number(static_cast<std::uint64_t>(field.wire_type));
}

inline void list_raw_fields(wirespan::Bytes bytes, Listing& out) {
  out.open();
  for (wirespan::RawReader reader(bytes); !reader.done();) {
    const auto field = reader.next();
    expect(field.has_value(), "an unknown group can be read");
    list_raw_tag(*field, out);
    list_raw_value(*field, out);
  }
  out.close();
}

template <class T>
void list_simple(const T& value, Listing& out) {
  if constexpr (std::is_same_v<T, float>) {
    out.number(std::bit_cast<std::uint32_t>(value));
  } else if constexpr (std::is_same_v<T, double>) {
    out.number(std::bit_cast<std::uint64_t>(value));
  } else if constexpr (std::is_class_v<T>) {
    out.bytes(value);
  } else {
    out.number(static_cast<std::uint64_t>(value));
  }
}

class Walk {
 public:
  /// With `checked` off it only reads, for bytes that have changed since they were decoded.
  explicit Walk(Listing& out, Way way = Way::iterating, bool checked = true)
      : out_(out), way_(way), checked_(checked) {}

  template <wirespan::Message M>
  void value(const M& message) {
    out_.open();
    wirespan::for_each_field(message, [this](auto field, const auto& held) {
      out_.field(field.name);
      member(held);
    });
    if (out_.with_unknown) unknown(message);
    out_.close();
  }

  template <class T>
  void value(const T& simple) {
    list_simple(simple, out_);
  }

  template <class Member>
  void member(const Member& held) {
    if constexpr (!requires { held.has_value(); }) {
      value(held);
    } else if (held.has_value()) {
      value(held());
    } else {
      out_.absent();
      if constexpr (!wirespan::Message<std::remove_cv_t<decltype(held())>>) value(held());
    }
  }

  template <class T, wirespan::Rule Rules>
  void member(const wirespan::Repeated<T, Rules>& field) {
    const std::size_t size = field.size();
    std::size_t count = 0;
    if (way_ == Way::iterating || (way_ == Way::looking_up && size > few)) {
      for (const T& element : field) value(element), ++count;
    } else if (way_ == Way::looking_up) {
      for (auto element = field.nth(0); element.has_value(); element = field.nth(++count))
        value(*element);
    } else {
      const std::span<const T> elements =
          way_ == Way::indexing ? field.index(scratch_) : copied(field, size);
      for (; count < elements.size(); ++count) value(elements[count]);
    }
    check(count == size && field.empty() == (size == 0), "size() and empty() tell of the elements");
  }

  template <class K, class V, wirespan::Rule KeyRules, wirespan::Rule ValueRules>
  void member(const wirespan::Map<K, V, KeyRules, ValueRules>& map) {
    const auto index = map.index(scratch_);
    const auto written =
        way_ == Way::iterating ? scratch_.array(map) : scratch_.array(map.as_written());
    check(map.size() == index.size(), "a map's size() counts each key once");
    check(map.empty() == index.empty(), "empty() tells of the entries");
    check(way_ != Way::iterating || written.size() == index.size(),
          "iteration gives each key once");
    for (std::size_t i = 0; i < written.size(); ++i) {
      check(index.find(written[i].key) != nullptr, "the index has every key");
    }
    for (std::size_t i = 0; i < index.size(); ++i) {
      const K key = index[i].key;
      value(key);
      if (way_ == Way::indexing || i >= few || written.empty()) {
        value(index[i].value);
      } else if (way_ == Way::looking_up) {
        value(map.find(key).value_or({}));
      } else {
        std::size_t last = written.size() - 1;
        while (last != 0 && written[last].key != key) --last;
        value(written[last].value);
      }
    }
  }

 private:
  /// Lookups take linear time each, so longer fields are read in another way.
  static constexpr std::size_t few = 40;

  void check(bool condition, const char* claim) const { expect(condition || !checked_, claim); }

  template <class T, wirespan::Rule Rules>
  std::span<const T> copied(const wirespan::Repeated<T, Rules>& field, std::size_t size) {
    T* const room = static_cast<T*>(scratch_.allocate(size + 1, sizeof(T)));
    check(field.copy_to({room + size + 1 - size / 2, size / 2}) == size / 2, "copy_to fills");
    return {room, field.copy_to({room, size + 1})};
  }

  template <class M>
  void unknown(const M& message) {
    for_each_extension<M>([&](auto extension) {
      const auto held = read_extension(message, extension, scratch_);
      check(held.has_value(), "a listed extension can be read");
      out_.field(extension.name);
      if (held) member(*held);
    });
    std::size_t count = 0;
    for (const wirespan::RawField& field : message.unknown_fields) {
      unknown_field(field, wirespan::descriptor<M>(), known_to<M>);
      ++count;
    }
    check(message.unknown_fields.empty() == (count == 0), "empty() tells of the unknown fields");
  }

  /// libprotobuf takes extensions out and rewrites items and entries. Canonical bytes cover those.
  void unknown_field(const wirespan::RawField& field, const wirespan::MessageDescriptor& type,
                     wirespan::Extensions known) {
    if (type.message_set) return;
    for (const wirespan::ExtensionDescriptor& extension : known) {
      if (extension.extends(type) && extension.field().number == field.number) {
        if (extension.field().has(wirespan::Rule::closed)) note_wide_values(field);
        return;
      }
    }
    const wirespan::FieldDescriptor* const owner = type.find(field.number);
    list_raw_tag(field, out_);
    if (owner != nullptr && field.wire_type == wirespan::WireType::varint) {
      out_.undeclared(field.value);
    } else if (checked_ && (owner == nullptr || owner->shape != wirespan::Shape::map)) {
      list_raw_value(field, out_);
    }
  }

  void note_wide_values(const wirespan::RawField& field) {
    Listing values;
    values.undeclared(field.value);
    std::uint64_t bits = 0;
    unsigned shift = 0;
    for (const std::byte byte : field.payload) {
      bits |= std::to_integer<std::uint64_t>(byte & std::byte{0x7f}) << (shift & 63);
      shift += 7;
      if (byte >= std::byte{0x80}) continue;
      values.undeclared(std::exchange(bits, 0));
      shift = 0;
    }
    out_.bytes_may_differ |= values.bytes_may_differ;
  }

  Listing& out_;
  Way way_;
  bool checked_;
  wirespan::Arena scratch_;
};

template <wirespan::Message M>
Listing list(const M& message, Way way = Way::iterating, bool with_unknown = true) {
  Listing out(with_unknown);
  Walk(out, way).value(message);
  return out;
}

}  // namespace differential
