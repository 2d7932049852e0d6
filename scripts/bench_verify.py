#!/usr/bin/env python3
"""Times `chomp verify --full all` against the enumeration of the same limit, side by side.

Each round starts from an empty folder.

  scripts/bench_verify.py 20 4x1000
  scripts/bench_verify.py 20 --memory 512M --solver OTHER_CHOMP
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from harness import Measured, add_binary_option, measure, spread


def one_round(limit: str, options: argparse.Namespace) -> tuple[Measured, Measured]:
    memory = ["--memory", options.memory] if options.memory else []
    with tempfile.TemporaryDirectory() as name:
        solved = measure([str((options.solver or options.chomp).resolve()), "enumerate", limit], Path(name))
        return solved, measure([str(options.chomp), "verify", "--full", "all", *memory], Path(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("limits", nargs="+", metavar="LIMIT", help="such as 20 or 4x1000")
    parser.add_argument("--solver", type=Path, help="the chomp that enumerates [default: the one that checks]")
    parser.add_argument("--memory", help="for the check, such as 512M")
    parser.add_argument("--rounds", type=int, default=3)
    add_binary_option(parser)
    options = parser.parse_args()
    print("| limit | enumeration | full check | its memory | check over enumeration |\n|---|---|---|---|---|")
    for limit in options.limits:
        rounds = [one_round(limit, options) for _ in range(options.rounds)]
        cells = [f"{statistics.median(run.seconds for run in side):.1f} s" for side in zip(*rounds, strict=True)]
        cells.append(f"{max(checked.peak_bytes for _, checked in rounds) / 1e6:.0f} MB")
        ratios = [checked.seconds / solved.seconds for solved, checked in rounds]
        cells.append(spread(ratios, digits=1))
        print(f"| {limit} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
