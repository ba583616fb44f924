"""Input that is not bare bytes, each as another program writes it where there is one."""

import base64
import gzip
import json
import os
import struct
import subprocess
import unittest
import zlib

from shell import ORDER, WIRESPAN, Shell, convert

MARK = b"\xef\xbb\xbf"
LINES = b'{"id":1}\n{"id":2,"name":"b"}\n{"id":3}\n'
MESSAGES = [b"\x08\x01", b"\x08\x02\x12\x01b", b"\x08\x03"]
HEADS = {"grpc": ">xI", "be16": ">H", "be32": ">I", "le16": "<H", "le32": "<I"}
TO_LINES = convert("binary", "jsonl")


def framed(framing: str, messages: list[bytes]) -> bytes:
    return b"".join(struct.pack(HEADS[framing], len(each)) + each for each in messages)


def zstd(content: bytes, *words: str) -> bytes:
    return subprocess.run(["zstd", *words], input=content, check=True, capture_output=True).stdout


def kubernetes(message: bytes, more: bytes = b"") -> bytes:
    return b"k8s\0\x0a\x09\x0a\x02v1\x12\x03Pod\x12" + bytes([len(message)]) + message + more


class Framings(Shell):
    def test_each_is_read_written_and_advised(self) -> None:
        for name in HEADS:
            with self.subTest(name):
                file = framed(name, MESSAGES)
                self.assertEqual(self.output(*TO_LINES, "--framing", name, stdin=file), LINES)
                self.assertEqual(self.output(*convert("jsonl", "binary"), "--to-framing", name,
                                             stdin=LINES), file)
                for packed in gzip.compress(file), zstd(file):
                    self.assertEqual(self.output(*TO_LINES, "--framing", name, stdin=packed), LINES)
                self.refuses(1, "record 3: truncated", *TO_LINES, "--framing", name,
                             stdin=file[:-1])
                self.refuses(1, f"; try --framing {name}\n", *TO_LINES, stdin=file)
                self.assertNotIn("try", self.outcome(*TO_LINES, stdin=file[:-1])[2])

    def test_a_length_of_16_bits_has_a_limit(self) -> None:
        large = json.dumps({"id": 1, "name": "x" * 70_000}).encode()
        self.refuses(1, "65,535", *convert("json", "binary"), "--to-framing", "le16", stdin=large)

    def test_plain_bytes_that_begin_as_compressed_ones_do(self) -> None:
        for name, size in ("be16", 0x1f8b), ("le32", 0x088b1f):
            text = "n" * (size - 3 - (2 if size < 16384 else 3))
            file = framed(name, [self.order(f'id: 1 name: "{text}"')])
            self.assertEqual(file[:3], b"\x1f\x8b\x08")
            self.assertIn(b"1 record", self.output("check", *ORDER, "--framing", name, stdin=file))
        self.assertEqual(self.output("print", stdin=b"\x28\xb5\x2f\xfd\x01\0\0\x80\x3f"),
                         b"5: 6069\n31: 0x3f800000\n")

    def test_compressed_frames_of_grpc(self) -> None:
        packed = [gzip.compress(MESSAGES[0]), zlib.compress(MESSAGES[1]), zstd(MESSAGES[2])]
        file = b"".join(struct.pack(">BI", 1, len(each)) + each for each in packed)
        words = [*TO_LINES, "--framing", "grpc"]
        self.assertEqual(self.output(*words, stdin=file), LINES)
        self.refuses(1, "record 1: the gRPC frame is compressed, but not with gzip", *words,
                     stdin=b"\1\0\0\0\2ab")
        self.refuses(1, "trailers", *words, stdin=file + b"\x80\0\0\0\0")
        bomb = gzip.compress(bytes(1 << 20))
        self.refuses(1, "more than the limit", *words, "--max-size", "64KiB",
                     stdin=struct.pack(">BI", 1, len(bomb)) + bomb)

    def test_what_grpc_itself_sends(self) -> None:
        sender = os.path.join(os.path.dirname(__file__), "grpc_body.py")
        messages = [self.order(f'id: {n} name: "{"a" * 200}"') for n in (1, 2)]
        for compression, flag in ("NoCompression", 0), ("Gzip", 1), ("Deflate", 1):
            sent = subprocess.run(["/usr/bin/python3", sender, compression,
                                   *(each.hex() for each in messages)],
                                  check=False, capture_output=True, timeout=60)
            if b"No module named 'grpc'" in sent.stderr:
                self.skipTest("it needs Debian's python3-grpcio")
            self.assertEqual(sent.stdout[0], flag, sent.stderr)
            self.assertEqual(self.output(*convert("binary", "binary"), "--framing", "grpc",
                                         stdin=sent.stdout), framed("grpc", messages))


