"""Fetches the files of public-files.tsv, laid out as WIRESPAN_CORPUS wants."""

import csv
import hashlib
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import extract
from suites import GOOGLE_FOLDER
from toolchain import BENCH, ROOT, Failure, Toolchain, call, output_of

CORPUS_FOLDER = "corpus"


@dataclass
class Listed:
    """A line of the list, in which "-" stands for nothing."""

    path: str  # a schema's is <folder>/schemas/<the name it is imported by>
    message: str
    framing: str
    repository: str
    commit: str
    source: str
    steps: str  # see extract.py
    sha256: str  # of the result of the steps
    licence: str


def read_list() -> list[Listed]:
    with open(BENCH / "public-files.tsv", encoding="utf-8") as lines:
        return [Listed(**row) for row in csv.DictReader(lines, delimiter="\t")]


def is_intact(file: Listed, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == file.sha256


def download(file: Listed, clones: Path) -> bytes:
    """A server gives no commit by an abbreviated name, so the clone has all
    the commits. Git then asks for just the trees and the file that it needs."""
    clone = clones / hashlib.sha256(file.repository.encode()).hexdigest()
    if not clone.exists():
        call("git", "clone", "--quiet", "--bare", "--filter=tree:0", "--",
             file.repository, clone)
    return output_of("git", "-C", clone, "cat-file", "blob",
                     f"{file.commit}:{file.source}")


def fetch_file(file: Listed, target: Path, clones: Path) -> None:
    if target.exists() and is_intact(file, target.read_bytes()):
        return
    target.unlink(missing_ok=True)
    print(f"Fetching {file.path}", flush=True)
    content = extract.apply(file.steps, download(file, clones))
    if file.sha256 != "-" and not is_intact(file, content):
        raise Failure("its checksum is not the listed one")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)


def write_manifest(folder: Path, rows: list[tuple[str, str, str]]) -> None:
    (folder / "MANIFEST.tsv").write_text("".join(
        "\t".join(row) + "\n"
        for row in [("path", "message", "framing"), *rows]), encoding="utf-8")


def finish_folder(tools: Toolchain, folder: Path, files: list[Listed]) -> None:
    """Writes the descriptor set, and the manifest of the files that came."""
    rows = [(file.path.removeprefix(f"{folder.name}/"), file.message,
             file.framing) for file in files
            if file.path.startswith(f"{folder.name}/") and file.message != "-"]
    roots = [folder / "schemas"]
    if folder.name == CORPUS_FOLDER:
        roots.append(ROOT / "tools/schemas")  # TensorFlow's
    names = sorted(path.relative_to(root) for root in roots
                   for path in root.rglob("*.proto"))
    if folder.name == CORPUS_FOLDER:  # whose descriptor set is an input too
        names.append(Path("google/protobuf/descriptor.proto"))
        rows.append(
            ("schemas.binpb", "google.protobuf.FileDescriptorSet", "none"))
    folder.mkdir(parents=True, exist_ok=True)
    write_manifest(folder, rows)
    call(tools.protoc, *(f"-I{root}" for root in roots),
         f"-I{tools.prefix}/include", "--include_imports",
         f"-o{folder}/schemas.binpb", *names)


def fetch(tools: Toolchain, destination: Path) -> None:
    """Goes on past a file that fails, so that the others can be measured."""
    # A repository that has gone would otherwise make Git ask for a password.
    os.environ["GIT_TERMINAL_PROMPT"] = "0"
    fetched, failures = [], []
    with tempfile.TemporaryDirectory() as clones:
        for file in read_list():
            try:
                fetch_file(file, destination / file.path, Path(clones))
                fetched.append(file)
            except Failure as failure:
                failures.append(f"{file.path}: {failure}")
    for name in CORPUS_FOLDER, GOOGLE_FOLDER:
        try:
            finish_folder(tools, destination / name, fetched)
        except Failure as failure:
            failures.append(f"{name}/schemas.binpb: {failure}")
    print(f"export WIRESPAN_CORPUS={destination / CORPUS_FOLDER}")
    if failures:
        raise Failure("\n".join(["these are missing:", *failures]))
