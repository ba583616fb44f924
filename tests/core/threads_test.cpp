// Reading never writes, so threads can share a decoded message. Run under TSan, this proves it.
#include <future>
#include <sstream>
#include <thread>
#include <wirespan/iostream.hpp>
#include <wirespan/schema_pool.hpp>
#include <wirespan/text.hpp>

#include "helpers.hpp"

TEST_CASE("threads share a decoded message, and edit their own copies of it") {
  const auto decoded = parse_hex<p3::All>(
      "92010d9201058a010208019201020805100792010d92010a8a010210028a01022008ba040408011002a03805");
  p3::All built = *decoded;
  wirespan::Arena first_arena;
  for (int i = 0; i < 4; ++i) built.p_i32.push_back(first_arena, i);
  const p3::All& shared = built;

  const auto use = [&shared] {
    wirespan::Arena arena;
    p3::All mine = shared;
    mine.p_i32.push_back(arena, shared.child().child().leaf().b);
    mine.child.edit(arena, [&](auto& child) { child.i32 = *shared.m_i32.find(1); });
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

TEST_CASE("other threads read the records of a stream, and let go of them") {
  std::stringstream file;
  wirespan::StreamRecordWriter writer(file, wirespan::Framing::delimited);
  std::array<std::string, 40> seen;
  for (std::size_t i = 0; i < seen.size(); ++i) REQUIRE(writer.write(std::to_string(i)));
  wirespan::StreamRecordReader reader(file, wirespan::Framing::delimited);
  std::vector<std::thread> threads;
  threads.reserve(seen.size());
  for (std::string& text : seen) {
    threads.emplace_back([&text, frame = *reader.next()] { text = std::string(frame.payload); });
  }
  for (std::thread& thread : threads) thread.join();
  for (std::size_t i = 0; i < seen.size(); ++i) CHECK(seen[i] == std::to_string(i));
}

TEST_CASE("threads share a pool") {
  // message M { optional M m = 1; }
  const std::string set = support::from_hex("0a170a016122120a014d120d0a016d18012001280b32022e4d");
  const auto pool = wirespan::SchemaPool::load(set).value();
  const auto use = [pool] {
    wirespan::Arena arena;
    const auto message = decode(*pool.find_message("M"), "\x0a\x02\x10\x01", arena).value();
    return to_text(message, {.one_line = true, .extensions = pool, .types = pool});
  };
  std::array<std::future<std::string>, 4> results;
  for (auto& result : results) result = std::async(std::launch::async, use);
  for (auto& result : results) CHECK(result.get() == "m { 2: 1 }");
}
