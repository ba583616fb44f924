// Memory follows the size of the job. Bytes are counted in operator new.
#include <sys/mman.h>

#include <memory_resource>
#include <wirespan/google/protobuf/empty.wirespan.hpp>
#include <wirespan/google/protobuf/struct.wirespan.hpp>
#include <wirespan/google/protobuf/wrappers.wirespan.hpp>
#include <wirespan/text.hpp>
#include <wirespan/wirespan.hpp>

#include "safety/spelling.hpp"
#include "support/catch.hpp"

namespace {

namespace pb = google::protobuf::wire;
using safety::nested;
using safety::number;

std::size_t allocated = 0;

template <std::invocable Work>
std::size_t bytes_for(Work work) {
  const std::size_t before = allocated;
  work();
  return allocated - before;
}

void* counted(std::size_t size) noexcept {
  allocated += size;
  return std::malloc(size + 1);
}

/// Counts what it hands out, and reuses nothing.
class Resource : public std::pmr::memory_resource {
 public:
  std::size_t total = 0;

 private:
  void* do_allocate(std::size_t size, std::size_t) override {
    return total += size, std::malloc(size);
  }
  void do_deallocate(void* memory, std::size_t, std::size_t) override { std::free(memory); }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

TEST_CASE("a reused arena holds memory in proportion to its largest round") {
  Resource resource;
  wirespan::Arena arena(&resource);
  std::size_t size = 10'000'000;
  for (int round = 0; round < 100; ++round, size += 10'000) {
    arena.reset();
    for (int i = 0; i < round; ++i) static_cast<void>(arena.allocate(100));
    static_cast<void>(arena.allocate(size));
  }
  CHECK(resource.total < 8 * size);
}

TEST_CASE("appending stays amortised when the arena moves") {
  Resource resource;
  wirespan::Arena arena(&resource);
  wirespan::Arena other;
  pb::ListValue list;
  for (int i = 0; i < 1000; ++i) {
    list.values.push_back(arena);
    other = std::move(arena);
    list.values.push_back(other);
    arena = std::move(other);
  }
  CHECK(list.values.size() == 2000);
  CHECK(resource.total < 10 * sizeof(pb::Value) * 2000);
}

TEST_CASE("append_to grows a container from its own allocator") {
  Resource resource;
  std::pmr::vector<char> out(&resource);
  bool good = true;
  const auto from_heap = bytes_for([&] {
    std::pmr::memory_resource* const before =
        std::pmr::set_default_resource(std::pmr::null_memory_resource());
    for (int i = 0; i < 1000; ++i)
      good &= wirespan::append_to(out, pb::StringValue{.value = "some text"}).has_value();
    std::pmr::set_default_resource(before);
  });
  CHECK(from_heap == 0);
  CHECK(good);
  CHECK(out.size() == 11'000);
  CHECK(resource.total < 5 * out.size());
}

TEST_CASE("a loop of merges copies unknown fields a few times, and changes no earlier copy") {
  Resource resource;
  wirespan::Arena arena(&resource);
  pb::Value all;
  pb::Value earlier;
  std::string inner;
  std::string outer;
  for (std::size_t i = 0; i < 2000; ++i) {
    const std::string part = number(900, i) + nested(6, number(901, i));
    REQUIRE(wirespan::merge(all, part, arena));
    outer += number(900, i);
    inner += number(901, i);
    if (i == 2) earlier = all;
  }
  REQUIRE(wirespan::merge(earlier, "\x78\1", arena));
  CHECK(std::ranges::distance(earlier.unknown_fields) == 4);
  CHECK(*wirespan::encode_to<std::string>(all) == nested(6, inner) + outer);
  CHECK(resource.total < 2000 * 400);
}

template <class M>
void check_scratch(const std::string& bytes, std::size_t factor) {
  const M message = *wirespan::decode<M>(bytes);
  const M& same = message;
  CHECK(bytes_for([&] { CHECK(message == same); }) < 2 * factor * bytes.size());
  CHECK(bytes_for([&] { CHECK(wirespan::hash(message) != 0); }) < factor * bytes.size());
  CHECK(bytes_for([&] { CHECK(wirespan::encoded_size(message, {.canonical = true})); }) <
        factor * bytes.size());
  CHECK(bytes_for([&] { CHECK(wirespan::missing_required(message)); }) < factor * bytes.size());
}

TEST_CASE("scratch memory is a small multiple of the input") {
  constexpr std::size_t count = 100'000;
  check_scratch<pb::Empty>(safety::repeated(count, number(15, 1)), 2);
  check_scratch<pb::Empty>(safety::repeated(count / 2, number(15, 1) + number(14, 1)), 6);
  check_scratch<pb::Struct>(safety::repeated(count, nested(1, "")), 13);
  // What one element took is given back before the next.
  check_scratch<pb::ListValue>(
      safety::repeated(count / 4, nested(1, nested(5, nested(1, "")) + number(15, 1))), 1);
}

TEST_CASE("an edit that runs out of arena leaves a map as it was") {
  const std::string bytes = nested(1, nested(1, "a")) + nested(1, nested(1, "the key"));
  std::size_t thrown = 0;
  for (std::size_t size = 0; size < 1024; size += 8) {
    std::vector<std::byte> memory(size);
    wirespan::Arena arena(memory);
    arena.on_exhaustion([](std::size_t) { throw std::bad_alloc(); });
    pb::Struct message = *wirespan::decode<pb::Struct>(bytes);
    try {
      message.fields.edit(arena, "the key", [](auto&) {});
    } catch (const std::bad_alloc&) {
      ++thrown;
    }
    CHECK(message == *wirespan::decode<pb::Struct>(bytes));
  }
  CHECK(thrown > 10);
  CHECK(thrown < 128);
}

TEST_CASE("unknown fields that would pass 2 GiB are refused") {
  constexpr std::size_t size = std::size_t{1100} << 20;
  void* const memory =
      mmap(nullptr, size + 6, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(memory != MAP_FAILED);
  ("\x0a" + safety::varint(size)).copy(static_cast<char*>(memory), 6);
  const wirespan::Bytes input(memory, size + 6);
  wirespan::Arena arena;
  pb::Empty message;
  REQUIRE(wirespan::merge(message, input, arena, {.borrow = true}));
  CHECK(wirespan::merge(message, input, arena, {.borrow = true}).error().code() ==
        wirespan::ErrorCode::too_large);
  CHECK(wirespan::merge(message, message, arena, {.borrow = true}).error().code() ==
        wirespan::ErrorCode::too_large);
  CHECK(*wirespan::encoded_size(message) == input.size());
  munmap(memory, size + 6);
}

}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return counted(size); }
void* operator new(std::size_t size) { return counted(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
