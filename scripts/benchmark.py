#!/usr/bin/env python3
"""Times `chomp enumerate` against any other command, side by side, and checks the answers.

Each round runs both, in alternating order, in a fresh folder: chomp writes a new database and its
tables with default durability. In the other command, {height}, {width}, {limit} and {chomp} are
filled in. Its output must agree with chomp's: lines of `height,width,row,col` are compared as winning
moves, and otherwise it must print the number of P-positions. For a shape it must print that number.
If it is another chomp, its CSV tables must be the same, byte for byte.

  scripts/benchmark.py 10x42 18x19 --against './solver {height} {width}'
  scripts/benchmark.py 42^4,4^29 --against './solver 33 42 4 4'
  scripts/benchmark.py 18x19 --against '{chomp} enumerate {limit} --threads 1'
  scripts/benchmark.py 10x42 --against 'env CHOMP_KERNEL=portable {chomp} enumerate {limit}'
"""

import argparse
import math
import os
import re
import shlex
import statistics
import sys
import time
from pathlib import Path

from harness import Measured, measure, parser_for, print_table, ratios, select, side_by_side, spread, time_and_memory

Answers = tuple[frozenset[tuple[int, ...]], int]
"""The winning moves, and the number of P-positions."""


def sides_of(limit: str) -> tuple[int, int] | None:
    """Those of a board, the shorter first."""
    if not re.fullmatch(r"\d+(x\d+)?", limit):
        return None
    sides = sorted(int(side) for side in limit.split("x"))
    return sides[0], sides[-1]


def read_answers(database: Path, sides: tuple[int, int] | None) -> Answers:
    source = f"boards WHERE (height, width) = {sides}" if sides else "shapes"
    ((count,),) = select(database, f"SELECT n_p_positions FROM {source}")
    return frozenset(select(database, "SELECT height, width, bite_row, bite_col FROM winning_moves")), count


def check_other(folder: Path, output: str, answers: Answers) -> None:
    for table in folder.glob("results/*/*.csv"):
        if table.read_bytes() != (folder / "ours" / table.name).read_bytes():
            sys.exit(f"the two programs wrote different tables {table.name}")
    moves, count = answers
    listed = {tuple(map(int, line.split(","))) for line in re.findall(r"^\d+,\d+,\d+,\d+$", output, re.MULTILINE)}
    if listed and moves:
        # Some solvers leave out the one-row boards, whose move is plain.
        theirs = {move for move in listed if 1 < move[0] <= move[1]}
        if differing := theirs ^ {move for move in moves if move[0] > 1}:
            sys.exit(f"the winning moves differ: {sorted(differing)[:5]}")
        return
    numbers = {int(number.replace(",", "")) for number in re.findall(r"\d+(?:,\d{3})*", output)}
    # Some solvers count the empty position.
    if not numbers & {count, count + 1}:
        sys.exit(f"the other command printed neither the moves nor the count {count}:\n{output[-500:]}")


def seconds_to_write(size: int, folder: Path) -> float:
    block = os.urandom(1 << 20)
    started = time.perf_counter()
    with open(folder / "plain", "wb", buffering=0) as file:
        for _ in range(math.ceil(size / len(block))):
            file.write(block)
        os.fsync(file.fileno())
    return time.perf_counter() - started


def compare(limit: str, options: argparse.Namespace) -> list[str]:
    sides = sides_of(limit)
    ours = [str(options.chomp), "enumerate", limit, "--db", "ours.db", "--out", "ours", *shlex.split(options.options)]
    fields = {"limit": limit, "chomp": options.chomp} | dict(zip(["height", "width"], sides or (), strict=False))
    theirs = [word.format(**fields) for word in shlex.split(options.against)]
    if theirs and Path(theirs[0]).exists():
        theirs[0] = str(Path(theirs[0]).resolve())
    answers, sizes, writes = [], [], []

    def check(folder: Path, run: Measured, other: Measured | None = None) -> None:
        answers.append(read_answers(folder / "ours.db", sides))
        sizes.append((folder / "ours.db").stat().st_size)
        writes.append(run.seconds / seconds_to_write(sizes[-1], folder))
        if len(answers) == 1:
            measure([ours[0], "verify", "--db", "ours.db"], folder)
        elif answers[-1] != answers[0]:
            sys.exit(f"{limit}: the rounds disagree")
        if other:
            check_other(folder, other.output + other.log, answers[0])

    runs, *others = side_by_side([ours, theirs] if theirs else [ours], options.rounds, check, within=options.folder)
    cells = [limit, *time_and_memory(runs), f"{sizes[-1] / 1e6:.0f} MB", f"{statistics.median(writes):.1f}"]
    return [*cells, *time_and_memory(others[0]), spread(ratios(others[0], runs))] if others else cells


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("limits", nargs="+", metavar="LIMIT", help="such as 10x42 or 42^4,4^29")
    parser.add_argument("--against", default="", metavar="COMMAND", help="the other command")
    parser.add_argument("--options", default="", help="more options for chomp, as in --options='--memory 512M'")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--folder", help="where the databases go [default: the temporary folder]")
    options = parser.parse_args()
    header = ["limit", "time", "memory", "database", "time over a plain write"]
    header += ["other's time", "other's memory", "other over chomp"] if options.against else []
    print_table(header, (compare(limit, options) for limit in options.limits))


if __name__ == "__main__":
    main()
