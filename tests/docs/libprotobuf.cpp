// The examples of docs/from-libprotobuf.md.
#include <cases2.pb.h>

#include <wirespan/any.hpp>
#include <wirespan/google/protobuf/any.wirespan.mutable.hpp>
#include <wirespan/protobuf.hpp>
#include <wirespan/reflection.hpp>
#include <wirespan/text.hpp>
#include <wirespan/wirespan.hpp>

#include "support/catch.hpp"
#include "support/mutable_cases.hpp"

namespace pb = wirecases::p2::wire;
using pb::All;
using wirespan::Mutable;
using Leaf = Mutable<All::Leaf>;
using Need = Mutable<pb::Need>;

namespace {

std::string one_line(const Mutable<All>& m) { return wirespan::to_text(m, {.one_line = true}); }

}  // namespace

TEST_CASE("from libprotobuf: fields") {
  Mutable<All> m;
  m.i32 = 5;                              // set_i32(5)
  m.str = "a" + std::to_string(m.i32());  // set_str(...), i32()
  m.str.edit() += "!";                    // mutable_str()->append("!")
  if (m.i32.has_value()) m.i32 = {};      // has_i32(), clear_i32()
  m.leaf.edit().a = 1;                    // mutable_leaf()->set_a(1)
  m.i64 = m.leaf().a();                   // set_i64(leaf().a())

  m.m_i32[4] = 16;             // (*mutable_m_i32())[4] = 16
  m.m_i32[5] = m.m_i32.at(4);  // m_i32().at(4)
  m.m_i32.erase(4);            // mutable_m_i32()->erase(4)
  CHECK(one_line(m) == R"(i64: 1 str: "a5!" leaf { a: 1 } m_i32 { key: 5 value: 16 })");
}

TEST_CASE("from libprotobuf: enums") {
  Mutable<All> m;
  m.hue = pb::Hue::HUE_RED;                                                    // set_hue(HUE_RED)
  m.i32 = static_cast<int>(m.hue());                                           // set_i32(hue())
  const std::string_view name = wirespan::enum_name(m.hue());                  // Hue_Name(hue())
  if (auto hue = wirespan::enum_from_name<pb::Hue>("HUE_BLUE")) m.hue = *hue;  // Hue_Parse
  CHECK(name == "HUE_RED");
  CHECK(one_line(m) == "i32: 1 hue: HUE_BLUE");
}

TEST_CASE("from libprotobuf: oneofs") {
  Mutable<All> m;
  m.pick.o_str = "text";                         // set_o_str("text")
  if (m.pick.which() == All::Pick::Case::o_str)  // pick_case() == kOStr
    m.pick.o_leaf.edit().a = 1;                  // mutable_o_leaf()->set_a(1)
  if (m.pick.o_leaf.has_value()) {               // has_o_leaf()
    m.leaf = std::move(m.pick.o_leaf.edit());    // set_allocated_leaf(release_o_leaf())
    m.pick = {};                                 // clear_pick()
  }
  CHECK(m.pick.which() == All::Pick::Case::none);
  CHECK(one_line(m) == "leaf { a: 1 }");
}

TEST_CASE("from libprotobuf: repeated fields") {
  Mutable<All> m{.leaf = {{.a = 1}}};
  const Mutable<All> other{.r_leaf = {{.a = 4}, {.b = 5}}};
  m.r_i32.push_back(7);  // add_r_i32(7)
  m.r_i32[0] = 8;        // set_r_i32(0, 8)

  auto& list = m.r_leaf;                        // mutable_r_leaf()
  Leaf* added = &list.emplace_back();           // add_r_leaf()
  list.push_back(std::exchange(m.leaf, {})());  // AddAllocated(release_leaf())
  list.insert(list.end(), other.r_leaf.begin(), other.r_leaf.end());  // MergeFrom
  list.erase(list.begin() + 1, list.begin() + 3);                     // DeleteSubrange(1, 2)
  added->a = 2;

  Leaf last = std::move(list.back());  // ReleaseLast(), with the next line
  list.pop_back();                     // RemoveLast()
  CHECK(one_line(m) == "r_i32: 8 r_leaf { a: 2 }");
  CHECK(last.b() == 5);
}

TEST_CASE("from libprotobuf: ownership") {
  Mutable<All> a{.str = "x", .leaf = {{.a = 1}}, .m_str = {{"env", "dev"}}};
  Mutable<All> b = a;        // All b(a), b.CopyFrom(a)
  const bool same = a == b;  // MessageDifferencer::Equals(a, b)

  Mutable<All> c;
  c.leaf = std::exchange(a.leaf, {});  // c.set_allocated_leaf(a.release_leaf())
  std::swap(a, c);                     // a.Swap(&c)
  b = {};                              // b.Clear()
  CHECK(same);
  CHECK(a.leaf().a() == 1);
  CHECK_FALSE(c.leaf.has_value());
  CHECK(b == All{});
}

