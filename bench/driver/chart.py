"""Draws the manual's tables of ratios as one chart."""

import math
from dataclasses import dataclass
from html import escape

COLOURS = {"g++": "#2a6fb0", "clang": "#d9822b"}


@dataclass
class Row:
    label: str
    means: dict[str, str]  # as printed, for each key of COLOURS that has one


def ratio_of(mean: str) -> float:
    return float(mean.removesuffix("x"))


def text(left: float, top: float, words: str, style: str = "") -> str:
    return f'<text x="{left}" y="{top}"{style}>{escape(words)}</text>'


def draw(groups: dict[str, list[Row]]) -> str:
    """Bars that start at parity on a logarithmic axis: a loss points left."""
    ratios = [ratio_of(mean) for rows in groups.values() for row in rows
              for mean in row.means.values()]
    low = math.floor(math.log2(min([0.5, *ratios])))
    high = math.ceil(math.log2(max([2.0, *ratios])))

    def x(ratio: float) -> float:
        return round(440 + 380 * (math.log2(ratio) - low) / (high - low), 1)

    marks = [text(12, 22, "wirespan's speed over the fastest of the peers "
                          "named (geometric means)", ' font-weight="bold"')]
    for index, (name, colour) in enumerate(COLOURS.items()):
        marks.append(text(700 + 70 * index, 22, f"■ {name}",
                          f' fill="{colour}"'))
    y = 40
    for title, rows in groups.items():
        marks.append(text(12, y + 16, title, ' font-weight="bold"'))
        y += 22
        for row in rows:
            marks.append(text(24, y + 6 * len(row.means) + 4, row.label))
            for compiler, mean in row.means.items():
                start, end = sorted((x(1), x(ratio_of(mean))))
                marks += [f'<rect x="{start}" y="{y}" width="{end - start:.1f}'
                          f'" height="11" fill="{COLOURS[compiler]}"/>',
                          text(end + 4, y + 10, mean, ' font-size="11"')]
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
