#!/usr/bin/env python3
"""Turns the figures of `keel_bench --json` into a Markdown table and an SVG chart of ratios."""

import argparse
import json
import math
import os
import re
import sys
from html import escape
from pathlib import Path
from typing import Any, NamedTuple, Optional
from urllib.parse import quote

FIGURES_BEGIN, FIGURES_END = "<!-- figures -->\n", "<!-- end of figures -->\n"

WIDTH, LINE, TOP = 860, 20, 56
PLOT_LEFT, PLOT_RIGHT, PEER_LEFT = 200, 620, 670
# The axis is logarithmic, so that twice as fast and half as fast are bars of one length.
TICKS = (0.0625, 0.125, 0.25, 0.5, 1, 2, 4, 8, 16)
MET, SHORT, FAINT = "#2b7bba", "#e08214", "#666666"


class Row(NamedTuple):
    name: str
    group: str
    unit: str
    keel: float
    peer: float
    peer_name: str
    goal: float

    @property
    def ratio(self) -> float:
        return self.peer / self.keel

    @property
    def is_met(self) -> bool:
        return self.ratio >= self.goal


Groups = dict[str, list[Row]]
Definitions = dict[str, dict[str, Any]]


def read_definitions(folder: Path) -> Definitions:
    """The group and the goal of each BENCH_ROW, which the figures leave out."""
    definitions = {}
    for path in folder.rglob("*.c*"):
        for name, fields in re.findall(
            r"^BENCH_ROW\((\w+),(.*?)\);", path.read_text("utf-8"), re.M | re.S
        ):
            group = re.search(r'\.group =\s*"(\w+)"', fields)
            goal = re.search(r"\.goal =\s*([\d.]+)", fields)
            if group and goal:
                definitions[name] = {"group": group[1], "goal": float(goal[1])}
    return definitions


def read_groups(path: Path, definitions: Definitions) -> Groups:
    """The rows of each group, in the order of the file."""
    groups: Groups = {}
    for figures in json.loads(path.read_text("utf-8-sig")):
        if figures["name"] not in definitions:
            raise ValueError(f"no BENCH_ROW defines {figures['name']}; measure again")
        row = Row(**figures, **definitions[figures["name"]])
        if not (0 < row.keel < math.inf and 0 < row.peer < math.inf):
            raise ValueError(f"the figures of {row.name} must be above zero")
        groups.setdefault(row.group, []).append(row)
    if not groups:
        raise ValueError("it has no rows")
    return groups


def rounded(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}"


def table(groups: Groups) -> str:
    lines = [
        "| Row | Keel | Peer | Unit | Ratio | Goal | Against |",
        "|---|--:|--:|---|--:|--:|---|",
    ]
    for group, rows in groups.items():
        lines.append(f"| **{group}** | | | | | | |")
        for row in rows:
            goal = f"{row.goal:g}" if row.is_met else f"**short of {row.goal:g}**"
            peer_name = re.sub(r"[\\|*_`<\[]", r"\\\g<0>", row.peer_name)
            lines.append(
                f"| `{row.name}` | {rounded(row.keel)} | {rounded(row.peer)} | {row.unit} "
                f"| {rounded(row.ratio)} | {goal} | {peer_name} |"
            )
    return "\n".join(lines) + "\n"


def x_of(ratio: float) -> float:
    low, high = TICKS[0], TICKS[-1]
    share = math.log(min(max(ratio, low), high) / low) / math.log(high / low)
    return round(PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT), 1)


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y + 4}" {attributes}>{escape(words)}</text>'


def box(left: float, right: float, y: float, height: float, color: str) -> str:
    return (
        f'<rect x="{left:g}" y="{y - height / 2:g}" width="{right - left:g}" '
        f'height="{height}" fill="{color}"/>'
    )


def bar(row: Row, y: float) -> list[str]:
    left, right = sorted((x_of(1), x_of(row.ratio)))
    goal = x_of(row.goal)
    return [
        text(PLOT_LEFT - 16, y, row.name, 'text-anchor="end"'),
        box(left, right, y, 12, MET if row.is_met else SHORT),
        box(goal - 1, goal + 1, y, 16, "black"),
        text(PEER_LEFT - 10, y, rounded(row.ratio), 'text-anchor="end"'),
        text(PEER_LEFT, y, row.peer_name, f'fill="{FAINT}"'),
    ]


def chart(groups: Groups) -> str:
    height = TOP + LINE * sum(len(rows) + 1 for rows in groups.values())
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" '
        'font-family="Helvetica, Arial, sans-serif" font-size="12">',
        box(0, WIDTH, height / 2, height, "white"),
        text(
            10,
            14,
            "The peer's figure divided by Keel's: right of 1, Keel wins",
            'font-weight="bold"',
        ),
    ]
    for x, width, color, meaning in (
        (480, 12, MET, "goal met"),
        (570, 12, SHORT, "short of it"),
        (PEER_LEFT, 2, "black", "the goal"),
    ):
        parts += [box(x, x + width, 14, 12, color), text(x + width + 5, 14, meaning)]
    for tick in TICKS:
        parts += [
            text(x_of(tick), TOP - 14, f"{tick:g}", f'text-anchor="middle" fill="{FAINT}"'),
            f'<path d="M{x_of(tick)} {TOP - 4}V{height - 8}" '
            f'stroke="{FAINT if tick == 1 else "#dddddd"}"/>',
        ]
    y = TOP
    for group, rows in groups.items():
        parts.append(text(10, y, group, 'font-weight="bold"'))
        for row in rows:
            y += LINE
            parts += bar(row, y)
        y += LINE
    return "\n".join(parts) + "\n</svg>\n"


def filled_page(page: Path, chart_path: Optional[Path], groups: Groups) -> str:
    before, _, rest = page.read_text("utf-8").partition(FIGURES_BEGIN)
    _, end, after = rest.partition(FIGURES_END)
    if not end:
        raise ValueError(f"it lacks the lines {FIGURES_BEGIN.strip()} and {FIGURES_END.strip()}")
    figures = table(groups)
    if chart_path:
        link = quote(os.path.relpath(chart_path, page.parent))
        figures = f"![The ratio of each row]({link})\n\n{figures}"
    return f"{before}{FIGURES_BEGIN}\n{figures}\n{FIGURES_END}{after}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, help="what keel_bench --json wrote")
    parser.add_argument("--chart", type=Path, help="the SVG file to write")
    parser.add_argument(
        "--page", type=Path, help="the page whose figures to replace (default: print them)"
    )
    options = parser.parse_args()
    definitions = read_definitions(Path(__file__).parent / "rows")
    at_fault = options.figures
    try:
        groups = read_groups(options.figures, definitions)
        at_fault = options.page
        page = options.page and filled_page(options.page, options.chart, groups)
        if options.chart:
            options.chart.write_text(chart(groups), "utf-8")
        if page:
            options.page.write_text(page, "utf-8")
        else:
            print(table(groups), end="")
    except OSError as error:
        sys.exit(f"{error.filename}: error: {error.strerror}")
    except ValueError as error:
        sys.exit(f"{at_fault}: error: {error}")
    except (KeyError, TypeError):
        sys.exit(f"{at_fault}: error: this is not what keel_bench --json writes")


if __name__ == "__main__":
    main()
