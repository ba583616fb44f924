// The facts that an error states: as they are collected, and as an `Error` keeps them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "config.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// One step of a field path. Without a name, `index` is the number of an unknown field.
struct PathStep {
  static constexpr std::uint32_t no_index = 0xffffffff;
  const char* name;
  std::uint32_t index;
};

/// A step that is to be added to a path. See `ErrorDetails::fleeting`.
struct NewStep {
  const char* name;
  std::uint32_t index;
  bool fleeting = false;
};

/// Every text in here belongs to the schema or the library, and is never a part of the input.
struct ErrorDetails {
  static constexpr std::uint32_t kept_steps = 8;
  static constexpr std::uint32_t kept_missing = 6;
  static constexpr std::uint64_t nowhere = ~std::uint64_t{0};

  std::uint64_t offset = nowhere;
  std::size_t size_needed = 0;
  const char* subject = nullptr;  ///< What was being read: "string", "record", ...
  std::string_view type_name{};   ///< Follows the subject.
  const char* hint = nullptr;
  std::uint16_t step_count = 0;
  bool fleeting = false;  ///< Some name is no constant, so an `Error` must copy them.
  std::uint32_t missing_count = 0;
  PathStep steps[kept_steps] = {};
  const char* missing[kept_missing] = {};

  /// Adds a step at the inner end of the path. A full path loses its middle.
  void append(NewStep added) {
    const PathStep step{added.name, added.index};
    fleeting |= added.fleeting;
    if (step_count++ < kept_steps) {
      steps[step_count - 1] = step;
      return;
    }
    for (std::uint32_t i = kept_steps / 2; i + 1 < kept_steps; ++i) steps[i] = steps[i + 1];
    steps[kept_steps - 1] = step;
  }

  /// Adds a step at the outer end of the path.
  void prepend(NewStep step) {
    fleeting |= step.fleeting;
    const std::uint32_t dropped = step_count < kept_steps ? step_count : kept_steps / 2 - 1;
    for (std::uint32_t i = dropped; i > 0; --i) steps[i] = steps[i - 1];
    steps[0] = {step.name, step.index};
    ++step_count;
  }

  void add_missing(const char* name) {
    if (missing_count < kept_missing) missing[missing_count] = name;
    ++missing_count;
  }
};

/// Reads what `PackedDetails` has written, from the lowest bit of each byte up.
struct BitReader {
  const char* bytes;
  std::size_t at = 0;

  std::uint64_t take(std::size_t count) {
    std::uint64_t value = 0;
    for (std::size_t done = 0; done < count;) {
      const std::size_t part = count - done < 8 - at % 8 ? count - done : 8 - at % 8;
      const std::uint64_t byte = static_cast<unsigned char>(bytes[at / 8]);
      value |= (byte >> at % 8 & ((1U << part) - 1)) << done;
      at += part;
      done += part;
    }
    return value;
  }

  /// A number follows its width, so that small ones are short.
  static constexpr std::size_t width_bits = 7;
  template <class T>
  T number() {
    return static_cast<T>(take(static_cast<std::size_t>(take(width_bits))));
  }
};

/// The letters of a name in `ErrorDetails`. That is plain text, or a copy inside an `Error`:
/// `mark`, and then five bits for each letter, which are its place in `common`, or `other` before
/// all eight.
class Letters {
 public:
  static constexpr char mark = 1;
  static constexpr std::size_t letter_bits = 5;
  static constexpr std::string_view common{"\0abcdefghijklmnopqrstuvwxyz_.~", 30};
  static constexpr std::size_t other = 31;

  /// Plain text ends after `size` letters, or at a zero.
  explicit Letters(const char* name, std::size_t size = std::string_view::npos)
      : in_{name}, left_(size), copied_(size != 0 && *name == mark) {
    if (copied_) in_.at = 8;
  }

  /// Gives 0 at the end, and must not be called after that.
  char next() {
    if (!copied_) return left_-- != 0 ? *in_.bytes++ : '\0';
    const auto place = static_cast<std::size_t>(in_.take(letter_bits));
    return place != other ? common[place] : static_cast<char>(in_.take(8));
  }

  [[nodiscard]] std::size_t bits_read() const { return in_.at; }

 private:
  BitReader in_;
  std::size_t left_;
  bool copied_;
};

/// `ErrorDetails` in two thirds of the room, which every `Result` must have. A constant name is
/// kept by its address. Fleeting ones are copied, about 180 letters in all; where they do not fit,
/// the longest are cut, and end in "~".
class PackedDetails {
 public:
  WIRESPAN_COLD explicit PackedDetails(const ErrorDetails& from) {
    std::size_t longest = from.fleeting ? by_address - 1 : by_address;
    while (!Packer(bytes_, longest).pack(from)) --longest;
  }

