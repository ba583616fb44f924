"""What a run was measured with, and how that differs from the pinned versions."""

import os
import re
from pathlib import Path

from toolchain import BENCH, ROOT, Toolchain, call

# These two are Debian 12's. The others are pinned in conda-packages.txt.
CLANG = "19.1.7"
PROTOZERO = "1.7.1"


def defined_version(header: Path, prefix: str) -> str:
    return ".".join(re.findall(
        rf"#define {prefix}_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)",
        header.read_text(encoding="utf-8")))


def protozero_version(tools: Toolchain) -> str:
    return defined_version(tools.build / "include/protozero/version.hpp",
                           "PROTOZERO")


def compiler_version(tools: Toolchain) -> str:
    return call(tools.cxx, "-dumpfullversion", "-dumpversion").strip()


def describe(tools: Toolchain) -> dict[str, str]:
    """What a reader needs to know to repeat a run."""
    version = call(tools.protoc, "--version").split()[-1]
    peers = (f"libprotobuf and upb {version}" if tools.conda else
             f"Debian's libprotobuf {version} (no upb)")
    family = "clang" if tools.compiler == "clang" else "g++"
    facts = dict(line.split(":", 1) for line in call("lscpu").splitlines()
                 if ":" in line)
    config = ROOT / "include/wirespan/internal/base/config.hpp"
    return {"release": defined_version(config, "WIRESPAN"),
            "compiler": f"{family} {compiler_version(tools)}",
            "peers": f"{peers}, protozero {protozero_version(tools)}",
            "machine": f"{facts['Model name'].strip()}, "
                       f"{os.cpu_count()} cores"}


def unmet_pins(tools: Toolchain) -> list[str]:
    unmet = []
    if tools.conda:
        unmet += [pin for pin
                  in (BENCH / "conda-packages.txt").read_text().split()
                  if not any(tools.conda.glob(
                      f"conda-meta/{pin.replace('=', '-')}-*.json"))]
    if tools.compiler == "clang" and compiler_version(tools) != CLANG:
        unmet.append(f"clang={CLANG}")
    if protozero_version(tools) != PROTOZERO:
        unmet.append(f"protozero={PROTOZERO}")
    return unmet