class Prefixes(Shell):
    def test_each_kind(self) -> None:
        message, line = MESSAGES[1], b'{"id":2,"name":"b"}\n'
        for prefix, file in (("3", b"abc" + message), ("k8s", kubernetes(message, b"\x1a\0\x22\0")),
                             ("confluent", b"\0\0\0\1\7\0" + message),
                             ("confluent", b"\0\0\0\1\7\4\2\x80\1" + message)):
            with self.subTest(file):
                self.assertEqual(self.output(*TO_LINES, "--prefix", prefix, stdin=file), line)
                self.assertEqual(self.output(*TO_LINES, "--prefix", prefix, "--framing", "be32",
                                             stdin=framed("be32", [file] * 2)), line * 2)
                if prefix != "3":
                    self.refuses(1, f"; try --prefix {prefix}\n", *TO_LINES, stdin=file)

    def test_faults(self) -> None:
        for broken in kubernetes(b"\x08"), b"\0\0\0\1\7\0\x08", bytes(6):
            status, _, errors = self.outcome(*TO_LINES, stdin=broken)
            self.assertEqual(status, 1)
            self.assertNotIn("try", errors)
        self.refuses(1, "at byte 17", *TO_LINES, "--prefix", "k8s", stdin=kubernetes(b"\x08"))
        self.refuses(1, "contentEncoding", *TO_LINES, "--prefix", "k8s",
                     stdin=kubernetes(MESSAGES[0], b"\x1a\4gzip"))
        self.refuses(1, "begins with k8s", *TO_LINES, "--prefix", "k8s", stdin=MESSAGES[0])
        self.refuses(1, "truncated prefix", *TO_LINES, "--prefix", "3", stdin=MESSAGES[0])
        self.refuses(2, "--prefix takes", *TO_LINES, "--prefix", "-1")


class Armors(Shell):
    def test_as_people_paste_them(self) -> None:
        message = self.order(r'id: 1 trace_id: "\373\377\376" name: "%s"' % ("long " * 30))
        digits = message.hex().encode()
        spellings = {
            "base64": [base64.b64encode(message), base64.encodebytes(message),
                       base64.urlsafe_b64encode(message).rstrip(b"="),
                       base64.b64encode(gzip.compress(message))],
            "hex": [digits, b"0x" + digits.upper(), message.hex(" ").encode(),
                    message.hex(":").encode(), digits[:7] + b"\n  " + digits[7:],
                    b", ".join(b"0x%02x" % each for each in message),
                    b"".join(b"\\x%02x" % each for each in message)]}
        for armor, texts in spellings.items():
            for text in texts:
                for saved in text, MARK + b"\r\n " + text.replace(b"\n", b"\r\n\r\n") + b"\r\n":
                    self.assertEqual(self.output(*convert("binary", "binary"), "--armor", armor,
                                                 stdin=saved), message, saved)
            self.refuses(1, f"; try --armor {armor}\n", *TO_LINES, stdin=texts[0])

    def test_nothing_is_guessed(self) -> None:
        for armor, text, cause in (
                ("hex", b"08 1 12 0", "line 1, column 6: a byte has only one digit"),
                ("hex", b"0x8, 0x1", "only one digit"), ("hex", b"08\n010", "ends inside a byte"),
                ("hex", b"00000000: 0801  ..", 'found ":"'),
                ("base64", b"CAE=\nCAI=", "line 2, column 1: it goes on after its padding"),
                ("base64", b"CA\x1bE", 'found "\\033"'), ("base64", b"CAESA", "inside a byte"),
                ("base64", "CAE=".encode("utf-16"), "UTF-16")):
            self.refuses(1, cause, *TO_LINES, "--armor", armor, stdin=text)

    def test_pieces_of_grpc_web_text(self) -> None:
        text = b"".join(base64.b64encode(framed("grpc", [each])) for each in MESSAGES)
        self.assertEqual(self.output(*TO_LINES, "--armor", "base64", "--framing", "grpc",
                                     stdin=text), LINES)


