// The keys of a map whose type is erased, and the quick proofs that none of them comes twice.
#pragma once

#include "../fragments.hpp"
#include "../growable.hpp"
#include "../instance.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// How to find the keys of one type of map.
struct KeyFormat {
  FieldType type;
  WireType wire_type;
  std::size_t stride;  ///< Of an `Entry`, which starts with its key.
  /// False for a record that is no entry, as its value is undeclared. Null if there are none.
  bool (*admits)(Range payload) = nullptr;
};

/// Text, or a number. Keys of one map compare as their values do.
struct MapKey {
  std::string_view text{};
  std::uint64_t rank = 0;

  static MapKey of_number(FieldType type, std::uint64_t bits) {
    return {.rank = is_signed(type) ? bits ^ (std::uint64_t{1} << 63) : bits};
  }

  /// The key of the `Entry` at this address.
  static MapKey of_entry(FieldType type, const void* entry) {
    const Datum key = load_value(type, entry);
    return is_scalar(type) ? of_number(type, key.bits) : MapKey{key.text};
  }

  bool operator==(const MapKey&) const = default;
  auto operator<=>(const MapKey&) const = default;

  /// Its high bits are the good ones. Keys can be chosen to collide, so no cost may depend on it
  /// without a bound.
  [[nodiscard]] WIRESPAN_INLINE std::uint64_t hash() const {
    constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
    const auto mix = [](std::uint64_t bits) {
      bits *= odd;
      return bits ^ (bits >> 32);
    };
    const Byte* const p = first_byte(text);
    const std::size_t size = text.size();
    std::uint64_t state = rank + size * odd;
    if (size >= 8) {
      for (std::size_t i = 0; i + 8 < size; i += 8) state = mix(state ^ load<std::uint64_t>(p + i));
      state ^= load<std::uint64_t>(p + size - 8);
    } else if (size >= 4) {
      state ^= load<std::uint32_t>(p) | std::uint64_t{load<std::uint32_t>(p + size - 4)} << 32;
    } else if (size != 0) {
      state ^= p[0] | std::uint64_t{p[size / 2]} << 8 | std::uint64_t{p[size - 1]} << 16;
    }
    return mix(state) * odd;
  }
};

/// The key in an entry's payload: the last that it has, or the default.
WIRESPAN_NOINLINE inline MapKey search_key(Range entry, const KeyFormat& format) {
  const std::uint32_t key_tag = make_tag(1, format.wire_type);
  Range found{};
  for (Record record{}; read_record(entry.begin, entry.end, record); entry.begin = record.end) {
    if (record.tag == key_tag) found = record.payload;
  }
  if (!is_scalar(format.type)) return {as_text(found.begin, found.end)};
  const std::uint64_t raw = found ? read_number(format.wire_type, found) : 0;
  return MapKey::of_number(format.type, bits_from_wire(format.type, raw));
}

inline constexpr Byte key_tag_of_text = make_tag(1, WireType::length_delimited);
inline constexpr Byte value_tag_with_length = make_tag(2, WireType::length_delimited);

/// Takes apart the usual entry: a text of under 128 bytes, and then a value with a length. False
/// for any other.
WIRESPAN_INLINE bool split_usual_entry(Range entry, Range& key, Range& value) {
  constexpr std::size_t tags_and_lengths = 4;
  const std::size_t size = entry.size();
  if (WIRESPAN_UNLIKELY(size < tags_and_lengths || *entry.begin != key_tag_of_text)) return false;
  const std::size_t key_size = entry.begin[1];
  if (WIRESPAN_UNLIKELY(key_size >= 0x80 || key_size > size - tags_and_lengths)) return false;
  key = {entry.begin + 2, entry.begin + 2 + key_size};
  value = {key.end + 2, entry.end};
  const std::size_t value_size = size - tags_and_lengths - key_size;
  if (WIRESPAN_UNLIKELY(*key.end != value_tag_with_length)) return false;
  if (WIRESPAN_LIKELY(value_size < 0x80)) return key.end[1] == value_size;
  return read_payload(key.end + 1, entry.end, value) && value.end == entry.end;
}

/// As `search_key`, but at once for the usual entry.
WIRESPAN_INLINE MapKey key_in(Range entry, const KeyFormat& format) {
  if (Range key{}, value{};
      WIRESPAN_LIKELY(!is_scalar(format.type) && split_usual_entry(entry, key, value)))
    return {as_text(key.begin, key.end)};
  return search_key(entry, format);
}

