// Borrowed bytes, and numbers read from them at any alignment.
#pragma once

#include <array>
#include <compare>
#include <iterator>

#include "endian.hpp"
#include "result.hpp"
#include "string.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <class T>
concept ByteLike =
    std::same_as<T, std::byte> || std::same_as<T, char> || std::same_as<T, unsigned char> ||
    std::same_as<T, signed char> || std::same_as<T, char8_t>;

template <class R>
concept ByteRange = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
                    ByteLike<std::ranges::range_value_t<R>>;

/// A `char` array is left out: it may or may not end at a NUL.
template <class R>
concept ByteSource = ByteRange<R> && !(std::is_array_v<std::remove_cvref_t<R>> &&
                                       std::same_as<std::ranges::range_value_t<R>, char>);

/// Memory to write into, which outlives the call.
template <class R>
concept ByteBuffer = ByteRange<R> && Lasting<R> &&
                     !std::is_const_v<std::remove_reference_t<std::ranges::range_reference_t<R>>>;

/// Not constexpr, so that to reach it is a compile error, which prints this line.
inline void not_a_literal() {}  // Say how much of the array is data: Bytes(array, size).

/// What a literal spells, with the NULs inside it.
template <std::size_t N>
constexpr std::string_view without_last_nul(const char (&literal)[N]) {
  return {literal, literal[N - 1] == 0 ? N - 1 : N};
}

template <ByteRange R>
std::span<Byte> writable(R& buffer) {
  return {reinterpret_cast<Byte*>(std::ranges::data(buffer)), std::ranges::size(buffer)};
}

}

/// Little-endian numbers that lie in borrowed bytes at any alignment. See `Bytes::as`.
template <detail::Number T>
class Unaligned {
 public:
  class iterator {
   public:
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using iterator_concept = std::forward_iterator_tag;
    using iterator_category = std::input_iterator_tag;

    iterator() = default;
    T operator*() const { return detail::load_little<T>(at_); }
    iterator& operator++() { return at_ += sizeof(T), *this; }
    iterator operator++(int) { return std::exchange(*this, iterator(at_ + sizeof(T))); }
    bool operator==(const iterator&) const = default;

   private:
    friend Unaligned;
    explicit iterator(const detail::Byte* at) : at_(at) {}
    const detail::Byte* at_ = nullptr;
  };

  Unaligned() = default;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] iterator begin() const { return iterator(data_); }
  [[nodiscard]] iterator end() const { return iterator(data_ + size_ * sizeof(T)); }
  /// Requires `index < size()`.
  T operator[](std::size_t index) const {
    WIRESPAN_ASSERT(index < size_, "an index lies past the end of an Unaligned");
    return *iterator(data_ + index * sizeof(T));
  }

  /// Copies as many values as fit, and returns how many.
  std::size_t copy_to(std::span<T> out) const {
    const std::size_t count = out.size() < size_ ? out.size() : size_;
    detail::copy_little<T>(out.data(), data_, count);
    return count;
  }

 private:
  friend class Bytes;
  friend struct detail::Access;
  Unaligned(const detail::Byte* data, std::size_t count) : data_(data), size_(count) {}

  const detail::Byte* data_ = nullptr;
  std::size_t size_ = 0;
};

/// The member for a `bytes` field, and the type of every input: a view of any contiguous bytes or
/// characters that refuses a temporary container. It converts to `std::string_view` and to
/// `std::span<const std::byte>`.
class Bytes {
 public:
  constexpr Bytes() = default;
  Bytes(const void* first, std::size_t count) : text_(static_cast<const char*>(first), count) {
    WIRESPAN_ASSERT(first != nullptr || count == 0, "Bytes was given a null pointer with a size");
  }

  /// A string literal, with the NULs inside it and without the one at its end. Any other array of
  /// `char` does not compile, as a zero at its end may be data: write `Bytes(array, size)`.
  template <std::size_t N>
  consteval Bytes(const char (&literal)[N])  // For another array, write Bytes(array, size).
      : text_(detail::without_last_nul(literal)) {
#if defined(__GNUC__) || defined(__clang__)
    // Of all pointers, only one to a literal is a constant in this sense.
    const char* const first = literal;
    if (!__builtin_constant_p(first)) detail::not_a_literal();  // Write Bytes(array, size).
#endif
  }
  template <std::size_t N>
  Bytes(char (&buffer)[N]) = delete;  // Say how much of it: Bytes(buffer, size).

