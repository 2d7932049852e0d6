"""Solves a strip of finished boards, checks it by samples, and keeps its summary."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from .records import COSTS, REPORTS, SUMMARY, Cost, add_report, add_row, read_rows, replace_text
from .runner import Runner

DATABASE = "strip.db"
TALLEST_STRIP = 250


def forecast(runner: Runner, folder: Path, limit: str) -> tuple[str, str, str]:
    """The time, memory and disk of the whole of the work, whatever an earlier run has done of it."""
    output = runner.quick(folder, "enumerate", *limit.split(), "--dry-run", "--db", "none.db").output
    foreseen = dict(re.findall(r"(?m)^(\w+) +about (.+?)(?: \(| more| on )", output))
    return foreseen["time"], foreseen["memory"], foreseen["disk"]


def time_and_machine(database: Path) -> tuple[float, str, str]:
    """The seconds of all its runs, and the CPU and kernel of the longest."""
    with closing(sqlite3.connect(database)) as db:
        (seconds,) = db.execute("SELECT sum(seconds) FROM runs").fetchone()
        cpu, kernel = db.execute("SELECT cpu, kernel FROM runs ORDER BY seconds DESC").fetchone()
    return round(seconds, 1), cpu, kernel


def solve(runner: Runner, limit: str) -> bool:
    """Solves, verifies and merges what `chomp enumerate LIMIT` names. Says if that was still to do."""
    if limit in [cost.limit for cost in read_rows(COSTS, Cost)]:
        return False
    folder = runner.folder(limit)
    runner.check_room(folder, limit, DATABASE)
    foreseen = forecast(runner, folder, limit)
    # Its presence says that the sweep is over. A run with nothing left to do would show too little memory.
    peak = folder / "peak_bytes"
    if not peak.exists():
        solved = runner.long(folder, "enumerate", *limit.split(), "--db", DATABASE, "--out", "tables")
        replace_text(peak, str(solved.peak_bytes))
    verified = runner.quick(folder, "verify", "--db", DATABASE)
    seconds, cpu, kernel = time_and_machine(folder / DATABASE)
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        (positions,) = db.execute("SELECT sum(positions_done) FROM runs").fetchone()
        (p_positions,) = db.execute("SELECT sum(n_p_positions) FROM strip_counts").fetchone()
    runner.add_to_known(folder / DATABASE)
    runner.merge(folder / DATABASE, SUMMARY)
    add_report(REPORTS, f"chomp enumerate {limit}; chomp verify", verified.output)
    used = seconds, int(peak.read_text()), (folder / DATABASE).stat().st_size, round(verified.seconds, 1)
    add_row(COSTS, Cost(limit, positions, p_positions, *used, cpu, kernel, *foreseen))
    shutil.rmtree(folder)
    return True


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


def solve_and_confirm(runner: Runner, limit: str) -> bool:
    is_new = solve(runner, limit)
    while (second := second_opinion()) and solve(runner, second):
        is_new = True
    return is_new
