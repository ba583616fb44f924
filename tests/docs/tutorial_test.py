"""Follows docs/tutorial.md: its files and its command lines, with this build installed in ~/.local.

Usage: tutorial_test.py BUILD_DIR
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PAGE = (Path(__file__).resolve().parents[2] / "docs/tutorial.md").read_text()
FILES = {"order.proto": "proto", "order.cpp": "cpp", "CMakeLists.txt": "cmake"}


def blocks(language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.M | re.S)


class Tutorial(unittest.TestCase):
    def test_each_way_to_build_prints_what_the_page_shows(self) -> None:
        scripts = blocks("sh")
        self.assertEqual([script.split()[0] for script in scripts], ["protoc", "cmake"])
        with tempfile.TemporaryDirectory() as home:
            subprocess.run(["cmake", "--install", sys.argv[1], "--prefix", f"{home}/.local"],
                           check=True, stdout=subprocess.DEVNULL)
            for script in scripts:
                folder = Path(tempfile.mkdtemp(dir=home))
                for name, language in FILES.items():
                    (folder / name).write_text(blocks(language)[0])
                done = subprocess.run(["sh", "-ec", script], cwd=folder, text=True, check=False,
                                      capture_output=True, env={**os.environ, "HOME": home})
                with self.subTest(script):
                    self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
                    self.assertTrue(done.stdout.endswith(blocks("text")[0]), done.stdout)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
