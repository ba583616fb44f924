"""The shipped headers against their .proto files, and both against the corpus's schemas."""

import os
import re
import unittest
from pathlib import Path

from workspace import PLUGIN, PROTOC, ROOT, SHIPPED, Workspace, guard_of, headers_in, main

CORPUS = os.environ.get("WIRESPAN_CORPUS", "")
TENSORFLOW = ("tensorflow/", "xla/")


class Fresh(Workspace):
    def test_regenerating_changes_nothing(self) -> None:
        self.succeeds(self.execute(ROOT / "tools/schemas/regenerate", PLUGIN, self.folder))
        shipped = headers_in(SHIPPED, "*.wirespan.*")
        self.assertEqual(headers_in(self.folder, "*.wirespan.*"), shipped)
        stale = [name for name in shipped
                 if (self.folder / name).read_bytes() != (SHIPPED / name).read_bytes()]
        self.assertEqual(stale, [], "run tools/schemas/regenerate")


@unittest.skipUnless(CORPUS, "WIRESPAN_CORPUS is not set")
class Corpus(Workspace):
    def setUp(self) -> None:
        super().setUp()
        schemas = Path(CORPUS).resolve() / "schemas.binpb"
        text = self.succeeds(self.execute(
            "sh", "-c", '"$0" --descriptor_set_in="$1" --decode="$2" < "$1"',
            PROTOC, schemas, "google.protobuf.FileDescriptorSet"))
        files = re.findall(r'^file {\n  name: "(.*)"', text, re.MULTILINE)
        self.out = self.generate(f"--descriptor_set_in={schemas}", *files)
        self.assertEqual(len(headers_in(self.out)), len(files))

    def test_the_shipped_schemas_agree_with_it(self) -> None:
        def guards(folder: Path) -> dict[str, str]:
            return {name: guard_of(folder / name) for name in headers_in(folder)
                    if name.startswith(TENSORFLOW)}

        self.assertIn("tensorflow/core/protobuf/saved_model.wirespan.hpp", guards(self.out))
        self.assertEqual(guards(SHIPPED), guards(self.out))

    def test_every_schema_compiles_beside_the_shipped_ones(self) -> None:
        shipped = [f"wirespan/{name}" for name in headers_in(SHIPPED)]
        text = "".join((self.out / name).read_text("utf-8") for name in headers_in(self.out))
        messages = sorted(set(re.findall(r"using M = (.*);", text)))
        self.assertIn("::onnx::wire::ModelProto", messages)
        # A table is checked when it is first used.
        code = "template <class M> void use(M m) { wirespan::for_each_field(m, [](auto&&...) {}); }"
        code += "".join(f"\ntemplate void use({name});" for name in messages)
        headers = ["wirespan/wirespan.hpp", *headers_in(self.out), *shipped]
        self.succeeds(self.compile(headers, code))


if __name__ == "__main__":
    main()
