#!/usr/bin/env python3
"""Regenerates results/frontier/, one job at a time. Stop it whenever you like: it resumes.

Each job works in a database of its own, which is checked, merged in as a summary, and deleted. So the disk needs
room for only the largest. One that does not fit is passed over, and named at the end. With no job named, it does
whatever is missing of the usual ones. To start afresh, delete everything in results/frontier/ but its README.md.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path

from frontier_jobs import families, proofs, searches, several, strips
from frontier_jobs.records import SUMMARY, TOO_LARGE, add_row
from frontier_jobs.runner import NoRoom, Runner
from frontier_pages import write_pages
from harness import EXIT_STOPPED, REPOSITORY, Stopped, parser_for

THIN = "4x3000 3x15000 5x600 6x300 7x170 8x115 9x85 10x65 11x55 12x46 13x40 14x35"
# With the others, these hold every board of at most 450 squares.
SMALL = "15x30 16x28 17x26 18x25"
SQUARES = "21x21 23x23 24x24"
# Heights with many boards that have several winning moves, taken further.
WIDER = "13x45 11x62 8x135"
RECORDS = "5x1300 4x9000 6x450 7x250 9x120 10x90 8x170 25x25"
MINUTES_TO_CHECK = "30"
# The boards with two winning moves that only one strip holds.
COMPUTED_ONCE = "7x143 8x89 8x101 11x54 13x36 15x29 15x30 19x24"
SEARCHES = [
    "1003x1003 --only --max-positions 1e12",
    "1003^2,2^1001",
    "1001x1003 --only --max-positions 1e12",
    "100 --max-positions 1e11",
    "200 --max-positions 1e11",
    "1000x1001 --only --confirm --max-positions 1e12",
    "1003^2,2^999 1003,3^1000 1003^3,1^998 --confirm",
    f"{COMPUTED_ONCE} --only --confirm --max-positions 1e13",
    "100 --max-positions 3e11",
    "200 --max-positions 3e11",
    "100 --max-positions 1e12",
    "200 --max-positions 1e12",
    "1003 --several --max-positions 1e11",
    "1003 --several --max-positions 1e12",
    "1003 --several --confirm --max-positions 1e13",
    "1000x1001 1001x1003 --only --check --max-positions 1e12",
    "200 --check --max-positions 1e10",
    "200 --check --max-positions 1e11",
]


def record(runner: Runner, limit: str) -> bool:
    is_new = strips.solve_and_confirm(runner, f"{limit} --results-only")
    return several.check(runner, MINUTES_TO_CHECK) or is_new


# Each says if it added anything.
KINDS: dict[str, Callable[[Runner, str], bool]] = {
    "limits": strips.solve_and_confirm,
    "full": proofs.boards,
    "nim_values": proofs.nim_values,
    "three_rows": proofs.three_rows,
    "search": searches.search,
    "several": several.check,
    "families": families.table,
    "results_only": record,
}
USUAL = {
    "limits": f"{THIN} {SMALL} {SQUARES} {WIDER}".split(),
    "full": ["3x15000", "22x23", "16x28", "18x25", "17x26", "14x35"],
    "nim_values": ["3x3000", "4x300", "300^4,1", "18", "19"],
    "three_rows": ["150000"],
    "search": SEARCHES,
    "several": [MINUTES_TO_CHECK],
    "families": ["250000", "2x100", "3x20"],
    "results_only": RECORDS.split(),
}


def minutes(text: str) -> str:
    return str(float(text))


def read_options() -> argparse.Namespace:
    parser = parser_for(__doc__)
    jobs = parser.add_argument_group("jobs, each of which may be repeated")
    jobs.add_argument("limits", nargs="*", metavar="LIMIT", help="finish the boards within a limit")
    jobs.add_argument("--full", action="append", metavar="LIMIT", help="solve a limit again, and check every position")
    jobs.add_argument("--nim-values", action="append", metavar="LIMIT", help="the same, with its nim-values")
    jobs.add_argument("--three-rows", action="append", metavar="WIDTH", help="the same for 3 x WIDTH, kept apart")
    jobs.add_argument("--search", action="append", metavar="WORDS", help="run `chomp search WORDS`")
    jobs.add_argument(
        "--several",
        action="append",
        type=minutes,
        metavar="MINUTES",
        help="check each board with several moves, or only its moves if that is cheaper and the board takes longer",
    )
    jobs.add_argument("--families", action="append", metavar="LOWER_ROWS", help="list the families within these rows")
    jobs.add_argument(
        "--results-only",
        action="append",
        metavar="LIMIT",
        help=f"finish a limit without its positions, and then do --several {MINUTES_TO_CHECK}",
    )
    parser.add_argument("--work", type=Path, default=REPOSITORY / "data/frontier", help="where each job works")
    parser.add_argument("--memory", metavar="SIZE", help="the most memory that a job uses, such as 16G")
    parser.add_argument("--minutes", type=float, help="stop after about this long, and publish what is done")
    parser.add_argument("--pages-only", action="store_true", help="only rewrite the tables, plots and pages")
    return parser.parse_args()


def publish(runner: Runner) -> None:
    """Leaves the folder fit to commit."""
    if SUMMARY.exists():
        write_pages(runner.chomp)


def run(runner: Runner, jobs: dict[str, list[str]]) -> None:
    too_large = []
    for kind, work in KINDS.items():
        for words in jobs[kind]:
            try:
                if work(runner, words):
                    publish(runner)
                    print(f"published {words}", flush=True)
            except NoRoom as refusal:
                too_large.append(str(refusal))
                add_row(TOO_LARGE, refusal.need)
            except Stopped:
                publish(runner)
                raise
    # A stop may have come between the last job and its pages.
    publish(runner)
    if too_large:
        sys.exit(
            f"{runner.work} has too little room for {' '.join(too_large)}; free some, or name another disk with --work"
        )


def main() -> None:
    options = read_options()
    deadline = None if options.minutes is None else time.monotonic() + 60 * options.minutes
    runner = Runner(str(options.chomp), options.work.resolve(), options.memory, deadline)
    if options.pages_only:
        write_pages(runner.chomp)
        return
    named = {kind: getattr(options, kind) or [] for kind in KINDS}
    run(runner, named if any(named.values()) else USUAL)


if __name__ == "__main__":
    try:
        main()
    except (KeyboardInterrupt, Stopped):
        print("Stopped. The same command resumes.", file=sys.stderr)
        sys.exit(EXIT_STOPPED)
