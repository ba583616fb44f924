"""A conversion is whole or fails, and what the command then says is right and safe to show."""

import gzip
import resource
import subprocess
import unittest
import zlib

from shell import ORDER, WIRESPAN, Shell, convert

ID = b"\x08\x01"
STRANGER = b"\x78\x07"  # Field 15.
OPEN = b"""syntax = "proto2";
message Open { optional Kind kind = 1; repeated Kind kinds = 2; extensions 100 to 199; }
enum Kind { PLAIN = 0; }
extend Open { optional Open inner = 100; }
"""


def field(number: int, payload: bytes) -> bytes:
    return bytes([number << 3 | 2, len(payload)]) + payload


def url(name: str) -> bytes:
    return field(1, b"x/" + name.encode())


def deflated(data: bytes, level: int, window_bits: int) -> bytes:
    stream = zlib.compressobj(level, wbits=window_bits)
    return stream.compress(data) + stream.flush()


class UnknownFields(Shell):
    def test_the_first_is_named_wherever_it_lies(self) -> None:
        item = url("shop.Item") + field(2, STRANGER)
        nested = url("google.protobuf.Any") + field(2, item)
        for path, order in (("15", STRANGER + b"\x70\x01"), ("2", b"\x10\x01"),
                            ("items.15", field(3, b"") + field(3, STRANGER)),
                            ("spares.15", field(4, field(1, b"k") + field(2, STRANGER))),
                            ("spares.15", field(4, field(1, b"k") + STRANGER)),
                            ("note.15", field(6, item)), ("note.15", field(6, nested)),
                            ("note.15", field(6, field(2, STRANGER)) + field(6, url("shop.Item")))):
            for words in (convert("binary", "json"), convert("binary", "jsonl"),
                          [*convert("binary", "text"), "--expand-any"]):
                with self.subTest((order, words)):
                    status, output, errors = self.outcome(*words, stdin=ID + order)
                    self.assertEqual((status, output), (1, b""))
                    self.assertRegex(errors, f"field {path} holds, at byte .* --drop-unknown")
                    kept = self.output(*words, "--drop-unknown", stdin=ID + order)
                    self.assertNotRegex(kept, rb"\d: ")
            self.assertIn(f"field {path} ", self.outcome("check", *ORDER, stdin=ID + order)[2])
            self.output("print", *ORDER, "--fields", path, stdin=ID + order)

    def test_the_place_counts_from_the_start_of_the_file(self) -> None:
        records = b"\x02" + ID + b"\x04" + ID + STRANGER
        status, output, errors = self.outcome(*convert("binary", "jsonl"), "--framing=delimited",
                                              stdin=records)
        self.assertEqual((status, output), (1, b'{"id":1}\n'))
        self.assertRegex(errors, "record 2: .* at byte 6:")

    def test_extensions_and_closed_enums(self) -> None:
        start = ["convert", "-s", self.write("open.proto", OPEN), "-t", "Open", "--to"]
        inner, unlisted = b"\xa2\x06", b"\xa8\x06\x01"
        for path, message, rest in (("101", unlisted, b"{}"), ("kind", b"\x08\x05", b"{}"),
                                    ("kinds", field(2, b"\x00\x05"), b'{"kinds":["PLAIN"]}'),
                                    ("(inner).101", inner + b"\x03" + unlisted, b'{"[inner]":{}}')):
            self.refuses(1, f"field {path} holds", *start, "text", stdin=message)
            self.refuses(1, f"field {path} holds", *start, "jsonl", stdin=message)
            self.assertEqual(self.output(*start, "jsonl", "--drop-unknown", stdin=message),
                             rest + b"\n")

    def test_what_loses_nothing_is_not_refused(self) -> None:
        order = ID + field(6, url("shop.Item") + field(2, STRANGER))
        text = self.output(*convert("binary", "text"), stdin=order)
        self.assertEqual(self.output(*convert("text", "binary"), stdin=text), order)
        self.assertEqual(self.output(*convert("binary", "binary"), stdin=ID + STRANGER),
                         ID + STRANGER)
        self.assertEqual(self.output(*convert("binary", "jsonl"), "-f", "id", stdin=ID + STRANGER),
                         b'{"id":1}\n')
        self.assertEqual(self.output("print", *ORDER, stdin=ID + STRANGER), b"id: 1\n15: 7\n")
        self.refuses(2, "is only for", *convert("binary", "binary"), "--drop-unknown")
        self.refuses(2, "needs --type", "convert", "--to", "text", "--drop-unknown")


