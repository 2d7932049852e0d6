"""Solves a strip of finished boards, checks it by samples, and keeps its summary."""

import shutil

from harness import select

from .records import COSTS, REPORTS, SUMMARY, Cost, add_report, add_row, read_rows, replace_text
from .runner import STRIP, Runner, positions_done, time_and_machine

TALLEST_STRIP = 250


def solve(runner: Runner, limit: str) -> bool:
    """Solves, verifies and merges what `chomp enumerate LIMIT` names. Says if that was still to do."""
    if limit in [cost.limit for cost in read_rows(COSTS, Cost)]:
        return False
    folder = runner.folder(limit)
    # The presence of `peak` says that the sweep is over. A run with nothing left to do would show too little memory.
    database, peak = folder / STRIP, folder / "peak_bytes"
    if not peak.exists():
        replace_text(peak, str(runner.enumerate(folder, limit).peak_bytes))
    verified = runner.quick(folder, "verify", "--db", STRIP)
    seconds, cpu, kernel = time_and_machine(database)
    # The largest board of a strip holds all of it. A derived square is no part of the strip.
    ((p_positions,),) = select(database, "SELECT max(n_p_positions) FROM boards WHERE height <= strip")
    runner.add_to_known(database)
    runner.merge(database, SUMMARY)
    add_report(REPORTS, f"chomp enumerate {limit}; chomp verify", verified.report["text"])
    used = seconds, int(peak.read_text()), database.stat().st_size, round(verified.seconds, 1)
    add_row(COSTS, Cost(limit, positions_done(database), p_positions, *used, cpu, kernel))
    shutil.rmtree(folder)
    return True


def second_opinion() -> str | None:
    """The limit that computes again the largest board with three or more moves that only one strip has given."""
    query = "SELECT height, width, strip FROM boards WHERE n_winning_moves > 2 AND second_strip IS NULL"
    if not (boards := select(SUMMARY, f"{query} ORDER BY n_positions DESC")):
        return None
    height, width, strip = boards[0]
    # Its own height is the cheapest; then turned on its side, which has as many positions.
    other = next(rows for rows in (height, width, height + 1) if rows != strip and rows <= TALLEST_STRIP)
    return f"{height}x{width} --strip-height {other}"


def solve_and_confirm(runner: Runner, limit: str) -> bool:
    is_new = solve(runner, limit)
    while (second := second_opinion()) and solve(runner, second):
        is_new = True
    return is_new
