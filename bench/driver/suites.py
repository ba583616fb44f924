"""What each suite generates, builds and runs."""

import csv
import os
import re
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path

from generate import SchemaSet
from toolchain import BENCH, ROOT

GRAPH = "tensorflow.GraphDef"
TILE = "vector_tile.Tile"
TRACES = "opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest"
CORPUS_TYPES = [
    GRAPH, "tensorflow.SavedModel", "tensorflow.RunMetadata",
    "tensorflow.Example", "tensorflow.SequenceExample", "onnx.ModelProto",
    TRACES,
    "opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest",
    "perftools.profiles.Profile", TILE, "google.protobuf.FileDescriptorSet"]
GOOGLE_TYPES = [f"benchmarks.proto2.GoogleMessage{n}" for n in (1, 2)]
GOOGLE_FOLDER = "google-benchmarks"  # beside the corpus

# The rows of each of wirespan's parts; see harness/part.hpp.
Parts = dict[str, list[str]]
OWNING_PARTS = {"mutable": ["mutable-in", "mutable-out"]}
FIVE_PARTS = {"read": ["read"],
              "struct": ["decode", "accessors", "build", "edit"]}
FILE_PARTS = {"read": ["read"], "struct": ["decode", "accessors", "encode"]}
NOT_OWNING = "(?!mutable)"
TASK_PARTS = {"read": ["skip", "features"], "peek": ["ops"],
              "struct": ["rename", "spans"]}


@dataclass
class File:
    type: str
    framing: str  # "none", "delimited" or "tfrecord"
    path: Path


@dataclass
class Program:
    target: str
    files: list[File] = field(default_factory=list)


@dataclass
class Suite:
    name: str
    schemas: list[SchemaSet]
    programs: list[Program]
    repetitions: int = 7
    rows: str = ""  # matches the start of each, where programs have others too
    sides: str = ""  # likewise


@dataclass
class Choice:
    """Regular expressions for the cases that a run wants."""

    rows: str
    inputs: str

    def programs(self, name: str, parts: Parts,
                 files: list[File]) -> list[Program]:
        """The program that has the chosen rows and the least to compile."""
        needed = [part for part, rows in parts.items()
                  if any(re.search(self.rows, row) for row in rows)]
        if len(needed) == 1:
            return [Program(f"{name}-{needed[0]}", files)]
        return [Program(name, files)] if needed else []


def five(choice: Choice) -> Suite:
    names = ["AllocatorMemoryUsed", "DeviceAttributes", "RecvTensorRequest",
             "ThreadPoolOptionProto", "ExperimentalDebugInfo"]
    schemas = SchemaSet("five", [BENCH / "five/five.proto"],
                        [f"tensorflow.{name}" for name in names])
    return Suite("five", [schemas], choice.programs("five", FIVE_PARTS, []),
                 rows=NOT_OWNING)


def mutable(choice: Choice) -> Suite:
    """`with_corpus` adds the real files."""
    return Suite("mutable", five(choice).schemas,
                 choice.programs("five", OWNING_PARTS, []), rows="mutable")


def firmware(choice: Choice) -> Suite:
    return Suite("firmware", five(choice).schemas, [Program("firmware")],
                 rows="read|accessors|build", sides="wirespan|nanopb")


def packed() -> Suite:
    names = ["Int32s", "Int64s", "Floats", "Texts"]
    schemas = SchemaSet("packed", [BENCH / "packed/packed.proto"],
                        [f"packed.{name}" for name in names])
    return Suite("packed", [schemas], [Program("packed")])


def shapes() -> Suite:
    sources = [ROOT / f"tests/schemas/cases{n}.proto" for n in (2, 3)]
    schemas = SchemaSet("shapes", sources,
                        ["wirecases.p2.All", "wirecases.p3.All"])
    return Suite("shapes", [schemas], [Program("shapes")], repetitions=3)


def compile_time() -> Suite:
    shipped = ROOT / "tools/schemas"
    return Suite("compile-time", [
        SchemaSet("saved_model", [shipped / "tensorflow/core/protobuf/saved_model.proto"],
                  ["tensorflow.SavedModel"], import_paths=[shipped]),
        SchemaSet("network", [BENCH / "build_cost/network.proto"], ["network.Net"])], [])


