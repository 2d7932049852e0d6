"""How well each result is established: by the database and its table `checks`, or by a theorem in results/lean."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path

from frontier_jobs.records import checked_boards
from harness import REPOSITORY, measure, select

from .hooks import Hooks
from .prose import Bite, Board, listed, name


class Standing(IntEnum):
    """A result has the highest that applies."""

    ONCE = 0
    TWICE = 1
    CHECKED = 2
    LEAN = 3

    def words(self, count: int = 1) -> str:
        theorems = "a theorem in Lean" if count == 1 else "theorems in Lean"
        return ["computed once", "computed twice", "fully checked", theorems][self]

    def word(self) -> str:
        """For a narrow column."""
        return ["once", "twice", "checked", "Lean"][self]


def tally(things: str, standings: Iterable[Standing]) -> str:
    """A sentence that says how many of the things have each standing."""
    counts = sorted(Counter(standings).items(), reverse=True)
    total = sum(count for _, count in counts)
    if len(counts) == 1:
        return f"Each of {things.format(f'{total:,}')} is {counts[0][0].words()}."
    parts = (f"{count:,} {'is' if count == 1 else 'are'} {standing.words(count)}" for standing, count in counts)
    return f"Of {things.format(f'{total:,}')}, {listed(parts)}."


def proved_in_lean(pattern: str) -> set[tuple[int, ...]]:
    """The numbers in the names of the theorems that match."""
    texts = (file.read_text(encoding="utf-8") for file in (REPOSITORY / "results/lean/Results").glob("*.lean"))
    return {tuple(map(int, found)) for text in texts for found in re.findall(rf"(?m)^theorem {pattern} ", text)}


class Standings:
    def __init__(self, hooks: Hooks, known: Path) -> None:
        self.hooks, self.known = hooks, known
        self.lean_boards = proved_in_lean(r"board_(\d+)x(\d+)_bites")
        self.lean_moves = proved_in_lean(r"board_(\d+)x(\d+)_wins_(\d+)_(\d+)")
        self.checked = checked_boards(known)
        self.twice = set(select(known, "SELECT height, width FROM boards WHERE second_strip IS NOT NULL"))
        self.is_checked: dict[Board, dict[Bite, bool]] = {}
        """For each known winning move."""
        for row in self.ask("table", "known"):
            board, bite = (int(row["height"]), int(row["width"])), (int(row["bite_row"]), int(row["bite_col"]))
            self.is_checked.setdefault(board, {})[bite] = row.get("checked") == "1"

    def ask(self, *words: str) -> list[dict[str, str]]:
        ran = measure([self.hooks.chomp, *words, "--format", "csv", "--db", self.known.name], self.known.parent)
        return list(csv.DictReader(ran.output.splitlines()))

    def checked_width(self, height: int) -> int:
        """How far the full check has covered the boards of this height, turned either way."""
        limits = (limit for board in self.checked for limit in (board, board[::-1]))
        return max((width for rows, width in limits if rows >= height), default=0)

    def of_board(self, board: Board) -> Standing:
        """Of the whole list of its winning moves."""
        height, width = board = min(board), max(board)
        if board in self.lean_boards:
            return Standing.LEAN
        # A square follows from the board one row lower.
        if width <= self.checked_width(max(height - 1, 1) if height == width else height):
            return Standing.CHECKED
        return Standing.TWICE if board in self.twice else Standing.ONCE

    def of_moves(self, boards: list[Board]) -> dict[Board, list[Standing]]:
        """Of each known winning move. A hook may establish one better than the whole list of its board is."""
        unconfirmed = self.hooks.unconfirmed(boards)

        def alone(board: Board, bite: Bite) -> Standing:
            if board + bite in self.lean_moves:
                return Standing.LEAN
            if self.is_checked[board][bite]:
                return Standing.CHECKED
            return Standing.ONCE if board + bite in unconfirmed else Standing.TWICE

        return {it: [max(self.of_board(it), alone(it, bite)) for bite in self.is_checked[it]] for it in boards}

    def of_verdicts(self, board: Board, bites: list[Bite]) -> list[Standing]:
        """For bites that solved hooks prove to win or to lose."""
        near = f"bite_row BETWEEN 2 AND {max(bites)[0]} AND bite_col BETWEEN 2 AND {max(col for _, col in bites)}"
        query = f"SELECT * FROM first_moves_of('{name(board)}') WHERE {near} AND checked AND proved_by <> 'L theorem'"
        checked = {(int(row["bite_row"]), int(row["bite_col"])) for row in self.ask("sql", query)}
        # (2,2) always cites its theorem, but what it leaves fits in every other hook of the board.
        checked |= {(2, 2)} if checked else set()

        def standing(bite: Bite) -> Standing:
            if bite in checked:
                return Standing.CHECKED
            return Standing.TWICE if self.hooks.is_confirmed(board, bite) else Standing.ONCE

        return [standing(bite) for bite in bites]
