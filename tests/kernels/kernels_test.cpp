// The kernel that this processor is given and the portable one must both match a naive reference,
// at every length, against either guard page and at every alignment.
#include <wirespan/internal/wire/kernels.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <random>
#include <span>
#include <utility>
#include <vector>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "../support/catch.hpp"
#include "../support/guarded_buffer.hpp"

namespace {

namespace chosen = wirespan::detail;
namespace portable = wirespan::detail::portable;
using chosen::VarintKind;
using Bytes = std::vector<std::uint8_t>;
using View = std::span<const std::uint8_t>;
using Random = std::mt19937_64;

constexpr std::size_t longest_run = 210;  // past three windows of 64 bytes
constexpr std::uint8_t untouched = 0xA5;

// The least and most significant bits of a number. Each pair takes other paths.
struct Shape {
  unsigned fewest_bits;
  unsigned most_bits;
  unsigned one_in;  // the others fit in one byte
};
constexpr std::array<Shape, 8> shapes{{{0, 7, 1},
                                       {0, 14, 1},
                                       {0, 28, 1},
                                       {0, 32, 1},
                                       {0, 64, 1},
                                       {64, 64, 1},
                                       {55, 64, 1},
                                       {8, 64, 40}}};

std::size_t below(Random& random, std::size_t limit) {
  return static_cast<std::size_t>(random() % limit);
}

std::uint64_t random_number(Random& random, Shape shape) {
  if (random() % shape.one_in != 0) return random() % 128;
  const auto bits = shape.fewest_bits + random() % (shape.most_bits - shape.fewest_bits + 1);
  return bits == 0 ? 0 : (random() | std::uint64_t{1} << 63) >> (64 - bits);
}

void append_varint(Bytes& bytes, std::uint64_t number) {
  for (; number >= 128; number /= 128) bytes.push_back(static_cast<std::uint8_t>(number | 128));
  bytes.push_back(static_cast<std::uint8_t>(number));
}

Bytes random_varints(Random& random, Shape shape, std::size_t size) {
  Bytes bytes;
  while (bytes.size() < size) append_varint(bytes, random_number(random, shape));
  bytes.resize(size);
  return bytes;
}

// Calls `check` on copies of the bytes: against each guard page, and `offset` past the first.
template <class Check>
void in_each_place(View bytes, std::size_t offset, Check check) {
  static const support::GuardedBuffer buffer;
  const std::size_t n = bytes.size();
  for (const auto place : {buffer.last(n), buffer.first(n), buffer.first(offset + n).last(n)}) {
    std::ranges::copy(bytes, place.begin());
    check(View(place));
  }
}

struct Parsed {
  std::vector<std::uint64_t> numbers;
  bool overlong = false;
  bool cut_short = false;
};

Parsed parse_naively(View bytes) {
  Parsed parsed;
  std::uint64_t number = 0;
  unsigned length = 0;
  for (const std::uint8_t byte : bytes) {
    if (length < 10) number |= std::uint64_t{byte % 128U} << (7 * length);
    if (++length > 10) parsed.overlong = true;
    if (byte < 128) {
      parsed.numbers.push_back(number);
      number = length = 0;
    }
  }
  parsed.cut_short = length != 0;
  return parsed;
}

template <VarintKind K>
portable::Element<K> element_of(std::uint64_t number) {
  const auto cut = static_cast<portable::Element<K>>(number);
  if (!portable::is_zigzag<K>) return cut;
  return cut % 2 == 0 ? cut / 2 : ~(cut / 2);
}

template <VarintKind K>
void check_decoding(View bytes, const Parsed& parsed, std::size_t capacity) {
  static const support::GuardedBuffer buffer;
  constexpr std::size_t width = sizeof(portable::Element<K>);
  const std::size_t count = std::min(capacity, parsed.numbers.size());
  const auto out = buffer.last(capacity * width);
  Bytes expected(out.size(), untouched);
  for (std::size_t i = 0; i < count; ++i) {
    const auto element = element_of<K>(parsed.numbers[i]);
    std::memcpy(&expected[i * width], &element, width);
  }
  const std::size_t unspecified = parsed.overlong ? count * width : 0;
  for (const auto decode : {chosen::decode_varints<K>, portable::decode_varints<K>}) {
    std::ranges::fill(out, untouched);
    const bool right =
        decode(bytes.data(), bytes.size(), out.data(), capacity) == count &&
        std::ranges::equal(out.subspan(unspecified), std::span(expected).subspan(unspecified));
    if (!right) FAIL("kind " << static_cast<int>(K) << " with capacity " << capacity);
  }
}

// The first `size` bytes as a run, with the rest as room to load from.
template <VarintKind K>
void check_run(View bytes, std::size_t size, std::size_t windows) {
  static const support::GuardedBuffer buffer;
  using Element = portable::Element<K>;
  const auto out =
      buffer.last((windows * chosen::window_size + chosen::run_spill) * sizeof(Element));
  const Parsed parsed = parse_naively(bytes.first(size));
  const std::uint8_t* const end = bytes.data() + size;
  for (const auto decode : {chosen::decode_run<K>, portable::decode_run<K>}) {
    std::size_t count = 0;
    bool right = true;
    const std::uint8_t* p = bytes.data();
    while (p != end && p != nullptr) {
      const chosen::DecodedRun run =
          decode(p, end, bytes.data() + bytes.size(), out.data(), windows);
      p = run.next;
      for (std::size_t i = 0; p != nullptr && i < run.count; ++i) {
        right &= chosen::load<Element>(&out[i * sizeof(Element)]) ==
                 element_of<K>(parsed.numbers.at(count++));
      }
    }
    right &= parsed.overlong || parsed.cut_short ? p == nullptr
                                                 : p == end && count == parsed.numbers.size();
    if (!right) FAIL("kind " << static_cast<int>(K) << " in a run of " << size);
  }
}

void check_reading(View original, Random& random) {
  CAPTURE(original.size());
  const Parsed parsed = parse_naively(original);
  const std::size_t count = parsed.numbers.size();
  in_each_place(original, below(random, 64), [&](View bytes) {
    for (const auto valid : {chosen::valid_varints, portable::valid_varints}) {
      REQUIRE(valid(bytes.data(), bytes.size()) == !(parsed.overlong || parsed.cut_short));
    }
    for (const auto count_varints : {chosen::count_varints, portable::count_varints}) {
      REQUIRE(count_varints(bytes.data(), bytes.size()) == count);
    }
    for (const std::size_t size :
         {bytes.size(), below(random, bytes.size() + 1), below(random, bytes.size() / 4 + 1)}) {
      const std::size_t windows = 1 + below(random, 4);
      check_run<VarintKind::s32>(bytes, size, windows);
      check_run<VarintKind::zigzag32>(bytes, size, windows);
      check_run<VarintKind::u64>(bytes, size, windows);
      check_run<VarintKind::zigzag64>(bytes, size, windows);
    }
    const auto fewer = below(random, count + 1);
    for (const std::size_t capacity : {count, count + 9, fewer}) {
      check_decoding<VarintKind::u32>(bytes, parsed, capacity);
      check_decoding<VarintKind::s32>(bytes, parsed, capacity);
      check_decoding<VarintKind::zigzag32>(bytes, parsed, capacity);
      check_decoding<VarintKind::u64>(bytes, parsed, capacity);
      check_decoding<VarintKind::zigzag64>(bytes, parsed, capacity);
    }
  });
}

template <VarintKind K>
void check_encoding(Random& random, Shape shape, std::size_t count) {
  static const support::GuardedBuffer buffer;
  constexpr std::size_t width = sizeof(portable::Element<K>);
  CAPTURE(K, count, shape.most_bits);
  Bytes array(count * width);
  Bytes expected;
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t number = static_cast<portable::Element<K>>(random_number(random, shape));
    if (K == VarintKind::s32 && number >= 0x80000000) number |= 0xFFFFFFFF00000000;
    append_varint(expected, number);
    const auto element = element_of<K>(number);
    std::memcpy(&array[i * width], &element, width);
  }
  const std::size_t size = expected.size();
  in_each_place(array, below(random, 64), [&](View values) {
    REQUIRE(chosen::varints_size<K>(values.data(), count) == size);
    REQUIRE(portable::varints_size<K>(values.data(), count) == size);
    const auto any_room = below(random, size + 100);
    for (const std::size_t room : {size, size + 100, size == 0 ? 0 : size - 1, any_room}) {
      for (const auto out : {buffer.first(room), buffer.last(room)}) {
        for (const auto encode :
             {chosen::encode_varints_backward<K>, portable::encode_varints_backward<K>}) {
          std::ranges::fill(out, untouched);
          std::uint8_t* const end = out.data() + room;
          const std::uint8_t* start = encode(values.data(), count, out.data(), end);
          const bool right =
              room < size ? start == nullptr
                          : start == end - size && std::ranges::equal(out.last(size), expected);
          if (!right) FAIL(size << " bytes into " << room);
        }
      }
    }
  });
}

