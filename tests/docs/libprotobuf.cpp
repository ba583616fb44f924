// The examples of docs/from-libprotobuf.md.
#include <cases2.pb.h>

#include <wirespan/any.hpp>
#include <wirespan/protobuf.hpp>
#include <wirespan/reflection.hpp>
#include <wirespan/text.hpp>
#include <wirespan/wirespan.hpp>

#include "support/cases.hpp"
#include "support/catch.hpp"

namespace pb = wirecases::p2::wire;
using pb::All;

TEST_CASE("from libprotobuf: fields") {
  wirespan::Arena arena;
  All m;
  // [fields]
  m.i32 = 5;                                          // set_i32(5)
  m.str = arena.copy("a" + std::to_string(m.i32()));  // set_str(...), i32()
  CHECK(m.i32.has_value());                           // has_i32()
  m.i32 = {};                                         // clear_i32()
  m.leaf.edit(arena).a = 1;                           // mutable_leaf()->set_a(1)

  m.r_i32.push_back(arena, 7);          // add_r_i32(7)
  m.r_leaf.push_back(arena).a = 2;      // add_r_leaf()->set_a(2)
  m.r_i32.edit(arena)[0] = 8;           // set_r_i32(0, 8)
  m.r_leaf.edit(arena)[0].b = 3;        // mutable_r_leaf(0)->set_b(3)
  CHECK(m.r_i32.index(arena)[0] == 8);  // r_i32(0)
  CHECK(m.r_i32.size() == 1);           // r_i32_size()
  m.r_i32.erase(arena, 0);              // mutable_r_i32()->erase(...)

  m.m_i32.edit(arena, 4) = 16;    // (*mutable_m_i32())[4] = 16
  CHECK(*m.m_i32.find(4) == 16);  // m_i32().at(4)
  m.m_i32.erase(arena, 4);        // mutable_m_i32()->erase(4)

  m.pick.o_str = "text";                            // set_o_str("text")
  CHECK(m.pick.which() == All::Pick::Case::o_str);  // pick_case()
  m.pick = {};                                      // clear_pick()

  REQUIRE(set_extension(m, pb::x_i32, 9, arena));  // SetExtension(x_i32, 9)
  const auto x = get_extension(m, pb::x_i32);      // GetExtension(x_i32), checked
  // [/fields]
  CHECK((*x)() == 9);
  CHECK(wirespan::to_text(m, {.one_line = true}) ==
        R"(str: "a5" leaf { a: 1 } r_leaf { a: 2 b: 3 } 100: 9)");
}

TEST_CASE("from libprotobuf: ownership") {
  // [owning]
  wirespan::Owned<All> a;              // All a; or New(arena)
  wirespan::Arena& arena = a.arena();  // GetArena()
  a->leaf.edit(arena).a = 1;

  All other;
  other.leaf = std::exchange(a->leaf, {});  // other.set_allocated_leaf(a.release_leaf())

  wirespan::Owned<All> b(other);                    // All b(other), b.CopyFrom(other)
  wirespan::Owned<All> c = b;                       // a deep copy, as is c = b
  const All copy = *wirespan::clone(other, arena);  // the same, into an arena that you choose
  CHECK(copy == *c);                                // MessageDifferencer::Equals(copy, c)
  CHECK(wirespan::hash(copy) == wirespan::hash(*c));

  std::swap(a, b);     // a.Swap(&b)
  c.clear();           // c.Clear()
  CHECK(*c == All{});  // All::default_instance()
  // [/owning]
  CHECK(a->leaf().a() == 1);
  CHECK_FALSE(b->leaf.has_value());
}

TEST_CASE("from libprotobuf: parsing, merging and serialising") {
  wirespan::Arena arena;
  const std::string bytes = "\x08\x01";
  const pb::Need other{.hue = pb::Hue::HUE_RED};
  std::array<std::byte, 16> buffer;
  // [bytes]
  auto m = wirespan::decode<pb::Need>(bytes, {.partial = true});  // ParsePartial..., with aliasing
  auto owned = wirespan::Owned<pb::Need>::decode(bytes);          // ParseFromString: it copies
  CHECK(owned.error().message() == "missing required field hue at byte 0");

  const auto missing = wirespan::missing_required(*m);  // IsInitialized, InitializationErrorString
  CHECK(*missing == std::vector<std::string>{"hue"});

  REQUIRE(merge(*m, other, arena));                                     // MergeFrom(other)
  REQUIRE(merge(*m, bytes, arena));                                     // MergeFromString(bytes)
  REQUIRE(merge(*m, bytes, arena, {.borrow = true, .partial = true}));  // partial, with aliasing

  const auto size = wirespan::encoded_size(*m);                  // ByteSizeLong(), GetCachedSize()
  const auto span = wirespan::encode(*m, buffer);                // SerializeToArray(...)
  auto text = wirespan::encode_to<std::string>(*m);              // SerializeAsString()
  REQUIRE(wirespan::append_to(*text, *m, {.canonical = true}));  // AppendToString, deterministic
  // [/bytes]
  CHECK(*size == 4);
  CHECK(span->size() == 4);
  CHECK(*text == "\x08\x01\x10\x01\x08\x01\x10\x01");
}

TEST_CASE("from libprotobuf: reflection and text") {
  All::Leaf leaf;
  std::string names;
  // [reflection]
  static_assert(wirespan::field_number<&All::Leaf::b> == 2);                 // kBFieldNumber
  static_assert(wirespan::type_name<All::Leaf> == "wirecases.p2.All.Leaf");  // GetTypeName()
  wirespan::for_each_field(leaf, [&](auto field, auto& /*member*/) { names += field.name; });

  const wirespan::MessageDescriptor& type = wirespan::descriptor<All::Leaf>();  // GetDescriptor()
  const wirespan::MessageRef reflection(leaf);                                  // GetReflection()
  REQUIRE(reflection.set(*type.find("a"), 1));
  REQUIRE(reflection.set("s", "x"));
  CHECK(std::get<std::int32_t>(*reflection.get(1)) == 1);

  CHECK(wirespan::to_text(leaf) == "a: 1\ns: \"x\"\n");                   // PrintToString
  CHECK(wirespan::to_text(leaf, {.one_line = true}) == "a: 1 s: \"x\"");  // SetSingleLineMode
  // [/reflection]
  CHECK(names == "absr");
}

TEST_CASE("from libprotobuf: Any, and libprotobuf's objects") {
  wirespan::Arena arena;
  const All::Leaf leaf{.a = 1};
  // [any]
  const auto any = wirespan::pack_any(leaf, arena);       // PackFrom(leaf)
  CHECK(wirespan::any_holds<All::Leaf>(*any));            // Is<Leaf>()
  CHECK(*wirespan::unpack_any<All::Leaf>(*any) == leaf);  // UnpackTo(&leaf), without a copy

  wirecases::p2::All::Leaf object;  // libprotobuf's class
  REQUIRE(wirespan::to_proto(leaf, object));
  const auto back = wirespan::from_proto<All::Leaf>(object);  // a Result<Owned<All::Leaf>>
  // [/any]
  CHECK(object.a() == 1);
  CHECK(**back == leaf);
  CHECK(wirespan::from_proto<All>(object).error().message() ==
        "wrong type of libprotobuf object: expected wirecases.p2.All");
  CHECK(wirespan::to_proto(All{}, object).error().code() == wirespan::ErrorCode::wrong_type);
}
