"""What the frontier's summary database shows, as Markdown."""

import csv
import sqlite3
import textwrap
from collections.abc import Iterable

from harness import REPOSITORY

PUBLISHED_MOVES = ["several_winning_moves.csv", "kitatai_winning_moves.csv"]

Board = tuple[int, int]


def table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def paragraph(text: str) -> str:
    return textwrap.fill(text, 120, subsequent_indent="  " if text.startswith("- ") else "", break_on_hyphens=False)


def name(board: Board) -> str:
    return f"{board[0]}x{board[1]}"


def names(boards: Iterable[Board]) -> str:
    return ", ".join(map(name, boards))


def squares(board: Board) -> int:
    return board[0] * board[1]


def published_boards() -> set[Board]:
    """Each file has a heading, and then rows that start with a height and a width."""
    files = [(REPOSITORY / "data/published" / file).read_text().splitlines()[1:] for file in PUBLISHED_MOVES]
    return {(int(height), int(width)) for lines in files for height, width, *_ in csv.reader(lines)}


class Findings:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.widths: dict[int, int] = dict(db.execute("SELECT * FROM solved_widths ORDER BY height"))
        self.corners = [(h, w) for h, w in self.widths.items() if self.widths.get(h + 1, 0) < w]
        self.by_moves: dict[int, int] = dict(db.execute("SELECT n_winning_moves, count(*) FROM boards GROUP BY 1"))
        query = "SELECT height, width, n_winning_moves FROM boards WHERE n_winning_moves > 1 ORDER BY height, width"
        self.several: dict[Board, int] = {(height, width): moves for height, width, moves in db.execute(query)}
        self.triples = sorted((board for board, moves in self.several.items() if moves > 2), key=squares)
        self.new = self.several.keys() - published_boards()

    def squares_covered(self) -> int:
        heights = range(1, len(self.widths) + 2)
        return min(height * max(self.widths.get(height, 0) + 1, height) for height in heights) - 1

    def smallest(self) -> str:
        covered = self.squares_covered()
        fact = f"Every board of at most {covered} squares is solved"
        if not self.triples or squares(self.triples[0]) > covered:
            return f"{fact}."
        tied = [board for board in self.triples if squares(board) == squares(self.triples[0])]
        verdict = "is the smallest board" if len(tied) == 1 else "are the smallest boards"
        return f"{fact}, so **{names(tied)} {verdict} with more than two winning first moves**."

    def bullets(self) -> str:
        counts = ", ".join(f"{count:,} with {moves}" for moves, count in self.by_moves.items() if moves > 0)
        facts = [
            self.smallest(),
            f"**{sum(self.by_moves.values()):,} boards** with height <= width are solved: all that fit in "
            f"{names(self.corners)}.",
            f"By their number of winning first moves, there are {counts}, and **none with more than "
            f"{max(self.by_moves)}**.",
        ]
        if self.several:
            lowest, _ = min(self.several)
            facts.append(
                f"Of the {len(self.several)} with several, {len(self.new)} lie outside the earlier tables that we "
                f"know. None has fewer than {lowest} rows."
            )
        return "\n".join(paragraph(f"- {fact}") for fact in facts)

    def triples_table(self) -> str:
        def row(board: Board) -> list[object]:
            where = "WHERE height = ? AND width = ?"
            moves = self.db.execute(f"SELECT bite_row, bite_col FROM winning_moves {where} ORDER BY 1, 2", board)
            bites = " ".join(f"({bite_row},{bite_col})" for bite_row, bite_col in moves)
            columns = "n_p_positions, strip, second_strip"
            count, strip, second = self.db.execute(f"SELECT {columns} FROM boards {where}", board).fetchone()
            return [name(board), bites, f"{count:,}", f"{strip} and {second}" if second else f"{strip} only"]

        header = ["board with more than two", "winning first moves", "P-positions", "computed in strips"]
        return table(header, map(row, self.triples))

    def headline(self) -> str:
        return f"{self.bullets()}\n\n{self.triples_table()}" if self.triples else self.bullets()

    def heights_table(self) -> str:
        def entry(board: Board) -> str:
            text = f"{board[1]}" + (f" ({self.several[board]} moves)" if board in self.triples else "")
            return f"**{text}**" if board in self.new else text

        def row(height: int) -> list[object]:
            entries = [entry(board) for board in self.several if board[0] == height]
            return [height, self.widths[height], ", ".join(entries) or "none"]

        return table(["height", "solved to width", "widths with several winning first moves"], map(row, self.widths))

    def computed_twice(self) -> int:
        return int(self.db.execute("SELECT count(second_strip) FROM boards").fetchone()[0])

    def squares_computed_twice(self) -> int:
        query = "SELECT height * width - 1 FROM boards WHERE second_strip IS NULL"
        return min([self.squares_covered(), *(below for (below,) in self.db.execute(query))])
