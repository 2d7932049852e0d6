#!/usr/bin/env python3
"""Regenerates results/frontier/, one strip at a time. Stop it whenever you like: it resumes.

Each strip is solved into a database of its own, verified, merged in as a summary, and deleted, so the
disk needs room for only the largest. A strip that has a row in costs.csv is done. Each board with three
or more winning moves is then computed again in a strip of another height. To start afresh, delete
everything in results/frontier/ but its README.md.
"""

import argparse
import csv
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from frontier_pages import COSTS, FRONTIER, REPORTS, SUMMARY, read_costs, write_pages
from harness import REPOSITORY, add_binary_option, measure

SQUARE = 23
MAX_SQUARES = 450
STRIPS = [(3, 15000), (4, 3000), (5, 600), (6, 300), (7, 170), (8, 115), (9, 85), (10, 65), (11, 55)]
STRIPS += [(12, 46), (13, 40), (14, 35)]
TALLEST_STRIP = 250


def limits() -> list[str]:
    named = [*STRIPS, (SQUARE, SQUARE)]
    small = [(height, MAX_SQUARES // height) for height in range(1, SQUARE) if height * height <= MAX_SQUARES]
    missing = [(h, w) for h, w in small if not any(h <= height and w <= width for height, width in named)]
    return [f"{height}x{width}" for height, width in sorted(named + missing)]


def solve(chomp: str, limit: str, work: Path) -> None:
    """Solves, verifies and merges what `chomp enumerate LIMIT` names."""
    print(f"solving {limit}", flush=True)
    folder = work / limit.replace(" ", "_")
    folder.mkdir(parents=True, exist_ok=True)
    solved = measure([chomp, "enumerate", *limit.split(), "--db", "strip.db", "--out", "tables"], folder)
    verified = measure([chomp, "verify", "--db", "strip.db"], folder)
    with closing(sqlite3.connect(folder / "strip.db")) as db:
        seconds, positions = db.execute("SELECT sum(seconds), sum(positions_done) FROM runs").fetchone()
        (p_positions,) = db.execute("SELECT sum(n_p_positions) FROM strip_counts").fetchone()
    measure([chomp, "merge", "strip.db", "--summary-only", "--journal", "rollback", "--db", str(SUMMARY)], folder)
    with open(REPORTS, "a") as file:
        # Progress lines start with their time.
        report = [line for line in verified.output.splitlines() if not line[:4].isdigit()]
        print(f"== chomp enumerate {limit}; chomp verify", *report, "", sep="\n", file=file)
    row = {
        "limit": limit,
        "positions": positions,
        "p_positions": p_positions,
        "seconds": round(seconds, 1),
        "peak_memory_bytes": solved.peak_bytes,
        "disk_bytes": (folder / "strip.db").stat().st_size,
        "verify_seconds": round(verified.seconds, 1),
    }
    with open(folder / COSTS.name, "w", newline="") as file:
        writer = csv.DictWriter(file, list(row), lineterminator="\n")
        writer.writeheader()
        writer.writerows([*read_costs(), row])
    shutil.copy(folder / COSTS.name, COSTS.with_suffix(".new"))
    os.replace(COSTS.with_suffix(".new"), COSTS)
    shutil.rmtree(folder)


def second_opinion() -> str | None:
    """The limit that computes again the largest board with three or more moves that only one strip has given."""
    with closing(sqlite3.connect(SUMMARY)) as db:
        query = "SELECT height, width, strip FROM boards WHERE n_winning_moves > 2 AND second_strip IS NULL"
        board = db.execute(f"{query} ORDER BY n_positions DESC").fetchone()
    if board is None:
        return None
    height, width, strip = board
    # Its own height is the cheapest; then turned on its side, which has as many positions.
    other = next(rows for rows in (height, width, height + 1) if rows != strip and rows <= TALLEST_STRIP)
    return f"{height}x{width} --strip-height {other}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("limits", nargs="*", metavar="LIMIT", help="add these, instead of the usual strips")
    parser.add_argument("--work", type=Path, default=REPOSITORY / "data/frontier", help="where each strip is solved")
    parser.add_argument("--pages-only", action="store_true", help="only rewrite the tables, plots and pages")
    add_binary_option(parser)
    options = parser.parse_args()
    chomp, work = str(options.chomp), options.work.resolve()
    FRONTIER.mkdir(parents=True, exist_ok=True)
    if not options.pages_only:
        for limit in options.limits or limits():
            if limit not in [row["limit"] for row in read_costs()]:
                solve(chomp, limit, work)
        while limit := second_opinion():
            solve(chomp, limit, work)
    measure([chomp, "verify", "--db", SUMMARY.name], FRONTIER)
    write_pages(chomp)


if __name__ == "__main__":
    main()
