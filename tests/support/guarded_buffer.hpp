// Memory that faults when it is overrun, with or without a sanitizer.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <string_view>

namespace support {

/// Whole pages, at least `size` bytes of them, between two pages that cannot be touched.
class GuardedBuffer {
 public:
  explicit GuardedBuffer(std::size_t size = 1) : size_((size + page_ - 1) / page_ * page_) {
    void* mapping = mmap(nullptr, size_ + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    data_ = static_cast<std::uint8_t*>(mapping) + page_;
    if (mprotect(data_, size_, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  }
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer() { munmap(data_ - page_, size_ + 2 * page_); }

  /// The `n` bytes just after the first guard page.
  std::span<std::uint8_t> first(std::size_t n) const { return {data_, n}; }
  /// The `n` bytes just before the second guard page.
  std::span<std::uint8_t> last(std::size_t n) const { return {data_ + size_ - n, n}; }

 private:
  std::size_t page_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::size_t size_;
  std::uint8_t* data_ = nullptr;
};

/// Calls `use(std::string_view)` with a copy of the bytes against each of the two guard pages.
void at_each_guard(std::string_view bytes, auto use) {
  const GuardedBuffer memory(bytes.size() + 1);
  for (const std::span<std::uint8_t> room :
       {memory.first(bytes.size()), memory.last(bytes.size())}) {
    char* const copy = reinterpret_cast<char*>(room.data());
    std::ranges::copy(bytes, copy);
    use(std::string_view(copy, bytes.size()));
  }
}

}  // namespace support
