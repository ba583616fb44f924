"""A scratch copy of the benchmark's driver and pages, for tests that change them."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class CheckoutTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name).resolve()
        for folder in "bench/driver", "docs", "tools/schemas":
            shutil.copytree(ROOT / folder, self.root / folder)
        shutil.copy(ROOT / "bench/run", self.root / "bench")

    def bench(self, *words: str, status: int = 0) -> str:
        """Runs bench/run, in which Git can reach nothing but local files."""
        done = subprocess.run([self.root / "bench/run", *words], text=True, check=False,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              env={**os.environ, "GIT_ALLOW_PROTOCOL": "file"})
        self.assertEqual(done.returncode, status, done.stdout)
        self.assertNotIn("Traceback", done.stdout)
        return done.stdout
