// Passing over the entries of a map that later ones replace.
#pragma once

#include <algorithm>
#include <atomic>

#include "../iterators.hpp"
#include "keys.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Tells which entries a later one supersedes. It sorts the keys of a window of entries, and looks
/// up all later keys there. A small map takes its windows on the stack, one at a time. A large one
/// takes at most three on the heap, and so n log n time; without a heap it goes on as a small one.
class SupersededMarks {
 public:
  /// It borrows `format`.
  WIRESPAN_COLD static SupersededMarks of(View map, const KeyFormat& format) {
    SupersededMarks marks;
    marks.map_ = map;
    marks.format_ = &format;
    for_each_key(map, format, [&marks](const MapKey&) { return ++marks.count_, true; });
    if (marks.count_ > most_keys_on_stack) marks.mark_all();
    return marks;
  }

  /// Answers for the first entry, and at each further call for the next.
  WIRESPAN_NOINLINE bool next() {
    const std::uint32_t position = position_++;
    if (position >= count_) return false;
    if (all_ != nullptr) return test(all_->bits(), position);
    if (position % stack_window == 0) {
      Item items[stack_window];
      std::fill(std::begin(window_), std::end(window_), Byte{0});
      mark(position, items, window_);
    }
    return test(window_, position % stack_window);
  }

  /// Each copy must be released.
  void share() const {
    if (all_ != nullptr) ++all_->holders;
  }
  WIRESPAN_INLINE void release() const {
    if (all_ != nullptr) release(all_);
  }

 private:
  static constexpr std::uint32_t stack_window = 256;

  /// A key. It is ordered by its hash first, which is quicker than by its text.
  struct Item {
    std::uint64_t hash_or_rank;
    const char* text;
    std::uint32_t size;
    std::uint32_t position;

    static Item of(const MapKey& key, std::uint32_t position) {
      return {key.text.empty() ? key.rank : key.hash(), key.text.data(),
              static_cast<std::uint32_t>(key.text.size()), position};
    }
    [[nodiscard]] std::strong_ordering order(const Item& other) const {
      if (hash_or_rank != other.hash_or_rank) return hash_or_rank <=> other.hash_or_rank;
      return std::string_view(text, size) <=> std::string_view(other.text, other.size);
    }
  };

  /// The head of an allocation that the copies of an iterator share. A bit for each entry follows.
  struct SharedBits {
    std::atomic<std::size_t> holders{1};
    Byte* bits() { return reinterpret_cast<Byte*>(this + 1); }
  };

// Firmware takes nothing from the heap, so that it links without one.
#if defined(__unix__) || defined(__APPLE__) || defined(_WIN32)
  static void* take(std::size_t size) { return operator new(size, std::nothrow); }
  static void give_back(void* memory) { operator delete(memory); }
  WIRESPAN_NOINLINE static void release(SharedBits* shared) {
    if (--shared->holders == 0) give_back(shared);
  }
#else
  static void* take(std::size_t /*size*/) { return nullptr; }
  static void give_back(void* /*memory*/) {}
  static void release(SharedBits* /*shared*/) {}
#endif

  static bool test(const Byte* bits, std::uint32_t index) {
    return (bits[index / 8] >> (index % 8) & 1) != 0;
  }

  void mark_all() {
    // An item for each 6 bytes of the map keeps them to four times its size. An entry has at least
    // two bytes, so three rounds are enough. Each takes a multiple of 8, for whole bytes of bits.
    const std::size_t limit = map_.is_wire() ? map_.size / 48 * 8 + 8 : count_;
    const std::size_t window = (std::min)(limit, std::size_t{count_});
    const std::size_t bytes = count_ / 8 + 1;
    if (window > ~std::size_t{0} / sizeof(Item)) return;
    auto* const items = static_cast<Item*>(take(window * sizeof(Item)));
    void* const shared = items != nullptr ? take(sizeof(SharedBits) + bytes) : nullptr;
    if (shared != nullptr) {
      all_ = new (shared) SharedBits;
      std::memset(all_->bits(), 0, bytes);
      for (std::size_t first = 0; first < count_; first += window) {
        const std::size_t size = (std::min<std::size_t>)(window, count_ - first);
        mark(static_cast<std::uint32_t>(first), {items, size}, all_->bits() + first / 8);
      }
    }
    give_back(items);
  }

