"""Runs clang-tidy on the checkout's sources that a CMake build compiles.

Most of its time goes to the headers and templates that a folder's sources
share, so each folder is checked as one merged source: run-clang-tidy takes
twice as long. If they do not compile together, each is checked alone.
A clean verdict is remembered by the contents of everything that it rests on.
With WIRESPAN_ALL=1 the tests and the benchmark get the slowest checks too.

Usage: tidy.py BUILD_DIR [FOLDER...]
"""

import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from merging import Merged

ROOT = Path(__file__).resolve().parents[2]
TIDY = "clang-tidy-19"
VERDICTS = Path(os.environ.get("WIRESPAN_CACHE", ROOT / "build")) / "tidy"
# Merging alone can raise these, and the compilers give them in the builds.
QUIET = ["-Wno-shadow", "-Wno-unused", "-Wno-return-type",
         "-Wno-unknown-warning-option", "-Wno-invalid-pch"]

Flags = list[tuple[str, ...]]


@dataclass(frozen=True)
class Group:
    name: str
    sources: list[Path]
    flags: list[str]
    config: Path


def flags_of(command: str) -> Flags:
    """The flags that change what a source means or what is said about it."""
    words = shlex.split(command)
    return [(word, following) if word == "-isystem" else (word,)
            for word, following in zip(words, words[1:])
            if word.startswith(("-I", "-isystem", "-D", "-std=", "-W"))]


def sources_of(build: Path) -> dict[Path, Flags]:
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        paths = [Path(entry["file"])]
        if paths[0].parent.name == "Unity":
            paths = [Path(name).resolve() for name in re.findall(
                r'#include "(.+)"', paths[0].read_text())]
        for path in paths:
            if path.is_relative_to(ROOT) and not path.is_relative_to(build):
                found[path] = flags_of(entry["command"])
    return dict(sorted(found.items()))


def group(name: str, paths: list[Path], flags: list[Flags]) -> Group:
    strict = (not name.startswith(("tests", "bench", "docs"))
              or os.environ.get("WIRESPAN_ALL") == "1")
    every = dict.fromkeys(flag for own in flags for flag in own)
    return Group(name, paths, [word for flag in every for word in flag] + QUIET,
                 ROOT / (".clang-tidy" if strict else "tests/.clang-tidy"))


def groups_of(sources: dict[Path, Flags]) -> list[Group]:
    groups = []
    for folder in sorted({path.parent for path in sources}):
        paths = [path for path in sources if path.parent == folder]
        groups.append(group("-".join(folder.relative_to(ROOT).parts), paths,
                            [sources[path] for path in paths]))
    if tools := [flags for path, flags in sources.items()
                 if path.is_relative_to(ROOT / "tools")]:
        groups.append(group("library", [], tools))
    return groups


def merge(sources: list[Path]) -> Merged:
    """With no sources, it includes every header of the library."""
    merged = Merged()
    for source in sources:
        # What a header declares must be defined in that header's namespace.
        defines = source.with_suffix(".hpp").exists()
        merged.add(source, isolate=len(sources) > 1 and not defines)
    if not sources:
        merged.text = "".join(
            f'#include "{header}"\n'
            for header in sorted((ROOT / "include").rglob("*.hpp"))
            if ".wirespan." not in header.name)
    return merged


@functools.cache
def digest(path: Path) -> bytes:
    text = path.read_bytes().replace(bytes(ROOT), b"")
    return hashlib.sha256(text).digest()


def fingerprint(source: Path, flags: list[str], config: Path) -> str:
    """Changes with the flags, the checks, the tool or any file read."""
    rule = subprocess.run(["clang++-19", *flags, "-w", "-M", "-MG", source],
                          text=True, capture_output=True, check=False).stdout
    read = shlex.split(rule.replace("\\\n", " "))[1:]
    total = hashlib.sha256(str(flags).replace(str(ROOT), "").encode())
    for path in [Path(shutil.which(TIDY) or TIDY), ROOT / ".clang-tidy",
                 config, source, *map(Path, read)]:
        total.update(digest(path) if path.exists() else b"")
    return total.hexdigest()


def is_clean(build: Path, checked: Group) -> bool:
    merged = merge(checked.sources)
    source = build / "tidy" / f"{checked.name}.cpp"
    source.write_text(merged.text)
    verdict = VERDICTS / fingerprint(source, checked.flags, checked.config)
    if verdict.exists():
        print(f"{checked.name}: unchanged", flush=True)
        return True

    start = time.monotonic()
    done = subprocess.run(
        [TIDY, "--quiet", f"--config-file={checked.config}", source, "--", *checked.flags],
        text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    title = f"{checked.name}: {time.monotonic() - start:.0f} s"
    if done.returncode == 0:
        print(title, flush=True)
        verdict.touch()
        return True
    report = re.sub(rf"{re.escape(str(source))}:(\d+)",
                    lambda found: merged.origin(int(found[1])), done.stdout)
    clash = re.search(r".*\[clang-diagnostic-.*", report)
    if not clash or len(checked.sources) <= 1:
        print(f"{title}\n{report}", flush=True)
        return False
    print(f"{title}, to be checked file by file, as merged it gave:\n  {clash[0]}", flush=True)
    return all([is_clean(build, Group(f"{checked.name}-{path.stem}", [path],
                                      checked.flags, checked.config))
                for path in checked.sources])


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    folders = [Path(name).resolve() for name in sys.argv[2:]] or [ROOT]
    sources = {path: flags for path, flags in sources_of(build).items()
               if any(map(path.is_relative_to, folders))}
    VERDICTS.mkdir(parents=True, exist_ok=True)
    (build / "tidy").mkdir(exist_ok=True)
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "1"))
    with ThreadPoolExecutor(jobs) as pool:
        clean = list(pool.map(functools.partial(is_clean, build),
                              groups_of(sources)))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} groups are clean, "
          f"of {len(sources)} files")
    return 0 if clean and all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
