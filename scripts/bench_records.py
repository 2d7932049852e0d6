#!/usr/bin/env python3
"""Times `chomp enumerate` with some options against the same without them, side by side, and watches the disk.

Both must write the same tables. The forecast of the dry run is in brackets.

  scripts/bench_records.py 21 10x42 --with=--results-only
  scripts/bench_records.py 21 42^4,4^29 --with=--check --both=--results-only
"""

import contextlib
import shlex
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import Measured, measure, median_seconds, parser_for, print_table, ratios, select, spread, time_and_memory

RESULTS = ["SELECT * FROM winning_moves ORDER BY 1, 2, 3", "SELECT n_p_positions FROM boards ORDER BY height, width"]
RESULTS += ["SELECT * FROM shape_verdicts"]


def bytes_in(folder: Path) -> int:
    total = 0
    for file in folder.rglob("*"):
        with contextlib.suppress(FileNotFoundError):
            total += file.stat().st_size
    return total


def watched(command: list[str]) -> tuple[Measured, int, int, list[object]]:
    """The run, the most that it had on the disk, the size of its database, and its results."""
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(1) as pool:
        running, most, database = pool.submit(measure, command, Path(name)), 0, Path(name, "data/chomp.db")
        while not running.done():
            most = max(most, bytes_in(database.parent))
            time.sleep(0.1)
        size = database.stat().st_size
        return running.result(), max(most, size), size, [select(database, query) for query in RESULTS]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("limits", nargs="+", metavar="LIMIT")
    parser.add_argument("--with", dest="tried", required=True, metavar="OPTIONS")
    parser.add_argument("--both", default="", metavar="OPTIONS", help="for both sides")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    def row(limit: str) -> list[str]:
        plain = [str(options.chomp), "enumerate", limit, *shlex.split(options.both)]
        commands = [plain + shlex.split(options.tried), plain]
        with tempfile.TemporaryDirectory() as empty:
            forecast = measure([*commands[0], "--dry-run", "--format", "json"], Path(empty)).report
        turns = [1 - 2 * (number % 2) for number in range(options.rounds)]
        ours, theirs = zip(*([watched(it) for it in commands[::turn]][::turn] for turn in turns), strict=True)
        if any(run[3] != theirs[0][3] for run in ours):
            sys.exit(f"the results of {limit} differ")
        runs, others, most = [it[0] for it in ours], [it[0] for it in theirs], max(it[1] for it in ours)
        seconds, memory = time_and_memory(runs)
        disk = f"{most / 1e6:,.0f} MB ({forecast['disk_bytes'] / 1e6:,.0f})"
        shares = [f"{median_seconds(others):.2f} s", spread(ratios(runs, others)), f"{most / theirs[0][2]:.0%}"]
        return [limit, f"{seconds} ({forecast['seconds']:.1f})", memory, disk, *shares]

    header = [
        "limit",
        "time",
        "memory",
        "most disk",
        "time without",
        "ratio of times",
        "disk over the other's database",
    ]
    print_table(header, map(row, options.limits))


if __name__ == "__main__":
    main()
