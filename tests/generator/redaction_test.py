"""Which fields get Rule::debug_redact, and what that does to their header."""

import re
import unittest

from workspace import NEWEST_PROTOC, Workspace, guard_of, main

OPTIONS = """syntax = "proto2";
import "google/protobuf/descriptor.proto";
enum Level {
  option allow_alias = true;
  PUBLIC = 0;
  OPEN = 0 [debug_redact = true];
  SECRET = 300 [debug_redact = true];
  BELOW = -1 [debug_redact = true];
}
message Policy {
  optional Level level = 1;
  repeated Policy parts = 2;
  optional int32 days = 3;
  optional group Audit = 4 { optional Level level = 5; }
  extensions 10 to 20;
}
extend Policy { optional Level extra = 10; }
extend google.protobuf.FieldOptions {
  optional Level level = 50000;
  repeated Level levels = 50001 [packed = true];
  optional Policy policy = 50002;
  optional int32 days = 50003;
}
extend google.protobuf.MessageOptions { optional Level whole = 50003; }
"""
SECRET = "[debug_redact = true]"


@unittest.skipUnless(NEWEST_PROTOC, "WIRESPAN_NEWEST_PROTOC is not set")
class Redaction(Workspace):
    def header(self, schema: str, *arguments: str) -> str:
        self.write("options.proto", OPTIONS)
        self.write("a.proto", schema)
        out = self.generate("a.proto", *arguments, protoc=NEWEST_PROTOC)
        return (out / "a.wirespan.hpp").read_text("utf-8")

    def redacted(self, schema: str) -> list[str]:
        header = self.header(schema)
        marked = r'\d, "(\w+)".*Rule::debug_redact'
        in_descriptors = re.findall(r"described\(\d*" + marked, header)
        in_tables = re.findall(r"Field<\d*" + marked, header)
        self.assertEqual(sorted(in_descriptors), sorted(in_tables))
        return sorted(re.findall(r"^(?! *described).*" + marked, header, re.MULTILINE))

    def test_every_kind_of_field(self) -> None:
        self.assertEqual(self.redacted(f"""syntax = "proto2";
            message M {{
              required sint32 a = 1 {SECRET};
              repeated string b = 2 {SECRET};
              map<int32, M> c = 3 {SECRET};
              oneof one {{ M d = 4 {SECRET}; int32 beside = 5; }}
              optional group E = 6 {SECRET} {{ optional int32 inside = 7; }}
              optional bytes f = 8 [json_name = "F", debug_redact = true];
              optional int32 refused = 9 [debug_redact = false];
              extensions 10 to 20;
              extend M {{ repeated int32 nested = 11; }}
            }}
            extend M {{ optional string g = 10 {SECRET}; }}"""), list("abcdefg"))

    def test_custom_options(self) -> None:
        for option, redacts in [
            ("(level) = SECRET", True),
            ("(level) = BELOW", True),
            ("(level) = PUBLIC", False),
            ("(level) = OPEN", False),  # of aliases, the first decides
            ("(levels) = PUBLIC, (levels) = SECRET", True),
            ("(levels) = PUBLIC", False),
            ("(days) = 300", False),
            ("(policy).level = SECRET", True),
            ("(policy) = { parts {} parts { parts { level: SECRET } } }", True),
            ("(policy) = { Audit { level: SECRET } }", True),
            ("(policy) = { [extra]: SECRET }", True),
            ("(policy) = { level: PUBLIC days: 300 }", False),
        ]:
            with self.subTest(option):
                self.assertEqual(self.redacted(
                    'syntax = "proto3"; import "options.proto";'
                    f"message M {{ string a = 1 [{option}]; }}"), ["a"] if redacts else [])

    def test_an_option_declared_after_its_use(self) -> None:
        message = ("message M { optional string a = 1 [(level) = SECRET]; extensions 2; }"
                   "extend M { optional string b = 2 [(level) = SECRET]; }")
        self.assertEqual(self.redacted(OPTIONS.replace("enum", message + "enum")), ["a", "b"])

    def test_an_option_of_source_retention_counts_in_a_file_and_in_its_importer(self) -> None:
        schema = (OPTIONS.replace("= 50000;", "= 50000 [retention = RETENTION_SOURCE];") +
                  "message M { optional string a = 1 [(level) = SECRET]; }")
        self.assertEqual(self.redacted(schema), ["a"])
        guard = guard_of(self.folder / "out/a.wirespan.hpp")
        self.write("b.proto", 'syntax = "proto3"; import "a.proto"; message N { M m = 1; }')
        out = self.generate("b.proto", protoc=NEWEST_PROTOC)
        self.assertIn(f"!defined({guard})", (out / "b.wirespan.hpp").read_text("utf-8"))

    def test_a_marked_value_does_not_redact_a_field_that_holds_it(self) -> None:
        message = "message M { optional Level a = 1 [default = SECRET]; }"
        self.assertEqual(self.redacted(OPTIONS + message), [])

    def test_it_changes_the_hash(self) -> None:
        guards = []
        for option in ("", "[debug_redact = false]", SECRET):
            self.header(f'syntax = "proto3"; message M {{ string a = 1 {option}; }}')
            guards.append(guard_of(self.folder / "out/a.wirespan.hpp"))
        self.assertEqual(guards[0], guards[1])
        self.assertNotEqual(guards[0], guards[2])


if __name__ == "__main__":
    main()
