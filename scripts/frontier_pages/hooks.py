"""Which first moves the solved shapes decide, and which of those they confirm. docs/search.md defines the terms."""

import sqlite3
from bisect import bisect_right
from math import comb
from operator import neg

from .prose import Bite, Board

Rows = tuple[int, ...]


def read_rows_of(text: str) -> Rows:
    """Reads a list such as `42^4,4^29`."""
    blocks = (block.partition("^") for block in text.split(",") if block)
    return tuple(int(length) for length, _, power in blocks for _ in range(int(power or 1)))


def mirrored(rows: Rows) -> Rows:
    return tuple(bisect_right(rows, -length, key=neg) for length in range(1, max(rows, default=0) + 1))


def as_computed(shape: Rows, layout: str) -> Rows:
    """The shape or its mirror, whichever the layout describes."""
    rows, _, columns = layout.replace("w", str(shape[0])).partition("|")
    outline = read_rows_of(rows) + mirrored(read_rows_of(columns))
    return shape if outline == shape else mirrored(shape)


def holds(rows: Rows, board: Board, bite: Bite) -> bool:
    """Whether the hook that the bite leaves fits in the rows as it stands."""
    return len(rows) >= board[0] and rows[bite[0] - 2] >= board[1] and rows[board[0] - 1] >= bite[1] - 1


def positions_left(board: Board, bite: Bite) -> int:
    """How many positions fit in the hook that the bite leaves."""
    (height, width), top_rows, low_width = board, bite[0] - 1, bite[1] - 1
    low_rows = height - top_rows
    # The last of the top rows covers the low rows, or cuts them short.
    covering = comb(top_rows + width - low_width, top_rows) * comb(low_rows + low_width, low_rows)
    cut = (comb(top_rows - 1 + width - last, top_rows - 1) * comb(low_rows + last, last) for last in range(low_width))
    return covering + sum(cut) - 1


def is_open(bite: Bite, wins: list[Bite]) -> bool:
    """Two bites cannot both win if one eats the square of the other."""
    return all((bite[0] - row) * (bite[1] - col) < 0 for row, col in wins)


class Hooks:
    def __init__(self, db: sqlite3.Connection) -> None:
        records = db.execute("SELECT shape, layout, second_layout FROM shapes ORDER BY shape").fetchall()
        self.count = len(records)
        ways = (as_computed(read_rows_of(shape), it) for shape, *layouts in records for it in layouts if it)
        self.computed: list[Rows] = list(dict.fromkeys(ways))
        self.wins: dict[Board, list[Bite]] = {}
        """The known moves of each searched board."""
        self.complete: set[Board] = set()
        query = "SELECT * FROM known_winning_moves WHERE hook IS NOT NULL ORDER BY 1, 2, 3"
        self.moves: list[tuple[int, int, int, int, int, str]] = db.execute(query).fetchall()
        for height, width, row, col, complete, _ in self.moves:
            self.wins.setdefault((height, width), []).append((row, col))
            self.complete |= {(height, width)} if complete else set()

    def holding(self, board: Board, bite: Bite) -> tuple[list[Rows], list[Rows]]:
        """The computations that held the bite's hook as it stands, and those that held its mirror."""
        turned = board[::-1], bite[::-1]
        straight = [rows for rows in self.computed if holds(rows, board, bite)]
        return straight, [rows for rows in self.computed if holds(rows, *turned)]

    def is_confirmed(self, board: Board, bite: Bite, *, is_finished: bool = False) -> bool:
        straight, mirror = self.holding(board, bite)
        return any(is_finished or any(one != other for one in straight) for other in mirror)

    def first_undecided_columns(self, board: Board) -> dict[int, int]:
        """For each row from the second: every bite to the left of this column is decided."""
        height, width = board
        first = dict.fromkeys(range(2, height + 1), 2)
        for rows in self.computed:
            spans = len(rows) >= height and rows[0] >= width, len(rows) >= width and rows[0] >= height
            corners = [(bisect_right(rows, -width, key=neg), rows[height - 1])] if spans[0] else []
            corners += [(rows[width - 1], bisect_right(rows, -height, key=neg))] if spans[1] else []
            for top_rows, low_width in corners:
                for row in range(2, min(top_rows + 1, height) + 1):
                    first[row] = max(first[row], min(low_width + 1, width) + 1)
        return first

    def losing(self, board: Board) -> list[Bite]:
        """The bites off the top row and the left column that a solved hook shows to lose."""
        decided = ((row, col) for row, end in self.first_undecided_columns(board).items() for col in range(2, end))
        return [bite for bite in decided if bite not in self.wins.get(board, [])]

    def undecided(self, board: Board) -> list[Bite]:
        """The bites that are neither decided nor ruled out."""
        first, wins = self.first_undecided_columns(board), self.wins.get(board, [])
        bites = ((row, col) for row in first for col in range(first[row], board[1] + 1))
        return [bite for bite in bites if is_open(bite, wins)]

    def cheapest_undecided(self, board: Board) -> tuple[int, Bite] | None:
        """The positions of the smallest hook that is left, and its bite."""
        nearest: list[Bite] = []
        for bite in self.undecided(board):
            # Any other has a hook that holds one of these.
            nearest += [bite] if not nearest or bite[1] < nearest[-1][1] else []
        return min(((positions_left(board, bite), bite) for bite in nearest), default=None)
