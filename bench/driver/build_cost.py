"""What it costs to build a program that reads and edits a SavedModel."""

import resource
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path

from descriptors import Schema
from measure import Figure
from toolchain import BENCH, ROOT, Failure, Toolchain, call

HEADER = "tensorflow/core/protobuf/saved_model"


@dataclass
class Cost:
    seconds: float  # of CPU, to compile and link
    user_file_seconds: float
    size: int  # of the stripped program
    libraries: int  # of the shared libraries that only this side needs
    job_seconds: float
    operations: str


def cpu_seconds(*command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    call(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Compiler:
    """Compiles plainly against one set of schemas: no cache and no precompiled header."""

    def __init__(self, tools: Toolchain, schemas: str, scratch: Path) -> None:
        self.tools = tools
        self.scratch = scratch
        self.generated = tools.build / "generated" / schemas

    def generate_codecs(self, schema: Schema, root: str, options: str) -> list[str]:
        """Runs the plugin into the scratch folder, on the files that it returns."""
        files = [name for name in schema.files([root])
                 if not name.startswith("google/protobuf/")]
        call(self.tools.protoc, f"--descriptor_set_in={self.generated}/schema.binpb",
             f"--plugin=protoc-gen-wirespan={self.tools.plugin()}",
             f"--wirespan_out={options}:{self.scratch}", *files)
        return files

    def compile(self, source: Path, *options: str) -> tuple[Path, float]:
        out = self.scratch / f"{source.parent.name}-{source.name}.o"
        flags = [*options, "-std=c++20", f"-I{ROOT}/include", f"-I{self.generated}",
                 f"-I{self.scratch}", *self.tools.flags]
        if self.tools.conda:
            flags += ["-isystem", f"{self.tools.conda}/include"]
        seconds = cpu_seconds(self.tools.cxx, *flags, "-c", source, "-o", out)
        return out, seconds


class Yardstick(Compiler):
    def __init__(self, tools: Toolchain, model: Path, scratch: Path) -> None:
        super().__init__(tools, "corpus", scratch)
        self.model = model

    def include_only(self, suffix: str) -> float:
        source = self.scratch / "include_only.cpp"
        source.write_text(f'#include "{HEADER}{suffix}"\n')
        return min(self.compile(source, "-O2", "-DNDEBUG")[1] for _ in range(3))

    def with_compiled_codecs(self) -> Cost:
        """The user's file, with what `generate_codecs` has written."""
        source = self.scratch / "user.cpp"
        source.write_text(f'#include "{HEADER}.wirespan.compiled.hpp"\n'
                          f'#include "{BENCH}/build_cost/wirespan.cpp"\n')
        codecs = sorted(self.scratch.rglob("*.compiled.cpp"))
        general = ROOT / "include/wirespan/compiled.cpp"
        return self.build([source, *codecs, general], [], "-O2")

    def protobuf_libraries(self) -> list[str]:
        """Static where there is a static library: conda-forge has none."""
        if not self.tools.conda:
            return ["-l:libprotobuf.a", "-lz", "-pthread"]
        lib = self.tools.conda / "lib"
        found = call("env", f"PKG_CONFIG_PATH={lib}/pkgconfig", "pkg-config",
                     "--libs", "protobuf")
        return ["-Wl,--as-needed", *shlex.split(found), f"-Wl,-rpath,{lib}"]

    def build(self, sources: list[Path], libraries: list[str],
              level: str) -> Cost:
        objects = [self.compile(source, level, "-DNDEBUG") for source in sources]
        program = self.scratch / "yardstick"
        if self.tools.conda:
            libraries = [*libraries, f"-Wl,-rpath,{self.tools.conda}/lib"]
        linking = cpu_seconds(self.tools.cxx, "-s", "-o", program,
                              *(path for path, _ in objects), *libraries)
        shared = [Path(line.split()[2])
                  for line in call("ldd", program).splitlines()
                  if line.split()[0].startswith(
                      ("libprotobuf", "libabsl", "libutf8"))]
        seconds, operations = call(program, self.model, "50").split("\n", 1)
        return Cost(linking + sum(time for _, time in objects), objects[0][1],
                    program.stat().st_size,
                    sum(path.stat().st_size for path in shared),
                    float(seconds), operations)


def kilobytes(size: int) -> str:
    return f"{size / 1000:,.0f} kB"


def own_figures(ours: Cost, debug: Cost, compiled: Cost,
                including: float) -> list[Figure]:
    return [
        Figure("wirespan: CPU time to build", f"{ours.seconds:.1f} s"),
        Figure("wirespan: stripped program", kilobytes(ours.size)),
        Figure("wirespan: a file that only includes the header",
               f"{including:.2f} s"),
        Figure("wirespan: CPU time to build at -O0", f"{debug.seconds:.1f} s"),
        Figure("wirespan: the job at -O0, over the job at -O2",
               f"{debug.job_seconds / ours.job_seconds:.1f}x"),
        Figure("wirespan with `compiled`: CPU time to build",
               f"{compiled.seconds:.1f} s, {compiled.user_file_seconds:.1f} s of it "
               "for the user's file"),
        Figure("wirespan with `compiled`: stripped program", kilobytes(compiled.size)),
        Figure("wirespan with `compiled`: the job's time, over that without",
               f"{compiled.job_seconds / ours.job_seconds:.2f}x")]


def share(what: str, part: float, whole: float, limit: float) -> Figure:
    return Figure(f"{what}, as a share of libprotobuf's",
                  f"{part / whole:.1%}", f"{limit:.0%} at most",
                  part / whole <= limit)


def figures(tools: Toolchain, schema: Schema, model: Path,
            with_peer: bool) -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        stick = Yardstick(tools, model, Path(folder))
        ours, our_debug = (
            stick.build([BENCH / "build_cost/wirespan.cpp"], [], level)
            for level in ("-O2", "-O0"))
        files = stick.generate_codecs(schema, "tensorflow.SavedModel", "compiled")
        compiled = stick.with_compiled_codecs()
        our_include = stick.include_only(".wirespan.hpp")
        if not with_peer:
            return own_figures(ours, our_debug, compiled, our_include)
        sources = [BENCH / "build_cost/protobuf.cpp"] + [
            stick.generated / name.replace(".proto", ".pb.cc") for name in files]
        peer, peer_debug = (
            stick.build(sources, stick.protobuf_libraries(), level)
            for level in ("-O2", "-O0"))
        peer_include = stick.include_only(".pb.h")
    if len({c.operations for c in (ours, our_debug, compiled, peer, peer_debug)}) != 1:
        raise Failure("the yardsticks list different operations")
    return [
        share("Time to build", ours.seconds, peer.seconds, 0.2),
        share("Size", ours.size, peer.size + peer.libraries, 0.2),
        share("Time to rebuild the user's file with `compiled`",
              compiled.user_file_seconds, peer.user_file_seconds, 1),
        share("Time to include", our_include, peer_include, 0.5),
        *own_figures(ours, our_debug, compiled, our_include),
        Figure("libprotobuf: CPU time to build",
               f"{peer.seconds:.1f} s, {peer.user_file_seconds:.1f} s of it "
               "for the user's file"),
        Figure("libprotobuf: stripped program", kilobytes(peer.size) + (
            f", and {kilobytes(peer.libraries)} of shared libraries"
            if peer.libraries else ", linked statically")),
        Figure("libprotobuf: a file that only includes the header",
               f"{peer_include:.2f} s"),
        Figure("The job at -O2: wirespan's speed over libprotobuf's",
               f"{peer.job_seconds / ours.job_seconds:.2f}x"),
        Figure("The job at -O0 (libprotobuf's library stays optimised)",
               f"{peer_debug.job_seconds / our_debug.job_seconds:.2f}x")]
