#!/usr/bin/env python3
"""Times `chomp enumerate --nim-values` against another program, side by side, and compares the values.

The other program is run as `PROGRAM HEIGHT WIDTH`, and must print `height,width,nim_value` for each
board. Each round runs both, in alternating order, and chomp starts from an empty folder.

  scripts/bench_nim_values.py ./nim 16 17 3x1000 --rounds 3
"""

import argparse
import re
import statistics
import sys
import tempfile
from pathlib import Path

from harness import Measured, add_binary_option, measure, spread

Values = dict[tuple[int, int], int]


def values_in(text: str) -> Values:
    """With height <= width. A board that is there both ways must have one value."""
    values: Values = {}
    for row in re.findall(r"^(\d+),(\d+),(\d+)$", text, re.MULTILINE):
        height, width, value = map(int, row)
        if values.setdefault((min(height, width), max(height, width)), value) != value:
            sys.exit(f"{height}x{width} and its mirror have different values")
    return values


def one_round(chomp: list[str], other: list[str], *, chomp_first: bool) -> tuple[Measured, Measured]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if chomp_first:
            ours, theirs = measure(chomp, folder), measure(other, folder)
        else:
            theirs, ours = measure(other, folder), measure(chomp, folder)
        our_values, their_values = values_in((folder / "out/nim_values.csv").read_text()), values_in(theirs.output)
    if not our_values or our_values != their_values:
        sys.exit(f"the values differ: {sorted(our_values.items() ^ their_values.items())[:6]}")
    return ours, theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, help="the other program")
    parser.add_argument("limits", nargs="+", metavar="LIMIT", help="such as 17 or 3x1000")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--threads", default="2", help="chomp's [default: 2]")
    add_binary_option(parser)
    arguments = parser.parse_args()
    if not arguments.program.is_file():
        parser.error(f"{arguments.program} is missing")
    print("| limit | chomp | memory | the other | its memory | chomp's share of its time |\n|---|---|---|---|---|---|")
    for limit in arguments.limits:
        height, _, width = limit.partition("x")
        options = ["--nim-values", "--threads", arguments.threads, "--out", "out"]
        chomp = [str(arguments.chomp), "enumerate", limit, *options]
        other = [str(arguments.program.resolve()), height, width or height]
        rounds = [one_round(chomp, other, chomp_first=index % 2 == 0) for index in range(arguments.rounds)]
        cells = [f"{height}x{width or height}"]
        for side in zip(*rounds, strict=True):
            cells.append(f"{statistics.median(run.seconds for run in side):.1f} s")
            cells.append(f"{max(run.peak_bytes for run in side) / 1e6:,.0f} MB")
        shares = [ours.seconds / theirs.seconds for ours, theirs in rounds]
        cells.append(spread(shares))
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
