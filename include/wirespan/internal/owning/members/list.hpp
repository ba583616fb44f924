// The owning member for repeated messages, whose elements stay where they are as it grows.
#pragma once

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <vector>

#include "../tables/layout.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

[[noreturn]] WIRESPAN_COLD inline void fail_out_of_range([[maybe_unused]] const char* reason) {
#if defined(__cpp_exceptions)
  throw std::out_of_range(reason);
#else
  abort_because(reason);
#endif
}

/// Pointers to elements, which lie in blocks that never move. The pointers past `size` are to
/// memory for further elements.
///
/// To grow, it adds one block, which holds a link to the block before, a new array of all the
/// pointers, and memory for the added elements. So a list takes as few allocations as a vector. Its
/// user makes and destroys the elements, and calls `release`.
struct ListStorage {
  /// It at least doubles if it has to grow, as the arrays of pointers in older blocks stay.
  WIRESPAN_NOINLINE void reserve(std::size_t count, std::size_t element_size) {
    if (count <= capacity) return;
    if (count < 2 * capacity) count = 2 * capacity;
    // A request that is too large to count must still fail, so it asks for too much.
    constexpr std::size_t most = ~std::size_t{0} / 2;
    const std::size_t pointers = round_up((count + 1) * sizeof(void*), 8);
    const bool fits = count < most / (element_size + 2 * sizeof(void*));
    void** const block = static_cast<void**>(
        ::operator new(fits ? pointers + (count - capacity) * element_size : most));
    block[0] = static_cast<void*>(places);
    std::copy_n(places, capacity, block + 1);
    places = block + 1;
    for (Byte* next = reinterpret_cast<Byte*>(block) + pointers; capacity != count;
         next += element_size)
      places[capacity++] = next;
  }

  WIRESPAN_INLINE void make_room(std::size_t more, std::size_t element_size) {
    if (capacity - size < more) reserve(size + more, element_size);
  }

  /// Requires that it has no elements.
  void release() {
    while (places != nullptr) {
      void** const block = places - 1;
      places = static_cast<void**>(block[0]);
      ::operator delete(static_cast<void*>(block));
    }
    capacity = 0;
  }

  // The pointer stands first: see `OwningTable::holders`.
  void** places = nullptr;
  std::size_t size = 0;
  std::size_t capacity = 0;
};

/// `T` is const for a `const_iterator`.
template <class T>
class ListIterator {
 public:
  using value_type = std::remove_const_t<T>;
  using reference = T&;
  using pointer = T*;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  ListIterator() = default;
  explicit ListIterator(void** slot) : value_(slot) {}
  template <std::same_as<value_type> Changeable>
    requires std::is_const_v<T>
  ListIterator(ListIterator<Changeable> other) : value_(Access::value(other)) {}

  T& operator*() const { return *operator->(); }
  T* operator->() const { return static_cast<T*>(*value_); }
  T& operator[](difference_type index) const { return *(*this + index); }

  ListIterator& operator+=(difference_type steps) {
    value_ += steps;
    return *this;
  }
  ListIterator& operator-=(difference_type steps) { return *this += -steps; }
  ListIterator& operator++() { return *this += 1; }
  ListIterator& operator--() { return *this -= 1; }
  ListIterator operator++(int) { return ListIterator(value_++); }
  ListIterator operator--(int) { return ListIterator(value_--); }
  friend ListIterator operator+(ListIterator at, difference_type steps) { return at += steps; }
  friend ListIterator operator+(difference_type steps, ListIterator at) { return at += steps; }
  friend ListIterator operator-(ListIterator at, difference_type steps) { return at -= steps; }
  friend difference_type operator-(ListIterator a, ListIterator b) { return a.value_ - b.value_; }
  friend bool operator==(ListIterator a, ListIterator b) { return a.value_ == b.value_; }
  friend std::strong_ordering operator<=>(ListIterator a, ListIterator b) { return a - b <=> 0; }

 private:
  friend struct Access;
  void** value_ = nullptr;
};

}

/// Repeated messages: a random-access range with the members of a `std::vector`, but for `data`.
/// A pointer or a reference to an element stays good until that element is erased, as with
/// libprotobuf's `add_x()`. Iterators end when the list grows, as a vector's do. A new element or a
/// new value may be a part of the list.
template <class T>
class MutableRepeated {
 public:
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = T&;
  using const_reference = const T&;
  using iterator = detail::ListIterator<T>;
  using const_iterator = detail::ListIterator<const T>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;