class ManyInJson(Shell):
    def test_arrays_and_objects_in_a_row(self) -> None:
        objects = [json.loads(line) for line in LINES.splitlines()]
        for text in (json.dumps(objects), json.dumps(objects, indent=2), LINES.decode(),
                     "".join(json.dumps(each, indent=1) for each in objects),
                     json.dumps(objects[:1]) + "\ufeff" + json.dumps(objects[1:])):
            for saved in text.encode(), MARK + text.replace("\n", "\r\n\r\n").encode():
                for target in "json", "jsonl":
                    self.assertEqual(self.output(*convert("json", target), stdin=saved), LINES)
        self.assertEqual(self.output(*convert("json", "text"), stdin=b'[{"id":1,"name":"}\\"]"}]'),
                         b'# record 1\nid: 1\nname: "}\\"]"\n')
        self.assertEqual(self.output(*convert("json", "text"), stdin=b"[]"), b"")
        self.refuses(1, "--to-framing", *convert("json", "binary"), stdin=LINES)

    def test_faults_have_their_place(self) -> None:
        words = convert("json", "jsonl")
        self.refuses(1, "line 2, column 10", *words, stdin=b'[{"id":1},\n   {"id":"x"}]')
        self.refuses(1, "record 2", *words, stdin=b'{"id":1} {"id":"x"}')
        self.refuses(1, "truncated array", *words, stdin=b'[{"id":1}')
        self.refuses(1, "expected , or ] after an object) at line 1, column 11", *words,
                     stdin=b'[{"id":1} {"id":2}]')

    def test_a_list_value_is_still_one_message(self) -> None:
        self.assertEqual(self.output("convert", "-t", "google.protobuf.ListValue", "--from", "json",
                                     "--to", "jsonl", stdin=b"[{}, {}]"), b"[{},{}]\n")


class Zstd(Shell):
    def test_in_and_out(self) -> None:
        lines = b"".join(b'{"id":%d}\n' % n for n in range(40_000))
        self.output(*convert("jsonl", "jsonl"), "-o", "a.zst", stdin=zstd(lines) + zstd(LINES))
        self.assertEqual(zstd(self.read("a.zst"), "-d"), lines + LINES)
        self.assertEqual(self.output(*TO_LINES, stdin=zstd(MESSAGES[0])), LINES[:9])
        status, output, errors = self.outcome(*convert("jsonl", "jsonl"), stdin=zstd(LINES)[:-2])
        self.assertEqual((status, output), (1, LINES))
        self.assertIn("truncated compressed data", errors)
        self.refuses(1, "truncated compressed data", *TO_LINES, stdin=zstd(MESSAGES[1])[:-5])


