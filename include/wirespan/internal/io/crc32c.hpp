// CRC32C, by the processor's instruction where it has one.
#pragma once

#include "../base/endian.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Row k is the effect of a byte that has k more bytes after it.
inline constexpr auto crc32c_tables = [] {
  constexpr std::uint32_t polynomial = 0x82f63b78;
  struct {
    std::uint32_t rows[8][256];
  } tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * polynomial;
    tables.rows[0][byte] = crc;
  }
  for (std::size_t row = 1; row < 8; ++row) {
    for (std::size_t byte = 0; byte < 256; ++byte) {
      const std::uint32_t before = tables.rows[row - 1][byte];
      tables.rows[row][byte] = before >> 8 ^ tables.rows[0][before & 0xff];
    }
  }
  return tables;
}();

inline std::uint32_t portable_crc32c(const Byte* p, std::size_t size) {
  const auto& rows = crc32c_tables.rows;
  std::uint32_t crc = 0xffffffff;
  for (; size >= 8; p += 8, size -= 8) {
    const std::uint32_t low = load_little<std::uint32_t>(p) ^ crc;
    crc = rows[7][low & 0xff] ^ rows[6][low >> 8 & 0xff] ^ rows[5][low >> 16 & 0xff] ^
          rows[4][low >> 24] ^ rows[3][p[4]] ^ rows[2][p[5]] ^ rows[1][p[6]] ^ rows[0][p[7]];
  }
  for (; size != 0; --size) crc = crc >> 8 ^ rows[0][(crc ^ *p++) & 0xff];
  return ~crc;
}

// clang-cl links no processor detection.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)

inline bool has_hardware_crc32c() { return __builtin_cpu_supports("sse4.2"); }

[[gnu::target("sse4.2")]] inline std::uint32_t hardware_crc32c(const Byte* p, std::size_t size) {
  std::uint64_t wide = 0xffffffff;
  for (; size >= 8; p += 8, size -= 8) wide = __builtin_ia32_crc32di(wide, load<std::uint64_t>(p));
  auto crc = static_cast<std::uint32_t>(wide);
  for (; size != 0; --size) crc = __builtin_ia32_crc32qi(crc, *p++);
  return ~crc;
}

#elif defined(__aarch64__) && defined(__GNUC__) && \
    (defined(__ARM_FEATURE_CRC32) || defined(__linux__))

#if defined(__ARM_FEATURE_CRC32)
inline bool has_hardware_crc32c() { return true; }
#else
// Named here because <sys/auxv.h> brings thousands of macros, which collide with schemas' names.
unsigned long auxiliary_value(unsigned long key) __asm__("getauxval");

inline bool has_hardware_crc32c() {
  constexpr unsigned long capabilities = 16;   // AT_HWCAP
  constexpr unsigned long crc32_bit = 1 << 7;  // HWCAP_CRC32
  return (auxiliary_value(capabilities) & crc32_bit) != 0;
}
#endif

// g++ and clang name both the builtins and the target differently, but share the assembly.
inline std::uint32_t hardware_crc32c(const Byte* p, std::size_t size) {
  std::uint32_t crc = 0xffffffff;
  for (; size >= 8; p += 8, size -= 8) {
    const auto word = load_little<std::uint64_t>(p);
    __asm__ volatile(".arch_extension crc\n\tcrc32cx %w0, %w0, %x1" : "+r"(crc) : "r"(word));
  }
  for (; size != 0; --size) {
    const std::uint32_t byte = *p++;
    __asm__ volatile(".arch_extension crc\n\tcrc32cb %w0, %w0, %w1" : "+r"(crc) : "r"(byte));
  }
  return ~crc;
}

#else

inline bool has_hardware_crc32c() { return false; }
inline constexpr auto hardware_crc32c = portable_crc32c;

#endif

inline std::uint32_t crc32c(const Byte* p, std::size_t size) {
  return has_hardware_crc32c() ? hardware_crc32c(p, size) : portable_crc32c(p, size);
}

}
