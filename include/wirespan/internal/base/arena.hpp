// Memory for the parts of a message that must outlast an expression.
#pragma once

#include <initializer_list>
#include <new>

#include "bytes.hpp"
#include "entry.hpp"

#if defined(WIRESPAN_ASAN)
#include <sanitizer/asan_interface.h>
#endif

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// `std::pmr::memory_resource` and its like, named by shape because its header is slow to compile.
template <class R>
concept MemoryResource = requires(R& resource, void* block, std::size_t size) {
  { resource.allocate(size, size) } -> std::same_as<void*>;
  resource.deallocate(block, size, size);
};

/// What an arena can hold, as it runs no destructors.
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && alignof(T) <= 8;

/// Tells a sanitizer whether memory may be used.
using MarkMemory = void (*)(const void* memory, std::size_t size, bool usable);

#if defined(WIRESPAN_ASAN)
inline void mark_for_asan(const void* memory, std::size_t size, bool usable) {
  (usable ? __asan_unpoison_memory_region : __asan_poison_memory_region)(memory, size);
}
#endif

class OpenEdit;
class Scratch;
template <class T, class ElementIterator>
class Sequence;

}

/// A bump allocator. What it hands out lasts until it is reset or destroyed, also when it is
/// moved. It is for one thread at a time.
class Arena {
 public:
  /// Called with the size that could not be had. It must not return: throw, jump or exit.
  using ExhaustionHandler = void (*)(std::size_t size);

  /// Takes blocks from the heap, the first when it is first used. Its handler throws
  /// `std::bad_alloc`, where there are exceptions.
  Arena() : upstream_{nullptr, heap_allocate, heap_release}, handler_(heap_exhausted) {}

  /// Takes blocks from a `std::pmr::memory_resource`, which must outlive it.
  template <detail::MemoryResource Resource>
  explicit Arena(Resource* resource)
      : upstream_{resource, resource_allocate<Resource>, resource_release<Resource>} {
    WIRESPAN_ASSERT(resource != nullptr, "an Arena was given a null resource");
  }

  /// Uses this buffer and nothing else.
  template <detail::ByteBuffer Buffer>
  explicit Arena(Buffer&& buffer) {
    const std::span<detail::Byte> bytes = detail::writable(buffer);
    const std::size_t skip = (0 - reinterpret_cast<std::uintptr_t>(bytes.data())) % alignment;
    if (bytes.size() >= skip + sizeof(Block)) add_block(bytes.data() + skip, bytes.size() - skip);
  }

  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  Arena(Arena&& other) noexcept
      : upstream_(other.upstream_),
        handler_(other.handler_),
        mark_(other.mark_),
        state_(std::exchange(other.state_, {})) {}
  Arena& operator=(Arena&& other) noexcept {
    Arena taken(std::move(other));
    std::swap(upstream_, taken.upstream_);
    std::swap(handler_, taken.handler_);
    std::swap(mark_, taken.mark_);
    std::swap(state_, taken.state_);
    return *this;
  }

  ~Arena() { release_from(state_.first); }

  /// Without a handler, or if it returns, exhaustion aborts.
  void on_exhaustion(ExhaustionHandler handler) { handler_ = handler; }

  /// Ends the life of all that was handed out, and keeps the blocks for reuse.
  void reset() {
    for (Block* block = state_.first; block != nullptr; block = block->next) {
      mark(block + 1, block->size - sizeof(Block), false);
      if (block == state_.current) break;
    }
    if (state_.first != nullptr) enter(state_.first);
    state_.note = nullptr;
    state_.innermost_edit = nullptr;  // A handler that jumped may have left one.
  }

  /// Uninitialised memory for `count` objects of `size` bytes, aligned to 8.
  [[nodiscard]] void* allocate(std::size_t count, std::size_t size = 1) {
    constexpr std::size_t largest = ~std::size_t{0} / 4;
    if (WIRESPAN_UNLIKELY(size > 1 && count > largest / size) || count > largest) {
      exhausted(~std::size_t{0});
    }
    const std::size_t rounded = (count * size + alignment - 1) & ~(alignment - 1);
    if (WIRESPAN_UNLIKELY(rounded > state_.room)) find_room(rounded);
    detail::Byte* const memory = state_.next;
    state_.next += rounded;
    state_.room -= rounded;
    mark(memory, count * size, true);
    return memory;
  }

