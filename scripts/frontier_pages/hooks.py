"""What chomp says of the solved hooks: which first moves they decide and confirm. docs/search.md defines the terms."""

from dataclasses import dataclass
from math import comb
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness import measure, select

from .prose import Bite, Board, name


def positions_left(board: Board, bite: Bite) -> int:
    """How many positions fit in the hook that the bite leaves."""
    (height, width), top_rows, low_width = board, bite[0] - 1, bite[1] - 1
    low_rows = height - top_rows
    # The last of the top rows covers the low rows, or cuts them short.
    covering = comb(top_rows + width - low_width, top_rows) * comb(low_rows + low_width, low_rows)
    cut = (comb(top_rows - 1 + width - last, top_rows - 1) * comb(low_rows + last, last) for last in range(low_width))
    return covering + sum(cut) - 1


@dataclass(frozen=True)
class Prospects:
    """How far the search of one board has got. A bite is open if no known move rules it out."""

    losing: list[Bite]
    open_and_losing: int
    undecided: int
    cheapest: tuple[int, Bite] | None
    """The positions of the smallest hook that an undecided bite leaves, and that bite."""


class Hooks:
    def __init__(self, chomp: str, database: Path) -> None:
        self.chomp, self.database = chomp, database
        ((self.count,),) = select(database, "SELECT count(*) FROM shapes")
        self.moves = select(database, "SELECT * FROM known_winning_moves WHERE hook IS NOT NULL ORDER BY 1, 2, 3")
        self.complete = {(height, width) for height, width, _, _, complete, _ in self.moves if complete}
        self.wins: dict[Board, list[Bite]] = {}
        """The known moves of each searched board."""
        for height, width, row, col, *_ in self.moves:
            self.wins.setdefault((height, width), []).append((row, col))

    def ask(self, *words: str) -> Any:
        """The report of a search that solves nothing, since no hook has so few positions."""
        options = ["--only", "--max-positions", "1", "--db", str(self.database), "--out", ".", "--format", "json"]
        with TemporaryDirectory() as folder:
            return measure([self.chomp, "search", *words, *options], Path(folder)).report

    def unconfirmed(self, boards: list[Board]) -> set[tuple[int, ...]]:
        """The height, width, row and column of each known move of these boards that is not confirmed."""
        return set(map(tuple, self.ask(*map(name, boards), "--confirm")["unconfirmed_moves"])) if boards else set()

    def is_confirmed(self, board: Board, bite: Bite) -> bool:
        """For the verdict on any one bite, whether it wins or loses."""
        hook = f"{board[1]}^{bite[0] - 1},{bite[1] - 1}^{board[0] - bite[0] + 1}"
        return not self.ask(hook, "--confirm", "--dry-run")["hooks"]

    def prospects(self, board: Board) -> Prospects:
        losing = [(row, col) for _, _, row, col in self.ask(name(board), "--dry-run")["losing_moves"]]
        bites = {(row, col) for row in range(2, board[0] + 1) for col in range(2, board[1] + 1)}
        # Two bites cannot both win if one eats the square of the other.
        for row, col in self.wins.get(board, []):
            bites = {bite for bite in bites if (bite[0] - row) * (bite[1] - col) < 0}
        undecided, nearest = sorted(bites.difference(losing)), list[Bite]()
        for bite in undecided:
            # Any other has a hook that holds one of these.
            nearest += [bite] if not nearest or bite[1] < nearest[-1][1] else []
        cheapest = min(((positions_left(board, bite), bite) for bite in nearest), default=None)
        return Prospects(losing, len(bites) - len(undecided), len(undecided), cheapest)
