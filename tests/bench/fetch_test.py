"""`bench/run fetch`, against a Git repository that the test makes."""

import csv
import gzip
import hashlib
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from checkout import ROOT, CheckoutTest

LIST = ROOT / "bench/public-files.tsv"
SCHEMA = b'syntax = "proto3";\noption optimize_for = LITE_RUNTIME;\nmessage Sample {}\n'
LONG = b"x" * 300
STREAM = b"\0\0\0\1a" + b"\0\0\1\x2c" + LONG + b"\0\0\0\2bc"
FILES = {"plain": b"\x08\xff\x01", "packed.gz": gzip.compress(b"unpacked"), "stream": STREAM,
         "outer": b"\x0a\xac\x02" + LONG + b"\x12\x05inner\x1a\x00", "sample.proto": SCHEMA}


@unittest.skipUnless(shutil.which("git"), "needs git")
class Fetch(CheckoutTest):
    def git(self, *words: str) -> str:
        return subprocess.check_output(
            ["git", "-C", self.origin, "-c", "user.name=Test", "-c", "user.email=test@example.com",
             *words], text=True, env={"PATH": os.environ["PATH"]}).strip()

    def commit_files(self, files: dict[str, bytes]) -> None:
        for name, content in files.items():
            (self.origin / name).write_bytes(content)
        self.git("add", ".")
        self.git("commit", "--quiet", "--message", "Change the files")

    def publish(self, files: dict[str, bytes]) -> None:
        """Leaves `files` in a commit that is not the newest."""
        self.commit_files(files)
        self.commit = self.git("rev-parse", "--short=12", "HEAD")
        self.commit_files(dict.fromkeys(files, b"changed since"))

    def add(self, path: str, source: str, steps: str, content: bytes | None) -> None:
        """Lists an input with its checksum or, with no content, a schema."""
        message, framing, sha256 = (("-", "-", "-") if content is None else
                                    ("Sample", "none", hashlib.sha256(content).hexdigest()))
        with open(self.root / "bench" / LIST.name, "a", encoding="utf-8") as listed:
            print(path, message, framing, self.origin.as_uri(), self.commit, source, steps, sha256,
                  "MIT", sep="\t", file=listed)

    def setUp(self) -> None:
        super().setUp()
        self.origin = self.root / "origin"
        self.out = self.root / "out"
        self.origin.mkdir()
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("config", "uploadpack.allowFilter", "true")
        self.publish(FILES)
        (self.root / "bench" / LIST.name).write_text(LIST.read_text().splitlines(True)[0])
        for folder in "corpus", "google-benchmarks":
            self.add(f"{folder}/schemas/sample.proto", "sample.proto", "full-runtime", None)

    def fetch(self, status: int = 0) -> str:
        return self.bench("fetch", str(self.out), status=status)

    def manifest(self, folder: str) -> list[str]:
        return (self.out / folder / "MANIFEST.tsv").read_text().splitlines()

    def test_each_step_gives_its_bytes(self) -> None:
        cases = [("plain", "-", FILES["plain"]), ("packed.gz", "gunzip", b"unpacked"),
                 ("outer", "field 2", b"inner"), ("stream", "record 2", b"bc"),
                 ("stream", "first 2", b"\x01a\xac\x02" + LONG)]
        for index, case in enumerate(cases):
            self.add(f"corpus/part/{index}", *case)
        self.add("google-benchmarks/message", *cases[0])
        self.assertIn(f"WIRESPAN_CORPUS={self.out}/corpus\n", self.fetch())
        for index, (_, _, content) in enumerate(cases):
            self.assertEqual((self.out / f"corpus/part/{index}").read_bytes(), content)
        self.assertIn("part/4\tSample\tnone", self.manifest("corpus"))
        self.assertEqual(self.manifest("google-benchmarks"),
                         ["path\tmessage\tframing", "message\tSample\tnone"])
        self.assertNotIn(b"LITE", (self.out / "corpus/schemas/sample.proto").read_bytes())
        descriptors = (self.out / "corpus/schemas.binpb").read_bytes()
        for name in b"Sample", b"SavedModel", b"FileDescriptorSet":
            self.assertIn(name, descriptors)

    @unittest.skipUnless(shutil.which("zstd"), "needs zstd")
    def test_steps_follow_each_other(self) -> None:
        self.publish({"stream.zst": subprocess.check_output(["zstd", "-c"], input=STREAM)})
        self.add("corpus/record", "stream.zst", "unzstd, record 1", LONG)
        self.fetch()
        self.assertEqual((self.out / "corpus/record").read_bytes(), LONG)

    def test_a_bad_file_is_named_and_left_out(self) -> None:
        self.add("corpus/altered", "plain", "-", b"something else")
        self.add("corpus/absent", "nowhere", "-", b"")
        self.add("corpus/short", "stream", "record 3", b"")
        self.add("corpus/good", "plain", "-", FILES["plain"])
        output = self.fetch(status=1)
        for name, reason in (("altered", "its checksum"), ("absent", "git failed"),
                             ("short", "the file ends")):
            self.assertIn(f"corpus/{name}: {reason}", output)
            self.assertFalse((self.out / "corpus" / name).exists())
        self.assertEqual([line.split("\t")[0] for line in self.manifest("corpus")],
                         ["path", "good", "schemas.binpb"])

    def test_only_a_damaged_file_is_fetched_again(self) -> None:
        for name in "kept", "damaged":
            self.add(f"corpus/{name}", "plain", "-", FILES["plain"])
        self.fetch()
        (self.out / "corpus/damaged").write_bytes(b"")
        self.assertNotIn("corpus/kept", self.fetch())
        self.assertEqual((self.out / "corpus/damaged").read_bytes(), FILES["plain"])


class PublicFiles(unittest.TestCase):
    @unittest.skipUnless(os.environ.get("WIRESPAN_CORPUS"), "WIRESPAN_CORPUS is not set")
    def test_the_checksums_are_those_of_the_corpus(self) -> None:
        with open(LIST, encoding="utf-8") as lines:
            rows = [row for row in csv.DictReader(lines, delimiter="\t") if row["message"] != "-"]
        self.assertEqual(len(rows), 17)
        corpus = Path(os.environ["WIRESPAN_CORPUS"]).resolve()
        for row in rows:
            first, rest = row["path"].split("/", 1)
            folder = corpus if first == "corpus" else corpus.parent / first
            if folder == corpus or folder.is_dir():
                digest = hashlib.sha256((folder / rest).read_bytes()).hexdigest()
                self.assertEqual(digest, row["sha256"], rest)


if __name__ == "__main__":
    unittest.main()
