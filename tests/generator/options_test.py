"""The options that add headers, and the newest edition's refusals."""

import re

from text_set import SCHEMAS, respond
from workspace import PLUGIN, PROTOC, Workspace, main, proto3


class Edition2026(Workspace):
    def test_refusals(self) -> None:
        text = (SCHEMAS / "edition_2026.txtpb").read_text("utf-8")
        for old, new, expected in [
            ("1002", "1003", b"edition"),
            ('string: ""', 'string: "SIZE_LARGE"', b"has the name of another value in JSON"),
            ('string: ""', 'string: "2"', b"is the number of another value"),
            ('string: ""', r'string: "\0"', b"in JSON is not text"),
        ]:
            response = respond(PROTOC, PLUGIN, "edition_2026", text.replace(old, new))
            self.assertIn(expected, response["error"])


class Options(Workspace):
    def test_they_leave_the_plain_header_as_it_is(self) -> None:
        self.write("a.proto", proto3("message M {} service S { rpc F(M) returns (M); }"))
        plain = self.generate("a.proto", out="plain")
        out = self.generate("--wirespan_opt=grpc,mutable,compiled", "a.proto")
        self.assertEqual([path.name for path in plain.iterdir()], ["a.wirespan.hpp"])
        self.assertEqual((out / "a.wirespan.hpp").read_text(),
                         (plain / "a.wirespan.hpp").read_text())

    def test_services_may_be_named_as_keywords_and_macros(self) -> None:
        self.write("a.proto", proto3("""package grpc; import "google/protobuf/empty.proto";
            message M {}
            service switch {
              rpc delete(stream .grpc.M) returns (google.protobuf.Empty);
              rpc GetMessage(.grpc.M) returns (stream .grpc.M);
              rpc M(.grpc.M) returns (.grpc.M);
            }"""))
        self.generate("--wirespan_opt=grpc", "a.proto")
        self.write("before.hpp", "#define GetMessage 7\n")
        self.succeeds(self.compile(["wirespan/grpc.hpp", "before.hpp", "a.wirespan.grpc.hpp"], """
            static_assert(GetMessage == 7);
            #undef GetMessage
            namespace service = grpc::wire::switch_;
            static_assert(std::string_view(service::delete_.path) == "/grpc.switch/delete");
            static_assert(service::delete_.kind == wirespan::GrpcKind::client_streaming);
            static_assert(service::GetMessage.kind == wirespan::GrpcKind::server_streaming);"""))

    def test_compiled_codecs_are_left_to_their_library(self) -> None:
        self.write("a.proto", proto3("message A { int32 id = 1; repeated A more = 2; }"))
        self.generate("--wirespan_opt=compiled,mutable", "a.proto")
        self.succeeds(self.compile(["a.wirespan.compiled.hpp"], r"""
            int main() {
              const auto lazy = wirespan::decode<wire::A>("\x12\x02\x08\x07");
              const auto owning = wirespan::decode<wirespan::Mutable<wire::A>>(
                  *wirespan::encode_to<std::string>(*lazy));
              return owning->more[0].id - 7;
            }""", "-c"))
        defined = self.succeeds(self.execute("nm", "-C", "--defined-only", "use.o"))
        slow = (r"Codec<\S*wire::\w+::A>?, \w+>::\w+\("
                "|GeneralEncoder<|TableWriter<|TableDecoder<|scan_by")
        self.assertEqual(re.findall(slow, defined), [])
        sources = ["a.wirespan.compiled.cpp", "wirespan/compiled.cpp"]
        self.succeeds(self.compile(sources, "", "-c", "-ocodecs.o"))
        compiled = self.succeeds(self.execute("nm", "-C", "--defined-only", "codecs.o"))
        for part in slow.split("|"):
            self.assertRegex(compiled, part)
        self.succeeds(self.execute(*self.compiler, "use.o", "codecs.o", "-oprogram"))
        self.succeeds(self.execute(self.folder / "program"))


if __name__ == "__main__":
    main()
