"""The rules that hold the library's shape."""

import os
import re
import subprocess
import unittest
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "include/wirespan"
HEADERS = sorted(LIBRARY.rglob("*.hpp"))

# From the bottom up. The public headers stand on top, but for schema.hpp and
# the shipped lazy structs, which stop short of the writers, and for those
# that higher layers are built on.
LAYERS = ["base", "wire", "schema", "members", "read", "schema.hpp", "shipped",
          "write", "reflect", "owning", "formats", "pool", "io", "adapters", "public"]
LOW_HEADERS = {"schema.hpp": "schema.hpp", "parsing.hpp": "formats", "text.hpp": "formats",
               "options.hpp": "schema", "decode.hpp": "read", "frame.hpp": "read",
               "iostream.hpp": "io", "records.hpp": "io", "pieces.hpp": "io", "wirespan.hpp": "io",
               "reader.hpp": "schema.hpp", "peek.hpp": "read",
               "encode.hpp": "write", "operations.hpp": "reflect", "owned.hpp": "reflect"}
SHIPPED = {"google", "tensorflow", "xla"}

# The opt-in headers that may bring in another library, and which.
LIBRARIES = {
    "absl.hpp": {"absl"},
    "absl_time.hpp": {"absl"},
    "grpc.hpp": {"grpc", "grpcpp"},
    "grpc_reflection.hpp": {"grpc", "grpcpp"},
    "json.hpp": {"absl", "simdjson.h"},
    "text_parser.hpp": {"absl"},
    "zlib.hpp": {"zlib.h"},
    "zstd.hpp": {"zstd.h", "zstd_errors.h"},
}


def layer(header: Path) -> int:
    first, *rest = header.relative_to(LIBRARY).parts
    if not rest:
        return LAYERS.index(LOW_HEADERS.get(first, "public"))
    if first in SHIPPED:
        return LAYERS.index("public" if header.name.count(".") > 2 else "shipped")
    assert first == "internal", f"{header} is neither public nor internal"
    return LAYERS.index(rest[0])


def includes(header: Path, opening: str) -> list[str]:
    return re.findall(rf'^# *include {opening}(.+?)[">]', header.read_text(),
                      re.MULTILINE)


def own_includes(header: Path) -> list[Path]:
    return [(header.parent / name).resolve() for name in includes(header, '"')]


def reachable(header: Path) -> set[Path]:
    found, pending = {header}, [header]
    while pending:
        new = set(own_includes(pending.pop())) - found
        found |= new
        pending += new
    return found


def mutable_globals(object_file: str) -> list[str]:
    table = subprocess.check_output(
        [os.environ["NM"], "--format=sysv", "--demangle", object_file],
        text=True)
    rows = [line.rsplit("|", 6) for line in table.splitlines() if "|" in line]
    # The standard library's own, such as <iostream>'s, are not wirespan's.
    return [row[0].strip() for row in rows
            if re.match(r"\.t?(data|bss)(?!\.rel\.ro)", row[-1])
            and "wire" in row[0]]


class Structure(unittest.TestCase):
    def test_includes_are_file_relative_and_go_down(self) -> None:
        self.assertIn(LIBRARY / "wirespan.hpp", HEADERS)
        for header in HEADERS:
            with self.subTest(str(header)):
                for included in own_includes(header):
                    self.assertIn(included, HEADERS)
                    self.assertLessEqual(layer(included), layer(header),
                                         included)
                for name in includes(header, "<"):
                    self.assertFalse(name.startswith("wirespan/"), name)

    def test_codec_says_where_its_members_are_defined(self) -> None:
        for folder, parameter in [("schema", "M, false"), ("owning", "T, true")]:
            declared = (LIBRARY / "internal" / folder / "codec.hpp").read_text()
            notes = re.findall(r"// Defined in (\S+)\.\n(.+?)\n\n", declared, re.S)
            stated = {(place, member) for place, members in notes
                      for member in re.findall(r"(\w+)\(", members)}
            defined = {(header.relative_to(LIBRARY / "internal").as_posix(), member)
                       for header in HEADERS for member in re.findall(
                           rf"^\w.*\bCodec<{parameter}>::(\w+)\(", header.read_text(), re.M)}
            self.assertIn("write_root", {member for _, member in defined})
            self.assertEqual(stated, defined)

    def test_other_libraries_are_opt_in(self) -> None:
        for header in HEADERS:
            name = header.relative_to(LIBRARY).as_posix()
            if name.startswith(("internal/formats/", "internal/adapters/")):
                continue  # judged through the headers that include them
            with self.subTest(name):
                used = {included.split("/")[0] for part in reachable(header)
                        for included in includes(part, "<")
                        if "/" in included or "." in included}
                used -= {"sanitizer", "malloc.h"}  # which come with the compilers that need them
                self.assertLessEqual(used, LIBRARIES.get(name, set()))

    def test_the_core_has_no_mutable_globals(self) -> None:
        planted = mutable_globals(os.environ["PLANTED_GLOBALS"])
        self.assertEqual(len(planted), 3, planted)
        self.assertEqual(mutable_globals(os.environ["BARE_CORE"]), [])

    def test_no_folder_is_crowded(self) -> None:
        sizes = Counter(header.parent for header in HEADERS if "internal" in header.parts)
        self.assertIn(LIBRARY / "internal/read", sizes)
        self.assertEqual([folder for folder, size in sizes.items() if size > 16], [])

    def test_a_copy_of_the_headers_carries_the_licence(self) -> None:
        self.assertEqual((LIBRARY / "LICENSE").read_text(),
                         (ROOT / "LICENSE").read_text())


if __name__ == "__main__":
    unittest.main()
