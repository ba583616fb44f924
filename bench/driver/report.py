"""Rewrites the manual's tables, their appendix and the chart from saved runs.

A suite that has no saved run keeps its tables. The chart is drawn from the
page, so it keeps that suite's bars too.
"""

import re

import chart
import tables
from measure import Results
from suites import NAMES
from toolchain import ROOT, Failure

PAGE = ROOT / "docs/benchmarks.md"
APPENDIX = ROOT / "docs/benchmarks-appendix.md"
CHART = ROOT / "docs/benchmarks.svg"
CHARTED = {"corpus": "Real files", "five": "Five synthetic messages",
           "tasks": "Whole jobs", "packed": "Long arrays and text",
           "formats": "Text format and JSON"}


def saved_runs(suite: str, suffix: str) -> list[Results]:
    paths = (ROOT / f"build/bench-{compiler}{suffix}/results/{suite}.json"
             for compiler in ("gcc", "clang"))
    return [Results.load(path) for path in paths if path.exists()]


def place(page: str, suite: str) -> re.Match[str]:
    """The suite's part of a page is the match's first group."""
    start, end = f"<!-- {suite} -->", f"<!-- /{suite} -->"
    if found := re.search(f"{start}\n(.*?){end}", page, re.DOTALL):
        return found
    raise Failure(f"the manual lacks {start} or {end}")


def replaced(page: str, suite: str, parts: list[str]) -> str:
    start, end = place(page, suite).span(1)
    return page[:start] + "".join(f"{part}\n\n" for part in parts) + page[end:]


def summary(runs: list[Results]) -> list[str]:
    table = tables.figures(runs) if runs[0].figures else tables.ratios(runs)
    return [f"{tables.caption(runs)}:", tables.markdown(table)]


def every_input(runs: list[Results]) -> list[str]:
    return [part for run in runs
            for part in (f"### With {run.setting['compiler']}",
                         f"{tables.caption([run])}.", *tables.details(run))]


def chart_groups(page: str) -> dict[str, list[chart.Row]]:
    """Reads back what `summary` wrote."""
    groups = {}
    for suite, title in CHARTED.items():
        section = place(page, suite)[1]
        header, _, *rows = (
            [cell.strip() for cell in line.strip("|").split("|")]
            for line in section.splitlines() if line.startswith("|"))
        columns = {name: header.index(f"{name} mean")
                   for name in chart.COLOURS if f"{name} mean" in header}
        releases = dict.fromkeys(re.findall(r"wirespan [\d.]*\d", section))
        groups[f"{title} ({', '.join(releases)})"] = [
            chart.Row(f"{row[0]} ({row[1]})".replace("`", ""),
                      {name: row[at] for name, at in columns.items() if row[at]})
            for row in rows]
    return groups


def rewrite(debian: bool) -> None:
    page, appendix = (path.read_text(encoding="utf-8")
                      for path in (PAGE, APPENDIX))
    for suite in NAMES:
        runs = saved_runs(suite, "-debian" if debian else "")
        if not runs:
            print(f"{suite}: no saved run, so its tables stay")
            continue
        print(f"{suite}: {tables.caption(runs)}")
        if suite != "shapes":  # which has no mean to give
            page = replaced(page, suite, summary(runs))
        if runs[0].timings:
            appendix = replaced(appendix, suite, every_input(runs))
    drawing = chart.draw(chart_groups(page))
    for path, content in (PAGE, page), (APPENDIX, appendix), (CHART, drawing):
        path.write_text(content, encoding="utf-8")
        print(f"Wrote {path}")
