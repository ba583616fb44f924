"""The manual's C++ stands in the tests, and its links lead somewhere."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(?:cpp|c\+\+)\n(.*?)^```", re.M | re.S)


def squeezed(code: str) -> str:
    return "".join(code.split())


class Manual(unittest.TestCase):
    def test_every_block_is_compiled(self) -> None:
        sources = [squeezed(path.read_text()) for path in (ROOT / "tests").rglob("*.cpp")]
        blocks = [(page.name, block) for page in PAGES for block in BLOCK.findall(page.read_text())]
        self.assertGreater(len(blocks), 20)
        for page, block in blocks:
            with self.subTest(page):
                self.assertTrue(any(squeezed(block) in source for source in sources), block)

    def test_every_link_leads_to_a_file(self) -> None:
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
                with self.subTest(page.name):
                    self.assertTrue((page.parent / target).exists(), target)


if __name__ == "__main__":
    unittest.main()