  MutableRepeated() noexcept = default;
  explicit MutableRepeated(std::size_t count) : MutableRepeated() { resize(count); }
  MutableRepeated(std::size_t count, const T& value) : MutableRepeated() { resize(count, value); }
  template <std::input_iterator Iterator>
  MutableRepeated(Iterator first, Iterator last) : MutableRepeated() {
    for (; first != last; ++first) emplace_back(*first);
  }
  MutableRepeated(std::initializer_list<T> elements) : MutableRepeated() {
    reserve(elements.size());
    for (const T& element : elements) push_back(element);
  }
  template <std::same_as<T> Same>
  MutableRepeated(std::vector<Same> elements) : MutableRepeated() {
    reserve(elements.size());
    for (T& element : elements) push_back(std::move(element));
  }
  MutableRepeated(const MutableRepeated& other) : MutableRepeated() { *this = other; }
  MutableRepeated(MutableRepeated&& other) noexcept : value_(std::exchange(other.value_, {})) {}
  ~MutableRepeated() {
    if (value_.places == nullptr) return;
    clear();
    value_.release();
  }

  /// Reuses the elements that it has.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): `transfer` handles it.
  MutableRepeated& operator=(const MutableRepeated& other) {
    transfer(detail::Transfer::copy, other);
    return *this;
  }
  MutableRepeated& operator=(MutableRepeated&& other) noexcept {
    transfer(detail::Transfer::move, other);
    return *this;
  }
  /// A copy of the elements. It is explicit, or a `const std::vector<T>&` would bind to the copy.
  template <std::same_as<T> Same>
  explicit operator std::vector<Same>() const {
    return {begin(), end()};
  }

  [[nodiscard]] iterator begin() { return iterator(value_.places); }
  [[nodiscard]] iterator end() { return iterator(value_.places + size()); }
  [[nodiscard]] const_iterator begin() const { return cbegin(); }
  [[nodiscard]] const_iterator end() const { return cend(); }
  [[nodiscard]] const_iterator cbegin() const { return const_iterator(value_.places); }
  [[nodiscard]] const_iterator cend() const { return const_iterator(value_.places + size()); }
  [[nodiscard]] reverse_iterator rbegin() { return reverse_iterator(end()); }
  [[nodiscard]] reverse_iterator rend() { return reverse_iterator(begin()); }
  [[nodiscard]] const_reverse_iterator rbegin() const { return crbegin(); }
  [[nodiscard]] const_reverse_iterator rend() const { return crend(); }
  [[nodiscard]] const_reverse_iterator crbegin() const { return const_reverse_iterator(end()); }
  [[nodiscard]] const_reverse_iterator crend() const { return const_reverse_iterator(begin()); }

