"""Rewrites the tables and the chart of docs/benchmarks.md from saved runs."""

import math
import re
from html import escape

import tables
from measure import Results
from suites import NAMES
from toolchain import ROOT, Failure

PAGE = ROOT / "docs/benchmarks.md"
CHART = ROOT / "docs/benchmarks.svg"
CHARTED = {"five": "Five TensorFlow messages", "corpus": "Real files",
           "packed": "Long arrays and text", "tasks": "Whole jobs",
           "formats": "Text format and JSON"}
COLOURS = ["#2a6fb0", "#d9822b"]


def saved_runs(suite: str, suffix: str) -> list[Results]:
    paths = (ROOT / f"build/bench-{compiler}{suffix}/results/{suite}.json"
             for compiler in ("gcc", "clang"))
    return [Results.load(path) for path in paths if path.exists()]


def section(runs: list[Results]) -> str:
    parts = []
    for run in runs:
        parts += [f"With {tables.caption(run)}:",
                  tables.markdown(tables.summary(run))]
        if details := tables.details(run):
            parts += ["<details><summary>Every input, with "
                      f"{run.setting['compiler']}</summary>",
                      *details, "</details>"]
    return "\n\n".join(parts)


def chart(runs: dict[str, list[Results]]) -> str:
    """Bars that start at parity on a logarithmic axis: a loss points left."""
    charted = [run for suite in CHARTED for run in runs.get(suite, [])]
    compilers = list(dict.fromkeys(r.setting["compiler"] for r in charted))
    means = [each.mean for run in charted for each in tables.outcomes(run)]
    low = math.floor(math.log2(min([0.5, *means])))
    high = math.ceil(math.log2(max([2.0, *means])))

    def x(ratio: float) -> float:
        return round(420 + 400 * (math.log2(ratio) - low) / (high - low), 1)

    def text(left: float, top: float, words: str, style: str = "") -> str:
        return f'<text x="{left}" y="{top}"{style}>{escape(words)}</text>'

    marks = [text(12, 22, "wirespan's speed over the fastest of the peers "
                          "named (geometric means)", ' font-weight="bold"')]
    for index, (name, colour) in enumerate(zip(compilers, COLOURS)):
        marks.append(text(640 + 110 * index, 22, f"■ {name}",
                          f' fill="{colour}"'))
    y = 40
    for suite, title in CHARTED.items():
        if suite not in runs:
            continue
        marks.append(text(12, y + 16, title, ' font-weight="bold"'))
        y += 22
        for rows in zip(*map(tables.outcomes, runs[suite])):
            label = f"{rows[0].goal.work} ({rows[0].against})".replace("`", "")
            marks.append(text(24, y + 6 * len(rows) + 4, label))
            for run, row in zip(runs[suite], rows):
                start, end = sorted((x(1), x(row.mean)))
                colour = COLOURS[compilers.index(run.setting["compiler"]) % 2]
                marks += [f'<rect x="{start}" y="{y}" width="{end - start:.1f}'
                          f'" height="11" fill="{colour}"/>',
                          text(end + 4, y + 10, tables.times(row.mean),
                               ' font-size="11"')]
                y += 12
            y += 7
    grid = [f'<path d="M{x(2 ** power)} 40V{y}" '
            f'stroke="{"#ddd" if power else "#444"}"/>'
            + text(x(2 ** power), y + 16, f"{2 ** power:g}x",
                   ' text-anchor="middle"')
            for power in range(low, high + 1)]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 880 {y + 28}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>', *grid, *marks,
        "</svg>\n"])


def rewrite(debian: bool) -> None:
    """A suite that has no saved run keeps its tables, and is named."""
    suffix = "-debian" if debian else ""
    runs = {suite: found for suite in NAMES
            if (found := saved_runs(suite, suffix))}
    if not runs:
        raise Failure("no results are saved: run a suite without filters")
    page = PAGE.read_text(encoding="utf-8")
    for suite, found in runs.items():
        start, end = f"<!-- {suite} -->\n", f"<!-- /{suite} -->"
        place = re.search(f"{start}(.*?){end}", page, re.DOTALL)
        if not place:
            raise Failure(f"{PAGE} lacks {start.strip()} or {end}")
        page = (f"{page[:place.start(1)]}{section(found)}\n\n"
                f"{page[place.end(1):]}")
    PAGE.write_text(page, encoding="utf-8")
    CHART.write_text(chart(runs), encoding="utf-8")
    print(f"Rewrote {', '.join(runs)} in {PAGE}, and {CHART}")
    if missing := [suite for suite in NAMES if suite not in runs]:
        print(f"No saved run of {', '.join(missing)}: their tables are as "
              "they were, and the chart leaves them out")
