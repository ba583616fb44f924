"""What the reports of the command show, and what they hide."""

import unittest

from shell import ORDER, Shell

# An old protoc lacks debug_redact, so these options stand in for it until the set is written.
SCHEMA = b"""syntax = "proto3";
import "google/protobuf/any.proto";
message Login {
  string user = 1;
  string password = 2 [deprecated = true, weak = false];
  map<string, int32> codes = 3 [deprecated = true, weak = false];
  google.protobuf.Any former = 4;
}
"""
STAND_IN, DEBUG_REDACT = b"\x18\x01\x50\x00", b"\x80\x01\x81\x00"
LOGIN = ["--schema", "login.binpb", "--type", "Login"]


class Secrets(Shell):
    def setUp(self) -> None:
        super().setUp()
        self.protoc("--include_imports", "-ologin.binpb", self.write("login.proto", SCHEMA))
        plain = (self.folder / "login.binpb").read_bytes()
        self.write("login.binpb", plain.replace(STAND_IN, DEBUG_REDACT))

    def login(self, name: str, text: str, tail: bytes = b"") -> str:
        encoded = self.protoc("--encode=Login", "login.proto", stdin=text.encode())
        return self.write(name, encoded + tail)

    def test_diff_hides_them_unless_asked(self) -> None:
        files = [self.login("a", "password: 'hush1'"),
                 self.login("b", "user: 'u' password: 'hush2' codes { key: 'hush3' }"
                            " former { [type.googleapis.com/Login] { password: 'hush4' } }",
                            b"\x7a\x05hush5")]
        status, report, _ = self.outcome("diff", *LOGIN, *files)
        self.assertEqual((status, report.count(b"hush"), report.count(b"[REDACTED]")), (1, 0, 5))
        self.assertIn(b'modified: user: "" -> "u"\n', report)
        report = self.outcome("diff", *LOGIN, "--show-secrets", *files)[1]
        self.assertEqual(report.count(b"hush"), 5)

    def test_sizes_hides_the_keys_of_a_secret_map(self) -> None:
        table = self.output("sizes", *LOGIN, "--by-key", self.login("a", "codes { key: 'hush' }"))
        self.assertIn(b"codes", table)
        self.assertNotIn(b"hush", table)


class LongValues(Shell):
    def test_one_changed_byte_gets_its_place_and_a_window(self) -> None:
        files = [self.write(letter, self.order(f"id: 1 trace_id: '{'.' * 99999}{letter}'"))
                 for letter in "AB"]
        window = '..."' + "." * 16 + '%s" (100000 bytes, differing from byte 99999)'
        self.assertEqual(self.outcome("diff", *ORDER, *files)[1].decode(),
                         f"modified: trace_id: {window % 'A'} -> {window % 'B'}\n")


if __name__ == "__main__":
    unittest.main(verbosity=2)
