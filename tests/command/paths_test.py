"""A path that the command prints means the same to --fields and to --ignore."""

import re
import unittest

from shell import Shell

SCHEMA = """syntax = "proto2";
import "google/protobuf/any.proto";
message Tree {
  optional string name = 1;
  repeated Tree kids = 2;
  map<string, Tree> named = 3;
  map<sint32, Tree> ranked = 4;
  repeated int32 marks = 5 [packed = true];
  repeated float weights = 6;
  optional google.protobuf.Any box = 7;
  optional Tree twin = 8;
  oneof pick { Tree left = 9; int32 right = 10; }
  repeated group Knot = 11 { optional int32 size = 1; optional int32 age = 2; }
  optional int32 value = 12;
  extensions 100 to 199;
}
extend Tree { optional Tree graft = 100; }
"""
TREE = ["--schema", "tree.binpb", "--type", "Tree"]
KEYS = ["plain", "a,b", "a]b", 'a\\"b', "a.b c", "", "7", "\\033\\302\\233", "é", "'q'", "\\\\"]


class Paths(Shell):
    def setUp(self) -> None:
        super().setUp()
        self.protoc("--include_imports", "-otree.binpb", self.write("tree.proto", SCHEMA.encode()))

    def tree(self, text: str) -> bytes:
        return self.protoc("--encode=Tree", "tree.proto", stdin=text.encode())

    def assert_selects(self, paths: str, data: bytes, text: str) -> None:
        self.assertEqual(self.output("print", *TREE, "--fields", paths, stdin=data),
                         self.output("print", *TREE, stdin=self.tree(text)), paths)

    def test_each_path_of_diff_selects_and_ignores_its_difference(self) -> None:
        shapes = ["kids {} kids { value: %d }", "marks: [5, %d]", "weights: [%d, 9]",
                  "ranked { key: -3 value { value: %d } }", "[graft] { value: %d }",
                  "Knot { size: %d }", "box { [type.googleapis.com/Tree] { value: %d } }",
                  "twin { box { [type.googleapis.com/Tree] { kids { right: %d } } } }",
                  *[f'named {{ key: "{key}" value {{ right: %d }} }}' for key in KEYS]]
        first, second = (self.tree(" ".join(shape % n for shape in shapes)) for n in (1, 2))
        files = [self.write("a", first), self.write("b", second)]
        lines = self.outcome("diff", *TREE, *files)[1].decode().splitlines()
        self.assertEqual(len(lines), len(shapes))
        paths = [line.removeprefix("modified: ").removesuffix(": 1 -> 2") for line in lines]
        for path, line in zip(paths, lines):
            with self.subTest(path):
                rest = self.outcome("diff", *TREE, *files, "--ignore", path)[1].decode()
                self.assertEqual(rest.splitlines(), [other for other in lines if other != line])
                parts = [self.write(f"part_{name}", self.output(
                    "convert", *TREE, "--to", "binary", "--fields", path, name)) for name in files]
                report = self.outcome("diff", *TREE, *parts)[1]
                self.assertRegex(report, rb"\Amodified: .*: 1 -> 2\n\Z")
        self.assertEqual(self.output("diff", *TREE, *files, "--ignore", ", ".join(paths)), b"")

    def test_each_path_of_sizes_is_accepted_and_selects_something(self) -> None:
        entries = " ".join(f'named {{ key: "{key}" }}' for key in KEYS)
        data = self.tree(entries + " ranked { value { value: 1 } } [graft] { name: 'g' }"
                         " box { [type.googleapis.com/Tree] { name: 'n' } } Knot { age: 1 }")
        data += b"\xa2\x38\x02\x08\x01" + b"\x52\x02\x08\x01"  # 900, and 10 as if a message.
        name = self.write("a", data)
        table = self.output("sizes", *TREE, "--by-key", "--top", "0", name).decode()
        self.assertNotRegex(table, "[\x1b\x9b]")
        paths = [row[table.index("Path"):] for row in table.splitlines()[2:]]
        self.assertLessEqual({"named[plain]", 'named["7"]', "(graft).name", "900.1", "10.1"},
                             set(paths))
        for path in paths:
            with self.subTest(path):
                self.assertNotEqual(self.output("print", *TREE, "--fields", path, name), b"")
                self.assertEqual(self.output("diff", *TREE, "--ignore", path, name, name), b"")

    def test_the_path_of_an_error_selects_its_field(self) -> None:
        for shape in ["kids { %s }", "named { key: 'k' value { %s } }", "[graft] { %s }",
                      "ranked { key: 5 value { %s } }",
                      "box { [type.googleapis.com/Tree] { %s } }",
                      "twin { " * 12 + "%s" + " }" * 12]:
            errors = self.outcome("check", *TREE, "--from", "text",
                                  stdin=(shape % "name: 1").encode())[2]
            path = re.findall(r", in (\S+)", errors)[0]
            self.assert_selects(path, self.tree(shape % "name: 'n' right: 1"), shape % "name: 'n'")

    def test_an_index_counts_in_the_merged_message(self) -> None:
        split = self.tree("twin { marks: [1, 2] kids { right: 1 } }") + self.tree(
            "twin { marks: [3, 4] kids { right: 2 } }")
        self.assert_selects("twin.marks[2],twin.kids[1]", split,
                            "twin { marks: 3 kids { right: 2 } }")
        switched = b"".join(map(self.tree, ["left { marks: 1 }", "right: 1", "left { marks: 2 }"]))
        self.assert_selects("left.marks[0]", switched, "left { marks: 2 }")
        self.assert_selects("left , right,", switched, "left { marks: 2 }")

    def test_a_full_name_selects_at_every_level(self) -> None:
        data = self.tree("kids { Knot { size: 1 age: 2 } } kids { name: 'n' } named { key: 'k' }")
        self.assert_selects("Tree.Knot.age", data, "kids { Knot { age: 2 } }")

    def test_a_path_into_an_unknown_field_ignores_that_part(self) -> None:
        files = [self.write(name, b"\xa2\x38\x04" + content) for name, content in
                 {"a": b"\x08\x01\x10\x01", "b": b"\x08\x02\x10\x01"}.items()]
        self.assertEqual(self.outcome("diff", *TREE, *files, "--ignore", "900.1")[0], 0)
        self.assertEqual(self.outcome("diff", *TREE, *files, "--ignore", "900.2")[0], 1)

    def test_a_path_that_can_select_nothing_is_refused(self) -> None:
        name = self.write("a", b"")
        for path in ["", ",", "name[0]", "kids[k]", "ranked[k]", 'named["k]', "box.absent",
                     "(absent)", "name.x", "tensorflow.Absent.name", "kids name"]:
            with self.subTest(path):
                self.refuses(2, "--fields", "print", *TREE, "--fields", path, name)
                self.refuses(2, "--ignore", "diff", *TREE, "--ignore", path, name, name)
        self.refuses(2, "the nearest is kids", "diff", *TREE, "--unordered", "twin.kid", name, name)
        self.refuses(2, "--ignore", "diff", "--type", "Example", "--framing", "tfrecord",
                     "--ignore", "tensorflow.NodeDef.name", name, name)


if __name__ == "__main__":
    unittest.main(verbosity=2)
