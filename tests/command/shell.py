"""A scratch folder in which a test runs the command. CMakeLists.txt names the programs."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

WIRESPAN = os.environ["WIRESPAN"]
PROTOC = os.environ["PROTOC"]

SCHEMA = """syntax = "proto2";
package shop;
import "google/protobuf/any.proto";
message Order {
  required int32 id = 1;
  optional string name = 2;
  repeated Item items = 3;
  map<string, Item> spares = 4;
  optional bytes trace_id = 5;
  optional google.protobuf.Any note = 6;
  oneof payment { string card = 7; Item barter = 8; }
}
message Item { optional string name = 1; optional double price = 2; repeated int32 sizes = 3; }
"""
ORDER = ["--schema", "shop.binpb", "--type", "Order"]


def convert(source: str, target: str) -> list[str]:
    return ["convert", *ORDER, "--from", source, "--to", target]


class Shell(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.write("shop.proto", SCHEMA.encode())
        self.protoc("-oshop.binpb", "shop.proto")

    def write(self, name: str, content: bytes) -> str:
        (self.folder / name).write_bytes(content)
        return name

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def script(self, line: str) -> subprocess.CompletedProcess[bytes]:
        """Runs a line of bash, for its redirections. $WIRESPAN is the command."""
        return subprocess.run(["bash", "-c", line], cwd=self.folder, input=b"", check=False,
                              capture_output=True)

    def protoc(self, *words: str, stdin: bytes = b"") -> bytes:
        return subprocess.run([PROTOC, *words], cwd=self.folder, input=stdin, check=True,
                              capture_output=True).stdout

    def order(self, text: str) -> bytes:
        return self.protoc("--encode=shop.Order", "shop.proto", stdin=text.encode())

    def outcome(self, *words: str, stdin: bytes = b"") -> tuple[int, bytes, str]:
        done = subprocess.run([WIRESPAN, *words], cwd=self.folder, input=stdin, check=False,
                              capture_output=True)
        return done.returncode, done.stdout, done.stderr.decode()

    def output(self, *words: str, stdin: bytes = b"") -> bytes:
        status, output, errors = self.outcome(*words, stdin=stdin)
        self.assertEqual(status, 0, errors)
        return output

    def refuses(self, status: int, message: str, *words: str, stdin: bytes = b"") -> None:
        actual, _, errors = self.outcome(*words, stdin=stdin)
        self.assertIn(message, errors)
        self.assertEqual(actual, status)