/// Calls `visit` with each key as written, while it returns true. False if it did not.
template <std::predicate<const MapKey&> Visit>
WIRESPAN_INLINE bool for_each_key(View map, const KeyFormat& format, Visit visit) {
  if (!map.is_wire()) {
    for (std::size_t i = 0; i < map.size; ++i) {
      if (!visit(MapKey::of_entry(format.type, map.begin() + i * format.stride))) return false;
    }
    return true;
  }
  PayloadCursor cursor;
  for (bool more = cursor.start(map, WireType::length_delimited); more; more = cursor.next()) {
    if (WIRESPAN_UNLIKELY(format.admits != nullptr) && !format.admits(cursor.payload)) continue;
    if (!visit(key_in(cursor.payload, format))) return false;
  }
  return true;
}

/// What a pass over the keys has shown.
enum class KeyVerdict : std::uint8_t { distinct, may_repeat, too_many };

/// A filter on the stack serves this many keys for each of its words.
inline constexpr std::size_t keys_per_word = 4;
/// Up to this many keys in any order, nothing is taken from the heap.
inline constexpr std::size_t most_keys_on_stack = 4096;

/// Whether any one of these hashes belongs to two entries.
WIRESPAN_NOINLINE inline bool is_any_shared(View map, const KeyFormat& format,
                                            std::span<const std::uint64_t> hashes) {
  std::uint64_t met = 0;  // A bit for each of them.
  return !for_each_key(map, format, [&](const MapKey& key) {
    const std::uint64_t hash = key.hash();
    for (std::size_t i = 0; i < hashes.size(); ++i) {
      if (hashes[i] != hash) continue;
      if ((met >> i & 1) != 0) return false;
      met |= std::uint64_t{1} << i;
    }
    return true;
  });
}

/// Puts the keys through a Bloom filter, and looks again only at those that it seemed to hold.
template <std::size_t Words>
WIRESPAN_NOINLINE KeyVerdict filter_keys(View map, const KeyFormat& format) {
  std::uint64_t filter[Words] = {};
  std::uint64_t suspects[Words < 64 ? Words : 64];
  std::size_t suspect_count = 0;
  std::size_t count = 0;
  const bool whole = for_each_key(map, format, [&](const MapKey& key) WIRESPAN_INLINE_LAMBDA {
    if (++count > Words * keys_per_word) return false;
    const std::uint64_t hash = key.hash();
    // Separate high bits of the hash choose the word, and three bits in it.
    const auto probe = [hash](int shift) { return std::uint64_t{1} << (hash >> shift & 63); };
    const std::uint64_t bits = probe(58) | probe(52) | probe(46);
    std::uint64_t& word = filter[(hash >> 36) % Words];
    if (WIRESPAN_UNLIKELY((word & bits) == bits)) {
      if (suspect_count == std::size(suspects)) return false;
      suspects[suspect_count++] = hash;
    }
    word |= bits;
    return true;
  });
  if (!whole) return count > Words * keys_per_word ? KeyVerdict::too_many : KeyVerdict::may_repeat;
  if (WIRESPAN_LIKELY(suspect_count == 0)) return KeyVerdict::distinct;
  return is_any_shared(map, format, {suspects, suspect_count}) ? KeyVerdict::may_repeat
                                                               : KeyVerdict::distinct;
}

WIRESPAN_NOINLINE inline bool are_many_distinct(View map, const KeyFormat& format) {
  MapKey last;
  std::size_t count = 0;
  bool rising = true;
  bool falling = true;
  const bool in_order = for_each_key(map, format, [&](const MapKey& key) {
    if (count++ != 0) {
      const auto order = last <=> key;
      rising &= std::is_lt(order);
      falling &= std::is_gt(order);
    }
    last = key;
    return rising || falling;
  });
  return in_order ||
         filter_keys<most_keys_on_stack / keys_per_word>(map, format) == KeyVerdict::distinct;
}

/// Hashes a few bytes of a key of 1 to 127 bytes in a usual entry. It may also load the two bytes
/// before the key and the one after it, which are equal for equal keys.
WIRESPAN_INLINE std::uint64_t sketch_of_key(const Byte* key, std::size_t size) {
  constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
  std::uint64_t bits = 0;
  if (size >= 8) {
    bits = (load<std::uint64_t>(key - 1) + std::rotl(load<std::uint64_t>(key + size / 2 - 4), 19)) ^
           std::rotl(load<std::uint64_t>(key + size - 8), 43);
  } else {
    bits = load<std::uint32_t>(key - 2) +
           (std::uint64_t{load<std::uint32_t>(key + size - 3)} << 32) + key[size / 2];
  }
  return (bits ^ bits >> 32) * odd;
}

