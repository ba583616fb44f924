"""Measures wirespan beside libprotobuf, upb, protozero and nanopb.

commands:
  five corpus mutable packed tasks memory formats run-time command calls
  compressed shapes build-cost compile-time firmware
                 run these suites (docs/benchmarks.md describes them)
  all            run every suite; the default
  own SCHEMA TYPE FILE...
                 measure your files, whose full message name is TYPE, with a
                 .proto file or a descriptor set
  fetch FOLDER   download the files of bench/public-files.tsv, with Git
  report         rewrite the tables of docs/benchmarks.md, its appendix and its
                 chart from the saved runs
  configure      generate all code and compile_commands.json; compile no peer

WIRESPAN_CONDA names the conda-forge prefix with the peers, WIRESPAN_CORPUS the
corpus, and WIRESPAN_PLUGIN a protoc-gen-wirespan that is built already.
"""

import argparse
import os
import re
import sys
from pathlib import Path

import build_cost
import command
import compile_time
import fetch
import firmware
import measure
import report
import setting
import suites
import tables
from descriptors import Schema
from generate import SchemaSet, generate
from suites import Suite
from toolchain import Failure, Toolchain


def pattern(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text}: {error}") from error


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run", description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("words", nargs="*", metavar="COMMAND", default=["all"])
    for part in ("row", "input", "side"):
        add(f"--{part}", type=pattern, default="", metavar="REGEX",
            help=f"only the cases whose {part} matches")
    add("--clang", action="store_true", help="compile with clang++-19")
    add("--debian", action="store_true", help="use Debian's peers only")
    add("--seconds", type=float, default=0.02,
        help="the least time of one repetition (default %(default)s)")
    add("--repetitions", type=int, help="of each case (default 3 to 7)")
    add("--callgrind", type=int, metavar="PASSES",
        help="count instructions and branches instead of timing")
    add("--build-only", action="store_true")
    add("-j", "--jobs", type=int, default=os.cpu_count(), help="for the build")
    add("--framing", choices=["none", "delimited", "tfrecord"], default="none",
        help="of the files of `own`")
    add("-I", dest="import_paths", action="append", type=Path, default=[],
        metavar="FOLDER", help="where the schema of `own` finds its imports")
    return parser.parse_intermixed_args()


def choose_suites(options: argparse.Namespace) -> list[Suite]:
    words: list[str] = options.words
    choice = suites.Choice(options.row, options.input)
    if words[0] == "own":
        if len(words) < 4:
            raise Failure("usage: own SCHEMA TYPE FILE...")
        schema = Path(words[1]).resolve()
        paths = [Path(word).resolve() for word in words[3:]]
        for path in (schema, *paths):
            if not path.is_file():
                raise Failure(f"{path} is not a file")
        schemas = SchemaSet("own", [schema], [words[2]], [words[2]],
                            [path.resolve() for path in options.import_paths])
        files = [suites.File(words[2], options.framing, p) for p in paths]
        return [suites.own(schemas, files, choice)]
    names = suites.NAMES if words in (["all"], ["configure"]) else words
    available = suites.available(choice)
    for name in names:
        if name not in suites.NAMES:
            raise Failure(f"{name} is not a suite; see --help")
        if name == "firmware" and name not in available:
            print("Skipped firmware: Debian's nanopb is not installed")
        elif name not in available:
            print(f"Skipped {name}: WIRESPAN_CORPUS names no folder with its files")
        elif name == "corpus" and len(available[name].schemas) == 1:
            print(f"Without Google's messages: no {suites.GOOGLE_FOLDER} "
                  "folder is beside the corpus")
    return [available[name] for name in names if name in available]


def run_suite(tools: Toolchain, suite: Suite, schemas: dict[str, Schema],
              options: argparse.Namespace) -> None:
    filters = [options.row, options.input, options.side]
    partial = "-filtered" if any(filters) else ""
    filters[0] = f"^(?={suite.rows}).*(?:{options.row})"
    filters[2] = f"^(?={suite.sides}).*(?:{options.side})"
    results = measure.Results(suite.name, setting.describe(tools))
    if suite.name == "build-cost":
        results.figures = build_cost.figures(
            tools, schemas["corpus"], suite.programs[0].files[0].path,
            with_peer=bool(re.search(options.side, "libprotobuf")))
    elif suite.name == "compile-time":
        results.figures = compile_time.figures(tools, schemas, options.row)
    elif suite.name == "command":
        results.figures = command.figures(tools, suite.schemas[0].sources[0],
                                          suite.programs[0].files)
    elif suite.name == "memory":
        results.figures = measure.memory_figures(tools) + [
            figure for model in suite.programs[1].files
            for figure in measure.editing_figures(tools, model.path)]
    elif options.callgrind:
        print(tables.markdown(
            measure.count_cases(tools, suite, filters, options.callgrind)))
        return
    else:
        repetitions = options.repetitions or suite.repetitions
        results.setting["machine"] += f"; best of {repetitions}"
        results.timings = measure.time_cases(
            tools, suite, filters, options.seconds, repetitions)
        if not any(each.side == "wirespan" for each in results.timings):
            print(f"The filters leave no case of wirespan in {suite.name}")
            return
        if suite.name == "firmware":
            results = firmware.summarise(tools, results)
    # `report` must never take part of a suite for the whole.
    path = tools.build / f"results/{suite.name}{partial}.json"
    results.save(path)
    print(f"\n{tables.for_terminal(results)}\nSaved in {path}", flush=True)


def main() -> None:
    options = parse_arguments()
    if options.words == ["report"]:
        report.rewrite(options.debian)
        return
    conda = None if options.debian else os.environ.get("WIRESPAN_CONDA")
    tools = Toolchain("clang" if options.clang else "gcc",
                      Path(conda) if conda else None)
    if options.words[0] == "fetch":
        if len(options.words) != 2:
            raise Failure("usage: fetch FOLDER")
        fetch.fetch(tools, Path(options.words[1]).resolve())
        return
    if not conda:
        print("Only Debian's peers are used: an older libprotobuf and no upb")
    if not (chosen := choose_suites(options)):
        return

    plugin = tools.plugin()
    sets = {each.name: each for suite in chosen for each in suite.schemas}
    schemas = {name: generate(tools, plugin, sets[name]) for name in sets}
    if any(suite.name == "firmware" for suite in chosen):
        firmware.generate(tools)
        if options.words != ["configure"]:
            firmware.fetch_library(tools)
    tools.configure()
    if unmet := setting.unmet_pins(tools):
        print(f"The manual's figures are for other versions: {' '.join(unmet)}")
    if options.words == ["configure"]:
        print(tools.build / "compile_commands.json")
        return
    if targets := [program.target for suite in chosen
                   if suite.name not in ("build-cost", "command")
                   for program in suite.programs]:
        tools.compile(targets, options.jobs)
    if not options.build_only:
        for suite in chosen:
            run_suite(tools, suite, schemas, options)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"bench/run: {failure}")
