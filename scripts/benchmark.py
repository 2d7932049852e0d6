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
import csv
import math
import os
import re
import shlex
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from harness import add_binary_option, measure, spread

Move = tuple[int, ...]


@dataclass(frozen=True)
class Answers:
    moves: frozenset[Move]
    p_positions: int


def sides_of(limit: str) -> tuple[int, int] | None:
    """Those of a board, the shorter first."""
    if not re.fullmatch(r"\d+(x\d+)?", limit):
        return None
    sides = sorted(int(side) for side in limit.split("x"))
    return sides[0], sides[-1]


def read_shape(database: Path) -> Answers:
    with closing(sqlite3.connect(database)) as db:
        return Answers(frozenset(), db.execute("SELECT n_p_positions FROM shapes").fetchone()[0])


def check_tables(ours: Path, folder: Path) -> None:
    for theirs in folder.glob("results/*/*.csv"):
        if theirs.read_bytes() != (ours / theirs.name).read_bytes():
            sys.exit(f"the two programs wrote different tables {theirs.name}")


def read_answers(tables: Path, height: int, width: int) -> Answers:
    def rows(name: str) -> list[Move]:
        with open(tables / name, newline="") as file:
            return [tuple(map(int, row)) for row in list(csv.reader(file))[1:]]

    count = next(row[3] for row in rows("counts.csv") if row[:2] == (height, width))
    return Answers(frozenset(rows("winning_moves.csv")), count)


def check_other(output: str, answers: Answers) -> None:
    listed = {tuple(map(int, line.split(","))) for line in re.findall(r"^\d+,\d+,\d+,\d+$", output, re.MULTILINE)}
    if listed and answers.moves:
        # Some solvers leave out the one-row boards, whose move is plain.
        theirs = {move for move in listed if 1 < move[0] <= move[1]}
        if differing := theirs ^ {move for move in answers.moves if move[0] > 1}:
            sys.exit(f"the winning moves differ: {sorted(differing)[:5]}")
        return
    numbers = {int(number.replace(",", "")) for number in re.findall(r"\d+(?:,\d{3})*", output)}
    # Some solvers count the empty position.
    if not numbers & {answers.p_positions, answers.p_positions + 1}:
        sys.exit(f"the other command printed neither the moves nor the count {answers.p_positions}:\n{output[-500:]}")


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
    runs, others, writes, answers, size = [], [], [], set(), 0
    for round_number in range(options.rounds):
        with tempfile.TemporaryDirectory(dir=options.folder) as name:
            folder = Path(name)
            if theirs and round_number % 2:
                others.append(measure(theirs, folder))
            runs.append(measure(ours, folder))
            if theirs and not round_number % 2:
                others.append(measure(theirs, folder))
            answers.add(read_answers(folder / "ours", *sides) if sides else read_shape(folder / "ours.db"))
            check_tables(folder / "ours", folder)
            size = (folder / "ours.db").stat().st_size
            writes.append(runs[-1].seconds / seconds_to_write(size, folder))
            if round_number == 0:
                subprocess.run([ours[0], "verify", "--db", "ours.db"], cwd=folder, check=True, capture_output=True)
    if len(answers) != 1:
        sys.exit(f"{limit}: the rounds disagree")
    (answer,) = answers
    for other in others:
        check_other(other.output, answer)
    cells = [limit, f"{statistics.median(run.seconds for run in runs):.2f} s"]
    cells += [f"{max(run.peak_bytes for run in runs) / 1e6:.0f} MB", f"{size / 1e6:.0f} MB"]
    cells += [f"{statistics.median(writes):.1f}"]
    if others:
        ratios = [other.seconds / run.seconds for run, other in zip(runs, others, strict=True)]
        cells += [f"{statistics.median(other.seconds for other in others):.2f} s"]
        cells += [f"{max(other.peak_bytes for other in others) / 1e6:.0f} MB"]
        cells += [spread(ratios)]
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("limits", nargs="+", metavar="LIMIT", help="such as 10x42 or 42^4,4^29")
    parser.add_argument("--against", default="", metavar="COMMAND", help="the other command")
    parser.add_argument("--options", default="", help="more options for chomp, as in --options='--memory 512M'")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--folder", help="where the databases go [default: the temporary folder]")
    add_binary_option(parser)
    options = parser.parse_args()
    header = ["limit", "time", "memory", "database", "time over a plain write"]
    header += ["other's time", "other's memory", "other over chomp"] if options.against else []
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for limit in options.limits:
        print(f"| {' | '.join(compare(limit, options))} |", flush=True)


if __name__ == "__main__":
    main()