  [[nodiscard]] std::size_t size() const { return value_.size; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::size_t capacity() const { return value_.capacity; }
  void reserve(std::size_t count) { value_.reserve(count, sizeof(T)); }
  /// Elements never move, so only an empty list gives its memory back.
  void shrink_to_fit() {
    if (empty()) value_.release();
  }

  T& operator[](std::size_t index) { return *element(index); }
  const T& operator[](std::size_t index) const { return *element(index); }
  T& at(std::size_t index) { return *element(checked(index)); }
  [[nodiscard]] const T& at(std::size_t index) const { return *element(checked(index)); }
  T& front() { return *element(0); }
  [[nodiscard]] const T& front() const { return *element(0); }
  T& back() { return *element(size() - 1); }
  [[nodiscard]] const T& back() const { return *element(size() - 1); }
  void data() const = delete;  // The elements are no array: use the iterators, or an index.

  template <class... Arguments>
  WIRESPAN_INLINE T& emplace_back(Arguments&&... arguments) {
    if constexpr (sizeof...(Arguments) == 0) {
      value_.make_room(1, sizeof(T));
      return *new (value_.places[value_.size++]) T{};  // Which cannot throw.
    } else {
      // The new element is made first, as its source may hold this list.
      T made = detail::made_for<T>(this, std::forward<Arguments>(arguments)...);
      value_.make_room(1, sizeof(T));
      return *new (value_.places[value_.size++]) T(std::move(made));
    }
  }
  void push_back(const T& value) { emplace_back(value); }
  void push_back(T&& value) { emplace_back(std::move(value)); }
  void pop_back() {
    WIRESPAN_ASSERT(!empty(), "pop_back of an empty list");
    truncate(size() - 1);
  }

  template <class... Arguments>
  iterator emplace(const_iterator place, Arguments&&... arguments) {
    return insert_with(place, 1, [&] { emplace_back(std::forward<Arguments>(arguments)...); });
  }
  iterator insert(const_iterator place, const T& value) { return emplace(place, value); }
  iterator insert(const_iterator place, T&& value) { return emplace(place, std::move(value)); }
  iterator insert(const_iterator place, std::size_t count, const T& value) {
    return insert_with(place, count, [&] { resize(size() + count, value); });
  }
  /// The range may be a part of this list.
  template <std::input_iterator Iterator>
  iterator insert(const_iterator place, Iterator first, Iterator last) {
    MutableRepeated added(first, last);
    return insert_with(place, added.size(), [&] {
      value_.make_room(added.size(), sizeof(T));
      for (T& value : added) emplace_back(std::move(value));
    });
  }
  iterator insert(const_iterator place, std::initializer_list<T> elements) {
    return insert(place, elements.begin(), elements.end());
  }

  iterator erase(const_iterator place) { return erase(place, place + 1); }
  iterator erase(const_iterator first, const_iterator last) {
    void** const gap = detail::Access::value(first);
    std::rotate(gap, detail::Access::value(last), value_.places + size());
    truncate(size() - static_cast<std::size_t>(last - first));
    return iterator(gap);
  }
  void clear() { truncate(0); }

  void resize(std::size_t count) {
    truncate(count);
    value_.make_room(count - size(), sizeof(T));
    while (size() < count) emplace_back();
  }
  void resize(std::size_t count, const T& value) {
    if (count <= size()) return truncate(count);
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it may hold this list.
    const T model = value;
    value_.make_room(count - size(), sizeof(T));
    while (size() < count) push_back(model);
  }
  void assign(std::size_t count, const T& value) { *this = MutableRepeated(count, value); }
  template <std::input_iterator Iterator>
  void assign(Iterator first, Iterator last) {
    *this = MutableRepeated(first, last);
  }
  void assign(std::initializer_list<T> elements) { *this = MutableRepeated(elements); }

  void swap(MutableRepeated& other) noexcept { std::swap(*this, other); }
  /// Exchanges the places of two elements in the list. References follow their elements.
  void swap_elements(std::size_t a, std::size_t b) {
    WIRESPAN_ASSERT(a < size() && b < size(), "swap_elements past the end of a list");
    std::swap(value_.places[a], value_.places[b]);
  }

  friend bool operator==(const MutableRepeated& a, const MutableRepeated& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

  /// Erases the elements for which `condition` holds, and says how many those were. The others stay
  /// where they are. Call it without `std::`.
  template <class Condition>
  friend std::size_t erase_if(MutableRepeated& list, Condition condition) {
    std::size_t kept = 0;
    for (std::size_t index = 0; index != list.size(); ++index) {
      if (!condition(list[index])) std::swap(list.value_.places[kept++], list.value_.places[index]);
    }
    const std::size_t erased = list.size() - kept;
    list.truncate(kept);
    return erased;
  }
  friend std::size_t erase(MutableRepeated& list, const T& value) {
    return erase_if(list, [&value](const T& element) { return element == value; });
  }

 private:
  static const detail::OwningTable& table() { return detail::owning_table<T>(); }

  [[nodiscard]] T* element(std::size_t index) const {
    WIRESPAN_ASSERT(index < size(), "an index past the end of a list");
    return static_cast<T*>(value_.places[index]);
  }

  [[nodiscard]] std::size_t checked(std::size_t index) const {
    if (index >= size()) detail::fail_out_of_range("wirespan: an index past the end of a list");
    return index;
  }

  void truncate(std::size_t count) { detail::ByTable<>::truncate(table(), value_, count); }

  void transfer(detail::Transfer way, const MutableRepeated& source) {
    detail::ByTable<>::transfer(way, table(), value_,
                                const_cast<detail::ListStorage&>(source.value_));
  }

  /// Moves the `count` elements that `append()` adds to before `place`.
  template <std::invocable Append>
  iterator insert_with(const_iterator place, std::size_t count, Append append) {
    const auto wanted = static_cast<std::size_t>(place - cbegin());
    append();
    // The list has lost its elements if the message that it belongs to was moved into the new one.
    const std::size_t others = size() - count;
    void** const first = value_.places + (wanted < others ? wanted : others);
    std::rotate(first, value_.places + others, value_.places + size());
    return iterator(first);
  }

  detail::ListStorage value_;
};

}
