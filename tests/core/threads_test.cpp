// Reading never writes, so threads can share a decoded message. Run under TSan, this proves it.
#include <thread>

#include "helpers.hpp"

TEST_CASE("threads share a decoded message, and edit their own copies of it") {
  auto built = parse_hex<p3::All>(
      "92010d9201058a010208019201020805100792010d92010a8a010210028a01022008ba040408011002a03805");
  for (int i = 0; i < 4; ++i) built->p_i32.push_back(built.arena(), i);
  const p3::All& shared = *built;

  const auto use = [&shared] {
    wirespan::Arena arena;
    p3::All mine = shared;
    mine.p_i32.push_back(arena, shared.child().child().leaf().b);
    mine.child.edit(arena).i32 = *shared.m_i32.find(1);
    return hex_of(mine) + hex_of(shared, {.canonical = true}) +
           std::to_string(wirespan::hash(shared));
  };
  std::array<std::string, 4> results;
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (std::string& result : results) {
    threads.emplace_back([&] {
      for (int turn = 0; turn < 100; ++turn) result = use();
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const std::string& result : results) CHECK(result == use());
}
