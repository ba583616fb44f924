// Writing, decoding, editing and keeping lazy structs: docs/tutorial.md and docs/lifetimes.md.
#include <iostream>
#include <wirespan/text.hpp>
#include <wirespan/wirespan.hpp>

#include "order.wirespan.hpp"

using shop::wire::Address, shop::wire::Item, shop::wire::Order;

void describe(wirespan::Bytes bytes) {
  const auto order = wirespan::decode<Order>(bytes);
  if (!order) {
    std::cout << order.error().message() << '\n';
    return;
  }
  for (const Item item : order->items) std::cout << item.count << ' ' << item.name << '\n';
  if (order->address.has_value()) std::cout << "to " << order->address().city << '\n';
  if (const auto note = order->notes.find("door")) std::cout << *note << '\n';

  using Case = Order::Payment::Case;
  switch (order->payment.which()) {
    case Case::card: std::cout << "card " << order->payment.card() << '\n'; break;
    case Case::voucher: std::cout << "voucher " << order->payment.voucher() << '\n'; break;
    case Case::none: break;
  }
}

wirespan::Result<std::string> double_and_redirect(wirespan::Bytes bytes) {
  auto order = wirespan::decode<Order>(bytes);
  if (!order) return order.error();

  wirespan::Arena arena;
  order->payment.card = "1234";
  order->address.edit(arena, [](Address& address) { address.city = "Bergen"; });
  order->items.edit(arena, [](auto& items) {
    for (Item& item : items) item.count *= 2;
  });
  order->notes.push_back(arena, {"door", "knock"});
  return wirespan::encode_to<std::string>(*order);
}

wirespan::Owned<Order> make_order(const std::string& city, int teas) {
  const Address address{.city = city};
  const Item items[] = {{.name = "tea", .count = teas}};
  return wirespan::Owned(Order{.id = 7, .items = items, .address = &address});
}

void build_many() {
  wirespan::Arena arena;
  std::array<std::byte, 128> buffer;
  for (int id = 1; id <= 2; ++id) {
    arena.reset();
    Order order{.id = id};
    for (int i = 0; i < id; ++i) order.items.push_back(arena, {.name = "tea", .count = 1});
    std::cout << wirespan::encode(order, buffer).value().size() << " bytes\n";
  }
}

void build_without_the_heap() {
  std::array<std::byte, 1024> memory;
  wirespan::Arena arena(memory);  // Or Arena() for the heap, or Arena(&pmr_resource).
  arena.on_exhaustion([](std::size_t) { throw std::bad_alloc(); });

  const Order order{.items = arena.array<Item>({{.name = "tea"}, {.name = "milk"}}),
                    .address = arena.make(Address{.street = arena.copy(std::to_string(12))}),
                    .notes = arena.map<wirespan::String, wirespan::String>({{"door", "knock"}})};
  std::cout << order.items.size() << " items, " << order.address() << ", "
            << *order.notes.find("door") << '\n';
}

int main() {
  const std::vector<Item> items{{.name = "tea", .count = 2}};
  const Address address{.city = "Oslo"};
  const Order order{.id = 7, .items = items, .address = &address};

  std::array<std::byte, 128> buffer;
  const std::span<std::byte> bytes = wirespan::encode(order, buffer).value();
  describe(bytes);
  describe("\x12\x03\x0a\x01\xff");
  const std::string changed = double_and_redirect(bytes).value();
  describe(changed);

  const auto kept = make_order("Oslo", 2);
  std::cout << (*kept == order ? "equal\n" : "different\n");
  build_many();
  build_without_the_heap();
}

// Output:
// 2 tea
// to Oslo
// invalid UTF-8 at byte 2, in items[0].name
// 4 tea
// to Bergen
// knock
// card 1234
// equal
// 11 bytes
// 20 bytes
// 2 items, street: "12", knock
