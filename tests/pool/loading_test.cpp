// What a pool makes of good descriptor sets.
#include <wirespan/text.hpp>

#include "helpers.hpp"
#include "sets.hpp"

namespace pools {
namespace {

TEST_CASE("files come in any order, and in several sets") {
  const auto order =
      file_of("package a; import 'b.proto'; message Order { optional b.Price p = 1; }");
  const auto price =
      file_of("package b; message Price { optional int32 c = 1 [default = 0x10]; }", "b.proto");
  const std::string sets[] = {set_of({order, price}), set_of({price})};
  const SchemaPool pool = SchemaPool::load(std::vector<wirespan::Bytes>{sets[0], sets[1]}).value();
  CHECK(pool.files().size() == 2);
  CHECK(pool.find_file("b.proto")->package == "b");
  const MessageDescriptor& type = *pool.find_message("b.Price");
  CHECK(pool.find_message("a.Order")->fields[0].message() == &type);
  Arena arena;
  CHECK(std::get<std::int32_t>(*make_message(type, arena).get("c")) == 16);
}

template <class Pool>
constexpr bool finds_types = requires { std::declval<Pool>().find_message("a"); };

TEST_CASE("a pool lists and finds each kind of declaration") {
  const SchemaPool pool = built("shop");
  CHECK(pool.find_enum("shop.Behavior")->find(5)->name == "IMMUTABLE");
  CHECK(pool.find_message("shop.Behavior") == nullptr);
  CHECK(pool.find_message("Order") == nullptr);
  const SchemaPool empty;
  CHECK(empty.find_message("shop.Order") == nullptr);
  STATIC_REQUIRE(finds_types<const SchemaPool&>);
  STATIC_REQUIRE(!finds_types<SchemaPool>);
  CHECK(pool.extensions().size() == 2);
  CHECK(pool.find_extension(*pool.find_message("google.protobuf.FieldOptions"), 1052) ==
        pool.find_extension("shop.behavior"));
  REQUIRE(pool.services().size() == 1);
  const wirespan::MethodDescriptor& method = *pool.find_service("shop.Shop")->find("Place");
  CHECK(method.response == pool.find_message("shop.Item"));
  CHECK(method.server_streaming);
  CHECK(!method.client_streaming);
}

TEST_CASE("a pool gives each declaration's options") {
  const SchemaPool pool = built("shop");
  const MessageDescriptor& order = *pool.find_message("shop.Order");
  Arena arena;
  std::vector<std::int32_t> behaviors;
  const MessageDescriptor* const type = &order;
  for (const wirespan::Value& value :
       pool.option(*type->find("id"), "shop.behavior", arena).value())
    behaviors.push_back(std::get<std::int32_t>(value));
  CHECK(behaviors == std::vector{2, 5});
  CHECK(pool.option(*order.find("customer"), "shop.behavior", arena).value().empty());
  CHECK(std::get<bool>(pool.option(*order.find("customer"), "deprecated", arena).value().front()));
  CHECK(pool.options(*order.find("customer")) == "\x18\x01");
  CHECK(pool.options(order).empty());
  const SchemaPool other = built("shop");
  CHECK(other.option(*order.find("id"), "shop.behavior", arena).error().code() ==
        ErrorCode::wrong_type);
  const auto route = pool.option(pool.services()[0].methods[0], "shop.route", arena);
  CHECK(std::get<wirespan::String>(route->front()) == "/v1/orders");
  CHECK(pool.option(order, "shop.route", arena).error().code() == ErrorCode::no_such_field);
}

TEST_CASE("debug_redact keeps a loaded field out of logs") {
  auto file = file_of("message Login { optional string user = 1; optional string secret = 2; }");
  // Debian's descriptor.proto has no name for it.
  REQUIRE(file.mutable_message_type(0)->mutable_field(1)->mutable_options()->ParseFromString(
      "\x80\x01\x01"));
  const SchemaPool pool = SchemaPool::load(set_of({file})).value();
  Arena arena;
  const auto login = decode(pool.messages()[0], "\x0a\x01u\x12\x01s", arena).value();
  CHECK(to_text(login, {.one_line = true, .redact = true}) == R"(user: "u" secret: [REDACTED])");
}

TEST_CASE("long chains and wide messages load, and take no stack") {
  std::string text;
  for (int i = 0; i < 20'000; ++i) {
    text += "message M" + std::to_string(i) + " { optional M" + std::to_string((i + 1) % 20'000) +
            " next = 1; }";
  }
  text += "message Wide {";
  for (int i = 1; i <= 18'000; ++i)
    text += "required bool f" + std::to_string(i) + "=" + std::to_string(i) + ";";
  const SchemaPool pool = SchemaPool::load(set_of({file_of(text + "}")})).value();
  CHECK(validate(*pool.find_message("M19999"), std::string_view("\x0a\x02\x0a\x00", 4)));
  CHECK(validate(*pool.find_message("Wide"), "\x08\x01").error().message() ==
        "missing required fields f2, f3, f4, f5, f6, f7 and 17993 more at byte 0");
}

}
}
