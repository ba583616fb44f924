// Printing and parsing the text format and JSON: docs/text-and-json.md.
#include <iostream>
#include <wirespan/google/protobuf/any.wirespan.hpp>
#include <wirespan/json.hpp>
#include <wirespan/text.hpp>
#include <wirespan/text_parser.hpp>

#include "order.wirespan.hpp"

using shop::wire::Address, shop::wire::Item, shop::wire::Order;

int main() {
  constexpr std::string_view text = R"(
    id: 7  # Comments are allowed.
    address { city: "Oslo" }
  )";
  const wirespan::Owned<Order> order = wirespan::from_text<Order>(text).value();

  const std::string json = wirespan::to_json(order).value();
  std::cout << json << '\n';  // {"id":"7","address":{"city":"Oslo"}}

  wirespan::Arena arena;  // With an arena, a parser returns a lazy struct that borrows from it.
  const Order again = wirespan::from_json<Order>(json, arena).value();
  std::cout << wirespan::to_text(again.address());  // city: "Oslo"

  const auto wrong = wirespan::from_text<Order>("address {\n  town: 1\n}");
  // shop.Address has no field "town" at line 2, column 3, in address
  if (!wrong) std::cout << wrong.error().message() << '\n';

  constexpr wirespan::Types types = wirespan::types<Address, Item>;
  const auto any = wirespan::from_json<google::protobuf::wire::Any>(
      R"({"@type": "type.googleapis.com/shop.Item", "count": 1})", {.types = types});
  // [type.googleapis.com/shop.Item] { count: 1 }
  std::cout << wirespan::to_text(any.value(), {.one_line = true, .types = types}) << '\n';
}

// Output:
// {"id":"7","address":{"city":"Oslo"}}
// city: "Oslo"
// shop.Address has no field "town" at line 2, column 3, in address
// [type.googleapis.com/shop.Item] { count: 1 }
