"""All that the pages are made from: the database, the records of the jobs, and the published figures."""

import csv
import shlex
import sqlite3
from dataclasses import dataclass

from frontier_jobs.records import PROOFS, Proof, read_rows
from harness import REPOSITORY

from .hooks import Hooks, Rows, read_rows_of
from .prose import Bite, Board


def published(file: str) -> list[list[str]]:
    """The rows of a file in data/published."""
    return list(csv.reader((REPOSITORY / "data/published" / file).read_text().splitlines()[1:]))


def last_published(file: str) -> int:
    return max(int(row[0]) for row in published(file))


def corners_of(widths: dict[int, int]) -> list[Board]:
    return [(height, width) for height, width in widths.items() if widths.get(height + 1, 0) < width]


def rows_of(proof: Proof) -> Rows:
    limit = proof.limit.split()[0]
    if "," in limit:
        return read_rows_of(limit)
    height, _, width = limit.partition("x")
    return (int(width or height),) * int(height)


def widest(proof: Proof, height: int) -> int:
    """The greatest width at which a board of this height fits in the proof's limit, turned either way."""
    rows = rows_of(proof)
    return max(rows[height - 1] if height <= len(rows) else 0, sum(length >= height for length in rows))


@dataclass
class Search:
    """All the runs of one command."""

    words: str
    positions: int = 0
    seconds: float = 0.0
    is_over: bool = False


def read_searches(db: sqlite3.Connection) -> list[Search]:
    searches: dict[str, Search] = {}
    query = "SELECT command, positions_done, seconds, ending FROM runs WHERE command LIKE 'chomp search %'"
    for command, positions, seconds, ending in db.execute(f"{query} ORDER BY started_at, run_id"):
        words = " ".join(shlex.split(command.partition(" --db ")[0])[2:])
        search = searches.setdefault(words, Search(words))
        search.positions += positions
        search.seconds += seconds
        search.is_over = ending == "done"
    return list(searches.values())


class Evidence:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.widths: dict[int, int] = dict(db.execute("SELECT * FROM solved_widths ORDER BY height"))
        self.corners = corners_of(self.widths)
        self.several: dict[Board, list[Bite]] = {}
        """The moves of each finished board that has more than one."""
        query = "SELECT height, width, bite_row, bite_col FROM several_winning_moves ORDER BY 1, 2, 3"
        for height, width, row, col in db.execute(query):
            self.several.setdefault((height, width), []).append((row, col))
        self.hooks = Hooks(db)
        self.searches = read_searches(db)
        self.proofs = read_rows(PROOFS, Proof)

    def checked_width(self, height: int) -> int:
        """How far the full check has covered the boards of this height."""
        return max((widest(proof, height) for proof in self.proofs), default=0)

    def strips(self, board: Board) -> tuple[int, int | None]:
        query = "SELECT strip, second_strip FROM boards WHERE height = ? AND width = ?"
        first, second = self.db.execute(query, board).fetchone()
        return first, second
