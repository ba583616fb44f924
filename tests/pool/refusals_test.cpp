// A descriptor set is untrusted input.
#include "helpers.hpp"
#include "sets.hpp"

namespace pools {
namespace {

std::string refusal(const std::vector<pb::FileDescriptorProto>& files) {
  const auto pool = SchemaPool::load(set_of(files));
  return pool ? "loaded" : pool.error().message();
}

TEST_CASE("a schema that protoc would refuse gets its cause and its place") {
  const std::pair<const char*, const char*> cases[] = {
      {"import 'b.proto';",
       R"(its import "b.proto" is missing (protoc adds imports with --include_imports))"},
      {"message M { optional N n = 1; }", R"(M.n: no file declares the type "N")"},
      {"message M {} message M {}", "M: this name is declared in a.proto already"},
      {"message M { optional bool a = 1; optional bool a = 2; }",
       "M.a: this name is declared twice"},
      {"message M { optional bool a = 1; optional bool b = 1; }",
       "M.b: the number 1 is that of a too"},
      {"message M { optional bool a = 0; }",
       "M.a: the number 0 does not lie between 1 and 536,870,911"},
      {"message M { optional bool a = 19000; }", "M.a: the number 19000 is reserved by protobuf"},
      {"message M { reserved 1; optional bool a = 1; }", "M.a: the number 1 is reserved"},
      {"message M { map<float, bool> a = 1; }",
       "M.AEntry: a map's key must be an integer, a bool or a string"},
      {"message M { map<bool, bool> a = 1; optional AEntry b = 2; }",
       "M.b: only a repeated field of a message can hold the map entry M.AEntry"},
      {"enum E { A = 0; } message M { optional E e = 1 [default = B]; }",
       R"(M.e: "B" is not a default for its type)"},
      {"enum E {}", "E: an enum needs a value"},
      {"syntax = 'proto3'; enum E { A = 1; }", "E: the first value of an open enum must be 0"},
      {"message M {} extend M { optional bool x = 1; }",
       "x: M does not keep the number 1 for extensions"},
      {"message M { extensions 1; } extend M { optional bool x = 1; optional bool y = 1; }",
       "y: the number 1 is that of x too"},
      {"enum E { A = 0; } service S { rpc F(E) returns (E); }", "S.F: E is not a message"},
      {"syntax = 'proto3'; package google.protobuf; message Timestamp { string seconds = 1; int32 "
       "nanos = 2; }",
       "google.protobuf.Timestamp: this well-known type has other fields"},
      {"syntax = 'proto3'; package google.protobuf; message Struct { map<string, Struct> fields = "
       "1; }",
       "google.protobuf.Struct: this well-known type has other fields"}};
  for (const auto& [text, expected] : cases)
    CHECK(refusal({file_of(text)}) == std::string("a.proto: ") + expected);
}

TEST_CASE("so does one that no source could give") {
  using Message = pb::DescriptorProto;
  const std::pair<void (*)(Message&), const char*> cases[] = {
      {[](Message& m) { m.mutable_field(0)->set_number(1 << 29); }, "does not lie between"},
      {[](Message& m) { m.mutable_field(0)->set_oneof_index(-1); }, "no oneof with the index -1"},
      {[](Message& m) { m.mutable_field(0)->set_name("a\n\x1b"); },
       R"("a\n\033" is not an identifier)"},
      {[](Message& m) { m.mutable_field(0)->set_default_value("4294967296"); }, "is not a default"},
      {[](Message& m) { m.mutable_field(0)->clear_type(); }, "the type number 0 is not known"},
      {[](Message& m) { m.mutable_nested_type(0)->mutable_field()->RemoveLast(); },
       "key = 1 and value = 2"},
      {[](Message& m) { m.set_name(std::string(2000, 'n')); }, "1024 bytes at most"},
      {[](Message& m) {
         for (int i = 0; i < 70'000; ++i) m.add_field();
       },
       "65535 fields at most"},
      {[](Message& m) {
         Message* inner = &m;
         for (int i = 0; i < 200; ++i) (inner = inner->add_nested_type())->set_name("N");
       },
       "the input is not a descriptor set: "}};
  for (const auto& [damage, expected] : cases) {
    auto file = file_of("message M { optional uint32 a = 1; map<bool, bool> b = 2; }");
    damage(*file.mutable_message_type(0));
    const std::string message = refusal({file});
    INFO(message);
    CHECK(message.find(expected) != std::string::npos);
  }
  CHECK(refusal({}) == "the input is not a descriptor set: it holds no file");
  CHECK(refusal({file_of("message A {}"), file_of("message B {}")}) ==
        "a.proto: two different files have this name");
}

}
}
