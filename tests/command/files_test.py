"""No spelling of the arguments harms a file, and names mean what they do to other tools."""

import gzip
import os
import struct
import subprocess
import unittest
import zlib

from shell import ORDER, Shell

DATA = b"\x08\x01"
COPY = ["convert", "--to", "binary"]
ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"


def access_list(group: int) -> bytes:
    """Linux's form of a list that lets user 12345 read and write, and others do nothing."""
    nobody = 0xffffffff
    entries = [(1, 6, nobody), (2, 6, 12345), (4, group, nobody), (16, 6, nobody), (32, 0, nobody)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)


class Inputs(Shell):
    def test_an_input_is_never_written_to(self) -> None:
        self.write("in", DATA)
        os.link(self.folder / "in", self.folder / "twin")
        typed = "--type Duration"
        for line in ("print in >>in", "print <in >>twin", "print -o in <in", "sizes in -o twin",
                     "check in 1<>in", "check in -o /dev/fd/5 5>>in", "print in >>in 2>&1",
                     f"check {typed} in 2>>in", "diff shop.binpb ./in -o in",
                     "convert --to binary in -o /dev/stdout >>in",
                     "convert --to binary --to-framing delimited in in -o in",
                     f"convert {typed} --to binary --fields nanos in -o in",
                     f"convert {typed} --to json --drop-unknown in -o in",
                     "convert --to text in -o in", "print -o '' in", "print --output= in",
                     "convert --to binary -o in <&-", "convert --to binary -o in /dev/stdin <&-",
                     "convert --to binary -o in /dev/fd/3 3<&-", "convert --to binary - - -o in"):
            with self.subTest(line):
                self.assertEqual(self.script(f'"$WIRESPAN" {line}').returncode, 2)
                self.assertEqual(self.read("in"), DATA)

    def test_a_schema_is_an_input_too(self) -> None:
        before = self.read("shop.binpb"), self.read("shop.proto")
        self.write("top.proto", b'syntax = "proto2"; import "shop.proto";')
        self.refuses(2, "both an input and", *COPY, *ORDER, "-o", "shop.binpb", stdin=DATA)
        self.refuses(2, "both an input and", "types", "-s", "shop.proto", "-o", "shop.proto")
        self.refuses(2, "a part of the schema", "types", "-s", "top.proto", "-o", "shop.proto")
        self.assertEqual((self.read("shop.binpb"), self.read("shop.proto")), before)

    def test_a_closed_descriptor_stays_of_no_use(self) -> None:
        self.write("in", DATA + b"\x78\x01")
        self.assertEqual(self.script('"$WIRESPAN" print in >&-').returncode, 2)
        self.assertEqual(self.script('"$WIRESPAN" print in -o /dev/stdout >&-').returncode, 2)
        self.assertEqual(self.script('"$WIRESPAN" print in -o /dev/fd/3 3>&-').returncode, 2)
        self.script('"$WIRESPAN" check -s shop.proto -t Order in -o report <&- >&- 2>&-')
        self.assertEqual(self.read("report"), b"in: valid shop.Order\n")

    def test_a_word_that_is_no_option_names_one_file(self) -> None:
        for name in "[a,b]", "[]", "{}", "%%", "++", "diff", "a=b", "@a", " ":
            self.assertEqual(self.output(*COPY, self.write(name, DATA)), DATA)
            self.output(*COPY, "-o", name, stdin=b"\x08\x02")
            self.assertEqual(self.read(name), b"\x08\x02")
        for name in "-o", "--", "-1", "--help":
            self.assertEqual(self.output(*COPY, "--", self.write(name, DATA)), DATA)
        self.output(*COPY, "-ojoined", stdin=DATA)
        self.assertEqual(self.read("joined"), DATA)
        for option in "--type", "--schema", "--fields", "--framing":
            self.refuses(2, f"{option} needs a value", "print", f"{option}=", "joined")
        self.refuses(2, "no option --framming; the nearest is --framing", "print", "--framming")


