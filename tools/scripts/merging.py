"""Joins C++ sources into one, so that their headers are analysed once."""

import re
from dataclasses import dataclass, field
from pathlib import Path

INCLUDE = re.compile(r"^# *include .*\n(?:#endif.*\n)*", re.MULTILINE)
QUOTED = re.compile(r'^(# *include )"(.+?)"', re.MULTILINE)
MACRO = re.compile(r"^# *(?:define|undef) (\w+)", re.MULTILINE)
NAMESPACE = re.compile(r"^namespace ([\w:]+) \{", re.MULTILINE)
# What has a meaning only in the namespace where it stands.
ROOTED = re.compile(r'^(template ?(<>|struct|class)|extern |.*operator new\b'
                    r'|(?!using |namespace )\w[^=(\n]*\w::~?\w+\()',
                    re.MULTILINE)


def isolated(text: str, name: str) -> str:
    """The text with its own names in a namespace, where that is harmless.

    It keeps its line numbers.
    """
    start = max((found.end() for found in INCLUDE.finditer(text)), default=0)
    head, body = text[:start], text[start:]
    if ROOTED.search(body):
        return text
    if NAMESPACE.search(body):
        if "\nint main(" in body:  # It names what that namespace holds.
            return text
        return head + NAMESPACE.sub(rf"namespace \1::{name} {{", body)
    if not body.startswith("\n"):
        return text
    return f"{head}namespace {name} {{{body}}}\n"


@dataclass
class Merged:
    text: str = ""
    starts: list[tuple[int, Path]] = field(default_factory=list)

    def add(self, source: Path, isolate: bool) -> None:
        def located(found: re.Match[str]) -> str:
            beside = source.parent / found[2]
            return f'{found[1]}"{beside}"' if beside.exists() else found[0]

        text = QUOTED.sub(located, source.read_text())
        macros = sorted(set(MACRO.findall(text)))
        self.text += "".join(f'#pragma push_macro("{name}")\n'
                             for name in macros)
        # After a macro, an include no longer counts as a duplicate.
        self.text += f"#define MERGED_{len(self.starts)}\n"
        self.starts.append((self.text.count("\n"), source))
        self.text += (isolated(text, f"file_{len(self.starts)}") if isolate
                      else text)
        self.text += "".join(f'#pragma pop_macro("{name}")\n'
                             for name in macros)

    def origin(self, line: int) -> str:
        """A line of the merged text, as `source:line`."""
        if not self.starts:
            return f"the list of headers:{line}"
        start, source = max((pair for pair in self.starts if pair[0] < line),
                            default=self.starts[0])
        return f"{source}:{line - start}"
