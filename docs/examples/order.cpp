// The first program of docs/tutorial.md: it builds, encodes and decodes a message of order.proto.
#include <iostream>
#include <wirespan/wirespan.hpp>

#include "order.wirespan.mutable.hpp"

using shop::wire::Order;

int main() {
  wirespan::Mutable<Order> order;
  order.id = 7;
  order.items.push_back({.name = "tea", .count = 2});
  order.items.push_back({.name = "milk", .count = 1});
  order.address.edit().city = "Oslo";
  order.notes["door"] = "ring twice";
  order.payment.voucher = 42;
  const std::string bytes = wirespan::encode_to<std::string>(order).value();

  const auto received = wirespan::decode<wirespan::Mutable<Order>>(bytes);
  if (!received) {
    std::cerr << received.error().message() << '\n';
    return 1;
  }
  std::cout << "Order " << received->id << " goes to " << received->address().city << '\n';
  for (const auto& item : received->items) std::cout << item.count << ' ' << item.name << '\n';
}

// Output:
// Order 7 goes to Oslo
// 2 tea
// 1 milk
