// Field masks, time, Struct and differences: docs/utilities.md.
#include <iostream>
#include <wirespan/diff.hpp>
#include <wirespan/field_mask.hpp>
#include <wirespan/struct.hpp>
#include <wirespan/text.hpp>
#include <wirespan/time.hpp>

#include "order.wirespan.mutable.hpp"

using shop::wire::Item, shop::wire::Order;
using wirespan::Mutable;

void apply_masks() {
  Mutable<Order> stored{.id = 7, .address = {{.city = "Oslo", .street = "Storgata"}}};
  const Mutable<Order> update{.id = 8, .address = {{.city = "Bergen"}}};

  wirespan::merge_masked(stored, update, {"address.city"}).value();
  wirespan::trim_to_mask(stored, {"id", "address.city"}).value();
  std::cout << stored << '\n';  // id: 7 address { city: "Bergen" }
}

void convert_time() {
  const auto timeout = wirespan::to_duration(std::chrono::milliseconds(1500)).value();
  std::cout << timeout << '\n';  // seconds: 1 nanos: 500000000
  const auto whole = wirespan::to_chrono_duration<std::chrono::seconds>(timeout).value();
  std::cout << whole.count() << '\n';  // 1
}

void use_a_struct() {
  wirespan::Arena arena;
  const auto tags = wirespan::make_list(arena, {true, nullptr, 0.5});
  const auto tea = wirespan::make_struct(arena, {{"name", "tea"}, {"grams", 250}, {"tags", tags}});
  std::cout << wirespan::value_at<int>(tea, "grams").value() << '\n';  // 250
  // expected a bool but found a number, in tags[2]
  std::cout << wirespan::value_at<bool>(tea, "tags", 2).error().message() << '\n';
}

void compare() {
  const Item before{.name = "tea", .count = 1};
  const Item after{.name = "milk", .count = 2};
  const auto found = wirespan::diff(before, after, {.ignore = {"name"}}).value();
  std::cout << found.report();  // modified: count: 1 -> 2

  const auto differ = wirespan::Differ::create(wirespan::descriptor<Item>()).value();
  const auto show = [](const wirespan::Difference& one) { std::cout << one.path << '\n'; };
  const std::size_t count = differ.for_each(before, after, show).value();
  std::cout << count << " differences\n";
}

int main() {
  apply_masks();
  convert_time();
  use_a_struct();
  compare();
}

// Output:
// id: 7 address { city: "Bergen" }
// seconds: 1 nanos: 500000000
// 1
// 250
// expected a bool but found a number, in tags[2]
// modified: count: 1 -> 2
// name
// count
// 2 differences