  /// Its names may lie in this object, and only `Letters` can read those.
  [[nodiscard]] WIRESPAN_COLD ErrorDetails unpack() const {
    BitReader in{bytes_};
    ErrorDetails all;
    const auto address = [&] { return std::bit_cast<const char*>(in.number<std::uintptr_t>()); };
    const auto name = [&]() -> const char* {
      if (in.take(1) == 0) return nullptr;
      if (!all.fleeting) return address();
      const std::size_t start = (in.at + 7) / 8;
      Letters letters(bytes_ + start);
      while (letters.next() != 0) continue;
      in.at = 8 * start + letters.bits_read();
      return bytes_ + start;
    };
    all.offset = in.number<std::uint64_t>() - 1;
    all.size_needed = in.number<std::size_t>();
    all.subject = address();
    all.hint = address();
    all.step_count = in.number<std::uint16_t>();
    all.missing_count = in.number<std::uint32_t>();
    all.fleeting = in.take(1) != 0;
    if (const char* const type = name())
      all.type_name = {type, all.fleeting ? 1 : in.number<std::size_t>()};
    for (std::uint32_t i = 0; i < all.step_count && i < ErrorDetails::kept_steps; ++i) {
      all.steps[i].name = name();
      all.steps[i].index = in.number<std::uint32_t>() - 1;
    }
    for (std::uint32_t i = 0; i < all.missing_count && i < ErrorDetails::kept_missing; ++i)
      all.missing[i] = name();
    return all;
  }

  /// These two come first, and need no unpacking.
  [[nodiscard]] std::uint64_t offset() const {
    return BitReader{bytes_}.number<std::uint64_t>() - 1;
  }
  [[nodiscard]] std::size_t size_needed() const {
    BitReader in{bytes_};
    in.number<std::uint64_t>();
    return in.number<std::size_t>();
  }

 private:
  static constexpr std::size_t room = 158;
  /// In the place of the length of the longest copy: no name is copied.
  static constexpr std::size_t by_address = 256;

  /// One attempt to fit the details into the room. With names cut to nothing, any details fit.
  class Packer {
   public:
    Packer(char* bytes, std::size_t longest) : bytes_(bytes), longest_(longest) {}

    /// One is added to an offset and to an index, so that the lack of one is the shortest number.
    bool pack(const ErrorDetails& from) {
      number(from.offset + 1);
      number(from.size_needed);
      address(from.subject);
      address(from.hint);
      number(from.step_count);
      number(from.missing_count);
      put(longest_ != by_address ? 1 : 0, 1);
      const std::string_view type = from.type_name;
      name(type.empty() ? nullptr : type.data(), type.size());
      if (!type.empty() && longest_ == by_address) number(type.size());
      for (std::uint32_t i = 0; i < from.step_count && i < ErrorDetails::kept_steps; ++i) {
        name(from.steps[i].name);
        number(from.steps[i].index + 1U);
      }
      for (std::uint32_t i = 0; i < from.missing_count && i < ErrorDetails::kept_missing; ++i)
        name(from.missing[i]);
      return at_ <= 8 * room;
    }

   private:
    /// Requires that `value` has no more than `count` bits. Those past the room are only counted.
    void put(std::uint64_t value, std::size_t count) {
      for (const std::size_t end = at_ + count; at_ < end;) {
        const std::size_t used = at_ % 8;
        if (at_ < 8 * room) {
          const unsigned before = used != 0 ? static_cast<unsigned char>(bytes_[at_ / 8]) : 0U;
          bytes_[at_ / 8] = static_cast<char>(before | value << used);
        }
        value >>= 8 - used;
        at_ = at_ + 8 - used < end ? at_ + 8 - used : end;
      }
    }

    WIRESPAN_NOINLINE void number(std::uint64_t value) {
      const auto width = static_cast<std::size_t>(64 - std::countl_zero(value));
      put(width, BitReader::width_bits);
      put(value, width);
    }

    void address(const char* constant) { number(std::bit_cast<std::uintptr_t>(constant)); }

    WIRESPAN_COLD void name(const char* text, std::size_t size = std::string_view::npos) {
      put(text != nullptr ? 1 : 0, 1);
      if (text == nullptr) return;
      if (longest_ == by_address) return address(text);
      put(0, (8 - at_ % 8) % 8);
      put(Letters::mark, 8);
      Letters letters(text, size);
      for (std::size_t count = 0; count <= longest_; ++count) {
        const char next = letters.next();
        if (next == 0) break;
        letter(count < longest_ ? next : '~');
      }
      letter(0);
    }

    void letter(char c) {
      const std::size_t place = Letters::common.find(c);
      put(place < Letters::other ? place : Letters::other, Letters::letter_bits);
      if (place >= Letters::other) put(static_cast<unsigned char>(c), 8);
    }

    char* bytes_;
    std::size_t longest_;
    std::size_t at_ = 0;
  };

  char bytes_[room] = {};
};

}
