"""Runs whose every position is checked by the definition: finished boards again, nim-values, and three long rows."""

import lzma
import re
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from .records import (
    PROOF_REPORTS,
    PROOFS,
    SUMMARY,
    THREE_ROWS,
    Proof,
    add_report,
    add_row,
    csv_text,
    read_rows,
    read_three_rows,
    replace_bytes,
    replace_text,
)
from .runner import Runner
from .strips import DATABASE, time_and_machine


def check_in_full(runner: Runner, folder: Path) -> tuple[str, float]:
    """The report, and the seconds of this check and of those that were stopped before it."""
    spent = folder / "verify_seconds"
    start = time.monotonic() - (float(spent.read_text()) if spent.exists() else 0)
    try:
        report = runner.long(folder, "verify", "--full", "all", "--db", DATABASE).output
    finally:
        replace_text(spent, str(time.monotonic() - start))
    return report, round(time.monotonic() - start, 1)


def prove(runner: Runner, limit: str, keep: Callable[[Path], None]) -> bool:
    """Solves and checks what `chomp enumerate LIMIT` names, and has `keep` save it. Says if that was still to do."""
    if limit in [proof.limit for proof in read_rows(PROOFS, Proof)]:
        return False
    folder = runner.folder(f"full {limit}")
    runner.check_room(folder, limit, DATABASE)
    runner.long(folder, "enumerate", *limit.split(), "--db", DATABASE, "--out", "tables")
    report, verify_seconds = check_in_full(runner, folder)
    (checked,) = re.findall(r"\(--full\) +([\d,]+) position", report)
    seconds, cpu, kernel = time_and_machine(folder / DATABASE)
    disk_bytes = (folder / DATABASE).stat().st_size
    keep(folder)
    add_report(PROOF_REPORTS, f"chomp enumerate {limit}; chomp verify --full all", report)
    add_row(PROOFS, Proof(limit, int(checked.replace(",", "")), seconds, disk_bytes, verify_seconds, cpu, kernel))
    shutil.rmtree(folder)
    return True


def finished_in(database: Path) -> set[tuple[int, int]]:
    if not database.exists():
        return set()
    with closing(sqlite3.connect(database)) as db:
        return set(db.execute("SELECT height, width FROM boards"))


def boards(runner: Runner, limit: str) -> bool:
    def keep(folder: Path) -> None:
        runner.add_to_known(folder / DATABASE)
        if finished_in(folder / DATABASE) - finished_in(SUMMARY):
            runner.merge(folder / DATABASE, SUMMARY)

    return prove(runner, limit, keep)


def nim_values(runner: Runner, limit: str) -> bool:
    return boards(runner, f"{limit} --nim-values")


def keep_three_rows(runner: Runner, folder: Path) -> None:
    """So many boards would swell every table of the summary, so they are packed, and their moves get a file too."""
    runner.add_to_known(folder / DATABASE, "--packed")
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        query = "SELECT width, bite_row, bite_col FROM winning_moves_both_ways WHERE height = 3 ORDER BY 1, 2, 3"
        moves = db.execute(query).fetchall()
    earlier = read_three_rows()
    if earlier[: len(moves)] != moves[: len(earlier)]:
        raise SystemExit(
            f"the moves in {folder / DATABASE} differ from those in {THREE_ROWS}; keep both, and report it"
        )
    if len(moves) > len(earlier):
        replace_bytes(THREE_ROWS, lzma.compress(csv_text([("width", "bite_row", "bite_col"), *moves]).encode()))


def three_rows(runner: Runner, width: str) -> bool:
    return prove(runner, f"3x{width}", lambda folder: keep_three_rows(runner, folder))
