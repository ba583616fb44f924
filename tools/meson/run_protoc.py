"""Runs protoc on one schema, and escapes the paths in its depfile, which protoc does not.

Usage: run_protoc.py DEPFILE PROTOC ARGUMENT...
"""

import re
import subprocess
import sys
from pathlib import Path


def escaped(path: bytes) -> bytes:
    return re.sub(rb"[ \t#]", rb"\\\g<0>", path).replace(b"$", b"$$")


def main() -> int:
    depfile = Path(sys.argv[1])
    status = subprocess.call([*sys.argv[2:], f"--dependency_out={depfile}"])
    if status == 0:
        # It holds "header: schema", with each further schema on a line of its own.
        header, schemas = depfile.read_bytes().split(b": ", 1)
        paths = re.split(rb"\\\r?\n ", schemas)
        depfile.write_bytes(escaped(header) + b": " + b" ".join(map(escaped, paths)) + b"\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