class Records(Shell):
    def test_skip_and_limit(self) -> None:
        words = convert("jsonl", "text")
        self.assertEqual(self.output(*words, "--skip", "2", stdin=LINES), b"# record 3\nid: 3\n")
        self.assertEqual(self.output(*words, "--limit", "1", stdin=LINES + b"bad"),
                         b"# record 1\nid: 1\n")
        self.assertEqual(self.output(*words, "--limit", "0", stdin=LINES), b"")
        name = self.write("a.jsonl", LINES)
        self.assertEqual(
            self.output(*convert("jsonl", "jsonl"), "--skip=2", "--limit=2", name, name),
            b'{"id":3}\n{"id":1}\n')
        self.refuses(2, "both an input and the output", *words, "--limit=1", name, "-o", name)
        self.refuses(2, "takes a count", *words, "--limit=-1")

    def test_a_limit_does_not_wait_for_more(self) -> None:
        with subprocess.Popen([WIRESPAN, *convert("json", "jsonl"), "--limit=1"], cwd=self.folder,
                              stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0) as run:
            assert run.stdin
            run.stdin.write(b'{"id":1}')
            self.assertEqual(run.wait(60), 0)

    def test_going_on_past_damage(self) -> None:
        file = self.output(*convert("jsonl", "binary"), "--to-framing", "tfrecord", stdin=LINES)
        words = [*TO_LINES, "--framing", "tfrecord", "--skip-corrupt"]
        self.assertEqual(self.output(*words, stdin=file), LINES)
        for damaged, size in ((file[:20] + b"!" + file[21:], 21),
                              (file[:32] + b"!" + file[33:], 21),
                              (file[:33] + file[39:], 15)):
            status, output, errors = self.outcome(*words, "-o", "rest", stdin=damaged)
            self.assertEqual((status, self.read("rest")), (1, b'{"id":1}\n{"id":3}\n'))
            self.assertRegex(errors, rf"^[^\n]* skipped {size} bytes after record 1: .* byte 18\n$")
        self.refuses(2, "only for --framing tfrecord", *TO_LINES, "--skip-corrupt")

    def test_damage_and_compression(self) -> None:
        lines = b"".join(b'{"id":%d,"name":"%s"}\n' % (n, b"x" * 371) for n in range(3))
        file = self.output(*convert("jsonl", "binary"), "--to-framing", "tfrecord", stdin=lines)
        words = [*TO_LINES, "--framing", "tfrecord", "--skip-corrupt", "-o", "rest"]
        self.assertEqual(file[:2], b"\x78\x01")  # As zlib data begins.
        self.refuses(1, "skipped 392 bytes", *words, stdin=file[:9] + b"!" + file[10:])
        self.assertEqual(self.read("rest"), lines.split(b"\n", 1)[1])
        self.refuses(1, "nothing after record 3", *words, stdin=gzip.compress(file)[:-4])
        self.assertEqual(self.read("rest"), lines)

    def test_what_is_passed_over_is_not_called_valid(self) -> None:
        name = self.write("bad", b"\xff")
        self.refuses(2, "only for records", "check", "--skip=1", name)
        self.refuses(2, "leave nothing to check", "check", "--skip=1", name, name)

    def test_no_armor_is_advised_inside_compression(self) -> None:
        self.refuses(1, "try --armor base64", "print", stdin=b"CgFh\n")
        self.assertNotIn("--armor", self.outcome("print", stdin=gzip.compress(b"CgFh\n"))[2])


class Schemas(Shell):
    def test_a_descriptor_set_is_shown(self) -> None:
        expected = self.protoc("--decode=google.protobuf.FileDescriptorSet",
                               "google/protobuf/descriptor.proto", stdin=self.read("shop.binpb"))
        for schema in list[str](), ["--schema", "shop.binpb"]:
            self.assertEqual(self.output("print", *schema, "-t", "FileDescriptorSet", "shop.binpb"),
                             expected)

    def test_text_can_be_preferred_to_a_guess(self) -> None:
        inner = b"\x0a\x21" + b"x" * 33
        message = b"\x0a\x02hi\x12" + bytes([len(inner)]) + inner
        self.assertEqual(self.output("print", stdin=message),
                         self.protoc("--decode_raw", stdin=message))
        self.assertEqual(self.output("print", "--prefer-text", stdin=message),
                         b'1: "hi"\n2 {\n  1: "%s"\n}\n' % inner[2:])


if __name__ == "__main__":
    unittest.main(verbosity=2)