  /// A lasting copy of text.
  [[nodiscard]] String copy(std::string_view text) {
    if (text.empty()) return {};
    return {static_cast<const char*>(std::memcpy(allocate(text.size()), text.data(), text.size())),
            text.size()};
  }

  /// A lasting copy of bytes.
  template <detail::ByteSource R>
    requires(!std::same_as<std::ranges::range_value_t<R>, char>)
  [[nodiscard]] Bytes copy(const R& bytes) {
    return copy(std::string_view(Bytes(bytes)));
  }

  /// A lasting copy of one struct. What the struct refers to is not copied: see `clone`.
  template <detail::Plain M>
  [[nodiscard]] M* make(const M& message) {
    return new (allocate(1, sizeof(M))) M(message);
  }

  /// A lasting array, for a repeated field. Elements that are text are copied too.
  template <detail::Plain T>
  [[nodiscard]] std::span<T> array(std::initializer_list<T> values) {
    return array<T, std::initializer_list<T>&>(values);
  }

  /// The same from any range, converted to `T` if that is given.
  template <class T = void, std::ranges::forward_range R>
  [[nodiscard]] auto array(R&& values) {
    using Source = std::ranges::range_value_t<R>;
    using Default =
        std::conditional_t<detail::Textual<Source> && !detail::Text<Source>, String, Source>;
    using Element = std::conditional_t<std::is_void_v<T>, Default, T>;
    static_assert(detail::Plain<Element>, "wirespan: an arena holds only trivially copyable types");
    const auto capacity = static_cast<std::size_t>(std::ranges::distance(values));
    auto* const first = static_cast<Element*>(allocate(capacity, sizeof(Element)));
    std::size_t count = 0;
    for (const auto& value : values) {
      if (count == capacity) break;
      new (first + count++) Element(lasting<Element>(value));
    }
    return std::span<Element>(first, count);
  }

  /// Lasting entries, for a map. Keys and values that are text are copied too.
  template <class K, class V>
  [[nodiscard]] std::span<Entry<K, V>> map(std::initializer_list<Entry<K, V>> entries) {
    return array(entries);
  }

  /// The same from a range of pairs, such as a `std::map`.
  template <class K, class V, std::ranges::forward_range R>
  [[nodiscard]] std::span<Entry<K, V>> map(R&& pairs) {
    const auto capacity = static_cast<std::size_t>(std::ranges::distance(pairs));
    auto* const first = static_cast<Entry<K, V>*>(allocate(capacity, sizeof(Entry<K, V>)));
    std::size_t count = 0;
    for (const auto& [key, value] : pairs) {
      if (count == capacity) break;
      new (first + count++) Entry<K, V>{lasting<K>(key), lasting<V>(value)};
    }
    return {first, count};
  }

 private:
  friend struct detail::Access;
  friend class detail::Scratch;
  template <class, class>
  friend class detail::Sequence;

  /// The value as an `Element`, with its text copied. What a message refers to is not copied.
  template <class Element, class Source>
  Element lasting(const Source& value) {
    if constexpr (detail::Text<Element>) {
      return Element(copy(value));
    } else if constexpr (detail::is_entry<Element>) {
      return {lasting<decltype(Element::key)>(value.key),
              lasting<decltype(Element::value)>(value.value)};
    } else {
      return static_cast<Element>(value);
    }
  }

  static constexpr std::size_t alignment = 8;
  static constexpr std::size_t first_block_size = 512;
  static constexpr std::size_t largest_growth = std::size_t{8} << 20;
  static constexpr std::size_t size_for_own_block = std::size_t{1} << 20;

  struct alignas(alignment) Block {
    Block* next;
    std::size_t size;
  };
  struct Upstream {
    void* resource = nullptr;
    void* (*allocate)(void* resource, std::size_t size) = nullptr;
    void (*release)(void* resource, void* block, std::size_t size) = nullptr;
  };
  struct State {
    detail::Byte* next = nullptr;
    std::size_t room = 0;
    Block* first = nullptr;
    Block* current = nullptr;
    void* note = nullptr;  ///< In the arena, for `OpenRuns`.
    detail::OpenEdit* innermost_edit = nullptr;
  };