  /// Sets a bit for each superseded entry of the window that starts at `first`.
  WIRESPAN_NOINLINE void mark(std::uint32_t first, std::span<Item> room, Byte* bits) const {
    const auto set = [&](const Item& item) {
      const std::uint32_t index = item.position - first;
      bits[index / 8] |= static_cast<Byte>(1U << (index % 8));
    };
    Item* const begin = room.data();
    Item* end = begin;
    const auto sort = [&] {  // The last entry for each key comes before the others.
      std::sort(begin, end, [](const Item& a, const Item& b) {
        const std::strong_ordering keys = a.order(b);
        return std::is_neq(keys) ? std::is_lt(keys) : a.position > b.position;
      });
    };
    const Item* const full = begin + room.size();
    std::uint32_t count = 0;
    for_each_key(map_, *format_, [&](const MapKey& key) {
      if (count++ < first) return true;
      const Item item = Item::of(key, count - 1);
      if (end != full) {
        *end++ = item;
        if (end == full) sort();
        return true;
      }
      const Item* const found = std::partition_point(
          begin, end, [&](const Item& other) { return std::is_lt(other.order(item)); });
      if (found != end && std::is_eq(found->order(item))) set(*found);
      return true;
    });
    if (end != full) sort();
    for (const Item* item = begin; end - item > 1; ++item) {
      if (std::is_eq(item[0].order(item[1]))) set(item[1]);
    }
  }

  const KeyFormat* format_ = nullptr;
  SharedBits* all_ = nullptr;
  View map_;
  std::uint32_t count_ = 0;
  std::uint32_t position_ = 0;
  Byte window_[stack_window / 8] = {};
};

/// Holds marks only for a map whose keys may repeat, so that any other pays for one flag. As in
/// `PayloadCursor`, calls get a copy and never this object's address.
class Superseded {
 public:
  /// No entry is superseded.
  WIRESPAN_INLINE Superseded() : none_{} {}
  Superseded(const Superseded& other) : none_{} { *this = other; }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it shares before it releases.
  Superseded& operator=(const Superseded& other) {
    if (other.has_marks_) other.marks_.share();
    if (has_marks_) marks_.release();
    if (other.has_marks_) marks_ = other.marks_;
    has_marks_ = other.has_marks_;
    return *this;
  }
  WIRESPAN_INLINE ~Superseded() {
    if (WIRESPAN_UNLIKELY(has_marks_)) marks_.release();
  }

  /// Call it once. It borrows `format`.
  WIRESPAN_INLINE void examine(View map, const KeyFormat& format) {
    if (WIRESPAN_LIKELY(!may_repeat_keys(map, format))) return;
    const SupersededMarks marks = SupersededMarks::of(map, format);
    marks_ = marks;
    has_marks_ = true;
  }

  [[nodiscard]] bool is_empty() const { return !has_marks_; }

  /// Answers for the first entry, and at each further call for the next.
  WIRESPAN_INLINE bool next() {
    if (WIRESPAN_LIKELY(!has_marks_)) return false;
    SupersededMarks marks = marks_;
    const bool is_superseded = marks.next();
    marks_ = marks;
    return is_superseded;
  }

 private:
  bool has_marks_ = false;
  union {
    Nothing none_;
    SupersededMarks marks_;
  };
};

/// Iterates as `Written` does, but gives only the last entry for each key. `MapType::format()`
/// is the `KeyFormat`.
template <class Written, class MapType>
class LastEntries : public IteratorBase<LastEntries<Written, MapType>, typename Written::value_type,
                                        typename Written::reference> {
 public:
  WIRESPAN_INLINE LastEntries() {}  // NOLINT(modernize-use-equals-default): `{}` would zero it.
  WIRESPAN_INLINE explicit LastEntries(View map, const auto&... more) : written_(map, more...) {
    superseded_.examine(map, MapType::format());
    if (WIRESPAN_UNLIKELY(superseded_.next()) && written_ != Written()) ++*this;
  }

  WIRESPAN_INLINE typename Written::reference operator*() const { return *written_; }
  WIRESPAN_INLINE LastEntries& operator++() {
    do {
      ++written_;
    } while (superseded_.next() && written_ != Written());
    return *this;
  }
  WIRESPAN_INLINE bool operator==(const LastEntries& other) const {
    return written_ == other.written_;
  }

 private:
  Written written_;
  Superseded superseded_;
};

/// The entries of a map as they were written, for `Map::as_written` and `PeekMap::as_written`.
template <class Written>
class WrittenEntries {
 public:
  using iterator = Written;
  using value_type = typename Written::value_type;

  explicit WrittenEntries(const Written& first) : first_(first) {}

  [[nodiscard]] iterator begin() const { return first_; }
  [[nodiscard]] iterator end() const { return iterator(); }
  [[nodiscard]] bool empty() const { return first_ == end(); }
  /// Takes linear time.
  [[nodiscard]] std::size_t size() const {
    return static_cast<std::size_t>(std::distance(begin(), end()));
  }

 private:
  Written first_;
};

}

template <class Written>
inline constexpr bool
    std::ranges::enable_borrowed_range<wirespan::detail::WrittenEntries<Written>> = true;
