#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws the medians that run.py wrote with --json as an SVG chart, on standard output."""

import argparse
import json
import math
from html import escape
from pathlib import Path

from workloads import JUDGED, WORKLOADS

COLOURS = {"cuda": "#76b900", "llvm-19": "#e69f00", "gcc-12": "#999999", JUDGED: "#0050b0"}
LEFT, TOP, ROW, DECADE, DECADES = 170, 60, 22, 85, 7


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def dot(x: float, y: float, runtime: str) -> str:
    radius = 3.5 if runtime == JUDGED else 6  # smaller, as it often lies on CUDA's
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius}" fill="{COLOURS[runtime]}"/>'


def line(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="#ddd"/>'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    results = json.loads(parser.parse_args().results.read_text())
    rows = [workload for workload in WORKLOADS if workload.target and workload.name in results]
    right, bottom = LEFT + DECADES * DECADE, TOP + len(rows) * ROW

    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{right + 40}" height="{bottom + 45}"'
        ' font-family="sans-serif" font-size="12">\n<rect width="100%" height="100%" fill="white"/>'
    )
    measured = [name for name in COLOURS if any(name in row for row in results.values())]
    for place, runtime in enumerate(measured):
        x = LEFT + place * 110
        print(dot(x, 26, runtime), text(x + 12, 30, runtime, "start"))
    for decade in range(DECADES + 1):
        x = LEFT + decade * DECADE
        print(line(x, TOP - ROW / 2, x, bottom), text(x, bottom + 14, f"{10**decade:,}"))
    print(text((LEFT + right) / 2, bottom + 34, "Median time in µs"))
    for place, workload in enumerate(rows):
        y = TOP + place * ROW
        title = workload.title.replace("`", "")
        print(line(LEFT, y, right, y), text(LEFT - 10, y + 4, title, "end"))
        for runtime in COLOURS:
            time = results[workload.name].get(runtime)
            if isinstance(time, float):
                print(dot(LEFT + DECADE * math.log10(time), y, runtime))
    print("</svg>")


if __name__ == "__main__":
    main()
