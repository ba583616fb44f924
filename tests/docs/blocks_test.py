"""The manual's C++ is compiled and can be pasted, and its links lead somewhere."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "docs/examples"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(?:cpp|c\+\+)\n(.*?)^```", re.M | re.S)
TEST_MACRO = re.compile(r"\b(?:REQUIRE|CHECK|FAIL)(?:_[A-Z_]+)?\(")


def squeezed(code: str) -> str:
    return "".join(code.split())


def anchors(page: Path) -> set[str]:
    """The names that GitHub gives to the page's headings."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", page.read_text(), re.M)}


class Manual(unittest.TestCase):
    def test_every_block_is_compiled(self) -> None:
        sources = [squeezed(path.read_text())
                   for folder in (EXAMPLES, ROOT / "tests") for path in folder.rglob("*.cpp")]
        blocks = [(page.name, block) for page in PAGES for block in BLOCK.findall(page.read_text())]
        self.assertGreater(len(blocks), 20)
        for page, block in blocks:
            with self.subTest(page):
                self.assertTrue(any(squeezed(block) in source for source in sources), block)

    def test_no_example_needs_a_test_framework(self) -> None:
        for path in [*PAGES, *EXAMPLES.glob("*.cpp")]:
            with self.subTest(path.name):
                self.assertEqual(TEST_MACRO.findall(path.read_text()), [])

    def test_the_tutorial_shows_the_schema_of_the_examples(self) -> None:
        schema = (EXAMPLES / "order.proto").read_text()
        self.assertIn(schema, (ROOT / "docs/tutorial.md").read_text())

    def test_every_link_leads_to_a_file_and_a_heading(self) -> None:
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
            for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / name if name else page
                with self.subTest(page.name):
                    self.assertTrue(target.exists(), name)
                    if anchor:
                        self.assertIn(anchor, anchors(target), name)


if __name__ == "__main__":
    unittest.main()
