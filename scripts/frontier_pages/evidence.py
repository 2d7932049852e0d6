"""All that the pages are made from: the database, the records of the jobs, and the published figures."""

import csv
import shlex
import sqlite3
from pathlib import Path

from harness import REPOSITORY

from .hooks import Hooks
from .prose import Bite, Board
from .standing import Standings

IS_SEARCH = "command LIKE 'chomp search %'"


def published(file: str) -> list[list[str]]:
    """The rows of a file in data/published."""
    return list(csv.reader((REPOSITORY / "data/published" / file).read_text().splitlines()[1:]))


def last_published(file: str) -> int:
    return max(int(row[0]) for row in published(file))


def corners_of(widths: dict[int, int]) -> list[Board]:
    return [(height, width) for height, width in widths.items() if widths.get(height + 1, 0) < width]


def rows_of(limit: str) -> tuple[int, ...]:
    """Reads `10x42`, `19` or `42^4,4^29`, and passes over any options after it."""
    limit = limit.split()[0]
    if "," in limit or "^" in limit:
        blocks = (block.partition("^") for block in limit.split(","))
        return tuple(int(length) for length, _, power in blocks for _ in range(int(power or 1)))
    height, _, width = limit.partition("x")
    return (int(width or height),) * int(height)


class Evidence:
    def __init__(self, chomp: str, known: Path) -> None:
        self.db = db = sqlite3.connect(known)
        self.widths: dict[int, int] = dict(db.execute("SELECT * FROM solved_widths ORDER BY height"))
        self.corners = corners_of(self.widths)
        self.several: dict[Board, list[Bite]] = {}
        """The moves of each finished board that has more than one."""
        query = "SELECT height, width, bite_row, bite_col FROM several_winning_moves ORDER BY 1, 2, 3"
        for height, width, row, col in db.execute(query):
            self.several.setdefault((height, width), []).append((row, col))
        self.hooks = Hooks(chomp, known)
        self.unconfirmed = self.hooks.unconfirmed([*self.several, *self.hooks.wins])
        self.standings = Standings(self.hooks, known)

    def finished(self) -> list[Board]:
        return [(height, width) for height, last in self.widths.items() for width in range(height, last + 1)]

    def finished_runs(self, condition: str) -> list[str]:
        """The limits and options of each run that meets a condition and ran to its end, up to its `--db`."""
        commands = self.db.execute(f"SELECT command FROM runs WHERE {condition} AND ending = 'done'")
        return [" ".join(shlex.split(command.partition(" --db ")[0])[2:]) for (command,) in commands]

    def effort(self, condition: str = "1") -> tuple[float, float]:
        """The positions and the seconds of the searches that meet a condition."""
        query = f"SELECT total(positions_done), total(seconds) FROM runs WHERE {IS_SEARCH} AND {condition}"
        positions, seconds = self.db.execute(query).fetchone()
        return positions, seconds

    def strips(self, board: Board) -> tuple[int, int | None]:
        query = "SELECT strip, second_strip FROM boards WHERE height = ? AND width = ?"
        first, second = self.db.execute(query, board).fetchone()
        return first, second
