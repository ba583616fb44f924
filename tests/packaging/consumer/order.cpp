// The consumer with a schema of its own: prints the default currency, from an imported file.
#include <shop/order.wirespan.hpp>
#include <wirespan/wirespan.hpp>

#include <iostream>
#include <string_view>

int main() {
  const auto order = wirespan::decode<shop::wire::Order>(std::string_view("\x0a\x02\x08\x2a"));
  if (!order) return 1;
  const auto price = order->price();
  std::cout << price.cents() << ' ' << std::string_view(price.currency()) << '\n';
}
