"""Runs whose every position is checked by the definition: finished boards again, nim-values, and three long rows."""

import lzma
import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import select

from . import records
from .records import PROOF_REPORTS, PROOFS, SUMMARY, THREE_ROWS, Proof
from .runner import STRIP, Runner, positions_done, time_and_machine

AS_IT_GOES = "--results-only --check"


def prove(runner: Runner, limit: str, keep: Callable[[Path], None]) -> bool:
    """Solves and checks what `chomp enumerate LIMIT` names, and has `keep` save it. Says if that was still to do.

    Unless the limit has `--check`, the full check is left to `verify`, which recomputes nim-values too.
    """
    if limit in [proof.limit for proof in records.read_rows(PROOFS, Proof)]:
        return False
    folder = runner.folder(f"full {limit}")
    runner.enumerate(folder, limit)
    # The time of a check takes in those that were stopped before it.
    database, spent = folder / STRIP, folder / "verify_seconds"
    start = time.monotonic() - (float(spent.read_text()) if spent.exists() else 0)
    verify = ["verify"] if "--check" in limit.split() else ["verify", "--full", "all"]
    try:
        report = (runner.long if "--full" in verify else runner.quick)(folder, *verify, "--db", STRIP).report
    finally:
        verify_seconds = round(time.monotonic() - start, 1)
        records.replace_text(spent, str(verify_seconds))
    full = (int(check["amount"]) for check in report["checks"] if check["check"] == "full")
    checked = sum(full) if "--full" in verify else positions_done(database)
    seconds, cpu, kernel = time_and_machine(database)
    keep(database)
    records.add_report(PROOF_REPORTS, f"chomp enumerate {limit}; chomp {' '.join(verify)}", report["text"])
    records.add_row(PROOFS, Proof(limit, checked, seconds, database.stat().st_size, verify_seconds, cpu, kernel))
    shutil.rmtree(folder)
    return True


def add_boards(runner: Runner, database: Path) -> None:
    runner.add_to_known(database)
    finished = "SELECT height, width FROM boards"
    if not SUMMARY.exists() or set(select(database, finished)) - set(select(SUMMARY, finished)):
        runner.merge(database, SUMMARY)


def boards(runner: Runner, limit: str) -> bool:
    return prove(runner, f"{limit} {AS_IT_GOES}", partial(add_boards, runner))


def nim_values(runner: Runner, limit: str) -> bool:
    return prove(runner, f"{limit} --nim-values", partial(add_boards, runner))


def three_rows(runner: Runner, width: str) -> bool:
    def keep(database: Path) -> None:
        # So many boards would swell every table of the summary, so they are packed, and their moves get a file too.
        runner.add_to_known(database, "--packed")
        query = "SELECT width, bite_row, bite_col FROM winning_moves_both_ways WHERE height = 3 ORDER BY 1, 2, 3"
        moves, earlier = select(database, query), records.read_three_rows()
        if earlier[: len(moves)] != moves[: len(earlier)]:
            raise SystemExit(f"the moves in {database} differ from those in {THREE_ROWS}; keep both, and report it")
        if len(moves) > len(earlier):
            text = records.csv_text([("width", "bite_row", "bite_col"), *moves])
            records.replace_bytes(THREE_ROWS, lzma.compress(text.encode()))

    return prove(runner, f"3x{width} {AS_IT_GOES}", keep)
