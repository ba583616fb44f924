// Counts calls of operator new, to prove which operations make none.
#include <wirespan/reader.hpp>
#include <wirespan/records.hpp>
#include <wirespan/tensorflow/core/example/example.wirespan.hpp>
#include <wirespan/writer.hpp>

#include "helpers.hpp"

namespace {

std::size_t allocations = 0;

template <std::invocable Work>
std::size_t allocations_in(Work work) {
  const std::size_t before = allocations;
  work();
  return allocations - before;
}

template <class T>
std::size_t touch(const T& value);

template <wirespan::Message M>
std::size_t touch_fields(const M& message) {
  std::size_t count = touch(message.unknown_fields);
  wirespan::for_each_field(message, [&](auto, const auto& member) { count += touch(member); });
  return count;
}

/// Uses every accessor at every level, and returns the number of values met.
template <class T>
std::size_t touch(const T& value) {
  if constexpr (wirespan::Message<T>) {
    return touch_fields(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value.has_value() ? touch(value()) : 0;
  } else if constexpr (std::ranges::range<T> && !std::convertible_to<T, std::string_view>) {
    std::size_t count = 0;
    for (const auto& element : value) {
      if constexpr (requires { element.key; }) {
        count += touch(element.value) + (value.find(element.key).has_value() ? value.size() : 0);
      } else {
        count += touch(element);
      }
    }
    if constexpr (requires { value.nth(0); }) {
      typename T::value_type first[1];
      count += value.copy_to(first) + (value.nth(1).has_value() ? value.size() : 0);
    }
    return count;
  } else {
    return 1;
  }
}

template <class M>
std::size_t read_and_write(const std::string& input) {
  std::array<std::byte, 4096> buffer;
  const auto message = wirespan::decode<M>(input);
  std::size_t count = wirespan::validate<M>(input) && wirespan::peek<M>(input).decode() ? 1 : 0;
  count += wirespan::read<M>(input, wirespan::on_any([&](const auto&...) { ++count; })) ? 1U : 0U;
  if (!message) return count;
  count += touch(*message) + *wirespan::encoded_size(*message);
  count += (*wirespan::encode(*message, buffer)).size();
  return count + wirespan::encode(*message, std::span(buffer).first(1)).error().size_needed();
}

}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size + 1);
}
void* operator new(std::size_t size) {
  void* const memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

TEST_CASE("decode, peek, the accessors and encode allocate nothing, in success or failure") {
  std::size_t values = 0;
  for (const support::WireCase& row : support::wire_cases()) {
    INFO(row.name);
    const auto work = [&] {
      values += read_and_write<p2::All>(row.input) + read_and_write<p2::NeedBox>(row.input);
      const auto fields =
          wirespan::peek<p2::All>(row.input).get<&p2::All::child, &p2::All::m_leaf>();
      if (fields) values += std::get<1>(*fields).size();
    };
    CHECK(allocations_in(work) == 0);
  }
  CHECK(values > 10000);
  CHECK(allocations_in([] { CHECK(wirespan::encode_to<std::vector<char>>(p2::All{.i32 = 1})); }) >
        0);
}

TEST_CASE("a million Examples are built with no allocation after the first") {
  wirespan::Arena arena;
  std::array<std::byte, 256> buffer;
  std::size_t bytes = 0;
  const auto build = [&](std::int64_t label) {
    arena.reset();
    tensorflow::wire::Example example;
    tensorflow::wire::Int64List labels;
    tensorflow::wire::FloatList fares;
    tensorflow::wire::BytesList companies;
    labels.value.push_back(arena, label % 2);
    fares.value.push_back(arena, 7.5F);
    companies.value.push_back(arena, "Taxi");
    example.features.edit(arena, [&](tensorflow::wire::Features& features) {
      features.feature.push_back(arena, {"label", {.kind = {.int64_list = &labels}}});
      features.feature.push_back(arena, {"fare", {.kind = {.float_list = &fares}}});
      features.feature.push_back(arena, {"company", {.kind = {.bytes_list = &companies}}});
    });
    bytes += (*wirespan::encode(example, buffer)).size();
  };
  CHECK(allocations_in([&] { build(0); }) > 0);
  const std::size_t each = bytes;
  const auto build_the_rest = [&] {
    for (std::int64_t i = 1; i < 1'000'000; ++i) build(i);
  };
  CHECK(allocations_in(build_the_rest) == 0);
  CHECK(bytes == each * 1'000'000);
}

TEST_CASE("the writer and the record reader allocate nothing, in success or failure") {
  std::array<std::byte, 1024> buffer;
  const std::string text(200, 't');
  const auto fill = [&](wirespan::Writer<p2::All>& to) {
    to.open<&p2::All::child>([&](wirespan::Writer<p2::All>& child) {
      child.set<&p2::All::str>(text);
      child.add_all<&p2::All::p_i32>(std::array{1, -1});
      child.add<&p2::All::m_leaf>("key", {.a = 1});
      child.splice("\x08\x01");
    });
  };
  bool as_expected = false;
  const auto work = [&] {
    constexpr auto framing = wirespan::Framing::tfrecord;
    as_expected = !wirespan::write<p2::All>(std::span(buffer).first(100), fill);
    const auto record =
        wirespan::encode_record(*wirespan::write<p2::All>(buffer, fill), framing, buffer);
    as_expected &= (*wirespan::RecordReader(*record, framing).next()).decode<p2::All>().has_value();
  };
  CHECK(allocations_in(work) == 0);
  CHECK(as_expected);
}
