"""Runs a program of docs/examples, which must print what the end of its source says.

Usage: example_test.py SOURCE PROGRAM [ARGUMENT...]
"""

import difflib
import subprocess
import sys
import tempfile
from pathlib import Path


def stated_output(source: Path) -> list[str]:
    comment = source.read_text().split("\n// Output:\n")[1]
    return [line.removeprefix("// ") for line in comment.splitlines()]


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        printed = subprocess.run(sys.argv[2:], cwd=folder, check=True, text=True,
                                 stdout=subprocess.PIPE).stdout
    differences = list(difflib.unified_diff(stated_output(Path(sys.argv[1])), printed.splitlines(),
                                            "stated", "printed", lineterm=""))
    for line in differences:
        print(line)
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