  static void* heap_allocate(void*, std::size_t size) { return operator new(size, std::nothrow); }
  static void heap_release(void*, void* block, std::size_t) { operator delete(block); }
  static void heap_exhausted(std::size_t) {
#if defined(__cpp_exceptions)
    throw std::bad_alloc();
#endif
  }

  template <class Resource>
  static void* resource_allocate(void* resource, std::size_t size) {
#if defined(__cpp_exceptions)
    try {
      return static_cast<Resource*>(resource)->allocate(size, alignment);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
#else
    return static_cast<Resource*>(resource)->allocate(size, alignment);
#endif
  }
  template <class Resource>
  static void resource_release(void* resource, void* block, std::size_t size) {
    static_cast<Resource*>(resource)->deallocate(block, size, alignment);
  }

  void enter(Block* block) {
    state_.current = block;
    state_.next = reinterpret_cast<detail::Byte*>(block + 1);
    state_.room = block->size - sizeof(Block);
  }

  void add_block(void* memory, std::size_t size) {
    Block*& link = state_.current != nullptr ? state_.current->next : state_.first;
    link = new (memory) Block{link, size};
    mark(link + 1, size - sizeof(Block), false);
    enter(link);
  }

  void mark(const void* memory, std::size_t size, bool usable) const {
    if (WIRESPAN_UNLIKELY(mark_ != nullptr)) mark_(memory, size, usable);
  }

  /// Gives back a block and those after it. Returns the size of the largest.
  std::size_t release_from(Block* block) {
    std::size_t largest = 0;
    while (block != nullptr) {
      const Block header = *block;
      if (header.size > largest) largest = header.size;
      mark(block, header.size, true);
      if (upstream_.release != nullptr) upstream_.release(upstream_.resource, block, header.size);
      block = header.next;
    }
    return largest;
  }

  /// Goes on to a spare block that has this much room, if there is one.
  bool enter_spare(std::size_t size) {
    for (Block** link = &state_.current->next; *link != nullptr; link = &(*link)->next) {
      Block* const spare = *link;
      if (size > spare->size - sizeof(Block)) continue;
      *link = spare->next;
      spare->next = std::exchange(state_.current->next, spare);
      enter(spare);
      return true;
    }
    return false;
  }

  WIRESPAN_NOINLINE void find_room(std::size_t size) {
    std::size_t block_size = first_block_size;
    if (state_.current != nullptr) {
      if (enter_spare(size)) return;
      block_size =
          state_.current->size < largest_growth / 2 ? state_.current->size * 2 : largest_growth;
      // A large request gets what it needs, and room for the small ones that follow it.
      if (size >= size_for_own_block) block_size = size + 8 * first_block_size;
      // Outgrown blocks would pile up over the rounds of a reused arena. Their successor is larger
      // by half, as a resource may not reuse what it gets back.
      const std::size_t outgrown = release_from(std::exchange(state_.current->next, nullptr));
      if (block_size < outgrown + outgrown / 2) block_size = outgrown + outgrown / 2;
    }
    if (block_size < size + sizeof(Block)) block_size = size + sizeof(Block);
    void* const memory = upstream_.allocate != nullptr
                             ? upstream_.allocate(upstream_.resource, block_size)
                             : nullptr;
    if (memory == nullptr) exhausted(size);
    add_block(memory, block_size);
  }

  [[noreturn]] WIRESPAN_COLD void exhausted(std::size_t size) const {
    if (handler_ != nullptr) handler_(size);
    detail::abort_because("wirespan: an arena has run out of memory\n");
  }

  Upstream upstream_;
  ExhaustionHandler handler_ = nullptr;
// Each arena carries the choice, so that files with and without ASan can be linked together.
#if defined(WIRESPAN_ASAN)
  detail::MarkMemory mark_ = detail::mark_for_asan;
#else
  detail::MarkMemory mark_ = nullptr;
#endif
  State state_;
};

}