// By the definition: decode each code point, then judge its value.
bool naively_valid_utf8(View text) {
  constexpr std::array<std::uint32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  for (std::size_t at = 0; at < text.size();) {
    const auto length = static_cast<std::size_t>(std::countl_one(text[at]));
    if (length == 1 || length > 4 || at + length > text.size()) return false;
    std::uint32_t point = text[at++] & (0x7FU >> length);
    for (std::size_t i = 1; i < length; ++i) {
      if (text[at] >> 6 != 2) return false;
      point = point << 6 | (text[at++] & 0x3FU);
    }
    if (point < smallest[length] || point > 0x10FFFF || point >> 11 == 0xD800 >> 11) return false;
  }
  return true;
}

bool check_utf8(View text) {
  const bool expected = naively_valid_utf8(text);
  if (chosen::valid_utf8(text.data(), text.size()) != expected ||
      portable::valid_utf8(text.data(), text.size()) != expected) {
    FAIL(Catch::Detail::stringify(std::vector<int>(text.begin(), text.end())));
  }
  Bytes copy(text.size());
  if (!text.empty() && (chosen::copy_utf8(copy.data(), text.data(), text.size()) != expected ||
                        (expected && !std::ranges::equal(copy, text)))) {
    FAIL("copied " << Catch::Detail::stringify(std::vector<int>(text.begin(), text.end())));
  }
  return expected;
}

}  // namespace

