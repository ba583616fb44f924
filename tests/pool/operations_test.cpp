// The operations on whole messages, for loaded types.
#include <wirespan/json.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/well_known_types.hpp>

#include "helpers.hpp"

namespace pools {
namespace {

TEST_CASE("a tool reads, changes and writes a type that it has no header for") {
  const std::string descriptor_set = support::read_built("tests/pool/shop.binpb");
  const std::string bytes = "\x08\x07\x1a\x03\x0a\x01x";
  const auto pool = wirespan::SchemaPool::load(descriptor_set).value();
  const wirespan::MessageDescriptor* const type = pool.find_message("shop.Order");
  REQUIRE(type != nullptr);

  wirespan::Arena arena;
  const wirespan::MessageRef order = wirespan::decode(*type, bytes, arena).value();
  CHECK(std::get<std::int64_t>(order.get("id").value()) == 7);
  REQUIRE(order.set("customer", "Ada"));
  const auto json = wirespan::to_json(order, {.extensions = pool, .types = pool});
  const auto changed = wirespan::encode_to<std::string>(order);
  CHECK(*json == R"({"id":"7","customer":"Ada","items":[{"name":"x"}]})");
  CHECK(*changed ==
        "\x08\x07\x12\x03"
        "Ada\x1a\x03\x0a\x01x");
  CHECK(from_json(*type, *json, arena).value() == order);
  CHECK(from_text(*type, to_text(order), arena).value() == order);
  std::array<char, 4> tiny{};
  CHECK(wirespan::encode(order, tiny).error().code() == ErrorCode::buffer_too_small);
  const auto item = make_message(*pool.find_message("shop.Item"), arena);
  CHECK_FALSE(item == order);
  CHECK(merge(order, item, arena).error().code() == ErrorCode::wrong_type);
}

TEST_CASE("errors outlive their pool") {
  static_assert(std::is_trivially_copyable_v<wirespan::Error>);
  Arena arena;
  const auto errors = [&] {
    const SchemaPool pool = built("shop");
    const MessageDescriptor& type = *pool.find_message("shop.Order");
    const auto order = make_message(type, arena);
    REQUIRE(order.set("customer", "\xff"));
    return std::array{validate(type, "\x1a\x03\x0a\x01\xff").error(), order.get("nmae").error(),
                      order.set("id", 1.5).error(),
                      wirespan::encode_to<std::string>(order).error()};
  }();
  const std::vector<std::string> churn(1000, std::string(4000, '?'));
  CHECK(errors[0].message() == "invalid UTF-8 at byte 2, in items[0].name");
  CHECK(errors[1].message() == "no such field in shop.Order");
  CHECK(errors[2].path() == "id");
  CHECK(errors[3].message() == "invalid UTF-8, in customer");
}

TEST_CASE("a pool stands for the types and extensions of compiled messages") {
  const SchemaPool pool = built("cases");
  using google::protobuf::wire::Any;
  const Any any{.type_url = "t/wirecases.p2.All", .value = "\xa0\x06\x09"};
  const std::string json = wirespan::to_json(any, {.extensions = pool, .types = pool}).value();
  CHECK(json == R"({"@type":"t/wirecases.p2.All","[wirecases.p2.x_i32]":9})");
  const auto back = wirespan::from_json<Any>(json, {.extensions = pool, .types = pool}).value();
  CHECK(*back == any);

  const Any time{.type_url = "t/google.protobuf.Duration", .value = "\x08\x02"};
  CHECK(wirespan::to_json(time, {.types = wirespan::well_known_types}).value() ==
        R"({"@type":"t/google.protobuf.Duration","value":"2s"})");

  Arena arena;
  p2::All message;
  const wirespan::ExtensionDescriptor& extension = *pool.find_extension("wirecases.p2.x_i32");
  const auto holder = make_message(extension.holder(), arena);
  REQUIRE(holder.set(extension.field(), 4));
  REQUIRE(set_extension(wirespan::MessageRef(message), extension, holder, arena));
  CHECK(wirespan::get_extension(message, p2::x_i32).value()() == 4);
  CHECK(get_extension(wirespan::MessageView(message), extension, arena).value() == holder);
  const auto loaded = decode(*pool.find_message("wirecases.p2.All"), "\xa0\x06\x04", arena).value();
  CHECK(loaded == wirespan::MessageView(message));
  CHECK(wirespan::hash(loaded) == wirespan::hash(message));
}

}
}
