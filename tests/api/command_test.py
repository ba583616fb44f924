"""The commands and flags that the manual shows. Change one only with an entry in CHANGELOG.md.

Usage: command_test.py WIRESPAN
"""

import re
import subprocess
import sys
import unittest

SCHEMA = "-s --schema -I --proto-path --protoc -o --output"
INPUT = (f"{SCHEMA} -t --type --from --framing --compression --partial --ignore-unknown --lenient "
         "--hex --max-size --max-depth --armor --prefix --skip --limit --skip-corrupt")
PRINTING = f"{INPUT} --expand-any --utf8 --short-lists -f --fields"
FLAGS = {"print": f"{PRINTING} --redact --cut --prefer-text",
         "convert": f"{PRINTING} --to --to-framing --to-compression --canonical --indent "
                    "--schema-names --enum-numbers --defaults --drop-unknown --rows",
         "check": INPUT,
         "sizes": f"{INPUT} --top --by-key",
         "diff": f"{INPUT} --ignore --unordered --margin --fraction",
         "types": SCHEMA}
CHOICES = ("binary text json jsonl csv none delimited tfrecord grpc be16 be32 le16 le32 gzip zlib "
           "zstd hex base64 k8s confluent")


def output(*words: str) -> str:
    return subprocess.run([sys.argv[1], *words], check=True, capture_output=True, text=True).stdout


def words_of_help(command: str) -> set[str]:
    return set(re.findall(r"[-\w]+", output(command, "--help").split("Examples:")[0]))


class Command(unittest.TestCase):
    def test_every_flag_is_there(self) -> None:
        for command, flags in FLAGS.items():
            with self.subTest(command):
                self.assertLessEqual(set(flags.split()), words_of_help(command))
        self.assertLessEqual(set(CHOICES.split()), words_of_help("convert"))
        self.assertRegex(output("--version"), r"^wirespan \d+\.\d+\.\d+")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
