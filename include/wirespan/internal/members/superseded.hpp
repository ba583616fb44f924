// Passing over the entries of a map that later ones replace.
#pragma once

#include <algorithm>
#include <atomic>

#include "iterators.hpp"
#include "map_keys.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Tells which entries a later one supersedes. It sorts the keys of a window of entries, and looks
/// up all later keys there. A small map takes its windows on the stack, one at a time. A large one
/// takes at most three on the heap, and so n log n time; without a heap it goes on as a small one.
class Superseded {
 public:
  /// No entry is superseded.
  Superseded() = default;
  Superseded(const Superseded& other) : state_(other.state_) {
    if (state_.all != nullptr) ++state_.all->holders;
  }
  Superseded& operator=(Superseded other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  WIRESPAN_INLINE ~Superseded() {
    if (WIRESPAN_UNLIKELY(state_.all != nullptr)) release(state_.all);
  }

  /// Call it once. It borrows `format`.
  WIRESPAN_INLINE void examine(View map, const KeyFormat& format) {
    if (WIRESPAN_UNLIKELY(may_repeat_keys(map, format))) prepare(map, format);
  }

  [[nodiscard]] bool is_empty() const { return state_.format == nullptr; }

  /// Answers for the first entry, and at each further call for the next.
  WIRESPAN_NOINLINE bool next() {
    const std::uint32_t position = state_.position++;
    if (position >= state_.count) return false;
    if (state_.all != nullptr) return test(state_.all->bits(), position);
    if (position % stack_window == 0) {
      Item items[stack_window];
      std::fill(std::begin(state_.window), std::end(state_.window), Byte{0});
      mark(position, items, state_.window);
    }
    return test(state_.window, position % stack_window);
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

  /// Stands before a bit for each entry, which the copies of an iterator share.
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

  WIRESPAN_NOINLINE void prepare(View map, const KeyFormat& format) {
    state_.map = map;
    state_.format = &format;
    for_each_key(map, format, [this](const MapKey&) { return ++state_.count != 0; });
    if (state_.count > most_keys_on_stack) mark_all();
  }

  void mark_all() {
    // An entry may have two bytes, so this keeps the items to about four times the map's size.
    const std::size_t limit = state_.map.is_wire() ? state_.map.size / 48 * 8 + 8 : state_.count;
    const std::size_t window = (std::min)(limit, std::size_t{state_.count});
    const std::size_t bytes = state_.count / 8 + 1;
    if (window > ~std::size_t{0} / sizeof(Item)) return;
    auto* const items = static_cast<Item*>(take(window * sizeof(Item)));
    void* const shared = items != nullptr ? take(sizeof(SharedBits) + bytes) : nullptr;
    if (shared != nullptr) {
      state_.all = new (shared) SharedBits;
      std::memset(state_.all->bits(), 0, bytes);
      for (std::size_t first = 0; first < state_.count; first += window) {
        const std::size_t size = (std::min<std::size_t>)(window, state_.count - first);
        mark(static_cast<std::uint32_t>(first), {items, size}, state_.all->bits() + first / 8);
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
    for_each_key(state_.map, *state_.format, [&](const MapKey& key) {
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

  struct State {
    const KeyFormat* format = nullptr;
    SharedBits* all = nullptr;
    View map;
    std::uint32_t count = 0;
    std::uint32_t position = 0;
    Byte window[stack_window / 8] = {};
  };
  State state_;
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
    settle();
  }

  WIRESPAN_INLINE decltype(auto) operator*() const { return *written_; }
  WIRESPAN_INLINE LastEntries& operator++() {
    ++written_;
    settle();
    return *this;
  }
  WIRESPAN_INLINE bool operator==(const LastEntries& other) const {
    return written_ == other.written_;
  }

 private:
  WIRESPAN_INLINE void settle() {
    if (WIRESPAN_UNLIKELY(!superseded_.is_empty())) pass_superseded();
  }
  WIRESPAN_NOINLINE void pass_superseded() {
    while (written_ != Written() && superseded_.next()) ++written_;
  }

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
