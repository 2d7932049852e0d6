#!/usr/bin/env python3
"""Regenerates results/frontier/, one strip at a time. Stop it whenever you like: it resumes.

Each strip is solved into a database of its own, verified, merged in as a summary, and deleted, so the
disk needs room for only the largest. One that does not fit is passed over, and named at the end. A strip
that has a row in costs.csv is done. Each board with three or more winning moves is computed again in a
strip of another height. To start afresh, delete everything in results/frontier/ but its README.md.
"""

import argparse
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from dataclasses import astuple
from pathlib import Path

from frontier_costs import Cost, add_cost, forecast, read_costs, replace_text
from frontier_pages import COSTS, FRONTIER, REPORTS, SUMMARY, write_pages
from harness import REPOSITORY, add_binary_option, measure

THIN = "4x3000 3x15000 5x600 6x300 7x170 8x115 9x85 10x65 11x55 12x46 13x40 14x35"
# With the others, these hold every board of at most 450 squares.
SMALL = "15x30 16x28 17x26 18x25"
SQUARES = "21x21 23x23 24x24"
# Heights with many boards that have several winning moves, taken further.
WIDER = "13x45 11x62 8x135"
LIMITS = f"{THIN} {SMALL} {SQUARES} {WIDER}".split()
TALLEST_STRIP = 250


def record_report(limit: str, output: str) -> None:
    """Keeps one report for each limit, even if a stop had it verified twice."""
    heading = f"== chomp enumerate {limit}; chomp verify\n"
    earlier = re.split(r"(?m)^(?=== )", REPORTS.read_text(encoding="utf-8")) if REPORTS.exists() else []
    replace_text(REPORTS, "".join(text for text in earlier if not text.startswith(heading)) + f"{heading}{output}\n")


def fits_on_disk(chomp: str, limit: str, folder: Path) -> bool:
    dry_run = measure([chomp, "enumerate", *limit.split(), "--dry-run", "--db", "strip.db"], folder)
    return "would be refused: this needs" not in dry_run.output


def solve(chomp: str, limit: str, work: Path) -> bool:
    """Solves, verifies and merges what `chomp enumerate LIMIT` names. Says if there was room for it."""
    folder = work / limit.replace(" ", "_")
    folder.mkdir(parents=True, exist_ok=True)
    if not fits_on_disk(chomp, limit, folder):
        return False
    enumerate_command = [chomp, "enumerate", *limit.split()]
    foreseen = forecast(enumerate_command, folder)
    # Its presence says that the sweep is over. A run with nothing left to do would show too little memory.
    peak = folder / "peak_bytes"
    if not peak.exists():
        solved = measure([*enumerate_command, "--db", "strip.db", "--out", "tables"], folder, show_log=True)
        replace_text(peak, str(solved.peak_bytes))
    verified = measure([chomp, "verify", "--db", "strip.db"], folder, show_log=True)
    with closing(sqlite3.connect(folder / "strip.db")) as db:
        seconds, positions = db.execute("SELECT sum(seconds), sum(positions_done) FROM runs").fetchone()
        cpu, kernel = db.execute("SELECT cpu, kernel FROM runs ORDER BY seconds DESC").fetchone()
        (p_positions,) = db.execute("SELECT sum(n_p_positions) FROM strip_counts").fetchone()
    measure([chomp, "merge", "strip.db", "--summary-only", "--journal", "rollback", "--db", str(SUMMARY)], folder)
    record_report(limit, verified.output)
    used = round(seconds, 1), int(peak.read_text()), (folder / "strip.db").stat().st_size, round(verified.seconds, 1)
    add_cost(COSTS, Cost(limit, positions, p_positions, *used, cpu, kernel, *astuple(foreseen)))
    shutil.rmtree(folder)
    return True


def second_opinion() -> str | None:
    """The limit that computes again the largest board with three or more moves that only one strip has given."""
    if not SUMMARY.exists():
        return None
    with closing(sqlite3.connect(SUMMARY)) as db:
        query = "SELECT height, width, strip FROM boards WHERE n_winning_moves > 2 AND second_strip IS NULL"
        board = db.execute(f"{query} ORDER BY n_positions DESC").fetchone()
    if board is None:
        return None
    height, width, strip = board
    # Its own height is the cheapest; then turned on its side, which has as many positions.
    other = next(rows for rows in (height, width, height + 1) if rows != strip and rows <= TALLEST_STRIP)
    return f"{height}x{width} --strip-height {other}"


def publish(chomp: str, work: Path) -> None:
    """Confirms what is new, and leaves the folder fit to commit."""
    while limit := second_opinion():
        if not solve(chomp, limit, work):
            sys.exit(f"{work} has too little room to confirm {limit}; free some, or name another disk with --work")
    measure([chomp, "verify", "--db", SUMMARY.name], FRONTIER)
    write_pages(chomp)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("limits", nargs="*", metavar="LIMIT", help="add these, instead of the usual strips")
    parser.add_argument("--work", type=Path, default=REPOSITORY / "data/frontier", help="where each strip is solved")
    parser.add_argument("--pages-only", action="store_true", help="only rewrite the tables, plots and pages")
    add_binary_option(parser)
    options = parser.parse_args()
    chomp, work = str(options.chomp), options.work.resolve()
    if options.pages_only:
        write_pages(chomp)
        return
    too_large = []
    for limit in options.limits or LIMITS:
        if limit in [cost.limit for cost in read_costs(COSTS)]:
            continue
        if solve(chomp, limit, work):
            publish(chomp, work)
            print(f"published {limit}", flush=True)
        else:
            too_large.append(limit)
    # A stop may have come between the last strip and its pages.
    if SUMMARY.exists():
        publish(chomp, work)
    if too_large:
        sys.exit(f"{work} has too little room for {' '.join(too_large)}; free some, or name another disk with --work")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        print("Stopped. The same command resumes.", file=sys.stderr)
        sys.exit(3)
