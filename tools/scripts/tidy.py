"""Runs clang-tidy on the checkout's sources that a CMake build compiles.

A clean verdict is remembered by the contents of everything that it rests on,
so only the files that a change can affect are checked again.

Usage: tidy.py BUILD_DIR
"""

import functools
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIDY = "clang-tidy-19"
VERDICTS = Path(os.environ.get("WIRESPAN_CACHE", ROOT / "build")) / "tidy"

Entry = dict[str, str]  # of compile_commands.json


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def fingerprint(entry: Entry) -> str:
    """Changes with the command, the checks, the tool or any file read."""
    words = shlex.split(entry["command"])
    flags = words[1:words.index("-o")]
    rule = subprocess.run(
        ["clang++-19", *flags, "-w", "-M", entry["file"]], text=True,
        cwd=entry["directory"], stdout=subprocess.PIPE, check=True).stdout
    read = shlex.split(rule.replace("\\\n", " "))[1:]
    configs = [folder / ".clang-tidy"
               for folder in Path(entry["file"]).parents]
    total = hashlib.sha256(entry["command"].replace(str(ROOT), "").encode())
    for path in [shutil.which(TIDY) or TIDY, *filter(Path.exists, configs),
                 *read]:
        total.update(digest(Path(entry["directory"], str(path))))
    return total.hexdigest()


def is_clean(build: Path, entry: Entry) -> bool:
    verdict = VERDICTS / fingerprint(entry)
    name = Path(entry["file"]).relative_to(ROOT)
    if verdict.exists():
        print(f"{name}: unchanged", flush=True)
        return True
    start = time.monotonic()
    done = subprocess.run(
        [TIDY, "--quiet", "-p", str(build), entry["file"],
         "--extra-arg=-Wno-unknown-warning-option"],
        capture_output=True, text=True, check=False)
    report = "" if done.returncode == 0 else f"\n{done.stdout}{done.stderr}"
    print(f"{name}: {time.monotonic() - start:.0f} s{report}", flush=True)
    if done.returncode == 0:
        verdict.touch()
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    database = json.loads((build / "compile_commands.json").read_text())
    entries = {entry["file"]: entry for entry in database
               if Path(entry["file"]).is_relative_to(ROOT)
               and not Path(entry["file"]).is_relative_to(build)}
    VERDICTS.mkdir(parents=True, exist_ok=True)
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "1"))
    with ThreadPoolExecutor(jobs) as pool:
        clean = list(pool.map(functools.partial(is_clean, build),
                              entries.values()))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} files are clean")
    return 0 if clean and all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