  template <class R>
    requires(!std::same_as<std::remove_cvref_t<R>, Bytes> && detail::ByteSource<R> &&
             detail::Lasting<R>)
  constexpr Bytes(R&& bytes)
      : text_(characters(std::ranges::data(bytes)), std::ranges::size(bytes)) {}

  template <class R>
    requires(!std::same_as<std::remove_cvref_t<R>, Bytes> && detail::ByteSource<R> &&
             !detail::Lasting<R>)
  Bytes(R&& temporary) = delete;  // Would dangle: name the container, or use arena.copy(bytes).

  [[nodiscard]] const std::byte* data() const {
    return reinterpret_cast<const std::byte*>(text_.data());
  }
  [[nodiscard]] constexpr std::size_t size() const { return text_.size(); }
  [[nodiscard]] constexpr bool empty() const { return text_.empty(); }
  [[nodiscard]] const std::byte* begin() const { return data(); }
  [[nodiscard]] const std::byte* end() const { return data() + size(); }
  constexpr operator std::string_view() const { return text_; }

  /// The bytes as little-endian numbers, or `invalid_packed` if they are not a whole number of
  /// them.
  template <detail::Number T>
    requires(!std::same_as<T, bool>)
  Result<Unaligned<T>> as() const {
    if (size() % sizeof(T) != 0) return Error(ErrorCode::invalid_packed);
    return Unaligned<T>(reinterpret_cast<const detail::Byte*>(data()), size() / sizeof(T));
  }

  friend constexpr bool operator==(Bytes a, Bytes b) { return a.text_ == b.text_; }
  friend constexpr auto operator<=>(Bytes a, Bytes b) { return a.text_ <=> b.text_; }
  /// For a literal that a test framework has passed on by reference.
  template <std::size_t N>
  friend constexpr bool operator==(const Bytes& a, const char (&literal)[N]) {
    return a.text_ == detail::without_last_nul(literal);
  }
  /// Compares with any container of bytes, a temporary too.
  template <class R>
    requires(!std::same_as<R, Bytes> && detail::ByteSource<const R&>)
  friend constexpr bool operator==(const Bytes& a, const R& b) {
    return a.text_ == Bytes(b).text_;
  }

 private:
  static constexpr const char* characters(const char* first) { return first; }
  static const char* characters(const void* first) { return static_cast<const char*>(first); }

  std::string_view text_;
};

namespace detail {

/// A parameter for bytes that are needed only during the call: whatever `Bytes` takes, and a
/// temporary too. It is no template, since a literal that is passed on looks like any other array.
/// With `std::string_view` as its base, clang 16 crashes on the constructor for a literal.
struct BytesArgument : Bytes {
  template <class Source>
    requires std::convertible_to<Source&, Bytes> &&
             (!std::is_array_v<std::remove_reference_t<Source>> || ByteSource<Source>)
  BytesArgument(Source&& source) : Bytes(source) {}
  template <std::size_t N>
  consteval BytesArgument(const char (&literal)[N]) : Bytes(literal) {}
  template <std::size_t N>
  BytesArgument(char (&buffer)[N]) = delete;  // Say how much of it: Bytes(buffer, size).
  BytesArgument(const void* first, std::size_t count) : Bytes(first, count) {}
};

template <class T>
concept Text = std::same_as<T, String> || std::same_as<T, Bytes>;

WIRESPAN_INLINE const Byte* first_byte(std::string_view text) {
  return reinterpret_cast<const Byte*>(text.data());
}

WIRESPAN_INLINE std::string_view as_text(const Byte* begin, const Byte* end) {
  return {reinterpret_cast<const char*>(begin), distance(begin, end)};
}

/// As in C: `\177`.
constexpr std::array<char, 4> octal_escape(Byte byte) {
  const auto digit = [](int bits) { return static_cast<char>('0' + (bits & 7)); };
  return {'\\', digit(byte >> 6), digit(byte >> 3), digit(byte)};
}

}
}

template <>
inline constexpr bool std::ranges::enable_borrowed_range<wirespan::Bytes> = true;
template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<wirespan::Unaligned<T>> = true;

template <>
struct std::hash<wirespan::Bytes> : std::hash<std::string_view> {};
