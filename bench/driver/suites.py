"""What each suite generates, builds and runs."""

import csv
import os
import re
from dataclasses import dataclass, field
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
    schemas: SchemaSet
    programs: list[Program]
    repetitions: int = 7


def five() -> Suite:
    names = ["AllocatorMemoryUsed", "DeviceAttributes", "RecvTensorRequest",
             "ThreadPoolOptionProto", "ExperimentalDebugInfo"]
    schemas = SchemaSet("five", [BENCH / "five/five.proto"],
                        [f"tensorflow.{name}" for name in names])
    return Suite("five", schemas, [Program("five")])


def packed() -> Suite:
    names = ["Int32s", "Int64s", "Floats", "Texts"]
    schemas = SchemaSet("packed", [BENCH / "packed/packed.proto"],
                        [f"packed.{name}" for name in names])
    return Suite("packed", schemas, [Program("packed")])


def shapes() -> Suite:
    sources = [ROOT / f"tests/schemas/cases{n}.proto" for n in (2, 3)]
    schemas = SchemaSet("shapes", sources,
                        ["wirecases.p2.All", "wirecases.p3.All"])
    return Suite("shapes", schemas, [Program("shapes")], repetitions=3)


def programs_by_type(name: str, files: list[File],
                     inputs: str) -> list[Program]:
    programs: dict[str, Program] = {}
    for file in files:
        if re.search(inputs, file.path.name):
            target = f"{name}-{file.type}"
            programs.setdefault(target, Program(target)).files.append(file)
    return list(programs.values())


def own(schemas: SchemaSet, files: list[File], inputs: str) -> Suite:
    return Suite("own", schemas, programs_by_type("own", files, inputs))


def with_corpus(folder: Path, inputs: str) -> list[Suite]:
    with open(folder / "MANIFEST.tsv", encoding="utf-8") as manifest:
        files = [File(row["message"], row["framing"], folder / row["path"])
                 for row in csv.DictReader(manifest, delimiter="\t")
                 if row["message"] in CORPUS_TYPES]
    schemas = SchemaSet("corpus", [folder / "schemas.binpb"], CORPUS_TYPES,
                        peeked=[GRAPH, TILE, TRACES])

    def named(*names: str) -> list[File]:
        return [file for file in files if file.path.name in names]

    return [
        Suite("corpus", schemas, programs_by_type("corpus", files, inputs), 5),
        Suite("tasks", schemas, [Program(
            "tasks", named("graph_taxi.pb", "graph_lstm.pb", "traces.pb"))]),
        Suite("formats", schemas, [Program(
            "formats", named("graph_taxi.pb", "traces.pb"))]),
        Suite("memory", schemas, [Program("memory")]),
        Suite("build-cost", schemas, [Program(
            "yardstick", named("saved_model_taxi.pb"))])]


NAMES = ["five", "corpus", "packed", "tasks", "memory", "formats", "shapes",
         "build-cost"]


def available(inputs: str) -> dict[str, Suite]:
    """The suites that can run here, with the files that `inputs` matches."""
    suites = [five(), packed(), shapes()]
    if folder := os.environ.get("WIRESPAN_CORPUS"):
        suites += with_corpus(Path(folder).resolve(), inputs)
    return {suite.name: suite for suite in suites}