TEST_CASE("the vector path is the one under test, where there is one") {
  std::string expected = "portable";
#if defined(__x86_64__) && defined(__linux__)
  // The processor's own word, and not the compiler's, which the dispatch relies on.
  const auto has = [](unsigned leaf, std::size_t which, unsigned bits) {
    std::array<unsigned, 4> words{};
    return __get_cpuid_count(leaf, 0, words.data(), &words[1], &words[2], &words[3]) != 0 &&
           (words.at(which) & bits) == bits;
  };
  if (has(7, 1, bit_AVX2 | bit_BMI | bit_BMI2) && has(1, 2, bit_POPCNT | bit_OSXSAVE) &&
      has(0x80000001, 2, bit_LZCNT))
    expected = "avx2";
#elif defined(__AARCH64EL__)
  expected = "neon";
#endif
  CHECK(chosen::kernel_path() == expected);
}

TEST_CASE("packed varints are checked, counted and decoded at every length") {
  Random random(1);
  for (const Shape shape : shapes) {
    for (std::size_t size = 0; size <= longest_run; ++size) {
      Bytes bytes = random_varints(random, shape, size);
      check_reading(bytes, random);
      if (size == 0 || bytes.back() < 128) continue;
      bytes.back() &= 127;
      check_reading(bytes, random);
    }
  }
}

TEST_CASE("a varint may have ten bytes and no more, wherever it stands") {
  Random random(2);
  for (const std::size_t size : {11U, 15U, 16U, 31U, 33U, 64U, 65U, 74U, 119U, 120U, 140U}) {
    for (const std::size_t continued : {8U, 9U, 10U, 70U}) {
      for (std::size_t at = 0; at + continued < size; ++at) {
        Bytes bytes(size, 0x7F);
        std::ranges::fill(std::span(bytes).subspan(at, continued), 0xD5);
        check_reading(bytes, random);
      }
    }
  }
}

TEST_CASE("packed varints are sized and encoded at every count, into any room") {
  Random random(3);
  for (const Shape shape : shapes) {
    for (std::size_t count = 0; count <= 70; ++count) {
      check_encoding<VarintKind::u32>(random, shape, count);
      check_encoding<VarintKind::s32>(random, shape, count);
      check_encoding<VarintKind::zigzag32>(random, shape, count);
      check_encoding<VarintKind::u64>(random, shape, count);
      check_encoding<VarintKind::zigzag64>(random, shape, count);
    }
  }
}

TEST_CASE("every pair of bytes gets UTF-8's verdict, before each number of continuations") {
  std::size_t valid = 0;
  for (unsigned pair = 0; pair <= 0xFFFF; ++pair) {
    const std::array<std::uint8_t, 5> text{static_cast<std::uint8_t>(pair >> 8),
                                           static_cast<std::uint8_t>(pair), 0x80, 0xBF, 0x80};
    for (std::size_t size = 2; size <= 5; ++size) valid += check_utf8(View(text).first(size));
  }
  // Two ASCII bytes, or the first two bytes of one code point, or ASCII and a lead byte.
  const std::size_t alone = (0x800 - 0x80) + (0x10000 - 0x800 - 0x800) / 64 + 0x100000 / 4096;
  REQUIRE(valid == 128 * 128 + alone + 128 * (30 + 15 + 4));
}

TEST_CASE("UTF-8 is judged at every length, with a fault at every place") {
  const std::vector<Bytes> letters{{'a'},
                                   {0xC3, 0xA9},
                                   {0xE0, 0xA0, 0x80},
                                   {0xED, 0x9F, 0xBF},
                                   {0xF0, 0x90, 0x80, 0x80},
                                   {0xF4, 0x8F, 0xBF, 0xBF}};
  Random random(4);
  std::array<std::size_t, 2> verdicts{};
  for (const unsigned one_in : {1U, 30U, 1000U}) {
    for (std::size_t size = 0; size <= 130; ++size) {
      Bytes text;
      while (text.size() < size) {
        const Bytes& letter = letters[random() % one_in == 0 ? below(random, letters.size()) : 0];
        text.insert(text.end(), letter.begin(), letter.end());
      }
      text.resize(size);
      const auto check = [&](View placed) { ++verdicts[check_utf8(placed) ? 1 : 0]; };
      for (std::size_t offset = 0; offset < 32; ++offset) in_each_place(text, offset, check);
      for (std::uint8_t& byte : text) {
        const auto original = std::exchange(byte, static_cast<std::uint8_t>(random()));
        in_each_place(text, 1, check);
        byte = original;
      }
    }
  }
  CHECK(verdicts[0] > 10000);
  CHECK(verdicts[1] > 10000);
}