TEST_CASE("from libprotobuf: what a kept pointer follows") {
  Mutable<All> a{.leaf = {{.a = 1}}, .r_leaf = {{.a = 2}, {.a = 3}, {.a = 4}}};
  Mutable<All> b{.leaf = {{.a = 5}}, .r_leaf = {{.a = 6}}};
  const Leaf* const child = &a.leaf.edit();
  const Leaf* const element = &a.r_leaf[1];

  std::swap(a, b);
  CHECK(child == &b.leaf());
  CHECK(element == &b.r_leaf[1]);

  a.leaf = std::exchange(b.leaf, {});
  CHECK(child == &a.leaf());

  erase_if(b.r_leaf, [](const Leaf& leaf) { return leaf.a() == 2; });
  CHECK(element == &b.r_leaf.front());

  std::swap(b.r_leaf[0], b.r_leaf[1]);
  CHECK(element == &b.r_leaf.front());
  CHECK(element->a() == 4);
  b.r_leaf.swap_elements(0, 1);
  CHECK(element == &b.r_leaf[1]);
}

TEST_CASE("from libprotobuf: parsing, merging and serialising") {
  const std::string bytes = "\x08\x01";
  const Need other{.hue = pb::Hue::HUE_RED};
  std::array<std::byte, 16> buffer;
  std::string problem;
  const auto parsed = wirespan::decode<Need>(bytes);  // ParseFromString
  if (!parsed) problem = parsed.error().message();    // "missing required field hue at byte 0"

  Need m;
  decode_into(m, bytes, {.partial = true}).value();  // ParsePartial..., reusing m's memory
  const auto missing = missing_required(m).value();  // FindInitializationErrors: {"hue"}

  merge(m, other).value();  // MergeFrom(other)
  merge(m, bytes).value();  // MergeFromString(bytes)

  const std::size_t size = encoded_size(m).value();        // ByteSizeLong(), GetCachedSize()
  const auto written = encode(m, buffer).value();          // SerializeToArray(...)
  auto out = wirespan::encode_to<std::string>(m).value();  // SerializeAsString()
  append_to(out, m, {.canonical = true}).value();          // AppendToString, deterministic
  CHECK(problem == "missing required field hue at byte 0");
  CHECK(missing == std::vector<std::string>{"hue"});
  CHECK(size == 4);
  CHECK(written.size() == 4);
  CHECK(out == "\x08\x01\x10\x01\x08\x01\x10\x01");
}

TEST_CASE("from libprotobuf: extensions") {
  Mutable<All> m{.n2047 = 1};
  set_extension(m, pb::x_i32, 9).value();  // SetExtension(x_i32, 9)
  const auto x = get_extension(m, pb::x_i32).value();
  if (x.has_value()) m.i32 = x();           // HasExtension(x_i32), GetExtension(x_i32)
  set_extension(m, pb::x_i32, {}).value();  // ClearExtension(x_i32)

  auto list = get_extension(m, pb::x_packed).value();  // AddExtension(x_packed, 3)
  list.push_back(3);
  set_extension(m, pb::x_packed, list).value();

  constexpr wirespan::Extensions known = wirespan::extensions<pb::x_i32, pb::x_packed>;
  const auto bytes = wirespan::encode_to<std::string>(m, {.canonical = true, .extensions = known});
  wirecases::p2::All object;
  object.set_i32(9);
  object.set_n2047(1);
  object.AddExtension(wirecases::p2::x_packed, 3);
  CHECK(*bytes == object.SerializeAsString());
}

TEST_CASE("from libprotobuf: reflection and text") {
  Leaf leaf;
  std::string names;
  static_assert(wirespan::field_number<&All::Leaf::b> == 2);                 // kBFieldNumber
  static_assert(wirespan::type_name<All::Leaf> == "wirecases.p2.All.Leaf");  // GetTypeName()
  wirespan::for_each_field(leaf, [&](auto field, auto& /*member*/) { names += field.name; });

  const wirespan::MessageDescriptor& type = wirespan::descriptor<All::Leaf>();  // GetDescriptor()
  wirespan::Arena arena;
  All::Leaf lazy = to_lazy(leaf, arena).value();
  const wirespan::MessageRef reflection(lazy);  // GetReflection()
  reflection.set(*type.find("a"), 1).value();
  reflection.set("s", "x").value();
  const auto a = std::get<std::int32_t>(*reflection.get(1));
  assign(leaf, lazy).value();

  const std::string text = wirespan::to_text(leaf);                      // PrintToString
  const std::string line = wirespan::to_text(leaf, {.one_line = true});  // SetSingleLineMode
  CHECK(names == "absr");
  CHECK(a == 1);
  CHECK(text == "a: 1\ns: \"x\"\n");
  CHECK(line == "a: 1 s: \"x\"");
}

TEST_CASE("from libprotobuf: Any, and libprotobuf's objects") {
  const Leaf leaf{.a = 1};
  Leaf unpacked;
  Mutable<google::protobuf::wire::Any> any;
  pack_any(leaf, any).value();                           // PackFrom(leaf)
  if (wirespan::any_holds<Leaf>(any))                    // Is<Leaf>()
    unpacked = wirespan::unpack_any<Leaf>(any).value();  // UnpackTo(&unpacked)

  wirecases::p2::All::Leaf object;  // libprotobuf's class
  wirespan::to_proto(leaf, object).value();
  const Leaf back = wirespan::from_proto<Leaf>(object).value();
  CHECK(unpacked == leaf);
  CHECK(object.a() == 1);
  CHECK(back == leaf);
  CHECK(wirespan::from_proto<All>(object).error().message() ==
        "wrong type of libprotobuf object: expected wirecases.p2.All");
  CHECK(wirespan::to_proto(All{}, object).error().code() == wirespan::ErrorCode::wrong_type);
}
