"""The README repeats some rows of docs/performance.md."""

from math import comb

from harness import REPOSITORY

from .evidence import rows_of
from .hooks import positions_left
from .prose import Table

HEADLINE_LIMITS = ["16x16", "10x42", "21x21", "3x50000", "`1001^2,2^999`"]


def positions_in_words(limit: str) -> str:
    rows = rows_of(limit.strip("`"))
    board, bite = (len(rows), rows[0]), (rows.count(rows[0]) + 1, rows[-1] + 1)
    count = comb(sum(board), board[0]) - 1 if "x" in limit else positions_left(board, bite)
    thousands = (len(str(count)) - 1) // 3
    return f"{count / 1000**thousands:.0f} {['million', 'billion', 'trillion'][thousands - 2]}"


def headline_speeds() -> Table:
    lines = (REPOSITORY / "docs/performance.md").read_text(encoding="utf-8").splitlines()

    def row(limit: str) -> list[str]:
        _, time, _, database, *_ = next(it for it in lines if it.startswith(f"| {limit} |"))[2:].split(" | ")
        return [limit, positions_in_words(limit), time, database]

    return Table(["limit", "positions that fit", "time", "database"], [row(limit) for limit in HEADLINE_LIMITS])
