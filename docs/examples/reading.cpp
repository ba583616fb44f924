// Reading with `read` and `peek`: docs/tutorial.md and docs/reading.md.
#include <iostream>
#include <map>
#include <wirespan/wirespan.hpp>

#include "order.wirespan.hpp"

using shop::wire::Address, shop::wire::Item, shop::wire::Order;
using wirespan::each, wirespan::on, wirespan::Reader;

wirespan::Result<std::int64_t> count_pieces(wirespan::Bytes bytes) {
  std::int64_t pieces = 0;
  const auto add_item = [&](const Reader<Item>& item) {
    item.read(on<&Item::count>([&](std::int32_t count) { pieces += count; }));
  };
  const auto done = wirespan::read<Order>(bytes, on<&Order::items>(add_item));
  if (!done) return done.error();
  return pieces;
}

struct CountValues {
  std::map<std::string_view, int>& counts;

  void operator()(auto field, const auto& value) const {
    ++counts[field.name];
    if constexpr (requires { value.read(); }) value.read(wirespan::on_any(*this));
  }
  void operator()(auto map, const auto& /*key*/, const auto& value) const { (*this)(map, value); }
};

void count_values(wirespan::Bytes bytes) {
  std::map<std::string_view, int> counts;
  if (!wirespan::read<Order>(bytes, wirespan::on_any(CountValues{counts}))) return;
  for (const auto& [name, count] : counts) std::cout << name << ": " << count << '\n';
}

wirespan::Result<std::int32_t> first_count_of(wirespan::Bytes bytes, std::string_view wanted) {
  std::int32_t found = 0;
  const auto look_at = [&](const Reader<Item>& item) {
    const auto [name, count] = item.get<&Item::name, &Item::count>();
    if (name != wanted) return wirespan::Flow::proceed;
    found = count;
    return wirespan::Flow::stop;
  };
  const auto done = wirespan::read<Order>(bytes, {.skip_unread = true}, on<&Order::items>(look_at));
  if (!done) return done.error();
  return found;
}

wirespan::Result<wirespan::String> city_of(wirespan::Bytes bytes) {
  const auto address = wirespan::peek<Order>(bytes).get<&Order::address>();
  if (!address) return address.error();
  return address->get<&Address::city>();
}

int main() {
  const Item items[] = {{.name = "tea", .count = 2}, {.name = "milk", .count = 1}};
  const Address address{.city = "Oslo"};
  const wirespan::Entry<wirespan::String, wirespan::String> notes[] = {{"door", "knock"}};
  const Order order{.id = 7, .items = items, .address = &address, .notes = notes};
  const std::string bytes = wirespan::encode_to<std::string>(order).value();

  std::cout << count_pieces(bytes).value() << " pieces\n";
  std::cout << "damage in " << count_pieces("\x12\x01\x10").error().path() << '\n';
  count_values(bytes);
  const std::string damaged_at_the_end = bytes + "\xff";
  std::cout << first_count_of(damaged_at_the_end, "milk").value() << " milk\n";
  std::cout << city_of(bytes).value() << '\n';

  int lines = 0;
  const auto count_line = [&](wirespan::Peek<Item>) { ++lines; };
  const auto id = wirespan::peek<Order>(bytes).get<&Order::id>(each<&Order::items>(count_line));
  if (id) std::cout << "order " << *id << " has " << lines << " lines\n";
}

// Output:
// 3 pieces
// damage in items[0].count
// address: 1
// city: 1
// count: 2
// id: 1
// items: 2
// name: 2
// notes: 1
// 1 milk
// Oslo
// order 7 has 2 lines
