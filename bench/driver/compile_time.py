"""What an edit costs: the time to compile a user's file, beside its twin on libprotobuf."""

import functools
import itertools
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from build_cost import Compiler
from descriptors import Schema
from measure import Figure
from toolchain import BENCH, Failure, Toolchain

LEVELS = {"-O0": ("-O0", "-g"), "-O2": ("-O2", "-DNDEBUG")}


@dataclass(frozen=True)
class Program:
    schemas: str  # the name of its SchemaSet
    root: str
    prefix: str  # of its two sources in build_cost/
    options: str  # the plugin's, for the rows with `compiled`
    limits: dict[str, float]  # for the ratio, at each level and with `compiled`


PROGRAMS = {
    "SavedModel": Program("saved_model", "tensorflow.SavedModel", "", "compiled",
                          {"-O0": 3, "-O2": 3, "compiled": 1}),
    "Network": Program("network", "network.Net", "network_", "mutable,compiled",
                       {"-O0": 3, "-O2": 5, "compiled": 2})}


def figures_of(name: str, compiler: Compiler, schema: Schema, rows: str) -> list[Figure]:
    program = PROGRAMS[name]
    compiler.generate_codecs(schema, program.root, program.options)
    stem = schema.messages[program.root].file.removesuffix(".proto")

    @functools.cache
    def seconds(side: str, *flags: str) -> float:
        return compiler.compile(BENCH / f"build_cost/{program.prefix}{side}.cpp", *flags)[1]

    found = []
    for compiled, level in itertools.product((False, True), LEVELS):
        row = f"{name}{' with `compiled`' if compiled else ''} at {level}"
        if not re.search(rows, row):
            continue
        header = ["-include", f"{stem}.wirespan.compiled.hpp"] if compiled else []
        ours = seconds("wirespan", *LEVELS[level], *header)
        theirs = seconds("protobuf", *LEVELS[level])
        limit = program.limits["compiled" if compiled else level]
        found.append(Figure(row, f"{ours / theirs:.1f} times ({ours:.1f} s, {theirs:.1f} s)",
                            f"{limit} at most", ours <= limit * theirs))
    return found


def figures(tools: Toolchain, schemas: dict[str, Schema], rows: str) -> list[Figure]:
    found = []
    for name, program in PROGRAMS.items():
        with tempfile.TemporaryDirectory() as scratch:
            compiler = Compiler(tools, program.schemas, Path(scratch))
            found += figures_of(name, compiler, schemas[program.schemas], rows)
    if not found:
        raise Failure(f"no row of compile-time matches {rows}")
    return found
