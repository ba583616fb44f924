"""wirespan beside nanopb: flash and stack on a Cortex-M4, and speed at -Os on this machine."""

import re
import shutil
import tempfile
from pathlib import Path

import tables
from generate import synchronize
from measure import Figure, Results
from toolchain import BENCH, ROOT, Failure, Toolchain, call

CORTEX_M = ROOT / "tests/platforms/cortex_m/run"
LIBRARY = ["pb.h", *(f"pb_{part}.{end}" for part in ("common", "decode", "encode") for end in "ch")]
ROWS = {"accessors": "Decode and read", "build": "Build and encode"}


def version() -> str:
    return call("dpkg-query", "-W", "-f", "${source:Version}", "nanopb")


def generate(tools: Toolchain) -> None:
    """nanopb's code for the five messages, under names that differ from libprotobuf's."""
    with tempfile.TemporaryDirectory() as folder:
        call(tools.protoc, f"--descriptor_set_in={tools.build}/generated/five/schema.binpb",
             f"--nanopb_out={folder}", "--nanopb_opt=--extension=.nanopb",
             "--nanopb_opt=--cpp-descriptors",
             f"--nanopb_opt=--options-file={BENCH}/firmware/five.options",
             "five.proto", "google/protobuf/any.proto")
        synchronize(Path(folder), tools.build / "generated/nanopb")


def fetch_library(tools: Toolchain) -> None:
    """Debian has nanopb's C files only in its source package. This gets that from the archives
    that apt already uses, with lists of its own, so that the system's stay as they are."""
    library, wanted = tools.build / "nanopb", version()
    stamp = library / f"version-{wanted}"
    if stamp.exists():
        return
    origins = re.findall(r"\| (\S+) (\S+)/(\S+) \S+ Packages",
                         call("apt-cache", "madison", "nanopb"))
    if not origins:
        raise Failure("apt knows no archive that has nanopb: run apt-get update")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lists/partial").mkdir(parents=True)
        Path(folder, "sources.list").write_text(
            "".join(f"deb-src {' '.join(origin)}\n" for origin in set(origins)))
        apt = ["env", "-C", folder, "apt-get", f"-oDir::Etc::SourceList={folder}/sources.list",
               "-oDir::Etc::SourceParts=-", f"-oDir::State::Lists={folder}/lists",
               f"-oDir::Cache={folder}"]
        call(*apt, "update")
        call(*apt, "source", "--download-only", f"nanopb={wanted}")
        call("tar", "-xf", next(Path(folder).glob("*.orig.tar.*z")), "-C", folder,
             "--strip-components=1")
        shutil.rmtree(library, ignore_errors=True)
        library.mkdir(parents=True)
        for name in LIBRARY:
            shutil.copyfile(Path(folder, name), library / name)
    stamp.touch()


def run_twin(tools: Toolchain, scratch: Path) -> str:
    """Builds and runs nanopb's program with the flags of wirespan's, and reports as that does."""
    [flags] = re.findall(r"^flags=\(([^)]*)\)", CORTEX_M.read_text(), re.MULTILINE)
    folders = tools.build / "nanopb", tools.build / "generated/nanopb"
    options = [*flags.split(), "-DPB_BUFFER_ONLY", *(f"-I{folder}" for folder in folders)]
    call("env", "-C", scratch, "arm-none-eabi-gcc", *options, "-c",
         *(source for folder in folders for source in sorted(folder.rglob("*.c"))))
    program = scratch / "twin.elf"
    call("arm-none-eabi-g++", "-std=c++20", *options, "--specs=nano.specs", "-nostartfiles",
         "-Wl,--gc-sections,-e,start", BENCH / "firmware/twin.cpp", *sorted(scratch.glob("*.o")),
         "-o", program)
    text, data = call("arm-none-eabi-size", program).splitlines()[-1].split()[:2]
    return f"flash: {int(text) + int(data)} bytes\n{call('qemu-arm', program)}"


def size_figures(ours: str, theirs: str) -> list[Figure]:
    """From the two programs' reports, which must measure the same things."""
    own, peer = (dict(re.findall(r"^((?:flash|stack).*): (\d+) bytes$", report, re.MULTILINE))
                 for report in (ours, theirs))
    if "flash" not in own or own.keys() != peer.keys():
        raise Failure(f"the two Cortex-M programs report different things:\n{ours}\n{theirs}")
    return [Figure(f"Cortex-M4 {what}", f"{int(size):,} bytes; nanopb {int(peer[what]):,}")
            for what, size in own.items()]


def speed_figures(timed: Results) -> list[Figure]:
    return [Figure(f"{title} {own.input} at -Os: speed over nanopb's",
                   f"{tables.times(ratio)} ({tables.duration(own.nanoseconds / own.messages)})")
            for row, title in ROWS.items() for own in tables.ours(timed, row)
            if (ratio := tables.speedup(timed, own, ("nanopb",)))]


def summarise(tools: Toolchain, timed: Results) -> Results:
    """Replaces the timings with figures, and adds those of the Cortex-M programs."""
    with tempfile.TemporaryDirectory() as folder:
        sizes = size_figures(call(CORTEX_M, Path(folder, "wirespan")),
                             run_twin(tools, Path(folder)))
    cross = call("arm-none-eabi-g++", "-dumpfullversion").strip()
    peers = f"nanopb {version().rpartition('-')[0]}, arm-none-eabi-g++ {cross}"
    return Results(timed.suite, timed.setting | {"peers": peers},
                   figures=sizes + speed_figures(timed))
