#!/usr/bin/env python3
"""Times `chomp enumerate --nim-values` against another program, side by side, and compares the values.

The other program is run as `PROGRAM HEIGHT WIDTH`, and must print `height,width,nim_value` for each
board. Each round runs both, in alternating order, and chomp starts from an empty folder.

  scripts/bench_nim_values.py ./nim 16 17 3x1000 --rounds 3
"""

import re
import sys
from pathlib import Path

from harness import Measured, parser_for, print_table, ratios, side_by_side, spread, time_and_memory

Values = dict[tuple[int, int], int]


def values_in(text: str) -> Values:
    """With height <= width. A board that is there both ways must have one value."""
    values: Values = {}
    for row in re.findall(r"^(\d+),(\d+),(\d+)$", text, re.MULTILINE):
        height, width, value = map(int, row)
        if values.setdefault((min(height, width), max(height, width)), value) != value:
            sys.exit(f"{height}x{width} and its mirror have different values")
    return values


def check(folder: Path, _: Measured, other: Measured) -> None:
    ours, theirs = values_in((folder / "out/nim_values.csv").read_text()), values_in(other.output + other.log)
    if not ours or ours != theirs:
        sys.exit(f"the values differ: {sorted(ours.items() ^ theirs.items())[:6]}")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("program", type=Path, help="the other program")
    parser.add_argument("limits", nargs="+", metavar="LIMIT", help="such as 17 or 3x1000")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--threads", default="2", help="chomp's [default: 2]")
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"{options.program} is missing")

    def row(limit: str) -> list[str]:
        height, _, width = limit.partition("x")
        chomp = [str(options.chomp), "enumerate", limit, "--nim-values", "--threads", options.threads, "--out", "out"]
        other = [str(options.program.resolve()), height, width or height]
        ours, theirs = side_by_side([chomp, other], options.rounds, check)
        return [limit, *time_and_memory(ours), *time_and_memory(theirs), spread(ratios(ours, theirs))]

    header = ["limit", "chomp", "memory", "the other", "its memory", "chomp's share of its time"]
    print_table(header, map(row, options.limits))


if __name__ == "__main__":
    main()
