// Holds a value of each kind for printers_test.py, and calls `stop_here`. It first prints the
// message of each error, which the printers must repeat.
#include <array>
#include <cstdio>
#include <string>
#include <vector>

#include <wirespan/field_mask.hpp>
#include <wirespan/mutable.hpp>
#include <wirespan/wirespan.hpp>

#include "shown.wirespan.mutable.hpp"

namespace by_hand {

struct Point {
  std::int32_t x = 0;
  std::uint64_t y = 0;
  wirespan::String name{};
};

struct Line {
  wirespan::Lazy<Point> from{};
  wirespan::Repeated<Point> rest{};
};

}

template <>
struct wirespan::Schema<by_hand::Point> {
  using M = by_hand::Point;
  static constexpr std::string_view name = "Point";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<1, "x", &M::x>, Field<2, "y", &M::y>, Field<3, "name", &M::name>>;
};

template <>
struct wirespan::Schema<by_hand::Line> {
  using M = by_hand::Line;
  static constexpr std::string_view name = "Line";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<1, "from", &M::from>, Field<2, "rest", &M::rest>>;
};

namespace {

using shown::wire::Colour;
using shown::wire::Node;
using wirespan::Error;
using wirespan::ErrorCode;
using namespace std::string_literals;

/// A record with a length, for a number below 16 and a payload below 128 bytes.
std::string record(int number, const std::string& payload) {
  return std::string{static_cast<char>(number * 8 + 2), static_cast<char>(payload.size())} +
         payload;
}

/// A `Node` with only an `id`.
std::string id(char value) { return {'\x08', value}; }

Node full_node(wirespan::Arena& arena) {
  Node node{.id = -1, .name = "größe\n", .blob = "\x01\0", .colour = Colour::GREEN};
  node.child = arena.make(Node{.id = 0, .name = ""});
  node.nodes.push_back(arena, Node{.id = 2});
  node.nodes.push_back(arena, Node{});
  node.deltas.push_back(arena, -3);
  node.deltas.push_back(arena, 300);
  node.tags.push_back(arena, "a");
  static const std::array by_name{wirespan::Entry<wirespan::String, Node>{"k", {.id = 4}}};
  static const std::array colours{wirespan::Entry<std::int32_t, Colour>{-5, Colour::RED},
                                  wirespan::Entry<std::int32_t, Colour>{6, Colour::GREEN}};
  node.by_name = by_name;
  node.colours = colours;
  node.kind.ratio = 0.5;
  node.weights.push_back(arena, 1.5F);
  node.flags.push_back(arena, true);
  node.flags.push_back(arena, false);
  node.part.push_back(arena, Node::Part{.size = -7});
  return node;
}

/// Every code, and every part that a message can have, with its names kept in both ways.
std::vector<Error> all_errors() {
  std::vector<Error> errors;
  for (int code = 1; code <= static_cast<int>(ErrorCode::writer_busy) + 1; ++code)
    errors.emplace_back(static_cast<ErrorCode>(code));
  for (const bool fleeting : {false, true}) {
    wirespan::detail::ErrorDetails all{.offset = 0, .size_needed = 9, .subject = "for"};
    all.type_name = std::string_view("pkg.Type2 and more").substr(0, 9);
    all.hint = "a hint";
    all.append({nullptr, 99});
    for (std::uint32_t i = 0; i < 9; ++i) all.append({"Step", i % 2 == 0 ? i : ~0U, fleeting});
    for (int i = 0; i < 7; ++i) all.add_missing("lost");
    errors.emplace_back(ErrorCode::wrong_type, all);
  }
  return errors;
}

void stop_here() {}

/// Takes each value, so that none is unused.
void inspect(const auto&... /*values*/) { stop_here(); }

}

