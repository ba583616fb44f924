"""Every schema keeps the hash that wirespan 1.0.0 gave it, as the headers that users keep check it.

recorded_hashes.tsv comes from the plugin of that release. A row changes only with its schema.
"""

import unittest
from pathlib import Path

from large_schemas import cycle, long_names, tree, wide
from workspace import NEWEST_PROTOC, PROTOC, ROOT, Workspace, guard_of, headers_in, main, proto3

ROWS = [line.split("\t") for line in
        Path(__file__).with_name("recorded_hashes.tsv").read_text("utf-8").splitlines()]
SHIPPED_SCHEMAS = "tools/schemas"


class Recorded(Workspace):
    def check(self, group: str, folder: Path, protoc: str = PROTOC) -> None:
        recorded = {schema: f"WIRESPAN_SCHEMA_{value}" for name, schema, value in ROWS
                    if name == group}
        out = self.generate(f"-I{folder}", f"-I{ROOT / SHIPPED_SCHEMAS}", *recorded,
                            out=folder.parent.name, protoc=protoc)
        self.assertEqual({name.replace(".wirespan.hpp", ".proto"): guard_of(out / name)
                          for name in headers_in(out)}, recorded)

    def test_the_shipped_schemas(self) -> None:
        self.check("shipped", ROOT / SHIPPED_SCHEMAS)

    def test_the_schemas_of_the_tests(self) -> None:
        self.check("cases", ROOT / "tests/schemas")
        self.check("generator", ROOT / "tests/generator/schemas")

    @unittest.skipUnless(NEWEST_PROTOC, "WIRESPAN_NEWEST_PROTOC is not set")
    def test_editions(self) -> None:
        self.check("editions", ROOT / "tests/generator/schemas", NEWEST_PROTOC)

    def test_schemas_that_get_hints(self) -> None:
        for shape in (cycle, long_names, tree, wide):
            name = shape.__name__
            self.write(f"large/schemas/{name}.proto", proto3(f"package {name};\n{shape(200)}"))
        self.check("large", self.folder / "large/schemas")


if __name__ == "__main__":
    main()