class Records(Shell):
    def test_their_text_is_not_merged(self) -> None:
        start = ["convert", "-t", "FieldMask", "--from", "text", "--to", "jsonl"]
        text = b'# record 1\npaths: "a"\n# record 2\npaths: "b"\n'
        for saved in (text, text.replace(b"\n", b"\r\n"), text.replace(b"\n", b"\r"),
                      b"\xef\xbb\xbf" + text, text.replace(b"2", b"1"), text[11:]):
            self.refuses(1, "give --framing delimited", *start, stdin=saved)
            self.assertEqual(self.output(*start, "--framing=delimited", stdin=saved), b'"a"\n"b"\n')
        self.refuses(1, "at line 3", "check", *start[1:5], stdin=text)
        self.assertEqual(self.output(*start, "--framing=none", stdin=text), b'"a,b"\n')
        self.assertEqual(self.output(*start, stdin=b"# A note.\n" + text[:22]), b'"a"\n')

    def test_none_is_held_back(self) -> None:
        for source, record in ((["--framing=delimited"], b"\x02" + ID), (["--from=jsonl"], b"1\n")):
            for packing in "none", "gzip":
                words = ["convert", "-t", "Int32Value", "--to=jsonl", "--to-compression", packing]
                with subprocess.Popen([WIRESPAN, *words, *source], stdin=subprocess.PIPE,
                                      stdout=subprocess.PIPE, bufsize=0) as run:
                    assert run.stdin and run.stdout
                    stream = zlib.decompressobj(31)
                    for _ in range(2):
                        run.stdin.write(record)
                        got = run.stdout.read(100)
                        self.assertEqual(stream.decompress(got) if packing == "gzip" else got,
                                         b"1\n")
                    run.stdin.close()
                    self.assertEqual(run.wait(), 0)

    def test_compressed_output_has_the_good_ones_and_no_end(self) -> None:
        start = [*convert("jsonl", "jsonl"), "--to-compression=zlib"]
        good = self.write("good", b'{"id":1}\n')
        for expected, last in (1, self.write("bad", b"{")), (2, "absent"):
            status, output, _ = self.outcome(*start, good, last)
            stream = zlib.decompressobj()
            self.assertEqual((status, stream.decompress(output), stream.eof),
                             (expected, b'{"id":1}\n', False))


class Compression(Shell):
    def test_zlib_is_detected_with_any_header(self) -> None:
        for bits in range(9, 16):
            for level in 1, 3, 6, 9:
                for form, content in ("text", b"id: 1\n"), ("json", b'{"id":1}'):
                    self.assertEqual(self.output(*convert(form, "binary"),
                                                 stdin=deflated(content, level, bits)), ID)

    def test_plain_data_that_begins_alike_is_read_as_it_is(self) -> None:
        self.write("alike.proto", b'syntax = "proto2"; message Alike { optional string hCount = 1;'
                   b"optional group Part = 129 { optional string text = 1; } }")
        start = ["convert", "-s", "alike.proto", "-t", "Alike", "--to", "binary"]
        for value in b"", "é".encode(), b"v" * 100:
            self.assertEqual(self.output(*start, "--from=text", stdin=b'hCount: "%s"' % value),
                             field(1, value))
        record = b"\x1f\x8b\x08" + field(1, b"t" * 25) + b"\x8c\x08"
        with gzip.open(self.folder / "named.gz", "wb") as named:
            named.write(record)
        for content in record, gzip.compress(record), self.read("named.gz"):
            self.assertEqual(self.output(*start, "--framing=delimited", stdin=content), record)


