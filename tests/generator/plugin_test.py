"""The plugin as protoc runs it: its options, its refusals and the text that it writes."""

import re
import shutil
import subprocess
import unittest

from workspace import (NEWEST_PROTOC, PLUGIN, PROTOC, SHIPPED, Outcome, Workspace, guard_of,
                       headers_in, main, proto3)

BASE = proto3("package base; message Id { int32 n = 1; }")
USER = proto3('package app; import "lib/base.proto"; import "google/protobuf/empty.proto";'
              "message User { base.Id id = 1; google.protobuf.Empty nothing = 2; }")
BOTH = ("lib/base.proto", "app/user.proto")


class TwoFiles(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.write("lib/base.proto", BASE)
        self.write("app/user.proto", USER)


class Refusals(TwoFiles):
    def refuses(self, message: str, *arguments: str) -> None:
        self.fails(self.try_generate(*arguments), message)
        self.assertEqual(headers_in(self.folder), [])

    def test_bad_options(self) -> None:
        for option, message in [
            ("colour=red", 'unknown option "colour=red"; the options are'),
            ("namespace=a.b", '"a.b" cannot name a namespace'),
            ("namespace=a::class", '"class" cannot name a namespace'),
            ("namespace=base=std", '"std" cannot name a namespace'),
            ("namespace=", '"" cannot name a namespace'),
            ("runtime=", "runtime= needs wirespan's folder"),
        ]:
            with self.subTest(option):
                self.refuses(message, f"--wirespan_opt={option}", *BOTH)

    def test_no_namespace(self) -> None:
        self.write("a.proto", proto3("message A {}"))
        self.refuses("a.proto: it has no package", "--wirespan_opt=namespace={package}", "a.proto")

    def test_two_files_that_need_one_name(self) -> None:
        self.write("a.proto", proto3("package p; message class {}"))
        self.write("b.proto", proto3('package p; import "a.proto"; message class_ {class c = 1;}'))
        self.refuses("p.class_ (b.proto) and p.class (a.proto) would both be ::p::wire::class_",
                     "b.proto")

    def test_a_package_where_a_message_stands(self) -> None:
        self.write("a.proto", proto3("package p; message q {}"))
        self.write("b.proto", proto3("package p.wire.q; message B {}"))
        self.refuses("would both be ::p::wire::q", "a.proto", "b.proto")

    def test_an_import_that_cannot_be_included(self) -> None:
        self.write('a"b.proto', proto3("message A {}"))
        self.write("b.proto", proto3("import 'a\"b.proto'; message B { A a = 1; }"))
        self.refuses("cannot be written in an #include", "b.proto")

    def test_a_default_too_long_for_a_literal(self) -> None:
        self.write("a.proto", 'syntax = "proto2"; message A { optional bytes b = 1 [default = "'
                   + "x" * 65536 + '"]; }')
        self.refuses("a.proto: A.b: its default has 65536 bytes, and the limit is 65535", "a.proto")

    def test_a_message_set_number_past_the_limit(self) -> None:
        self.write("a.proto", 'syntax = "proto2"; message Set { extensions 4 to max;'
                   "option message_set_wire_format = true; }"
                   "extend Set { optional Set item = 536870912; }")
        self.refuses("a.proto: item has the number 536870912, and the limit is", "a.proto")

    def test_an_empty_json_name(self) -> None:
        self.write("a.proto", proto3('message A { int32 n = 1 [json_name = ""]; }'))
        self.refuses("a.proto: A.n: its json_name is empty", "a.proto")

    def test_use_without_protoc(self) -> None:
        self.fails(self.execute(PLUGIN, "a.proto"), "is run by protoc")
        self.fails(subprocess.run([PLUGIN], input=BASE, capture_output=True, text=True,
                                  check=False), "the input is not a request from protoc")


class Hashes(TwoFiles):
    def guard(self, *arguments: str, protoc: str = PROTOC) -> str:
        out = self.generate("app/user.proto", *arguments, protoc=protoc)
        return guard_of(out / "app/user.wirespan.hpp")

    def test_comments_and_other_options_do_not_count(self) -> None:
        before = self.guard()
        self.write("lib/base.proto", proto3(
            'package base; option java_package = "x"; service S {}\n'
            '// An id.\nmessage Id { int32 n = 1 [deprecated = true, json_name = "n"]; }'))
        self.assertEqual(self.guard(), before)

    def test_every_fact_of_an_import_counts(self) -> None:
        fields = ["int32 n = 1", "sint32 n = 1", "int32 n = 2", "int32 m = 1",
                  "optional int32 n = 1", 'int32 n = 1 [json_name = "N"]']
        guards = set()
        for field in fields:
            self.write("lib/base.proto", proto3(f"package base; message Id {{ {field}; }}"))
            guards.add(self.guard())
        self.assertEqual(len(guards), len(fields))

    def test_a_descriptor_set_serves_as_well(self) -> None:
        self.succeeds(self.execute(PROTOC, "--include_imports", "-oset", "app/user.proto"))
        from_source = self.guard()
        shutil.rmtree(self.folder / "app")
        self.assertEqual(self.guard("--descriptor_set_in=set"), from_source)

    @unittest.skipUnless(NEWEST_PROTOC, "WIRESPAN_NEWEST_PROTOC is not set")
    def test_the_version_of_protoc_does_not_count(self) -> None:
        self.write("lib/base.proto", 'syntax = "proto2"; package base;'
                   'import "google/protobuf/type.proto"; message Id {'
                   "optional float f = 1 [default = 1e-3]; optional google.protobuf.Type t = 2; }")
        self.assertEqual(self.guard(protoc=NEWEST_PROTOC), self.guard())


class Includes(TwoFiles):
    def test_the_namespace_option_leaves_well_known_types_in_place(self) -> None:
        self.generate("--wirespan_opt=namespace=acme::{package},namespace=base=ids", *BOTH)
        self.succeeds(self.compile(["app/user.wirespan.hpp"], """
            constexpr ids::Id id;
            constexpr google::protobuf::wire::Empty nothing;
            acme::app::User user() { return {.id = &id, .nothing = &nothing}; }"""))

    def test_a_vendored_runtime_needs_no_include_path(self) -> None:
        shutil.copytree(SHIPPED, self.folder / "third-party" / "codec")
        out = self.generate("--wirespan_opt=runtime=../third-party/codec", *BOTH, out="made")
        self.assertNotIn("#include <wirespan", (out / "app/user.wirespan.hpp").read_text("utf-8"))
        self.succeeds(self.compile(["made/app/user.wirespan.hpp"], "app::wire::User user;"))

    def stops_at(self, outcome: Outcome, message: str) -> None:
        """The one #error is followed only by the missing header that ends the compilation."""
        self.assertNotEqual(outcome.returncode, 0)
        errors = re.findall(r": (fatal )?error: (.*)", outcome.stderr)
        self.assertEqual([fatal for fatal, _ in errors], ["", "fatal "], outcome.stderr[:4000])
        self.assertIn(message, errors[0][1])

    def test_another_release_of_the_runtime_gives_one_error(self) -> None:
        for part in ("MAJOR", "MINOR", "PATCH"):
            self.copy_runtime(part, **{f"WIRESPAN_VERSION_{part}": 99})
            self.generate(f"--wirespan_opt=runtime=../{part},mutable,compiled", *BOTH)
            for kind in ("", ".mutable", ".compiled"):
                with self.subTest(part=part, kind=kind):
                    self.stops_at(self.preprocess(f"app/user.wirespan{kind}.hpp"),
                                  "generate it again with the version in use")

    def test_an_older_standard_gives_one_error(self) -> None:
        self.generate(*BOTH)
        for header in ["app/user.wirespan.hpp", "wirespan/wirespan.hpp", "wirespan/text.hpp",
                       "wirespan/records.hpp", "wirespan/reflection.hpp", "wirespan/writer.hpp"]:
            with self.subTest(header):
                self.stops_at(self.compile([header], "", "-std=c++17", "-fsyntax-only"),
                              "set -std=c++20")

    def test_a_changed_import_is_refused(self) -> None:
        self.generate(*BOTH)
        self.write("lib/base.proto", BASE.replace("int32", "int64"))
        self.generate("lib/base.proto")
        self.stops_at(self.compile(["app/user.wirespan.hpp"], "app::wire::User user;"),
                      "A header included above has changed")

    def test_two_versions_of_a_schema_do_not_mix(self) -> None:
        self.generate("lib/base.proto", out="old")
        self.write("lib/base.proto", BASE.replace("int32", "int64"))
        self.generate("lib/base.proto", out="new")
        self.fails(self.compile(["old/lib/base.wirespan.hpp", "new/lib/base.wirespan.hpp"],
                                "base::wire::Id id;"), "ambiguous")

    def test_descriptor_proto_needs_no_header_of_its_own(self) -> None:
        self.write("a.proto", proto3('import "google/protobuf/descriptor.proto";'
                                     "message A { google.protobuf.FileDescriptorSet set = 1; }"))
        self.write("b.proto", proto3('import "google/protobuf/descriptor.proto";'
                                     "message B { google.protobuf.FieldOptions options = 1; }"))
        headers = headers_in(self.generate("a.proto", "b.proto"))
        self.assertEqual(headers, ["a.wirespan.hpp", "b.wirespan.hpp"])
        self.succeeds(self.compile(headers, "auto files = wire::A{}.set().file;"))


class Text(Workspace):
    def test_comments_stay_comments(self) -> None:
        comments = [b"back\\", b"spaced\\ \t", b"trigraph??/", b"*/ /*", b"cr\r#error cr",
                    b"crlf\\\r", b"\xff\xfe", "bidi \u202e \u2066".encode(), "caf\u00e9".encode()]
        fields = b"".join(b"  // %s\n  int32 f%d = %d;\n" % (text, number, number)
                          for number, text in enumerate(comments, 1))
        self.write("a.proto", b'// Licence\\\n\nsyntax = "proto3";\n/* Block\n * #error block */\n'
                   b"message A {\n%s  int32 last = 99; // Trailing.\n}\n" % fields)
        header = (self.generate("a.proto") / "a.wirespan.hpp").read_text("utf-8")
        for text in ["// Licence", "/// Block", "/// caf\u00e9\n", "/// Trailing.\n", "\\377"]:
            self.assertIn(text, header)
        self.assertNotRegex(header, "[\u202e\u2066]")
        self.succeeds(self.compile(["a.wirespan.hpp"], "wire::A a;"))

    def test_every_macro_in_sight_can_be_a_name(self) -> None:
        flags = ("-std=gnu++20", "-DDEBUG", "-DNDEBUG")
        listing = self.succeeds(self.compile(["wirespan/wirespan.hpp"], "", *flags, "-E", "-dM"))
        macros = re.findall(r"^#define (\w+)", listing, re.MULTILINE)
        self.assertIn("errno", macros)
        values = "".join(f"{name} = {number};\n" for number, name in enumerate(macros))
        # One enum each, as protoc refuses values that differ only in case and underscores.
        enums = "".join(f"enum E{n} {{ {line} }}\n" for n, line in enumerate(values.splitlines()))
        self.write("a.proto", f'syntax = "proto2";\n{enums}')
        self.generate("a.proto")
        self.succeeds(self.compile(["wirespan/wirespan.hpp", "a.wirespan.hpp"], "", *flags,
                                   "-fsyntax-only"))

    def test_packages_named_like_what_is_already_there(self) -> None:
        packages = {"std": "std_", "time": "time_", "log.time": "log_::time", "main": "main_",
                    "wirespan": "wirespan", "wirespan.Table": "wirespan::Table_",
                    "a.std.wirespan": "a::std_::wirespan_", "wire.nested": "wire::nested"}
        for package in packages:
            self.write(f"{package}.proto", proto3(
                f"package {package}; message M {{ message N {{}} N n = 1; int32 i = 2; }}"))
        out = self.generate(*(f"{package}.proto" for package in packages))
        uses = "".join(f"static_assert(sizeof({name}::wire::M) > 0);\n"
                       for name in packages.values())
        self.succeeds(self.compile(["cmath", "ctime", *headers_in(out)], uses + "int main() {}"))


class Size(Workspace):
    def test_a_message_of_a_thousand_fields(self) -> None:
        types = ["int32", "string", "repeated sint64", "Wide"]
        fields = "".join(f"{types[n % 4]} f{n} = {n};\n" for n in range(1, 1001))
        self.write("a.proto", proto3(f"message Wide {{\n{fields}}}"))
        self.generate("a.proto")
        self.succeeds(self.compile(["wirespan/wirespan.hpp", "a.wirespan.hpp"], r"""
            int main() {
              const wire::Wide sent{.f1 = "x", .f1000 = 7};
              const auto bytes = wirespan::encode_to<std::string>(sent);
              if (!bytes || *bytes != "\x0a\x01x\xc0\x3e\x07") return 1;
              const auto wide = wirespan::decode<wire::Wide>(*bytes);
              return wide && wide->f1 == "x" && wide->f1000 == 7 ? 0 : 2;
            }""", "-owide"))
        self.succeeds(self.execute(self.folder / "wide"))


if __name__ == "__main__":
    main()
