"""What gdb prints for the values of debuggee.cpp. Usage: printers_test.py DEBUGGEE

The exit status is 77 where gdb cannot run the printers.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import NoReturn

FOLDER = Path(__file__).resolve().parents[2] / "tools/gdb"
SOURCE = f"source {FOLDER}/wirespan_printers.py"
# A call into the program would show in the output, and so fail any comparison.
TO_MAIN = ["python gdb.events.inferior_call.connect(print)", "break debuggee.cpp:stop_here", "run",
           "frame function main"]
SEPARATOR = "-----"

FULL = (r'{id = -1, name = "größe\n", blob = "\001\000", colour = GREEN, '
        'child = {id = 0, name = ""}, nodes = {{id = 2}, {}}, deltas = {-3, 300}, tags = {"a"}, '
        'by_name = {["k"] = {id = 4}}, colours = {[-5] = RED, [6] = GREEN}, kind = {ratio = 0.5}, '
        'weights = {1.5}, flags = {true, false}, part = {{size = -7}}}')
MEMBERS = {
    "id": "-1", "blob": r'"\001\000"', "colour": "GREEN", "child": '{id = 0, name = ""}',
    "nodes": "{{id = 2}, {}}", "by_name": '{["k"] = {id = 4}}',
    "colours": "{[-5] = RED, [6] = GREEN}", "kind": "{ratio = 0.5}", "kind.which": "ratio",
    "kind.ratio": "0.5", "kind.label": "absent", "unknown_fields": "{}"}
MERGED = ('{id = 2, tags = {"a", "b"}, by_name = {["j"] = {}, ["k"] = {id = 2}}, '
          'kind = {inner = {id = 3}}}')
ODD = ('{palette = {GREEN}, '
       r'unknown_fields = {[99] = 5, [4] = 7, [10] = "\010\001\020\t", [17] = 8}}')

VALUES = {
    **{name: FULL for name in ("built", "decoded", "owning", "result", "owned", "wrapped.child")},
    **{f"{name}.{member}": text for name in ("built", "decoded", "owning")
       for member, text in MEMBERS.items()},
    **{name: "{}" for name in ("empty", "empty_owning", "empty.nodes", "empty_owning.by_name")},
    **{f"{name}.{member}": "absent" for name in ("empty", "empty_owning")
       for member in ("id", "name", "child", "kind")},
    "with_text": '{kind = {label = "text"}}',
    "with_message": "{colours = {[1] = RED, [2] = RED, [3] = RED, [4] = RED, [5] = RED}, "
                    "kind = {inner = {id = 1}}}",
    "split": f'{{id = 9, child = {{name = "x", child = {MERGED}}}}}',
    "split_inner": MERGED,
    **{name: ODD for name in ("odd", "odd_wrapped.child", "odd_owning")},
    "line": '{from = {x = 1}, rest = {{name = "p"}}}',
    "found": "{id = 4}",
    "not_found": "absent",
    "success": "success",
    "size": "12",
    "failed": "error: truncated string at byte 6, in nodes[1].name",
    "incomplete": "error: missing required fields first, second",
    "refused": 'error: no field "z", in child',
    "no_error": "no error",
    "cycle": "{id = 1, child = <cycle>}",
}


def gdb(*commands: str, core: str | None = None) -> str:
    words = [word for command in commands for word in ("-ex", command)]
    return subprocess.run(
        ["gdb", "-nx", "-batch", "-iex", "set auto-load off", *words, DEBUGGEE,
         *([core] if core else [])],
        env={**os.environ, "LC_ALL": "C.UTF-8", "DEBUGINFOD_URLS": "",
             "PYTHONDONTWRITEBYTECODE": "1"},
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace",
        check=False, timeout=300).stdout


def answers(start: list[str], commands: list[str], core: str | None = None) -> list[str]:
    """The output of each command, without the number that gdb gives a value."""
    separated = [each for command in commands for each in (f"echo {SEPARATOR}", command)]
    parts = gdb(*start, *separated, core=core).split(SEPARATOR)[1:]
    return [re.sub(r"^\$\d+ = ", "", part).strip() for part in parts]


def live(*commands: str) -> list[str]:
    return answers([SOURCE, *TO_MAIN], list(commands))


class Printers(unittest.TestCase):
    maxDiff = None

    def check_values(self, start: list[str], core: str | None = None) -> None:
        printed = answers(start, [f"print {name}" for name in VALUES], core)
        for (name, expected), text in zip(VALUES.items(), printed, strict=True):
            with self.subTest(name):
                self.assertEqual(text, expected)

    def test_each_kind_in_a_process_after_sourcing_twice(self) -> None:
        self.check_values([SOURCE, SOURCE, *TO_MAIN])

    def test_each_kind_in_a_core_dump_after_importing(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            gdb(*TO_MAIN, f"generate-core-file {folder}/core")
            self.check_values([f"python sys.path.append({str(FOLDER)!r})",
                               "python import wirespan_printers", TO_MAIN[-1]], f"{folder}/core")

    def test_errors_read_as_their_messages(self) -> None:
        messages = re.findall("^message: (.*)", gdb("run"), re.MULTILINE)
        self.assertGreater(len(messages), 20)
        self.assertEqual(live(*(f"print errors[{i}]" for i in range(len(messages)))),
                         [f"error: {message}" for message in messages])

    def test_settings_of_gdb(self) -> None:
        self.assertEqual(
            live("print -elements 3 -- long_list.deltas", "print -elements 2 -- decoded.name",
                 "print -max-depth 1 -- split", "print -pretty -- split_inner.kind",
                 "print/x decoded.nodes", "set $copy = built", "print $copy.kind",
                 "set $copy = owning", "print $copy.kind"),
            ["{1, 1, 1...}", '"gr"...', "{id = 9, child = {...}}",
             "{\n  inner = {\n    id = 3\n  }\n}", "{{id = 0x2}, {}}", "", "{ratio = 0.5}",
             "", "{ratio = 0.5}"])

    def test_an_editor_can_open_bytes(self) -> None:
        listing = live(*(f'interpreter-exec mi "{command}"' for command in (
            "-enable-pretty-printing", "-var-create v * wrapped", "-var-list-children v",
            "-var-list-children --simple-values v.child",
            "-var-list-children --all-values v.child.tags",
            "-var-list-children --all-values v.child.colours")))
        self.assertEqual([re.findall(r',value="(.*?)",', each) for each in listing[-2:]],
                         [[r'\"a\"'], ["-5", "RED", "6", "GREEN"]])

    def test_a_vast_value_is_cut_short(self) -> None:
        [text] = live("print vast")
        self.assertIn("<too much to show>", text)
        self.assertLess(len(text), 200_000)

    def test_garbage_raises_nothing(self) -> None:
        names = ["built", "owning", "owned", "failed", "refused", "built.by_name", "errors[0]"]
        commands = [f"python print(gdb.parse_and_eval('garbage + {64 * i}')"
                    f".cast(gdb.parse_and_eval('&{name}').type).dereference())"
                    for name in names for i in range(8)]
        # These views have good addresses, and random bytes or too large a size.
        commands += ["set var wrapped.child.view_.data = garbage", "print wrapped",
                     "set var decoded.nodes.view_.size = 0xffffffff", "print decoded",
                     "set var owning.colours.tree_.root_->children[0] = owning.colours.tree_.root_",
                     "print owning.colours"]
        printed = live(*commands)
        for command, text in zip(commands, printed, strict=True):
            self.assertNotRegex(text, "Exception|Traceback|No symbol|InferiorCall", command)
            self.assertEqual(not text, command.startswith("set"), command)
        self.assertEqual(printed[-5], "{child = {... = <invalid bytes>}}")
        self.assertEqual(printed[-1], "{[...] = <invalid tree>}")


def skip(reason: str) -> NoReturn:
    print(f"skipped: {reason}")
    sys.exit(77)


if __name__ == "__main__":
    DEBUGGEE = sys.argv.pop(1)
    if not shutil.which("gdb"):
        skip("gdb is not installed")
    trial = gdb("python print(6 * 7, 'in Python')", "starti")
    if "42 in Python" not in trial:
        skip("this gdb has no Python")
    if "Program stopped" not in trial and re.search("ptrace|Could not trace|During startup", trial):
        skip(f"gdb cannot trace a program here:\n{trial}")
    unittest.main()