class Messages(Shell):
    def advice(self, *words: str, stdin: bytes) -> str:
        status, _, errors = self.outcome("check", *ORDER, *words, stdin=stdin)
        self.assertEqual(status, 1)
        return errors[errors.find("--"):].strip()

    def test_advice_is_given_only_where_it_works(self) -> None:
        self.assertEqual(self.advice(stdin=(b"\x02" + ID) * 2), "--framing delimited")
        for prefix, name in ((b"\0\x02", "be16"), (b"\0\0\0\x02", "be32"),
                             (b"\0\0\0\0\x02", "grpc"), (b"\x02\0\0\0", "le32")):
            self.assertEqual(self.advice(stdin=(prefix + ID) * 2), "--framing " + name)
        self.assertEqual(self.advice(stdin=b"\x02" + ID + bytes(9)), "")
        self.assertEqual(self.advice(stdin=b"\x03" + field(3, b"\xff")), "")

        self.assertEqual(self.advice(stdin=deflated(ID, 6, 12)), "--compression zlib")
        self.assertEqual(self.advice("--framing=delimited", stdin=zlib.compress(b"\x02" + ID)),
                         "--compression zlib")
        self.assertEqual(self.advice(stdin=b"\x78\x01\x0f"), "")

        self.assertEqual(self.advice("--from=json", stdin=b'{"barter":{}\n,"id":x}'), "")
        self.assertEqual(self.advice("--from=jsonl", "--max-size=4", stdin=b'{"id":1}'), "")

    def test_it_names_no_option_of_the_library(self) -> None:
        self.refuses(1, '"x/y" is not in the schema', *convert("binary", "json"),
                     stdin=ID + field(6, url("y")))
        self.refuses(1, '"x/y" is not in the schema', *convert("text", "json"),
                     stdin=b"note { [x/y] {} }")
        self.refuses(1, 'extension "y" in the schema', *convert("text", "json"), stdin=b"[y]: 1")

    def test_control_characters_of_names_are_escaped(self) -> None:
        name = "a\x1b\x7f\x9b\n\udc9bz"
        shown = r"a\033\177\302\233\n\233z"
        self.assertEqual(self.output("check", self.write(name, ID)).decode(),
                         f"{shown}: valid wire format\n")
        self.write(f"{name}.proto", b"\x1b")
        for words in (["print", f"{name}/x"], ["print", "-t", name], ["print", f"--{name}"], [name],
                      ["print", "--from", name], ["print", "-o", f"{name}/x"],
                      ["check", "--from=json", *ORDER, name], ["types", "-s", f"{name}.proto"]):
            errors = self.outcome(*words)[2]
            self.assertIn(r"a\033\177\302\233", errors)
            self.assertNotRegex(errors, "[\x1b\x7f\x9b]")

    def test_a_lack_of_memory_is_no_fault_of_the_data(self) -> None:
        def check(limit: int, *words: str) -> tuple[int, bytes]:
            done = subprocess.run(
                [WIRESPAN, "check", *ORDER, *words], cwd=self.folder, input=ID, capture_output=True,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit << 20,) * 2),
                check=False)
            return done.returncode, done.stderr

        if check(40)[0] != 0:
            self.skipTest("this build needs more address space to start, as sanitizers do")
        for form, pattern in ("json", b'{"id":1,"name":"%s"}'), ("text", b'id: 1 name: "%s"'):
            name = self.write(form, gzip.compress(pattern % (b"n" * 12_000_000), 1))
            outcomes = {check(limit, "--from", form, name) for limit in range(40, 240, 8)}
            self.assertEqual(outcomes, {(2, b"wirespan: out of memory\n"), (0, b"")})


if __name__ == "__main__":
    unittest.main(verbosity=2)