def programs_by_type(schemas: SchemaSet, files: list[File], parts: Parts,
                     choice: Choice) -> list[Program]:
    by_type: dict[str, list[File]] = {}
    for file in files:
        if re.search(choice.inputs, file.path.name):
            by_type.setdefault(file.type, []).append(file)
    programs = []
    for name, chosen in by_type.items():
        peeked = "read" in parts and name in schemas.peeked
        programs += choice.programs(
            f"{schemas.name}-{name}",
            parts | ({"peek": ["peek"]} if peeked else {}), chosen)
    return programs


def own(schemas: SchemaSet, files: list[File], choice: Choice) -> Suite:
    return Suite("own", [schemas], programs_by_type(
        schemas, files, FILE_PARTS | OWNING_PARTS, choice))


def listed_files(folder: Path, types: list[str]) -> list[File]:
    with open(folder / "MANIFEST.tsv", encoding="utf-8") as manifest:
        return [File(row["message"], row["framing"], folder / row["path"])
                for row in csv.DictReader(manifest, delimiter="\t")
                if row["message"] in types]


def with_corpus(folder: Path, owning: Suite, choice: Choice) -> list[Suite]:
    files = listed_files(folder, CORPUS_TYPES)
    schemas = SchemaSet("corpus", [folder / "schemas.binpb"], CORPUS_TYPES,
                        peeked=[GRAPH, TILE, TRACES],
                        services=[BENCH / "calls/calls.proto"])
    sets = [(schemas, files)]
    beside = folder.parent / GOOGLE_FOLDER
    if (beside / "schemas.binpb").exists():
        google = SchemaSet("google", [beside / "schemas.binpb"], GOOGLE_TYPES)
        sets.append((google, listed_files(beside, GOOGLE_TYPES)))
    corpus = Suite("corpus", [], [], 5, NOT_OWNING)
    for suite, parts in (corpus, FILE_PARTS), (owning, OWNING_PARTS):
        for each, its_files in sets:
            suite.schemas.append(each)
            suite.programs += programs_by_type(each, its_files, parts, choice)

    def named(*names: str) -> list[File]:
        return [file for file in files if file.path.name in names]

    # Finding the records is part of the job, so the file is handed over whole.
    examples = [replace(file, framing="none")
                for file in named("examples_taxi.tfrecord")]
    tasks = named("graph_taxi.pb", "graph_lstm.pb", "traces.pb") + examples
    suites = [
        corpus,
        Suite("tasks", [schemas], choice.programs("tasks", TASK_PARTS, tasks)),
        Suite("formats", [schemas], [Program(
            "formats", named("graph_taxi.pb", "traces.pb"))]),
        Suite("run-time", [schemas], [Program("run-time", files)]),
        Suite("command", [schemas], [Program("wirespan-cli", named(
            "cpu.pb", "graph_taxi.pb", "graph_lstm.pb", "densenet121.onnx"))]),
        Suite("calls", [schemas], [Program("calls", named("graph_taxi.pb"))]),
        Suite("compressed", [schemas], [Program("compressed", examples)]),
        Suite("memory", [schemas], [
            Program("memory"), Program("editing", named("densenet121.onnx"))])]
    if model := named("saved_model_taxi.pb"):
        suites.append(
            Suite("build-cost", [schemas], [Program("yardstick", model)]))
    return suites


NAMES = ["five", "corpus", "mutable", "packed", "tasks", "memory", "formats",
         "run-time", "command", "calls", "compressed", "shapes", "build-cost",
         "compile-time", "firmware"]


def available(choice: Choice) -> dict[str, Suite]:
    """The suites that can run here, with the programs that are chosen."""
    owning = mutable(choice)
    suites = [five(choice), owning, packed(), shapes(), compile_time()]
    if shutil.which("protoc-gen-nanopb"):
        suites.append(firmware(choice))
    if folder := os.environ.get("WIRESPAN_CORPUS"):
        suites += with_corpus(Path(folder).resolve(), owning, choice)
    return {suite.name: suite for suite in suites}