int main() {
  using Owning = wirespan::Mutable<Node>;
  wirespan::Arena arena;
  const Node built = full_node(arena);
  std::array<char, 256> buffer{};
  const wirespan::Bytes bytes = wirespan::encode(built, buffer).value();
  const auto result = wirespan::decode<Node>(bytes);
  const Node decoded = result.value();
  const Owning owning = wirespan::decode<Owning>(bytes).value();
  const auto owned = wirespan::Owned<Node>::decode(bytes);
  const std::string wrapped_bytes = record(5, std::string(std::string_view(bytes)));
  const Node wrapped = wirespan::decode<Node>(wrapped_bytes).value();
  const Node empty{};
  const Owning empty_owning{};

  // Two fragments at two levels, with a key, a oneof and a number that the second replaces.
  const std::string first = id(1) + record(8, "a") + record(9, record(1, "k") + record(2, id(1))) +
                            record(9, record(1, "j")) + record(13, record(2, "lost"));
  const std::string second = id(2) + record(12, "between") + record(13, id(3)) + record(8, "b") +
                             record(9, record(1, "k") + record(2, id(2)));
  const std::string split_bytes =
      record(5, record(5, first)) + id(9) + record(5, record(2, "x") + record(5, second));
  const Node split = wirespan::decode<Node>(split_bytes).value();
  const Node split_inner = split.child().child();

  // Field 99, and undeclared values of the closed enum: alone, in a map and in a packed run.
  const std::string odd_bytes =
      "\x98\x06\x05\x20\x07"s + record(10, "\x08\x01\x10\x09") + "\x8a\x01\x02\x01\x08";
  const std::string odd_wrapped_bytes = record(5, odd_bytes);
  const Node odd = wirespan::decode<Node>(odd_bytes).value();
  const Node odd_wrapped = wirespan::decode<Node>(odd_wrapped_bytes).value();
  const Owning odd_owning = wirespan::decode<Owning>(odd_bytes).value();

  Owning with_text;
  with_text.kind.label = "text";
  Owning with_message;
  with_message.kind.inner.edit().id = 1;
  for (const int key : {3, 1, 4, 5, 2}) with_message.colours[key] = Colour::RED;

  const std::string line_bytes = record(1, id(1) + "\x10\x00"s) + record(2, record(3, "p"));
  const auto line = wirespan::decode<by_hand::Line>(line_bytes);

  const auto found = decoded.by_name.find("k");
  const auto not_found = decoded.by_name.find("z");
  const wirespan::Result<void> success;
  const wirespan::Result<std::size_t> size = std::size_t{12};
  const std::string cut_bytes = id(1) + record(6, "") + record(6, "\x12\x05x");
  const auto failed = wirespan::decode<Node>(cut_bytes);
  const auto incomplete = wirespan::decode<shown::wire::Form>(wirespan::Bytes());
  const wirespan::Result<int, wirespan::FieldError> refused =
      wirespan::FieldError(ErrorCode::no_such_field, "no field \"z\"", "child");
  const Error no_error;
  std::vector<Error> error_list = all_errors();
  error_list.insert(error_list.end(), {failed.error(), incomplete.error()});
  const Error* const errors = error_list.data();
  for (const Error& error : error_list) std::printf("message: %s\n", error.message().c_str());

  Node cycle{.id = 1};
  cycle.child = &cycle;
  // Each level holds the next one 100 times, so there are 10^16 paths.
  std::array<std::array<Node, 100>, 8> levels{};
  for (std::size_t i = 1; i < levels.size(); ++i) levels[i - 1].fill(Node{.nodes = levels[i]});
  const Node vast{.nodes = levels[0]};
  const std::string long_bytes = "\x3a\x80\x80\x40"s + std::string(1 << 20, '\x02');
  const Node long_list = wirespan::decode<Node>(long_bytes).value();
  std::array<std::uint32_t, 4096> noise{};
  std::uint32_t state = 1;
  for (std::uint32_t& word : noise) word = state = state * 1664525 + 1013904223;
  const std::uint32_t* const garbage = noise.data();

  inspect(owning, owned, wrapped, empty, empty_owning, split_inner, odd, odd_wrapped, odd_owning,
          line, found, not_found, success, size, failed, incomplete, refused, no_error, errors,
          vast, long_list, garbage);
}
