"""Where the command's output goes, and what happens when it cannot."""

import gzip
import os
import pty
import resource
import signal
import subprocess
import time
import unittest
import zlib

from shell import ORDER, WIRESPAN, Shell, convert

LINE = b'{"id":1,"name":"' + b"n" * 100 + b'"}\n'
COPY = [WIRESPAN, *convert("jsonl", "jsonl")]


class Formats(Shell):
    def test_every_format_leads_to_every_other(self) -> None:
        order = self.order('id: 1 items { price: 0.1 } spares { key: "k" value {} }'
                           'note { [type.googleapis.com/shop.Item] { name: "x" } }')
        forms = {form: self.output(*convert("binary", form), stdin=order)
                 for form in ("binary", "text", "json", "jsonl")}
        self.assertEqual(forms["binary"], order)
        for source, content in forms.items():
            for target, expected in forms.items():
                self.assertEqual(self.output(*convert(source, target), "--to-framing", "none",
                                             stdin=content), expected)
        self.assertEqual(self.output(*convert("binary", "binary"), "--canonical",
                                     stdin=b"\x12\x00\x08\x81\x00"), b"\x08\x01\x12\x00")

    def test_records_in_every_framing(self) -> None:
        lines = b'{"id":1}\n{"id":2}\n'
        framed = [*convert("jsonl", "binary"), "--to-framing", "delimited"]
        delimited = b"\x02\x08\x01\x02\x08\x02"
        self.assertEqual(self.output(*framed, stdin=lines), delimited)
        self.output(*framed, "-o", "out.gz", stdin=lines)
        self.assertEqual(gzip.decompress((self.folder / "out.gz").read_bytes()), delimited)
        packed = self.output(*framed, "--to-compression", "zlib", stdin=lines)
        self.assertEqual(zlib.decompress(packed), delimited)
        text = self.output("print", *ORDER, "--framing", "delimited", "out.gz")
        self.assertEqual(text, b"# record 1\nid: 1\n# record 2\nid: 2\n")
        back = self.output(*convert("text", "jsonl"), "--framing", "delimited", stdin=text)
        self.assertEqual(back, lines)
        self.refuses(1, "give --to-framing", *convert("jsonl", "binary"), stdin=lines)

    def test_a_record_goes_out_before_the_next_comes_in(self) -> None:
        with subprocess.Popen(COPY, cwd=self.folder, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, bufsize=0) as run:
            assert run.stdin and run.stdout
            for _ in range(3):
                run.stdin.write(LINE)
                self.assertEqual(run.stdout.readline(), LINE)


class Trouble(Shell):
    def assert_untouched(self) -> None:
        self.assertEqual((self.folder / "out").read_bytes(), b"precious")
        self.assertEqual(sorted(os.listdir(self.folder)), ["out", "shop.binpb", "shop.proto"])

    def test_only_a_good_run_replaces_a_file(self) -> None:
        self.write("out", b"precious")
        self.refuses(1, "record 2001", *COPY[1:], "-o", "out", stdin=LINE * 2000 + b"{")
        self.assert_untouched()
        (self.folder / "out").chmod(0o640)
        (self.folder / "link").symlink_to("out")
        self.output(*COPY[1:], "-o", "link", stdin=LINE)
        self.output(*convert("json", "binary"), "out", "-o", "out")
        self.assertEqual((self.folder / "link").read_bytes()[:2], b"\x08\x01")
        self.assertEqual((self.folder / "out").stat().st_mode & 0o777, 0o640)

    def test_an_interrupted_run_leaves_nothing(self) -> None:
        self.write("out", b"precious")
        with subprocess.Popen([*COPY, "-o", "out"], cwd=self.folder, stdin=subprocess.PIPE,
                              bufsize=0) as run:
            assert run.stdin
            run.stdin.write(LINE * 2000)  # More than a pipe holds, so it has begun.
            run.terminate()
            self.assertEqual(run.wait(), -signal.SIGTERM)
        self.assert_untouched()

    def test_a_full_disk_is_reported(self) -> None:
        self.refuses(2, "cannot write /dev/full: No space left", *COPY[1:], "-o", "/dev/full",
                     stdin=LINE)
        done = subprocess.run(
            [*COPY, "-o", self.write("out", b"precious")], cwd=self.folder, input=LINE * 100,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
            capture_output=True, check=False)
        self.assertEqual((done.returncode, done.stderr),
                         (2, b"wirespan: cannot write out: File too large\n"))
        self.assert_untouched()

    def test_a_closed_pipe_ends_it_quietly(self) -> None:
        with subprocess.Popen([*COPY, self.write("in", LINE * 5000)], cwd=self.folder,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              restore_signals=False) as run:
            assert run.stdout and run.stderr
            run.stdout.close()
            self.assertEqual((run.stderr.read(), run.wait()), (b"", -signal.SIGPIPE))

    def test_a_terminal_gets_progress_and_no_binary(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        done = subprocess.run([WIRESPAN, *convert("json", "binary")], cwd=self.folder, input=LINE,
                              stdout=terminal, stderr=subprocess.PIPE, check=False)
        self.assertIn(b"binary output is not for a terminal", done.stderr)
        with subprocess.Popen([*COPY, "-o", "out"], cwd=self.folder, stdin=subprocess.PIPE,
                              stderr=terminal, bufsize=0) as run:
            assert run.stdin
            run.stdin.write(LINE * 2000)
            time.sleep(1.2)  # Only a long run shows any.
            run.stdin.write(LINE)
        os.set_blocking(screen, False)
        self.assertIn(b"MB", os.read(screen, 1000))


if __name__ == "__main__":
    unittest.main(verbosity=2)
