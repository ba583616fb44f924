// The targets for schemas at run time: any bytes as a descriptor set, and as a loaded type.
#include <wirespan/json.hpp>
#include <wirespan/schema_pool.hpp>
#include <wirespan/text_parser.hpp>

#include "differential/agreement.hpp"
#include "differential/loaded.hpp"
#include "targets.hpp"

namespace fuzz {
namespace {

using namespace differential;
using wirespan::Arena;
using wirespan::MessageView;
using wirespan::SchemaPool;
using wirespan::Shape;
using wirespan::Value;

/// Gives some fields their defaults, or an element, down to a depth.
void fill(wirespan::MessageRef message, Arena& arena, Dice& dice, int depth) {
  for (const wirespan::FieldDescriptor& field : message.descriptor().fields) {
    if (dice.one_in(3)) continue;
    if (field.shape == Shape::map) {
      const MessageView entry = make_message(*field.message(), arena);
      must(message.push_back(field, arena, *entry.get(1), *entry.get(2)), "adding an entry");
    } else if (field.shape == Shape::repeated) {
      const Value element =
          field.message() != nullptr ? Value(make_message(*field.message(), arena)) : Value(1);
      std::ignore = message.push_back(field, arena, element);  // Not every type takes a 1.
    } else if (field.message() == nullptr) {
      must(message.set(field, *message.get(field)), "setting a default");
    } else if (depth > 0) {
      const auto fill_child = [&](auto& child) { fill(child, arena, dice, depth - 1); };
      must(message.edit(field, arena, fill_child), "edit");
    }
  }
}

void use(const SchemaPool& pool, const wirespan::MessageDescriptor& type, Dice& dice) {
  Arena arena;
  const wirespan::MessageRef message = make_message(type, arena);
  fill(message, arena, dice, 2);
  const wirespan::DecodeOptions partial{.partial = true, .extensions = pool};
  const wirespan::ParseOptions parsing{.partial = true, .extensions = pool, .types = pool};
  const auto bytes = wirespan::encode_to<std::string>(message, {.partial = true});
  if (!bytes) return;  // A default may be no UTF-8.
  expect(must(decode(type, *bytes, arena, partial), "decode") == message, "it survives encoding");
  const std::string text = wirespan::to_text(message);
  expect_same(wirespan::to_text(must(from_text(type, text, arena, parsing), "from_text")), text,
              "the two texts");

  const std::string hurt = damaged(*bytes, dice);
  for (const auto& each :
       {decode(type, hurt, arena, partial), wirespan::Result<wirespan::MessageRef>(message)}) {
    const auto json =
        each ? wirespan::to_json(*each, {.extensions = pool, .types = pool}).value_or("") : "";
    std::ignore = from_json(type, json, arena, parsing);  // Names in JSON may clash.
  }
}

bool run_schema(std::string_view input) {
  const auto pool = SchemaPool::load(std::vector<char>(input.begin(), input.end()));
  if (!pool) return expect(!pool.error().message().empty(), "an error has a message"), false;
  Dice dice(input.size());
  for (const wirespan::MessageDescriptor& type : pool->messages()) {
    expect(pool->find_message(type.name) == &type, "a type is found by its name");
    use(*pool, type, dice);
  }
  return true;
}

std::string seed_schema(Dice& dice) {
  constexpr std::string_view types[] = {"tangle.Knot", "tangle.Plain", "google.protobuf.Value",
                                        "google.protobuf.Any"};
  return descriptor_set_of(Oracle::generated(types[dice.below(std::size(types))]));
}

bool run_loaded(std::string_view input) {
  Dice dice(input.size());
  return expect_same_when_loaded(Oracle::generated("tangle.Knot"), input, dice);
}

std::string seed_loaded(Dice& dice) { return random_wire(Oracle::generated("tangle.Knot"), dice); }

}  // namespace

std::vector<Target> pool_targets() {
  return {{"schema", run_schema, seed_schema}, {"loaded", run_loaded, seed_loaded}};
}

}  // namespace fuzz
