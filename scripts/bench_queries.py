#!/usr/bin/env python3
"""Measure how fast a census answers questions, and print the figures.

    chomp enumerate 20 --db big.db
    scripts/bench_queries.py target/release/chomp big.db

Every figure is the wall time of a whole process, as the median of several runs with the file cached.
The positions are drawn, seeded and uniformly, from all that fit in the largest stored strip.
"""

import argparse
import json
import math
import random
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import Measured, measure, median_seconds, time_and_memory

LOOKUPS = 200_000
FILE_POSITIONS = 10_000
SINGLE_POSITIONS = 20
STREAMED_ROWS = 20_000_000
Rows = list[int]


@dataclass(frozen=True)
class Chomp:
    command: list[str]
    repeats: int

    def runs(self, *arguments: str) -> list[Measured]:
        return [measure([*self.command, *arguments], Path.cwd(), keep_results=False) for _ in range(self.repeats)]

    def seconds(self, *arguments: str) -> float:
        return median_seconds(self.runs(*arguments))


def random_position(rng: random.Random, height: int, width: int) -> Rows:
    """A position is a lattice path, so choosing where its steps go down is uniform."""
    while True:
        steps = sorted(rng.sample(range(height + width), height))
        rows = [step - index for index, step in enumerate(steps) if step > index]
        if rows:
            return rows[::-1]


def text(rows: Rows) -> str:
    return ",".join(map(str, rows))


def needs_the_census(rows: Rows) -> bool:
    """A theorem settles the outcome of an L, two rows or columns, rectangles and equal arms."""
    return len(rows) > 2 and rows[0] > 2 and rows[1] > 1 and rows[0] not in (rows[-1], len(rows))


def show(name: str, figure: str) -> None:
    print(f"{name:<52}{figure}", flush=True)


def streaming(chomp: Chomp, height: int, width: int, stored: int) -> None:
    rows = min(stored, STREAMED_ROWS)
    for name, columns, board in [
        ("two integer columns", "row1, row2", (height, width)),
        ("the position as text", "position", (height, width)),
        ("the position as text, mirrored", "position", (width, height)),
    ]:
        seconds = chomp.seconds("sql", f"SELECT {columns} FROM p_positions{board} LIMIT {rows}", "--format", "csv")
        show(f"p_positions to CSV, {name}", f"{rows / seconds / 1e6:.1f} million rows/s")
    runs = chomp.runs("sql", f"SELECT count(*) FROM p_positions({height}, {width})")
    show("p_positions, counting them all", f"{stored / median_seconds(runs) / 1e6:.1f} million rows/s")
    # A child's peak starts at this script's size, so this runs first and the figure is an upper bound.
    show("p_positions, peak memory", f"at most {time_and_memory(runs)[1]}")


def analyzing(chomp: Chomp, positions: list[Rows], folder: Path) -> None:
    singles = [chomp.seconds("analyze", text(rows)) for rows in positions[:SINGLE_POSITIONS]]
    show("analyze, one position", f"{1e3 * statistics.median(singles):.1f} ms, at worst {1e3 * max(singles):.1f} ms")
    file = folder / "positions.txt"
    file.write_text("".join(f"{text(rows)}\n" for rows in positions))
    seconds = chomp.seconds("analyze", "--file", str(file), "--format", "json")
    show(f"analyze, a file of {len(positions):,} positions", f"{len(positions) / seconds:,.0f} positions/s")


def looking_up(chomp: Chomp, positions: list[Rows], folder: Path) -> None:
    """Subtracts a query that reads as many positions, but only ones that a theorem settles."""

    def seconds(asked: list[Rows]) -> float:
        file = folder / "lookups.sql"
        listed = json.dumps([text(rows) for rows in asked])
        file.write_text(f"SELECT sum(outcome(value) = 'P') FROM json_each('{listed}')")
        return chomp.seconds("sql", "--file", str(file))

    whole = seconds(positions)
    overhead = seconds([[rows[0]] * len(rows) for rows in positions])
    each = 1e6 / len(positions)
    show(
        "one random stored position", f"{each * (whole - overhead):.1f} us ({each * whole:.1f} us with SQL and parsing)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("chomp", type=Path, help="the binary, built with --release")
    parser.add_argument("database", type=Path, help="a census with its positions")
    parser.add_argument("--repeats", type=int, default=3, help="runs for each figure (default: 3)")
    options = parser.parse_args()
    chomp = Chomp([str(options.chomp.resolve()), "--db", str(options.database)], options.repeats)

    strips = measure([*chomp.command, "status", "--format", "json"], Path.cwd()).report["strips"]
    strips = [strip for strip in strips if min(strip["height"], strip["width"]) > 3]
    if not strips:
        sys.exit(f"{options.database} holds no strip of four rows or more; run `chomp enumerate 20` first")
    largest = max(strips, key=lambda strip: math.comb(strip["height"] + strip["width"], strip["height"]))
    height, width, stored = largest["height"], largest["width"], largest["n_p_positions"]
    show("strip", f"{height}x{width}, {stored:,} P-positions")
    streaming(chomp, height, width, stored)
    show("status", f"{1e3 * chomp.seconds('status'):.1f} ms")

    rng = random.Random(1)
    positions = [random_position(rng, height, width) for _ in range(LOOKUPS)]
    with tempfile.TemporaryDirectory() as folder:
        analyzing(chomp, positions[:FILE_POSITIONS], Path(folder))
        looking_up(chomp, [rows for rows in positions if needs_the_census(rows)], Path(folder))


if __name__ == "__main__":
    main()