/// The proof for most maps: a few dozen entries side by side, each of a short text and then a value
/// with a length, whose sketches pass a filter. False says nothing.
WIRESPAN_NOINLINE inline bool are_plainly_distinct(const Byte* p, const Byte* end) {
  constexpr std::size_t words = 16;
  std::uint64_t filter[words];
  store_zeros<sizeof filter>(filter);
  const Byte tag = *p;
  do {
    Range entry;
    Range key;
    Range value;
    if (WIRESPAN_UNLIKELY(!has_two(p, end) || *p != tag || !read_payload(p + 1, end, entry) ||
                          !split_usual_entry(entry, key, value) || key.size() == 0))
      return false;
    const std::uint64_t sketch = sketch_of_key(key.begin, key.size());
    // Three bits of one word. The sketch's high bits choose a pattern, its rotation and the word.
    static constexpr std::uint64_t patterns[] = {0x10003,         0x2000005,   0x400000009,
                                                 0x80000000011,   0x80021,     0x20000000041,
                                                 0x1000000000081, 0x4000000201};
    const std::uint64_t bits =
        std::rotl(patterns[sketch >> 51 & 7], static_cast<int>(sketch >> 54 & 63));
    std::uint64_t& word = filter[sketch >> 60];
    if (WIRESPAN_UNLIKELY((word & bits) == bits)) return false;
    word |= bits;
    p = entry.end;
  } while (p != end);
  return true;
}

/// False if no key comes twice; true if that could not be shown. It takes linear time, and no heap.
WIRESPAN_INLINE bool may_repeat_keys(View map, const KeyFormat& format) {
  if (map.size <= 1) return false;
  if (WIRESPAN_LIKELY(!for_size && map.is(View::adjacent) && format.type == FieldType::string &&
                      *map.begin() < 0x80)) {
    // A tag, a length of one byte, and that many bytes.
    const bool is_one_entry = map.size < 0x82 && map.begin()[1] + 2U == map.size;
    if (is_one_entry || WIRESPAN_LIKELY(are_plainly_distinct(map.begin(), map.end()))) return false;
  }
  const KeyVerdict few = filter_keys<16>(map, format);
  return WIRESPAN_UNLIKELY(few != KeyVerdict::distinct) &&
         (few == KeyVerdict::may_repeat || !are_many_distinct(map, format));
}

/// A hash table of the keys in a growable array, so that a loop which adds new keys is linear. It
/// lies in the array's arena, and takes in what has been appended each time that it is asked.
class KeyTable {
 public:
  /// True if no key comes twice, and none is `absent`. False if that is not so, or is not known.
  WIRESPAN_NOINLINE static bool shows_distinct(View map, const KeyFormat& format, Arena& arena,
                                               const MapKey* absent = nullptr) {
    if (map.size < fewest_keys || !ends_its_array(map, arena)) return false;
    ArrayHeader& header = header_of(map);
    if (header.keys == nullptr) {
      header.keys = new (arena.allocate(sizeof(KeyTable))) KeyTable(header.capacity, arena);
    }
    KeyTable& table = *header.keys;
    for (; table.count_ < map.size; ++table.count_) {
      std::uint32_t* const slot = table.free_slot(map, format, key_at(map, format, table.count_));
      if (slot == nullptr) return false;
      *slot = table.count_ + 1;
    }
    return absent == nullptr || table.free_slot(map, format, *absent) != nullptr;
  }

 private:
  static constexpr std::uint32_t fewest_keys = 32;
  static constexpr int most_probes = 128;

  KeyTable(std::uint32_t capacity, Arena& arena)
      : size_(std::size_t{capacity} * 2),
        slots_(static_cast<std::uint32_t*>(arena.allocate(size_, sizeof(std::uint32_t)))) {
    std::memset(slots_, 0, size_ * sizeof(std::uint32_t));
  }

  static MapKey key_at(View map, const KeyFormat& format, std::size_t position) {
    return MapKey::of_entry(format.type, map.begin() + position * format.stride);
  }

  /// Where the key would go. Null if it is there, or if too many others collide with it.
  std::uint32_t* free_slot(View map, const KeyFormat& format, const MapKey& key) {
    auto at = static_cast<std::size_t>(key.hash() >> 32);
    for (int probe = 0; probe < most_probes; ++probe) {
      std::uint32_t& slot = slots_[at++ % size_];
      if (slot == 0) return &slot;
      if (key_at(map, format, slot - 1) == key) break;
    }
    return nullptr;
  }

  std::size_t size_;
  std::uint32_t* slots_;  ///< Each is an entry's position plus one, or zero.
  std::uint32_t count_ = 0;
};

}
