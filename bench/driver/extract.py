"""The steps that make a benchmark input of a file in a repository.

gunzip, unzstd  decompress
field N         the payload of the message's field N
record N        record N, from 0, of a stream with 32-bit big-endian lengths
first N         that stream's first N records, with varints for lengths
full-runtime    a schema without `optimize_for`: the checksums need reflection
"""

import re
from itertools import islice
from typing import Iterator

from toolchain import Failure, output_of


def take(data: bytes, start: int, size: int) -> bytes:
    if start + size > len(data):
        raise Failure("the file ends too soon")
    return data[start:start + size]


def read_varint(data: bytes, at: int) -> tuple[int, int]:
    """The value, and where it ends."""
    value = size = 0
    while True:
        byte = take(data, at + size, 1)[0]
        value |= (byte & 0x7f) << 7 * size
        size += 1
        if byte < 0x80:
            return value, at + size


def varint(value: int) -> bytes:
    if value < 0x80:
        return bytes([value])
    return bytes([value & 0x7f | 0x80]) + varint(value >> 7)


def field(message: bytes, number: int) -> bytes:
    at = 0
    while True:
        tag, at = read_varint(message, at)
        if tag & 7 != 2:
            raise Failure("a field is not length-delimited")
        size, at = read_varint(message, at)
        if tag >> 3 == number:
            return take(message, at, size)
        at += size


def records(stream: bytes) -> Iterator[bytes]:
    """Fails when it is asked for more records than there are."""
    at = 0
    while True:
        size = int.from_bytes(take(stream, at, 4), "big")
        yield take(stream, at + 4, size)
        at += 4 + size


def apply_step(step: str, data: bytes) -> bytes:
    match step.split():
        case ["-"]:
            return data
        case ["gunzip"]:
            return output_of("gzip", "-dc", stdin=data)
        case ["unzstd"]:
            return output_of("zstd", "-dc", stdin=data)
        case ["field", number]:
            return field(data, int(number))
        case ["record", index]:
            return next(islice(records(data), int(index), None))
        case ["first", count]:
            return b"".join(varint(len(record)) + record
                            for record in islice(records(data), int(count)))
        case ["full-runtime"]:
            return re.sub(rb"(?m)^option optimize_for\b.*$", b"", data)
    raise Failure(f"{step} is not a step")


def apply(steps: str, data: bytes) -> bytes:
    for step in steps.split(","):
        data = apply_step(step, data)
    return data