class Outputs(Shell):
    def test_a_descriptor_is_shared_under_any_name(self) -> None:
        self.write("in", DATA)
        (self.folder / "fds").symlink_to("/dev/fd")
        for name in "/dev/stdout", "/dev/./fd/1", "fds/1", "/proc/$$/fd/1", "/dev/fd/7 7>&1":
            self.script(f'{{ echo a; "$WIRESPAN" print in -o {name}; echo z; }} >shared')
            self.assertEqual(self.read("shared"), b"a\n1: 1\nz\n", name)

    def test_a_name_gets_the_compression_that_it_promises(self) -> None:
        self.output(*COPY, "-o", "A.GZ", stdin=DATA)
        self.assertEqual(gzip.decompress(self.read("A.GZ")), DATA)
        self.output("print", "-o", "a.zz", stdin=DATA)
        self.assertEqual(zlib.decompress(self.read("a.zz")), b"1: 1\n")
        for words in (["b.lz4"], ["b.xz"], ["b.bz2"], ["b.Z"], ["b.gz", "--to-compression=none"],
                      ["b.gz", "--to-compression=zlib"], ["b.zst", "--to-compression=gzip"]):
            self.refuses(2, "promises a", *COPY, "-o", *words, stdin=DATA)
            self.assertFalse((self.folder / words[0]).exists())

    def set_attribute(self, name: str, attribute: str, value: bytes) -> None:
        try:
            os.setxattr(self.folder / name, attribute, value)
        except OSError as error:
            self.skipTest(f"this file system has no {attribute}: {error}")

    def test_a_replaced_file_keeps_its_access_list(self) -> None:
        self.set_attribute(self.write("out", b"old"), ACCESS, access_list(group=0))
        self.output(*COPY, "-o", "out", stdin=DATA)
        self.assertEqual(self.read("out"), DATA)
        self.assertEqual(os.getxattr(self.folder / "out", ACCESS), access_list(group=0))

    def test_a_folders_access_list_is_for_new_files_only(self) -> None:
        (self.folder / self.write("old", b"old")).chmod(0o640)
        self.set_attribute(".", DEFAULT, access_list(group=4))
        self.write("model", b"")
        for name in "old", "new":
            self.output(*COPY, "-o", name, stdin=DATA)
        self.assertNotIn(ACCESS, os.listxattr(self.folder / "old"))
        self.assertEqual((self.folder / "old").stat().st_mode & 0o777, 0o640)
        self.assertEqual(os.getxattr(self.folder / "new", ACCESS),
                         os.getxattr(self.folder / "model", ACCESS))

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_a_replaced_file_keeps_its_owner_or_stays(self) -> None:
        out = self.folder / self.write("out", b"old")
        os.chown(out, 12345, 23456)
        out.chmod(0o660)
        self.output(*COPY, "-o", "out", stdin=DATA)
        self.assertEqual((out.stat().st_uid, out.stat().st_gid), (12345, 23456))

        self.folder.chmod(0o777)
        self.script('cp "$WIRESPAN" wirespan && chmod 755 wirespan')
        for user, group in (12345, 1), (1, 23456):
            done = subprocess.run(["./wirespan", *COPY, "-o", "out"], cwd=self.folder, input=b"",
                                  user=user, group=group, extra_groups=[], capture_output=True,
                                  check=False)
            self.assertIn(b"keep who may read it", done.stderr)
            self.assertEqual(self.read("out"), DATA)
        self.assertEqual(list(self.folder.glob(".wirespan-*")), [])


class Schemas(Shell):
    def lay_out(self, folder: str, imported: str) -> None:
        (self.folder / folder).mkdir(parents=True)
        self.write(f"{folder}/price.proto", b'syntax = "proto3"; message Price {}')
        self.write(f"{folder}/bill.proto", f'syntax = "proto3"; import "{imported}";'
                   "message Bill { Price price = 1; }".encode())

    def loads(self, *words: str) -> None:
        with self.subTest(words):
            self.assertEqual(self.output("print", "-t", "Bill", *words, stdin=b"\x0a\x00"),
                             b"price {\n}\n")

    def test_a_neighbour_is_found_in_any_folder(self) -> None:
        self.write("bill.proto", b'syntax = "proto3"; message Unrelated {}')
        for folder in "plain", "at 12:30", "a=b", "-dash", "@at":
            self.lay_out(folder, "price.proto")
            self.loads(f"--schema={folder}/bill.proto")
            self.loads(f"--schema={folder}/bill.proto", "-s", f"{self.folder}/{folder}/price.proto")

    def test_the_search_path_is_protocs(self) -> None:
        self.lay_out("root/shop", "shop/price.proto")
        (self.folder / "link").symlink_to("root/shop")
        both = ["-s", "root/shop/bill.proto", "-s", "root/shop/price.proto"]
        for search in (["-I", "root"], ["-I=root"], ["-I", "absent:root"], ["--proto_path=root/"],
                       ["-I", "shop=root/shop"], ["-I", f"{self.folder}/root"], ["-I", "link/.."]):
            self.loads(*search, *both)
            self.loads(*search, "-s", "shop/bill.proto")
        self.write("bill.proto", b'syntax = "proto3"; message Unrelated {}')
        self.loads("-I", "root/shop", "-I", "root", "-s", "bill.proto")
        self.refuses(2, "cannot read absent.proto", "types", "-s", "absent.proto")
        self.refuses(2, "absent.proto", "types", "-I", "root", "-s", "absent.proto")

    def test_an_ignored_sigchld_is_not_inherited(self) -> None:
        done = self.script("trap '' CHLD; exec \"$WIRESPAN\" types -s shop.proto")
        self.assertIn(b"shop.Order\n", done.stdout)


if __name__ == "__main__":
    unittest.main(verbosity=2)
